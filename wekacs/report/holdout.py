"""Uncertainty for a study with a test file, where the sample is the test rows and not folds."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wekacs.analysis.resampled import Estimate, over_datasets
from wekacs.report.scores import METHOD, scores_of

if TYPE_CHECKING:
    from wekacs.study import Study

UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def estimate_over_rows(study: "Study", folds: pd.DataFrame, signs: dict[str, int]) -> Estimate:
    """The signed sum of some techniques' mean costs, with its error over the test rows."""
    own = folds[folds["technique"].isin(list(signs))]
    mean, variances, counts = 0.0, [], []
    for _, cells in own.groupby("dataset"):
        total = pd.Series(dtype=float)
        for _, runs in cells.groupby(METHOD, dropna=False):
            scores = scores_of(study, runs)
            wrong = scores["positive"] != scores["flagged"]
            cost: pd.Series[float] = wrong * np.where(
                scores["positive"], runs["cost_ratio"].iloc[0], 1
            )
            pec = float(np.average(cost, weights=scores["weight"]))
            # Scores tell only positive from negative, which is not all that a cost matrix or a
            # third class charges for.
            if not math.isclose(pec, runs["pec"].mean(), rel_tol=1e-4):
                return UNKNOWN
            share = signs[runs["technique"].iloc[0]] * len(runs) * len(signs) / len(own)
            pull = (cost - pec) * scores["weight"] / scores["weight"].mean()
            total = total.add(share * pull.groupby(scores["row"]).mean(), fill_value=0)
            mean += share * runs["pec"].mean()
        variances.append(total.var() / len(total))
        counts.append(len(total))
    return over_datasets(mean, pd.Series(variances), pd.Series(counts))
