"""Columns that give the class away: a second label, a count beside its label, counts by severity.

A measurement may part the classes at some threshold, as a petal's width does, and be honest. A
leak has the shape of a record instead: one value, such as 0, stands for a whole class.
"""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekacs.base.words import named
from wekacs.data.checks import columns, names, thresholds
from wekacs.data.checks.columns import Codes, View
from wekacs.data.checks.finding import Finding, options
from wekacs.data.checks.overlap import Overlap
from wekacs.data.identifiers import FEW_LABELS
from wekacs.data.kinds import Floats, Mask, as_floats, kind_of

# The least MCC of a copy. Of honest columns, one vote in Congress reaches 0.91 with the party, and
# one coupling metric 0.82 with defects.
_COPY = 0.93
_COPY_OF_DEFECTS = 0.88
_SUSPECT_COPY = 0.8
_WORTH_A_LOOK = 0.5
# The least MCC of another record of defects, as a heuristic label is beside the real one, and
# the least at which such a column is mentioned at all.
_RECORD = 0.4
_RELATED = 0.1
# A rare trait may occur in faulty rows alone. A record of defects covers at least this share.
_COVERED = 0.2
_ROWS_A_LABEL = 5
# Fewer faulty rows may just be the largest files.
_BLURRED_ROWS = 20


class Leaks(NamedTuple):
    """Columns that are learned from and were not kept on purpose, in the table's order.

    The `plain` ones give the class away. The others are named for defects, and tell little.
    """

    columns: list[str]
    plain: list[str]

    def remark(self) -> str:
        """A sentence on the others, to follow one on the plain ones."""
        weak = [name for name in self.columns if name not in self.plain]
        return f" By name, {named(weak)} may have been recorded with the class." if weak else ""


def check(view: View) -> Finding | None:
    data, found = view.data, leaking(view)
    if not found.columns:
        return None
    it, it_is = ("it", "it is") if len(found.columns) == 1 else ("them", "they are")
    remedies = [
        (f"To leave {it} out", options(ignore=found.columns)),
        (f"If {it_is} known before the class is", options(keep=found.columns)),
    ]
    looks_better = "looks better than it will be on new rows."
    if found.plain:
        gives, it = ("gives", "it") if len(found.plain) == 1 else ("give", "them")
        claim = f"{named(found.plain)} {gives} the class {data.target!r} away"
        reason = f"A model that learns from {it} {looks_better}{found.remark()}"
    else:
        claim = f"{named(found.columns)} may have been recorded with the class {data.target!r}"
        reason = f"The name suggests so, but the link is weak. If so, a model {looks_better}"
    kind = "leak" if found.plain else "related"
    return Finding(kind, data.name, found.columns, claim, reason, remedies)


def leaking(view: View) -> Leaks:
    classes = view.classes
    if classes is None:
        return Leaks([], [])
    if classes.hasnans:
        return leaking(View(view.data.take(classes.notna().to_numpy())))
    codes = columns.coded(classes)[0]
    sizes = np.bincount(codes)
    count = int(np.count_nonzero(sizes))
    if count < 2:
        return Leaks([], [])
    told = _told_faulty(classes)
    faulty = codes != sizes.argmax() if told is None else told
    sides = _TwoClasses(view, faulty, is_whole_class=count == 2 or told is not None)
    plain = {name for name, column in view.learned.items() if _spells_out(column, codes, sizes)}
    plain |= sides.copies() | sides.parts()
    if told is None and count == 2:
        # Either class may be the faulty one.
        plain |= _TwoClasses(view, ~faulty, is_whole_class=True).parts()
    records = sides.records()
    plain |= {name for name, each in records.items() if _is_telling(name, each)}
    plain |= sides.cut_alike(codes, apart_from=plain)
    plain |= sides.blurred(apart_from=plain)
    is_related = any(each.mcc >= _RELATED and each.is_beyond_chance(1) for each in records.values())
    found = plain | set(records) if plain or is_related else plain
    kept = view.data.roles.vouched_for()
    listed = [name for name in view.learned if name in found and name not in kept]
    return Leaks(listed, [name for name in listed if name in plain])


def _told_faulty(classes: pd.Series) -> Mask | None:
    """The rows that their label calls faulty, if the labels say."""
    for marked in (columns.marks(classes), columns.graded_marks(classes)):
        if marked is not None and marked.any() and not marked.all():
            return marked
    return None


def _is_telling(name: str, record: Overlap) -> bool:
    """Whether the values bear out a column that is named for defects."""
    if record.mcc >= _RECORD:
        return record.is_nested or record.is_beyond_chance(1)
    is_part = 0 < record.both == record.marked
    return is_part and (names.is_of_severity(name) or record.is_beyond_chance(1))


