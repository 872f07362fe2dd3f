"""Regressors, clusterers and selectors in files, and under Weka 3.6."""

import io
import json
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import wekacs
from tests.estimators.test_commands import run
from tests.support import SHORT_LIVED_JAVA, python, weka, weka_jar
from wekacs import DataError, UsageError, WekaClusterer, WekaRegressor, WekaSelector
from wekacs.bridge.calls import java_ints
from wekacs.bridge.serialization import to_bytes
from wekacs.cli.main import app

TARGET = "halstead_effort"


@pytest.fixture
def sizes(old, new, tmp_path, monkeypatch):
    """The older release, whose last column is a number. Both releases are in files."""
    monkeypatch.chdir(tmp_path)
    wekacs.write(old.X, "old.arff")
    wekacs.write(new.X, "new.arff")
    wekacs.write(new.frame.drop(columns="class"), "named.csv")
    return wekacs.read("old.arff")


def test_predict_lists_numbers_and_wekas_errors(sizes, new):
    model = WekaRegressor("REPTree").fit(sizes)
    wekacs.save_model(model, "m.wekacs")
    said = run("predict", "m.wekacs", "named.csv", "--out", "out.csv").stderr
    rows = pd.read_csv("out.csv")
    assert list(rows.columns) == ["module", "predicted", "actual"]
    assert rows["predicted"].tolist() == pytest.approx(model.predict(new), rel=1e-12)
    printed = weka("weka.classifiers.trees.REPTree", "-t", "old.arff", "-T", "new.arff", "-v")
    for measure in ("mean absolute error", "root mean squared error"):
        ours, wekas = (re.search(rf"(?i){measure} +(\d+\.?\d*)", text) for text in (said, printed))
        assert float(ours[1]) == pytest.approx(float(wekas[1]), rel=1e-5)
    wekacs.write(new.X.drop(columns=TARGET), "bare.csv")
    assert "error" not in run("predict", "m.wekacs", "bare.csv", "--out", "out.csv").stderr
    assert list(pd.read_csv("out.csv").columns) == ["row", "predicted"]


def test_predict_lists_clusters(sizes, new):
    model = WekaClusterer().fit(sizes.frame)
    wekacs.save_model(model, "m.wekacs")
    said = run("predict", "m.wekacs", "named.csv", "--out", "out.csv").stderr
    assert pd.read_csv("out.csv")["cluster"].tolist() == model.predict(new).tolist()
    assert f"{model.predict(new).sum()} in cluster 1" in said


@pytest.mark.parametrize(
    ("estimator", "flags", "message"),
    [
        (WekaSelector(), [], "holds a selector, which chooses columns and predicts nothing"),
        (WekaRegressor(), ["--cost-ratio", "5"], "--cost-ratio needs a classifier"),
    ],
)
def test_predict_says_what_it_cannot_do(estimator, flags, message, sizes):
    wekacs.save_model(estimator.fit(sizes), "m.wekacs")
    with pytest.raises(UsageError, match=message):
        CliRunner().invoke(app, ["predict", "m.wekacs", "new.arff", *flags], catch_exceptions=False)


def test_wekas_model_files_go_both_ways(sizes, new):
    regressor, clusterer = WekaRegressor("REPTree").fit(sizes), WekaClusterer().fit(sizes.frame)
    for ours, name in [
        (regressor, "weka.classifiers.trees.REPTree"),
        (clusterer, "weka.clusterers.SimpleKMeans"),
    ]:
        weka(name, "-t", "old.arff", "-d", "theirs.model")
        loaded = wekacs.load_model("theirs.model")
        assert type(loaded) is type(ours) and (loaded.predict(new) == ours.predict(new)).all()
        wekacs.save_model(ours, "ours.model", format="weka")
        printed = weka(name, "-l", "ours.model", "-T", "new.arff", "-p", 0)
        rows = [line.split() for line in printed.splitlines() if re.match(r" *\d", line)]
        numbers = [float(row[2 if ours is regressor else 1]) for row in rows]
        assert numbers == pytest.approx(ours.predict(new), abs=1e-3)
    with pytest.raises(UsageError, match=r"no \.model file for a selector"):
        wekacs.save_model(WekaSelector().fit(sizes), "s.model", format="weka")


def test_the_explorers_clusterer_leaves_out_the_columns_that_it_ignored(sizes, new):
    ours = WekaClusterer().fit(sizes.frame.iloc[:, 1:-1])
    header = wekacs.to_instances(sizes.frame[:0]).jobject
    Path("m.model").write_bytes(to_bytes(ours.to_wrapper().jobject, header, java_ints([0, 15])))
    loaded = wekacs.load_model("m.model")
    assert loaded.feature_names_in_.tolist() == ours.feature_names_in_.tolist()
    assert (loaded.predict(new) == ours.predict(new)).all()


def changed(estimator, **changes):
    wekacs.save_model(estimator, "m.wekacs")
    content = io.BytesIO()
    with zipfile.ZipFile("m.wekacs") as old, zipfile.ZipFile(content, "w") as new:
        manifest = json.loads(old.read("model.json"))
        new.writestr("model.json", json.dumps(manifest | changes))
        for name in set(old.namelist()) - {"model.json"}:
            new.writestr(name, old.read(name))
    Path("m.wekacs").write_bytes(content.getvalue())
    return "m.wekacs"


