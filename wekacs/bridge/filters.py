"""Weka's filters: set up by a first batch of rows, then applied to later ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from wekacs.bridge.calls import java_errors, long_call
from wekacs.bridge.families import FILTERS
from wekacs.bridge.instances import from_instances
from wekacs.bridge.jvm import java_class, weka_version
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.serialization import from_pickle, to_bytes
from wekacs.bridge.transfer import instances_of
from wekacs.data import Dataset
from wekacs.data.sample import Sample


@dataclass(frozen=True)
class FittedFilter:
    """Kept as bytes: each batch changes a filter, so each gets a copy of its own."""

    name: str
    state: bytes = field(repr=False)
    weka: str

    @classmethod
    def fit(cls, scheme: Scheme, sample: Sample) -> tuple[Self, Dataset, str | None]:
        """The filter, what it makes of `sample`, and the name of the class column in that."""
        made = scheme.create()
        with java_errors(f"fit {scheme.short_name}"):
            instances = instances_of(sample)
            made.setInputFormat(instances)
            filtered = _through(made, instances)
        target = str(filtered.classAttribute().name()) if filtered.classIndex() >= 0 else None
        fitted = cls(scheme.short_name, to_bytes(made), weka_version())
        return fitted, from_instances(filtered), target

    def apply(self, sample: Sample) -> Dataset:
        with java_errors(f"apply {self.name}"):
            return from_instances(
                _through(from_pickle(self.state, self.weka), instances_of(sample))
            )


def filtered_batches(scheme: Scheme, batches: Sequence[Any]) -> list[Any]:
    """Each of these Instances after a filter that the first has set up."""
    made = scheme.create()
    with java_errors(f"apply {scheme.short_name}"):
        made.setInputFormat(batches[0])
        return [_through(made, batch) for batch in batches]


def is_supervised(scheme: Scheme) -> bool:
    """Whether the filter, or one nested in it, looks at the class."""
    return "weka.filters.supervised." in str(Scheme.of(scheme.create())) or isinstance(
        scheme.create(), java_class("weka.filters.SupervisedFilter")
    )


def _through(made: Any, instances: Any) -> Any:
    return long_call("filter the data", lambda: java_class(FILTERS.base).useFilter(instances, made))
