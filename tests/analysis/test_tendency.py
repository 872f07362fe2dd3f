import math

import pandas as pd
import pytest

from wekacs.analysis import apt, crossings, tendency_curves
from wekacs.base.errors import DataError, UsageError


def curves(weighting, balanced):
    """Curves from ratio 1 up, against a baseline that costs 10 times the ratio."""
    rows = [
        ("d", "j48", technique, ratio, 1, 1, 10 * ratio * relative)
        for technique, line in {
            "none": [1] * 9,
            "weighting": weighting,
            "balanced": balanced,
        }.items()
        for ratio, relative in enumerate(line, 1)
    ]
    keys = ["dataset", "learner", "technique", "cost_ratio", "run", "fold"]
    return tendency_curves(pd.DataFrame(rows, columns=[*keys, "tc"]))


def test_a_curve_is_a_ratio_of_means(folds):
    means = folds.groupby(["dataset", "cost_ratio", "technique"])["tc"].mean()["kc3", 10]
    found = tendency_curves(folds).set_index(["dataset", "cost_ratio", "technique"]).sort_index()
    assert found["relative_cost"]["kc3", 10, "rus"] == pytest.approx(means["rus"] / means["none"])


def test_apt_and_min():
    (row,) = apt(curves([1, 0.6, 0.5], [1.3, 0.6, 0.2])).to_dict("records")
    figures = [row[name] for name in ("baseline_tc", "weighting", "balanced", "min")]
    assert figures == pytest.approx([20, 0.7, 0.7, 0.6])


def test_apt_covers_only_the_ratios_that_the_chosen_curves_share():
    partial = curves([1, 0.6, 0.2], [1, 0.8])
    assert apt(partial)["weighting"].item() == pytest.approx(0.8)
    assert apt(partial, ["weighting"])["min"].item() == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("balanced", "where"),
    [
        ([0.8, 0.4, 0.4], [1.75]),
        ([0.8, 0.5, 0.4], [2]),
        ([0.8, 0.5, 0.5, 0.4], [2.5]),
        ([0.8, 0.5, 0.8], []),
        ([0.5, 0.4, 0.4], []),
    ],
)
def test_crossing_points(balanced, where):
    found = crossings(curves([0.5] * 4, balanced))
    assert list(found["cost_ratio"]) == pytest.approx(where)
    assert list(found["cheaper_before"]) == ["weighting"] * len(where)


@pytest.mark.parametrize("order", [("weighting", "balanced"), ("balanced", "weighting")])
def test_the_main_crossing_is_not_a_wobble(order):
    found = crossings(curves([0.5] * 7, [0.9, 0.49, 0.8, 0.8, 0.2, 0.2, 0.51]), *order)
    assert list(found["main"]) == [False, False, True, False]
    assert found["cheaper_after"][2] == "balanced"


def test_a_baseline_that_costs_nothing_leaves_the_curve_undefined(folds):
    free = folds.assign(tc=folds["tc"].mask(folds["technique"] == "none", 0))
    assert tendency_curves(free)["relative_cost"].isna().all()


def test_bad_input_is_named(folds):
    with pytest.raises(UsageError, match="Unknown technique 'none'"):
        tendency_curves(folds[folds["technique"] != "none"])
    with pytest.raises(DataError, match="cost matrix"):
        tendency_curves(folds.assign(cost_ratio=math.nan))
