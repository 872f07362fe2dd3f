"""A scikit-learn classifier as the learner inside a technique."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn import get_config
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample, Table
from wekacs.costs.arithmetic import Ints
from wekacs.data import label_text
from wekacs.data.kinds import Floats
from wekacs.errors import WekacsWarning
from wekacs.estimators.inputs import GivenTable


@dataclass(frozen=True, eq=False)
class ScikitModel:
    estimator: Any
    labels: npt.NDArray[Any]

    def probabilities(self, table: Table, rows: Ints) -> Floats:
        result = np.zeros((len(rows), table.classes))
        if not len(rows):
            return result
        X, position = _given_rows(table, rows), pd.Index(self.labels).get_indexer
        if hasattr(self.estimator, "predict_proba"):
            result[:, position(self.estimator.classes_)] = self.estimator.predict_proba(X)
        else:
            result[np.arange(len(rows)), position(self.estimator.predict(X))] = 1
        return result

    def __str__(self) -> str:
        return str(self.estimator)


@dataclass(frozen=True, eq=False)
class ScikitLearner(Learner):
    """It sees the user's own columns and labels. `seed` fills each random_state that is None."""

    estimator: Any
    labels: npt.NDArray[Any]
    seed: int

    @property
    def takes_weights(self) -> bool:
        return _weight_argument(self.estimator) is not None

    @property
    def takes_seed(self) -> bool:
        return bool(self._seeds())

    def fit(self, sample: Sample, seed: int | None = None) -> ScikitModel:
        open_seeds = [
            name for name, own in self._seeds().items() if own is None or seed is not None
        ]
        chosen = (self.seed if seed is None else seed) % 2**31
        estimator = clone(self.estimator).set_params(**dict.fromkeys(open_seeds, chosen))
        if len(np.unique(sample.labels)) == 1:
            # MetaCost can relabel every row alike, and many classifiers refuse a single class.
            estimator = DummyClassifier()
        weights = {}
        if (argument := _weight_argument(estimator)) and (sample.weights != 1).any():
            weights[argument] = sample.weights
        elif not sample.has_equal_weights():
            warnings.warn(
                f"{type(estimator).__name__} takes no row weights and ignores them.",
                WekacsWarning,
                stacklevel=2,
            )
        estimator.fit(_given_rows(sample.table, sample.rows), self.labels[sample.labels], **weights)
        return ScikitModel(estimator, self.labels)

    def _seeds(self) -> dict[str, Any]:
        arguments = self.estimator.get_params().items()
        return {name: value for name, value in arguments if name.split("__")[-1] == "random_state"}


def _weight_argument(estimator: Any) -> str | None:
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        inner = _weight_argument(last)
        return inner and (inner if get_config()["enable_metadata_routing"] else f"{name}__{inner}")
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _given_rows(table: Table, rows: Ints) -> Any:
    assert isinstance(table, GivenTable)
    if not isinstance(table.given, pd.DataFrame):
        return table.given[rows]
    by_text = {label_text(name): name for name in table.given.columns}
    return table.given[[by_text[column.name] for column in table.header.features]].iloc[rows]
