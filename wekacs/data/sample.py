"""The rows that a learner fits or is scored on, whatever it predicts."""

import hashlib
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.base.errors import DataError
from wekacs.base.option_names import worded
from wekacs.data.dataset import Dataset, naming
from wekacs.data.header import ClassAs, Header
from wekacs.data.kinds import Floats, Ints, Mask, as_floats, nominal_column
from wekacs.data.schema import Schema
from wekacs.data.table import Table

_UNNAMED = "The data"


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of a table, in any order and perhaps repeated, each with a target and a weight.

    A target is its label's position or, where the class is a number, that number. A row without
    one has -1 or NaN, as has every row of a table without a class.
    """

    table: Table
    rows: Ints
    targets: npt.NDArray[Any]
    weights: Floats

    @classmethod
    def of(cls, data: Dataset, class_as: ClassAs = "labels") -> Self:
        """Every row of `data`."""
        table = Table.of(Header.of(data, class_as), data.frame, data.sparse_rows)
        if class_as == "labels":
            return cls(table, table.all_rows, np.asarray(data.y.cat.codes, np.int32), data.weights)
        numbers = as_floats(data.frame[data.target]) if class_as == "number" else None
        return cls.whole(table, numbers, data.weights)

    @classmethod
    def under(cls, schema: Schema, data: Dataset, table: Table | None = None) -> Self:
        """Every row of what `schema.conform` gave. The caller may have their `table` already."""
        # Reading may have dropped duplicates since that table was made.
        if table is None or len(table) != len(data):
            with naming(data):
                table = Table.of(schema.header, data.frame, data.sparse_rows)
        numbers = None if schema.target_kind == "none" else schema.targets(data.frame[data.target])
        return cls.whole(table, numbers, data.weights)

    @classmethod
    def whole(
        cls, table: Table, numbers: Floats | None = None, weights: Floats | None = None
    ) -> Self:
        """Every row of `table`, with Weka's `numbers` for the class, by default all missing."""
        targets = np.full(len(table), np.nan) if numbers is None else numbers
        return cls(
            table,
            table.all_rows,
            targets if table.predicts_number else np.nan_to_num(targets, nan=-1).astype(np.int32),
            np.ones(len(table)) if weights is None else weights,
        )

    @property
    def labels(self) -> Ints:
        """`targets`, where the class has labels."""
        return self.targets

    @property
    def numbers(self) -> Floats:
        """`targets` as Weka holds them, with NaN for a missing one."""
        return np.where(self.has_target, self.targets, np.nan)

    @property
    def has_target(self) -> Mask:
        return ~np.isnan(self.targets) if self.targets.dtype.kind == "f" else self.targets >= 0

    @property
    def X(self) -> pd.DataFrame:
        return self.table.decoded(self.rows)

    @property
    def y(self) -> pd.Series:
        target = self.table.header.target
        if self.table.predicts_number:
            return pd.Series(self.targets, name=target.name)
        return pd.Series(nominal_column(self.labels, target.labels), name=target.name)

    def take(self, positions: npt.ArrayLike) -> "Sample":
        """The rows at these positions, which may repeat, or under this mask."""
        positions = np.asarray(positions, dtype=None if np.size(positions) else np.intp)
        return Sample(
            self.table, self.rows[positions], self.targets[positions], self.weights[positions]
        )

    def drawn(self, positions: Ints) -> "Sample":
        """The result of a weighted resample: the weights went into the draw and are now 1."""
        return self.take(positions).weighted(np.ones(len(positions)))

    def labelled(self) -> "Sample":
        """Without the rows whose class is missing."""
        known = self.has_target
        return self if known.all() else self.take(known)

    def weighted(self, weights: npt.ArrayLike) -> "Sample":
        return Sample(self.table, self.rows, self.targets, np.asarray(weights, dtype=np.float64))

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
        return np.bincount(self.labels, self.weights, self.table.classes).astype(np.float64)

    def has_equal_weights(self) -> bool:
        return bool((self.weights == self.weights[:1]).all())

    def check_trainable(self, name: str = _UNNAMED) -> None:
        """Refuse what Weka would turn into a meaningless model without a word."""
        has_class = self.table.header.class_index is not None
        known = self.labelled() if has_class else self
        if not len(self):
            raise DataError(f"{name} has no rows.")
        if not self.table.header.features:
            raise DataError(f"{name} has no columns to learn from{', only the class' * has_class}.")
        if not has_class and len(self) == 1:
            raise DataError(f"{name} has only one sample, and a single row shows no pattern.")
        if not len(known):
            what = "target: y is missing (NaN) in all" if self.table.predicts_number else "class"
            raise DataError(f"{name} has no row with a {what}.")
        if not np.isfinite(known.weights.sum()) or (known.weights < 0).any():
            raise DataError(f"{name} has row weights that are negative or not finite.")
        if not known.weights.any():
            raise DataError(f"{name} has row weights that are all zero.")
        if has_class and not self.table.predicts_number:
            known._check_two_classes(name)

    def fingerprint(self) -> str:
        """SHA-256 of the values, the targets and the weights."""
        # Saved models keep this hash: what goes into it must never change.
        numbers = np.vstack([self.table.cells(self.rows), self.weights])
        if (at := self.table.header.class_index) is not None:
            numbers[at] = self.numbers
        plain = np.where(np.isnan(numbers), np.nan, numbers).astype("<f8")
        return hashlib.sha256(plain.tobytes()).hexdigest()

    def _check_two_classes(self, name: str) -> None:
        if len(present := np.flatnonzero(self.class_weights())) < 2:
            target = self.table.header.target
            # An estimator's y is no column that an argument could replace.
            in_python = "" if name == _UNNAMED else " target= names another column."
            remedy = worded(command_line=" --target names another column.", python=in_python)
            raise DataError(
                f"{name} has only one class ({target.labels[present[0]]!r}) in column "
                f"{target.name!r}; two are needed.{remedy}"
            )

    def __len__(self) -> int:
        return len(self.rows)


def _positions(labels: npt.ArrayLike) -> Ints:
    given = np.asarray(labels)
    if given.dtype.kind not in "biu" and given.size:
        raise DataError(
            f"Labels are positions of classes, so whole numbers, not {given.dtype.name}."
        )
    return given.astype(np.int32)
