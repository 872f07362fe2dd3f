"""A model applied to a file: one line for each row, and the measures if the file has labels."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.costs.by_row import miss_factors
from wekacs.data import Dataset
from wekacs.data.checks.columns import View
from wekacs.data.checks.identifiers import DATES, identifying
from wekacs.data.identifiers import making_room
from wekacs.data.kinds import Floats, Ints, nominal_column
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.errors import UsageError, WekacsWarning
from wekacs.measures import measure_prediction
from wekacs.models.fitted import Fitted
from wekacs.models.rules import deciding_rules
from wekacs.techniques import Prediction


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model says of each row of a file.

    `actual` is each row's label in the model's order, or -1; None if no row has one.
    """

    fitted: Fitted
    data: Dataset
    table: Table
    prediction: Prediction
    actual: Ints | None
    is_training_data: bool = False

    @classmethod
    def of(
        cls,
        fitted: Fitted,
        source: Any,
        effort: str | None = None,
        table: Table | None = None,
        **reading: Any,
    ) -> Self:
        """`table` is the data under the model's header, if the caller has that already."""
        schema, numbers = fitted.schema, (fitted.cost_column, effort)
        data = schema.conform(source, numbers=numbers, positive=fitted.positive, **reading)
        sample = Sample.under(schema, data, table)
        table, actual = sample.table, sample.labels
        known = bool((actual >= 0).any())
        is_same = known and _is_training_data(fitted, table, actual, data.weights)
        # The advice may train on several releases, whose stacked rows have one fingerprint.
        is_part = known and len(fitted.releases) > 1 and data.name in fitted.releases
        if is_same or is_part:
            warnings.warn(
                f"{data.name} is {'the data' if is_same else 'one of the releases'} that the model "
                "was trained on. The measures show how well it remembers, not how well it "
                "predicts.",
                WekacsWarning,
                stacklevel=2,
            )
        prediction = fitted.predict(table, data)
        return cls(fitted, data, table, prediction, actual if known else None, is_same or is_part)

    def rows(
        self, *, rules: bool = False, riskiest_first: bool = False, **more: Any
    ) -> pd.DataFrame:
        """Without a positive class, `probability` is that of the predicted label.

        `more` are further columns, which go last.
        """
        labels, probabilities = self.prediction
        positive, names = self.fitted.positive, self.fitted.header.target.labels
        risk = probabilities[self.table.all_rows, labels if positive is None else positive]
        added: dict[str, Any] = {"predicted": nominal_column(labels, names), "probability": risk}
        if self.actual is not None:
            added["actual"] = nominal_column(self.actual, names)
        if rules:
            added["rule"] = deciding_rules(self.fitted, self.table)
        added |= more
        listing = self._carried(added).assign(**added)
        return listing.iloc[self.riskiest_first()] if riskiest_first else listing

    def riskiest_first(self) -> npt.NDArray[np.intp]:
        """The rows: predicted positives first, and each group by falling probability."""
        (labels, probabilities), positive = self.prediction, class_to_rank_by(self.fitted)
        return np.lexsort((-probabilities[:, positive], labels != positive))

    def _carried(self, added: Collection[str]) -> pd.DataFrame:
        """The columns that tell the rows apart, under names that are not among those `added`."""
        carried = making_room(self.data.frame[list(self.data.identifiers)], added)
        if carried.columns.empty:
            carried = pd.DataFrame({"row": self.table.all_rows + 1})
        taken = {*self.data.identifiers, *added, "row"}
        # In stacked releases a file's name repeats, so reading takes it for an ordinary label.
        naming = [name for name in _naming_columns(self.data) if name not in taken]
        return pd.concat([carried, self.data.frame[naming]], axis="columns")

    def measures(self) -> pd.Series | None:
        """Without costs, every error costs 1."""
        fitted = self.fitted
        if self.actual is None:
            return None
        matrix = 1 - np.eye(len(fitted.labels)) if fitted.matrix is None else fitted.matrix
        factors = None
        if fitted.cost_column in self.data.frame.columns:
            needed = self.actual == fitted.positive
            factors = miss_factors(fitted.cost_column, None, self.data, needed)
        elif fitted.miss_cost:
            warnings.warn(
                f"The model was trained with costs by row, which {self.data.name} lacks, so here "
                "every miss costs the same.",
                WekacsWarning,
                stacklevel=2,
            )
        weights, positive = self.data.weights, fitted.positive or 0
        labels, scores = self.prediction.labels, self.prediction.probabilities[:, positive]
        return measure_prediction(self.actual, labels, scores, weights, matrix, positive, factors)


def class_to_rank_by(fitted: Fitted) -> int:
    if fitted.positive is None:
        raise UsageError("The model has no positive class to rank by. Name it with --positive.")
    return fitted.positive


def _naming_columns(data: Dataset) -> list[str]:
    """The columns that help to tell the rows apart, though reading did not set them aside."""
    return [name for name, what in identifying(View(data)).items() if what != DATES]


def _is_training_data(fitted: Fitted, table: Table, actual: Ints, weights: Floats) -> bool:
    header = fitted.header
    if len(table) != fitted.provenance.get("rows") or header.class_index is None:
        return False
    frame = table.decoded(table.all_rows)
    classes = pd.Series(nominal_column(actual, header.target.labels))
    frame.insert(header.class_index, header.target.name, classes)
    as_trained = Dataset(
        frame,
        weights,
        target=header.target.name,
        identifiers=(),
        date_formats={each.name: each.date_format for each in header.columns if each.date_format},
        column_weights={each.name: each.weight for each in header.columns},
        sparse_rows=table.sparse_rows,
    )
    return bool(as_trained.fingerprint() == fitted.provenance.get("data_sha256"))
