"""What a task makes of a trained method and its test rows, for the store."""

import math

import numpy as np

from wekacs.base.errors import ModelWarning, WekacsError, warn
from wekacs.data.sample import Sample
from wekacs.learners.learner import own_labels
from wekacs.measures import Tally, error_sums, tally
from wekacs.study.store.packing import NUMBERS, pack, pack_class_scores, pack_scores
from wekacs.study.store.records import Predicted, Scored
from wekacs.techniques import Costs, Predictor
from wekacs.techniques.predictors import LeastCost

_UNDEFINED = Tally(*[math.nan] * len(Tally._fields))


def scored(predictor: Predictor, test: Sample, costs: Costs) -> Scored:
    labels, probabilities = predictor.predict(test.table, test.rows)
    if probabilities.shape != (len(test), test.table.classes) or np.isnan(probabilities).any():
        raise WekacsError("The model did not give a probability for each row and class.")
    _warn_if_overruled(predictor, test)
    of_classes = None
    if costs.positive is None or test.table.classes > 2:
        # In the order of the labels' text, which is the same whichever set trained the model.
        order = np.argsort(test.table.header.target.labels)
        places = np.argsort(order).astype(np.int32)
        of_classes = pack_class_scores(places[test.labels], places[labels], probabilities[:, order])
    if costs.positive is None:
        return Scored(_UNDEFINED, None, class_scores=of_classes)
    scores = probabilities[:, costs.positive]
    counts = tally(test.labels, labels, scores, test.weights, costs.matrix, costs.positive)
    packed = pack_scores(scores, labels == costs.positive)
    return Scored(counts, packed, of_classes)


def scored_without_costs(predictor: Predictor, test: Sample, costs: Costs) -> Scored:
    record = scored(predictor, test, costs)
    blank = {name: math.nan for name in Tally._fields if name.startswith("tc")}
    return record._replace(tally=record.tally._replace(**blank))


def scored_numbers(
    training_mean: float, predictor: Predictor, test: Sample, costs: Costs
) -> Predicted:
    numbers = predictor.predict(test.table, test.rows).values
    with np.errstate(over="ignore", invalid="ignore"):
        sums = error_sums(test.targets, numbers, test.weights, training_mean)
    if np.isinf(numbers).any() or np.isinf(sums).any():
        raise WekacsError("A prediction or an actual value is infinite, or too large to square.")
    return Predicted(sums, pack(numbers, NUMBERS))


def _warn_if_overruled(predictor: Predictor, test: Sample) -> None:
    """Most techniques go by a learner's probabilities, and `none` by its own choice."""
    if isinstance(predictor, LeastCost) or getattr(predictor, "defers", False):
        return
    for model in predictor.models[:1]:
        if (own := own_labels(model, test.table, test.rows)) is None:
            return
        shares = model.probabilities(test.table, test.rows)
        if (shares[np.arange(len(own)), own] < shares.max(axis=1)).any():
            warn(
                ModelWarning,
                "A learner has a decision rule of its own, such as a threshold. none and the "
                "samplers keep it, but weighting, rus, metacost and boosting take its likeliest "
                "class instead.",
            )
