"""The corrected resampled t-test of Nadeau and Bengio, as Weka's Experimenter applies it."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from wekacs.analysis.coverage import ON_SHARED_FOLDS, warn_of_undefined
from wekacs.analysis.direction import lower_is_better
from wekacs.analysis.frames import (
    SPLIT,
    check_alpha,
    column_of,
    each_fold_once,
    outcomes,
    require,
    require_among,
    several,
    side_by_side,
    with_contenders,
)
from wekacs.analysis.overlap import are_resamples, fold_overlap
from wekacs.base.errors import DataError, UsageError


@dataclass(frozen=True)
class Estimate:
    """A mean, its standard error and that error's degrees of freedom. Unknown ones are NaN."""

    mean: float
    error: float
    df: float

    @property
    def t(self) -> float:
        if self.error == 0:
            return math.copysign(math.inf, self.mean) if self.mean else 0.0
        return self.mean / self.error

    @property
    def p(self) -> float:
        return float(2 * scipy.stats.t.sf(abs(self.t), self.df))

    def interval(self, alpha: float) -> tuple[float, float]:
        margin = float(scipy.stats.t.ppf(1 - alpha / 2, self.df)) * self.error
        return self.mean - margin, self.mean + margin


def corrected_ttest(
    folds: pd.DataFrame,
    *,
    measure: str = "pec",
    by: str = "technique",
    alpha: float = 0.05,
    fold_count: int | None = None,
    test_train_ratio: float | None = None,
    higher_is_better: bool | None = None,
) -> pd.DataFrame:
    """Test every pair of techniques in every data set, learner and cost ratio.

    After the setting's columns come `first`, `second`, `n` (folds that both have), `difference`,
    `t`, `p` and `outcome`: win, tie or loss for `first`, or missing with too few folds.
    `test_train_ratio`, test rows over training rows, is for resamples other than k folds.
    """
    measure = column_of(folds, measure)
    check_alpha(alpha)
    folds = each_fold_once(with_contenders(folds, by), measure, by)
    wide = _resamples(folds, measure, by)
    several(wide.shape[1], f"levels of {by}", "The t-test")
    overlap = fold_overlap(folds, fold_count, test_train_ratio)
    warn_of_undefined(folds, measure, by, ON_SHARED_FOLDS)
    setting = [name for name in wide.index.names if name not in SPLIT]
    pairs = []
    for first, second in itertools.combinations(wide.columns, 2):
        differences = (wide[first] - wide[second]).groupby(
            level=setting, dropna=False, observed=True
        )
        summary = differences.agg(n="count", difference="mean", variance="var")
        pairs.append(summary[summary["n"] > 0].reset_index().assign(first=first, second=second))
    tests: pd.DataFrame = pd.concat(pairs, ignore_index=True)
    error = np.sqrt(tests["variance"] * (1 / tests["n"] + overlap[tests["dataset"]].to_numpy()))
    tests["t"] = (tests["difference"] / error).mask((error == 0) & (tests["difference"] == 0), 0)
    tests["p"] = 2 * scipy.stats.t.sf(tests["t"].abs(), tests["n"] - 1)
    ahead = (tests["difference"] < 0) == lower_is_better(folds, measure, higher_is_better)
    tests["outcome"] = outcomes(tests["p"], ahead, alpha)
    return tests[[*setting, "first", "second", "n", "difference", "t", "p", "outcome"]]


def win_tie_loss(tests: pd.DataFrame) -> pd.DataFrame:
    """Count `corrected_ttest`'s outcomes: `first`, `second`, `wins`, `ties` and `losses`.

    Each pair is listed both ways round.
    """
    require(tests, ["first", "second", "outcome"])
    counted = {"wins": "win", "ties": "tie", "losses": "loss"}
    marks = tests.assign(**{name: tests["outcome"] == one for name, one in counted.items()})
    counts = marks.groupby(["first", "second"], sort=False)[list(counted)].sum().reset_index()
    swap = {"first": "second", "second": "first", "wins": "losses", "losses": "wins"}
    return pd.concat([counts, counts.rename(columns=swap)], ignore_index=True)


def pooled_ttest(
    folds: pd.DataFrame,
    first: str,
    second: str,
    *,
    measure: str = "pec",
    by: str = "technique",
    alpha: float = 0.05,
    fold_count: int | None = None,
    test_train_ratio: float | None = None,
) -> pd.DataFrame:
    """One corrected test of `first` minus `second` over all settings, as one row.

    Columns: `difference`, its `low` and `high`, `t`, `df` and `p`.
    """
    measure = column_of(folds, measure)
    check_alpha(alpha)
    folds = each_fold_once(with_contenders(folds, by), measure, by)
    wide = _resamples(folds, measure, by)
    require_among(folds, by, first, second)
    both = wide.reindex(columns=list({first, second}))
    differences = (both[first] - both[second]).dropna()
    if differences.empty:
        raise DataError(f"{first!r} and {second!r} have no fold in common.")
    warn_of_undefined(folds[folds[by].isin([first, second])], measure, by, ON_SHARED_FOLDS)
    estimate = pooled_mean(differences, fold_overlap(folds, fold_count, test_train_ratio))
    return pd.DataFrame(
        [(estimate.mean, *estimate.interval(alpha), estimate.t, estimate.df, estimate.p)],
        columns=["difference", "low", "high", "t", "df", "p"],
    )


def _resamples(folds: pd.DataFrame, measure: str, by: str) -> pd.DataFrame:
    if not are_resamples(folds):
        raise UsageError(
            "The corrected t-test needs resamples of one data set, and these folds were trained "
            "on other releases, projects or periods. Use wilcoxon_pairs, with over='project' or, "
            "for periods, over=['dataset', 'fold']."
        )
    if by in ("dataset", *SPLIT):
        raise UsageError(f"The t-test pairs scores on the same rows, so by cannot be {by!r}.")
    return side_by_side(folds, measure, by)


def pooled_mean(values: "pd.Series[Any]", overlap: "pd.Series[float]") -> Estimate:
    """The mean of values indexed by setting, run and fold, with its corrected standard error.

    Settings of one data set share their test folds, so each fold counts once, however many ratios
    and learners were scored on it.
    """
    setting = [name for name in values.index.names if name not in SPLIT]
    split = [name for name in values.index.names if name in ("dataset", *SPLIT)]
    residuals = values - values.groupby(setting, dropna=False, observed=True).transform("mean")
    by_fold = residuals.groupby(split, observed=True).mean().groupby("dataset", observed=True)
    counts = by_fold.size()
    shares = values.groupby("dataset", observed=True).size() / len(values)
    factors = 1 / counts + overlap[counts.index].to_numpy()
    return over_datasets(float(values.mean()), shares**2 * by_fold.var() * factors, counts)


def over_datasets(mean: float, variances: "pd.Series[float]", counts: "pd.Series[int]") -> Estimate:
    """A mean to whose variance each data set adds its own part (Welch and Satterthwaite's df)."""
    variance = float(variances.sum(skipna=False))
    df = float((counts - 1).sum())
    if variance != 0:
        df = 1 / float(((variances / variance) ** 2 / (counts - 1)).sum(skipna=False))
    return Estimate(mean, math.sqrt(variance), df)
