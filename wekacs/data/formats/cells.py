"""Turning columns into the text of their cells, for the writers and for files that are not text."""

import datetime
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.data.kinds import label_text, number_text

_CELLS_AT_ONCE = 500_000
_FEWEST_ROWS_AT_ONCE = 1000


def cell_texts(
    column: pd.Series, missing: str, spell: Callable[[Any], str]
) -> npt.NDArray[np.object_]:
    """The text of each cell. Each distinct value is spelt once, which is what makes it quick."""
    if column.dtype.kind == "f":
        values = column.to_numpy(np.float64, na_value=np.nan)
        # By their bits, or 0 and -0 would be one value.
        codes, bits = pd.factorize(values.view(np.int64))
        codes[np.isnan(values)] = -1
        texts = [number_text(value) for value in bits.view(np.float64).tolist()]
    elif column.dtype == object:
        codes = np.where(column.isna(), -1, np.arange(len(column)))
        texts = [spell(value) if at >= 0 else "" for at, value in zip(codes, column, strict=True)]
    else:
        codes, distinct = pd.factorize(column)
        texts = [spell(value) for value in distinct.tolist()]
    return np.array([*texts, missing], dtype=object)[codes]


def stored_text(value: object) -> str:
    """A value from a workbook or a Parquet file, as CSV would hold it. Durations are seconds."""
    if isinstance(value, datetime.timedelta):
        return number_text(value.total_seconds())
    return value.isoformat() if isinstance(value, datetime.date) else label_text(value)


def row_blocks(frame: pd.DataFrame) -> Iterator[slice]:
    """Runs of rows whose text fits in memory with ease."""
    step = max(_FEWEST_ROWS_AT_ONCE, _CELLS_AT_ONCE // max(1, len(frame.columns)))
    return (slice(start, start + step) for start in range(0, len(frame), step))
