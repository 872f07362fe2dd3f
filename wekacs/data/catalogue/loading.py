"""From a catalogue name to a Dataset, with all that the catalogue knows of it."""

from collections.abc import Callable
from pathlib import Path

from wekacs.data.catalogue.entries import ENTRIES, Entry
from wekacs.data.dataset import Dataset
from wekacs.data.roles import RECORDS_DEFECTS, By, Outcomes, Role, Roles, Use


def load(name: str, read_file: Callable[[Path], Dataset]) -> Dataset:
    """`read_file` chooses the class column, since the user may overrule the entry's."""
    entry = ENTRIES[name]
    paths = entry.paths()
    if entry.recipe:
        data = Dataset(entry.recipe.build(paths), relation=entry.name)
    else:
        data = read_file(paths[0])
    data.credit, data.project, data.release = entry.credit, entry.project, entry.release
    if entry.target is not None:
        _settle_columns(data, entry, entry.target)
    return data


def _settle_columns(data: Dataset, entry: Entry, target: str) -> None:
    outcomes = Outcomes(target, tuple(entry.outcomes), entry.counts)
    data.roles = (
        Roles(data.roles.target, effort=entry.effort, time=entry.time, outcomes=outcomes)
        .using(data.frame.columns.drop(target), Use(Role.FEATURE, By.HEADER))
        .using(entry.identifiers, Use(Role.IDENTIFIER, By.HEADER))
        .using([target, *entry.outcomes], RECORDS_DEFECTS)
        .among(data.frame.columns)
    )
    if entry.counts != target and entry.files[0].endswith(".csv"):
        # Otherwise the first row would decide, and a group's sets would differ in label order.
        labels = data.frame[target].cat
        negative_first = sorted(labels.categories, key=lambda label: label == entry.positive)
        data.frame[target] = labels.reorder_categories(negative_first)
