"""Each release's model files load as they did, and its commands make the same models again."""

import shutil

import pandas as pd
import pytest

import wekacs
from tests.released import facts
from tests.released.support import cases, command, differences, unpack_data, without

MODELS = cases("models")


def having(key):
    return [file for file, case in MODELS.items() if key in case]


def load(file):
    return wekacs.load_model(MODELS[file]["path"])


def facts_of(model, case):
    return facts.of_model(model, case["form"], case["facts"])


@pytest.mark.parametrize("file", MODELS)
def test_it_loads_whole_and_can_be_saved_again(file, tmp_path):
    case, model = MODELS[file], load(file)
    assert differences(case["facts"], facts_of(model, case)) == []
    wekacs.save_model(model, tmp_path / "again.wekacs")
    again = wekacs.load_model(tmp_path / "again.wekacs")
    assert differences(case["facts"], facts_of(again, case)) == []


@pytest.mark.filterwarnings("ignore:X has no column names")
@pytest.mark.parametrize("file", having("export"))
def test_it_exports_to_weka(file, tmp_path):
    case = MODELS[file]
    exported = facts.of_export(load(file), tmp_path / "export.model", case["form"])
    assert differences(case["export"], exported) == []


@pytest.mark.parametrize("file", having("predict"))
def test_the_predict_command_writes_the_same(file, tmp_path):
    case = MODELS[file]
    shutil.copy(case["path"], unpack_data(tmp_path))
    new = case.get("new", "new.arff")
    command(f"wekacs predict {case['path'].name} {new} --out risks.csv", tmp_path)
    expected, found = case["predict"], facts.plain(pd.read_csv(tmp_path / "risks.csv"))
    assert list(found)[: len(expected)] == list(expected)
    assert differences(expected, found) == []


@pytest.mark.parametrize("file", having("command"))
def test_the_same_command_gives_the_same_model_afresh(file, tmp_path):
    case = MODELS[file]
    command(case["command"], unpack_data(tmp_path))
    provenance = without(case["facts"]["provenance_"], "wekacs", "java")
    found = facts_of(wekacs.load_model(tmp_path / case["path"].name), case)
    # The blend is calibrated by SciPy's optimiser, whose last digits depend on its version.
    tolerance = 1e-4 if "blend" in file else 1e-12
    assert differences({**case["facts"], "provenance_": provenance}, found, tolerance) == []
