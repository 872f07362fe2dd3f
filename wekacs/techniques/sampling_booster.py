"""What RUSBoost and SMOTEBoost share: AdaBoost.M2 (Freund and Schapire 1997) over fresh samples."""

import math
from dataclasses import dataclass

import numpy as np

from wekacs.bridge.draws import Random
from wekacs.costs.arithmetic import TOLERANCE, likeliest_labels, row_totals, total
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.learners.learner import Learner, Prediction
from wekacs.techniques.boosting import (
    Booster,
    Committee,
    Resample,
    adaboost_update,
    exp,
    play_round,
)
from wekacs.techniques.costs import Costs


@dataclass(frozen=True, eq=False)
class ProbabilityCommittee(Committee):
    """Each model's probabilities times its vote, summed. Its `errors` are the pseudo-losses."""

    def predict(self, table: Table, rows: Ints) -> Prediction:
        votes = self.votes if any(self.votes) else (1.0,) * len(self.votes)
        support = np.zeros((len(rows), table.classes))
        for model, vote in zip(self.models, votes, strict=True):
            # A negative vote also adds its size to every class, so that no sum falls below 0.
            support += vote * (model.probabilities(table, rows) - (vote < 0))
        totals = row_totals(support)[:, None]
        probabilities = support / np.where(totals > 0, totals, 1)
        return Prediction(likeliest_labels(probabilities), probabilities)


@dataclass(frozen=True)
class SamplingBooster(Booster):
    """Each model is fitted on a sample of its own, and judged on all the rows.

    With `m1` the loop is AdaBoostM1's instead, which often stops after a few rounds.
    """

    m1: bool = False

    def boost_samples(
        self,
        learner: Learner,
        sample: Sample,
        costs: Costs,
        seed: int,
        resample: Resample,
        by_cost: bool,
    ) -> Committee:
        """Models of samples drawn `by_cost` are judged by cost, or their votes would undo that."""
        if self.m1:
            return self.boost(learner, sample, costs, seed, adaboost_update, resample)
        is_own = sample.labels[:, None] == np.arange(sample.table.classes)
        # The weight of each pair of a row and a wrong class. A class without rows is in no pair.
        pairs = self.first_weights(sample, costs)[:, None] * (~is_own & is_own.any(axis=0))
        prices = costs.per_row(sample)[:, None] if by_cost else 1
        mean_weight, random = total(sample.weights) / len(sample), Random(seed)
        rounds, votes, losses = [], [], []
        for _ in range(self.rounds):
            pairs = pairs / total(pairs.ravel())
            weighted = _with_mean(sample.weighted(row_totals(pairs)), mean_weight)
            training = _with_mean(resample(weighted, random), mean_weight)
            played = play_round(learner, training, weighted, random)
            margins = played.probabilities[is_own][:, None] - played.probabilities
            priced = pairs * prices
            loss = 0.5 * total((priced * (1 - margins)).ravel()) / total(priced.ravel())
            # A model that is always right, or always wrong, would have an infinite vote.
            bounded = min(max(loss, TOLERANCE), 1 - TOLERANCE)
            vote = math.log((1 - bounded) / bounded)
            pairs = pairs * exp(-0.5 * vote * (1 + margins))
            rounds.append(played)
            votes.append(vote)
            losses.append(loss)
        return ProbabilityCommittee(
            models=tuple(played.model for played in rounds),
            votes=tuple(votes),
            errors=tuple(losses),
            weights=tuple(played.weights for played in rounds),
        )


def _with_mean(sample: Sample, mean_weight: float) -> Sample:
    """J48's least leaf size counts weight, so a sample's weights must not dwindle or swell."""
    return sample.weighted(sample.weights * (mean_weight * len(sample) / total(sample.weights)))
