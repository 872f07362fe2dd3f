"""Estimators by the names that the command line, studies and model files use."""

from dataclasses import replace

import numpy as np

from wekacs.costs import Cost
from wekacs.data import Dataset
from wekacs.errors import UsageError
from wekacs.estimators.base import Classifier
from wekacs.estimators.boosting import CSB2, AdaC2, AdaCost
from wekacs.estimators.fitted import Fitted
from wekacs.estimators.inputs import seed_of
from wekacs.estimators.learners import J48, RandomForest, WekaClassifier
from wekacs.estimators.meta import RowCostEstimator
from wekacs.estimators.pricing import priced
from wekacs.estimators.techniques import RUS, MetaCost, Threshold, Weighting
from wekacs.techniques import Technique

_TECHNIQUES = (Weighting, Threshold, RUS, MetaCost, AdaCost, AdaC2, CSB2)
_BY_TECHNIQUE = {each._technique: each for each in _TECHNIQUES}
BY_CLASS_NAME = {each.__name__: each for each in (J48, RandomForest, WekaClassifier, *_TECHNIQUES)}


def train_named(
    data: Dataset,
    technique_name: str,
    learner: str,
    cost: Cost | None,
    *,
    positive: str | None = None,
    miss_cost: str | None = None,
    seed: int | None = None,
) -> Classifier:
    """Fit a technique such as "rus+balanced" over a learner such as "j48"."""
    technique = Technique.parse(technique_name)
    base, _, signed = technique.base.partition("-")
    kind, options = _BY_TECHNIQUE.get(base), dict(technique.options)
    if miss_cost is not None:
        if kind is None or not issubclass(kind, RowCostEstimator):
            able = [
                name for name, each in _BY_TECHNIQUE.items() if issubclass(each, RowCostEstimator)
            ]
            raise UsageError(f"{base} takes no costs by row. These do: {', '.join(able)}.")
        options["miss_cost"] = miss_cost
    inner = WekaClassifier(learner, random_state=seed)
    if kind is None:
        return inner._adopt(scored_by(inner.fit(data)._state(), cost, positive))
    if signed:
        options["signed"] = True
    return kind(
        inner,
        1.0 if cost is None else cost,
        pos_label=positive,
        balance=technique.balance,
        random_state=seed_of(seed),
        **options,
    ).fit(data)


def scored_by(fitted: Fitted, cost: Cost | None, positive: str | None) -> Fitted:
    """`fitted` with other costs to be scored by. Its predictions stay as they are."""
    labels = fitted.labels
    named = (
        labels[fitted.positive] if positive is None and fitted.positive is not None else positive
    )
    weights = np.ones(len(labels)) if fitted.class_weights is None else fitted.class_weights
    matrix, at = priced(1 if cost is None else cost, named, labels, weights)
    return replace(fitted, matrix=fitted.matrix if cost is None else matrix, positive=at)
