"""Which project a data set belongs to, and which release of it it is."""

from collections.abc import Sequence
from typing import Any

from wekacs.base.errors import UsageError, ValidationWarning, warn
from wekacs.base.words import in_words
from wekacs.data import Dataset
from wekacs.data.catalogue import ENTRIES
from wekacs.data.releases import AmbiguousDatesError, is_dated, release_ranks, split_version
from wekacs.validation.validation import Subject


def project_of(subject: Subject) -> str | None:
    """As it was given, or else the set's name before a version, or else that file's folder.

    In lower case, or "Ant" would be trained on the catalogue's "ant".
    """
    if subject.data.project is not None:
        return subject.data.project.casefold()
    versioned = split_version(subject.data.name)
    return ((versioned.project or subject.folder).casefold() or None) if versioned else None


def software_of(subject: Subject) -> str | None:
    """What a catalogue set is one edition of, unless the user has given it another project."""
    data = subject.data
    entry = ENTRIES.get(data.name) if data.credit else None
    return entry.software if entry and entry.project == data.project else None


def in_release_order(sets: Sequence[Subject]) -> list[Subject]:
    """By the releases given; else by the versions or numbers in the names; else as listed."""
    keys = release_keys([each.data for each in sets])
    if keys is None:
        return list(sets)
    names = ", ".join(each.name for each in sets)
    if None in keys:
        raise UsageError(f"Only some of {names} have a release. Give each one, in a TOML study.")
    if len(set(keys)) < len(keys):
        raise UsageError(f"Two of {names} are the same release. Number them in a TOML study.")
    ordered = sorted(sets, key=dict(zip(sets, keys, strict=True)).__getitem__)
    is_overruled = ordered != list(sets) and _is_order_meant([each.data for each in sets])
    if is_overruled and sets[0].data.release is None:
        warn(
            ValidationWarning,
            "The releases are not taken as listed, but by the numbers in their names, oldest "
            f"first: {', '.join(each.name for each in ordered)}. If that is wrong, rename them.",
        )
    return ordered


def release_keys(sets: Sequence[Dataset]) -> list[Any] | None:
    """What each release is sorted by, or None if nothing tells their order."""
    if any(data.release is not None for data in sets):
        return [data.release for data in sets]
    try:
        return release_ranks([data.name for data in sets])
    except AmbiguousDatesError:
        if _is_order_meant(sets):
            return None
        raise


def check_folder_order(sets: Sequence[Dataset]) -> None:
    """Refuse releases from a folder whose order nothing tells: the alphabet's would be a guess."""
    for project in dict.fromkeys(data.project for data in sets):
        own = [
            data
            for data in sets
            if data.project == project
            and (project or split_version(data.name) is None or is_dated(data.name))
        ]
        if len(own) > 1 and release_keys(own) is None:
            raise UsageError(
                f"The order of the releases {in_words([data.name for data in own])} is not known. "
                "List the files oldest first in place of their folder, or put a version in each "
                "name, as in shop-1.0.csv and shop-1.1.csv."
            )


def _is_order_meant(sets: Sequence[Dataset]) -> bool:
    """A shell or a folder lists files by the alphabet, suffix and all. Any other order is meant."""
    listed = [data.name for data in sets]
    return listed not in (sorted(listed), sorted(listed, key=lambda name: f"{name}.csv"))
