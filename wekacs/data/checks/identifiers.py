"""Columns that say which row this is, or where and when it comes from, yet are learned from."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from wekacs.base.words import in_words
from wekacs.data.checks import columns, names, numbering
from wekacs.data.checks.columns import Codes, View
from wekacs.data.checks.finding import Finding, options
from wekacs.data.checks.numbering import FEW_ROWS
from wekacs.data.identifiers import FEW_LABELS
from wekacs.data.kinds import Floats, as_floats, kind_of
from wekacs.data.releases import STAGE

DATES = "dates"
_ORIGIN = "project or version"

_STAGE = rf"[-._+ ]?({STAGE})[\w.+-]*"
_VERSION = (
    rf"(v\d+([._]\d+)*|r?\d+\.\d+){_STAGE}|v\d+([._]\d+)*|r\d+([._]\d+)+"
    r"|([\w.-]*[a-z]\w*[-_ ]v?\d+\.\d+|v?\d+\.\d+\.\d+)[\w.+-]*"
)
# No version on its own, but 1.2 is one beside 1.2-rc1.
_BARE_VERSION = re.compile(r"\d+(\.\d+)?")
_SHAPES = {
    DATES: re.compile(r"(\d{4}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2})([ T].*)?"),
    _ORIGIN: re.compile(_VERSION, re.I),
    "hashes": re.compile(r"(?=.*\d)([0-9a-f]{7,}|[0-9a-f-]{36}|(?=(.*\d\D){2})\w{8,})", re.I),
    "paths": re.compile(r".*\w\w([/\\]|::)\w\w.*|\S+\.[A-Za-z]\w*"),
}
_ORIGINS = {"project", "version", "release", "repo", "repository", "ver"}
# These name a project only with more to go by: a `system` may be Linux, or processor time.
_MAYBE_ORIGINS = {"system", "product"}
_THINGS = {"file", "filename", "filepath", "path", "module", "classname", "commit", "name"}
_THINGS |= {"hash", "sha", "revision", "uuid", "key", "url"}
_NUMBERS = {"id", "index", "idx", "row", "no", "nr", "num", "number"}
_FEW_SHAPED = 5
_ROWS_A_BLOCK = 10
_MOSTLY = 0.9


def check(view: View, apart_from: Iterable[str]) -> Finding | None:
    data = view.data
    skipped = {*apart_from, *data.roles.vouched_for()}
    found = {name: what for name, what in identifying(view).items() if name not in skipped}
    if not found:
        return None
    listed = in_words([f"{name!r} ({what})" for name, what in found.items()])
    claim, it = f"column {listed} looks like an identifier", "it"
    if len(found) > 1:
        claim, it = f"columns {listed} look like identifiers", "them"
    return Finding(
        "identifier",
        data.name,
        list(found),
        claim,
        f"A model learns from {it}, as in Weka, and may remember rows instead of judging them.",
        [
            (f"To leave {it} out", options(ignore=list(found))),
            (f"To learn from {it} on purpose", options(keep=list(found))),
        ],
    )


def identifying(view: View) -> dict[str, str]:
    """Each such column, with what it seems to hold."""
    if not len(view.data):
        return {}
    found: dict[str, str] = {}
    constant = []
    # In stacked releases, the project and version come before the first metric.
    is_leading = view.predicts_defects
    for name, column in view.learned.items():
        what = holds(name, column)
        if what is None and is_leading and not _is_of_metric(name):
            blocks = _blocks(column)
            if blocks == 1:
                constant.append(name)
                continue
            what = _ORIGIN if blocks else None
        if what is None:
            is_leading = False
            continue
        if is_leading:
            found |= dict.fromkeys(constant, _ORIGIN)
        found[name] = what
    return found


def holds(name: str, column: pd.Series) -> str | None:
    """The kind of identifier that a column is, if any."""
    kind = kind_of(column)
    if kind == "date":
        return DATES
    if _is_origin(name, column):
        return _ORIGIN
    if kind == "numeric":
        what = _numbers(name, as_floats(column))
        return what if what and not columns.is_flag(column) else None
    return _texts(set(names.words(name)), column)


def _is_of_metric(name: str) -> bool:
    return names.is_of_quantity(name) or names.is_of_count(name)


def _is_origin(name: str, column: pd.Series) -> bool:
    words = names.words(name)
    rest = set(words) - _NUMBERS - {"name"}
    if not rest or _is_of_metric(name):
        return False
    if rest <= _MAYBE_ORIGINS and len(words) == 1:
        return kind_of(column) != "numeric" and _blocks(column) > 1
    is_named = rest <= _ORIGINS | _MAYBE_ORIGINS or words[1:] == ("version",)
    return is_named and not columns.says_yes_and_no(column)


def _numbers(name: str, values: Floats) -> str | None:
    if numbering.are_dates(name, values):
        return DATES
    words = names.words(name)
    may_be_id = name.casefold().endswith(("id", "#")) or (
        bool(words) and set(words) <= _NUMBERS | _THINGS
    )
    is_named = may_be_id or not _NUMBERS.isdisjoint(words[-1:])
    if not _is_of_metric(name) and numbering.are_running(values, is_named=is_named):
        return "a running number"
    is_id = words[-1:] == ("id",) or (may_be_id and len(values) >= FEW_ROWS and _is_unique(values))
    return "numbers that name rows" if is_id and columns.is_whole(values) else None


def _is_unique(values: Floats | Codes) -> bool:
    return len(pd.unique(values)) == len(values)


def _texts(words: set[str], column: pd.Series) -> str | None:
    codes, labels = columns.coded(column)
    used = np.flatnonzero(np.bincount(codes + 1, minlength=1)[1:])
    is_named = bool(words & (_THINGS | {"id"})) and words <= _THINGS | _NUMBERS | {"class", "full"}
    # Long text is no identifier's, and would make the patterns slow.
    sample = [label[:300] for label in labels[used[:: len(used) // 50 + 1]]]
    for what, shape in _SHAPES.items():
        is_enough = len(used) > (1 if is_named or what != "paths" else _FEW_SHAPED)
        fitting = sum(bool(shape.fullmatch(each)) for each in sample)
        if fitting and what == _ORIGIN:
            fitting += sum(bool(_BARE_VERSION.fullmatch(each)) for each in sample)
        if is_enough and fitting >= _MOSTLY * len(sample):
            return what
    is_varied = len(used) > max(FEW_LABELS, len(codes) / _ROWS_A_BLOCK)
    is_own = len(used) >= max(FEW_ROWS, _MOSTLY * len(codes))
    if kind_of(column) == "string" and any(" " in each for each in sample):
        return None
    return "names" if is_named or is_varied or is_own else None


def _blocks(column: pd.Series) -> int:
    """How many values it has, if each fills one long stretch of rows. Else 0."""
    is_text = kind_of(column) != "numeric"
    values = columns.coded(column)[0] if is_text else as_floats(column)
    starts = np.append(0, np.flatnonzero(values[1:] != values[:-1]) + 1)
    most = min(len(values) // _ROWS_A_BLOCK, len(values) if is_text else FEW_LABELS)
    if len(starts) == 1:
        return int(is_text)
    is_blocked = len(starts) <= most and _is_unique(values[starts]) and not columns.is_flag(column)
    return len(starts) if is_blocked else 0
