"""Weka's clusterers as learners."""

from dataclasses import dataclass

import numpy as np

from wekacs.bridge import clusterers
from wekacs.bridge.trained import Trained, weighted_for
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.learners.learner import Learner, Prediction
from wekacs.learners.stock import WekaLearner


@dataclass(frozen=True, eq=False)
class Clustering:
    """`clusters` is the cluster of each training row, which a Weka .model does not hold."""

    model: Trained
    clusters: tuple[int, ...] | None = None

    @property
    def models(self) -> tuple[Trained]:
        return (self.model,)

    def predict(self, table: Table, rows: Ints) -> Prediction:
        """Each row's cluster, or -1."""
        found = clusterers.clusters(self.model, Sample.whole(table).take(rows))
        return Prediction(found, np.empty((len(rows), 0)))


@dataclass(frozen=True)
class ClustererLearner(Learner):
    """`weka` seeds, checks and describes the clusterer, as it does any Weka class."""

    weka: WekaLearner

    @property
    def reads_text(self) -> bool:
        return self.weka.reads_text

    @property
    def key(self) -> str:
        return self.weka.key

    @property
    def description(self) -> str:
        return self.weka.description

    @property
    def scheme_text(self) -> str:
        return self.weka.scheme_text

    def check(self, table: Table) -> None:
        self.weka.check(table)

    def fit(self, sample: Sample, seed: int | None = None) -> Clustering:  # type: ignore[override]
        made, name = self.weka.create(seed), self.weka.scheme.short_name
        model, found = clusterers.build_clusterer(made, weighted_for(made, sample), name)
        return Clustering(model, tuple(found.tolist()))
