"""An entry of a plan, checked and put in the form that tasks work on."""

import copy
import numbers
import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wekacs.bridge.stock import WekaLearner
from wekacs.bridge.table import Sample, Table
from wekacs.costs import CostMatrix, cost_values
from wekacs.data import Dataset, explain_positive, kind_of
from wekacs.data.dataset import known_columns
from wekacs.data.kinds import Floats, number_text
from wekacs.errors import DataError, UsageError, WekacsWarning
from wekacs.study.plan import Entry, Plan
from wekacs.techniques import Costs, Technique


@dataclass(frozen=True, eq=False)
class Problem:
    """`matrices` is keyed by the text of a ratio, or of the matrix where there is no ratio."""

    sample: Sample
    test: Sample | None
    positive: int
    why_positive: str
    methods: tuple[tuple[str, str], ...]
    matrices: dict[str, Floats]
    efforts: Floats | None

    @classmethod
    def of(cls, entry: Entry, plan: Plan) -> Self:
        """Everything that can be wrong with an entry shows here, before any work is done."""
        name = entry.data.name
        if not len(entry.data):
            raise DataError(f"{name} has no rows.")
        sample = Sample.of(entry.data)
        sample.check_trainable(name)
        labels = sample.table.header.target.labels
        try:
            positive, why = explain_positive(
                labels, sample.labelled().class_weights(), plan.positive
            )
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
        if plan.folds:
            _check_folds(name, sample, positive, plan.folds)
        matrices = {}
        for cost in entry.costs:
            matrix = cost_values(cost, labels, positive)
            is_ratio = isinstance(cost, numbers.Real)
            matrices[number_text(float(str(cost))) if is_ratio else str(CostMatrix(matrix))] = (
                matrix
            )
        scored = entry.data if entry.test is None else entry.test
        return cls(
            sample=sample,
            test=None if entry.test is None else _test_sample(entry.test, sample),
            positive=positive,
            why_positive=why,
            methods=_checked_methods(entry, sample, matrices),
            matrices=matrices,
            efforts=None if plan.effort is None else _efforts(scored, plan.effort),
        )

    @property
    def scored(self) -> Sample:
        """The rows that test sets are taken from."""
        return self.sample if self.test is None else self.test

    @property
    def positive_label(self) -> str:
        return self.sample.table.header.target.labels[self.positive]

    def detached(self) -> Self:
        """A copy with tables of its own in Java, which are freed when the copy is."""
        return replace(self, sample=_detached(self.sample), test=self.test and _detached(self.test))


def _detached(sample: Sample) -> Sample:
    return replace(sample, table=copy.copy(sample.table))


def _check_folds(name: str, sample: Sample, positive: int, folds: int) -> None:
    if folds > len(sample):
        raise UsageError(f"There are more folds ({folds}) than rows in {name} ({len(sample)}).")
    positives = int((sample.labels == positive).sum())
    if positives < folds:
        warnings.warn(
            f"{name} has fewer positives ({positives}) than folds ({folds}), so some test folds "
            "have none, and measures such as TPR are missing there.",
            WekacsWarning,
            stacklevel=2,
        )


def _checked_methods(
    entry: Entry, sample: Sample, matrices: dict[str, Floats]
) -> tuple[tuple[str, str], ...]:
    if not entry.methods or not matrices:
        raise UsageError("A study needs at least one learner, one technique and one cost.")
    techniques = {text: Technique.parse(text) for _, text in entry.methods}
    for technique in techniques.values():
        for matrix in matrices.values():
            technique.check(Costs(matrix), sample)
    table = copy.copy(sample.table)
    for learner in dict.fromkeys(learner for learner, _ in entry.methods):
        WekaLearner.parse(learner).check(table)
    return tuple(dict.fromkeys((learner, techniques[text].name) for learner, text in entry.methods))


def _test_sample(test: Dataset, training: Sample) -> Sample:
    header = training.table.header
    try:
        table = Table.of(header, test.frame, test.sparse_rows)
    except DataError as error:
        raise DataError(f"{test.name}: {error}") from None
    labels = np.nan_to_num(header.target.encode(test.y), nan=-1).astype(np.int32)
    if (labels < 0).all():
        raise DataError(
            f"{test.name} has no row with one of the training data's classes "
            f"({', '.join(header.target.labels)})."
        )
    return Sample(table, table.all_rows, labels, test.weights)


def _efforts(data: Dataset, name: str) -> Floats:
    known_columns(data.frame.columns, [name])
    column = data.frame[name]
    if kind_of(column) != "numeric":
        raise DataError(f"{data.name}: the effort column {name!r} does not hold numbers.")
    efforts: Floats = column.to_numpy(np.float64)
    bad = np.flatnonzero((~np.isfinite(efforts) | (efforts < 0)) & data.y.notna().to_numpy())
    if len(bad):
        raise DataError(
            f"{data.name}: row {bad[0] + 1} has the effort {efforts[bad[0]]} in column {name!r}; "
            "an effort must be known and not negative."
        )
    return efforts
