"""Each release's pickles load and work.

Those in wekacs/ hold only its own objects and NumPy's. Those in a folder such as pandas/ also hold
objects of that library, which no older version of it promises to read.
"""

import importlib
import importlib.util
import json
import pickle

import joblib
import pytest
from sklearn.base import clone

import wekacs
from tests.released import facts
from tests.released.support import cases, content, differences, frozen, without
from tests.support import ROOT, python

PICKLES = cases("pickles")
# Those whose fit ends in one of SciPy's optimisers.
OPTIMISED = ("advisor", "logistic")
# How many leading numbers of a library's version settle whether it reads a pickle.
_SIGNIFICANT = {"pandas": 1, "sklearn": 2, "imblearn": 2}

_FRESH_PROCESS = """
import gzip, json, pickle, sys

files, loaded = json.load(sys.stdin), {}
for name, (path, *_) in files.items():
    try:
        if path.endswith(".joblib"):
            loaded[name] = __import__("joblib").load(path)
        else:
            with gzip.open(path) as file:
                loaded[name] = pickle.load(file)
    except Exception as error:
        files[name] = repr(error)

from tests.released import facts

files |= {name: facts.of_object(loaded[name], *files[name][1:]) for name in loaded}
print(json.dumps(files))
"""


def is_readable(file):
    """Whether the library whose objects it holds is here, in a version that reads them."""
    release, library, _ = file.split("/")
    if library == "wekacs":
        return True
    if importlib.util.find_spec(library) is None:
        return False
    versions = importlib.import_module(library).__version__, frozen(release, "made-with")[library]
    here, there = (list(map(int, each.split(".")[: _SIGNIFICANT[library]])) for each in versions)
    # scikit-learn's own pickles are for the version that wrote them.
    return here >= there if library == "pandas" else here == there


def having(key="facts"):
    older = pytest.mark.skip(
        reason="pickled with a library that is absent here, or of another version"
    )
    return [
        pytest.param(file, marks=() if is_readable(file) else older)
        for file, case in PICKLES.items()
        if case.get(key)
    ]


def load(file):
    path = PICKLES[file]["path"]
    return joblib.load(path) if path.suffix == ".joblib" else pickle.loads(content(path))


def facts_of(value, case):
    return facts.of_object(value, case["form"], case["facts"])


@pytest.fixture(scope="module")
def in_a_fresh_process():
    files = {
        file: (str(case["path"]), case["form"], list(case["facts"]))
        for file, case in PICKLES.items()
        if is_readable(file)
    }
    done = python(_FRESH_PROCESS, input=json.dumps(files), cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("file", having())
def test_it_loads_before_anything_is_imported(file, in_a_fresh_process):
    found = in_a_fresh_process[file]
    assert isinstance(found, dict), found
    assert differences(PICKLES[file]["facts"], found) == []


@pytest.mark.parametrize("file", having())
def test_it_can_be_pickled_again(file):
    case, again = PICKLES[file], pickle.loads(pickle.dumps(load(file)))
    assert differences(case["facts"], facts_of(again, case)) == []


@pytest.mark.parametrize("file", having("refit"))
def test_its_clone_learns_the_same(file):
    case = PICKLES[file]
    refitted = facts.fit(clone(load(file)), case["form"])
    expected = dict(case["facts"])
    if "provenance_" in expected:
        expected["provenance_"] = without(expected["provenance_"], "wekacs", "java")
    found = facts_of(refitted, case)
    if "candidates_" in expected:
        assert found["candidates_"]["worst_regret"] == sorted(found["candidates_"]["worst_regret"])
        # The release ordered candidates of equal cost by the processor's rounding.
        for each in (expected, found):
            each["candidates_"] = sorted(map(list, zip(*each["candidates_"].values(), strict=True)))
    tolerance = 1e-3 if any(word in file for word in OPTIMISED) else 1e-12
    assert differences(expected, found, tolerance) == []


@pytest.mark.parametrize("file", having("saved"))
def test_it_can_be_saved_as_a_model_file(file, tmp_path):
    case = PICKLES[file]
    wekacs.save_model(load(file), tmp_path / "model.wekacs")
    found = facts.of_model(
        wekacs.load_model(tmp_path / "model.wekacs"), case["form"], case["saved"]
    )
    assert differences(case["saved"], found) == []
