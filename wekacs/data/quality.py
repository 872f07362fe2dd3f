"""What to know about a table before trusting a result on it."""

import numpy as np
import pandas as pd

from wekacs.base.errors import DataError, DataWarning, warn
from wekacs.data.dataset import Dataset
from wekacs.data.kinds import Ints, Mask, as_floats

# In public sets at most 47% of the positive rows have a twin. After oversampling nearly all do.
_MOST_ROWS = 0.5
_FEW_ROWS = 10


def twin_groups(data: Dataset) -> Ints:
    """A number for each row, from 0 up, which rows share if their metrics and label are equal."""
    rows = _groups_and_labels(data).groupby(["group", "label"], sort=False, dropna=False)
    return np.asarray(rows.ngroup(), np.int32)


def looks_oversampled(data: Dataset, is_positive: Mask) -> bool:
    """Whether most positive rows have an identical twin, and not because most of all rows do.

    Rows of a few coarse columns repeat in every class, and will repeat in new data too.
    """
    groups = twin_groups(data)
    has_twin = np.bincount(groups)[groups] > 1
    others = has_twin[~is_positive & data.frame[data.target].notna().to_numpy()]
    if np.count_nonzero(is_positive) < _FEW_ROWS or not len(others):
        return False
    return bool(has_twin[is_positive].mean() > _MOST_ROWS >= others.mean())


def duplicate_rows(data: Dataset) -> Mask:
    """The rows that repeat an earlier row's metrics and label. Identifiers do not count."""
    return _groups_and_labels(data).duplicated().to_numpy()


def conflicting_rows(data: Dataset) -> Mask:
    """The rows whose metrics also occur with another label."""
    rows = _groups_and_labels(data)
    labels_met = rows.groupby("group")["label"].transform("nunique")
    return ((labels_met > 1) & rows["label"].notna()).to_numpy()


def constant_columns(data: Dataset) -> list[str]:
    return [str(name) for name, column in data.X.items() if column.nunique() <= 1]


def without_leaks(data: Dataset, duplicates: bool, conflicts: bool) -> Dataset:
    """`data` without duplicate rows, conflicting rows, both or neither."""
    for wanted, find, what in [
        (conflicts, conflicting_rows, "with equal metrics but different labels"),
        (duplicates, duplicate_rows, "that repeat an earlier row"),
    ]:
        if wanted and (dropped := find(data)).any():
            message = f"{data.name}: dropped {dropped.sum()} of {len(data)} rows {what}."
            warn(DataWarning, message)
            data = data.take(~dropped)
    return data


def _groups_and_labels(data: Dataset) -> pd.DataFrame:
    """Rows with equal metrics get the same group. Missing equals missing."""
    group = np.zeros(len(data), dtype=np.int64)
    for _, column in data.X.items():
        codes, distinct = pd.factorize(as_floats(column), use_na_sentinel=False)
        group = pd.factorize(group * len(distinct) + codes)[0]
    return pd.DataFrame({"group": group, "label": as_floats(_labels(data))})


def _labels(data: Dataset) -> pd.Series:
    """The classes, or the target as it is where it cannot be a class."""
    try:
        return data.y
    except DataError:
        return data.frame[data.target]
