"""Keep a share of each class in proportion to its cost."""

import math

import numpy as np

from wekacs.bridge.draws import Random
from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample
from wekacs.techniques.base import Costs, Likeliest, fit_by_weight


def train_undersampling(learner: Learner, sample: Sample, costs: Costs, seed: int) -> Likeliest:
    random = Random(seed)
    kept = undersample(sample, costs, random)
    return Likeliest(fit_by_weight(learner, kept, random), kept.rows)


def undersample(sample: Sample, costs: Costs, random: Random) -> Sample:
    """The kept rows, in their original order."""
    class_costs = costs.per_class()
    highest = class_costs.max()
    keep = np.ones(len(sample), dtype=bool)
    for label in np.flatnonzero(class_costs < highest):
        positions = np.flatnonzero(sample.labels == label)
        count = max(1, math.floor(len(positions) * class_costs[label] / highest + 0.5))
        keep[positions[random.shuffled(len(positions))[count:]]] = False
    return sample.take(keep)
