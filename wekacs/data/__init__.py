"""Tables in and out: Dataset, ARFF, CSV and the catalogue of public sets. No Java."""

from wekacs.data.dataset import Dataset, describe_roles
from wekacs.data.formats.csv.write import write_csv
from wekacs.data.identifiers import find_identifiers
from wekacs.data.kinds import (
    as_column,
    as_floats,
    as_frame,
    as_labels,
    as_nominal,
    kind_of,
    label_text,
)
from wekacs.data.liac import from_liac, to_liac
from wekacs.data.reading import as_dataset, read
from wekacs.data.writing import write

__all__ = [
    "Dataset",
    "as_column",
    "as_dataset",
    "as_floats",
    "as_frame",
    "as_labels",
    "as_nominal",
    "describe_roles",
    "find_identifiers",
    "from_liac",
    "kind_of",
    "label_text",
    "read",
    "to_liac",
    "write",
    "write_csv",
]
