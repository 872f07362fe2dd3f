"""Undoing scikit-learn's renumbering of labels, which would hand the costs to the wrong class.

Voting, stacking, bagging and cross_val_predict number the labels in sorted order, so that "fp"
becomes 0, and tell the estimator inside nothing of it. Two things give it away: the classes that a
Dataset's X carries, and those callers themselves.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.base.errors import ModelWarning, UsageError, warn
from wekacs.costs import CostMatrix
from wekacs.costs.matrix import parsed_cost
from wekacs.costs.stated import stated_costs
from wekacs.data import label_text
from wekacs.data.carried_classes import carried_classes
from wekacs.data.kinds import Floats
from wekacs.estimators.callers import CallerLabels, caller_labels
from wekacs.models.fitted_model import label_array

# In place of a cost, where a Weka scheme holds its own.
IN_THE_SCHEME = object()


class Original(NamedTuple):
    """The classes' own `names` in their own order, and the number that stands for each."""

    names: npt.NDArray[Any]
    numbers: npt.NDArray[Any]

    def named(self, numbers: Any) -> pd.Categorical:
        return pd.Categorical.from_codes(
            pd.Index(self.numbers).get_indexer(pd.Index(numbers)), pd.Index(self.names)
        )

    @property
    def is_in_sorted_order(self) -> bool:
        """Whether the numbers are those that scikit-learn would give."""
        return np.array_equal(self.numbers[np.argsort(self.names)], np.arange(len(self.names)))


def original_labels(
    X: Any, y: pd.Categorical, cost: Any, pos_label: object, taken_along: CallerLabels
) -> Original | None:
    """What the numbers in `y` stand for, where that is known and changes what the costs mean."""
    numbers = label_array(y.categories)
    if numbers.dtype.kind not in "iu":
        return None
    carried, by_callers = _from_carried(X, y), _from_callers(numbers, taken_along)
    # The callers know the labels that the user gave. Only X knows their order.
    knows_order = carried is not None and (by_callers is None or _agree(carried, by_callers))
    original = carried if knows_order else by_callers
    if original is None:
        return None
    if cost is not IN_THE_SCHEME and _goes_by_numbers(cost, pos_label, original):
        return None
    if not knows_order and original.names.dtype.kind in "OU" and _goes_by_position(cost):
        _warn(
            "scikit-learn has renumbered the labels, so a cost matrix is read in their sorted "
            f"order: {', '.join(map(str, original.names))}. Give it labels, or pass data.X."
        )
    if cost is IN_THE_SCHEME:
        return original if by_callers else None
    weights = np.bincount(y.codes[y.codes >= 0], minlength=len(numbers)).astype(np.float64)
    order = pd.Index(numbers).get_indexer(pd.Index(original.numbers))
    by_names = _stated(cost, pos_label, original.names, weights[order])
    plain = _stated(cost, pos_label, numbers, weights)
    if by_names is None:
        # The error to give is the one about the names, unless the numbers are the user's own.
        return original if by_callers or plain is None else None
    matrix, positive = by_names[0], None if by_names[1] is None else int(order[by_names[1]])
    if by_callers:
        is_same = (
            plain and plain[1] == positive and (plain[0][np.ix_(order, order)] == matrix).all()
        )
        return None if is_same else original
    if plain and plain[1] == positive:
        return None
    if pos_label is not None or _classes_named(cost) or positive is None or numbers[positive] == 1:
        return original
    if not original.is_in_sorted_order:
        return None  # The user's own numbering, in which 1 is the positive class.
    _warn(
        f"y numbers the labels of X's Dataset in sorted order, as scikit-learn does. The positive "
        f"class is taken to be {label_text(original.names[by_names[1]])!r}, which is "
        f"{numbers[positive]} here. Name it, or another, with pos_label=."
    )
    return original


def _stated(
    cost: Any, pos_label: object, labels: npt.NDArray[Any], weights: Floats
) -> tuple[Floats, int | None] | None:
    # Only a trial: what is wrong with the reading that is chosen is said when that is used.
    try:
        return stated_costs(cost, pos_label, labels, weights)
    except UsageError:
        return None


def _warn(message: str) -> None:
    warn(ModelWarning, message)


def _agree(first: Original, second: Original) -> bool:
    one, other = (
        dict(zip(each.numbers.tolist(), map(label_text, each.names), strict=True))
        for each in (first, second)
    )
    return one == other


def _goes_by_position(cost: Any) -> bool:
    if cost is IN_THE_SCHEME:
        return True
    matrix = parsed_cost(cost)
    return isinstance(matrix, CostMatrix) and matrix.labels is None


def _classes_named(cost: Any) -> list[object]:
    parsed = parsed_cost(cost)
    return list(parsed if isinstance(parsed, Mapping) else getattr(parsed, "labels", None) or ())


def _goes_by_numbers(cost: Any, pos_label: object, original: Original) -> bool:
    """Whether the user names a class by the number that it has here."""
    mentioned = {
        label_text(int(each) if isinstance(each, bool | np.bool_) else each)
        for each in (pos_label, *_classes_named(cost))
    }
    numbers, names = (set(map(label_text, labels)) for labels in (original.numbers, original.names))
    return not mentioned.isdisjoint(numbers - names)


def _from_carried(X: Any, y: pd.Categorical) -> Original | None:
    """If each number goes with one carried class in every row, it stands for that class."""
    carried = carried_classes(X)
    if carried is None or len(carried) != len(y):
        return None
    known = (carried.codes >= 0) & (y.codes >= 0)
    pairs = np.unique(np.column_stack([carried.codes, y.codes])[known], axis=0)
    if not len(pairs) == len(y.categories) == len(set(pairs[:, 0])) == len(set(pairs[:, 1])):
        return None
    return Original(
        label_array(carried.categories[pairs[:, 0]]), label_array(y.categories[pairs[:, 1]])
    )


def _from_callers(numbers: npt.NDArray[Any], taken_along: CallerLabels) -> Original | None:
    if numbers.tolist() != list(range(len(numbers))):
        return None
    fitting = (names for names in caller_labels(taken_along) if names.shape == numbers.shape)
    return next((Original(names, numbers) for names in fitting), None)
