"""Under each Weka, our numbers are that Weka's own."""

import os

import pandas as pd
import pytest

import wekacs
from tests.made_up import (
    COST_SENSITIVE,
    FOREST,
    J48,
    counts_of,
    summed_counts,
    weka_confusion,
    write_arff,
)
from tests.support import WRAPPER_JARS, built_set, cli, weka_jar
from wekacs.bridge.install.settings import Settings


def folds_under(version, out, *arguments):
    jar = WRAPPER_JARS / "weka.jar" if version == "3.9.7" else weka_jar(version)
    done = cli("compare", *arguments, "--runs", 1, "--weka-jar", jar, "--out", out, "--no-report")
    assert done.returncode == 0, done.stderr
    assert wekacs.open_study(out).provenance["weka"] == version
    classpath = os.pathsep.join(Settings(weka_jar=str(jar)).class_path())
    return pd.read_csv(out / "folds.csv").groupby(["learner", "technique"]), classpath


@pytest.mark.parametrize("version", ["3.6.14", "3.8.6", "3.9.7"])
def test_none_and_weighting_equal_that_wekas_command_line(tmp_path, version):
    # Whole weights, since Weka prints some fractional matrices rounded.
    path = write_arff(tmp_path / "data.arff", weight_unit=1)
    options = ["--learners", "j48,rf100", "--cost-ratio", 7, "--folds", 4]
    options += ["--techniques", "none,weighting"]
    ours, classpath = folds_under(version, tmp_path / "out", path, *options)
    for learner, scheme, own in (("j48", J48, []), ("rf100", FOREST, ["-I", 100])):
        weighted = [COST_SENSITIVE, "-cost-matrix", "[0 1; 7 0]", "-W", scheme, "--", *own]
        for technique, command in (("none", [scheme, *own]), ("weighting", weighted)):
            confusion = weka_confusion(path, *command, classpath=classpath)
            assert summed_counts(ours.get_group((learner, technique))) == counts_of(confusion, 1)


def test_metacost_equals_the_one_built_into_weka_36(tmp_path):
    cm1 = built_set("cm1")
    forest = "RandomForest -I 3"
    options = ["--learners", f"j48,{forest}", "--techniques", "metacost", "--cost-ratio", 10]
    ours, classpath = folds_under("3.6.14", tmp_path, cm1, *options)
    assert summed_counts(ours.get_group(("j48", "metacost"))) == [23, 25, 108, 349]
    metacost = ["weka.classifiers.meta.MetaCost", "-cost-matrix", "[0 1; 10 0]", "-W"]
    for learner, inner in (("j48", [J48]), (forest, [FOREST, "--", "-I", 3])):
        confusion = weka_confusion(cm1, *metacost, *inner, folds=10, classpath=classpath)
        assert summed_counts(ours.get_group((learner, "metacost"))) == counts_of(confusion, 1)
    with pytest.raises(wekacs.UsageError, match=r"Weka 3\.6\.14, but this study has Weka 3\.9\.7"):
        wekacs.compare(cm1, out=tmp_path)
