"""Techniques in order of cost, beside the two policies that need no model."""

import math

import pandas as pd

from wekacs.analysis.frames import KEYS, SETTING, SPLIT, check_alpha, measured, require
from wekacs.analysis.resampled import fold_overlap, pooled_mean

POLICIES = {
    "inspect everything": "pec_inspect_everything",
    "inspect nothing": "pec_inspect_nothing",
}

# One technique that has barely started should not shrink the others' comparison to a few folds.
_LEAST_SHARE_KEPT = 0.25


def paired_folds(folds: pd.DataFrame) -> pd.DataFrame:
    """The rows on which techniques compare fairly: the test folds that all of them have.

    While that keeps under a quarter of the fullest technique's folds, the technique with the
    fewest is left out. A complete study comes back whole.
    """
    require(folds, KEYS)
    sizes = folds.groupby("technique", sort=False, observed=True).size()
    kept = list(sizes.sort_values(ascending=False, kind="stable").index)
    while kept:
        rows = folds[folds["technique"].isin(kept)]
        present = rows.groupby([*SETTING, *SPLIT], dropna=False)["technique"].transform("size")
        shared = rows[present >= len(kept)]
        if len(shared) / len(kept) >= _LEAST_SHARE_KEPT * sizes.max():
            return shared
        kept.pop()
    return folds


def rank_techniques(
    folds: pd.DataFrame, *, alpha: float = 0.05, fold_count: int | None = None
) -> pd.DataFrame:
    """Techniques and the two trivial policies by mean per-example cost, over `paired_folds`.

    Columns: `technique`, `pec`, the corrected interval's `low` and `high`, and `savings` over the
    better trivial policy of each data set and ratio.
    """
    check_alpha(alpha)
    rows = paired_folds(measured(folds, "pec", [*KEYS, *POLICIES.values()]))
    overlap = fold_overlap(folds, fold_count)
    costs = with_policies(rows).set_index([*SETTING, *SPLIT])
    lines = []
    for name, own in costs.groupby("technique", sort=False):
        estimate = pooled_mean(own["pec"], overlap)
        lines.append((name, estimate.mean, *estimate.interval(alpha)))
    ranking = pd.DataFrame(lines, columns=["technique", "pec", "low", "high"])
    ranking["savings"] = 1 - ranking["pec"] / (trivial_cost(rows) or math.nan)
    return ranking.sort_values("pec", kind="stable", ignore_index=True)


def with_policies(folds: pd.DataFrame) -> pd.DataFrame:
    """The keys and `pec` of the folds, with the trivial policies as two more techniques."""
    splits = folds.drop_duplicates([*SETTING, *SPLIT])
    policies = [
        splits[KEYS].assign(technique=name, pec=splits[column]) for name, column in POLICIES.items()
    ]
    return pd.concat([folds[[*KEYS, "pec"]], *policies], ignore_index=True)


def trivial_cost(folds: pd.DataFrame) -> float:
    """The mean cost of taking the cheaper trivial policy in each data set and ratio."""
    settings = folds.groupby(["dataset", "cost_ratio"], dropna=False)[list(POLICIES.values())]
    return float(settings.transform("mean").min(axis="columns").mean())
