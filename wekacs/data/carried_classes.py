"""What a Dataset's X carries of its class in its `attrs`: the labels, but no row's own.

It is one piece of text, which pandas copies for free and can write to Parquet.
"""

import json
from typing import NamedTuple

import pandas as pd

_KEY = "wekacs_labels"


class CarriedClasses(NamedTuple):
    """The labels in their order, the number of rows of each, and whether that order is declared."""

    labels: list[str]
    sizes: list[int]
    is_declared: bool


def carry_classes(X: pd.DataFrame, y: pd.Series, is_declared: bool) -> None:
    sizes = y.value_counts(sort=False)
    X.attrs[_KEY] = json.dumps([sizes.index.tolist(), sizes.tolist(), is_declared])


def carried_classes(X: object) -> CarriedClasses | None:
    if not isinstance(X, pd.DataFrame) or _KEY not in X.attrs:
        return None
    return CarriedClasses(*json.loads(X.attrs[_KEY]))
