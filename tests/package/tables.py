"""Small awkward tables, and the steps that several of the package's tests share."""

import numpy as np
import pandas as pd

from wekacs.data import Dataset
from wekacs.data.sample import Sample
from wekacs.learners import WekaLearner
from wekacs.models.recipe import Recipe
from wekacs.techniques import Costs, Method, parse_technique

META = "weka.classifiers.meta."
FILTERS = "weka.filters.supervised.instance."
TECHNIQUE_CLASSES = [
    META + name
    for name in ("AdaCost", "AdaC2", "CSB2", "CostRatioUndersampling", "ClassBalancedWeighting")
]
TREE_CLASSES = [
    f"weka.classifiers.trees.{name}Fast" for name in ("J48", "RandomForest", "RandomTree")
]
FILTER_CLASSES = [FILTERS + "CostRatioSubsample", FILTERS + "ClassBalancedWeights"]
ALL_CLASSES = TECHNIQUE_CLASSES + TREE_CLASSES + FILTER_CLASSES

MATRICES = {
    2: np.array([[0, 7.0], [1, 0]]),
    # Not symmetric, and with a diagonal that stays valid after balancing.
    3: np.array([[0.25, 9, 6], [3, 0, 2.5], [2, 1.5, 0.125]]),
}


def awkward(labels=("bad", "good"), rows=160, weighted=True, missing_classes=True):
    """Noisy rows with a nominal column and gaps. The first label is the rarest."""
    random = np.random.default_rng(len(labels))
    numbers = random.normal(size=(rows, 4)).round(2)
    kind = random.integers(3, size=rows)
    score = numbers[:, 0] + numbers[:, 1] * (kind - 0.5) + random.normal(size=rows)
    codes = np.searchsorted(np.quantile(score, [0.22, 0.55][: len(labels) - 1]), score)
    numbers[random.random(numbers.shape) < 0.04] = np.nan
    if missing_classes:
        codes[::23] = -1
    frame = pd.DataFrame(numbers, columns=list("abcd"))
    frame["kind"] = pd.Categorical.from_codes(kind, ["x", "y y", "z"])
    frame["class"] = pd.Categorical.from_codes(codes, labels)
    weights = random.choice([0.5, 1, 1.3, 2], rows) if weighted else np.ones(rows)
    return Dataset(frame, weights, "awkward", "class")


def awkward_with(classes, **options):
    return awkward(("bad", "fair", "good") if classes == 3 else ("bad", "good"), **options)


def trained(name, learner, sample, seed=3, fit_with=None, **options):
    """A technique trained in Python, and its recipe."""
    technique = parse_technique("+".join([name, *(f"{key}={options[key]}" for key in options)]))
    learner = WekaLearner.parse(learner, seed)
    costs = Costs(MATRICES[sample.table.classes])
    labelled = sample.labelled()
    used = technique.training_costs(costs, labelled)
    predictor = Method(fit_with or learner, technique).fit(labelled, costs, seed)
    return predictor, Recipe(technique, learner, costs.matrix, used.matrix, seed)


def halves(data):
    """Training rows, and the numbers of all rows, of which a quarter is unseen."""
    sample = Sample.of(data)
    return sample.take(sample.rows % 4 > 0), sample.rows
