"""What a paper ran, the plan for all or part of it, and which of its results are complete."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from wekacs.data import catalogue, read
from wekacs.study import StudyPlan, StudyResults, StudySet
from wekacs.study.store.records import Paper
from wekacs.techniques.user_lists import NamedMethod, named_methods
from wekacs.validation import Folds

FOLDS = 10


@dataclass(frozen=True)
class Protocol:
    """`ratios` gives a data set's cost ratios from its imbalance level."""

    datasets: Sequence[str]
    methods: Sequence[tuple[str, str]]
    ratios: Callable[[float], list[float]]
    runs: int

    def plan(self, datasets: Sequence[str], runs: int, command: str, paper: Paper) -> StudyPlan:
        methods = named_methods(self.methods)
        sets = [self._set(name, methods) for name in datasets]
        return StudyPlan(sets, methods, runs, Folds(FOLDS), command, paper=paper)

    def planned_runs(self, study: StudyResults) -> int:
        return study.planned // int(self._cells_in_a_run(study).sum())

    def finished_folds(self, study: StudyResults) -> pd.DataFrame:
        """The folds of the data sets that lack nothing, so that no mean covers half a grid."""
        planned = self._cells_in_a_run(study) * self.planned_runs(study)
        done = study.folds["dataset"].value_counts().reindex(planned.index)
        return study.folds[study.folds["dataset"].isin(planned.index[done == planned])]

    def _cells_in_a_run(self, study: StudyResults) -> "pd.Series[int]":
        ratio_counts = levels(study).map(lambda level: len(self.ratios(level)))
        return ratio_counts * len(self.methods) * FOLDS

    def _set(self, name: str, methods: Sequence[NamedMethod]) -> StudySet:
        # Not `read(name)`, which would prefer a file of that name in the working folder.
        data = catalogue.load(name, read)
        sizes = data.y.value_counts()
        return StudySet.of(data, name, methods, self.ratios(sizes.max() / sizes.min()))


def levels(study: StudyResults) -> "pd.Series[float]":
    """Each data set's imbalance level: negatives for each positive."""
    sets = study.datasets.set_index("dataset")
    return (sets["rows"] - sets["positives"]) / sets["positives"]


def mark_of(study: StudyResults) -> Paper | None:
    """What `wekacs reproduce` noted in the study's plan."""
    noted = study.details.paper
    return None if noted is None else Paper(**noted)


def paper_of(study: StudyResults) -> str | None:
    """The paper whose main study this is, if any."""
    mark = mark_of(study)
    return None if mark is None or mark.of_other_learners else mark.name
