"""How good a prediction is: the tallies of one test set, and the measures derived from them."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekacs.costs.arithmetic import Ints, total
from wekacs.data.kinds import Floats


class Tally(NamedTuple):
    """Sums of row weights and of costs. With more than two classes, positive against the rest."""

    tp: float
    fn: float
    fp: float
    tn: float
    correct: float
    tc: float
    tc_inspect_everything: float
    tc_inspect_nothing: float
    auc: float


def tally(
    actual: Ints, predicted: Ints, scores: Floats, weights: Floats, matrix: Floats, positive: int
) -> Tally:
    """Score predictions. `scores` is each row's probability of the positive class."""
    classes = len(matrix)
    counts = np.bincount(actual * classes + predicted, weights, classes**2)
    confusion = counts.reshape(classes, classes).astype(np.float64)
    is_positive = actual == positive
    tn, fp, fn, tp = np.bincount(2 * is_positive + (predicted == positive), weights, 4).tolist()
    always = (confusion.sum(axis=1)[:, None] * matrix).sum(axis=0).tolist()
    return Tally(
        tp=tp,
        fn=fn,
        fp=fp,
        tn=tn,
        correct=total(confusion.diagonal()),
        tc=total((confusion * matrix).ravel()),
        tc_inspect_everything=always.pop(positive),
        tc_inspect_nothing=min(always),
        auc=_area_under_roc(is_positive, scores, weights),
    )


def _area_under_roc(is_positive: np.ndarray, scores: Floats, weights: Floats) -> float:
    # scikit-learn's roc_auc_score spends longer checking its input than a tree takes to grow.
    _, level = np.unique(scores, return_inverse=True)
    positives = np.bincount(level, weights * is_positive)
    negatives = np.bincount(level, weights * ~is_positive)
    pairs = float(positives.sum() * negatives.sum())
    if not pairs:
        return math.nan
    return float((positives * (negatives.cumsum() - negatives / 2)).sum()) / pairs


def measures(tallies: pd.DataFrame) -> pd.DataFrame:
    """The counts and every measure, for a frame with Tally's columns. Undefined is missing."""
    tp, fn, fp, tn = (tallies[name] for name in ("tp", "fn", "fp", "tn"))
    weight = tp + fn + fp + tn
    tpr, tnr = _share(tp, tp + fn), _share(tn, tn + fp)
    pec = _share(tallies["tc"], weight)
    everything = _share(tallies["tc_inspect_everything"], weight)
    nothing = _share(tallies["tc_inspect_nothing"], weight)
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return tallies[["tp", "fn", "fp", "tn"]].assign(
        tpr=tpr,
        tnr=tnr,
        fpr=_share(fp, tn + fp),
        fnr=_share(fn, tp + fn),
        acr=_share(tallies["correct"], weight),
        fm=_share(2 * tp, 2 * tp + fp + fn),
        gm=np.sqrt(tpr * tnr),
        tc=tallies["tc"],
        pec=pec,
        precision=_share(tp, tp + fp),
        mcc=_share(tp * tn - fp * fn, margins.pow(0.5)),
        auc=tallies["auc"],
        savings=1 - _share(pec, everything.clip(upper=nothing)),
        pec_inspect_everything=everything,
        pec_inspect_nothing=nothing,
    )


def _share(part: pd.Series, whole: pd.Series) -> pd.Series:
    return part / whole.where(whole > 0)
