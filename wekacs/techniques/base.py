"""What every technique takes and gives."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from wekacs.bridge.draws import Random
from wekacs.bridge.learner import Learner, Model
from wekacs.bridge.table import Sample, Table
from wekacs.costs.arithmetic import Ints, likeliest_labels, regrets, row_totals
from wekacs.data.kinds import Floats
from wekacs.errors import UsageError


@dataclass(frozen=True, eq=False)
class Costs:
    """What a technique trains with: `matrix[actual, predicted]`.

    `miss_factors` has one number a row of the table. It scales the positive class's row of the
    matrix, so that missing one module can cost more than missing another.
    """

    matrix: Floats
    positive: int | None = None
    miss_factors: Floats | None = None

    def per_class(self) -> Floats:
        """What it costs to get each class wrong."""
        return row_totals(regrets(self.matrix))

    def per_row(self, sample: Sample) -> Floats:
        """What it costs to get each row wrong."""
        costs = self.per_class()[sample.labels]
        if self.miss_factors is not None:
            costs *= np.where(sample.labels == self.positive, self.miss_factors[sample.rows], 1)
        if not (costs * sample.weights).any():
            raise UsageError("With these costs no error on the training rows costs anything.")
        return costs

    def balanced(self, sample: Sample) -> "Costs":
        """Each class's row divided by the class's weight. An absent class costs nothing."""
        weights = sample.class_weights()
        return replace(self, matrix=self.matrix / np.where(weights > 0, weights, np.inf)[:, None])


class Prediction(NamedTuple):
    labels: Ints
    probabilities: Floats


class Predictor(Protocol):
    """A trained technique. `models` are the learner's models that it predicts with."""

    @property
    def models(self) -> tuple[Model, ...]: ...

    def predict(self, table: Table, rows: Ints) -> Prediction: ...


@dataclass(frozen=True, eq=False)
class Likeliest:
    """One model, which predicts its likeliest class. It was trained on the table's `rows`."""

    model: Model
    rows: Ints | None = None

    @property
    def models(self) -> tuple[Model, ...]:
        return (self.model,)

    def predict(self, table: Table, rows: Ints) -> Prediction:
        probabilities = self.model.probabilities(table, rows)
        return Prediction(likeliest_labels(probabilities), probabilities)


def train_without_costs(learner: Learner, sample: Sample, costs: Costs, seed: int) -> Likeliest:
    return Likeliest(learner.fit(sample))


def fit_by_weight(learner: Learner, sample: Sample, random: Random) -> Model:
    """Fit so that unequal weights count: a learner that takes none gets a weighted resample."""
    if learner.takes_weights or sample.has_equal_weights():
        return learner.fit(sample)
    return learner.fit(random.resample(sample))
