"""Whether contenders were measured on the same folds, and a word when they were not."""

import numpy as np
import pandas as pd

from wekacs.analysis.frames import SPLIT, cell_numbers, fold_keys, measured, sums_by_cell
from wekacs.base.errors import DataError, ValidationWarning, warn

ON_SHARED_FOLDS = "Each pair is tested on the folds that both have."

_MOST_NAMED = 4


def on_equal_terms(folds: pd.DataFrame, measure: str, by: str, also: str = "") -> pd.DataFrame:
    """For a comparison of means: the rows with a value, in the folds where no contender lacks one.

    A measure goes undefined where predictions are poor, so the folds that are left would flatter.
    A warning ends with what `also` follows.
    """
    rows = measured(folds, measure, [by])
    outcome = "They are compared on different data."
    if "dataset" in folds:
        outcome += f" To keep only what they share, pass paired_folds(folds, by={by!r})."
    if len(rows) < len(folds) and by not in ("dataset", *SPLIT):
        cells, defined = cell_numbers(folds, fold_keys(folds, by)), folds[measure].notna()
        lacking = (~defined & folds[by].isin(rows[by].unique())).to_numpy()
        # Without the keys of a fold, nothing tells which rows belong together.
        if not pd.MultiIndex.from_arrays([cells, folds[by]]).has_duplicates or "fold" in folds:
            rows = folds[defined.to_numpy() & ~np.isin(cells, cells[lacking])]
            outcome = "The folds in which it is undefined for some are left out for all."
    _warn(folds, measure, by, outcome + also, missing_rows=True)
    if rows.empty:
        raise DataError(f"No data set has {measure!r} for every {by} on the same fold.")
    return rows


def warn_of_undefined(folds: pd.DataFrame, measure: str, by: str, outcome: str) -> None:
    """For a test that allows for missing rows. Values go undefined where predictions are poor."""
    if folds[measure].hasnans:
        _warn(folds, measure, by, outcome, missing_rows=False)


def _warn(folds: pd.DataFrame, measure: str, by: str, outcome: str, missing_rows: bool) -> None:
    if by in ("dataset", *SPLIT):
        return
    cells = cell_numbers(folds, fold_keys(folds, by))
    undefined = folds[measure].isna()
    counts, gaps = (sums_by_cell(values, cells, folds[by]) for values in (~undefined, undefined))
    somewhere = (counts > 0).any(axis="columns").to_numpy()
    lacks = (gaps.to_numpy() > gaps.to_numpy().min(axis=1, keepdims=True)) & somewhere[:, None]
    if missing_rows:
        lacks |= (counts.to_numpy() == 0) & somewhere[:, None]
    short = counts.sum()[lacks.any(axis=0)].sort_values(kind="stable")
    if short.empty:
        return
    named = [f"{name!r} has {count:.0f}" for name, count in short[:_MOST_NAMED].items()]
    if len(short) > _MOST_NAMED:
        named.append(f"and {len(short) - _MOST_NAMED} more lack some")
    warn(
        ValidationWarning,
        f"Not every {by} has {measure!r} on the same folds: of "
        f"{np.max(counts.to_numpy(), axis=1).sum():.0f} values, {', '.join(named)}. {outcome}",
    )
