"""The lines that `wekacs train`, `wekacs advise` and `wekacs predict` print."""

import contextlib
import math

import pandas as pd

from wekacs.data import explain_positive
from wekacs.data.kinds import number_text
from wekacs.errors import UsageError
from wekacs.estimators.base import Classifier
from wekacs.estimators.fitted import Fitted
from wekacs.estimators.release import Release
from wekacs.estimators.rules import tree_leaves

_MEASURES = {
    "tpr": "TPR",
    "tnr": "TNR",
    "precision": "precision",
    "fm": "F-measure",
    "gm": "GM",
    "mcc": "MCC",
    "auc": "AUC",
    "acr": "accuracy",
}


def describe_positive(fitted: Fitted, named: str | None) -> list[str]:
    if fitted.positive is None or fitted.class_weights is None:
        return []
    # The advice goes by a cost matrix first, and only then by the usual rules.
    labels, why = fitted.header.target.labels, "no class costs more to miss"
    with contextlib.suppress(UsageError):
        usual, reason = explain_positive(labels, fitted.class_weights, named)
        why = reason if usual == fitted.positive else why
    return [f"Positive class: {labels[fitted.positive]} ({why})."]


def describe_costs(fitted: Fitted) -> list[str]:
    labels, matrix = fitted.header.target.labels, fitted.matrix
    if matrix is None:
        return []
    errors = [
        f"{actual} taken for {predicted} costs {number_text(float(matrix[row, column]))}"
        + (f" times {fitted.cost_column}" if fitted.cost_column and row == fitted.positive else "")
        for row, actual in enumerate(labels)
        for column, predicted in enumerate(labels)
        if matrix[row, column]
    ]
    return [f"Costs: {'; '.join(errors)}."]


def describe_trained(model: Classifier) -> list[str]:
    """A single tree's rules, an ensemble's size, or else Weka's own text."""
    fitted = model._state()
    if tree_leaves(fitted) is not None:
        rules = model.rules().sort_values("probability", ascending=False, kind="stable")
        of = "the predicted label" if fitted.positive is None else model.pos_label_
        lines = [f"Rules, with the probability of {of} and the training weight in the leaf:"]
        return lines + [
            f"  {rule.predicted} ({rule.probability:.2f}, {rule.weight:.1f}): {rule.rule}"
            for rule in rules.itertuples()
        ]
    if len(fitted.predictor.models) == 1:
        return [model.to_text().strip()]
    rounds = zip(model.estimator_weights_, model.estimator_errors_, strict=True)
    return [f"A committee of {len(fitted.predictor.models)} models:"] + [
        f"  round {at}: vote {vote:.3f}, weighted training error {error:.3f}"
        for at, (vote, error) in enumerate(rounds, 1)
    ]


def describe_release(release: Release) -> list[str]:
    fitted, rows = release.fitted, len(release.table)
    scores = release.measures()
    if fitted.positive is None:
        lines = [f"Predicted {rows} rows. `probability` is that of the predicted label."]
        if scores is not None:
            lines += [f"Accuracy {scores['acr']:.3f}.", *describe_costs(fitted), _cost(scores)]
        return lines
    label = fitted.header.target.labels[fitted.positive]
    flagged = int((release.prediction.labels == fitted.positive).sum())
    lines = [f"Predicted {label} for {flagged} of {rows} rows. `probability` is that of {label}."]
    if scores is None:
        return lines
    counts = (f"{name.upper()} {_amount(scores[name])}" for name in ("tp", "fn", "fp", "tn"))
    saved = "" if math.isnan(scores["savings"]) else f" Savings: {scores['savings']:.1%}."
    return [
        *lines,
        ", ".join(counts),
        ", ".join(f"{name} {_share(scores[key])}" for key, name in _MEASURES.items()),
        *(describe_costs(fitted) or ["Costs: none were given, so every error costs 1."]),
        f"{_cost(scores)} Inspecting everything would cost {scores['pec_inspect_everything']:.3f} "
        f"and inspecting nothing {scores['pec_inspect_nothing']:.3f}.{saved}",
    ]


def _cost(scores: pd.Series) -> str:
    return f"Total cost {_amount(scores['tc'])}, or {scores['pec']:.3f} per example."


def _amount(value: float) -> str:
    return number_text(round(float(value), 3))


def _share(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.3f}"
