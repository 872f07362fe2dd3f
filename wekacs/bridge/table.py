"""A table that crosses into Java once, and the samples of its rows that learners fit on."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import jpype
import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.bridge.backend import backend
from wekacs.bridge.calls import java_doubles, java_errors, java_ints, java_matrix
from wekacs.bridge.jvm import java_class
from wekacs.costs.arithmetic import Ints, class_weights, total
from wekacs.data import Dataset, as_column
from wekacs.data.dataset import naming
from wekacs.data.dates import DEFAULT_PATTERN
from wekacs.data.header import Column, Header
from wekacs.data.kinds import TEXT, Floats, nominal_column
from wekacs.data.schema import Schema
from wekacs.errors import DataError


@dataclass(eq=False)
class Table:
    """`values[column, row]` in Weka's encoding. Labels and weights belong to a Sample."""

    header: Header
    values: Floats
    sparse_rows: npt.NDArray[np.bool_] | None = None
    strings: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._made: dict[str, Any] = {}
        self._lock = threading.RLock()

    @classmethod
    def of(cls, header: Header, frame: pd.DataFrame, sparse_rows: np.ndarray | None = None) -> Self:
        """The columns of `header`, taken from `frame` by name."""
        values = header.encode(frame)
        strings = {
            column.name: as_column(frame[column.name]).astype(TEXT).dropna().unique().tolist()
            for column in header.features
            if column.kind == "string"
        }
        return cls(header, values, sparse_rows, strings)

    @property
    def classes(self) -> int:
        return len(self.header.target.labels)

    @property
    def all_rows(self) -> Ints:
        return np.arange(len(self), dtype=np.int32)

    def decoded(self, rows: Ints) -> pd.DataFrame:
        """The columns that are learned from, as a Dataset holds them."""
        return pd.DataFrame(
            {
                column.name: column.decode(values[rows], self.strings.get(column.name, ()))
                for at, (column, values) in enumerate(
                    zip(self.header.columns, self.values, strict=True)
                )
                if at != self.header.class_index
            }
        )

    def encoded(self, frame: pd.DataFrame) -> Floats:
        """The values of other rows, with the numbers that this table has for labels and text."""
        values = self.header.encode(frame)
        for at, column in enumerate(self.header.columns):
            if column.name in self.strings:
                known = pd.Index(self.strings[column.name]).get_indexer(
                    pd.Index(frame[column.name])
                )
                values[at] = np.where(known < 0, np.nan, known)
        return values

    def as_given(self, rows: Ints) -> Any:
        """These rows for a scikit-learn learner."""
        frame = self.decoded(rows)
        # scikit-learn cannot take the pd.NA that text has before pandas 3.
        for name in self.strings.keys() & set(frame.columns):
            texts = frame[name].to_numpy(object, na_value=np.nan)
            frame[name] = pd.Series(texts, frame.index, dtype="str")
        return frame

    def extended(self, rows: Ints, values: Floats) -> "Table":
        """A new table of these rows, followed by dense rows with these values."""
        sparse = self.sparse_rows
        if sparse is not None:
            sparse = np.append(sparse[rows], np.zeros(values.shape[1], dtype=bool))
        return Table(self.header, np.hstack([self.values[:, rows], values]), sparse, self.strings)

    def bare(self) -> "Table":
        """The same values, to be kept without the user's own frame or this one's Java copies."""
        sparse = None if self.sparse_rows is None else self.sparse_rows.copy()
        bare: Table = self._once(
            "bare", lambda: Table(self.header, self.values, sparse, self.strings)
        )
        return bare

    def java(self) -> Any:
        """The wekacs.bridge.Table with these values."""
        return self._once("table", self._cross)

    def column_store(self) -> Any:
        """The ranks that every fast tree on this table shares."""
        new = java_class("wekacs.trees.table.ColumnStore")
        return self._once("store", lambda: new(self.java().header(), self.java().columns()))

    def __len__(self) -> int:
        return int(self.values.shape[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.header, self.values, self.sparse_rows, self.strings)

    def _once(self, name: str, make: Callable[[], Any]) -> Any:
        if name not in self._made:
            with self._lock, java_errors("take the data"):
                if name not in self._made:
                    self._made[name] = make()
        return self._made[name]

    def _cross(self) -> Any:
        sparse = None if self.sparse_rows is None else jpype.JArray.of(self.sparse_rows.copy())
        header = empty_instances(self.header, self.strings)
        return java_class("wekacs.bridge.Table")(header, java_matrix(self.values), sparse)


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of a table, in any order and perhaps repeated, each with a label and a weight."""

    table: Table
    rows: Ints
    labels: Ints
    weights: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """Every row of `data`. A missing class has the label -1."""
        table = Table.of(Header.of(data), data.frame, data.sparse_rows)
        return cls(table, table.all_rows, np.asarray(data.y.cat.codes, np.int32), data.weights)

    @classmethod
    def under(cls, schema: Schema, data: Dataset, table: Table | None = None) -> Self:
        """Every row of what `schema.conform` gave. The caller may have their `table` already."""
        if table is None:
            with naming(data):
                table = Table.of(schema.header, data.frame, data.sparse_rows)
        labels = np.nan_to_num(schema.targets(data.frame[data.target]), nan=-1).astype(np.int32)
        return cls(table, table.all_rows, labels, data.weights)

    @property
    def X(self) -> pd.DataFrame:
        return self.table.decoded(self.rows)

    @property
    def y(self) -> pd.Series:
        target = self.table.header.target
        return pd.Series(nominal_column(self.labels, target.labels), name=target.name)

    def take(self, positions: npt.ArrayLike) -> "Sample":
        """The rows at these positions, which may repeat, or under this mask."""
        positions = np.asarray(positions, dtype=None if np.size(positions) else np.intp)
        return Sample(
            self.table, self.rows[positions], self.labels[positions], self.weights[positions]
        )

    def drawn(self, positions: Ints) -> "Sample":
        """The result of a weighted resample: the weights went into the draw and are now 1."""
        return self.take(positions).weighted(np.ones(len(positions)))

    def labelled(self) -> "Sample":
        """Without the rows whose class is missing."""
        known = self.labels >= 0
        return self if known.all() else self.take(known)

    def weighted(self, weights: npt.ArrayLike) -> "Sample":
        return Sample(self.table, self.rows, self.labels, np.asarray(weights, dtype=np.float64))

    def relabelled(self, labels: npt.ArrayLike) -> "Sample":
        return Sample(self.table, self.rows, _positions(labels), self.weights)

    def plus(self, X: pd.DataFrame, labels: npt.ArrayLike, weights: npt.ArrayLike = 1) -> "Sample":
        """These rows, and then the new rows in `X`. One label or weight serves for all of them."""
        return self.extended(self.table.encoded(X), labels, weights)

    def extended(self, values: Floats, labels: npt.ArrayLike, weights: npt.ArrayLike) -> "Sample":
        """`plus`, for rows that are in the table's encoding already."""
        table, count = self.table.extended(self.rows, values), values.shape[1]
        return Sample(
            table,
            table.all_rows,
            np.append(self.labels, np.broadcast_to(_positions(labels), count)),
            np.append(self.weights, np.broadcast_to(weights, count)).astype(np.float64),
        )

    def class_weights(self) -> Floats:
        return class_weights(self.labels, self.weights, self.table.classes)

    def has_equal_weights(self) -> bool:
        return bool((self.weights == self.weights[:1]).all())

    def check_trainable(self, name: str = "The data") -> None:
        """Refuse what Weka would turn into a meaningless model without a word."""
        known = self.labelled()
        if not len(self):
            raise DataError(f"{name} has no rows.")
        if not self.table.header.features:
            raise DataError(f"{name} has no columns to learn from, only the class.")
        if not len(known):
            raise DataError(f"{name} has no row with a class.")
        if not np.isfinite(total(known.weights)) or (known.weights < 0).any():
            raise DataError(f"{name} has row weights that are negative or not finite.")
        if not known.weights.any():
            raise DataError(f"{name} has row weights that are all zero.")
        present = np.flatnonzero(known.class_weights())
        if len(present) < 2:
            target = self.table.header.target
            raise DataError(
                f"{name} has only one class ({target.labels[present[0]]!r}) in column "
                f"{target.name!r}; two are needed. --target names another column."
            )

    def instances(self) -> Any:
        """These rows as a new weka.core.Instances."""
        return self.table.java().instances(*self.java_arrays())

    def java_arrays(self) -> tuple[Any, Any, Any]:
        return java_ints(self.rows), java_ints(self.labels), java_doubles(self.weights)

    def __len__(self) -> int:
        return len(self.rows)


def _positions(labels: npt.ArrayLike) -> Ints:
    given = np.asarray(labels)
    if given.dtype.kind not in "biu" and given.size:
        raise DataError(
            f"Labels are positions of classes, so whole numbers, not {given.dtype.name}."
        )
    return given.astype(np.int32)


def empty_instances(header: Header, strings: Mapping[str, Sequence[str]] | None = None) -> Any:
    """A weka.core.Instances with these columns. `strings` are the values of its string columns."""
    attributes = [_attribute(each, (strings or {}).get(each.name, ())) for each in header.columns]
    empty = java_class("weka.core.Instances")(header.relation, backend().list_of(attributes), 0)
    empty.setClassIndex(-1 if header.class_index is None else header.class_index)
    return empty


def _attribute(column: Column, strings: Sequence[str]) -> Any:
    new = java_class("weka.core.Attribute")
    if column.kind == "numeric":
        attribute = new(column.name)
    elif column.kind == "nominal":
        attribute = new(column.name, backend().list_of(column.labels))
    elif column.kind == "date":
        attribute = new(column.name, column.date_format or DEFAULT_PATTERN)
    else:
        attribute = new(column.name, type(backend().list_of([])) @ None)
        for text in strings:
            attribute.addStringValue(text)
    if column.weight != 1:
        attribute.setWeight(column.weight)
    return attribute
