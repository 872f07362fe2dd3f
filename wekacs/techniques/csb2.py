"""CSB2 (Ting 2000): AdaBoost that also multiplies a wrong row's weight by its error's cost."""

import math
from dataclasses import replace

import numpy as np

from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample
from wekacs.costs.arithmetic import regrets
from wekacs.techniques.base import Costs
from wekacs.techniques.boosting import Committee, Round, Start, Update, boost, exp, odds_of_success


def train_csb2(
    learner: Learner,
    sample: Sample,
    costs: Costs,
    seed: int,
    *,
    rounds: int = 10,
    start: Start = "uniform",
    confidence: bool = False,
    least_cost: bool = False,
) -> Committee:
    errors = regrets(costs.matrix)
    priced = errors[(errors > 0) & ~np.eye(len(errors), dtype=bool)]
    # A correct row's factor is 1, so the result would otherwise depend on the unit of cost.
    factors = errors / priced.min() if len(priced) else errors

    def step(played: Round) -> Update | None:
        odds = odds_of_success(played.error)
        if odds is None:
            return None
        vote = math.log(odds)
        charged = played.weights * factors[sample.labels, played.predicted]
        if not confidence:
            return Update(vote, np.where(played.wrong, charged * odds, played.weights))
        exponent = 0.5 * vote * played.probabilities.max(axis=1)
        change = exp(np.where(played.wrong, exponent, -exponent))
        return Update(vote, np.where(played.wrong, charged, played.weights) * change)

    committee = boost(learner, sample, costs, seed, step, rounds, start)
    return replace(
        committee, confidence=confidence, decision_costs=costs.matrix if least_cost else None
    )
