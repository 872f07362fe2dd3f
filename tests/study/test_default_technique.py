"""Without costs, a measure that needs none compares the learners as they are."""

import pytest

import wekacs
from tests.made_up import write_arff
from tests.released.support import command
from wekacs.study.request import StudyRequest

QUICK = {"runs": 1, "folds": 3}


@pytest.fixture
def three_classes(tmp_path):
    rows = (f"{at % 3 + at % 7 / 4},{'abc'[at % 3]}\n" for at in range(60))
    (tmp_path / "three.csv").write_text("x,kind\n" + "".join(rows))
    return tmp_path / "three.csv"


def test_three_classes_need_no_positive_one(three_classes, tmp_path):
    study = wekacs.compare(three_classes, measure="accuracy", **QUICK)
    assert list(study.folds["technique"]) == ["none"] * 3
    assert study.folds["cost_ratio"].isna().all()
    accuracy = wekacs.evaluate("j48", three_classes, folds=3).confusion.to_numpy().trace() / 60
    assert study.folds["acr"].mean() == pytest.approx(accuracy)

    (tmp_path / "study.toml").write_text('data = "three.csv"\nmeasure = "accuracy"\n')
    for name, words in {"typed": "three.csv --measure accuracy", "file": "study.toml"}.items():
        command(f"wekacs compare {words} --runs 1 --folds 3 --out {name}", tmp_path)
        assert wekacs.open_study(tmp_path / name).folds.equals(study.folds)
        assert (tmp_path / name / "report.html").is_file()


@pytest.mark.parametrize(
    ("given", "techniques", "costs"),
    [
        ({"measure": "auc"}, 1, [""]),
        ({"measure": "auc", "cost_ratios": 5}, 9, ["5"]),
        ({"measure": "auc", "cost_matrix": "[0 1; 5 0]"}, 9, ["[0 1; 5 0]"]),
        ({"measure": "auc", "techniques": "none,rus"}, 2, ["10", "25", "50"]),
        ({"measure": "savings"}, 9, ["10", "25", "50"]),
        (
            {"measure": wekacs.Measure("own", "Own", False, lambda fold: fold.tc)},
            9,
            ["10", "25", "50"],
        ),
        ({}, 9, ["10", "25", "50"]),
    ],
)
def test_costs_bring_the_usual_techniques(given, techniques, costs, tmp_path):
    plan = StudyRequest.of(write_arff(tmp_path / "data.arff"), **given).plan("out")
    assert (len(plan.methods), list(plan.sets[0].matrices)) == (techniques, costs)
