"""A store that is damaged or locked gets one message that says which."""

import contextlib
import os
import shutil
import sqlite3
import sys
import threading
import warnings
import zlib
from pathlib import Path

import pytest

import wekacs
from tests.support import cli
from wekacs.study.store import database, packing


@pytest.fixture
def store(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("store-v1") / "study.sqlite", tmp_path))


def overwrite(store, table, column, value):
    with contextlib.closing(sqlite3.connect(store)) as connection, connection:
        connection.execute(f"UPDATE {table} SET {column} = ?", (value,))


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("scores", "scores", b"not zlib"),
        ("scores", "scores", None),
        ("scores", "scores", zlib.compress(b"\xff\x00\x00\x00")),
        ("scores", "scores", zlib.compress(bytes(4))),
        ("test_rows", "rows", "text"),
        ("datasets", "weights", packing.pack([1], packing.NUMBERS)),
    ],
    ids=["garbled", "null", "cut", "no rows", "text", "too few"],
)
def test_a_damaged_blob(store, table, column, value):
    overwrite(store, table, column, value)
    with pytest.raises(wekacs.DataError, match=r"study\.sqlite is damaged"):
        wekacs.open_study(store.parent).scores("django-4.2", "j48", "rus", 5)


def test_the_report_of_a_damaged_store(store):
    overwrite(store, "scores", "scores", b"not zlib")
    done = cli("report", store.parent)
    assert done.returncode == 2
    assert done.stderr.startswith(f"Error: {store} is damaged")
    assert done.stderr.count("\n") == 1


def test_a_store_that_another_program_has_locked(store, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0)
    monkeypatch.setattr(database, "_QUIET_SECONDS", 0)
    with contextlib.closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with (
            pytest.warns(wekacs.WekacsWarning, match="Waiting"),
            pytest.raises(wekacs.WekacsError, match=r"Another program keeps .* locked"),
        ):
            wekacs.open_study(store.parent)


def test_a_study_waits_for_a_lock_that_passes(store, monkeypatch):
    monkeypatch.setattr(database, "_QUIET_SECONDS", 0)
    with contextlib.closing(sqlite3.connect(store, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            # Only the warning that we wait ends the other's lock.
            warnings.showwarning = lambda *_: threading.Timer(0.2, other.rollback).start()
            with database.Database(store.parent).writing() as ours:
                ours.commit()
        assert other.execute("PRAGMA user_version").fetchone() == (3,)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_lock_that_the_system_refuses_is_not_a_full_disk(store):
    with (
        pytest.raises(wekacs.WekacsError, match=r"Cannot lock .* local disk"),
        database.Database(store.parent).writing() as connection,
    ):
        connection.commit()
        (held,) = (each for each in Path("/proc/self/fd").iterdir() if each.resolve() == store)
        # The system gives no write lock on a file that is open only for reading.
        with store.open("rb") as read_only:
            os.dup2(read_only.fileno(), int(held.name))
        connection.execute("DELETE FROM failures")
