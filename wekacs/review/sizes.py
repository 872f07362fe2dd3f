"""How much there is to read in each file."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekacs.base.errors import DataError, unknown_name
from wekacs.base.option_names import option
from wekacs.data import Dataset, kind_of
from wekacs.data.kinds import TEXT, Floats
from wekacs.documents.user_text import verbatim
from wekacs.documents.wording import amount

_WORDS_FOR_LINES = {"line", "lines", "nlines", "loc", "sloc", "nloc", "lloc", "ncloc", "ncss"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Sizes(NamedTuple):
    """`given` is the column as it is. In `values`, a missing size is the median of the others."""

    column: str
    given: Floats
    values: Floats

    @property
    def unit(self) -> str:
        return "lines" if counts_lines(self.column) else verbatim(self.column)

    def text(self, size: float) -> str:
        return "1 line" if (size, self.unit) == (1, "lines") else f"{amount(size)} {self.unit}"


def sizes_in(data: Dataset, named: str | None, recorded: str | None) -> Sizes | None:
    """From the column that the user `named`, else the data's own, else the model's."""
    if named is not None and named not in data.frame.columns:
        raise unknown_name("effort column", named, data.frame.columns)
    if (column := _first_present(data, named, data.effort, recorded)) is None:
        return None
    given = _numbers(data, column)
    if len(bad := np.flatnonzero(np.isinf(given) | (given < 0))):
        raise DataError(
            f"{data.name}: row {bad[0] + 1} has the size {given[bad[0]]:g} in column {column!r}. "
            "A size must be finite and not negative. Write an unknown one as ?, or name another "
            f"column with {option('effort')}."
        )
    if not len(given):
        return Sizes(column, given, given)
    if not (given > 0).any():
        if named is None:
            return None
        raise DataError(f"{data.name}: the effort column {column!r} holds no size above 0.")
    return Sizes(column, given, np.where(np.isnan(given), np.median(given[given > 0]), given))


def counts_lines(column: str) -> bool:
    """By whole words, so CountLineCode does and deadline does not."""
    return any(word.lower() in _WORDS_FOR_LINES for word in _WORD.findall(column))


def why_no_sizes(data: Dataset, recorded: str | None) -> str:
    """Marked text, for where `sizes_in` found none."""
    if (column := _first_present(data, data.effort, recorded)) is not None:
        return (
            f"Column {verbatim(column)} holds no size above 0, and {option('effort')} names another"
        )
    # Only suggested: to use it unasked could budget by comments or blank lines.
    totals = {
        str(name): values.sum()
        for name, values in data.frame.items()
        if kind_of(values) == "numeric" and counts_lines(str(name)) and values.sum() > 0
    }
    remedy = option("effort", max(totals, key=totals.__getitem__, default="COLUMN"))
    return f"No column of sizes is known, and {verbatim(remedy)} names one"


def _first_present(data: Dataset, *columns: str | None) -> str | None:
    return next((name for name in columns if name in data.frame), None)


def _numbers(data: Dataset, name: str) -> Floats:
    column = data.frame[name]
    if kind_of(column) == "numeric":
        return column.to_numpy(np.float64)
    numbers = pd.to_numeric(column.astype(TEXT), errors="coerce").astype(np.float64)
    if len(words := column[numbers.isna() & column.notna()]):
        raise DataError(
            f"{data.name}: the effort column {name!r} must hold numbers, not '{words.iloc[0]}'."
        )
    return np.asarray(numbers, dtype=np.float64)
