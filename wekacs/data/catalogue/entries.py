"""The data sets that can be read by name, as sets.tsv lists them."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from wekacs.data.catalogue.downloads import fetch, is_cached, raw_files, seems_cached
from wekacs.data.catalogue.recipes import LIU_2006, SELIYA_2011, Preparation

SAMPLES = "samples"
_SAMPLE_CREDIT = "measured from Django, by the Django Software Foundation and contributors"
_RECIPES = SELIYA_2011 | LIU_2006


@dataclass(frozen=True)
class Entry:
    name: str
    groups: tuple[str, ...]
    project: str | None
    release: int | None
    # What was measured, where several sets are editions of the same measurements.
    software: str | None
    files: tuple[str, ...]
    recipe: Preparation | None
    # Without a target, the columns are taken as those of any file are.
    target: str | None
    positive: str | None
    # The column with each row's number of defects, which may be the target.
    counts: str | None
    # The other records of defects, which give the class away.
    outcomes: tuple[str, ...]
    identifiers: tuple[str, ...]
    effort: str | None
    time: str | None
    rows: int
    positives: int
    attributes: int

    @property
    def group(self) -> str:
        return self.groups[0]

    @property
    def credit(self) -> str:
        return _SAMPLE_CREDIT if self.group == SAMPLES else raw_files()[self.files[0]].credit

    def is_at_hand(self, *, by_size: bool = False) -> bool:
        """Whether it needs no download. `by_size` is quick, but misses some changes to a file."""
        is_there = seems_cached if by_size else is_cached
        return self.group == SAMPLES or all(is_there(raw_files()[file]) for file in self.files)

    def paths(self) -> list[Path]:
        """The entry's files, downloaded if need be."""
        if self.group != SAMPLES:
            return [fetch(raw_files()[file]) for file in self.files]
        installed = Path(__file__).with_name("samples")
        folder = installed if installed.is_dir() else Path(__file__).parents[3] / "arff"
        return [folder / file for file in self.files]


class _Entries(Mapping[str, Entry]):
    """Finds a name in any case, and lists it as it is published."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_lower = {entry.name.lower(): entry for entry in entries}

    def __getitem__(self, name: str) -> Entry:
        return self._by_lower[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return (entry.name for entry in self._by_lower.values())

    def __len__(self) -> int:
        return len(self._by_lower)


def _entry(row: dict[str, str]) -> Entry:
    def several(column: str) -> tuple[str, ...]:
        return tuple(filter(None, row[column].split(",")))

    recipe = _RECIPES.get(row["name"])
    return Entry(
        name=row["name"],
        groups=several("groups"),
        project=row["project"] or None,
        release=int(row["release"]) if row["release"] else None,
        software=row["software"] or None,
        files=recipe.files if recipe else (row["file"],),
        recipe=recipe,
        target=row["target"] or None,
        positive=row["positive"] or None,
        counts=row["counts"] or None,
        outcomes=several("outcomes"),
        identifiers=several("identifiers"),
        effort=row["effort"] or None,
        time=row["time"] or None,
        rows=int(row["rows"]),
        positives=int(row["positives"]),
        attributes=int(row["attributes"]),
    )


with Path(__file__).with_name("sets.tsv").open(encoding="utf-8", newline="") as _table:
    ENTRIES = _Entries(map(_entry, csv.DictReader(_table, delimiter="\t")))


def groups() -> list[str]:
    return list(dict.fromkeys(group for entry in ENTRIES.values() for group in entry.groups))


def names(group: str) -> list[str]:
    """A group's sets, or none if it is no group. The table has them by project and release."""
    return [name for name, entry in ENTRIES.items() if group.lower() in entry.groups]
