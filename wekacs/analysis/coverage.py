"""Whether contenders were measured on the same folds, and a word when they were not."""

import numpy as np
import pandas as pd

from wekacs.analysis.frames import SPLIT, cell_numbers, fold_keys, sums_by_cell
from wekacs.base.errors import ValidationWarning, warn

ON_SHARED_FOLDS = "Each pair is tested on the folds that both have."

_MOST_NAMED = 4


def warn_of_different_folds(folds: pd.DataFrame, measure: str, by: str, outcome: str = "") -> None:
    """For a comparison of means, which a missing row tilts as much as an undefined value."""
    if not outcome:
        outcome = "They are compared on different data."
        if "dataset" in folds:
            shared = f"paired_folds(folds.dropna(subset={measure!r}), by={by!r})"
            outcome += f" To keep only what they share, pass {shared}."
    _warn(folds, measure, by, outcome, missing_rows=True)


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
