"""Every scheme resumes, runs on Dask, and never mixes results that other rows trained."""

import contextlib
import sqlite3

import pytest
from sklearn.model_selection import KFold

import wekacs
from tests.cluster import scheduler_in, workers
from tests.validation.sets import compare, frame, release, releases, spied

SCHEMES = [
    "split",
    "bootstrap",
    "time:2+gap=1",
    "next-release:all",
    "cross-project",
    "cross-project:pairs",
    KFold(2, shuffle=True),
]


def timed():
    tables = (frame(number).assign(day=range(60)) for number in range(3))
    places = [("ant", 1), ("ant", 2), ("bee", 1)]
    return [
        release(0, *place, table, target="bugs", time="day", effort="size")
        for place, table in zip(places, tables, strict=True)
    ]


def results(validation, out, **options):
    options = {"techniques": "none,rus", "cost_ratios": 3, "runs": 2, "out": out} | options
    assert not compare(timed(), validation, "j48", **options).partial
    return (out / "folds.csv").read_bytes()


def sql(folder, query):
    with contextlib.closing(sqlite3.connect(folder / "study.sqlite")) as store, store:
        store.execute("PRAGMA foreign_keys = ON")
        return store.execute(query).fetchall()


@pytest.mark.parametrize("validation", SCHEMES, ids=str)
def test_only_what_is_missing_is_computed(validation, tmp_path):
    whole = results(validation, tmp_path)
    sql(tmp_path, "DELETE FROM cells WHERE id % 3 = 0")
    kept = sql(tmp_path, "SELECT id, plan FROM cells")
    assert wekacs.open_study(tmp_path).partial
    assert results(validation, tmp_path, jobs=2) == whole
    assert sql(tmp_path, "SELECT id, plan FROM cells WHERE plan = 1") == kept


def test_a_cluster_gives_the_same_bytes(tmp_path):
    with scheduler_in(tmp_path) as address, workers(address, tmp_path, {}):
        for at, validation in enumerate(SCHEMES):
            remote = results(validation, tmp_path / f"far{at}", scheduler=address)
            assert remote == results(validation, tmp_path / f"near{at}")


def test_another_project_changes_the_pooled_fits_and_the_old_ones_come_back(tmp_path, capsys):
    sets = releases()
    before = spied(sets[:5], "cross-project", out=tmp_path)[0].folds
    study, fits = spied(sets, "cross-project", out=tmp_path, progress=True)
    assert len(fits) == 3
    assert study.folds.equals(spied(sets, "cross-project")[0].folds)
    assert "set aside: ant1, ant2, ant3, bee1 and bee2" in capsys.readouterr().err
    assert len(study.scores("ant1", "spy", "none")) == len(sets[0])
    study, fits = spied(sets[:5], "cross-project", out=tmp_path)
    assert fits == []
    assert study.folds.equals(before)


def test_pairs_keep_their_results_under_new_numbers(tmp_path):
    sets = releases()
    spied(sets[1:], "cross-project:pairs", out=tmp_path)
    study, fits = spied(sets, "cross-project:pairs", out=tmp_path)
    # The new set trains once, and is scored by the three sets of other projects.
    assert len(fits) == 4
    assert study.folds.equals(spied(sets, "cross-project:pairs")[0].folds)


def test_another_splitter_or_time_column_is_computed_afresh(tmp_path):
    data = release(0, "ant", 1)
    compare(data, KFold(3, shuffle=True, random_state=1), out=tmp_path / "a")
    other = KFold(3, shuffle=True, random_state=2)
    assert compare(data, other, out=tmp_path / "a").folds.equals(compare(data, other).folds)
    forward, backward = (
        release(0, "ant", 1, frame(0).assign(day=days), target="bugs", time="day")
        for days in (range(60), range(60, 0, -1))
    )
    compare(forward, "time:2", out=tmp_path / "b")
    again = compare(backward, "time:2", out=tmp_path / "b")
    assert again.folds.equals(compare(backward, "time:2").folds)


@pytest.mark.parametrize(
    ("first", "second"),
    [("split:66", "split:80"), ("next-release", "next-release:all"), ("folds", "bootstrap")],
)
def test_a_folder_refuses_another_scheme(first, second, tmp_path):
    compare(timed(), first, runs=1, out=tmp_path)
    with pytest.raises(wekacs.UsageError, match="Nothing was mixed"):
        compare(timed(), second, runs=1, out=tmp_path)


def test_more_bootstrap_samples_extend_a_study(tmp_path):
    data = release(0, "ant", 1)
    spied(data, "bootstrap:2", out=tmp_path)
    study, fits = spied(data, "bootstrap:5", out=tmp_path)
    assert (len(study.folds), len(fits)) == (5, 3)


def test_another_effort_column_needs_no_refit_and_leaves_nothing_stale(tmp_path):
    data = release(0, "ant", 1)
    by_size = spied(data, "folds:2", runs=1, effort="size", out=tmp_path)[0].folds
    study, fits = spied(data, "folds:2", runs=1, effort="serial", out=tmp_path)
    assert fits == []
    assert study.folds.equals(spied(data, "folds:2", runs=1, effort="serial")[0].folds)
    assert not study.folds["popt_defects"].equals(by_size["popt_defects"])
    sql(tmp_path, "DELETE FROM score_measures")
    assert wekacs.open_study(tmp_path).folds.equals(study.folds)
