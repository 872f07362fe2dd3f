"""Ways to look at a study, and to cut one down."""

import contextlib
import io
import shutil
import sqlite3

from rich.console import Console

import wekacs
from wekacs.report.terminal import print_summary


def summary(study, width=80):
    text = io.StringIO()
    print_summary(study, Console(file=text, width=width))
    return text.getvalue()


def without(study, condition, folder):
    """A copy of the study as if it had stopped before the cells that meet an SQL condition."""
    (store,) = study.folder.glob("*.sqlite")
    shutil.copy(store, folder)
    with contextlib.closing(sqlite3.connect(folder / store.name)) as database, database:
        database.execute(f"DELETE FROM cells WHERE {condition}")
    return wekacs.open_study(folder)
