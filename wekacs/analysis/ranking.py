"""Techniques in order of cost, beside the two policies that need no model."""

import math

import pandas as pd

from wekacs.analysis.frames import (
    KEYS,
    SPLIT,
    cell_numbers,
    check_alpha,
    each_fold_once,
    fold_keys,
    measured,
    require,
    with_contenders,
)
from wekacs.analysis.overlap import fold_overlap
from wekacs.analysis.resampled import pooled_mean

POLICIES = {
    "inspect everything": "pec_inspect_everything",
    "inspect nothing": "pec_inspect_nothing",
}

# One technique that has barely started should not shrink the others' comparison to a few folds.
_LEAST_SHARE_KEPT = 0.25


def paired_folds(folds: pd.DataFrame, *, by: str = "technique") -> pd.DataFrame:
    """The rows on which the levels of `by` compare fairly: the test folds that all of them have.

    While that keeps under a quarter of the fullest level's folds, the level with the fewest is
    left out. A complete study comes back whole.
    """
    folds = with_contenders(folds, by)
    require(folds, ["dataset"])
    keys = fold_keys(folds, by)
    sizes = folds.groupby(by, sort=False, observed=True).size()
    kept = list(sizes.sort_values(ascending=False, kind="stable").index)
    while kept:
        rows = folds[folds[by].isin(kept)]
        present = rows[by].groupby(cell_numbers(rows, keys)).transform("nunique")
        shared = rows[present == len(kept)]
        if len(shared) / len(kept) >= _LEAST_SHARE_KEPT * sizes.max():
            return shared
        kept.pop()
    return folds


def rank_techniques(
    folds: pd.DataFrame,
    *,
    alpha: float = 0.05,
    fold_count: int | None = None,
    test_train_ratio: float | None = None,
) -> pd.DataFrame:
    """Techniques and the two trivial policies by mean per-example cost, over `paired_folds`.

    Columns: `technique`, `pec`, the corrected interval's `low` and `high`, and `savings` over the
    better trivial policy of each data set and ratio. Splits by release, project or time are not
    resamples, and give no interval.
    """
    check_alpha(alpha)
    rows = paired_folds(
        measured(folds, "pec", ["dataset", "technique", *SPLIT, *POLICIES.values()])
    )
    rows = each_fold_once(rows, "pec")
    overlap = fold_overlap(folds, fold_count, test_train_ratio)
    costs = with_policies(rows).set_index(fold_keys(rows, "technique"))
    lines = []
    for name, own in costs.groupby("technique", sort=False):
        estimate = pooled_mean(own["pec"], overlap)
        lines.append((name, estimate.mean, *estimate.interval(alpha)))
    ranking = pd.DataFrame(lines, columns=["technique", "pec", "low", "high"])
    ranking["savings"] = 1 - ranking["pec"] / (trivial_cost(rows) or math.nan)
    return ranking.sort_values("pec", kind="stable", ignore_index=True)


def with_policies(folds: pd.DataFrame) -> pd.DataFrame:
    """The keys and `pec` of the folds, with the trivial policies as two more techniques."""
    keys = fold_keys(folds, "technique")
    columns = [key for key in KEYS if key in folds]
    splits = folds.drop_duplicates(keys)
    policies = [
        splits[columns].assign(technique=name, pec=splits[cost]) for name, cost in POLICIES.items()
    ]
    return pd.concat([folds[[*columns, "pec"]], *policies], ignore_index=True)


def trivial_cost(folds: pd.DataFrame) -> float:
    """The mean cost of taking the cheaper trivial policy in each data set and ratio."""
    keys = [key for key in ("dataset", "cost_ratio") if key in folds]
    settings = folds.groupby(keys, dropna=False, observed=True)[list(POLICIES.values())]
    return float(settings.transform("mean").min(axis="columns").mean())