def _is_suspect(name: str, column: pd.Series) -> bool:
    if names.is_often_a_trait(name):
        return columns.is_flag(column) or kind_of(column) != "numeric"
    return names.is_of_defects(name) or names.is_of_class(name)


def _spells_out(column: pd.Series, classes: Codes, sizes: Codes) -> bool:
    """Whether each of a column's few values stands for a class."""
    count = int(np.count_nonzero(sizes))
    if kind_of(column) == "numeric":
        if count == 2 or not columns.has_at_most(values := as_floats(column), count):
            return False
        codes = pd.factorize(values)[0]
    elif kind_of(column) == "nominal" and len(column.cat.categories) <= max(FEW_LABELS, count):
        codes = columns.coded(column)[0]
    else:
        return False
    labels = codes.max() + 2
    if labels * len(sizes) > max(len(codes), FEW_LABELS**2):
        return False
    cells = np.bincount((codes + 1) * len(sizes) + classes, minlength=labels * len(sizes))
    table = cells.reshape(labels, -1)
    used, others = np.count_nonzero(table.sum(axis=1)), len(classes) - sizes.max()
    if others < _ROWS_A_LABEL * used:
        return False
    # With more values than classes it may be an honest trait, as a mushroom's smell is.
    allowed = 1 - _COPY if used <= count + 1 and count > 2 else 0.01
    return bool(len(classes) - table.max(axis=1).sum() <= allowed * others)


