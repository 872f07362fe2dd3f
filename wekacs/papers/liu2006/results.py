"""The curves, crossings and means that the claims and the report share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from wekacs import analysis
from wekacs.papers.liu2006.paper import Pairing

TABLE2_COLUMNS = {"baseline_tc": "c45", "natural": "c45cs", "balanced": "b_c45cs", "min": "min"}


class Curves:
    """One pairing's tendency curves. `folds` has the whole grid for each of its data sets."""

    def __init__(self, folds: pd.DataFrame, pairing: Pairing, levels: "pd.Series[float]") -> None:
        self.pairing = pairing
        self.levels = levels[levels.index.isin(folds["dataset"].unique())]
        self.points = analysis.tendency_curves(folds[folds["learner"] == pairing.learner])

    @cached_property
    def crossings(self) -> pd.DataFrame:
        return analysis.crossings(self.points, self.pairing.natural, self.pairing.balanced)

    @cached_property
    def sets(self) -> pd.DataFrame:
        """By data set: its level, its APTs, the gap between the curves, and the main crossing."""
        sides = {self.pairing.natural: "natural", self.pairing.balanced: "balanced"}
        apt = analysis.apt(self.points, list(sides)).set_index("dataset").rename(columns=sides)
        sets = self.levels.rename("level").to_frame().join(apt.drop(columns="learner"))
        main = self.crossings[self.crossings["main"]].set_index("dataset")
        counts = self.crossings["dataset"].value_counts()
        return sets.rename_axis("dataset").assign(
            # The mean of |a - b|, which is a + b - 2 min(a, b).
            gap=sets["natural"] + sets["balanced"] - 2 * sets["min"],
            crossings=counts.reindex(sets.index, fill_value=0),
            main_crossing=main["cost_ratio"],
            natural_first=sets.index.isin(
                main.index[main["cheaper_before"] == self.pairing.natural]
            ),
        )


@dataclass(frozen=True)
class LiuResults:
    """`others` is by the pairing's name, and empty where the other learners have no results."""

    c45: Curves
    others: Mapping[str, Curves]

    @property
    def table2(self) -> pd.DataFrame:
        return self.c45.sets[list(TABLE2_COLUMNS)].rename(columns=TABLE2_COLUMNS)
