"""The first release's J48Fast and RandomForestFast stored Java classes that have since moved."""

import pickle

import pytest

import wekacs
from tests.released import facts
from tests.released.support import FROZEN, content, differences, frozen
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme

CASES = frozen(FROZEN.name, "fast-trees")
FOLDER = FROZEN / "fast-trees"


def assert_as_released(name, model):
    assert differences(CASES[name]["facts"], facts.of_model(model), tolerance=0) == []


@pytest.mark.parametrize("suffix", [".wekacs", ".model", ".pkl.gz"])
@pytest.mark.parametrize("name", CASES)
def test_it_predicts_the_same_and_can_be_saved_again(name, suffix, tmp_path):
    path = FOLDER / f"{name}{suffix}"
    model = pickle.loads(content(path)) if suffix == ".pkl.gz" else wekacs.load_model(path)
    assert_as_released(name, model)
    wekacs.save_model(model, tmp_path / "again.wekacs")
    assert_as_released(name, wekacs.load_model(tmp_path / "again.wekacs"))


@pytest.mark.parametrize("name", CASES)
def test_wekas_own_reader_opens_it_with_its_options(name):
    classifier = java_class("weka.core.SerializationHelper").read(str(FOLDER / f"{name}.model"))
    assert str(Scheme.of(classifier)) == CASES[name]["listed"]


@pytest.mark.parametrize("name", CASES)
def test_the_same_learner_gives_the_same_model_afresh(name):
    model = wekacs.WekaClassifier(CASES[name]["learner"]).fit(*facts.inputs("train"))
    assert_as_released(name, model)