class _TwoClasses:
    """The checks of faulty rows against the rest."""

    def __init__(self, view: View, faulty: Mask, *, is_whole_class: bool) -> None:
        self._data, self._learned = view.data, view.learned
        self._faulty, self._is_whole_class = faulty, is_whole_class
        self._tries = len(view.data.frame.columns)
        self._of_defects = view.predicts_defects
        self._of_class = self._of_defects or names.is_of_class(view.data.target)
        # The defects of one kind are never more than all of them.
        counts = as_floats(view.target) if kind_of(view.target) == "numeric" else None
        self._most = counts if counts is not None and counts.max() > 1 else None
        # A few rows of each class clear most columns.
        sides = [np.flatnonzero(side) for side in (faulty, ~faulty)]
        self._probe = np.concatenate([side[:: len(side) // columns.HEAD + 1] for side in sides])

    def copies(self) -> set[str]:
        if not self._is_whole_class and not self._of_defects:
            return set()
        return {name for name, column in self._learned.items() if self._is_copy(name, column)}

    def blurred(self, apart_from: set[str]) -> set[str]:
        """Amounts that grow with the defects, as the hours spent fixing do, and have no clean 0."""
        if not self._of_defects:
            return set()
        found, is_faulty = set(), self._faulty[self._probe]
        faulty = self._probe[is_faulty]
        # Backwards, or a running number would lead in every pair.
        clean = np.resize(self._probe[~is_faulty][::-1], len(faulty))
        for name, column in self._learned.items():
            is_known_before = names.is_of_code(name) or names.is_of_earlier(name)
            is_of_counts = self._most is not None and not is_known_before
            is_likely = name not in apart_from and (is_of_counts or names.is_of_fixes(name))
            if not is_likely or kind_of(column) != "numeric":
                continue
            values = as_floats(column)
            if np.count_nonzero(values[faulty] > values[clean]) < _SUSPECT_COPY * len(faulty):
                continue
            cut = thresholds.best_cut(values, self._faulty)
            is_exact = cut.mcc >= thresholds.NEARLY_EXACT and cut.both >= _BLURRED_ROWS
            if is_exact and cut.is_beyond_chance(self._tries):
                found.add(name)
        return found

    def cut_alike(self, classes: Codes, apart_from: set[str]) -> set[str]:
        """The counts that the class was cut from, and the labels that were cut from its count."""
        found, probe, most = set(), self._probe, self._most
        for name, column in self._learned.items():
            if name in apart_from:
                continue
            pairs = []
            if kind_of(column) == "numeric":
                pairs.append((as_floats(column), classes))
            if most is not None and (grades := thresholds.grades_of(column)) is not None:
                pairs.append((most, grades))
            least = _SUSPECT_COPY if names.is_of_defects(name) else thresholds.NEARLY_EXACT
            for count, grades in pairs:
                is_likely = thresholds.cuts_of(count[probe], grades[probe], _WORTH_A_LOOK)
                if is_likely and thresholds.is_cut_from(count, grades, self._tries, least):
                    found.add(name)
        return found

    def _is_copy(self, name: str, column: pd.Series) -> bool:
        is_suspect = _is_suspect(name, column)
        splits: Iterable[Overlap]
        if kind_of(column) in ("nominal", "string"):
            splits = _label_splits(columns.coded(column)[0], self._faulty)
        else:
            values, probe = as_floats(column), self._probe
            probed = _number_splits(values[probe], self._faulty[probe], is_suspect)
            if all(abs(each.mcc) < _WORTH_A_LOOK for each in probed):
                return False
            splits = _number_splits(values, self._faulty, is_suspect)
        likely = (each for each in splits if abs(each.mcc) >= _SUSPECT_COPY)
        for split in (each for each in likely if each.is_beyond_chance(self._tries)):
            if is_suspect or abs(split.mcc) >= (_COPY_OF_DEFECTS if self._of_defects else _COPY):
                return True
            if self._of_defects and column.nunique() <= 2:
                return True
        return False

    def parts(self) -> set[str]:
        """Neighbouring columns that mark only faulty rows, as counts by severity or by issue do.

        They are judged together, because the rarest severity alone could be chance.
        """
        found: set[str] = set()
        if not self._is_whole_class and not self._of_class:
            return found
        order, learned = self._data.frame.columns, self._learned
        runs = itertools.groupby(order, lambda name: self._is_part(learned.get(name)))
        at = order.get_indexer(pd.Index([self._data.target]))[0]
        neighbours = set(order[max(at - 1, 0) : at + 2])
        for run in (list(group) for is_part, group in runs if is_part):
            marked, telling = np.zeros_like(self._faulty), []
            for name in run:
                own = columns.marks(learned[name])
                if own is not None and (own.any() or names.may_be_of_defects(name)):
                    marked |= own
                    telling.append(name)
            overlap = Overlap.of(marked, self._faulty)
            is_placed = not neighbours.isdisjoint(run) or overlap.both >= _COVERED * overlap.faulty
            is_record = any(map(self._is_named_as_part, telling)) or (
                is_placed and self._may_be_parts(telling, overlap)
            )
            if is_record and overlap.is_beyond_chance(self._tries):
                found.update(telling)
        return found

    def _is_named_as_part(self, name: str) -> bool:
        if self._of_class:
            return names.may_be_of_defects(name)
        return names.is_of_defects(name) or names.is_of_severity(name)

    def _may_be_parts(self, run: list[str], overlap: Overlap) -> bool:
        """The less the class is known to be of defects, the more the values must show."""
        if self._of_defects:
            return True
        # A flag that only one class has is a common trait, as feathers are.
        counts = sum(not columns.is_flag(self._learned[name]) for name in run)
        if len(run) > 1 and overlap.mcc >= _COPY:
            return self._of_class or counts > 0
        return self._of_class and self._is_whole_class and counts > 0

    def _is_part(self, column: pd.Series | None) -> bool:
        if column is None:
            return False
        if kind_of(column) == "numeric":
            values = column.to_numpy(np.float64)
            if ((values[self._probe] > 0) & ~self._faulty[self._probe]).any():
                return False
            if self._most is not None and (values > self._most).any():
                return False
        marked = columns.marks(column)
        return marked is not None and not (marked & ~self._faulty).any()

    def records(self) -> dict[str, Overlap]:
        """Flags and counts of defects, by their names."""
        return {
            name: Overlap.of(marked, self._faulty)
            for name, column in self._learned.items()
            if self._of_class
            and columns.records_defects(name, column)
            and (marked := columns.marks(column)) is not None
        }


def _label_splits(codes: Codes, faulty: Mask) -> Iterator[Overlap]:
    """The rows with one label against the rest, for the likeliest labels. Missing is one too."""
    cells = np.bincount(2 * (codes + 1) + faulty, minlength=2 * (codes.max() + 2))
    clean, both = cells[::2], cells[1::2]
    for at in {0, int(clean.argmax()), int(both.argmax())}:
        yield Overlap(len(codes), int(clean[at] + both[at]), int(both.sum()), int(both[at]))


def _number_splits(values: Floats, faulty: Mask, anywhere: bool) -> Iterator[Overlap]:
    """The rows with the least, the greatest or no value against the rest; or a cut `anywhere`."""
    yield Overlap.of(values > np.fmin.reduce(values), faulty)
    yield Overlap.of(values < np.fmax.reduce(values), faulty)
    yield Overlap.of(np.isnan(values), faulty)
    if anywhere:
        yield thresholds.best_cut(values, faulty)
