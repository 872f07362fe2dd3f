"""Weka's folds and a cost scorer, for scikit-learn's own cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.pipeline import Pipeline
from sklearn.utils import check_consistent_length
from sklearn.utils.metadata_routing import MetadataRequest

from wekacs.bridge import draws
from wekacs.costs import Cost, checked_ratio
from wekacs.costs.arithmetic import Ints, class_weights
from wekacs.costs.measures import measures, tally
from wekacs.data import label_text
from wekacs.data.dataset import checked_weights
from wekacs.data.kinds import Floats
from wekacs.errors import UsageError, unknown_name
from wekacs.estimators.arguments import whole
from wekacs.estimators.base import Classifier
from wekacs.estimators.inputs import checked_classes, label_array, seed_of
from wekacs.estimators.pricing import is_ratio, miss_factors, priced
from wekacs.techniques import Prediction

_SIGNS = {"pec": -1, "tc": -1, "savings": 1}


class WekaKFold(BaseCrossValidator):  # type: ignore[misc]
    """Weka's stratified folds, with the training rows in Weka's order.

    Parameters
    ----------
    n_splits : the number of folds (Weka's -x).
    n_repeats : the number of runs, whose seeds count up from `random_state`.
    random_state : the first run's seed (Weka's -s; the Experimenter's run number).
    """

    def __init__(self, n_splits: int = 10, *, n_repeats: int = 1, random_state: int = 1) -> None:
        self.n_splits = n_splits
        self.n_repeats = n_repeats
        self.random_state = random_state
        self.get_n_splits()

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """The positions of each fold's training rows and test rows."""
        labels = checked_classes(y).codes.astype(np.int32)
        check_consistent_length(X, labels)
        if groups is not None:
            raise UsageError("Weka's folds do not keep groups together. Use StratifiedGroupKFold.")
        first = seed_of(self.random_state)
        for run in range(self.n_repeats):
            yield from draws.folds(labels, self.n_splits, draws.checked_seed(first + run))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return whole(self, "n_splits", 2) * whole(self, "n_repeats", 1)


def cost_scorer(
    cost: Cost,
    pos_label: Any = None,
    *,
    measure: Literal["pec", "tc", "savings"] = "pec",
    miss_cost: str | None = None,
) -> "CostScorer":
    """A scorer for any classifier. Greater is better, so costs come negated.

    Parameters
    ----------
    cost : a ratio, a cost for each class name, or a CostMatrix.
    pos_label : the positive class. By default the estimator's; else one whose label says so;
        else the rarer among the rows scored.
    measure : the cost per example, the total cost, or the savings over the better trivial policy.
    miss_cost : a column of X whose value multiplies the cost of missing that row.
    """
    if measure not in _SIGNS:
        raise unknown_name("measure", measure, _SIGNS)
    if is_ratio(cost):
        checked_ratio(cost)
    return CostScorer(cost, pos_label, measure, miss_cost)


@dataclass(frozen=True, eq=False)
class CostScorer:
    cost: Cost
    pos_label: Any
    measure: str
    miss_cost: str | None

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        classes, predicted = checked_classes(y), estimator.predict(X)
        check_consistent_length(classes, predicted)
        weights, ours = checked_weights(sample_weight, len(classes)), _our_classifier(estimator)
        labels = _all_labels(y, classes, estimator, ours)
        position = pd.Index(labels).get_indexer
        actual = position(pd.Index(classes)).astype(np.int32)
        known = actual >= 0
        named = ours.pos_label_ if self.pos_label is None and ours is not None else self.pos_label
        matrix, positive = priced(
            self.cost,
            named,
            labels,
            class_weights(actual[known], weights[known], len(labels)),
            needed=self.miss_cost is not None,
        )
        factors = miss_factors(self.miss_cost, None, X, actual == positive)
        unranked = np.zeros((len(actual), len(labels)))
        prediction = Prediction(position(predicted).astype(np.int32), unranked)
        scores = measured(actual, prediction, weights, matrix, positive or 0, factors)
        return _SIGNS[self.measure] * float(scores[self.measure])

    def get_metadata_routing(self) -> Any:
        request = MetadataRequest(owner="cost_scorer")
        request.score.add_request(param="sample_weight", alias=True)
        return request


def measured(
    actual: Ints,
    prediction: Prediction,
    weights: Floats,
    matrix: Floats,
    positive: int,
    factors: Floats | None = None,
) -> pd.Series:
    """Every measure over the rows that have a class. `factors` scale each row's costs."""
    known = actual >= 0
    rows = actual[known], prediction.labels[known], prediction.probabilities[known, positive]
    counts = tally(*rows, weights[known], matrix, positive)._asdict()
    if factors is not None:
        scaled = tally(*rows, (weights * factors)[known], matrix, positive)._asdict()
        counts |= {name: value for name, value in scaled.items() if name.startswith("tc")}
    return measures(pd.DataFrame([counts])).iloc[0]


def _our_classifier(estimator: Any) -> Classifier | None:
    if isinstance(estimator, Pipeline):
        return _our_classifier(estimator[-1])
    if hasattr(estimator, "best_estimator_"):
        return _our_classifier(estimator.best_estimator_)
    return estimator if isinstance(estimator, Classifier) else None


def _all_labels(y: Any, classes: pd.Categorical, estimator: Any, ours: Classifier | None) -> Any:
    """In the order that a cost matrix without labels has in training."""
    if ours is not None:
        first = ours._state().labels.tolist()
    elif isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        first = classes.categories.tolist()
    else:
        first = list(getattr(estimator, "classes_", ()))
    every = [*first, *classes.categories, *getattr(estimator, "classes_", ())]
    return label_array({label_text(label): label for label in every}.values())
