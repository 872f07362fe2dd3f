"""The seam between techniques and whatever grows their models."""

from typing import Protocol

from wekacs.bridge.table import Sample, Table
from wekacs.costs.arithmetic import Ints
from wekacs.data.kinds import Floats


class Model(Protocol):
    def probabilities(self, table: Table, rows: Ints) -> Floats:
        """One row of class probabilities for each of `rows`."""


class Learner(Protocol):
    @property
    def takes_weights(self) -> bool: ...

    @property
    def takes_seed(self) -> bool: ...

    def fit(self, sample: Sample, seed: int | None = None) -> Model:
        """A new model. With no `seed`, the learner keeps its own.

        Only Weka's own classifiers take rows without a class.
        """

    def with_costs(self, matrix: Floats, seed: int) -> "Learner | None":
        """This learner inside Weka's CostSensitiveClassifier, or None if it is not Weka's."""
        return None
