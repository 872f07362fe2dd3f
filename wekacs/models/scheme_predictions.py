"""A regressor or a clusterer applied to a file: one line for each row, and a summary."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from wekacs.bridge.clusterers import clusters
from wekacs.bridge.regressors import predicted_numbers
from wekacs.data import Dataset
from wekacs.data.identifiers import making_room
from wekacs.data.kinds import Floats
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.errors import DataError, WekacsWarning
from wekacs.models.fitted_schemes import FittedScheme


def listed_predictions(
    fitted: FittedScheme, source: str, **reading: Any
) -> tuple[pd.DataFrame, list[str]]:
    """The rows to write, and the lines to print."""
    data = fitted.schema.conform(source, **reading)
    try:
        table = Table.of(fitted.header, data.frame, data.sparse_rows)
        added, lines = (
            _clustered(fitted, table)
            if fitted.kind == "clusterer"
            else _regressed(fitted, table, data, data.target)
        )
    except DataError as error:
        raise DataError(f"{data.name}: {error}") from None
    carried = making_room(data.frame[list(data.identifiers)], added)
    if carried.columns.empty:
        carried = pd.DataFrame({"row": table.all_rows + 1})
    return carried.assign(**added), lines


def _clustered(fitted: FittedScheme, table: Table) -> tuple[dict[str, Any], list[str]]:
    found = clusters(fitted.trained, table)
    sizes = [
        f"{size} in {'no cluster' if cluster < 0 else f'cluster {cluster}'}"
        for cluster, size in zip(*np.unique(found, return_counts=True), strict=True)
    ]
    return {"cluster": found}, [f"Assigned {len(found)} rows: {', '.join(sizes) or 'none'}."]


def _regressed(
    fitted: FittedScheme, table: Table, data: Dataset, target: str
) -> tuple[dict[str, Any], list[str]]:
    column, predicted = fitted.header.target, predicted_numbers(fitted.trained, table)
    lines = [f"Predicted {column.name} for {len(table)} rows."]
    if target not in data.frame.columns or data.frame[target].isna().all():
        return {"predicted": predicted}, lines
    actual = column.encode(data.frame[target])
    if Sample.whole(table, actual, data.weights).fingerprint() == fitted.provenance.get(
        "data_sha256"
    ):
        warnings.warn(
            f"{data.name} is the data that the model was trained on. The errors show how well it "
            "remembers, not how well it predicts.",
            WekacsWarning,
            stacklevel=2,
        )
    return {"predicted": predicted, "actual": actual}, lines + _errors(
        predicted - actual, data.weights
    )


def _errors(errors: Floats, weights: Floats) -> list[str]:
    known = ~np.isnan(errors)
    if not weights[known].any():
        return []
    absolute = np.average(np.abs(errors[known]), weights=weights[known])
    squared = np.average(errors[known] ** 2, weights=weights[known])
    return [f"Mean absolute error {absolute:.6g}, root mean squared error {np.sqrt(squared):.6g}."]
