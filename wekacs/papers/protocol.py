"""What a paper ran, the plan for all or part of it, and which of its results are complete."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from wekacs.data import catalogue, read
from wekacs.study import Entry, Plan, Study

FOLDS = 10


@dataclass(frozen=True)
class Protocol:
    """`ratios` gives a data set's cost ratios from its imbalance level."""

    datasets: Sequence[str]
    methods: Sequence[tuple[str, str]]
    ratios: Callable[[float], list[float]]
    runs: int

    def plan(self, datasets: Sequence[str], runs: int, command: str) -> Plan:
        return Plan([self._entry(name) for name in datasets], runs, FOLDS, command)

    def planned_runs(self, study: Study) -> int:
        return study.planned // int(self._cells_in_a_run(study).sum())

    def finished_folds(self, study: Study) -> pd.DataFrame:
        """The folds of the data sets that lack nothing, so that no mean covers half a grid."""
        planned = self._cells_in_a_run(study) * self.planned_runs(study)
        done = study.folds["dataset"].value_counts().reindex(planned.index)
        return study.folds[study.folds["dataset"].isin(planned.index[done == planned])]

    def _cells_in_a_run(self, study: Study) -> "pd.Series[int]":
        ratio_counts = levels(study).map(lambda level: len(self.ratios(level)))
        return ratio_counts * len(self.methods) * FOLDS

    def _entry(self, name: str) -> Entry:
        # Not `read(name)`, which would prefer a file of that name in the working folder.
        data = catalogue.load(name, read)
        sizes = data.y.value_counts()
        return Entry(data, name, self.methods, self.ratios(sizes.max() / sizes.min()))


def levels(study: Study) -> "pd.Series[float]":
    """Each data set's imbalance level: negatives for each positive."""
    sets = study.datasets.set_index("dataset")
    return (sets["rows"] - sets["positives"]) / sets["positives"]
