import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_curve

from wekacs.analysis import cost_curve, cost_lines
from wekacs.base.errors import DataError


@pytest.mark.parametrize("skill", [-1, 0, 1, 50])
@pytest.mark.parametrize("digits", [0, 6])
def test_the_envelope_is_the_lowest_line_of_any_threshold(skill, digits):
    random = np.random.default_rng(1)
    positive, weight = random.random(300) < 0.2, random.integers(0, 4, 300)
    score = (random.normal(size=300) + skill * positive).round(digits)
    curve = cost_curve(pd.DataFrame({"positive": positive, "score": score, "weight": weight}))
    fpr, tpr, _ = roc_curve(positive, score, sample_weight=weight)
    along = np.linspace(0, 1, 501)
    lowest = (np.outer(1 - tpr, along) + np.outer(fpr, 1 - along)).min(axis=0)
    drawn = np.interp(along, curve["probability_cost"], curve["cost"])
    np.testing.assert_allclose(drawn, lowest, atol=1e-12)


def test_a_line_at_its_operating_point_is_cost_over_the_worst_cost(folds):
    keys = ["dataset", "technique", "cost_ratio"]
    worst = folds["fp"] + folds["tn"] + folds["cost_ratio"] * (folds["tp"] + folds["fn"])
    sums = folds.assign(worst=worst).groupby(keys)[["tc", "worst"]].sum()
    lines = cost_lines(folds).set_index(keys).sort_index()
    np.testing.assert_allclose(lines["cost"], sums["tc"] / sums["worst"])


def test_one_class_has_no_curve():
    with pytest.raises(DataError, match="both positive and negative"):
        cost_curve(pd.DataFrame({"positive": [True, True], "score": [0.1, 0.9]}))
