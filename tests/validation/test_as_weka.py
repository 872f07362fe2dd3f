"""Each scheme gives the confusion matrix that Weka's command line gives for the same rows."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, cross_validate
from sklearn.naive_bayes import GaussianNB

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
from tests.support import raw_file, weka
from tests.validation.sets import compare, release, releases


def printed_confusion(printed):
    rows = re.findall(r"^([\d. ]+)\|", printed.rpartition("Confusion Matrix")[2], re.MULTILINE)
    return np.array([row.split() for row in rows], dtype=float)


def joined(path, *files):
    header, _, _ = files[0].read_text().partition("@data\n")
    rows = "".join(file.read_text().partition("@data\n")[2] for file in files)
    path.write_text(f"{header}@data\n{rows}")
    return path


# 66.5% of 100 rows is a half, which Java rounds up and Python down.
@pytest.mark.parametrize(("percent", "rows"), [(66, 150), (66.5, 100)])
def test_percentage_split(percent, rows, tmp_path):
    path = write_arff(tmp_path / "a.arff", rows=rows)
    printed = weka(FOREST, "-t", path, "-split-percentage", percent, "-s", 2, "-o", "-v")
    study = compare(path, f"split:{percent}", "rf100", runs=2)
    assert summed_counts(study.folds.query("run == 2")) == counts_of(printed_confusion(printed), 1)


def test_the_bootstrap_trains_on_what_resample_draws(tmp_path):
    path, drawn, left = write_arff(tmp_path / "a.arff"), tmp_path / "in.arff", tmp_path / "out.arff"
    weka("weka.filters.unsupervised.instance.Resample", "-S", 3, "-i", path, "-o", drawn)
    study = compare(path, "bootstrap:3", "j48")
    scored = study.scores("a", "j48", "none", run=3)["row"]
    wekacs.write(wekacs.read(path).take(scored), left)
    assert len(study.folds) == 3
    assert len(wekacs.read(drawn).frame.merge(wekacs.read(left).frame)) == 0
    confusion = weka_confusion(drawn, J48, test=left)
    assert summed_counts(study.folds.query("run == 3")) == counts_of(confusion, 1)


@pytest.mark.parametrize("validation", ["next-release:all", "cross-project"])
def test_stacked_sets_equal_one_file_of_their_rows(validation, tmp_path):
    names = ["a-1.9", "a-1.10", "a-2.0"] if validation.startswith("next") else "abc"
    files = [
        write_arff(tmp_path / f"{name}.arff", seed=seed, weight_unit=0.25)
        for seed, name in enumerate(names)
    ]
    # A shell sorts 1.10 before 1.9.
    options = {"techniques": "none,weighting", "cost_ratios": 7}
    folds = compare(sorted(files), validation, "j48,rf100", **options).folds
    folds = folds[folds["dataset"] == names[2]].set_index(["learner", "technique"])
    both = joined(tmp_path / "both.arff", *files[:2])
    for method, scheme in (
        (("rf100", "none"), [FOREST]),
        (("j48", "weighting"), [COST_SENSITIVE, "-cost-matrix", "[0 1; 7 0]", "-W", J48]),
    ):
        confusion = weka_confusion(both, *scheme, test=files[2])
        assert summed_counts(folds.loc[[method]]) == counts_of(confusion, 1)


@pytest.mark.parametrize("costs", [{"cost_ratios": 7}, {"cost_matrix": "yes=7,no=1"}])
def test_next_release_is_test_whatever_the_order_of_columns_and_labels(costs, tmp_path):
    old = write_arff(tmp_path / "old.arff", ("yes", "no"), class_at=0)
    new = write_arff(tmp_path / "new.arff", ("no", "yes"), seed=1)
    options = {"techniques": "none,rus,threshold", "target": "buggy", **costs}
    across = compare([old, new], "next-release", "j48,rf100", **options)
    alone = compare(old, None, "j48,rf100", test=new, **options)
    columns = ["tp", "fn", "fp", "tn", "pec", "auc", "brier"]
    pd.testing.assert_frame_equal(across.folds[columns], alone.folds[columns])
    assert set(across.folds["dataset"]) == {"new"}
    pd.testing.assert_frame_equal(
        across.scores("new", "j48", "rus"), alone.scores("old", "j48", "rus")
    )


def test_positive_meets_positive_where_sets_have_other_labels():
    usual = releases()
    other = releases()
    faulty = other[3].frame.pop("bugs") > 0
    other[3].frame["state"] = pd.Categorical(np.where(faulty, "buggy", "clean"), ["buggy", "clean"])
    other[3] = release(3, "bee", 1, other[3].frame, target="state")
    options = {"techniques": "threshold", "cost_ratios": 3}
    one, two = (compare(each, "cross-project:pairs", **options).folds for each in (usual, other))
    columns = ["tp", "fn", "fp", "tn", "pec", "auc"]
    pd.testing.assert_frame_equal(one[columns], two[columns])


def test_a_splitter_gives_what_scikit_learn_gives():
    data, splitter = release(0, "ant", 1), KFold(4, shuffle=True, random_state=5)
    scoring = {"auc": "roc_auc", "mcc": "matthews_corrcoef", "auprc": "average_precision"}
    theirs = cross_validate(GaussianNB(), data.X, data.is_positive, cv=splitter, scoring=scoring)
    for given in (splitter, splitter.split(data.X), "sklearn.model_selection:KFold+n_splits=4"):
        given = f"{given}+shuffle+random_state=5" if isinstance(given, str) else given
        folds = compare(data, given, GaussianNB()).folds
        for name in scoring:
            np.testing.assert_allclose(folds[name], theirs[f"test_{name}"])


def test_three_classes_need_no_costs_and_no_positive_one():
    path = raw_file("iris.arff")
    printed = weka(J48, "-t", path, "-o", "-v")
    averages = re.search(r"Weighted Avg\.(.*)", printed)[1].split()
    study = wekacs.compare(path, techniques="none", runs=1)
    names = ["tpr", "fpr", "precision", "tpr", "fm", "mcc", "auc", "auprc"]
    pooled = study.pooled(study.folds, [*dict.fromkeys(names), "kappa", "acr"]).iloc[0]
    assert [f"{pooled[name]:.3f}" for name in names] == averages
    assert pooled["kappa"] == pytest.approx(float(re.search(r"Kappa statistic +(\S+)", printed)[1]))
    assert study.folds["acr"].mean() == pytest.approx(0.96)
    assert len(study.folds) == 10
    assert study.folds[["cost_ratio", "pec", "tp"]].isna().all(axis=None)
    with pytest.raises(wekacs.UsageError, match="no positive class"):
        study.scores("iris", "j48", "none")


def test_kappa_is_over_all_classes_also_with_a_positive_one(tmp_path):
    path = write_arff(tmp_path / "a.arff", ("no", "yes", "maybe"))
    printed = weka(J48, "-t", path, "-split-percentage", 66, "-o", "-v")
    kappa = float(re.search(r"Kappa statistic +(\S+)", printed)[1])
    study = compare(path, "split", "j48", runs=1, positive="yes")
    assert study.folds["kappa"].item() == pytest.approx(kappa, abs=5e-5)
