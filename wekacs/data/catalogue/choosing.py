"""The sets that a user's words stand for."""

from collections.abc import Sequence

from wekacs.base.errors import unknown_name
from wekacs.data.catalogue.entries import ENTRIES, Entry, groups, names


def named(words: Sequence[str]) -> list[Entry]:
    """The sets and groups of these very names, each set once."""
    found = []
    for word in words:
        meant = [word] if word in ENTRIES else names(word)
        if not meant:
            raise unknown_name("data set or group", word, [*groups(), *ENTRIES])
        found += [ENTRIES[name].name for name in meant]
    return [ENTRIES[name] for name in dict.fromkeys(found)]


def matching(words: Sequence[str]) -> list[Entry]:
    """The sets whose group, project or part of a name is any of `words`; without words, all."""
    entries = list(ENTRIES.values())
    for word in words:
        if not any(_fits(word, entry) for entry in entries):
            projects = [entry.project for entry in entries if entry.project]
            raise unknown_name("group, project or data set", word, [*groups(), *projects, *ENTRIES])
    return [entry for entry in entries if not words or any(_fits(word, entry) for word in words)]


def _fits(word: str, entry: Entry) -> bool:
    return word.lower() in (*entry.groups, entry.project) or word.lower() in entry.name.lower()
