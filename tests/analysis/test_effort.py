import itertools

import numpy as np
import pandas as pd
import pytest

from wekacs.analysis import effort_measures
from wekacs.base.errors import DataError, UsageError


def scores(*rows):
    return pd.DataFrame(rows, columns=["score", "effort", "positive"])


def measure(frame, **options):
    return effort_measures(frame, **options).iloc[0]


def walk(rows):
    """Recall at 20% and the area under the curve, inspecting these rows in this order."""
    _, effort, positive = np.array(rows, dtype=float).T
    spent, found = np.cumsum(effort) / effort.sum(), np.cumsum(positive) / positive.sum()
    return max([0, *found[spent <= 0.2]]), np.trapezoid([0, *found], [0, *spent])


def test_a_case_worked_through():
    a, b, c, d = (0.9, 60, True), (0.8, 20, True), (0.1, 10, False), (0.05, 10, False)
    found = measure(scores(a, b, c, d))
    # The order b a c d is the best; c d a b is the worst, and c d b a is smallest first.
    assert list(found[["recall", "popt", "recall_smallest_first"]]) == pytest.approx([0.5, 1, 0])
    best, worst, smallest = 0.05 + 0.45 + 0.2, 0.15 + 0.15, 0.05 + 0.45
    assert found["popt_smallest_first"] == pytest.approx(1 - (best - smallest) / (best - worst))
    by_score = measure(scores(a, b, c, d), order="score")
    assert list(by_score[["recall", "popt"]]) == pytest.approx([0, 0.5])


def test_tied_rows_give_the_mean_over_their_orders():
    tied = [(0.5, 3, True), (0.5, 3, False), (0.5, 3, False), (0.5, 3, True)]
    rest = [(0.0, 5, False), (0.0, 23, True)]
    recall, area = np.mean(
        [walk([*order, *rest]) for order in itertools.permutations(tied)], axis=0
    )
    areas = [walk(order)[1] for order in itertools.permutations(tied + rest)]
    popt = (area - min(areas)) / (max(areas) - min(areas))
    for order in (tied + rest, (tied + rest)[::-1]):
        assert list(measure(scores(*order))[["recall", "popt"]]) == pytest.approx([recall, popt])


def test_a_weight_counts_as_repeated_rows():
    random = np.random.default_rng(1)
    frame = scores(
        *zip(random.random(40), random.integers(30, size=40), random.random(40) < 0.3, strict=True)
    )
    weight = random.integers(4, size=40)
    repeated = measure(frame.loc[frame.index.repeat(weight)])
    assert list(measure(frame.assign(weight=weight))) == pytest.approx(list(repeated))


def test_rows_that_take_no_effort_come_first_and_unknown_ones_not_at_all():
    found = measure(scores((0.0, 0, True), (0.9, 10, True), (0.1, 10, False), (1.0, None, True)))
    assert list(found[["recall", "popt"]]) == pytest.approx([0.5, 1])


def test_each_run_stands_alone_and_one_without_positives_is_undefined():
    frame = scores((0.9, 1, True), (0.1, 9, False), (0.9, 1, False), (0.1, 9, False))
    found = effort_measures(frame.assign(run=[1, 1, 2, 2]))
    np.testing.assert_array_equal(found["recall"], [1, np.nan])


def test_bad_input_is_named():
    with pytest.raises(DataError, match="negative"):
        measure(scores((0.5, -1, True)))
    with pytest.raises(DataError, match="No row has a value of 'effort'"):
        measure(scores((0.5, None, True)))
    with pytest.raises(UsageError, match="share of the effort"):
        measure(scores((0.5, 1, True)), budget=20)
    with pytest.raises(UsageError, match="Unknown column 'defects'"):
        measure(scores((0.5, 1, True)), count="defects")
    with pytest.raises(DataError, match="defects cannot be negative"):
        measure(scores((0.5, 1, True)).assign(defects=-1), count="defects")
