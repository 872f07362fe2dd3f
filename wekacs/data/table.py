"""A table's values as Weka's numbers, which all the samples of its rows share."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar, cast

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.data.header import Header
from wekacs.data.kinds import TEXT, Floats, Ints, as_column

T = TypeVar("T")
_EVERY = slice(None)


@dataclass(eq=False)
class Table:
    """`values[column, row]` in Weka's encoding. Targets and weights belong to a Sample.

    Others read the values through `column` and `cells`, so how they are held is this class's own
    affair. `sparse_rows` marks those that Weka gets as sparse instances.
    """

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

    @classmethod
    def empty(cls, header: Header) -> Self:
        return cls(header, np.empty((len(header.columns), 0)))

    @property
    def classes(self) -> int:
        """As in Weka, a class of numbers counts as one."""
        return 1 if self.predicts_number else len(self.header.target.labels)

    @property
    def predicts_number(self) -> bool:
        return self.header.class_index is not None and self.header.target.kind != "nominal"

    @property
    def all_rows(self) -> Ints:
        return np.arange(len(self), dtype=np.int32)

    def column(self, at: int, rows: Ints | slice = _EVERY) -> Floats:
        values: Floats = self.values[at, rows]
        return values

    def cells(self, rows: Ints | slice = _EVERY) -> Floats:
        """`[column, row]`."""
        return self.values[:, rows]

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
        return self.derived("bare", lambda: Table(self.header, self.values, sparse, self.strings))

    def derived(self, name: str, make: Callable[[], T]) -> T:
        """What is made once from the values, such as their copy in Java. Copies make their own."""
        if name not in self._made:
            with self._lock:
                if name not in self._made:
                    self._made[name] = make()
        return cast(T, self._made[name])

    def __len__(self) -> int:
        return int(self.values.shape[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.header, self.values, self.sparse_rows, self.strings)
