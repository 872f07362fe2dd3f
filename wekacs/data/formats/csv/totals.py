"""Telling a row of totals or averages from a row of data."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekacs.data.formats.csv.numbers import evident_mark, is_number, read_numbers
from wekacs.data.kinds import Floats

_WORDS = "totals?|totale|totaal|sums?|summe|somme|suma|gesamt|average|avg|mean"
_WORDS += "|gesamtsumme|gesamtergebnis|zwischensumme|ergebnis"
_LABEL = re.compile(rf"(grand |overall |sub-?)?({_WORDS})( \(.*\)| of .*)? ?:?", re.IGNORECASE)
# As in "core Total" and "Subtotal: core", which spreadsheets put after or before each group.
_GROUP_LABEL = re.compile(rf"(?<!\S)(sub-?|sous-)?({_WORDS})(?![^\s:])", re.IGNORECASE)
_MOST_GROUPS_TRIED = 50
_LEAST_PRODUCT_OF_TOTALS = 1000
# Totals may be followed by a few rows such as Min and Max.
_LAST_ROWS = 5
_ROWS_TRIED_FIRST = 50


def find_summary(table: Any) -> int | None:
    """The position of a row that sums up others: on top, beside its group, or at the end."""
    if len(table) > _LAST_ROWS and _is_summary(table[1:], _row(table, 0), is_outermost=True):
        return 0
    edges = [-1, *_possible_subtotals(table), len(table)]
    for before, at, after in itertools.islice(
        zip(edges, edges[1:], edges[2:], strict=False), _MOST_GROUPS_TRIED
    ):
        groups = table[before + 1 : at], table[at + 1 : after]
        if any(_is_subtotal(group, _row(table, at)) for group in groups):
            return at
    for at in range(max(1, len(table) - _LAST_ROWS), len(table)):
        if _is_summary(table[:at], _row(table, at), is_outermost=at == len(table) - 1):
            return at
    return None


def _row(table: Any, at: int) -> list[str]:
    return [cell.strip() for cell in table[at].tolist()]


def _possible_subtotals(table: Any) -> list[int]:
    """The rows that have a word such as Total, or no name where most rows have one."""
    found: set[int] = set()
    for column in table.T:
        if any(cell.strip() and not is_number(cell) for cell in column[:_LAST_ROWS].tolist()):
            cells = column.tolist()
            telling = set(filter(_GROUP_LABEL.search, set(cells)))
            for marks in (telling, {""}):
                rows = [at for at, cell in enumerate(cells) if cell in marks] if marks else []
                found.update(rows if 3 * len(rows) <= len(cells) else ())
    return sorted(found)


def _is_subtotal(group: Any, row: list[str]) -> bool:
    """Among many groups, a few small counts add up by chance. So the totals must be large."""
    columns = [column for column in _numbers(group, row) if column[1]] if len(group) > 2 else []
    totals = [abs(last) for values, last, slack in columns if _adds_up(values, last, slack)]
    is_most = len(totals) >= min(2, len(columns)) and 2 * len(totals) >= len(columns)
    return is_most and math.prod(totals) >= _LEAST_PRODUCT_OF_TOTALS


def _is_summary(others: Any, row: list[str], *, is_outermost: bool) -> bool:
    """A function may be called `sum` too, so it takes a gap or true totals to tell."""
    words = [cell for cell in row if cell and not is_number(cell)]
    is_labelled = bool(words and _LABEL.fullmatch(words[0]))
    if not is_labelled:
        # Sums are at least those of the first rows, which spares reading all of a long table.
        if not is_outermost or any(
            abs(last) < abs(values.sum()) / 2 and (values >= 0).all()
            for values, last, _ in _numbers(others[:_ROWS_TRIED_FIRST], row)
        ):
            return False
        telling = 0
        for values, last, slack in _numbers(others, row):
            if abs(values.sum() - last) > slack:
                return False
            telling += _adds_up(values, last, slack)
        return telling > 1
    columns = list(_numbers(others, row))
    sums = sum(_adds_up(*column) for column in columns)
    if is_outermost and (sums or _has_gap(others, row)):
        return True
    fitting = sum(
        len(values) > 1 and min(abs(values.sum() - last), abs(values.mean() - last)) <= slack
        for values, last, slack in columns
        if np.ptp(values) > 2 * slack
    )
    return fitting > 1 and 2 * fitting > len(columns)


def _has_gap(others: Any, row: list[str]) -> bool:
    return any(not cell and all(map(str.strip, others[:, at])) for at, cell in enumerate(row))


def _adds_up(values: Floats, last: float, slack: float) -> bool:
    """Whether `last` is their sum, and more than a small count that chance could give."""
    return bool(
        len(values) > 2
        and abs(values.sum() - last) <= slack
        and abs(last) > np.abs(values).max() + 4 * slack
    )


def _numbers(others: Any, row: list[str]) -> Iterator[tuple[Floats, float, float]]:
    """For each number in `row`: those in `others`, itself, and how far it may have been rounded."""
    for at, cell in enumerate(row):
        if not is_number(cell):
            continue
        cells = [*map(str.strip, others[:, at].tolist()), cell]
        mark = evident_mark(cells[-_ROWS_TRIED_FIRST:]) or "."
        numbers = read_numbers(cells, mark).values
        values, last = numbers[:-1][np.abs(numbers[:-1]) < 1e100], float(numbers[-1])
        if len(values) and abs(last) < 1e100:
            yield values, last, 0.5 / 10 ** min(9, len(cell.partition(mark)[2]))
