"""The estimators against the expected counts and Weka's own command line."""

import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict, cross_val_score

import wekacs
from tests.estimators.weka_itself import weka_predictions
from tests.support import EXPECTED, built_set
from wekacs import J48, WekaKFold
from wekacs.bridge.install.settings import Settings

WITH_PACKAGE = ":".join(Settings().class_path())


def expected(name, technique, ratio):
    folds = pd.read_csv(EXPECTED / "j48.csv")
    chosen = "dataset == @name and technique == @technique and cost_ratio == @ratio and run == 1"
    rows = folds.query(chosen)
    assert len(rows) == 10
    return rows


@pytest.mark.parametrize(
    ("name", "technique", "model"),
    [
        ("cm1", "none", J48()),
        ("kc3", "none", J48()),
        ("cm1", "weighting", wekacs.Weighting(J48(), 10)),
        ("kc3", "weighting", wekacs.Weighting(J48(), 10)),
        ("cm1", "threshold", wekacs.Threshold(J48(), 10)),
        ("cm1", "rus", wekacs.RUS(J48(), 10)),
        ("cm1", "metacost", wekacs.MetaCost(J48(), 10)),
        ("cm1", "adac2", wekacs.AdaC2(J48(), 10, start="uniform")),
        ("cm1", "csb2", wekacs.CSB2(J48(), 10, start="uniform")),
        ("cm1", "adacost-signed", wekacs.AdaCost(J48(), 10, signed=True)),
    ],
)
def test_cross_val_predict_gives_the_expected_counts(name, technique, model):
    data = wekacs.read(built_set(name))
    predicted = cross_val_predict(model, data.X, data.y, cv=WekaKFold(10))
    counts = [
        confusion_matrix(data.y[test], predicted[test], labels=["fp", "nfp"]).ravel().tolist()
        for _, test in WekaKFold(10).split(data.X, data.y)
    ]
    assert counts == expected(name, technique, 10)[["tp", "fn", "fp", "tn"]].to_numpy().tolist()


def test_the_scorer_gives_each_folds_cost():
    data, folds = wekacs.read(built_set("cm1")), expected("cm1", "rus", 10)
    scores = cross_val_score(
        wekacs.RUS(cost=10), data.X, data.y, cv=WekaKFold(), scoring=wekacs.cost_scorer(10)
    )
    rows = folds[["tp", "fn", "fp", "tn"]].sum(axis=1)
    assert scores == pytest.approx(-(folds.fp + 10 * folds.fn) / rows)


def test_a_repeat_is_the_next_seed(old):
    both = [test.tolist() for _, test in WekaKFold(3, n_repeats=2).split(old.X, old.y)]
    second = [test.tolist() for _, test in WekaKFold(3, random_state=2).split(old.X, old.y)]
    assert both[3:] == second != both[:3]


@pytest.mark.parametrize(
    "model",
    [
        J48(laplace=True, binary_splits=True, confidence_factor=0.1, subtree_raising=False),
        wekacs.RandomForest(7, max_depth=4, bag_percent=80, random_state=3),
        wekacs.WekaClassifier(
            'FilteredClassifier -F "weka.filters.unsupervised.attribute.Remove -R 5" '
            "-W weka.classifiers.bayes.NaiveBayes -- -K"
        ),
        wekacs.CSB2(wekacs.J48(min_leaf=9), 4, start="cost", confidence=True, n_estimators=4),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_command_line_makes_the_same_model(model, mixed, tmp_path):
    X, y = mixed
    weights = 1 + np.arange(len(y)) % 3
    file = tmp_path / "a file.arff"
    frame = X.astype({"language": "category"}).assign(state=y)
    wekacs.write(wekacs.Dataset(frame, weights), file)
    model.fit(X, y, sample_weight=weights)
    words = shlex.split(model.command_line(file))
    labels, probabilities = weka_predictions(*words, test_file=file, classpath=WITH_PACKAGE)
    assert model.predict(X).tolist() == labels
    assert model.classes_.tolist() == ["faulty", "sound"]
    assert model.predict_proba(X) == pytest.approx(probabilities[:, ::-1], abs=1e-12)


def test_a_dataset_keeps_its_class_position_and_sparse_rows(old, tmp_path):
    frame = old.X.iloc[:, :6].copy()
    frame.insert(2, "class", old.y)
    file = tmp_path / "sparse.arff"
    wekacs.write(frame, file, sparse=True)
    data = wekacs.read(file, target="class")
    model = wekacs.RandomForest(5).fit(data)
    _, probabilities = weka_predictions(*shlex.split(model.command_line(file)), test_file=file)
    assert model.predict_proba(data) == pytest.approx(probabilities[:, ::-1], abs=1e-12)
