"""A study in a process of its own, watched through its store."""

import contextlib
import sqlite3
import subprocess
import sys
import time

ARGUMENTS = ["django-4.2", "--cost-ratios", "5,20", "--runs", "3", "--folds", "5", "--no-report"]
CELLS = 9 * 2 * 3 * 5


@contextlib.contextmanager
def running(*command, **options):
    words = [sys.executable, "-m", *map(str, command)]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
    with subprocess.Popen(words, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def stored_cells(folder):
    try:
        uri = f"{(folder / 'study.sqlite').as_uri()}?mode=rw"
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
            return database.execute("SELECT count(*) FROM cells").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def wait_until(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None, "the process ended too soon"
        assert time.monotonic() < deadline
        time.sleep(0.02)
