"""The means and tests that the claims and the report share."""

from functools import cached_property

import pandas as pd

from wekacs import analysis
from wekacs.papers.claims import ALPHA

FACTORS = ["dataset", "learner", "cost_ratio", "technique"]


class SeliyaResults:
    """`folds` is as in folds.csv, and has the whole grid for each of its data sets."""

    def __init__(self, folds: pd.DataFrame) -> None:
        self.folds = folds
        self.datasets: list[str] = list(folds["dataset"].unique())

    def cost_by(self, factor: str) -> "pd.Series[float]":
        """Mean PEC, cheapest first."""
        return self.folds.groupby(factor)["pec"].mean().sort_values(kind="stable")

    @cached_property
    def tukey(self) -> pd.DataFrame:
        return analysis.tukey_groups(self.folds, alpha=ALPHA)

    @cached_property
    def four_way(self) -> pd.DataFrame:
        varied = [name for name in FACTORS if self.folds[name].nunique() > 1]
        return analysis.anova(self.folds, varied)


def by_ratio(rows: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Means, with one row a cost ratio and one column a technique."""
    return rows.pivot_table(measure, "cost_ratio", "technique")
