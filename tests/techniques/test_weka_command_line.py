"""Our cross-validation gives the confusion matrix that Weka's own command line prints."""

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

ADABOOST = "weka.classifiers.meta.AdaBoostM1"
NO_WEIGHTS = "weka.classifiers.rules.OneR"
FILES = {
    "second": {"labels": ("no", "yes")},
    "first": {"labels": ("yes", "no"), "weight_unit": 0.25, "seed": 1},
    "three": {"labels": ("no", "yes", "maybe"), "weight_unit": 0.25, "seed": 2},
}
COSTS = {"second": "[0 1; 7 0]", "first": "[0.5 9; 2 1]", "three": "[1 2 4; 9 0.5 8; 3 2 0]"}
RATIO_1 = {"second": "[0 1; 1 0]", "first": "[0 1; 1 0]", "three": "[0 1 1; 1 0 1; 1 1 0]"}


def assert_same(folder, file, learner, technique, matrix, *weka_command):
    path = write_arff(folder / f"{file}.arff", **FILES[file])
    confusion = weka_confusion(path, *weka_command, run=2)
    positive = FILES[file]["labels"].index("yes")
    for engine in ("weka", "auto"):
        study = wekacs.compare(
            path,
            learners=[learner],
            techniques=technique,
            cost_matrix=matrix,
            positive="yes",
            runs=2,
            folds=4,
            engine=engine,
        )
        assert not study.partial
        for _, folds in study.folds.query("run == 2").groupby("technique"):
            assert summed_counts(folds) == counts_of(confusion, positive)
            assert folds["tc"].sum() == (confusion * wekacs.CostMatrix.parse(matrix).values).sum()


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize(("learner", "scheme"), [("j48", J48), ("rf100", FOREST)])
def test_learner_alone(tmp_path, file, learner, scheme):
    assert_same(tmp_path, file, learner, "none", COSTS[file], scheme)


@pytest.mark.parametrize(("technique", "flags"), [("weighting", []), ("threshold", ["-M"])])
@pytest.mark.parametrize(
    ("file", "scheme"),
    [("second", J48), ("three", J48), ("first", FOREST), ("first", NO_WEIGHTS)],
)
def test_cost_sensitive_classifier(tmp_path, file, scheme, technique, flags):
    command = [COST_SENSITIVE, "-cost-matrix", COSTS[file], *flags, "-W", scheme]
    assert_same(tmp_path, file, scheme, technique, COSTS[file], *command)


@pytest.mark.parametrize(
    ("file", "scheme"),
    [
        ("second", J48),
        ("three", J48),
        ("first", "weka.classifiers.trees.REPTree"),
        ("first", NO_WEIGHTS),
    ],
)
def test_boosters_at_ratio_1_are_adaboost(tmp_path, file, scheme):
    assert_same(tmp_path, file, scheme, "adac2,csb2", RATIO_1[file], ADABOOST, "-W", scheme)


def test_class_in_the_middle_seeds_the_forest_as_in_weka(tmp_path):
    path = write_arff(tmp_path / "middle.arff", class_at=1)
    study = wekacs.compare(
        path, learners="rf100", techniques="none", cost_ratios=5, runs=1, folds=4, target="buggy"
    )
    assert summed_counts(study.folds) == counts_of(weka_confusion(path, FOREST, "-c", 2), 1)


def test_options_with_commas_and_a_seed(tmp_path):
    path = write_arff(tmp_path / "plain.arff", rows=60)
    network = "MultilayerPerceptron -H 2,2 -N 30"
    study = wekacs.compare(
        path, learners=f"{network},rf100", techniques="none", cost_ratios=5, runs=1, folds=4, seed=7
    )
    ours = dict(list(study.folds.groupby("learner")))
    assert set(ours) == {network, "rf100"}
    assert summed_counts(ours["rf100"]) == counts_of(weka_confusion(path, FOREST, "-S", 7), 1)


def test_a_test_file_is_matched_by_name(tmp_path):
    train = write_arff(tmp_path / "train.arff")
    test = write_arff(tmp_path / "test.arff", seed=5)
    reversed_columns = wekacs.read(test).frame.iloc[:, ::-1]
    reversed_columns.to_csv(tmp_path / "next.csv", index=False)
    study = wekacs.compare(train, techniques="none", cost_ratios=5, test=tmp_path / "next.csv")
    assert study.fold_count is None
    assert summed_counts(study.folds) == counts_of(weka_confusion(train, J48, test=test), 1)
