"""SMOTE and metaCost, installed from Maven's jars, against stock Weka with those jars."""

import json
import os
import re
import shutil

import pytest

import wekacs
from tests.cluster import scheduler_in, workers
from tests.fetching.repository import package_zip, renamed_zero_r, serving
from tests.made_up import J48, confusion_in, counts_of, summed_counts, weka_confusion
from tests.support import (
    SHORT_LIVED_JAVA,
    WRAPPER_JARS,
    cli,
    maven_jar,
    python,
    raw_file,
    smote_jar,
)
from wekacs.bridge.install import installing

SMOTE = "weka.filters.supervised.instance.SMOTE"
FILTERED = 'FilteredClassifier -F "SMOTE -P 200" -W J48'
METACOST = 'MetaCost -I 3 -cost-matrix "[0 1; 5 0]" -W J48'
STUDY = {
    "learners": [FILTERED],
    "techniques": "none",
    "folds": 4,
    "cost_ratios": 2,
    "runs": 1,
    "report": False,
}
OUTSIDER = "org.example.trees.OwnLearner"


@pytest.fixture(scope="module", autouse=True)
def _short_lived_javas():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SHORT_LIVED_JAVA.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="module")
def data():
    return raw_file("diabetes.arff")


@pytest.fixture(scope="module")
def stock(data):
    """The confusion matrices of Weka's own command line."""
    jars = [WRAPPER_JARS / "*", smote_jar(), maven_jar("metaCost-1.0.3.jar")]
    meta = "weka.classifiers.meta."
    commands = {
        FILTERED: [f"{meta}FilteredClassifier", "-F", f"{SMOTE} -P 200"],
        METACOST: [f"{meta}MetaCost", "-I", 3, "-cost-matrix", "[0 1; 5 0]"],
    }
    classpath = os.pathsep.join(map(str, jars))
    return {
        learner: weka_confusion(data, *command, "-W", J48, classpath=classpath)
        for learner, command in commands.items()
    }


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The variable for a home with both packages, and two jars of a user's own."""
    folder = tmp_path_factory.mktemp("packages")
    (folder / "own.jar").write_bytes(renamed_zero_r(OUTSIDER))
    needy = renamed_zero_r("weka.classifiers.rules.Needy", "org.example.library.MissingBaseType")
    (folder / "needy.jar").write_bytes(needy)
    with serving() as repository, pytest.MonkeyPatch.context() as patch:
        for name, value in {**repository.variables, "WEKACS_JARS": str(folder / "jars")}.items():
            patch.setenv(name, value)
        own = [str(folder / name) for name in ("own.jar", "needy.jar")]
        installing.install(["SMOTE", "metaCost", *own], folder / "home")
    return {"WEKACS_HOME": str(folder / "home")}


@pytest.fixture(scope="module")
def scheduler(home, tmp_path_factory):
    """Its one worker has the packages of `home`."""
    folder = tmp_path_factory.mktemp("cluster")
    with scheduler_in(folder) as address, workers(address, folder, home):
        yield address


@pytest.fixture
def newer_home(tmp_path):
    (tmp_path / "new.zip").write_bytes(package_zip("SMOTE", "1.0.4", jar=smote_jar().read_bytes()))
    installing.install([str(tmp_path / "new.zip")], tmp_path / "home")
    return {"WEKACS_HOME": tmp_path / "home"}


@pytest.mark.parametrize("is_wekas_home", [False, True])
def test_nested_by_short_name_under_wekacs_weka(data, stock, home, is_wekas_home, tmp_path):
    variables = home
    if is_wekas_home:
        # Weka prints a trace for a package that it cannot load, and goes on.
        theirs = shutil.copytree(home["WEKACS_HOME"], tmp_path / "wekafiles")
        (theirs / "packages" / "own" / "lib" / "damaged.jar").write_text("no jar")
        variables = {"WEKACS_PACKAGES": theirs}
    scheme = ["FilteredClassifier", "-t", data, "-x", 4, "-F", "SMOTE -P 200", "-W", "J48"]
    done = cli("weka", *scheme, env=variables)
    assert done.returncode == 0, done.stderr[:500]
    assert ("ZipException" in done.stderr, "wekacs:" in done.stderr) == (is_wekas_home, False)
    assert confusion_in(done.stdout).tolist() == stock[FILTERED].tolist()


