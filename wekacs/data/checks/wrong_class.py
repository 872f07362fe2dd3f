"""A last column that was taken for the class, while another plainly is the class."""

import copy
from collections.abc import Iterable

import numpy as np
import pandas as pd

from wekacs.base.option_names import option
from wekacs.base.words import in_words, named
from wekacs.data.checks import columns, identifiers, issues, leaks, names, quantity, thresholds
from wekacs.data.checks.columns import View
from wekacs.data.checks.finding import Finding, options
from wekacs.data.checks.overlap import Overlap
from wekacs.data.dataset import Dataset
from wekacs.data.identifiers import FEW_LABELS, identifies_rows
from wekacs.data.kinds import as_floats, kind_of
from wekacs.data.roles import By

_OFTEN_EMPTY = 0.2
_MOST_FAULTY = 0.6
_MOST_CLASSES = 100
_SEVERAL = 3
_MOSTLY = 0.8


def check(view: View) -> Finding | None:
    data, last, classes = view.data, view.target, view.classes
    if data.roles.target.by != By.CHECK or not len(data):
        return None
    others = {name: view.learned[name] for name in _without(view.learned, data.roles.vouched_for())}
    labels = 0 if classes is None else len(classes.cat.categories)
    is_listing = classes is not None and labels > 2 and _lists_names(last, labels)
    is_usable = classes is not None and not is_listing
    is_of_defects = names.may_be_of_defects(data.target) or columns.has_defect_labels(last)
    is_of_class = names.is_of_class(data.target) and not quantity.is_quantity(data, plainly=True)
    is_plain = is_usable and (is_of_defects or is_of_class)

    family = issues.family(data, others, anywhere=not is_plain)
    outside = {name: others[name] for name in _without(others, family)}
    is_doubtful = not is_usable or _is_unlikely(data)
    if is_plain:
        better = _total(data, others) if is_of_defects else None
        if better is None and (labels > FEW_LABELS or not (is_of_class or _is_record(data))):
            better = _plainer_record(data, outside)
    else:
        better = _plain_class(data, outside, is_doubtful)
        if better is None and not family and is_doubtful:
            better = _only_flag(others)
    if better is not None and is_usable and _would_do_as_well(data, others[better]):
        # Either would do as the class, and the other is a leak.
        return None
    if better is None and (not is_plain or names.is_of_severity(data.target)):
        better = _unnamed_total(data, others)
    if better is not None:
        return _point_to(data, better)
    if family:
        return None if is_usable and _sums_up(data, family) else _offer_any(data, family)
    return _no_class(data, labels) if is_listing and labels > FEW_LABELS else None


def _lists_names(last: pd.Series, labels: int) -> bool:
    """Whether its labels name things, as those of a column of Java classes do."""
    if labels > _MOST_CLASSES or (labels > FEW_LABELS and identifies_rows(last)):
        return True
    return kind_of(last) != "numeric" and identifiers.holds("", last) in ("paths", "hashes")


def _is_record(data: Dataset) -> bool:
    """Whether the last column says which rows have defects, and not something else about them."""
    name, last = data.target, data.frame[data.target]
    if columns.has_defect_labels(last):
        return True
    if not names.is_of_defects(name) or not names.narrowing(name):
        return names.is_of_defects(name)
    return not names.is_of_detail(name) and columns.marks(last) is not None


def _plainer_record(data: Dataset, others: dict[str, pd.Series]) -> str | None:
    """A column such as `bug` or `label`, where the last is only about defects, as `priority` is."""
    plainer = {
        name: column
        for name, column in others.items()
        if not names.narrowing(name) or names.is_of_class(name) or columns.has_defect_labels(column)
    }
    if names.is_of_detail(data.target):
        plainer = {name: others[name] for name in others if not names.is_of_severity(name)}
    return _plain_class(data, plainer, False)


def _without(names: Iterable[str], others: Iterable[str]) -> list[str]:
    unwanted = set(others)
    return [name for name in names if name not in unwanted]


