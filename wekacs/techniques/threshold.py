"""Train without costs, then predict the class of least expected cost."""

from dataclasses import dataclass

from wekacs.bridge.backend import backend
from wekacs.bridge.draws import Random
from wekacs.bridge.learner import Learner, Model
from wekacs.bridge.table import Sample, Table
from wekacs.costs.arithmetic import Ints, least_cost_labels
from wekacs.data.kinds import Floats
from wekacs.techniques.base import Costs, Prediction


@dataclass(frozen=True, eq=False)
class LeastCost:
    model: Model
    matrix: Floats
    positive: int | None = None

    @property
    def models(self) -> tuple[Model, ...]:
        return (self.model,)

    def predict(self, table: Table, rows: Ints, miss_factors: Floats | None = None) -> Prediction:
        """`miss_factors` are those of the rows being predicted, one a row of `table`."""
        probabilities = self.model.probabilities(table, rows)
        stakes = probabilities.copy()
        if miss_factors is not None:
            stakes[:, self.positive] *= miss_factors[rows]
        return Prediction(least_cost_labels(stakes, self.matrix), probabilities)


def train_threshold(learner: Learner, sample: Sample, costs: Costs, seed: int) -> LeastCost:
    drops_weights = not learner.takes_weights and not sample.has_equal_weights()
    if drops_weights and backend().threshold_resamples:
        sample = Random.from_data(sample, seed).resample(sample)
    return LeastCost(learner.fit(sample), costs.matrix, costs.positive)
