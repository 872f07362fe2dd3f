"""Writing a table of results in the format that its file's name says."""

import json
import math
from pathlib import Path
from typing import IO, Any

import pandas as pd

from wekacs.data.formats.csv.write import write_csv
from wekacs.data.formats.output import text_output
from wekacs.data.formats.suffixes import suffix_of
from wekacs.data.writing import write


def write_rows(rows: pd.DataFrame, destination: Path | IO[Any], form: str | None = None) -> None:
    """As `form`, or else as the name says, or else CSV. JSON is a list of objects, one a row."""
    if form is None and isinstance(destination, Path):
        form = suffix_of(destination.name).removeprefix(".")
    if form == "arff":
        write(rows.reset_index(drop=True), destination, format=form, numeric_class=True)
    elif form == "json":
        with text_output(destination, holds=".json") as stream:
            stream.write(json_text(records(rows)))
    else:
        write_csv(rows, destination, separator="\t" if form == "tsv" else ",")


def records(rows: pd.DataFrame) -> list[dict[Any, Any]]:
    """For JSON. pandas's own to_json rounds to 15 decimals, which makes small probabilities tie."""
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


def json_text(value: Any) -> str:
    return json.dumps(_storable(value), indent=1) + "\n"


def _storable(value: Any) -> Any:
    """JSON has neither dates nor infinity, so those become text."""
    if isinstance(value, dict):
        return {key: _storable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_storable(each) for each in value]
    if isinstance(value, float) and math.isinf(value):
        return json.dumps(value)
    return value.isoformat() if isinstance(value, pd.Timestamp) else value
