"""From the user's data to the rows that are evaluated: the filters, and the kind of class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wekacs.base.errors import (
    DataError,
    DataWarning,
    UnknownNameError,
    UsageError,
    ValidationWarning,
    warn,
)
from wekacs.base.option_names import option
from wekacs.base.words import in_words
from wekacs.bridge.families import FILTERS
from wekacs.bridge.filters import filtered_batches, is_supervised
from wekacs.bridge.instances import as_it_stands, from_instances, is_instances
from wekacs.bridge.schemes import Scheme
from wekacs.data import Dataset, as_dataset, kind_of
from wekacs.data.roles import Roles, Target
from wekacs.data.schema import Schema, as_saved


@dataclass(frozen=True)
class Tables:
    """The data and any test file, with the same columns."""

    data: Dataset
    test: Dataset | None


def read_data(data: Any, reading: Mapping[str, Any], has_filters: bool) -> Dataset:
    """With filters, `target` may name a column that only they make."""
    given = from_instances(data) if is_instances(data) else data
    try:
        dataset = as_dataset(given, **reading)
    except UnknownNameError as error:
        if not has_filters or error.name != reading.get("target"):
            raise
        dataset = as_dataset(given, **{name: reading[name] for name in reading.keys() - {"target"}})
    if not len(dataset):
        raise DataError(f"{dataset.name} has no rows.")
    return dataset


def schema_of(data: Dataset, as_labels: bool) -> Schema:
    """Unless it is taken `as_labels`, a class of numbers stays one."""
    is_number = not as_labels and kind_of(data.frame[data.target]) in ("numeric", "date")
    return Schema.of(data, "number" if is_number else "labels")


def with_test(data: Dataset, test: Any, as_labels: bool, reading: Mapping[str, Any]) -> Tables:
    if test is None:
        return Tables(data, None)
    schema = schema_of(data, as_labels)
    given = from_instances(test) if is_instances(test) else test
    return Tables(data, schema.conform(given, labelled=True, **as_saved(reading)))


def parsed_filters(filters: str | Sequence[str]) -> list[Scheme]:
    texts = [filters] if isinstance(filters, str) else list(filters)
    if others := [each for each in texts if not isinstance(each, str)]:
        raise UsageError(f"A filter is text, such as 'Remove -R 1', not {others[0]!r}.")
    return [Scheme.parse(text, FILTERS) for text in texts]


def filtered(tables: Tables, filters: Sequence[Scheme], target: Any, as_labels: bool) -> Tables:
    """Each filter is set up by the data alone, and then takes the test file as a second batch."""
    data, test = tables.data, tables.test
    if data.identifiers:
        warn(
            DataWarning,
            f"The filters do not get {in_words(data.identifiers)}, which {data.name} only carries "
            f"along, and number the columns without those. {option('keep')} hands them over.",
        )
    first = _for_filters(data, as_labels)
    later = [] if test is None else [_for_filters(test, as_labels)]
    batches = [as_it_stands(each, like=first) for each in (first, *later)]
    has_class = True
    for scheme in filters:
        batches = filtered_batches(scheme, batches)
        if not batches[0].numInstances() or not batches[0].numAttributes():
            raise DataError(f"{scheme.short_name} leaves nothing of {data.name}.")
        if scheme.short_name == "ClassAssigner":
            # This is how to have no class, as the Preprocess tab can.
            has_class = batches[0].classIndex() >= 0
        for batch in batches:
            if has_class and batch.classIndex() < 0:
                batch.setClassIndex(batch.numAttributes() - 1)
    after = [_as_filtered(*each, target) for each in zip(batches, (data, test), strict=False)]
    return Tables(after[0], None if test is None else after[1])


def _for_filters(data: Dataset, as_labels: bool) -> Dataset:
    frame = data.frame.drop(columns=list(data.identifiers))
    return data.with_columns(frame.assign(**{data.target: data.y}) if as_labels else frame)


def _as_filtered(instances: Any, before: Dataset | None, target: Any) -> Dataset:
    assert before is not None
    data = from_instances(instances)
    data.name, data.credit = before.name, before.credit
    vouched = {name: before.roles.use_of(name) for name in before.roles.vouched_for()}
    data.roles = Roles(Target(data.target, before.roles.target.by), vouched).among(
        data.frame.columns
    )
    return data if target is None else as_dataset(data, target=target)


def warn_of_seen_rows(filters: Sequence[Scheme]) -> None:
    for scheme in filters:
        if is_supervised(scheme):
            fault = "is supervised, and saw the classes of the test rows"
        elif scheme.short_name == "Resample" and "-no-replacement" not in scheme.options:
            fault = "copies rows, and copies of test rows are then trained on"
        else:
            continue
        warn(
            ValidationWarning,
            f"The filter {scheme.short_name} {fault}, so the figures flatter the learner. "
            "Put it in front of the learner instead, as in FILTER+LEARNER, or use "
            "FilteredClassifier: each training set then sets it up.",
        )
