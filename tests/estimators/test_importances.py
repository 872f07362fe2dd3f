"""`feature_importances_` means what it means in scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import wekacs
from tests.released.support import cases
from wekacs import J48, RandomForest, WekaClassifier, WekaRegressor

CLASSIFIERS = [J48(), RandomForest(10), WekaClassifier("RandomTree"), WekaClassifier("REPTree")]
REGRESSORS = [WekaRegressor(name) for name in ("RandomForest -I 10", "RandomTree", "REPTree")]


def one_signal(at):
    random = np.random.default_rng(at)
    X = random.normal(size=(300, 10))
    return X, X[:, at] + random.normal(0, 0.4, 300)


@pytest.mark.parametrize("model", CLASSIFIERS + REGRESSORS, ids=repr)
@pytest.mark.parametrize("at", [0, 4, 9])
def test_the_signal_comes_first_among_nine_columns_of_noise(model, at):
    X, y = one_signal(at)
    shares = model.fit(X, y if model in REGRESSORS else y > 0).feature_importances_
    assert shares.argmax() == at
    assert shares.sum() == pytest.approx(1)


@pytest.mark.parametrize("model", [J48(), wekacs.Weighting(RandomForest(5), 3)], ids=repr)
def test_scikit_learn_selects_the_signal(model):
    X, y = one_signal(9)
    for selector in (
        RFE(model, n_features_to_select=1, step=3),
        SelectFromModel(model, max_features=1),
    ):
        assert selector.fit(X, y > 0).get_support(indices=True).tolist() == [9]


def test_equal_trees_have_scikit_learns_figures():
    X, y = one_signal(3)
    y, weights = y + X[:, 5], 1 + np.arange(300) % 3
    for ours, theirs, target in (
        (
            WekaClassifier("RandomTree -K 10 -depth 2"),
            DecisionTreeClassifier(criterion="entropy"),
            y > 0,
        ),
        (WekaRegressor("RandomTree -K 10 -depth 2"), DecisionTreeRegressor(), y + 1000),
        (WekaRegressor("REPTree -P -L 2"), DecisionTreeRegressor(), y),
    ):
        expected = theirs.set_params(max_depth=2).fit(X, target, weights).feature_importances_
        assert np.count_nonzero(expected) > 1
        assert ours.fit(X, target, weights).feature_importances_ == pytest.approx(expected)


def test_the_class_may_come_first_and_values_be_labels_or_missing(mixed):
    X, y = mixed[0].drop(columns="changed"), mixed[1]
    last = J48().fit(X, y).feature_importances_
    frame = pd.concat([y, X.astype({"language": "category"})], axis=1)
    first = J48().fit(wekacs.Dataset(frame, target=y.name))
    assert first.feature_importances_ == pytest.approx(last)
    assert last[:2].min() > 0.1


def test_a_tree_without_a_test_has_zeros_and_other_models_none(old):
    assert J48(min_leaf=500).fit(old).feature_importances_.tolist() == [0] * 16
    for model in (WekaClassifier("NaiveBayes"), WekaClassifier("log+j48"), wekacs.AdaC2(cost=2)):
        assert not hasattr(model.fit(old), "feature_importances_")


def test_the_forests_of_earlier_releases_have_them():
    models = cases("models").values()
    forests = [case["path"] for case in models if "feature_importances_" in case["facts"]]
    assert forests
    for path in forests:
        assert wekacs.load_model(path).feature_importances_.sum() == pytest.approx(1)
