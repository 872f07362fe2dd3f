"""Weigh each row by its cost, keeping the total weight."""

from wekacs.bridge.draws import Random
from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample
from wekacs.costs.arithmetic import total
from wekacs.data.kinds import Floats
from wekacs.techniques.base import Costs, Likeliest


def train_weighting(learner: Learner, sample: Sample, costs: Costs, seed: int) -> Likeliest:
    # Computed first, since it refuses the costs from which Weka would make weights that are NaN.
    weighted = sample.weighted(cost_weights(sample, costs))
    if costs.miss_factors is None and (stock := learner.with_costs(costs.matrix, seed)):
        return Likeliest(stock.fit(sample))
    return Likeliest(
        learner.fit(weighted if learner.takes_weights else Random(seed).resample(weighted))
    )


def cost_weights(sample: Sample, costs: Costs) -> Floats:
    """The weights of Weka's CostSensitiveClassifier, to the last bit."""
    row_costs = costs.per_row(sample)
    by_class = sample.class_weights()
    if costs.miss_factors is None:
        total_cost = total(costs.per_class() * by_class)
    else:
        total_cost = total(row_costs * sample.weights)
    return sample.weights * (row_costs * total(by_class) / total_cost)