def test_a_file_is_checked(sizes):
    regressor, selector = WekaRegressor(random_state=3).fit(sizes), WekaSelector(k=2).fit(sizes)
    for estimator in (regressor, selector):
        assert wekacs.load_model(changed(estimator)).get_params() == estimator.get_params()
    found = {"candidates": 15, "chosen": [15], "ranked": [], "merits": [], "text": ""}
    beyond = {"type": "selected", "selection": {"type": "selection", **found}, "transformer": None}
    clustering = {"type": "clustering", "model": "weka/1.ser", "clusters": None}
    of_labels = {"type": "likeliest", "model": {"type": "weka", "made": "weka/1.ser"}}
    for estimator, changes, message in [
        (regressor, {"format_version": 4}, "version 4, which is newer"),
        (regressor, {"predictor": {"type": "ranker"}}, "type 'ranker'.*Upgrade"),
        (regressor, {"predictor": clustering}, "does not hold a Weka clusterer"),
        (regressor, {"predictor": {"type": "numbers", "model": None}}, "is damaged"),
        (regressor, {"predictor": of_labels | {"defers": False}}, "is damaged"),
        (regressor, {"predictor": {"type": "python", "at": 0}}, "type 'python'"),
        (regressor, {"scheme": "weka.classifiers.misc.SerializedClassifier"}, "allow-list"),
        (selector, {"predictor": beyond}, "is damaged"),
    ]:
        with pytest.raises(DataError, match=message):
            wekacs.load_model(changed(estimator, **changes))


UNDER_3_6 = """
import json, pickle, pytest, wekacs as w
data, baskets = w.read("old.arff"), w.read("baskets.arff")
texts, both = [], data.frame.join(baskets.frame)
def use(model):
    return model.predict(both) if hasattr(model, "predict") else model.transform(both).to_numpy()
for model, given in [
    (w.WekaRegressor("M5P"), data),
    (w.WekaClusterer("SimpleKMeans -N 3"), data.frame),
    (w.WekaSelector("ChiSquaredAttributeEval", k=2), baskets),
    (w.WekaSelector("PrincipalComponents"), data.frame),
]:
    w.save_model(model.fit(given), "m.wekacs")
    for again in (w.load_model("m.wekacs"), pickle.loads(pickle.dumps(model))):
        assert (use(again) == use(model)).all()
    texts.append(model.to_text())
bayes = w.WekaClassifier("NaiveBayesUpdateable")
texts.append(bayes.partial_fit(baskets).to_text())
assert bayes.command_line().endswith("train.arff -no-cv")
assert bayes.fit(baskets).command_line().endswith("train.arff")
assert not hasattr(w.RandomForest(2).fit(baskets), "weka_importances_")
for trees in (w.RandomForest(2), w.J48()):
    assert trees.fit(w.read("django-4.2")).feature_importances_.sum() == pytest.approx(1)
assert "<b>" in w.J48().fit(baskets)._repr_html_()
with pytest.raises(w.UsageError, match="DBSCAN cannot assign new rows"):
    w.WekaClusterer("DBSCAN").fit(data.frame[:50]).predict(data.frame)
rules = [w.association_rules(baskets, name).to_json() for name in ("Apriori", "FPGrowth -C 0.3")]
print(json.dumps([texts, rules]))
"""


def test_under_weka_3_6(sizes, old):
    jar = weka_jar("3.6.14")
    baskets = (old.X.median() < old.X).iloc[:, :4].add_prefix("high_").assign(state=old.y)
    baskets = baskets[:200]
    wekacs.write(old.X[:200], "old.arff")
    wekacs.write(baskets, "baskets.arff")
    done = python(UNDER_3_6, env={"WEKACS_WEKA_JAR": jar, **SHORT_LIVED_JAVA})
    assert done.returncode == 0, done.stderr
    texts, rules = json.loads(done.stdout)
    ranker = "weka.attributeSelection.Ranker"
    commands = [
        ("classifiers.trees.M5P", "-t", "old.arff", "-no-cv"),
        ("clusterers.SimpleKMeans", "-t", "old.arff", "-N", 3),
        (
            "attributeSelection.ChiSquaredAttributeEval",
            "-i",
            "baskets.arff",
            "-s",
            f"{ranker} -N 2",
        ),
        ("attributeSelection.PrincipalComponents", "-i", "old.arff", "-s", ranker),
        ("classifiers.bayes.NaiveBayesUpdateable", "-t", "baskets.arff", "-no-cv"),
    ]
    for text, (name, *arguments) in zip(texts, commands, strict=True):
        assert text.strip() in weka(f"weka.{name}", *arguments, classpath=jar)
    for theirs, scheme in zip(rules, ("Apriori", "FPGrowth -C 0.3"), strict=True):
        assert theirs == wekacs.association_rules(baskets, scheme).to_json()
