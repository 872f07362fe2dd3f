"""Importances, the wrapper's objects, and trees in a notebook."""

import re

import numpy as np
import pandas as pd
import pytest
import sklearn

import wekacs
from tests.support import weka

NASTY = "<script>alert('$x$')</script>"


def test_wekas_importances_are_the_printed_ones(old, tmp_path):
    data = wekacs.Dataset(old.X.join(old.y)[["loc", "class", *old.X.columns[1:]]], target="class")
    wekacs.write(data, tmp_path / "old.arff")
    options = ["-I", 5, "-attribute-importance", "-num-decimal-places", 6, "-c", 2, "-no-cv"]
    printed = weka("weka.classifiers.trees.RandomForest", "-t", tmp_path / "old.arff", *options)
    expected = {name: float(mean) for mean, name in re.findall(r"(\S+) +\( *\d+\)  (\w+)", printed)}
    forest = wekacs.RandomForest(5).fit(data)
    ours = dict(zip(forest.feature_names_in_, forest.weka_importances_, strict=True))
    assert ours == pytest.approx(expected, abs=1e-6)
    assert "importance" not in forest.to_text() + forest.scheme_
    assert "Attribute importance" in wekacs.RandomForest(5, importance=True).fit(data).to_text()
    wekacs.save_model(forest, tmp_path / "m.wekacs")
    assert wekacs.load_model(tmp_path / "m.wekacs").weka_importances_.tolist() == [*ours.values()]


def test_only_a_single_forest_has_wekas_importances(old):
    forest, X = wekacs.RandomForest(3), old.X
    for model in (wekacs.RUS(forest, 3), wekacs.Weighting(forest, 3), wekacs.Threshold(forest, 3)):
        assert model.fit(old).weka_importances_.shape == (16,)
    assert (
        wekacs.WekaRegressor("RandomForest -I 3").fit(X, np.arange(len(X))).weka_importances_.min()
        > 0
    )
    for model in (wekacs.J48().fit(old), wekacs.AdaC2(forest, 2, n_estimators=2).fit(old), forest):
        assert not hasattr(model, "weka_importances_")


def test_estimators_take_instances(old, new):
    train, test = wekacs.to_instances(old), wekacs.to_instances(new)
    by_row = wekacs.Threshold(cost=0.05, miss_cost="loc")
    for model in (wekacs.J48(), wekacs.RUS(cost=5), by_row, wekacs.WekaClusterer()):
        assert (model.fit(train).predict(test) == model.fit(old).predict(new)).all()
    for step in (wekacs.WekaSelector(), wekacs.WekaFilter("supervised.attribute.Discretize")):
        assert step.fit(train).transform(test).X.equals(step.fit(old).transform(new).X)
        assert step.fit_transform(train).X.equals(step.fit_transform(old).X)
    with pytest.raises(wekacs.DataError, match="Pass it alone"):
        wekacs.J48().fit(train, old.y)
    numbers = wekacs.to_instances(old.X)
    numbers.no_class()
    assert wekacs.WekaClusterer().fit(numbers).n_features_in_ == 16


def test_the_wrappers_objects_predict_as_ours_and_are_copies(old):
    rows = wekacs.to_instances(old.take(slice(40)), learned_only=True)
    for model in (wekacs.J48(), wekacs.Threshold(cost=9), wekacs.AdaC2(cost=2, n_estimators=2)):
        theirs, expected = model.fit(old).to_wrapper(), model.predict(old)
        labels = [rows.class_attribute.value(int(theirs.classify_instance(row))) for row in rows]
        assert labels == expected[:40].tolist() and theirs.header.equal_headers(rows) is None
        theirs.build_classifier(rows)
        assert (model.predict(old) == expected).all()
    numbers = wekacs.to_instances(old.X[:40])
    regressor = wekacs.WekaRegressor("M5P").fit(numbers)
    theirs = regressor.to_wrapper()
    assert [*map(theirs.classify_instance, numbers)] == regressor.predict(numbers).tolist()
    numbers.no_class()
    clusterer = wekacs.WekaClusterer().fit(numbers)
    assert [*map(clusterer.to_wrapper().cluster_instance, numbers)] == clusterer.labels_.tolist()


def shown(model):
    html = model._repr_mimebundle_()["text/html"]
    assert html == model._repr_html_()
    return html


def test_a_tree_shows_every_test_and_what_each_leaf_predicts(mixed):
    model = wekacs.Threshold(wekacs.J48(min_leaf=15), cost={"faulty": 9}).fit(*mixed)
    html, rules = shown(model), model.rules()
    assert re.findall("<b>(.*?)</b>", html) == rules["predicted"].tolist()
    tests = {test for rule in rules["rule"] for test in rule.split(" and ")}
    assert all(test.replace("<", "&lt;").replace(">", "&gt;") in html for test in tests)
    assert "{} / {}".format(*mixed[1].value_counts(sort=False)) in html


@pytest.mark.parametrize("scheme", ["J48", "REPTree", "RandomTree", "DecisionStump", "LMT", "M5P"])
def test_users_text_stays_text(scheme):
    X = pd.DataFrame({NASTY: [NASTY, "b"] * 20})
    if scheme == "M5P":
        model = wekacs.WekaRegressor(scheme).fit(X, [0, 9] * 20)
    else:
        model = wekacs.WekaClassifier(scheme).fit(X, pd.Series([NASTY, "b"] * 20, name=NASTY + "y"))
    html = shown(model)
    assert "&lt;script&gt;" in html and "<script" not in html and "mathjax_ignore" in html


def test_a_large_tree_shows_its_top():
    random = np.random.default_rng(0)
    model = wekacs.WekaClassifier("RandomTree").fit(
        random.random((900, 2)), random.random(900) < 0.5
    )
    html = shown(model)
    assert 20 < html.count("<tr>") <= 201 and "Only the top is shown" in html
    hidden = sum(map(int, re.findall(r"<i>(\d+) leaves", html)))
    assert hidden + html.count("<b>") == len(model.rules())


def test_other_models_show_as_scikit_learns_do(old):
    for model in (wekacs.J48(), wekacs.RandomForest(2).fit(old), wekacs.WekaRegressor()):
        assert "sk-estimator" in model._repr_mimebundle_()["text/html"]
        assert "sk-estimator" in model._repr_html_()
    with sklearn.config_context(display="text"):
        assert wekacs.J48().fit(old)._repr_mimebundle_() == {"text/plain": "J48()"}
