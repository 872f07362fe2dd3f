"""Pastes that the real Explorer makes. scripts/sweep_replay.py has many more."""

import json
import re

import pytest

import wekacs
from tests.replay.explorer import pastes
from tests.replay.mangling import MANGLINGS
from tests.replay.support import (
    BAYES,
    BOTH,
    COLUMNS,
    J48,
    LINEAR,
    META,
    RANKED,
    ROWS,
    SAME,
    SELECT,
    SUPERVISED,
    changed,
    replay,
)
from tests.support import raw_file
from wekacs.bridge.install.settings import Settings
from wekacs.replay.paste import read_run, runs_in

CPU = {"data": "machine-cpu.arff", "scheme": LINEAR}
WEIGHTED = f'{META}.CostSensitiveClassifier -- -cost-matrix "[0 5.5; 1 0]" -W {J48} -- -M 5'
RUNS = {
    "nested": {
        "scheme": f"{META}.FilteredClassifier -F {json.dumps(BOTH)} -W {WEIGHTED}",
        "filters": [
            f"{SUPERVISED}.attribute.Discretize -K",
            f"{SELECT} {RANKED.replace('-N 3', '-N 8')}",
        ],
        "costs": "[0 5; 1 0]",
    },
    "chain": {
        "filters": [
            f'{ROWS}.SubsetByExpression -E "ATT1 - 60 < 0"',
            f"{COLUMNS}.NumericTransform -R 1 -M log",
            f"{COLUMNS}.MergeInfrequentNominalValues",
            BOTH,
        ]
    },
    "nested filter": {"filters": [f"{SUPERVISED}.attribute.PartitionMembership"]},
    "components": {"filters": [f"{COLUMNS}.PrincipalComponents -R 0.6"]},
    "weights": {"filters": [f"{SUPERVISED}.instance.ClassBalancer"], "tick": ["OutputEntropyBut"]},
    "in order": {"split": 72.5, "tick": ["PreserveOrderBut"], "predictions": "CSV -p 1"},
    "training": {"on_training": True, "predictions": "PlainText -distribution"},
    "gains": {"costs": "[-1 0.25; 12 0]"},
    "other class": {"target": "STEROID", "predictions": "PlainText"},
    "regression": CPU | {"split": 66, "predictions": "PlainText"},
    "other number": CPU | {"target": "MMAX", "scheme": "weka.classifiers.lazy.IBk"},
    "no class": CPU | {"scheme": J48, "filters": [f"{COLUMNS}.Discretize"], "filter_class": -1},
    "csv": {
        "data": "ant.csv",
        "filters": [f"{COLUMNS}.Remove -R 1-3", f"{COLUMNS}.NumericToNominal -R last"],
    },
}
ASKING = {
    "seed": {"seed": 42},
    "test": {"data": "spect-train.arff", "test": "spect-test.arff", "target": "F3"},
    "catalogue": {"data": "mdp-cm1.arff", "scheme": BAYES},
    "folds' models": {"tick": ["OutputModelsForTrainingSplitsBut"]},
    "refused": {"filters": [f"{COLUMNS}.AddCluster"]},
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """By name: the paste, and its data."""
    ant = tmp_path_factory.mktemp("data") / "ant.csv"
    # Weka refuses PROMISE's two columns of one name.
    ant.write_text(raw_file("ant-1.3.csv").read_text().replace("name", "project", 1))
    usual = {"scheme": J48, "data": "hepatitis.arff", "folds": 3}
    runs = [usual | each for each in (RUNS | ASKING).values()]
    for run in runs:
        for key in run.keys() & {"data", "test"}:
            run[key] = ant if run[key] == ant.name else raw_file(run[key])
    texts = pastes(Settings().class_path(), runs)
    return {
        name: (text, run["data"])
        for name, text, run in zip(RUNS | ASKING, texts, runs, strict=True)
    }


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.filterwarnings("ignore::wekacs.WekacsWarning")
def test_it_replays_and_so_does_its_python(made, name):
    paste, data = made[name]
    done = replay(paste, data)
    assert (done.status, SAME in done.text) == (0, True), done.text
    assert ("the predictions" in done.text) == ("predictions" in RUNS[name])
    names = {}
    exec(done.python, names)
    assert re.search("Relative absolute error.*", paste)[0] in names["result"].to_text()


@pytest.mark.parametrize("mangling", MANGLINGS)
def test_mangling_changes_nothing(made, mangling):
    for paste, data in (made["nested"], made["chain"]):
        text = MANGLINGS[mangling](paste)
        (clean,), (mangled,) = (map(read_run, runs_in(each, "")) for each in (paste, text))
        assert mangled.figures.summary == clean.figures.summary
        assert mangled.figures.matrix == clean.figures.matrix
        # The clean run is replayed above.
        if mangled != clean:
            done = replay(text, data)
            assert (done.status, SAME in done.text) == (0, True), done.text
            assert "the class details (24 figures) and the model" in done.text


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("gains", r"Total Cost +"), ("nested", r"Total Cost +"), ("regression", r"\n +3 +")],
)
def test_a_changed_cost_or_prediction_differs(made, name, pattern):
    paste, data = made[name]
    found = re.search(pattern, paste)[0]
    done = replay(changed(paste, found, f"{found}1"), data)
    assert done.status == 1
    assert re.search(r"1 of \d+ differs", done.text)


def test_what_was_guessed_is_said(made):
    assert "point to 'STEROID'" in replay(*made["other class"]).text
    assert '"Preserve order"' in replay(*made["in order"]).text


def test_another_seed_must_be_given(made):
    done = replay(*made["seed"])
    assert (done.status, "give it with --seed" in done.text) == (1, True)
    assert replay(*made["seed"], "--seed", 42).status == 0


def test_a_supplied_test_set_must_be_given(made):
    paste, data = made["test"]
    assert "supplied test set of 187 rows" in replay(paste, data).text
    assert replay(paste, data, "--test", raw_file("spect-test.arff")).status == 0
    assert replay(paste, data, "--test", data) == (
        2,
        "spect-train.arff is not the test set of the paste: it has 80 rows, and the paste 187.",
    )
    assert "takes no --test" in replay(*made["seed"], "--test", data).text


def test_the_catalogue_has_the_right_one_of_several_with_a_relation(made):
    done = replay(made["catalogue"][0])
    assert done.status == 0
    assert "The data is mdp-cm1, from the catalogue." in done.text


def test_the_models_of_the_folds_are_said_to_be_left_out(made):
    done = replay(*made["folds' models"])
    assert (done.status, "not all of the paste" in done.text) == (0, True)


def test_a_class_off_the_allow_list_runs_when_trusted(made):
    assert "AddCluster, which is not on the allow-list" in replay(*made["refused"]).text
    assert replay(*made["refused"], "--trust").status == 0


def test_a_csv_file_of_the_same_rows_serves(made, tmp_path):
    paste, data = made["regression"]
    wekacs.read(data).frame.to_csv(tmp_path / "cpu.csv", index=False)
    assert replay(paste, tmp_path / "cpu.csv").status == 0
