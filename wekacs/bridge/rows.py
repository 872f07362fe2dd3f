"""A table whose class is a column like any other, and so may hold numbers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from wekacs.bridge.calls import java_errors
from wekacs.bridge.instances import unlabelled
from wekacs.bridge.table import Sample, Table
from wekacs.costs.arithmetic import Ints
from wekacs.data import Dataset, kind_of
from wekacs.data.classes import COUNT_LABELS, count_labels
from wekacs.data.dataset import naming
from wekacs.data.header import Column, Header, describe
from wekacs.data.kinds import Floats


@dataclass(frozen=True, eq=False)
class Rows:
    """The header of `table` has no class index: the class is the column at `class_index`."""

    table: Table
    class_index: int
    weights: Floats

    @classmethod
    def of(cls, data: Dataset, *, as_labels: bool) -> Self:
        """The columns that are learned from, and the class: as `data.y`, or as it stands."""
        frame = data.frame.drop(columns=list(data.identifiers))
        if as_labels:
            frame[data.target] = data.y
        columns = describe(frame, data.date_formats, data.column_weights)
        table = Table.of(Header(tuple(columns), None, data.relation), frame, data.sparse_rows)
        return cls(table, data.class_position, data.weights)

    def alike(self, data: Dataset) -> Self:
        """Other rows under this header. Columns and labels are matched by name."""
        frame = data.frame
        if self.target.labels == COUNT_LABELS and kind_of(frame[data.target]) == "numeric":
            frame = frame.assign(**{data.target: count_labels(frame[data.target])})
        with naming(data):
            table = Table.of(self.table.header, frame, data.sparse_rows)
        return replace(self, table=table, weights=data.weights)

    @property
    def target(self) -> Column:
        return self.table.header.columns[self.class_index]

    @property
    def classes(self) -> Floats:
        """Each row's number, or the position of its label."""
        classes: Floats = self.table.values[self.class_index]
        return classes

    @cached_property
    def features(self) -> Table:
        """The table as learners take it, with the class missing."""
        values = self.table.values.copy()
        values[self.class_index] = np.nan
        header = replace(self.table.header, class_index=self.class_index)
        return Table(header, values, self.table.sparse_rows, self.table.strings)

    @cached_property
    def sample(self) -> Sample:
        """For a nominal class."""
        labels = np.nan_to_num(self.classes, nan=-1).astype(np.int32)
        return Sample(self.features, self.table.all_rows, labels, self.weights)

    def instances(self, positions: Ints | None = None) -> Any:
        """All rows, or these, as a new weka.core.Instances with its class set."""
        whole = unlabelled(self.table).weighted(self.weights)
        with java_errors("take the data"):
            instances = (whole if positions is None else whole.take(positions)).instances()
            instances.setClassIndex(self.class_index)
        return instances

    def __len__(self) -> int:
        return len(self.table)
