"""The guard that keeps every command from writing over what it reads."""

import contextlib
import os
import sys
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from wekacs.base.errors import UsageError
from wekacs.data import catalogue
from wekacs.data.catalogue.downloads import cache_folder

_STANDARD_STREAM = "-"


def refuse_overwriting(inputs: Iterable[object], outputs: Iterable[Path]) -> None:
    """Refuse an output that is an input under any name, link or catalogue name.

    Inputs that are no file, such as None, a DataFrame or an inline matrix, are passed over.
    """
    read = {identity for source in inputs for identity in _files_behind(source)}
    for path in outputs:
        if not read.isdisjoint(_identities(path)):
            raise UsageError(
                f"{path} is already an input, and would be lost. Write somewhere else."
            )


def check_outputs(inputs: Iterable[object], outputs: Iterable[Path | None]) -> None:
    """Each file that the user named as an output is no input, has its own name and has a folder."""
    named = [path for path in outputs if path is not None]
    refuse_overwriting(inputs, named)
    for at, path in enumerate(named):
        check_is_a_name(path)
        if path.resolve() in (other.resolve() for other in named[:at]):
            raise UsageError(f"{path} is already an output. Choose another file.")
        if not path.parent.is_dir():
            raise UsageError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.is_dir():
            raise UsageError(f"Cannot write {path}: it is a folder. Name a file.")
        if path.resolve().name == "study.sqlite" and path.exists():
            raise UsageError(f"{path} is a study's store, and would be lost. Choose another file.")


def check_is_a_name(path: Path) -> None:
    if str(path) == _STANDARD_STREAM:
        raise UsageError("This cannot be written to standard output. Give a name instead of -.")


def _files_behind(source: object) -> Iterator[Hashable]:
    if isinstance(source, str) and source == _STANDARD_STREAM:
        source = sys.stdin
    if isinstance(source, str | os.PathLike):
        yield from _identities(source)
        entry = catalogue.ENTRIES.get(os.fspath(source).lower())
        if entry and entry.is_at_hand():
            yield from (each for path in entry.paths() for each in _identities(path))
        if example := catalogue.weka_example(os.fspath(source)):
            yield from _identities(cache_folder() / example.name)
    elif hasattr(type(source), "fileno"):
        with contextlib.suppress(OSError, ValueError):
            yield from _by_number(os.fstat(source.fileno()))  # type: ignore[attr-defined]


def _identities(path: str | os.PathLike[str]) -> Iterator[Hashable]:
    """What a regular file is known by. A terminal or a pipe may be both read and written."""
    name = os.path.expanduser(path)  # noqa: PTH111 (Path's raises for an unknown user)
    if os.path.isfile(name):  # noqa: PTH113 (Path's raises for text as long as an inline matrix)
        yield Path(name).resolve()
        yield from _by_number(Path(name).stat())


def _by_number(status: os.stat_result) -> Iterator[Hashable]:
    # Some network and cloud drives give every file the number 0.
    if status.st_ino:
        yield status.st_dev, status.st_ino
