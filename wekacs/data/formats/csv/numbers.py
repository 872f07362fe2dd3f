"""Numbers as spreadsheets write them: with a decimal point or comma, and grouped digits."""

import contextlib
import re
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from wekacs.data.kinds import Floats

_GROUP_MARKS = " '\u00a0\u202f\u2009\u2019"
_PLAIN_CHARACTERS = re.compile(r"[0-9.eE+-]*")
_WITH_UNIT = re.compile(r"[-+]?[$€£¥]\s?[-+]?[0-9][0-9.,]*|[-+]?[0-9][0-9.,]*\s?[%$€£¥]")
_MEASUREMENT = re.compile(r"[-+]?[0-9](?:[0-9., ]*[0-9])?(\s?)([^\W\d_][^\s\d]{0,11}|°[CF]?)")
# Other letters that touch a number make a code, such as 12A.
_UNITS = re.compile(
    r"(?i:[kmgt]i?b|bytes?|[mµun]s|sec|min|[kmc]m|[km]g|px|[kmg]?hz|k?loc)|[BkKMsmhdg]|°.?"
)
_MOST_UNITS = 6


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9][0-9]{{0,2}}(?:[{group}{_GROUP_MARKS}][0-9]{{3}})+|[0-9]+"
    digits = rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    return re.compile(rf"[+\-\u2212]?(?:{digits}|[Ii]nf|Infinity|NaN|nan)")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {
    ".": str.maketrans("\u2212", "-", "," + _GROUP_MARKS),
    ",": str.maketrans("\u2212,", "-.", "." + _GROUP_MARKS),
}


@dataclass
class ParsedNumbers:
    """Cells read with one decimal mark. `fits` says which of them are numbers."""

    values: Floats
    fits: npt.NDArray[np.bool_]


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell.strip()) for pattern in _PATTERNS.values())


def has_unit(cell: str) -> bool:
    """Whether `cell` is an amount of money or a percentage."""
    return bool(_WITH_UNIT.fullmatch(cell))


def are_measurements(cells: list[str]) -> bool:
    """Whether each is a number with one of a few units, as in 35 KB and 1.2MB."""
    units = set()
    for cell in cells:
        match = _MEASUREMENT.fullmatch(cell)
        if not match or not (match[1] or _UNITS.fullmatch(match[2])):
            return False
        units.add(match[2])
    return len(units) <= min(_MOST_UNITS, len(cells) / 2)


def seemingly_grouped(cells: list[str], mark: str, *, is_mark_evident: bool) -> bool:
    """Whether 3.260 beside 455 may be thousands, in a column that does not show its decimal mark.

    What writes 3.260 for 3.26 would write 455.000, so that counts even against other columns.
    """
    marked = [cell for cell in cells if mark in cell]
    wholes = [float(digits) for cell in cells if (digits := cell.lstrip("+-")).isdecimal()]
    if not marked or not any(wholes) or evident_mark(marked):
        return False
    least = float(np.abs(read_numbers(marked, mark).values).min())
    if max(wholes) >= 1000 * least:
        return False
    return any(cell.endswith("0") for cell in marked) or (
        not is_mark_evident and max(wholes) > 10 * least
    )


def read_numbers(cells: list[str], mark: str) -> ParsedNumbers:
    if mark == "." and _PLAIN_CHARACTERS.fullmatch("".join(cells)):
        with contextlib.suppress(ValueError):
            return ParsedNumbers(np.array(list(map(float, cells))), np.ones(len(cells), dtype=bool))
    fits = [bool(_PATTERNS[mark].fullmatch(cell)) for cell in cells]
    values = [
        float(cell.translate(_TO_PLAIN[mark])) if fit else np.nan
        for cell, fit in zip(cells, fits, strict=True)
    ]
    return ParsedNumbers(np.array(values), np.array(fits, dtype=bool))


def evident_mark(cells: list[str]) -> str | None:
    """The decimal mark that the cells show. 1,234 and 1.234 show none."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(cell)]
            if len(fitting) == 1:
                votes[fitting[0]] += 1
                if votes[fitting[0]] > 100:
                    break
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None
