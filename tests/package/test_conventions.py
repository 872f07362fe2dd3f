"""Weka's own checks, the options, and bad input. Weka's JUnit tests run from java/src/test."""

import zipfile

import numpy as np
import pytest

from tests.package.tables import (
    ALL_CLASSES,
    FILTER_CLASSES,
    META,
    TECHNIQUE_CLASSES,
    TREE_CLASSES,
    awkward,
    awkward_with,
)
from tests.support import WRAPPER_JARS
from wekacs.base.errors import JavaError, UsageError
from wekacs.bridge.install.settings import OWN_JAR
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme
from wekacs.costs import positive_class
from wekacs.data.sample import Sample
from wekacs.learners import WekaLearner


def split(text):
    return tuple(java_class("weka.core.Utils").splitOptions(text))


def options_for(name):
    own = {
        "AdaCost": "-signed -I 3 -start uniform -balance",
        "AdaC2": "-I 3 -start cost -S 5",
        "CSB2": "-confidence -M -balance",
        "CostRatioUndersampling": "-balance -S 5",
        "CostRatioSubsample": "-balance -S 5",
        "RandomForestFast": "-I 7 -S 5 -K 2 -depth 4 -M 3.0 -P 80 -num-slots 2",
        "RandomTreeFast": "-S 5 -K 2 -depth 4 -M 3.0",
        "J48Fast": "-C 0.1 -M 5 -A -B -S -O -J",
    }.get(name.rpartition(".")[2], "")
    costs = "" if name in TREE_CLASSES else '-cost-ratio 2.5 -positive "very bad"'
    learner = "-W weka.classifiers.trees.J48 -- -C 0.1 -M 5" if name in TECHNIQUE_CLASSES else ""
    return split(f"{own} {costs} {learner}")


def fit(options, data, name="CostRatioUndersampling"):
    sample = Sample.of(data)
    return WekaLearner(Scheme(META + name, split(options))).fit(sample)


@pytest.mark.parametrize("name", ALL_CLASSES)
def test_check_option_handler_and_check_goe(name):
    options = java_class("weka.core.CheckOptionHandler")()
    options.setOptionHandler(Scheme(name).create())
    options.setUserOptions(list(options_for(name)))
    editor = java_class("weka.core.CheckGOE")()
    editor.setObject(Scheme(name).create())
    for check in (options, editor):
        check.setSilent(True)
        check.doTests()
        assert check.getSuccess()


@pytest.mark.parametrize("name", ALL_CLASSES)
def test_options_are_kept_listed_and_copied(name):
    given = options_for(name)
    made = Scheme(name, given).create()
    copy = java_class("weka.core.SerializedObject")(made).getObject()
    assert set(given) <= set(copy.getOptions())
    listed = {f"-{option.name()}" for option in made.listOptions()} | {"--"}
    assert {word for word in made.getOptions() if word.startswith("-")} <= listed
    assert str(made.getTechnicalInformation().toString()) in made.globalInfo()


def test_no_class_name_hides_or_ends_like_one_of_wekas():
    def short_names(jar):
        with zipfile.ZipFile(jar) as archive:
            paths = [path for path in archive.namelist() if path.endswith(".class")]
        return {
            path.rpartition("/")[2].removesuffix(".class")
            for path in paths
            if path.startswith(("weka/classifiers/", "weka/filters/")) and "$" not in path
        }

    ours = short_names(OWN_JAR)
    assert ours == {name.rpartition(".")[2] for name in ALL_CLASSES}
    # Weka resolves "-W J48" by the end of a class's name.
    theirs = tuple(short_names(WRAPPER_JARS / "weka.jar"))
    assert not [name for name in ours if name.endswith(theirs)]


def test_a_ratio_a_matrix_and_a_file_are_the_same(tmp_path):
    file = tmp_path / "my costs.cost"
    file.write_text("% caf\xe9\r\n2 2\r\n0 7\r\n1 0\r\n", encoding="latin-1")
    ways = [
        "-cost-ratio 7 -positive bad",
        '-cost-matrix "[0 7; 1 0]"',
        '-cost-matrix "[0,7;1,0;]"',
        f'-C "{file.as_posix()}"',
    ]
    (text,) = {str(fit(way, awkward())) for way in ways}
    assert "bad predicted as good: 7\n  good predicted as bad: 1\n" in text


@pytest.mark.parametrize(
    "labels",
    [
        ("a", "b"),
        ("nfp", "fp"),
        ("N", "Y"),
        ("0", "1"),
        ("-1.0", "1.0"),
        ("2", "1"),
        ("yes", "y"),
        ("clean", "Faulty"),
        ("not_buggy", "other"),
        ("bug-free", "has bugs"),
        ("bug", "defect"),
    ],
)
def test_the_positive_class_is_chosen_as_in_python(labels):
    data = awkward(labels)
    positive = positive_class(labels, Sample.of(data).labelled().class_weights()).at
    expected = f"{labels[positive]} predicted as {labels[1 - positive]}: 7\n"
    assert expected in str(fit("-cost-ratio 7", data))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-cost-ratio 0", "above 0"),
        ("-cost-ratio NaN", "finite"),
        ("-cost-ratio ten", "must be a number, not 'ten'"),
        ('-cost-matrix "[0 1; 10]"', "must be square"),
        ('-cost-matrix "[0]"', "must be square"),
        ('-cost-matrix "[0 1; -3 0]"', "not negative"),
        ('-cost-matrix "[0 1; a1 0]"', "must be a number"),
        ('-cost-matrix "[0 1; 3 0]" -cost-ratio 2', "not both"),
        ("-C nowhere.cost", "Cannot read a cost matrix from nowhere.cost"),
        ("-I 0", "at least 1"),
        ("-I 2.5", "whole number"),
        ("-start random", "uniform or cost"),
        ("-ratio 3", "Unknown AdaC2 option"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(UsageError, match=message):
        Scheme(f"{META}AdaC2", split(options)).create()


@pytest.mark.parametrize("name", FILTER_CLASSES)
def test_a_filter_refuses_an_unknown_option(name):
    with pytest.raises(Exception, match="Illegal options: -ratio"):
        Scheme(name).create().setOptions(["-ratio", "3"])


@pytest.mark.parametrize(
    ("options", "classes", "message"),
    [
        ("-cost-ratio 5 -positive Bad", 2, r"'Bad' is not among the classes \[bad, good\]"),
        ("-cost-ratio 5", 3, "needs a positive label"),
        ('-cost-matrix "[0 1; 5 0]"', 3, "2 x 2, but there are 3 classes"),
        ('-cost-matrix "[2 1; 1 0]"', 2, "Column 1 .* cheaper than the right answer"),
        ('-cost-matrix "[0 0; 0 0]"', 2, "all zero"),
    ],
)
def test_costs_that_do_not_fit_the_data(options, classes, message):
    with pytest.raises(JavaError, match=message):
        fit(options, awkward_with(classes))


def test_equally_common_classes_need_a_label():
    data = awkward(weighted=False)
    even = np.concatenate([np.flatnonzero(data.y == label)[:20] for label in ("bad", "good")])
    with pytest.raises(JavaError, match="equally common"):
        fit("-cost-ratio 5", data.take(even))
