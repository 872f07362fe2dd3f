"""The name of each data set in the results: its own, unless another set has that too."""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter

from wekacs.study.store.records import StoredSet, storable
from wekacs.study.study_set import StudySet

# A set keeps its name when its file moves, and when its file changes; the store refuses the latter.
_SAMENESS = (
    attrgetter("stem", "source", "fingerprint"),
    attrgetter("stem", "source"),
    attrgetter("stem", "fingerprint"),
)


def told_apart(sets: Sequence[StudySet], held: Collection[StoredSet] = ()) -> list[StudySet]:
    """`sets` with their names in the results of a store that already holds these."""
    names: dict[int, str] = {}
    for identity, (at, new), old in itertools.product(_SAMENESS, enumerate(sets), held):
        if at not in names and old.dataset not in names.values() and identity(new) == identity(old):
            names[at] = old.dataset
    namesakes = Counter(new.data.name for new in sets)
    for at, new in enumerate(sets):
        if at not in names:
            taken = {*names.values(), *(old.dataset for old in held)}
            names[at] = _free_name(new, taken, is_shared=namesakes[new.data.name] > 1)
    return [replace(new, name=names[at]) for at, new in enumerate(sets)]


def _free_name(new: StudySet, taken: set[str], is_shared: bool) -> str:
    own = storable(new.data.name)
    preferred = [own, f"{new.folder}/{own}"] if new.folder else [own]
    numbered = (f"{own}-{number}" for number in itertools.count(2))
    candidates = itertools.chain(preferred[::-1] if is_shared else preferred, numbered)
    return next(name for name in candidates if name not in taken)
