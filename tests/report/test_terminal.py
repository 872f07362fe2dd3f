import pytest

import wekacs
from tests.report.views import summary
from tests.support import python


def test_the_ranking_has_the_trivial_policies_among_the_techniques(study):
    folds = study.folds
    costs = folds.groupby("technique")["pec"].mean()
    costs["inspect everything"] = folds["pec_inspect_everything"].mean()
    costs["inspect nothing"] = folds["pec_inspect_nothing"].mean()
    heading, _, *rows = summary(study).split("\n\n")[0].splitlines()[-8:]
    assert heading.split() == [
        "Technique",
        "at",
        "2",
        "at",
        "10",
        "at",
        "30",
        "Mean",
        "Pooled",
        "Savings",
        "TPR",
        "FPR",
    ]
    for row, (name, cost) in zip(rows, costs.sort_values().items(), strict=True):
        assert row.startswith(f"{name}  ")
        assert row.split()[-5] == f"{cost:.3f}"


def test_a_narrow_window_loses_no_digit(study):
    assert summary(study, width=30).split() == summary(study).split()


@pytest.mark.parametrize("ratios", ["7", "1..5", "1..60", "0.001,1e6"])
def test_it_is_plain_ascii_within_80_columns(ratios, tmp_path):
    long_name = tmp_path / f"[red]{'long-' * 20}.arff"
    wekacs.write(wekacs.read("django-4.2").take(range(0, 700, 5)), long_name)
    learners = ["j48", "weka.classifiers.trees.DecisionStump -batch-size 100 -num-decimal-places 3"]
    study = wekacs.compare(
        [long_name, "django-5.0"],
        learners=learners,
        techniques="threshold",
        cost_ratios=ratios,
        runs=1,
        folds=2,
        report=False,
    )
    text = summary(study)
    assert max(map(len, text.splitlines())) <= 80
    assert text.replace("\n", "").isprintable()
    assert text.isascii()
    assert "[red]long-" in text
    assert "The cheapest learner is" in " ".join(text.split())


def test_it_does_not_load_matplotlib():
    done = python("import sys, wekacs.report.summary; print('matplotlib' in sys.modules)")
    assert done.stdout.strip() == "False", done.stderr
