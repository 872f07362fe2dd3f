"""Everything that a fitted estimator knows, in one value that a model file can hold."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import numpy.typing as npt

import wekacs
from wekacs.bridge.header import Header
from wekacs.bridge.jvm import java_version, weka_version
from wekacs.bridge.packaged import Recipe
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.table import Table
from wekacs.data.kinds import Floats
from wekacs.errors import UsageError
from wekacs.estimators.inputs import Columns, Training
from wekacs.estimators.pricing import miss_factors
from wekacs.techniques import Prediction, Predictor
from wekacs.techniques.threshold import LeastCost


@dataclass(frozen=True, eq=False)
class Fitted:
    """Labels, weights, costs and `positive` are in Weka's order of labels.

    `present` marks the labels that occurred in training. `recipe` is how Weka would put the model
    together, where it can. `miss_cost` is the column of per-row costs, or True for an array.
    """

    columns: Columns
    labels: npt.NDArray[Any]
    present: npt.NDArray[np.bool_]
    predictor: Predictor
    provenance: dict[str, Any]
    class_weights: Floats | None = None
    matrix: Floats | None = None
    positive: int | None = None
    recipe: Recipe | None = None
    miss_cost: str | bool = False

    @classmethod
    def of(cls, training: Training, predictor: Predictor, **more: Any) -> Self:
        data, known = training.data, training.sample.labelled()
        provenance = {
            "wekacs": wekacs.__version__,
            "weka": weka_version(),
            "java": java_version(),
            "data": data.name,
            "data_sha256": data.fingerprint(),
            "rows": len(data),
            "identifiers": list(data.identifiers),
        }
        return cls(
            training.columns,
            training.labels,
            np.isin(np.arange(len(training.labels)), known.labels),
            predictor,
            provenance,
            known.class_weights(),
            **more,
        )

    @property
    def header(self) -> Header:
        return self.columns.header

    @property
    def cost_column(self) -> str | None:
        return self.miss_cost if isinstance(self.miss_cost, str) else None

    @property
    def class_order(self) -> npt.NDArray[np.intp]:
        """The position in `labels` of each of scikit-learn's `classes_`."""
        present = np.flatnonzero(self.present)
        try:
            return present[np.argsort(self.labels[present], kind="stable")]
        except TypeError:
            return present

    def scheme(self) -> Scheme | None:
        """The Weka class and options that train this model."""
        return None if self.recipe is None or self.miss_cost else self.recipe.scheme()

    def predict(self, table: Table, X: Any, miss_cost: Any = None) -> Prediction:
        """Weka's labels and probabilities for the `table` made from X."""
        if not isinstance(self.predictor, LeastCost) or not (
            self.miss_cost or miss_cost is not None
        ):
            return self.predictor.predict(table, table.all_rows)
        factors = miss_factors(self.cost_column, miss_cost, X, np.ones(len(table), dtype=bool))
        if factors is None:
            raise UsageError(
                "This model decides by each row's own cost. Pass predict(X, miss_cost=...), "
                "or fit it with miss_cost naming a column."
            )
        if self.positive is None:
            raise UsageError("Costs by row need a positive class. Fit with pos_label=.")
        return self.predictor.predict(table, table.all_rows, factors)
