"""Training and scoring each part, for the three kinds of learner."""

import abc
import sys
import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wekacs.bridge.calls import long_call
from wekacs.bridge.classifiers import WekaModel
from wekacs.bridge.forests import on_one_thread_for_dates
from wekacs.bridge.scoring import Scoring
from wekacs.bridge.transfer import instances_of
from wekacs.costs.arithmetic import likeliest_labels
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample
from wekacs.errors import DataError, JavaError, WekacsWarning
from wekacs.learners import WekaLearner
from wekacs.learners.deferred import DeferredModel, DeferringLearner
from wekacs.models.fitted_model import predictor_text
from wekacs.techniques import Costs, Method, Predictor
from wekacs.techniques.predictors import LeastCost, ignored_costs

Parts = list[tuple[Ints, Ints]]


class Outcome(NamedTuple):
    """Of the scored rows, part after part. `predicted` is a number, a label's place or NaN."""

    predicted: Floats
    probabilities: Floats | None
    last_model: Any


class Run(abc.ABC):
    @abc.abstractmethod
    def fit(self, data: Sample, rows: Ints) -> Any: ...

    @abc.abstractmethod
    def score(self, data: Sample, scored: Sample, parts: Parts, scoring: Scoring) -> Outcome: ...

    def describe(self, model: Any) -> str:
        return str(model)


@dataclass(frozen=True)
class WekaRun(Run):
    """A Weka learner alone, which Weka's Evaluation asks for each row, unless it is `fast`."""

    learner: WekaLearner
    fast: DeferringLearner | None = None

    def fit(self, data: Sample, rows: Ints) -> WekaModel:
        if self.fast and self.fast.covers(sample := data.take(rows)):
            return self.fast.defer(sample)
        classifier, name = self.learner.create(), self.learner.scheme.short_name
        try:
            with on_one_thread_for_dates(classifier, data.table.header):
                long_call(
                    f"train {name}",
                    lambda: classifier.buildClassifier(instances_of(data.take(rows))),
                )
        except JavaError:
            # Only now, since some learners take more than they say.
            self.learner.check(data.table)
            raise
        return WekaModel(classifier)

    def score(self, data: Sample, scored: Sample, parts: Parts, scoring: Scoring) -> Outcome:
        predicted = []
        for training, test in parts:
            model = self.fit(data, training)
            _next_fold(scoring, data, training, parts)
            if isinstance(model, DeferredModel):
                told = model.probabilities(scored.table, test)
                scoring.record(instances_of(scored.take(test)), told)
                predicted.append(np.where(told.any(axis=1), told.argmax(axis=1), np.nan))
            else:
                predicted.append(scoring.score(model, instances_of(scored.take(test))))
        is_nominal = data.table.header.target.kind == "nominal"
        probabilities = scoring.probabilities() if is_nominal else None
        return Outcome(np.concatenate(predicted), probabilities, model)


@dataclass(frozen=True)
class MethodRun(Run):
    """A technique, or a classifier in Python, whose predictions are handed to Weka's Evaluation."""

    method: Method
    costs: Costs
    engine: str

    def fit(self, data: Sample, rows: Ints) -> Predictor:
        predictor = self.method.fit_by(self.engine, data.take(rows), self.costs)
        if ignored_costs(predictor):
            warnings.warn(
                "The booster stopped after its first round and ignored the costs: that model is "
                "the learner alone. Add +cost-start, or use weighting or rus.",
                WekacsWarning,
                stacklevel=1,
            )
        return predictor

    def score(self, data: Sample, scored: Sample, parts: Parts, scoring: Scoring) -> Outcome:
        predictions = []
        for training, test in parts:
            predictor = self.fit(data, training)
            predictions.append(predictor.predict(scored.table, test))
        labels, probabilities = map(np.concatenate, zip(*predictions, strict=True))
        # Weka counts the likeliest class. Like its own CostSensitiveClassifier -M, a method that
        # chooses otherwise must tell it that its choice is certain.
        told = probabilities
        if isinstance(predictor, LeastCost) or (labels != likeliest_labels(probabilities)).any():
            told = np.eye(probabilities.shape[1])[labels]
        _record(scoring, data, scored, parts, told)
        return Outcome(np.where(told.any(axis=1), labels, np.nan), probabilities, predictor)

    def describe(self, model: Predictor) -> str:
        return predictor_text(model)


@dataclass(frozen=True)
class RegressorRun(Run):
    """A scikit-learn regressor."""

    estimator: Any

    def fit(self, data: Sample, rows: Ints) -> Any:
        from sklearn.base import clone
        from sklearn.utils.validation import has_fit_parameter

        rows = rows[~np.isnan(data.numbers[rows])]
        weights = {"sample_weight": data.weights[rows]} if (data.weights != 1).any() else {}
        if weights and not has_fit_parameter(self.estimator, "sample_weight"):
            raise DataError(f"{type(self.estimator).__name__} cannot take the rows' weights.")
        X = data.table.as_given(rows)
        return clone(self.estimator).fit(X, data.numbers[rows], **weights)

    def score(self, data: Sample, scored: Sample, parts: Parts, scoring: Scoring) -> Outcome:
        numbers = []
        for training, test in parts:
            model = self.fit(data, training)
            numbers.append(np.ravel(model.predict(scored.table.as_given(test))))
        predicted = np.concatenate(numbers).astype(np.float64)
        _record(scoring, data, scored, parts, predicted)
        return Outcome(predicted, None, model)


def is_scikit_regressor(given: Any) -> bool:
    if "sklearn.base" not in sys.modules or isinstance(given, type):
        return False
    return hasattr(given, "__sklearn_tags__") and sys.modules["sklearn.base"].is_regressor(given)


def _record(scoring: Scoring, data: Sample, scored: Sample, parts: Parts, told: Floats) -> None:
    ends = np.cumsum([len(test) for _, test in parts])
    for (training, test), own in zip(parts, np.split(told, ends[:-1]), strict=True):
        _next_fold(scoring, data, training, parts)
        scoring.record(instances_of(scored.take(test)), own)


def _next_fold(scoring: Scoring, data: Sample, training: Ints, parts: Parts) -> None:
    """Relative errors are relative to what each fold's own training rows suggest."""
    if len(parts) > 1:
        scoring.set_priors(instances_of(data.take(training)))
