"""tests/report/test_experimenter.py checks the t-test against Weka's own."""

import math

import pandas as pd
import pytest

from wekacs.analysis import corrected_ttest, pooled_ttest, win_tie_loss
from wekacs.base.errors import DataError, UsageError


def two(differences, dataset="d", cost_ratio=5.0):
    """One run in which technique a costs this much more than b in each fold."""
    rows = [
        (dataset, "j48", technique, cost_ratio, 1, fold, 10 + extra)
        for fold, difference in enumerate(differences, 1)
        for technique, extra in (("a", difference), ("b", 0))
    ]
    keys = ["dataset", "learner", "technique", "cost_ratio", "run", "fold"]
    return pd.DataFrame(rows, columns=[*keys, "pec"])


@pytest.mark.parametrize("cost_ratio", [5.0, math.nan])
def test_a_case_worked_through(cost_ratio):
    (test,) = corrected_ttest(two([1, 2, 3], cost_ratio=cost_ratio)).itertuples()
    assert test.t == pytest.approx(2 / math.sqrt(1 / 3 + 1 / 2))
    # With two degrees of freedom, Student's distribution has a closed form.
    assert test.p == pytest.approx(1 - test.t / math.sqrt(2 + test.t**2))
    assert (test.n, test.outcome) == (3, "tie")


@pytest.mark.parametrize(("gap", "outcome"), [(0, "tie"), (-1, "win"), (1, "loss")])
def test_a_constant_difference(gap, outcome):
    assert corrected_ttest(two([gap] * 4))["outcome"].item() == outcome


def test_a_higher_rate_wins():
    rates = two([1] * 4).rename(columns={"pec": "auc"})
    assert corrected_ttest(rates, measure="auc")["outcome"].item() == "win"


def test_a_partial_run_pairs_what_it_has_and_keeps_its_fold_count():
    (test,) = corrected_ttest(two([1, 2, 3, 99])[:-1], fold_count=10).itertuples()
    assert test.t == pytest.approx(2 / math.sqrt(1 / 3 + 1 / 9))


def test_runs_on_one_split_are_not_tested():
    tests = corrected_ttest(pd.concat([two([1]), two([2]).assign(run=2)]))
    assert tests[["p", "outcome"]].isna().all(axis=None)
    assert win_tie_loss(tests)[["wins", "ties", "losses"]].to_numpy().sum() == 0


def test_win_tie_loss_counts_both_ways():
    gaps = [-1, -1, -1, 0, 0, 1]
    tests = corrected_ttest(pd.concat(two([gap] * 3, f"d{i}") for i, gap in enumerate(gaps)))
    assert win_tie_loss(tests).to_numpy().tolist() == [["a", "b", 3, 2, 1], ["b", "a", 1, 2, 3]]


def test_pooling_one_setting_is_the_plain_test(folds):
    setting = folds[(folds["dataset"] == "cm1") & (folds["cost_ratio"] == 10)]
    plain = corrected_ttest(setting).iloc[0]
    pooled = pooled_ttest(setting, plain["first"], plain["second"]).iloc[0]
    assert list(pooled[["t", "p", "df"]]) == pytest.approx([plain["t"], plain["p"], 19])


def test_more_ratios_on_the_same_folds_are_not_more_evidence():
    many = pd.concat(two([1, 2, 3], cost_ratio=ratio) for ratio in range(50))
    pd.testing.assert_frame_equal(
        pooled_ttest(many, "a", "b"), pooled_ttest(two([1, 2, 3]), "a", "b")
    )


def test_more_data_sets_are():
    both = pooled_ttest(pd.concat([two([1, 2, 3]), two([2, 3, 4], "e")]), "a", "b").iloc[0]
    assert both["t"] == pytest.approx(2.5 / math.sqrt((1 / 3 + 1 / 2) / 2))
    assert both["df"] == pytest.approx(4)


def test_bad_input_is_named(folds):
    with pytest.raises(UsageError, match="Did you mean 'rus'"):
        pooled_ttest(folds, "ruz", "none")
    with pytest.raises(UsageError, match="include fold 10"):
        corrected_ttest(folds, fold_count=5)
    with pytest.raises(DataError, match="repeat the same"):
        corrected_ttest(pd.concat([folds, folds]))


def test_each_set_is_corrected_by_its_own_sizes():
    small = two([1, 2, 3]).assign(train_rows=100, test_rows=[30, 30, 40, 40, 50, 50])
    large = two([1, 2, 3], "e").assign(train_rows=50, test_rows=100)
    rows = pd.concat([small, large, two([1, 2, 3], "f")])
    variances = [1 / 3 + overlap for overlap in (0.4, 2, 1 / 2)]
    assert list(corrected_ttest(rows)["t"]) == pytest.approx([2 / v**0.5 for v in variances])
    assert pooled_ttest(rows, "a", "b")["t"].item() == pytest.approx(
        2 / (sum(variances) / 9) ** 0.5
    )


def test_each_set_is_corrected_by_its_own_number_of_folds():
    sets = [two([1, 2, 3]), two([1, 2, 3, 4, 5], "e")]
    alone = [corrected_ttest(rows)["t"].item() for rows in sets]
    assert list(corrected_ttest(pd.concat(sets))["t"]) == alone


def test_a_users_own_resamples_take_a_ratio():
    rows = two([1, 2, 3]).drop(columns="run").rename(columns={"fold": "run"})
    for tests in (
        corrected_ttest(rows, test_train_ratio=0.25),
        pooled_ttest(rows, "a", "b", test_train_ratio=0.25),
    ):
        assert tests["t"].item() == pytest.approx(2 / math.sqrt(1 / 3 + 0.25))
    for bad in (0, math.nan, "0.25", True):
        with pytest.raises(UsageError, match="a number above 0"):
            corrected_ttest(rows, test_train_ratio=bad)
    with pytest.raises(UsageError, match="not both"):
        corrected_ttest(rows, test_train_ratio=0.25, fold_count=5)
    with pytest.raises(UsageError, match="give test_train_ratio"):
        corrected_ttest(rows)


def test_other_projects_are_not_resamples():
    rows = two([1, 2, 3]).assign(train_rows=9, test_rows=1, trained_on="ant-1.7")
    with pytest.raises(UsageError, match="wilcoxon_pairs"):
        corrected_ttest(rows)
    with pytest.raises(UsageError, match="wilcoxon_pairs"):
        pooled_ttest(rows, "a", "b", test_train_ratio=0.5)
