"""What the figures draw."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from wekacs.analysis import effort_measures
from wekacs.report.figures import plots, rank_plots
from wekacs.report.figures.theme import BEST, SMALLEST
from wekacs.report.findings import Findings
from wekacs.report.sections.score_curves import GRID, mean_curves


def lines(*costs):
    return pd.DataFrame({"technique": "rus", "cost_ratio": [1.0, 5.0], "pec": costs})


def test_every_log_axis_is_marked_and_no_other():
    mixed = plots.lines_by_ratio({"a": lines(1, 100), "b": lines(1, 2)}, "pec", "Cost")
    assert [(each.get_yscale(), each.get_ylabel()) for each in mixed.axes] == [
        ("log", "log scale"),
        ("linear", ""),
    ]
    assert (mixed.get_supxlabel(), mixed.get_supylabel()) == ("Cost ratio", "Cost")
    alike = plots.lines_by_ratio({"a": lines(1, 100), "b": lines(1, 50)}, "pec", "Cost")
    assert alike.get_supylabel() == "Cost (log scale)"


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert rank_plots.cliques([1.0, 1.5, 2.0, 2.8, 5.0], 1.1) == [(0, 2), (2, 3)]
    assert rank_plots.cliques([1.0, 2.0], 0.5) == []


@pytest.mark.parametrize(("count", "critical"), [(2, 1.4), (20, 3.0), (20, 21.0)])
def test_long_names_stay_within_the_critical_difference_diagram(count, critical):
    names = [f"{'a long name ' * 5}{at}" for at in range(count)]
    drawing = rank_plots.critical_difference(pd.Series(range(1, count + 1), names), critical)
    boxes = {text.get_text(): text.get_window_extent() for text in drawing.axes[0].texts}
    assert all(drawing.bbox.contains(*corner) for box in boxes.values() for corner in box.corners())
    best, *_, worst = (box for text, box in boxes.items() if "name" in text)
    assert worst.x1 < best.x0


def test_the_areas_under_the_curves_are_the_measures(study):
    curves = mean_curves(Findings(study))
    scores = study.scores("django-4.2", "j48", "weighting", 10, run=1)

    def area(kind, name="weighting"):
        return np.trapezoid(curves[kind]["django-4.2"][name], GRID)

    labelled = scores["positive"], scores["score"]
    assert area("roc") == pytest.approx(roc_auc_score(*labelled), abs=0.005)
    assert area("precision") == pytest.approx(average_precision_score(*labelled), abs=0.005)
    best, expected = area("effort", BEST), effort_measures(scores).iloc[0]
    for name, measure in (("weighting", "popt"), (SMALLEST, "popt_smallest_first")):
        popt = 1 - (best - area("effort", name)) / (2 * best - 1)
        assert popt == pytest.approx(expected[measure], abs=0.005)
