"""A fitted scikit-learn estimator as a model. Naming it does not import scikit-learn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.base.errors import WekacsError
from wekacs.data.kinds import Floats, Ints, label_text
from wekacs.data.table import Table


@dataclass(frozen=True, eq=False)
class ScikitModel:
    """A fitted estimator. `labels` are the values that a classifier knows the classes by."""

    estimator: Any
    labels: npt.NDArray[Any]

    def probabilities(self, table: Table, rows: Ints) -> Floats:
        result = np.zeros((len(rows), table.classes))
        if table.predicts_number:
            result[:, 0] = (
                np.ravel(self.estimator.predict(table.as_given(rows))) if len(rows) else 0
            )
        elif not hasattr(self.estimator, "predict_proba"):
            result[np.arange(len(rows)), self.decisions(table, rows)] = 1
        elif len(rows):
            shares = self.estimator.predict_proba(table.as_given(rows))
            result[:, self._positions(self.estimator.classes_)] = shares
        return result

    def decisions(self, table: Table, rows: Ints) -> Ints:
        return self._positions(self.estimator.predict(table.as_given(rows)) if len(rows) else [])

    def __str__(self) -> str:
        return str(self.estimator)

    def _positions(self, labels: Any) -> Ints:
        known, given = pd.Index(self.labels), pd.Index(np.ravel(labels))
        positions: Ints = known.get_indexer(given).astype(np.int32)
        if unknown := given[positions < 0].tolist():
            raise WekacsError(
                f"{type(self.estimator).__name__} gave the label {unknown[0]!r}, but the classes "
                f"are {', '.join(map(label_text, known))}."
            )
        return positions
