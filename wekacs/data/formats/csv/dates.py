"""Recognising a CSV column of dates."""

import contextlib
import re
from typing import Any

import numpy as np

from wekacs.data.kinds import as_dates

_TIME = r"(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?)?"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_PLAIN = re.compile(
    rf"(?:\d{{4}}([-/])\d\d?\1\d\d?|\d\d?[ -]{_MONTH}[ -]\d{{4}}|{_MONTH} \d\d?, \d{{4}}){_TIME}"
)
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}})({_TIME})")


def date_readings(cells: list[str]) -> list[Any]:
    """Each way to read all of `cells` as dates: none, one, or two if day and month could swap."""
    if not cells:
        return []
    if all(map(_PLAIN.fullmatch, cells)):
        spellings = [cells]
    elif all(map(_YEAR_LAST.fullmatch, cells)):
        # Nobody writes the month first with dots.
        orders = [r"\4-\3-\1\5"] if "." in cells[0][:3] else [r"\4-\3-\1\5", r"\4-\1-\3\5"]
        spellings = [[_YEAR_LAST.sub(order, cell) for cell in cells] for order in orders]
    else:
        return []
    readings: list[Any] = []
    for spelling in spellings:
        with contextlib.suppress(ValueError, OverflowError):
            exact = as_dates(spelling, "mixed").to_numpy()
            rounded = exact.astype("datetime64[ms]")
            if not any(np.array_equal(exact, reading) for reading in readings):
                readings.append(rounded if np.array_equal(exact, rounded) else exact)
    return readings