def _total(data: Dataset, others: dict[str, pd.Series]) -> str | None:
    """The widest record of defects that the last column is only a part of."""
    # `majorBugs` is a kind of `bugs`, but `bugs` is no kind of `open_bugs`.
    narrowed = len(names.narrowing(data.target))
    part = columns.marks(data.frame[data.target]) if narrowed else None
    if part is None:
        return None
    wider = {}
    for name, column in others.items():
        is_broader = columns.records_defects(name, column) and len(names.narrowing(name)) < narrowed
        if is_broader and (marked := columns.marks(column)) is not None:
            overlap = Overlap.of(marked, part)
            is_wider = overlap.marked > overlap.faulty or names.is_of_severity(data.target)
            if overlap.both == overlap.faulty and is_wider:
                wider[name] = (overlap.marked, -len(name))
    return max(wider, key=wider.__getitem__, default=None)


def _unnamed_total(data: Dataset, others: dict[str, pd.Series]) -> str | None:
    """A count, mostly 0, that the counts after it are all parts of, whatever they are called."""
    last = data.frame[data.target]
    if kind_of(last) != "numeric" or columns.marks(last) is None:
        return None
    most, total = as_floats(last), None
    for parts, name in enumerate(reversed(others), 1):
        marked = columns.marks(others[name]) if kind_of(others[name]) == "numeric" else None
        if marked is None or marked.mean() > _MOST_FAULTY:
            break
        values, overlap = as_floats(others[name]), Overlap.of(marked, most > 0)
        # One count below another is common: a file has no more fixes than changes.
        is_total = parts > 1 and (values >= most).all()
        if is_total and overlap.is_beyond_chance(len(others)):
            total = name
        elif total:
            break
        most = np.fmax(most, values)
    return total


def _plain_class(data: Dataset, others: dict[str, pd.Series], is_doubtful: bool) -> str | None:
    """The column whose name or labels say that it is the class."""
    ranks = {}
    may_be_beaten = not columns.is_flag(data.frame[data.target]) and (
        is_doubtful or not names.may_be_of_defects(data.target)
    )
    for at, (name, column) in enumerate(others.items()):
        if columns.records_defects(name, column):
            marked = columns.marks(column)
            if (marked is not None and marked.any()) or _has_labels(column, 2):
                rows = 0 if marked is None else int(marked.sum())
                ranks[name] = (2, -len(names.narrowing(name)), columns.is_flag(column), rows, at)
        elif names.is_of_class(name):
            if _has_labels(column, _most_labels(data, others, name, is_doubtful)):
                ranks[name] = (1, 0, columns.is_flag(column), 0, at)
        elif may_be_beaten and names.may_be_of_defects(name) and columns.is_flag(column):
            ranks[name] = (0, 0, True, int(column.nunique()), at)
    return max(ranks, key=ranks.__getitem__, default=None)


def _most_labels(data: Dataset, others: dict[str, pd.Series], name: str, is_doubtful: bool) -> int:
    """How many labels a column named like a class may have, and still rival the last one."""
    last, is_first = data.frame[data.target], name == next(iter(others))
    if not names.is_often_a_trait(name):
        return 2 if columns.is_flag(last) and not is_first else FEW_LABELS
    if is_doubtful or quantity.is_quantity(data):
        is_point = names.words(name) == ("y",) and ("x",) in map(names.words, others)
        return 2 if is_point else FEW_LABELS
    if names.may_be_of_defects(data.target):
        return 0
    if kind_of(last) == "numeric" and last.min() == 0 and last.max() > 1:
        return 2 if columns.is_flag(others[name]) or is_first else 0
    # A passenger's class is no rival to who survived. A party, before a row of votes, is one.
    if not is_first:
        return 0
    traits = sum(_has_labels(column, FEW_LABELS) for column in others.values())
    return 2 if traits > max(_SEVERAL, _MOSTLY * len(others)) else 0


def _has_labels(column: pd.Series, most: int) -> bool:
    if kind_of(column) == "numeric" and not columns.is_whole(column.to_numpy(np.float64)):
        return False
    return kind_of(column) != "date" and 2 <= column.nunique() <= most


def _is_unlikely(data: Dataset) -> bool:
    last = data.frame[data.target]
    if kind_of(last) == "numeric":
        return quantity.is_quantity(data, plainly=True) or (
            names.is_of_quantity(data.target) and not columns.is_flag(last)
        )
    return _is_remarks(data) or last.nunique() < 2


