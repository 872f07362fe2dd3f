"""Opening a study's SQLite file in today's format, and its errors in plain words."""

import contextlib
import sqlite3
import weakref
from collections.abc import Iterator
from pathlib import Path

from wekacs.base.errors import DataError, SetupWarning, UsageError, WekacsError, warn
from wekacs.base.option_names import option
from wekacs.study.store import layout
from wekacs.study.store.packing import DamagedError, unpacking
from wekacs.upgrade.stores import upgrade_store

FILE_NAME = "study.sqlite"

_QUIET_SECONDS, _LOCK_WAIT_SECONDS = 5, 300
# How SQLite reports a full disk or quota. Its other I/O errors are about locks and reading.
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC", "SQLITE_IOERR_TRUNCATE")


class Database:
    """The store in a folder. Reading never changes it: an old one is upgraded in a private copy."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._upgraded_copy: sqlite3.Connection | None = None

    def format_on_disk(self) -> int:
        with self._explaining(), self._connected(to_write=False) as file:
            return self._checked_format(file)

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explaining():
            if self._upgraded_copy is None:
                with self._connected(to_write=False) as file:
                    if self._checked_format(file) == layout.FORMAT:
                        yield file
                        return
                    self._upgraded_copy = self._upgrade_copy_of(file)
            yield self._upgraded_copy

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A store is made or upgraded with the caller's first commit, and else not at all."""
        with self._explaining(), self._connected(to_write=True) as file:
            self._bring_up_to_date(file)
            yield file

    @contextlib.contextmanager
    def _connected(self, to_write: bool) -> Iterator[sqlite3.Connection]:
        if not (to_write or self._path.is_file()):
            raise no_study(self._path.parent)
        # The default rollback journal keeps it one file, and works on a network drive.
        with contextlib.closing(sqlite3.connect(self._path, timeout=_QUIET_SECONDS)) as file:
            _expect_to_wait(file, self._path, to_write)
            file.execute("PRAGMA foreign_keys = ON")
            if not to_write and _is_empty(file):
                raise no_study(self._path.parent)
            yield file

    def _upgrade_copy_of(self, file: sqlite3.Connection) -> sqlite3.Connection:
        # SQLite keeps a database without a name in a temporary file, which even a crash removes.
        copy = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, copy.close)
        # Left to take the lock itself, a backup would wait for it without end.
        file.executescript("BEGIN; PRAGMA schema_version")
        file.backup(copy)
        file.rollback()
        with copy:
            self._bring_up_to_date(copy)
        return copy

    def _bring_up_to_date(self, database: sqlite3.Connection) -> None:
        """Begins a transaction, so that no other process sees or repeats a part of this."""
        database.execute("BEGIN IMMEDIATE")
        is_new = _is_empty(database)
        if is_new or self._checked_format(database) < layout.FORMAT:
            for statement in layout.STATEMENTS:
                database.execute(statement)
            if not is_new:
                with unpacking():
                    upgrade_store(database)

    def _checked_format(self, database: sqlite3.Connection) -> int:
        if database.execute("PRAGMA application_id").fetchone()[0] != layout.APPLICATION_ID:
            raise UsageError(f"{self._path} is not a wekacs study store.")
        number: int = database.execute("PRAGMA user_version").fetchone()[0]
        if number > layout.FORMAT:
            raise UsageError(
                f"{self._path} has format {number}, and this wekacs reads up to {layout.FORMAT}. "
                "Upgrade wekacs."
            )
        return number

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise WekacsError(_explained(error, self._path)) from None
        except DamagedError:
            raise DataError(
                f"{self._path} is damaged: its stored scores cannot be read. "
                f"Restore it from a copy, or run the study again with another {option('out')}."
            ) from None


def no_study(folder: Path) -> UsageError:
    return UsageError(f"{folder} holds no study. `wekacs compare DATA --out DIR` makes one.")


def _is_empty(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


def _expect_to_wait(database: sqlite3.Connection, path: Path, to_write: bool) -> None:
    """Say so if the store is locked now, since a silent wait looks like a hang."""
    try:
        database.executescript("BEGIN IMMEDIATE; END" if to_write else "PRAGMA schema_version")
    except sqlite3.OperationalError as error:
        # Any other trouble shows again at the first real statement.
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            minutes = _LOCK_WAIT_SECONDS // 60
            message = f"Another program has locked {path}. Waiting up to {minutes} minutes for it."
            warn(SetupWarning, message)
    database.execute(f"PRAGMA busy_timeout = {1000 * _LOCK_WAIT_SECONDS}")


def _explained(error: sqlite3.DatabaseError, path: Path) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name in _NO_ROOM:
        return (
            f"Cannot write to {path}: {error}. The results so far are safe; "
            "make room on the disk and run the same command again."
        )
    if name.startswith("SQLITE_BUSY"):
        return (
            f"Another program keeps {path} locked. The results so far are safe; "
            "close that program and run the same command again."
        )
    if name.startswith("SQLITE_IOERR") and name.endswith("LOCK"):
        return (
            f"Cannot lock {path}. Some network drives have no file locks: "
            "keep the study's folder on a local disk."
        )
    return f"Cannot use the study store {path}: {error}."