EVERYWHERE = f"""
import json, os, pickle
from pathlib import Path
import wekacs as w
from typer.testing import CliRunner
from wekacs.cli.main import app

path, learners = os.environ["DATA"], {[FILTERED, METACOST]!r}
data = w.read(path)
seen = {{each: w.evaluate(each, path, folds=4).confusion.values.tolist() for each in learners}}
small = dict(cost_ratios=2, runs=1, report=False)
w.compare(path, learners=learners, techniques="none", folds=4, out="study", **small)
w.compare(path, techniques=["smote", "metacost"], folds=2, out="plain", **small)
w.compare(path, out="dask", scheduler=os.environ["SCHEDULER"], **{STUDY!r})
for name, learner in [("own", "OwnLearner"), ("meta", learners[1]), ("smote", learners[0])]:
    model = w.WekaClassifier(learner).fit(data)
    w.save_model(model, name + ".wekacs")
    Path(name + ".pickle").write_bytes(pickle.dumps(model))
    for again in (w.load_model(name + ".wekacs"), pickle.loads(pickle.dumps(model))):
        assert (again.predict_proba(data) == model.predict_proba(data)).all()
seen["listed"] = CliRunner().invoke(app, ["schemes", "learners"]).stdout
try:
    w.WekaClassifier("Needy").fit(data)
except w.UsageError as error:
    seen["needy"] = str(error)
print(json.dumps(seen))
"""


@pytest.fixture(scope="module")
def used(data, home, scheduler, tmp_path_factory):
    """What one process with the packages saw, and the folder in which it worked."""
    folder = tmp_path_factory.mktemp("used")
    done = python(EVERYWHERE, env={**home, "DATA": data, "SCHEDULER": scheduler}, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), folder


@pytest.mark.parametrize("learner", [FILTERED, METACOST])
def test_evaluate_and_a_study_give_stock_wekas_counts(used, stock, learner):
    seen, folder = used
    assert seen[learner] == stock[learner].tolist()
    folds = wekacs.open_study(folder / "study").folds
    assert summed_counts(folds[folds["learner"] == learner]) == counts_of(stock[learner], 1)


def test_a_study_records_the_packages_that_it_uses(used):
    _, folder = used
    recorded = wekacs.open_study(folder / "study").provenance["packages"]
    assert re.fullmatch(r"SMOTE 1\.0\.3 \(\w{8}\), metaCost 1\.0\.3 \(\w{8}\)", recorded)
    assert "packages" not in wekacs.open_study(folder / "plain").provenance


AFTER_AN_UPGRADE = f"""
import os, pickle, pytest
import wekacs as w

with pytest.raises(w.UsageError, match="package SMOTE 1.0.3 .* has the package SMOTE 1.0.4"):
    w.compare(os.environ["DATA"], out="study", **{STUDY!r})
with pytest.raises(w.UsageError, match="needs the package SMOTE 1.0.4 .* has SMOTE 1.0.3"):
    w.compare(os.environ["DATA"], out="refused", scheduler=os.environ["SCHEDULER"], **{STUDY!r})
said = "trained with the package SMOTE 1.0.3 .* and 1.0.4 .* is installed"
with pytest.warns(w.WekacsWarning, match="smote.wekacs was " + said):
    assert list(w.load_model("smote.wekacs").provenance_["packages"]) == ["SMOTE"]
with pytest.warns(w.WekacsWarning, match="The pickle was " + said):
    pickle.load(open("smote.pickle", "rb"))
"""


def test_another_build_stops_a_study_and_is_pointed_out_for_a_model(
    used, data, newer_home, scheduler
):
    variables = {**newer_home, "DATA": data, "SCHEDULER": scheduler}
    done = python(AFTER_AN_UPGRADE, env=variables, cwd=used[1])
    assert done.returncode == 0, done.stderr


def test_a_model_says_which_package_it_needs(used):
    _, folder = used
    with pytest.raises(wekacs.DataError, match=f"{SMOTE}.*`wekacs packages install SMOTE`"):
        wekacs.load_model(folder / "smote.wekacs")


def test_the_list_of_schemes_names_each_ones_package(used):
    listed = used[0]["listed"]
    assert re.search(r"MetaCost +weka\.classifiers\.meta\.MetaCost +\(package metaCost\)", listed)
    assert re.search(rf"OwnLearner +{OUTSIDER} +\(package own\)", listed)


def test_a_class_that_lacks_a_library_says_so(used):
    assert re.search(r"package needy.* needs the class org\.example\.library\.", used[0]["needy"])


def test_on_dask(used, stock):
    folds = wekacs.open_study(used[1] / "dask").folds
    assert summed_counts(folds) == counts_of(stock[FILTERED], 1)
