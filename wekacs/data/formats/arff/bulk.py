"""Plain ARFF rows in bulk, through pandas' parser.

It gives up on anything unusual or wrong, which rows.py then reads or reports.
"""

import csv
import io
import re
from typing import Any

import numpy as np
import pandas as pd

from wekacs.data.formats.arff.header import Attribute
from wekacs.data.formats.arff.tokens import BadValue, is_mark, tokens
from wekacs.data.kinds import Floats

_FEWEST_LINES = 20
_COMMENT_LINE = re.compile(r"^[ \t]*%.*\n", re.MULTILINE)
# Before 3.1, pandas' default parser can be one bit off; from 3.1 the option is deprecated.
_EXACT: dict[str, Any] = (
    {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}
)


def read_plain_rows(block: str, attributes: list[Attribute]) -> Floats | None:
    """Weka's numbers, one row for each column, if every line has one value between commas."""
    if "%" in block:
        block = _COMMENT_LINE.sub("", block)
    if "{" in block or len(block.split("\n", _FEWEST_LINES)) <= _FEWEST_LINES:
        return None
    # A first row of our own fixes the width, and stops pandas reading true and false as 1 and 0.
    width = len(attributes)
    raw = (",".join(["0.5"] * width) + "\n" + block).encode()
    try:
        table = pd.read_csv(
            io.BytesIO(raw),
            header=None,
            dtype={
                at: np.float64 if attribute.kind == "numeric" else object
                for at, attribute in enumerate(attributes)
            },
            na_values=["?"],
            keep_default_na=False,
            skipinitialspace=True,
            quoting=csv.QUOTE_NONE,
            low_memory=False,
            **_EXACT,
        )
        # pandas refuses a long row but pads a short one.
        if np.count_nonzero(np.frombuffer(raw, np.uint8) == ord(",")) != len(table) * (width - 1):
            return None
        values = np.empty((width, len(table) - 1))
        for at, attribute in enumerate(attributes):
            cells = table[at].to_numpy()[1:]
            values[at] = cells if attribute.kind == "numeric" else _numbers(cells, attribute)
    except (ValueError, OverflowError, BadValue):
        return None
    return values


def _numbers(cells: Any, attribute: Attribute) -> Floats:
    codes, distinct = pd.factorize(cells)
    numbers = []
    for cell in distinct:
        # A comment in the cell would swallow the brace.
        token, brace = tokens(cell + " {")
        if not is_mark(brace, "{") or is_mark(token, "}"):
            raise ValueError(cell)
        numbers.append(attribute.value(token))
    return np.asarray(np.array([*numbers, np.nan])[codes], dtype=np.float64)
