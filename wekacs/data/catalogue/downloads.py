"""The public raw files: where they are kept, and fetching them from their pinned addresses."""

import csv
import functools
import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from wekacs.base.errors import DataError

WEKA_EXAMPLES = ("iris", "diabetes", "vote", "machine-cpu")


@dataclass(frozen=True)
class RawFile:
    name: str
    sha256: str
    size: int
    url: str
    credit: str


@functools.cache
def raw_files() -> dict[str, RawFile]:
    with Path(__file__).with_name("sources.tsv").open(encoding="utf-8", newline="") as table:
        return {
            row["file"]: RawFile(
                row["file"], row["sha256"], int(row["bytes"]), row["url"], row["credit"]
            )
            for row in csv.DictReader(table, delimiter="\t")
        }


def weka_example(name: str) -> RawFile | None:
    """One of the files that Weka's tutorials use. It is read by name, but is in no group."""
    return raw_files()[f"{name.lower()}.arff"] if name.lower() in WEKA_EXAMPLES else None


def cache_folder() -> Path:
    if folder := os.environ.get("WEKACS_DATA"):
        return Path(folder).expanduser().absolute()
    return platformdirs.user_cache_path("wekacs")


def is_cached(file: RawFile) -> bool:
    path = cache_folder() / file.name
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256


def seems_cached(file: RawFile) -> bool:
    path = cache_folder() / file.name
    return path.is_file() and path.stat().st_size == file.size


def fetch(file: RawFile) -> Path:
    """The path of `file`, which is downloaded unless a true copy is there."""
    path = cache_folder() / file.name
    if is_cached(file):
        return path
    import pooch

    from wekacs.data.catalogue.transfer import TransferError, download

    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        pooch.retrieve(
            file.url, f"sha256:{file.sha256}", file.name, path.parent, downloader=download
        )
    except (TransferError, OSError, ValueError) as error:
        changed = f" {path} is there but has been changed." if path.exists() else ""
        raise DataError(
            f"Could not fetch {file.name}: {_reason(error)}.{changed} Download {file.url} "
            f"and save it, unchanged, as {path} (WEKACS_DATA names the folder)."
        ) from None
    finally:
        logger.setLevel(level)
    return path


def _reason(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"the folder cannot be written to ({error.strerror or 'permission denied'})"
    if isinstance(error, ValueError):
        return "what was downloaded has the wrong SHA-256 checksum"
    return str(error)
