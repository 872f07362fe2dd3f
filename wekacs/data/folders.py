"""A folder as the data files in it."""

import os
from pathlib import Path

from wekacs.base.errors import DataError
from wekacs.data import catalogue
from wekacs.data.formats.suffixes import TABLES, suffix_of

# Hidden files, and the lock file of an open workbook.
_NOT_DATA = (".", "~$")


def is_folder(source: object) -> bool:
    """A name in the catalogue stays that name, whatever folders there are: ./kc1 is the folder."""
    if not isinstance(source, str | os.PathLike):
        return False
    is_catalogued = isinstance(source, str) and (
        source in catalogue.ENTRIES or catalogue.names(source) or catalogue.weka_example(source)
    )
    return not is_catalogued and os.path.isdir(_expanded(source))  # noqa: PTH112 (long text)


def data_files(folder: str | os.PathLike[str]) -> list[str]:
    """The tables directly in `folder`, by name."""
    try:
        entries = sorted(Path(_expanded(folder)).iterdir())
    except OSError as error:
        raise DataError(f"{os.fspath(folder)}: {error.strerror}.") from None
    files = [
        str(path)
        for path in entries
        if suffix_of(path.name) in TABLES and not path.name.startswith(_NOT_DATA) and path.is_file()
    ]
    if not files:
        raise DataError(
            f"The folder {os.fspath(folder)} holds no data file, such as .arff or .csv. "
            "Folders inside it are not searched."
        )
    return files


def _expanded(path: str | os.PathLike[str]) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 (Path's raises for an unknown user)
