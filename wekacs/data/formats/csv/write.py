"""The one CSV writer: every digit kept, and no text that a spreadsheet would run."""

import datetime
import os
import re
from typing import IO

import pandas as pd

from wekacs.base.files import StrPath
from wekacs.data.formats.cells import cell_texts, row_blocks
from wekacs.data.formats.output import refuse_other_formats, text_output
from wekacs.data.kinds import label_text

# Text that already has apostrophes in front gets one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_SIGNED_NUMBER = re.compile(r"[+-](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# Every usual separator, since a spreadsheet may split on another than ours.
_NEEDS_QUOTES = re.compile(r"""[",;|\t\r\n]|^[\s'#%]|\s$""")


def guard_formula(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def is_guarded(text: str) -> bool:
    """Whether `text` starts with the apostrophe that `guard_formula` adds."""
    return text.startswith("'") and guard_formula(text[1:]) == text


def write_csv(
    frame: pd.DataFrame, destination: StrPath | IO[str] | IO[bytes], *, separator: str = ","
) -> None:
    """Write `frame` without its index. A file is replaced whole or not at all."""
    if isinstance(destination, str | os.PathLike):
        refuse_other_formats(destination, (".arff",))
    with text_output(destination) as stream:
        stream.write(separator.join(_cell(name) for name in frame.columns) + "\n")
        # Readers skip a row that is all empty.
        empty = separator * (len(frame.columns) - 1)
        for rows in row_blocks(frame):
            columns = [
                cell_texts(column, "", _cell).tolist() for _, column in frame.iloc[rows].items()
            ]
            lines = map(separator.join, zip(*columns, strict=True))
            stream.writelines(f"?{line}\n" if line == empty else f"{line}\n" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return label_text(value)
    text = value.isoformat() if isinstance(value, datetime.date) else label_text(value)
    text = guard_formula(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
