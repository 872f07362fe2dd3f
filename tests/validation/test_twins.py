"""Copies of a row, as oversampling leaves them, are not scored by a model of each other."""

import shlex

import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.released.support import command
from tests.report.views import summary
from tests.support import ROOT
from tests.validation.sets import compare, frame, release, scored_serials, serials, spied

OVERSAMPLED = ROOT / "tests" / "data" / "defaults" / "oversampled.csv"


def oversampled():
    table = frame(0)
    return release(0, "ant", 1, pd.concat([table, *[table[table["bugs"] > 0]] * 2]))


def words(study):
    return " ".join(summary(study).split())


def test_random_metrics_save_next_to_nothing_unless_the_folds_are_wekas(tmp_path):
    line = f"wekacs compare {shlex.quote(str(OVERSAMPLED))} --runs 1 --folds 3 --no-report"
    line += " --techniques none,rus --cost-ratio 10"
    printed = " ".join(command(line, tmp_path).split())
    assert "twin in training: 0 of" in printed
    assert "twins are kept together" in printed
    assert "--validation folds:3" in printed
    assert (
        wekacs.open_study(tmp_path / "results").folds.groupby("technique")["savings"].mean().max()
        < 0.05
    )
    command(f"{line} --validation folds", tmp_path, status=2)
    assert "saves 72.5%" in " ".join(
        command(f"{line} --validation folds:3 --out w", tmp_path).split()
    )
    assert "--validation folds:3" in wekacs.open_study(tmp_path / "w").commands[0]


@pytest.mark.parametrize("validation", [None, "split", "bootstrap", "folds:3+twins=together"])
def test_twins_are_on_one_side_and_no_row_is_lost(validation):
    data = oversampled()
    study, seen = spied(data, validation, runs=2)
    for trained, scored in zip(seen, scored_serials(study, data), strict=True):
        assert scored == serials(data) - set(trained)
    rows = study.scores("ant1", "spy", "none").groupby(["run", "fold"]).size()
    training, test = study.fold_sizes()
    assert (test.tolist(), set(training + test)) == (rows.tolist(), {len(data)})
    assert "in the first run: 0 of" in words(study)


@pytest.mark.parametrize("validation", ["folds:3", "split+twins=apart", "bootstrap+twins=apart"])
def test_wekas_rows_are_to_be_had_and_their_twins_are_counted(validation, tmp_path):
    data = oversampled()
    study, seen = spied(data, validation, runs=1, out=tmp_path)
    folds = study.scores("ant1", "spy", "none").groupby("fold")["row"]
    has_twin = pd.concat(
        data.frame["serial"][rows].isin(trained)
        for (_, rows), trained in zip(folds, seen, strict=True)
    )
    assert has_twin.any()
    assert f"in training: {has_twin.sum()} of {len(has_twin)}" in words(study)
    assert "twins" not in study.details.validation
    with pytest.raises(wekacs.UsageError, match="Nothing was mixed"):
        compare(data, f"{validation.partition('+')[0]}+twins=auto", out=tmp_path)


def test_the_other_sets_of_a_study_keep_wekas_folds():
    table = frame(1)
    few_twins = release(1, "bee", 1, pd.concat([table, table[:9]]))
    both = compare([oversampled(), few_twins], None, runs=1)
    alone, as_weka = (compare(few_twins, each, runs=1) for each in (None, "folds"))
    assert (alone.details.validation, alone.details.cautions) == ("folds:10", [])
    for study in (both, alone):
        assert study.scores("bee1", "NaiveBayes", "none").equals(
            as_weka.scores("bee1", "NaiveBayes", "none")
        )
    assert "; most in bee1" in words(both)


def test_twins_in_another_release_or_a_test_file_are_counted():
    old = frame(0).assign(bugs=lambda table: np.where(table["bugs"] > 0, "yes", "no"))
    new = pd.concat([old[1:8], old[8:].assign(depth=lambda table: table["depth"] + 9)])
    new.loc[1, "bugs"] = "yes"
    sets = [release(0, "ant", 1, old), release(1, "ant", 2, new[::-1])]
    assert "in training: 6 of 59" in words(compare(sets, "next-release"))
    with pytest.warns(wekacs.ValidationWarning, match="overlaps"):
        assert "in training: 6 of 59" in words(compare(sets[0], None, test=sets[1]))
