"""Telling a closing row of totals or averages from a row of data."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekacs.data.formats.csv.numbers import evident_mark, is_number, read_numbers
from wekacs.data.kinds import Floats

_WORDS = "totals?|totale|totaal|sums?|summe|somme|suma|gesamt|average|avg|mean"
_LABEL = re.compile(rf"(grand |overall |sub-?)?({_WORDS})( \(.*\)| of .*)? ?:?", re.IGNORECASE)
# Totals may be followed by a few rows such as Min and Max.
_LAST_ROWS = 5
_ROWS_TRIED_FIRST = 50


def find_summary(table: Any) -> int | None:
    """The position of the first closing row that sums up those above it."""
    for at in range(max(1, len(table) - _LAST_ROWS), len(table)):
        row = [cell.strip() for cell in table[at].tolist()]
        words = [cell for cell in row if cell and not is_number(cell)]
        is_labelled = bool(words and _LABEL.fullmatch(words[0]))
        if _is_summary(table[:at], row, is_labelled, at == len(table) - 1):
            return at
    return None


def _is_summary(above: Any, row: list[str], is_labelled: bool, is_last: bool) -> bool:
    """A function may be called `sum` too, so it takes a gap or true totals to tell."""
    if not is_labelled:
        # Sums are at least those of the first rows, which spares reading all of a long table.
        if not is_last or any(
            abs(last) < abs(values.sum()) / 2 and (values >= 0).all()
            for values, last, _ in _numbers(above[:_ROWS_TRIED_FIRST], row)
        ):
            return False
        telling = 0
        for values, last, slack in _numbers(above, row):
            if abs(values.sum() - last) > slack:
                return False
            telling += _adds_up(values, last, slack)
        return telling > 1
    columns = list(_numbers(above, row))
    sums = sum(_adds_up(*column) for column in columns)
    if is_last and (sums or _has_gap(above, row)):
        return True
    fitting = sum(
        len(values) > 1 and min(abs(values.sum() - last), abs(values.mean() - last)) <= slack
        for values, last, slack in columns
        if np.ptp(values) > 2 * slack
    )
    return fitting > 1 and 2 * fitting > len(columns)


def _has_gap(above: Any, row: list[str]) -> bool:
    return any(not cell and all(map(str.strip, above[:, at])) for at, cell in enumerate(row))


def _adds_up(values: Floats, last: float, slack: float) -> bool:
    """Whether `last` is their sum, and more than a small count that chance could give."""
    return bool(
        len(values) > 2
        and abs(values.sum() - last) <= slack
        and abs(last) > np.abs(values).max() + 4 * slack
    )


def _numbers(above: Any, row: list[str]) -> Iterator[tuple[Floats, float, float]]:
    """For each number in `row`: those above it, itself, and how far it may have been rounded."""
    for at, cell in enumerate(row):
        if not is_number(cell):
            continue
        cells = [*map(str.strip, above[:, at].tolist()), cell]
        mark = evident_mark(cells[-_ROWS_TRIED_FIRST:]) or "."
        numbers = read_numbers(cells, mark).values
        values, last = numbers[:-1][np.abs(numbers[:-1]) < 1e100], float(numbers[-1])
        if len(values) and abs(last) < 1e100:
            yield values, last, 0.5 / 10 ** min(9, len(cell.partition(mark)[2]))
