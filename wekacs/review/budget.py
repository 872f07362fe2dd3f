"""A budget as people write it: 20%, 30 files, 5,000 lines."""

import math
import numbers
import re
from typing import Literal, NamedTuple

from wekacs.base.errors import UsageError
from wekacs.base.option_names import option

# "size" is the effort column's own unit, whatever that is.
Unit = Literal["files", "lines", "size"]

_FILES = ("f", "file", "files", "module", "modules", "row", "rows", "class", "classes")
_LINES = ("l", "line", "lines", "loc", "sloc", "nloc", "lines of code")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.'_ ])\d{3}(?:\1\d{3})*")
_WORDS = re.compile(
    r"(?P<number>[.,]?\d(?:[\d,.'_ ]*\d)?) ?"
    r"(?P<rest>(?P<scale>%|per ?cent|pct|k(?=$| |s?loc|lines))?"
    r"[ :-]?(?:of )?(?:all |the )*(?P<unit>.*))"
)
_HOW = "Write 20%, 30 files or 5000 lines."


class Budget(NamedTuple):
    """An `amount` of files or of size, or a share of either. A share need not say of which."""

    amount: float
    unit: Unit | None
    is_share: bool = False


def parse_budget(given: object, effort: str | None = None) -> Budget:
    """A bare whole number counts files, and a bare fraction is a share.

    `effort` is the column of sizes, whose name is a unit too: 40 hours.
    """
    if isinstance(given, bool) or not isinstance(given, str | numbers.Real):
        raise UsageError(f"A budget is a number or text, not {given!r}. {_HOW}")
    text = " ".join(given.casefold().split()) if isinstance(given, str) else f"{float(given):f}"
    if re.match(r"-[\d.]", text):
        raise UsageError(f"A budget must be above 0, not {given!r}.")
    if not (words := _WORDS.fullmatch(text)):
        raise UsageError(f"{given!r} is no budget. {_HOW}")
    scale: str | None = words["scale"]
    unit: Unit | None
    if scale == "k" and effort is not None and words["rest"] == effort.casefold():
        scale, unit = None, "size"  # The column is itself in thousands, as KLOC is.
    else:
        unit = _unit(words["unit"], effort, given)
    amount = _number(words["number"], scale, unit) if isinstance(given, str) else float(given)
    if not math.isfinite(amount):
        raise UsageError(f"{given!r} is no budget. {_HOW}")
    if not amount:
        raise UsageError(f"A budget must be above 0, not {given!r}.")
    if scale == "k":
        amount *= 1000
    elif scale:
        if amount > 100:
            raise UsageError(f"A share is at most 100%, not {given!r}.")
        return Budget(amount / 100, unit, is_share=True)
    elif unit is None and amount <= 1 and not str(given).strip().isdecimal():
        return Budget(amount, None, is_share=True)
    if unit in (None, "files") and round(amount, 6) % 1:
        raise UsageError(f"{given!r} is no whole number of files. {_HOW}")
    return Budget(round(amount, 6), unit or "files")


def _number(text: str, scale: str | None, unit: Unit | None) -> float:
    """A point groups thousands only in what comes whole: 5.000 lines, but 1.125 hours.

    Before % or k, a comma is the decimal mark too: 12,500% is 12.5%.
    """
    if not scale and _THOUSANDS.fullmatch(text) and (unit != "size" or "." not in text):
        return float(re.sub(r"\D", "", text))
    return float(text.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", text) else math.nan


def _unit(word: str, effort: str | None, given: object) -> Unit | None:
    if not word:
        return None
    if word in _FILES:
        return "files"
    if word in _LINES:
        return "lines"
    if effort is not None and word == effort.casefold():
        return "size"
    raise UsageError(
        f"The budget {given!r} is in neither files nor lines. {_HOW} For another unit, name the "
        f"column that holds it with {option('effort')}, and use that name as the unit."
    )
