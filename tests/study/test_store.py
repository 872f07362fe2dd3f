import contextlib
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import wekacs
from tests.made_up import write_arff
from wekacs.learners import WekaLearner
from wekacs.learners.fast import FastModel
from wekacs.study.store import packing

VERSION_1 = Path(__file__).with_name("store-v1")
SMALL = {"techniques": "none,rus", "cost_ratios": 5, "runs": 1, "folds": 3, "report": False}


def compare(data, out=None, **options):
    return wekacs.compare(data, out=out, **{**SMALL, **options})


def sql(folder, statement):
    with contextlib.closing(sqlite3.connect(folder / "study.sqlite")) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture
def data(tmp_path):
    return write_arff(tmp_path / "data.arff")


def test_a_wider_plan_computes_only_what_is_missing(data, tmp_path):
    out = tmp_path / "out"
    compare(data, out)
    compare(data, out)
    other = write_arff(tmp_path / "other.arff", seed=1)
    wider = {"techniques": "weighting,none,rus", "cost_ratios": [2, 5.0], "runs": 2}
    compare([other, data], out, **wider)
    assert sql(out, "SELECT plan, count(*) FROM cells GROUP BY plan") == [(1, 6), (3, 72 - 6)]
    fresh = compare([other, data], **wider)
    assert (out / "folds.csv").read_bytes() == (fresh.folder / "folds.csv").read_bytes()
    narrower = compare(data, out)
    assert (len(narrower.folds), narrower.partial) == (6, False)
    assert sql(out, "SELECT count(*) FROM cells") == [(72,)]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"folds": 4}, "3 folds, but this study has 4 folds"),
        ({"seed": 2}, "seed 1, but this study has seed 2"),
        ({"positive": "no"}, "'yes' as the positive class"),
        ({"ignore": "noise"}, "the data has changed or is read otherwise"),
    ],
)
def test_unlike_results_are_never_mixed(data, tmp_path, change, words):
    compare(data, tmp_path / "out")
    before = (tmp_path / "out" / "study.sqlite").read_bytes()
    with pytest.raises(wekacs.UsageError, match=words):
        compare(data, tmp_path / "out", **change)
    assert (tmp_path / "out" / "study.sqlite").read_bytes() == before


def test_a_changed_file_is_refused_and_a_moved_one_resumes(data, tmp_path):
    out = tmp_path / "out"
    compare(data, out)
    (tmp_path / "moved").mkdir()
    moved = shutil.copy(data, tmp_path / "moved")
    assert compare(moved, out).datasets["dataset"].tolist() == ["data"]
    assert sql(out, "SELECT count(*) FROM cells") == [(6,)]
    write_arff(Path(moved), seed=9)
    with pytest.raises(wekacs.UsageError, match="the data has changed"):
        compare(moved, out)


def test_two_sets_with_one_stem_stay_apart(tmp_path):
    files = []
    for seed, folder in enumerate("ab"):
        (tmp_path / folder).mkdir()
        files.append(write_arff(tmp_path / folder / "data.arff", seed=seed))
    assert compare(files).datasets["dataset"].tolist() == ["a/data", "b/data"]
    alone = compare(files[0], tmp_path / "out").folds
    both = compare(files[::-1], tmp_path / "out").folds
    assert both["dataset"].unique().tolist() == ["b/data", "data"]
    pd.testing.assert_frame_equal(both[both["dataset"] == "data"].reset_index(drop=True), alone)


def test_scores_give_back_the_counts_and_the_auc(data):
    study = compare(data, learners="rf100")
    scores = study.scores("data", "rf100", "rus", 5)
    assert sorted(scores["row"]) == np.flatnonzero(wekacs.read(data).y.notna()).tolist()
    for row in study.folds.query("technique == 'rus'").itertuples():
        fold = scores[scores["fold"] == row.fold]
        assert (fold["positive"] & fold["flagged"]).sum() == row.tp
        assert roc_auc_score(fold["positive"], fold["score"]) == pytest.approx(row.auc)


@pytest.mark.parametrize("distinct", [0, 1, 128, 129, 32768, 32769])
def test_scores_are_stored_exactly(distinct):
    random = np.random.default_rng(distinct)
    scores, flags = random.random(distinct), random.random(distinct) < 0.5
    flags[scores == scores.max(initial=0)] = True
    again = packing.unpack_scores(packing.pack_scores(scores, flags))
    np.testing.assert_array_equal(again, (scores, flags))


