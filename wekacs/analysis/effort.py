"""Effort-aware measures: how many positives an order of inspection finds, and how soon."""

import math
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekacs.analysis.frames import column_or_ones, measured
from wekacs.errors import DataError, UsageError, unknown_name

Floats = NDArray[np.float64]

_ORDERS = ("density", "score")
_MEASURES = ["recall", "popt", "recall_smallest_first", "popt_smallest_first"]
# A row that ends exactly on the budget is within it, whatever rounding says.
_SLACK = 1e-9


def effort_measures(
    scores: pd.DataFrame, *, budget: float = 0.2, order: Literal["density", "score"] = "density"
) -> pd.DataFrame:
    """`recall` within `budget` of the effort and `popt` for each `run`, and both smallest first.

    `scores` has `positive`, `score`, `effort` and perhaps `weight` and `run`. Rows are inspected
    by falling score per unit of effort, or by falling score. Ties go to the smaller effort, and
    rows still tied share their positives equally. Rows with no effort recorded are left out.
    """
    if not 0 < budget <= 1:
        raise UsageError(f"budget is a share of the effort, above 0 and up to 1, not {budget!r}.")
    if order not in _ORDERS:
        raise unknown_name("order", order, _ORDERS)
    rows = measured(measured(scores, "effort", ["positive"]), "score", [])
    if (rows["effort"] < 0).any():
        raise DataError(f"Effort cannot be negative, and one row has {rows['effort'].min():g}.")
    runs = column_or_ones(rows, "run")
    columns = np.array(
        [column_or_ones(rows, name) for name in ("score", "positive", "effort", "weight")]
    )
    lines = [
        (
            int(run),
            *_measures(*columns[:, runs == run], budget=budget, by_density=order == "density"),
        )
        for run in np.unique(runs)
    ]
    return pd.DataFrame(lines, columns=["run", *_MEASURES])


def _measures(
    score: Floats,
    positive: Floats,
    effort: Floats,
    weight: Floats,
    *,
    budget: float,
    by_density: bool,
) -> tuple[float, ...]:
    if not weight @ positive > 0 or not weight @ effort > 0:
        return (math.nan,) * len(_MEASURES)

    def density(values: Floats) -> Floats:
        return np.divide(values, effort, out=np.full_like(effort, np.inf), where=effort > 0)

    def inspect(priority: Floats) -> tuple[float, float]:
        return _inspect(priority, positive, effort, weight, budget)

    _, best = inspect(density(positive))
    # The worst order is the best one backwards, whose curve is the best one turned half round.
    span = best - (1 - best)
    measures: list[float] = []
    for priority in (density(score) if by_density else score, -effort):
        recall, area = inspect(priority)
        measures += [recall, 1 - (best - area) / span if span > _SLACK else math.nan]
    return tuple(measures)


def _inspect(
    priority: Floats, positive: Floats, effort: Floats, weight: Floats, budget: float
) -> tuple[float, float]:
    """Recall within the budget, and the area under share found against share of effort."""
    order = np.lexsort((effort, -priority))
    priority, each = priority[order], effort[order]
    starts = np.flatnonzero(np.r_[True, (priority[1:] != priority[:-1]) | (each[1:] != each[:-1])])
    sizes = np.add.reduceat(weight[order], starts)
    hits = np.add.reduceat((weight * positive)[order], starts)
    spent = np.r_[0, np.cumsum(sizes * each[starts])]
    found = np.r_[0, np.cumsum(hits)]

    allowed = budget * spent[-1] * (1 + _SLACK)
    whole = int(np.searchsorted(spent, allowed, side="right")) - 1
    within = found[whole]
    if whole < len(starts):
        within += (allowed - spent[whole]) // each[starts[whole]] * hits[whole] / sizes[whole]
    return float(within / found[-1]), float(np.trapezoid(found / found[-1], spent / spent[-1]))
