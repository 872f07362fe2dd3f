"""Popt, the recall and the initial false alarms are of one order of inspection."""

import numpy as np
import pytest

import wekacs
from tests.released.support import HERE, unpack
from tests.report.views import summary
from tests.validation.sets import compare, release, spied
from wekacs.analysis import effort_measures
from wekacs.measures import from_scores


@pytest.mark.parametrize(
    ("order", "ifa", "recall"), [("density", 2, 0), ("score", 0, 1), ("mixed", 0, 0)]
)
def test_a_worked_case(order, ifa, recall):
    score, effort = np.array([[0.9, 0.5, 0.5, 0.1], [20, 2, 3, 75]])
    found = from_scores(np.arange(4) == 0, score, np.ones(4), effort, None, order)
    assert (found["ifa"], found["recall20"]) == (ifa, recall)


def test_another_order_needs_no_fit_and_is_named(tmp_path):
    asked = {"runs": 1, "effort": "size", "measure": "ifa", "out": tmp_path}
    popts = set()
    for given, order in ((None, "density"), ("score", "score")):
        study, fits = spied(release(0, "ant", 1), "split", effort_order=given, **asked)
        assert len(fits) == (given is None)
        rows, (fold,) = study.scores("ant1", "spy", "none"), study.folds.to_dict("records")
        priority = rows["score"] / (rows["effort"] if order == "density" else 1)
        assert fold["ifa"] == rows["positive"][priority.sort_values().index[::-1]].argmax()
        expected = effort_measures(rows, order=order).iloc[0]
        assert (fold["popt"], fold["recall20"]) == (expected["popt"], expected["recall"])
        assert fold["effort_order"] == order
        words = " ".join(summary(study).split())
        assert f"by falling score{' per unit of effort' * (given is None)}." in words
        popts.add(fold["popt"])
    assert len(popts) == 2
    assert "--effort-order score" in study.commands[0]
    with pytest.raises(wekacs.UsageError, match="Choose from: density, score"):
        compare(release(0, "ant", 1), "split", effort_order="size")


def test_an_earlier_releases_store_says_how_it_was_measured(tmp_path):
    study = wekacs.open_study(unpack(HERE / "460f229" / "stores" / "counts", tmp_path))
    assert set(study.folds["effort_order"]) == {"mixed"}
    assert "false alarms by score alone" in " ".join(summary(study, measure="ifa").split())
