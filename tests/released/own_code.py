"""A user's methods. Frozen pickles name them, and frozen stores hash their code: change none."""

from dataclasses import dataclass

import wekacs


@dataclass
class Cleaned(wekacs.Technique):
    limit: float = 0.5

    def train(self, learner, sample, costs, seed):
        risks = learner.fit(sample).probabilities(sample.table, sample.rows)[:, costs.positive]
        kept = sample.take((sample.labels == costs.positive) | (risks < self.limit))
        weights = kept.weights * costs.per_row(kept)
        return costs.cheapest(learner.fit(kept.weighted(weights / weights.mean())))


class Halves(wekacs.Technique):
    uses_costs = False

    def __init__(self, parts=2):
        self.parts = parts

    def train(self, learner, sample, costs, seed):
        places = [list(range(at, len(sample.labels), self.parts)) for at in range(self.parts)]
        return [learner.fit(sample.take(each)) for each in places]


class Broken(wekacs.Technique):
    def train(self, learner, sample, costs, seed):
        raise ValueError("not written yet")


@dataclass
class Cap:
    top: float

    def __call__(self, X):
        return X.assign(loc=X["loc"].clip(upper=self.top))


@dataclass
class Clip(wekacs.Step):
    share: float = 0.9

    def fit(self, sample, seed):
        return Cap(float(sample.X["loc"].quantile(self.share)))


def clipped():
    return wekacs.Preprocessed("NaiveBayes", steps=[Clip(), "log"])


def _share_flagged(fold):
    return fold.flagged.mean()


INSPECTED = wekacs.Measure(
    name="inspected", label="Share inspected", higher_is_better=False, compute=_share_flagged
)
