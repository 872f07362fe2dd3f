"""A matrix without names must not follow an accident of the data."""

import re
import shlex

import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import wekacs
from tests.estimators.test_commands import run
from wekacs import CostMatrix, UsageError, Weighting

MATRIX, NAMED = "[0 1; 10 0]", "clean,buggy: [0 1; 10 0]"
TURNED = r"a missed 'buggy', the positive class, would cost only 1\. .*" + re.escape(NAMED)
QUICK = {"techniques": "weighting", "runs": 1, "folds": 2}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = ["clean", "clean", "buggy"] * 10
    frame = pd.DataFrame({"loc": [at * 7 % 11 for at in range(30)], "state": labels})
    for name, rows in (("clean_first", frame), ("buggy_first", frame[::-1])):
        rows.to_csv(f"{name}.csv", index=False)
        wekacs.write(wekacs.read(f"{name}.csv"), f"{name}.arff")


def test_every_way_to_learn_or_score_stops_at_a_turned_matrix():
    data = wekacs.read("buggy_first.csv")
    for stopped in (
        lambda: wekacs.compare(["clean_first.csv", "buggy_first.csv"], cost_matrix=MATRIX, **QUICK),
        lambda: wekacs.compare(pd.read_csv("clean_first.csv"), cost_matrix=MATRIX, **QUICK),
        lambda: Weighting(cost=MATRIX).fit(data),
        lambda: Weighting(cost=[[0, 1], [10, 0]]).fit(data.X, data.y),
        lambda: Weighting(cost=MATRIX).fit(data.X.to_numpy(), data.y.tolist()),
        lambda: wekacs.Advisor(MATRIX).fit(data),
        lambda: wekacs.cost_scorer(MATRIX)(wekacs.J48().fit(data), data.X, data.y),
        lambda: wekacs.cost_scorer(MATRIX)(GaussianNB().fit(data.X, data.y), data.X, data.y),
    ):
        with pytest.raises(UsageError, match=TURNED):
            stopped()


def test_commands_stop_and_take_the_names():
    run("train", "buggy_first.csv", "--out", "m")
    for command in ("train buggy_first.csv", "predict m clean_first.csv"):
        with pytest.raises(UsageError, match=TURNED):
            run(*shlex.split(command), "--cost-matrix", MATRIX)
    run("train", "buggy_first.csv", "--cost-matrix", NAMED, "--out", "m")
    assert wekacs.load_model("m").cost_matrix_ == CostMatrix([[0, 10], [1, 0]], ["buggy", "clean"])


def test_a_declared_order_and_evaluate_keep_wekas_meaning():
    declared = wekacs.read("buggy_first.arff")
    for given in ((declared,), (declared.X, declared.y), (declared.X.to_numpy(), declared.y)):
        assert Weighting(cost=MATRIX).fit(*given).cost_matrix_.labels == ("buggy", "clean")
    assert Weighting(cost=MATRIX).fit(wekacs.read("clean_first.csv")).pos_label_ == "buggy"
    result = wekacs.evaluate("ZeroR", "buggy_first.csv", cost_matrix=MATRIX, folds=2)
    assert result.summary["total_cost"] == 10


def test_a_study_prices_its_sets_alike(tmp_path):
    with pytest.raises(UsageError, match=r"price clean_first .* differently.*" + re.escape(NAMED)):
        wekacs.compare(["clean_first.arff", "buggy_first.arff"], cost_matrix=MATRIX, **QUICK)
    with pytest.raises(UsageError, match=r"differently\. Give cost_ratios"):
        wekacs.compare(["django-4.2", "buggy_first.arff"], cost_matrix=MATRIX, **QUICK)
    toml = tmp_path / "study.toml"
    toml.write_text(f'data = ["clean_first.csv", "buggy_first.csv"]\ncost_matrix = "{NAMED}"\n')
    folds = wekacs.compare(toml, **QUICK | {"techniques": "none", "learners": "ZeroR"}).folds
    assert folds.groupby("dataset")["tc"].sum().tolist() == [100, 100]


def test_any_labels_can_be_typed():
    matrix = CostMatrix([[0, 1], [2.5, 0]], ["[0, 5]", 'a: "b"=c'])
    assert CostMatrix.parse(matrix.to_text()) == matrix
