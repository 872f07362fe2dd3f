"""MetaCost (Domingos 1999): relabel the rows by least expected cost under bagging, and retrain."""

import numpy as np

from wekacs.bridge import draws
from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample
from wekacs.costs.arithmetic import TOLERANCE, least_cost_labels, row_totals
from wekacs.data.kinds import Floats
from wekacs.techniques.base import Costs, Likeliest


def train_metacost(
    learner: Learner, sample: Sample, costs: Costs, seed: int, *, bags: int = 10
) -> Likeliest:
    labels = least_cost_labels(bagged_probabilities(learner, sample, bags, seed), costs.matrix)
    return Likeliest(learner.fit(sample.relabelled(labels)))


def bagged_probabilities(learner: Learner, sample: Sample, bags: int, seed: int) -> Floats:
    """What Weka's Bagging predicts for its own training rows."""
    sums = np.zeros((len(sample), sample.table.classes))
    for bag, bag_seed in draws.bags(sample, bags, seed, learner.takes_seed):
        sums += learner.fit(bag, bag_seed).probabilities(sample.table, sample.rows)
    totals = row_totals(sums)[:, None]
    return sums / np.where(totals < TOLERANCE, 1, totals)
