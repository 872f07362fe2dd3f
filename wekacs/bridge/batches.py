"""Rows whose class is a number, a label or absent, and the Weka objects trained on them."""

import re
from dataclasses import dataclass, field
from typing import Any

from wekacs.bridge.calls import java_errors
from wekacs.bridge.jvm import java_class, weka_version
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.serialization import from_pickle, to_bytes
from wekacs.bridge.transfer import instances_of
from wekacs.data.sample import Sample

BATCHES = "wekacs.bridge.Batches"


@dataclass(frozen=True, eq=False)
class Trained:
    """A trained Weka object of any kind, which can be pickled."""

    made: Any = field(repr=False)

    @property
    def name(self) -> str:
        return str(self.made.getClass().getSimpleName())

    def is_a(self, java_type: str) -> bool:
        return isinstance(self.made, java_class(java_type))

    def __str__(self) -> str:
        with java_errors("describe the model"):
            return str(self.made.toString())

    def __getstate__(self) -> tuple[bytes, str]:
        return to_bytes(self.made), weka_version()

    def __setstate__(self, state: tuple[bytes, str]) -> None:
        object.__setattr__(self, "made", from_pickle(*state))


def refuses_weights(made: Any, rows: Sample) -> bool:
    """Weka 3.9.7 refuses row weights for a class that does not declare them. Older ones go on."""
    if (rows.weights == 1).all():
        return False
    with java_errors("ask about row weights"):
        can = made.getCapabilities()
        return not can.test(instances_of(rows)) and "instance weights" in str(can.getFailReason())


def changes_by_predicting(classifier: Any) -> bool:
    """Each row that these predict widens the ranges by which they scale distances."""
    return bool(re.search(r"\b(IBk|LWL)\b", str(Scheme.of(classifier))))


def copy_of(made: Any) -> Any:
    """A Weka object that can be changed without changing `made`."""
    return from_pickle(to_bytes(made), weka_version())