def test_a_failing_cell_is_recorded_and_the_others_finish(data):
    with pytest.warns(wekacs.WekacsWarning, match="6 of 12 evaluations failed"):
        study = compare(data, learners="j48,j48 -C 7")
    assert study.partial
    assert set(study.folds["learner"]) == {"j48"}
    assert set(study.failures["learner"]) == {"j48 -C 7"}
    assert "Confidence" in study.failures["message"][0]


def test_the_fast_engine_runs_only_where_it_is_known_to_be_exact(data):
    learners = "j48,J48 -C 0.25 -M 2,j48 -U,rf100 -I 5,rf100 -I 6,rf100 -I 5 -depth 3"
    study = compare(data, learners=f"{learners},j48 -M 0,rf100 -I 5 -B")
    assert dict(sql(study.folder, "SELECT DISTINCT learner, engine FROM cells")) == {
        "j48": "fast",
        "J48 -C 0.25 -M 2": "fast",
        "j48 -U": "fast",
        "j48 -M 0": "weka",
        "rf100 -I 5": "fast",
        "rf100 -I 6": "fast",
        "rf100 -I 5 -depth 3": "fast",
        "rf100 -I 5 -B": "weka",
    }
    assert study.fits_checked >= 3


def test_one_differing_bit_stops_the_study(data, tmp_path, monkeypatch):
    exact = FastModel.probabilities
    monkeypatch.setattr(FastModel, "probabilities", lambda *given: np.nextafter(exact(*given), 2))
    with pytest.raises(wekacs.WekacsError, match=r'where Weka gives .* engine="weka"'):
        compare(data, tmp_path)
    assert sql(tmp_path, "SELECT count(*) FROM cells") == [(0,)]
    assert sql(tmp_path, "SELECT count(*) FROM scores") == [(0,)]
    assert not compare(data, tmp_path, engine="weka").partial


def test_a_large_forest_is_checked_by_its_first_trees(data, monkeypatch):
    stock_fits, fit = [], WekaLearner.fit
    monkeypatch.setattr(
        WekaLearner, "fit", lambda own, *given: stock_fits.append(own.create()) or fit(own, *given)
    )
    study = compare(data, learners="rf100 -I 3000", techniques="none", seed=5)
    assert study.fits_checked == len(stock_fits) == 1
    assert (stock_fits[0].getNumIterations() < 3000, stock_fits[0].getSeed()) == (True, 5)
    exact = FastModel.probabilities
    monkeypatch.setattr(FastModel, "probabilities", lambda *given: np.nextafter(exact(*given), 2))
    with pytest.raises(wekacs.WekacsError, match="where Weka gives"):
        compare(data, learners="rf100 -I 3000", techniques="none")


def test_a_version_1_store_opens_whole_and_resumes(tmp_path):
    shutil.copy(VERSION_1 / "study.sqlite", tmp_path)
    study = wekacs.open_study(tmp_path)
    assert study.provenance["weka"] == "3.9.7"
    released = (VERSION_1 / "folds.csv").read_bytes().splitlines()
    # Columns that came later go last.
    for line, old in zip(study.write_folds().read_bytes().splitlines(), released, strict=True):
        assert line.startswith(old + b",")
    scores = study.scores("django-4.2", "j48", "rus", 5)
    assert sorted(scores["effort"]) == sorted(wekacs.read("django-4.2").frame["loc"])
    compare("django-4.2", tmp_path, runs=2)
    assert sql(tmp_path, "SELECT plan, count(*) FROM cells GROUP BY plan") == [(1, 6), (2, 6)]


def test_a_store_that_cannot_be_used_says_why(tmp_path):
    with pytest.raises(wekacs.UsageError, match="holds no study"):
        wekacs.open_study(tmp_path)
    shutil.copy(VERSION_1 / "study.sqlite", tmp_path)
    sql(tmp_path, "PRAGMA user_version = 99")
    with pytest.raises(wekacs.UsageError, match=r"format 99.*Upgrade"):
        wekacs.open_study(tmp_path)
    (tmp_path / "study.sqlite").write_text("not a database, but long enough to have a header" * 9)
    with pytest.raises(wekacs.WekacsError, match="Cannot use the study store"):
        wekacs.open_study(tmp_path)
