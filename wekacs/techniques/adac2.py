"""AdaC2 (Sun, Kamel, Wong and Wang 2007): every round multiplies each row's weight by its cost."""

import math

import numpy as np

from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample
from wekacs.costs.arithmetic import total
from wekacs.techniques.base import Costs
from wekacs.techniques.boosting import Committee, Round, Start, Update, boost, odds_of_success


def train_adac2(
    learner: Learner,
    sample: Sample,
    costs: Costs,
    seed: int,
    *,
    rounds: int = 10,
    start: Start = "uniform",
) -> Committee:
    row_costs = costs.per_row(sample)

    def step(played: Round) -> Update | None:
        stakes = played.weights * row_costs
        odds = odds_of_success(total(stakes[played.wrong]) / total(stakes))
        if odds is None:
            return None
        return Update(math.log(odds), np.where(played.wrong, stakes * odds, stakes))

    return boost(learner, sample, costs, seed, step, rounds, start)