def _is_remarks(data: Dataset) -> bool:
    last = data.frame[data.target]
    return kind_of(last) in ("nominal", "string") and (
        names.is_of_remarks(data.target)
        or (last.isna().mean() > _OFTEN_EMPTY and not columns.is_flag(last))
    )


def _only_flag(others: dict[str, pd.Series]) -> str | None:
    flags = [name for name, each in others.items() if columns.is_flag(each) and each.nunique() > 1]
    return flags[0] if len(flags) == 1 else None


def _would_do_as_well(data: Dataset, better: pd.Series) -> bool:
    """Whether the last column is `better` in another form: a copy, or a label cut from it."""
    last = data.frame[data.target]
    is_part = names.may_be_of_defects(data.target) and names.narrowing(data.target)
    if not is_part and _marks_alike(better, last):
        return True
    if kind_of(better) != "numeric" or (is_part and kind_of(last) == "numeric"):
        return False
    grades = thresholds.grades_of(last)
    is_count = not columns.is_flag(better)
    return is_count and grades is not None and thresholds.is_cut_from(as_floats(better), grades, 1)


def _sums_up(data: Dataset, family: list[str]) -> bool:
    """Whether the last column already says if any of them is faulty, so that they are leaks."""
    if data.target in family:
        return False
    marked = np.array([columns.marks(data.frame[name]) for name in family]).any(axis=0)
    return _marks_alike(pd.Series(marked, dtype=np.float64), data.frame[data.target])


def _marks_alike(one: pd.Series, other: pd.Series) -> bool:
    if kind_of(other) != "numeric" and other.nunique() != 2:
        return False
    marked = columns.marks(one)
    if marked is None:
        return False
    rival = columns.marks(other)
    if rival is None:
        rival = (other == other.dropna().iloc[0]).to_numpy(bool)
    return abs(Overlap.of(marked, rival).mcc) > 1 - 1e-9


def _point_to(data: Dataset, better: str) -> Finding:
    then = copy.copy(data)
    then.target = better
    leaking = leaks.leaking(view := View(then))
    # Remarks are written once the class is known, and a count that is 0 here is not elsewhere.
    late = [data.target] if _is_remarks(data) else []
    late += [name for name in view.learned if _is_empty_severity(then, name)]
    ignored = list(dict.fromkeys([*leaking.columns, *late]))
    reason = f"{data.target!r} was taken only because it comes last."
    if leaking.plain:
        reason += f" With {better!r} as the class, {named(leaking.plain)} would give it away."
    reason += leaking.remark()
    return Finding(
        "class",
        data.name,
        [better, data.target],
        f"the class is probably column {better!r}, not {data.target!r}",
        reason,
        [(f"To predict {better!r}", options(target=[better], ignore=ignored)), _insist(data)],
    )


def _is_empty_severity(data: Dataset, name: str) -> bool:
    marked = columns.marks(data.frame[name]) if names.is_of_severity(name) else None
    return marked is not None and not marked.any()


def _offer_any(data: Dataset, family: list[str]) -> Finding:
    patterns = issues.patterns(family, list(data.frame.columns))
    return Finding(
        "class",
        data.name,
        list(dict.fromkeys([*family, data.target])),
        f"the class is probably spread over several columns, and not just {data.target!r}",
        f"{in_words([repr(name) for name in family])} each seem to record one issue or one kind "
        f"of defect. {data.target!r} was taken only because it comes last.",
        [("For faulty if any of these", options(faulty_if_any=patterns)), _insist(data)],
    )


def _no_class(data: Dataset, labels: int) -> Finding:
    return Finding(
        "class",
        data.name,
        [data.target],
        f"column {data.target!r} is probably not the class",
        f"Its {labels} labels look like names, and it was taken only because it comes last. "
        f"Name the class column with {option('target')}.",
        [_insist(data)],
    )


def _insist(data: Dataset) -> tuple[str, str]:
    kept = [data.target] if quantity.is_quantity(data, plainly=True) else []
    return f"If {data.target!r} is the class", options(target=[data.target], keep=kept)
