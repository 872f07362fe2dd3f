"""Tables in and out: Dataset, ARFF, CSV and the catalogue of public sets. No Java."""

from wekacs.data.classes import choose_positive, explain_positive
from wekacs.data.csv_write import write_csv
from wekacs.data.dataset import Dataset
from wekacs.data.files import replacing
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
from wekacs.data.reading import as_dataset, read

__all__ = [
    "Dataset",
    "as_column",
    "as_dataset",
    "as_floats",
    "as_frame",
    "as_labels",
    "as_nominal",
    "choose_positive",
    "explain_positive",
    "find_identifiers",
    "kind_of",
    "label_text",
    "read",
    "replacing",
    "write_csv",
]
