"""X, y and sample_weight for the estimators whose target is a number, or that have none."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from wekacs.bridge.instances import has_class, is_instances
from wekacs.data import Dataset, kind_of
from wekacs.data.dataset import unused_name
from wekacs.data.header import ClassAs
from wekacs.data.kinds import Floats
from wekacs.data.roles import By
from wekacs.data.sample import Sample
from wekacs.errors import DataError, WekacsWarning
from wekacs.estimators.conversion import (
    as_table,
    check_alone,
    checked_numbers,
    checked_targets,
    has_names,
    learnable,
    unwrapped_data,
)
from wekacs.models.fitted import Columns


@dataclass(frozen=True, eq=False)
class Given:
    """The rows to train on, and the data that they came from."""

    data: Dataset
    sample: Sample
    columns: Columns

    @classmethod
    def of(cls, data: Dataset, class_as: ClassAs, named: bool) -> Self:
        sample = Sample.of(data, class_as)
        return cls(data, sample, Columns(sample.table.header, named))


def without_target(X: Any, sample_weight: Any, strings: bool) -> Given:
    """A Dataset's class is left out, as is that of Instances which have one."""
    data = unwrapped_data(X)
    if not isinstance(data, Dataset):
        data = _dataset(learnable(as_table(X), strings), sample_weight)
        return Given.of(data, "feature", has_names(X))
    check_alone(None, sample_weight)
    if is_instances(X) and not has_class(X):
        return Given.of(data, "feature", True)
    if data.roles.target.by == By.CHECK and kind_of(data.frame[data.target]) == "numeric":
        warnings.warn(
            f"The last column, {data.target!r}, is taken for the class and left out. To use "
            "every column, pass data.frame.",
            WekacsWarning,
            stacklevel=2,
        )
    return Given.of(data, "left out", True)


def with_numeric_target(X: Any, y: Any, sample_weight: Any, strings: bool) -> Given:
    """A Dataset's count of defects stays a count."""
    data = unwrapped_data(X)
    if isinstance(data, Dataset):
        check_alone(y, sample_weight)
        checked_numbers(data.frame[data.target], f"Column {data.target!r}")
        return Given.of(data, "number", True)
    frame = learnable(as_table(X), strings)
    targets = checked_targets(y, len(frame))
    target = _free_name(frame, targets, y)
    data = _dataset(frame.assign(**{target: targets}), sample_weight)
    return Given.of(data, "number", has_names(X))


def _free_name(frame: pd.DataFrame, targets: Floats, y: Any) -> str:
    name = y.columns[0] if isinstance(y, pd.DataFrame) else getattr(y, "name", None)
    target = "target" if name is None else str(name)
    if name is not None and target in frame.columns:
        given = frame[target]
        if kind_of(given) == "numeric" and np.array_equal(given, targets, equal_nan=True):
            raise DataError(f"X still holds the target column {target!r}. Drop it.")
        warnings.warn(
            f"Column {target!r} has y's name, yet is learned from. Drop it if y was made from it.",
            WekacsWarning,
            stacklevel=2,
        )
    return unused_name(target, frame.columns)


def _dataset(frame: pd.DataFrame, weights: Any) -> Dataset:
    return Dataset(frame, None if weights is None else np.asarray(weights), identifiers=())
