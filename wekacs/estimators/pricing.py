"""Which class is the positive one and what errors cost, from an estimator's arguments."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.costs import cost_values
from wekacs.data import Dataset, choose_positive, label_text
from wekacs.data.kinds import Floats
from wekacs.errors import DataError, UsageError, unknown_name

CLEAR_MAJORITY = 0.6

_RENUMBERED = (
    "scikit-learn numbers the labels in sorted order in places, such as "
    "cross_val_predict(method='predict_proba')"
)


def is_ratio(cost: object) -> bool:
    return isinstance(cost, numbers.Real)


def needs_positive(cost: object) -> bool:
    return is_ratio(cost) and cost != 1


def priced(
    cost: Any, pos_label: object, labels: npt.NDArray[Any], weights: Floats, needed: bool = False
) -> tuple[Floats, int | None]:
    """The matrix over `labels`, and the positive class: None if unclear and not `needed`."""
    pos_label = _own_label(pos_label, labels)
    if isinstance(cost, Mapping):
        cost = {_own_label(label, labels): value for label, value in cost.items()}
    try:
        positive = _positive(pos_label, labels, weights, needed or needs_positive(cost))
        return cost_values(cost, labels.tolist(), positive or 0), positive
    except UsageError as error:
        if _are_numbers(labels) and str(error).startswith("Unknown class label"):
            raise UsageError(f"{error} Note that {_RENUMBERED}.") from None
        raise


def checked_cost_column(column: object, X: Any) -> str | None:
    if column is None:
        return None
    if not isinstance(column, str):
        raise UsageError("miss_cost names a column. Pass an array as fit(..., miss_cost=...).")
    frame = X.frame if isinstance(X, Dataset) else X
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(f"miss_cost names the column {column!r}, so X must be a DataFrame.")
    if column not in frame.columns:
        raise unknown_name("cost column", column, frame.columns)
    return column


def miss_factors(
    column: str | None, given: Any, X: Any, needed: npt.NDArray[np.bool_]
) -> Floats | None:
    """What a miss costs on each row, from X's `column` or as `given`; known where `needed`."""
    if checked_cost_column(column, X) is not None:
        if given is not None:
            raise UsageError(f"The column {column!r} gives miss_cost, so an array cannot as well.")
        given = (X.frame if isinstance(X, Dataset) else X)[column]
    if given is None:
        return None
    what = "miss_cost" if column is None else f"The cost column {column!r}"
    try:
        factors = np.array(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise DataError(f"{what} must hold numbers.") from None
    if factors.shape != needed.shape:
        raise DataError(f"{what} has {factors.size} values for {len(needed)} rows.")
    bad = np.flatnonzero(needed & (~np.isfinite(factors) | (factors < 0)))
    if len(bad):
        raise DataError(
            f"{what} is {factors[bad[0]]:g} in row {bad[0] + 1}; "
            "a cost must be known, finite and not negative."
        )
    return np.where(needed, factors, 1.0)


def _own_label(name: object, labels: npt.NDArray[Any]) -> object:
    """As in scikit-learn, 1 names the label True and True the label 1."""
    if not isinstance(name, numbers.Real | np.bool_):
        return name
    return next((label for label in labels.tolist() if label == name), name)


def _positive(named: object, labels: npt.NDArray[Any], weights: Floats, needed: bool) -> int | None:
    if named is not None:
        return choose_positive(labels.tolist(), weights, named)
    try:
        guess = choose_positive(labels.tolist(), weights)
        is_one = _are_numbers(labels) and label_text(labels[guess]) == "1"
        if is_one and weights[guess] > CLEAR_MAJORITY * weights.sum():
            raise UsageError(
                f"The class 1 is {weights[guess] / weights.sum():.0%} of the data, so it may not "
                f"be the one that is costly to miss: {_RENUMBERED}. Name it with pos_label=."
            )
    except UsageError as error:
        if not needed:
            return None
        if len(labels) > 2:
            raise UsageError(
                f"Only binary classification is supported without a positive class. {error}"
            ) from None
        raise
    return guess


def _are_numbers(labels: npt.NDArray[Any]) -> bool:
    return labels.dtype.kind in "iuf"
