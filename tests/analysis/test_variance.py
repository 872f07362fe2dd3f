import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from wekacs.analysis import anova
from wekacs.base.errors import DataError, UsageError

FACTORS = ["dataset", "technique", "cost_ratio"]


def test_one_way_agrees_with_scipy(unbalanced):
    expected = stats.f_oneway(*(pec for _, pec in unbalanced.groupby("technique")["pec"]))
    effect, residual = anova(unbalanced).itertuples()
    assert (effect.f, effect.p) == pytest.approx(tuple(expected), rel=1e-9, abs=0)
    assert (effect.df, effect.df + residual.df) == (9, len(unbalanced) - 1)


@pytest.mark.parametrize("interactions", [False, True])
@pytest.mark.parametrize("design", ["folds", "unbalanced"])
def test_multi_way_agrees_with_statsmodels(request, design, interactions):
    rows = request.getfixturevalue(design)
    terms = " + ".join(f"C({name})" for name in FACTORS)
    expected = anova_lm(ols(f"pec ~ ({terms})**{1 + interactions}", rows).fit(), typ=2)
    expected.index = expected.index.str.replace(r"C\((\w+)\)", r"\1", regex=True).str.lower()
    table = anova(rows, FACTORS, interactions=interactions).set_index("source")
    assert set(table.index) == set(expected.index)
    theirs = expected.loc[table.index, ["df", "sum_sq", "F", "PR(>F)"]]
    np.testing.assert_allclose(table[["df", "sum_sq", "f", "p"]], theirs, rtol=1e-6, atol=1e-300)


def test_empty_cells_cost_degrees_of_freedom(folds):
    rows = folds[(folds["dataset"] != "cm1") | (folds["cost_ratio"] == 1)]
    small = ols("pec ~ C(dataset) + C(cost_ratio)", rows).fit()
    # One level a cell: statsmodels' own interaction is singular here, and its fit is unreliable.
    large = ols(
        "pec ~ C(cell)", rows.assign(cell=rows["dataset"] + rows["cost_ratio"].astype(str))
    ).fit()
    table = anova(rows, ["dataset", "cost_ratio"], interactions=True).set_index("source")
    assert table.loc["dataset:cost_ratio", "df"] == small.df_resid - large.df_resid == 4
    assert table.loc["dataset:cost_ratio", "sum_sq"] == pytest.approx(small.ssr - large.ssr)


def test_a_factor_that_adds_nothing_has_no_test(folds):
    table = anova(folds.assign(copy=folds["dataset"]), ["technique", "learner", "dataset", "copy"])
    assert list(table["df"][:4]) == [9, 0, 0, 0]
    assert list(table["p"].notna()) == [True, False, False, False, False]


def test_equal_values_show_no_effect(folds):
    assert anova(folds.assign(pec=0.1), FACTORS)["p"].isna().all()


def test_400_000_rows_of_sets_with_their_own_ratios():
    random = np.random.default_rng(1)
    dataset, technique = random.integers(38, size=400_000), random.integers(3, size=400_000)
    ratio = random.integers(15 + 5 * dataset)
    noise = random.normal(size=len(dataset))
    rows = pd.DataFrame({"dataset": dataset, "technique": technique, "cost_ratio": ratio})
    table = anova(rows.assign(pec=dataset + np.sqrt(ratio) + noise), FACTORS)
    assert list(table["df"][:3]) == [37, 2, len(set(ratio)) - 1]
    assert table["mean_sq"].iloc[-1] == pytest.approx(noise.var(), rel=1e-3)
    assert list(table["p"][:3] < 0.001) == [True, False, True]


def test_bad_input_is_named(folds):
    with pytest.raises(UsageError, match="Did you mean 'technique'"):
        anova(folds, "techniques")
    with pytest.raises(UsageError, match="at least one factor"):
        anova(folds, [])
    with pytest.raises(UsageError, match="Expected a DataFrame"):
        anova("folds.csv")
    with pytest.raises(DataError, match="No row has a value of 'pec'"):
        anova(folds[:0])
    with pytest.raises(DataError, match="finite numbers"):
        anova(folds, measure="dataset")
