"""What the end of a file's name says that it holds."""

import re
from pathlib import PurePath

PACKINGS = (".gz", ".bz2", ".xz", ".zip")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TABLES = (".arff", ".csv", ".tsv", ".tab", ".dat", *WORKBOOKS, *PARQUET)
# What comes with a table in an archive: descriptions, pictures and scripts.
DOCUMENTS = (
    *(".md", ".rst", ".pdf", ".doc", ".docx", ".rtf", ".html", ".htm", ".tex", ".bib", ".names"),
    *(".png", ".jpg", ".jpeg", ".svg", ".py", ".r", ".ipynb", ".sh"),
)
# Formats that wekacs does not write, and whose names must not be put on CSV or ARFF.
NOT_WRITTEN = (
    *WORKBOOKS,
    *PARQUET,
    *(".json", ".jsonl", ".ndjson", ".xml", ".html", ".htm", ".yaml", ".yml", ".toml", ".md"),
    *(".xrff", ".libsvm", ".names", ".bsi", ".model", ".pkl", ".pickle", ".npy", ".npz", ".mat"),
    *(".feather", ".arrow", ".orc", ".avro", ".h5", ".hdf5", ".sqlite", ".db", ".sav", ".dta"),
    *(".rds", ".rdata", ".pdf", ".docx", ".tex", ".png", ".svg"),
    *(".tar", ".tgz", ".7z", ".rar", ".zst", ".lz4", ".lzma"),
    # Packed twice.
    *PACKINGS,
)


def without_packing(name: str) -> str:
    """`name` without .gz and its like."""
    return re.sub(rf"(?i)(?<=.)({'|'.join(map(re.escape, PACKINGS))})$", "", name)


def suffix_of(name: str) -> str:
    """The suffix that names the format, in lower case: ".csv" for a.CSV.gz."""
    return PurePath(without_packing(name)).suffix.lower()
