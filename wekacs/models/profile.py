"""A few numbers for each training column: what is usual in it, and how it is spread."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wekacs.data.header import Column
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample
from wekacs.data.table import Table

_MOST_ROWS = 20_000
# Text that is rarer than this is prose or a name, which no row has in common with the others.
_COMMON_TEXT = 0.05


@dataclass(frozen=True)
class ColumnProfile:
    """`usual` is a median or the commonest label, or None if most values are missing.

    An infinite value counts as `missing`.
    The rest is for numbers: the share of `zeros`, the `least` value, and the
    `magnitudes` of those that are not 0: least, the three quartiles and greatest.
    """

    usual: float | str | None
    missing: float
    zeros: float = 0.0
    least: float | None = None
    magnitudes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Profile:
    """One entry for each column learned from. Usual values leave out the `positive` class."""

    rows: int
    positive: int | None
    columns: tuple[ColumnProfile, ...]

    @classmethod
    def of(
        cls, table: Table, rows: Ints, sound: Ints | None = None, positive: int | None = None
    ) -> Self:
        """Of these rows. Usual values come from the `sound` ones, if they are given."""
        header, sound = table.header, rows if sound is None or not len(sound) else sound
        places = [at for at in range(len(header.columns)) if at != header.class_index]
        columns = (
            _column_profile(
                column, table.column(at, rows), _usual(table, column, table.column(at, sound))
            )
            for at, column in zip(places, header.features, strict=True)
        )
        return cls(len(rows), positive, tuple(columns))

    @classmethod
    def restored(cls, described: dict[str, Any], features: tuple[Column, ...]) -> Self:
        """Raises ValueError, TypeError or LookupError if it is not well formed."""
        pairs = zip(described["columns"], features, strict=True)
        columns = tuple(_restored_column(each, column) for each, column in pairs)
        return cls(int(described["rows"]), described["positive"], columns)


class DeferredProfile:
    """Keeps the training rows until the profile is first asked for, and pickles as that."""

    def __init__(self, sample: Sample, positive: int | None) -> None:
        table, rows, labels = sample.table.bare(), sample.rows.copy(), sample.labels.copy()
        if len(rows) > _MOST_ROWS:
            # At random, since rows in a regular pattern would fool even steps.
            kept = np.random.RandomState(1).randint(len(rows), size=_MOST_ROWS)
            table = Table(table.header, table.cells(rows[kept]), None, table.strings)
            rows, labels = table.all_rows, labels[kept]
        self._state: Profile | tuple[Table, Ints, Ints, int | None]
        self._state = table, rows, labels, positive

    def made(self) -> Profile:
        if not isinstance(state := self._state, Profile):
            table, rows, labels, positive = state
            sound = None if positive is None else rows[(labels >= 0) & (labels != positive)]
            self._state = state = Profile.of(table, rows, sound, positive)
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        made = self.made()
        return Profile, (made.rows, made.positive, made.columns)


def _column_profile(column: Column, values: Floats, usual: float | str | None) -> ColumnProfile:
    # A model file is JSON, which has no infinity.
    known = values[np.isfinite(values)]
    missing = 1 - len(known) / len(values) if len(values) else 0.0
    if column.kind != "numeric" or not len(known):
        return ColumnProfile(usual, missing)
    sizes = np.sort(np.abs(known[known != 0]))
    quartiles = sizes[np.arange(5) * (len(sizes) - 1) // 4] if len(sizes) else sizes
    zeros = 1 - len(sizes) / len(known)
    return ColumnProfile(usual, missing, zeros, float(known.min()), tuple(quartiles.tolist()))


def _usual(table: Table, column: Column, values: Floats) -> float | str | None:
    known = np.sort(values[np.isfinite(values)])
    if 2 * len(known) < len(values) or not len(known):
        return None
    if column.kind in ("numeric", "date"):
        # A value that occurred, so that a count stays a whole number.
        return float(known[(len(known) - 1) // 2])
    counts = np.bincount(known.astype(np.intp))
    if column.kind == "nominal":
        return column.labels[counts.argmax()]
    is_common = counts.max() > max(1, _COMMON_TEXT * len(known))
    return table.strings[column.name][int(counts.argmax())] if is_common else ""


def _restored_column(described: dict[str, Any], column: Column) -> ColumnProfile:
    usual, least = described["usual"], described["least"]
    if usual is not None:
        usual = float(usual) if column.kind in ("numeric", "date") else str(usual)
    magnitudes = tuple(map(float, described["magnitudes"]))
    if (
        (column.kind == "nominal" and usual not in (None, *column.labels))
        or len(magnitudes) not in (0, 5)
        or not all(size > 0 for size in magnitudes)
    ):
        raise ValueError(f"its profile of column {column.name!r} is not well formed")
    missing, zeros = float(described["missing"]), float(described["zeros"])
    return ColumnProfile(usual, missing, zeros, least and float(least), magnitudes)
