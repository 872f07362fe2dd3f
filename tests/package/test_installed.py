"""The zip, installed into an empty Weka home and run from Weka's own command line."""

import functools
import io
import re

import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.package.conftest import Installed
from tests.package.tables import (
    FILTERS,
    META,
    TECHNIQUE_CLASSES,
    TREE_CLASSES,
    awkward_with,
    trained,
)
from tests.support import EXPECTED, built_set, cli, weka_jar
from wekacs.bridge.install.plugin import write_package
from wekacs.bridge.jvm import java_class
from wekacs.bridge.transfer import java_table
from wekacs.data.sample import Sample
from wekacs.learners.fast import FastForest

J48_FAST, FOREST_FAST, _ = TREE_CLASSES
RATIO = ["-cost-ratio", "10", "-positive", "fp"]
UNIFORM = ["-start", "uniform"]
FILTERED = [f"{META}FilteredClassifier", "-F"]
RUNS = [
    ("j48", "adacost", [f"{META}AdaCost", *RATIO]),
    ("j48", "adac2", [f"{META}AdaC2", *UNIFORM, "-cost-matrix", "[0 1; 10 0]"]),
    ("j48", "csb2", [f"{META}CSB2", *UNIFORM, *RATIO]),
    ("j48", "rus", [f"{META}CostRatioUndersampling", "-cost-ratio", "10"]),
    ("j48", "balanced", [f"{META}ClassBalancedWeighting", *RATIO]),
    ("j48", "rus", [*FILTERED, f"{FILTERS}CostRatioSubsample -cost-ratio 10"]),
    ("j48", "balanced", [*FILTERED, f"{FILTERS}ClassBalancedWeights -cost-ratio 10"]),
    ("j48", "none", [J48_FAST]),
    ("rf100", "none", [FOREST_FAST]),
    ("rf100", "adacost-signed", [f"{META}AdaCost", "-signed", *RATIO, "-W", FOREST_FAST]),
]


def assert_expected_counts(weka, learner, technique, command):
    rows = pd.read_csv(EXPECTED / f"{learner}.csv").query(
        "dataset == 'cm1' and technique == @technique and cost_ratio == 10 and run == 1"
    )
    name, *options = command
    printed = weka.run(name, "-t", built_set("cm1"), "-x", len(rows), "-o", "-v", *options)
    matrix = re.findall(r"^ *(\d+) +(\d+) \|", printed, re.MULTILINE)
    assert [int(count) for row in matrix for count in row] == list(
        rows[["tn", "fp", "fn", "tp"]].sum()
    )


@pytest.mark.parametrize(("learner", "technique", "command"), RUNS)
def test_the_expected_counts(installed, learner, technique, command):
    assert_expected_counts(installed, learner, technique, command)


def test_on_the_stable_weka(archive, tmp_path):
    stable = Installed(tmp_path, weka_jar("3.8.6")).install(archive)
    assert_expected_counts(stable, "j48", "csb2", [f"{META}CSB2", *UNIFORM, *RATIO, "-W", J48_FAST])


@functools.cache
def check_classifier(installed, name):
    # This tool does not load packages, so it needs the installed jar on its class path.
    jar = installed.home / "packages" / "wekacs" / "wekacs.jar"
    report = installed.java("weka.classifiers.CheckClassifier", "-W", name, also=[jar])
    return [line for line in report.splitlines() if "..." in line]


@pytest.mark.parametrize("name", TECHNIQUE_CLASSES + TREE_CLASSES)
def test_check_classifier_answers_as_for_the_stock_learner(installed, name):
    stock = name.removesuffix("Fast") if name in TREE_CLASSES else "weka.classifiers.trees.J48"
    answers = check_classifier(installed, name)
    assert "serialVersionUID...yes" in answers
    assert answers == check_classifier(installed, stock)


@pytest.mark.parametrize(
    ("name", "learner", "fast"),
    [("csb2+confidence", "j48", None), ("rus", "RandomForest -I 7", FastForest(7, 3))],
)
def test_an_assembled_model_loads_in_weka(installed, tmp_path, name, learner, fast):
    data = awkward_with(3, missing_classes=False)
    sample = Sample.of(data)
    predictor, recipe = trained(name, learner, sample, fit_with=fast)
    whole = recipe.assemble(sample.table, predictor.models, getattr(predictor, "votes", ()))
    model, arff = tmp_path / "exported.model", tmp_path / "rows.arff"
    parts = [whole.classifier, java_table(sample.table).header()]
    java_class("weka.core.SerializationHelper").writeAll(str(model), parts)
    wekacs.write(data, arff)

    output = "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 14"
    class_name = recipe.scheme().class_name
    printed = installed.run(class_name, "-l", model, "-T", arff, "-classifications", output)
    lines = "\n".join(line for line in printed.splitlines() if line[:1].isdigit())
    found = pd.read_csv(io.StringIO(lines.replace("*", "")), header=None).iloc[:, -3:]
    expected = predictor.predict(sample.table, sample.rows).probabilities
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)


def test_install_makes_the_home_and_replaces_an_older_package(tmp_path):
    home = tmp_path / "new" / "weka home"
    stale = home / "packages" / "wekacs" / "old.jar"
    for _ in range(2):
        done = cli("plugin", "install", env={"WEKA_HOME": home, "PATH": ""})
        assert (done.returncode, done.stderr) == (0, "")
        assert str(stale.parent) in done.stdout
        assert not stale.exists()
        stale.touch()
    stale.unlink()
    assert_expected_counts(Installed(home), *RUNS[3])


def test_install_reports_a_failure(tmp_path):
    (tmp_path / "packages").mkdir()
    (tmp_path / "packages" / "wekacs").write_text("a file in the way")
    done = cli("plugin", "install", env={"WEKA_HOME": tmp_path})
    assert done.returncode == 2
    assert done.stderr.startswith("Error: Weka could not install") and done.stderr.count("\n") == 1


def test_build_is_repeatable(archive, tmp_path):
    write_package(tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == archive.read_bytes()


def test_build_refuses_a_bad_path(tmp_path):
    with pytest.raises(wekacs.UsageError, match=r"ends in \.zip"):
        write_package(tmp_path / "wekacs.jar")
    with pytest.raises(FileNotFoundError):
        write_package(tmp_path / "absent" / "wekacs.zip")
    assert not list(tmp_path.iterdir())
