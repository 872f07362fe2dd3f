import numpy as np
import pandas as pd
import pytest
from scipy import stats

from wekacs.analysis import scott_knott, tukey_groups, tukey_pairs
from wekacs.base.errors import DataError, UsageError


def spread(means, half=1.0, repeats=50):
    """Techniques t0, t1... with these means, and a standard deviation of about `half`."""
    rows = [(f"t{i}", mean + step) for i, mean in enumerate(means) for step in (-half, half)]
    return pd.DataFrame(rows * repeats, columns=["technique", "pec"])


def test_tukey_agrees_with_scipy(unbalanced):
    names = ["none", "rus", "weighting", "metacost"]
    rows = unbalanced[unbalanced["technique"].isin(names)]
    expected = stats.tukey_hsd(*(rows["pec"][rows["technique"] == name] for name in names))
    interval = expected.confidence_interval(0.9)
    pairs = tukey_pairs(rows, alpha=0.1)
    assert len(pairs) == 6
    assert set(pairs["significant"]) == {True, False}
    for pair in pairs.itertuples():
        at = names.index(pair.first), names.index(pair.second)
        theirs = expected.statistic[at], interval.low[at], interval.high[at], expected.pvalue[at]
        assert (pair.difference, pair.low, pair.high, pair.p) == pytest.approx(theirs)
        assert pair.significant == (pair.p < 0.1)


def test_techniques_share_a_letter_exactly_when_they_do_not_differ(unbalanced):
    letters = tukey_groups(unbalanced).set_index("technique")["letters"].map(set)
    for pair in tukey_pairs(unbalanced).itertuples():
        assert letters[pair.first].isdisjoint(letters[pair.second]) == pair.significant


def test_letters_overlap_along_a_chain_as_the_intervals_do():
    groups = tukey_groups(spread([0.5, 0, 0.25, 3]))
    assert list(groups["technique"]) == ["t1", "t2", "t0", "t3"]
    assert list(groups["letters"]) == ["a", "ab", "b", "c"]
    assert groups["low"][1] < groups["high"][0] < groups["low"][2] < groups["high"][1]


def test_tukey_without_any_spread():
    assert list(tukey_pairs(spread([1, 1, 2], half=0))["p"]) == [1, 0, 0]


@pytest.mark.parametrize(
    ("means", "groups"),
    [
        ([0, 0.1, 0.19], [1, 1, 1]),
        ([0, 0.21], [1, 2]),
        ([0, 0.05, 1, 1.1, 5], [1, 1, 2, 2, 3]),
        # No neighbours differ by 0.2, but the extremes do. The best cut is not at the widest gap.
        ([0, 0.11, 0.12, 0.22, 0.24, 0.26], [1, 1, 1, 2, 2, 2]),
        ([7], [1]),
    ],
)
def test_scott_knott_cuts(means, groups):
    assert list(scott_knott(spread(means))["group"]) == groups


def test_scott_knott_matches_a_search_over_the_rows(unbalanced):
    def cut(samples):
        low, high = samples[0], samples[-1]
        pooled = np.r_[low - low.mean(), high - high.mean()].std(ddof=2)
        if high.mean() - low.mean() < 0.2 * pooled:
            return [len(samples)]
        splits = range(1, len(samples))
        sides = [(np.concatenate(samples[:at]), np.concatenate(samples[at:])) for at in splits]
        at = 1 + np.argmin([sum(side.var() * len(side) for side in pair) for pair in sides])
        return cut(samples[:at]) + cut(samples[at:])

    samples = sorted(
        (pec.to_numpy() for _, pec in unbalanced.groupby("technique")["pec"]), key=np.mean
    )
    sizes = scott_knott(unbalanced).groupby("group").size()
    assert len(sizes) > 2
    assert list(sizes) == cut(samples)


def test_the_best_of_a_rate_is_the_highest(folds):
    assert scott_knott(folds, measure="tpr")["mean"].is_monotonic_decreasing


def test_too_little_to_compare():
    with pytest.raises(DataError, match="at least two"):
        tukey_groups(spread([1]))
    with pytest.raises(DataError, match="more than one row"):
        tukey_pairs(spread([1, 2]).drop_duplicates("technique"))
    with pytest.raises(UsageError, match="alpha"):
        tukey_pairs(spread([1, 2]), alpha=5)
