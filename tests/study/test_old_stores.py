"""A store of an earlier format is upgraded whole or not at all, and only to run a study in it."""

import contextlib
import pickle
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import wekacs
from tests.study.test_store import VERSION_1, compare, sql
from wekacs.study.store import database
from wekacs.upgrade import stores

DATA = "django-4.2"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "old")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def layout(folder):
    names = sql(folder, "SELECT name, type FROM sqlite_master")
    return {name: sql(folder, f"PRAGMA {kind}_info({name})") for name, kind in names}


def test_reading_changes_nothing_and_needs_no_right_to_write(old):
    before = contents(old)
    (old / "study.sqlite").chmod(0o444)
    old.chmod(0o555)
    try:
        study = wekacs.open_study(old)
        assert (len(study.folds), study.provenance["format"]) == (6, "1")
        assert len(study.scores(DATA, "j48", "rus")) == len(wekacs.read(DATA))
    finally:
        old.chmod(0o755)
    assert contents(old) == before


def test_a_report_leaves_the_store_as_it_is(old):
    before = (old / "study.sqlite").read_bytes()
    assert wekacs.write_report(old).is_file()
    assert (old / "study.sqlite").read_bytes() == before


def test_an_upgraded_store_is_like_a_new_one(old, tmp_path):
    new = compare(DATA, tmp_path / "new").folder
    assert compare(DATA, old).provenance["format"] == "3"
    assert sql(old, "SELECT DISTINCT plan FROM cells") == [(1,)]
    assert layout(old) == layout(new)
    for table in ("split_sizes", "names", "datasets"):
        assert set(sql(old, f"SELECT * FROM {table}")) == set(sql(new, f"SELECT * FROM {table}"))
    assert (old / "folds.csv").read_bytes() == (new / "folds.csv").read_bytes()


def test_a_study_that_is_refused_upgrades_nothing(old):
    before = (old / "study.sqlite").read_bytes()
    with pytest.raises(wekacs.UsageError, match="Nothing was mixed"):
        compare(DATA, old, seed=2)
    assert (old / "study.sqlite").read_bytes() == before


def test_a_crash_in_the_upgrade_leaves_the_old_store(old):
    before, folds = layout(old), wekacs.open_study(old).folds
    crash = f"""
import os, pathlib
from wekacs.study.store.database import Database
with Database(pathlib.Path({str(old)!r})).writing() as connection:
    # More than SQLite keeps in memory, so that the file itself has been changed.
    connection.execute("INSERT INTO defect_counts VALUES ('large', zeroblob(10000000))")
    os._exit(7)
"""
    assert subprocess.run([sys.executable, "-c", crash], check=False).returncode == 7
    assert (old / "study.sqlite-journal").exists()
    assert wekacs.open_study(old).folds.equals(folds)
    assert (layout(old), sql(old, "PRAGMA user_version")) == (before, [(1,)])


def test_of_several_that_open_it_at_once_one_upgrades_it(old, monkeypatch):
    folds, upgraded = wekacs.open_study(old).folds, []

    def upgrade(connection):
        upgraded.append(connection.execute("PRAGMA database_list").fetchone()[2])
        stores.upgrade_store(connection)

    def read_then_write(_):
        assert wekacs.open_study(old).folds.equals(folds)
        with database.Database(old).writing() as connection:
            connection.commit()

    monkeypatch.setattr(database, "upgrade_store", upgrade)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read_then_write, range(4)))
    assert [file for file in upgraded if file] == [str(old / "study.sqlite")]
    assert wekacs.open_study(old).folds.equals(folds)


def test_an_open_study_outlasts_the_upgrade_and_a_pickle(old):
    study = wekacs.open_study(old)
    pickled = pickle.dumps(study)
    compare(DATA, old, runs=2)
    for each in (study, pickle.loads(pickled)):
        assert len(each.folds) == 6
        assert set(each.scores(DATA, "j48", "rus")["run"]) == {1}


def test_a_study_that_an_earlier_release_pickled(old):
    state = pickle.dumps({"folder": old, "_cells": None}, protocol=0).removesuffix(b".")
    study = pickle.loads(b"cwekacs.study.results\nStudy\n)\x81" + state + b"b.")
    assert type(study) is wekacs.Study
    assert study.folds.equals(wekacs.open_study(old).folds)


def test_a_set_whose_name_kept_its_suffix_resumes(old, tmp_path):
    with contextlib.closing(sqlite3.connect(old / "study.sqlite")) as store, store:
        for table in ("datasets", "cells", "test_rows"):
            store.execute(f"UPDATE {table} SET dataset = 'keel.dat'")
        store.execute("UPDATE datasets SET stem = dataset")
        store.execute("UPDATE plans SET sets = replace(sets, ?, 'keel.dat')", (DATA,))
    wekacs.write(wekacs.read(DATA), tmp_path / "keel.arff")
    study = compare((tmp_path / "keel.arff").rename(tmp_path / "keel.dat"), old)
    assert list(study.datasets["dataset"]) == ["keel.dat"]
    assert sql(old, "SELECT DISTINCT plan FROM cells") == [(1,)]
