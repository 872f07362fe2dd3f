"""An entry of a plan, checked and put in the form that tasks work on."""

import copy
import numbers
import warnings
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Self

import numpy as np

from wekacs.costs import CostMatrix, cost_values, positive_class
from wekacs.data import Dataset, kind_of
from wekacs.data.kinds import Floats, number_text
from wekacs.data.sample import Sample
from wekacs.data.schema import Schema
from wekacs.data.seen_rows import describe_overlap
from wekacs.errors import DataError, UsageError, WekacsWarning, unknown_name
from wekacs.learners.text_columns import warn_of_unread_text
from wekacs.measures import NEED_EFFORT
from wekacs.study.plan import Entry, Plan
from wekacs.study.records import NO_COST
from wekacs.techniques import Costs, Method
from wekacs.techniques.user_lists import NamedMethod
from wekacs.validation import Fold, Subject


@dataclass(frozen=True, eq=False)
class Problem(Subject):
    """`matrices` is keyed by a cell's cost. `efforts` and `defects` are of the rows scored.

    The final `name` and the `folds` come when a store adopts it.
    """

    why_positive: str
    methods: tuple[NamedMethod, ...]
    matrices: dict[str, Floats]
    effort: str | None
    efforts: Floats | None
    defects: Floats | None
    cautions: tuple[str, ...] = ()
    folds: tuple[Fold, ...] = ()

    @classmethod
    def of(cls, entry: Entry, plan: Plan) -> Self:
        """Everything that can be wrong with an entry shows here, before any work is done."""
        name = entry.data.name
        if not len(entry.data):
            raise DataError(f"{name} has no rows.")
        sample = Sample.of(entry.data)
        sample.check_trainable(name)
        try:
            positive, why = _positive(entry, plan, sample)
            matrices = _matrices(entry, sample, positive)
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
        test = None if entry.test is None else Sample.under(Schema.of(entry.data), entry.test)
        overlap = None
        if entry.test is not None and test is not None:
            if overlap := describe_overlap(sample, test, entry.data, entry.test):
                warnings.warn(overlap, WekacsWarning, stacklevel=2)
            for learner in dict.fromkeys(learner for learner, _ in entry.methods):
                learner.part.check_values(copy.copy(test.table))
        scored = entry.data if entry.test is None else entry.test
        effort, efforts = (None, None) if positive is None else _chosen_efforts(entry, plan, scored)
        return cls(
            name=name,
            folder=PurePath(entry.source or "").parent.name,
            data=entry.data,
            fingerprint=entry.data.fingerprint(),
            sample=sample,
            test=test,
            positive=positive,
            why_positive=why,
            methods=_checked_methods(
                entry, sample, [Costs(each, positive) for each in matrices.values()]
            ),
            matrices=matrices,
            effort=effort,
            efforts=efforts,
            defects=_defects(scored, sample if test is None else test, positive)
            if effort
            else None,
            cautions=(overlap,) if overlap else (),
        )

    @property
    def scored(self) -> Sample:
        """The rows that test sets are taken from."""
        return self.sample if self.test is None else self.test

    @property
    def names(self) -> list[tuple[str, str]]:
        """The learner's and the technique's name of each method."""
        return [(learner.name, technique.name) for learner, technique in self.methods]

    @property
    def positive_label(self) -> str | None:
        return None if self.positive is None else self.labels[self.positive]

    @property
    def positives(self) -> int | None:
        return None if self.positive is None else int((self.sample.labels == self.positive).sum())

    def detached(self) -> Self:
        """A copy with tables of its own in Java, which are freed when the copy is."""
        return replace(self, sample=_detached(self.sample), test=self.test and _detached(self.test))


def _detached(sample: Sample) -> Sample:
    return replace(sample, table=copy.copy(sample.table))


def _positive(entry: Entry, plan: Plan, sample: Sample) -> tuple[int | None, str]:
    labels = sample.table.header.target.labels
    named = plan.positive if entry.positive is None else entry.positive
    stated = [cost for cost in entry.costs if not isinstance(cost, numbers.Real)]
    matrix = cost_values(stated[0], labels, None) if stated else None
    try:
        return positive_class(labels, sample.labelled().class_weights(), named, matrix)
    except UsageError:
        if plan.needs_positive or named is not None:
            raise
        return None, ""


def _matrices(entry: Entry, sample: Sample, positive: int | None) -> dict[str, Floats]:
    labels = sample.table.header.target.labels
    matrices = {} if entry.costs else {NO_COST: 1 - np.eye(len(labels))}
    for cost in entry.costs:
        matrix = cost_values(cost, labels, positive)
        is_ratio = isinstance(cost, numbers.Real)
        matrices[number_text(float(str(cost))) if is_ratio else str(CostMatrix(matrix))] = matrix
    return matrices


def _checked_methods(entry: Entry, sample: Sample, costs: list[Costs]) -> tuple[NamedMethod, ...]:
    if not entry.methods:
        raise UsageError("A study needs at least one learner, one technique and one cost.")
    for learner, technique in entry.methods:
        for each in costs:
            Method(learner.part, technique.part).check(sample, each)
    table = copy.copy(sample.table)
    for learner in {learner.name: learner for learner, _ in entry.methods}.values():
        learner.part.check(table)
        warn_of_unread_text(learner.part, entry.data)
        if not learner.part.gives_probabilities:
            warnings.warn(
                f"{learner.name} gives no probabilities, so its AUC and curves rest on its labels "
                "alone. CalibratedClassifierCV around it would give some.",
                WekacsWarning,
                stacklevel=2,
            )
    return tuple(entry.methods)


def _chosen_efforts(entry: Entry, plan: Plan, scored: Dataset) -> tuple[str | None, Floats | None]:
    """A column that was asked for must serve. The one that the data came with only may."""
    asked = plan.effort if entry.effort is None else entry.effort
    if (column := scored.effort or entry.data.effort if asked is None else asked) is None:
        return None, None
    try:
        return column, _efforts(scored, column)
    except (DataError, UsageError) as error:
        if asked is not None or plan.measure in NEED_EFFORT:
            raise
        warnings.warn(f"{error} Effort is not measured there.", WekacsWarning, stacklevel=2)
        return None, None


def _defects(data: Dataset, scored: Sample, positive: int | None) -> Floats | None:
    """The counts of defects, unless the positive class is the one without any."""
    counts = data.defect_counts()
    return counts if counts is not None and (counts[scored.labels == positive] > 0).any() else None


def _efforts(data: Dataset, name: str) -> Floats:
    if name not in data.frame.columns:
        raise UsageError(f"{data.name}: {unknown_name('column', name, data.frame.columns)}")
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
