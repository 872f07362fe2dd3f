"""Words that mean "no value" in one column and are labels in another."""

import re
from collections.abc import Collection

from wekacs.data.labels import is_of_defects, truth_of

ALWAYS_MISSING = frozenset({"", "?"})

_NOT_AVAILABLE = re.compile(
    r"(?i)#?n/a|#na|(?-i:na)|n\. ?a\.?|<na>|nan|\(?null\)?|\\n|#nv|not (available|applicable)|\?+"
)
# Any of these can name a class, as `none` does among severities and `-` beside `+`.
_UNDECIDED = re.compile(
    r"(?i)none|nil|unknown|missing|undefined|unlabell?ed|not known|tbd|\(blank\)|[-.\u2013\u2014]+"
)
_CLASS_NAMES = ("class", "label", "target")
_CODE = re.compile(r"[A-Z]{2,5}")
_REGIONS = frozenset({"EU", "APAC", "EMEA", "LATAM", "APJ", "MEA"})
_PLACE = re.compile(r"(?i)region|countr[yi]|continent|territor|market|geo|zone|iso")


def is_na_a_place(name: str, cells: Collection[str]) -> bool:
    """Whether NA stands among the codes of places, as North America or Namibia."""
    others = [cell for cell in cells if cell != "NA"]
    if not all(map(_CODE.fullmatch, others)) or all(truth_of(each) is not None for each in others):
        return False
    return bool(_PLACE.search(name)) or not _REGIONS.isdisjoint(others)


def is_named_as_a_class(name: str) -> bool:
    return name.casefold() in _CLASS_NAMES or is_of_defects(name)


def meaning_no_class(cells: Collection[str]) -> list[str]:
    """Those of a class column's distinct cells that say that the class is not known."""
    absent = [cell for cell in cells if _NOT_AVAILABLE.fullmatch(cell)]
    undecided = [cell for cell in cells if _UNDECIDED.fullmatch(cell)]
    if undecided and set(map(truth_of, set(cells).difference(absent, undecided))) == {True, False}:
        return absent + undecided
    return absent
