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
