"""The points of ROC, precision-recall and effort curves, with all runs' rows together."""

import numpy as np
import pandas as pd

from wekacs.analysis.effort import Count, inspected_rows, inspections
from wekacs.analysis.frames import column_or_ones, measured
from wekacs.base.errors import DataError
from wekacs.data.kinds import Floats
from wekacs.measures.effort import Order
from wekacs.measures.scores import by_falling_score


def roc_curve(scores: pd.DataFrame) -> pd.DataFrame:
    """`fpr` and `tpr` of flagging the rows that score `threshold` or more, from (0, 0) on."""
    threshold, tp, fp = _flagged(scores)
    return pd.DataFrame(
        {
            "fpr": np.r_[0, fp / fp[-1]],
            "tpr": np.r_[0, tp / tp[-1]],
            "threshold": np.r_[np.inf, threshold],
        }
    )


def precision_recall_curve(scores: pd.DataFrame) -> pd.DataFrame:
    """`recall` and `precision` at each `threshold`, by rising recall.

    Each precision holds back to the recall before it: the area under those steps is `auprc`.
    """
    threshold, tp, fp = _flagged(scores)
    return pd.DataFrame(
        {"recall": tp / tp[-1], "precision": tp / (tp + fp), "threshold": threshold}
    )


def effort_curve(
    scores: pd.DataFrame, *, order: Order = "density", count: Count = "modules"
) -> pd.DataFrame:
    """The share of `effort` spent and the `recall` by then, from (0, 0), as `effort_measures`.

    Equal scores give the curve of smallest first, and the faults as scores give the best one.
    """
    faults, by_model, _ = inspections(inspected_rows(scores, order, count), order, count)
    spent, found = by_model.curve(faults)
    if not (spent[-1] > 0 and found[-1] > 0):
        raise DataError("An effort curve needs some effort and some positive rows.")
    return pd.DataFrame(
        {"effort": np.r_[0, spent / spent[-1]], "recall": np.r_[0, found / found[-1]]}
    )


def _flagged(scores: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    rows = measured(scores, "score", ["positive"])
    threshold, positives, negatives = by_falling_score(
        rows["positive"].to_numpy(dtype=bool),
        rows["score"].to_numpy(dtype=float),
        column_or_ones(rows, "weight"),
    )
    if not (positives.any() and negatives.any()):
        raise DataError("A curve needs both positive and negative rows.")
    return threshold, positives.cumsum(), negatives.cumsum()
