"""How far the training sets of resamples overlap, which the corrected t-test allows for."""

import math
import numbers

import pandas as pd

from wekacs.base.errors import UsageError

_SIZES = ["test_rows", "train_rows"]


def are_resamples(folds: pd.DataFrame) -> bool:
    """Splits by release, project or time are not: their folds say what each was `trained_on`."""
    return "trained_on" not in folds or not folds["trained_on"].notna().any()


def fold_overlap(
    folds: pd.DataFrame, fold_count: int | None, test_train_ratio: float | None = None
) -> "pd.Series[float]":
    """Each data set's test rows over its training rows: as given, by its sizes, or by its folds.

    It is NaN where the splits are no sample, as runs on one test file are not.
    """
    sets = folds.groupby("dataset", observed=True)
    if test_train_ratio is not None:
        _check_ratio(test_train_ratio, fold_count)
    if not are_resamples(folds):
        return sets.size() * math.nan
    if test_train_ratio is not None:
        return pd.Series(float(test_train_ratio), sets.size().index)
    if not set(_SIZES) <= set(folds.columns):
        return _of_folds(folds, fold_count)
    sizes = sets[_SIZES].mean().astype(float)
    overlap = sizes["test_rows"] / sizes["train_rows"]
    unsized = folds[folds["dataset"].isin(overlap.index[overlap.isna()])]
    return overlap if unsized.empty else overlap.fillna(_of_folds(unsized, fold_count))


def _of_folds(folds: pd.DataFrame, fold_count: int | None) -> "pd.Series[float]":
    if "fold" not in folds:
        raise UsageError("With no column 'fold', give test_train_ratio: test over training rows.")
    counts = folds.groupby("dataset", observed=True)["fold"].max().astype(float)
    if fold_count is not None:
        if fold_count < counts.max():
            raise UsageError(
                f"fold_count is {fold_count}, but the rows include fold {counts.max():.0f}."
            )
        counts[:] = fold_count
    return 1 / (counts - 1).where(counts > 1)


def _check_ratio(ratio: float, fold_count: int | None) -> None:
    if fold_count is not None:
        raise UsageError("Give fold_count or test_train_ratio, not both.")
    if isinstance(ratio, bool) or not isinstance(ratio, numbers.Real) or not 0 < ratio < math.inf:
        raise UsageError(
            f"test_train_ratio is test rows over training rows, a number above 0, not {ratio!r}."
        )
