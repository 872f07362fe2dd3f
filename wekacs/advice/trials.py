"""Training every candidate on some rows and recording what it says of others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from joblib import Parallel, delayed

from wekacs.advice.candidates import Candidate
from wekacs.advice.stakes import Stakes
from wekacs.bridge import draws
from wekacs.bridge.learner import Learner
from wekacs.bridge.stock import WekaLearner
from wekacs.bridge.table import Sample
from wekacs.costs.arithmetic import Ints
from wekacs.estimators.blend import FOREST, SMALL_FOREST, TREE, Members, Opinions
from wekacs.study.engines import learner_for
from wekacs.techniques import Predictor, Technique
from wekacs.techniques.remembering import RememberingLearner

Split = tuple[Sample, Sample]


@dataclass(frozen=True, eq=False)
class Trial:
    """What models that never saw the rows of `sample` said of them."""

    sample: Sample
    opinions: Opinions
    labels: Mapping[Candidate, Ints]

    @classmethod
    def pooled(cls, trials: Sequence["Trial"]) -> Self:
        return cls(
            joined([trial.sample for trial in trials]),
            Opinions(*map(np.concatenate, zip(*(trial.opinions for trial in trials), strict=True))),
            {
                one: np.concatenate([trial.labels[one] for trial in trials])
                for one in trials[0].labels
            },
        )


@dataclass(frozen=True, eq=False)
class Trainer:
    """Trains `candidates` and the blend's members. `stakes` turns their ratios into costs."""

    stakes: Stakes
    candidates: Sequence[Candidate]
    seed: int = 1
    engine: str = "auto"
    jobs: int = 1

    def splits(self, sample: Sample, count: int, seed: int) -> list[Split]:
        """Weka's folds, or none if a training part would lack the positives or the rest."""
        if len(sample) < 2:
            return []
        folds = draws.folds(sample.labels, min(count, len(sample)), seed)
        if any(len(set(sample.labels[rows] == self.stakes.positive)) < 2 for rows, _ in folds):
            return []
        return [(sample.take(training), sample.take(test)) for training, test in folds]

    def trials(self, groups: Sequence[Sequence[Split]]) -> list[Trial | None]:
        """One trial for each group of splits, over all its test rows. None for an empty group."""
        work = [delayed(self._try)(*split) for group in groups for split in group]
        done = iter(Parallel(self.jobs, backend="threading")(work))
        return [Trial.pooled([next(done) for _ in group]) if group else None for group in groups]

    def stock_learners(self) -> dict[str, WekaLearner]:
        return {name: WekaLearner.parse(name, self.seed) for name in (TREE, FOREST, SMALL_FOREST)}

    def train(self, candidate: Candidate, learner: Learner, sample: Sample) -> Predictor:
        costs = self.stakes.costs(candidate.ratio or self.stakes.middle)
        return Technique.parse(candidate.method).train(learner, sample, costs, self.seed)

    def _try(self, training: Sample, test: Sample) -> Trial:
        table, rows = test.table, test.rows
        fold = repr((self.seed, len(training), rows[:3].tolist()))
        learners: dict[str, Learner] = {
            name: RememberingLearner(learner_for(stock, table, self.engine, name + fold))
            for name, stock in self.stock_learners().items()
        }
        members = Members.train(learners, training, self.stakes.positive, self.seed)
        labels = {
            one: self.train(one, learners[str(one.learner)], training).predict(table, rows).labels
            for one in self.candidates
        }
        return Trial(test, members.opinions(table, rows), labels)


def joined(samples: Sequence[Sample]) -> Sample:
    """The rows of several samples of one table."""
    parts = zip(*((part.rows, part.labels, part.weights) for part in samples), strict=True)
    return Sample(samples[0].table, *map(np.concatenate, parts))
