"""AdaCost (Fan, Stolfo, Zhang and Chan 1999): costly rows gain weight fast and lose it slowly."""

import math

import numpy as np

from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample
from wekacs.costs.arithmetic import TOLERANCE, total
from wekacs.techniques.base import Costs
from wekacs.techniques.boosting import Committee, Round, Start, Update, boost, exp


def train_adacost(
    learner: Learner,
    sample: Sample,
    costs: Costs,
    seed: int,
    *,
    rounds: int = 10,
    start: Start = "cost",
    signed: bool = False,
) -> Committee:
    """`signed` keeps negative votes instead of stopping, which at low ratios inverts them all."""
    row_costs = costs.per_row(sample)
    highest = costs.per_class().max() if costs.miss_factors is None else row_costs.max()
    scaled = row_costs / highest

    def step(played: Round) -> Update | None:
        margins = np.where(played.wrong, -(0.5 + 0.5 * scaled), 0.5 - 0.5 * scaled)
        edge = total(played.weights * margins) / total(played.weights)
        if abs(edge) > 1 - TOLERANCE or (edge < TOLERANCE and not signed):
            return None
        vote = math.log((1 + edge) / (1 - edge))
        return Update(vote, played.weights * exp(-0.5 * vote * margins))

    return boost(learner, sample, costs, seed, step, rounds, start)
