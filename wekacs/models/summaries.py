"""The lines that `wekacs train`, `wekacs advise` and `wekacs predict` print."""

import math

import numpy as np
import pandas as pd

from wekacs.costs import positive_class
from wekacs.data.kinds import number_text
from wekacs.models.fitted_model import Fitted
from wekacs.models.predictions import Predictions
from wekacs.models.rules import rule_table, tree_leaves
from wekacs.techniques.boosting import Committee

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
    labels = fitted.header.target.labels
    _, why = positive_class(labels, fitted.class_weights, named, fitted.matrix, break_ties=True)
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


def describe_trained(fitted: Fitted) -> list[str]:
    """A single tree's rules, an ensemble's size, or else Weka's own text."""
    if found := tree_leaves(fitted):
        rules = rule_table(fitted, found).sort_values("probability", ascending=False, kind="stable")
        of = "the predicted label" if fitted.positive is None else fitted.labels[fitted.positive]
        lines = [f"Rules, with the probability of {of} and the training weight in the leaf:"]
        return lines + [
            f"  {rule.predicted} ({rule.probability:.2f}, {rule.weight:.1f}): {rule.rule}"
            for rule in rules.itertuples()
        ]
    committee = fitted.predictor
    if not isinstance(committee, Committee) or len(committee.models) == 1:
        return [fitted.text().strip()]
    rounds = zip(committee.votes, committee.errors, strict=True)
    return [f"A committee of {len(committee.models)} models:"] + [
        f"  round {at}: vote {vote:.3f}, weighted training error {error:.3f}"
        for at, (vote, error) in enumerate(rounds, 1)
    ]


def describe_predictions(predictions: Predictions) -> list[str]:
    describe = {"clusterer": _describe_clusters, "regressor": _describe_numbers}
    return describe.get(predictions.fitted.kind, _describe_labels)(predictions)


def _describe_clusters(predictions: Predictions) -> list[str]:
    found = predictions.prediction.values
    sizes = [
        f"{size} in {'no cluster' if cluster < 0 else f'cluster {cluster}'}"
        for cluster, size in zip(*np.unique(found, return_counts=True), strict=True)
    ]
    return [f"Assigned {len(found)} rows: {', '.join(sizes) or 'none'}."]


def _describe_numbers(predictions: Predictions) -> list[str]:
    lines = [
        f"Predicted {predictions.fitted.header.target.name} for {len(predictions.table)} rows."
    ]
    if predictions.actual is None:
        return lines
    errors = predictions.prediction.values - predictions.actual
    known = ~np.isnan(errors)
    if (weights := predictions.data.weights[known]).any():
        absolute = np.average(np.abs(errors[known]), weights=weights)
        root = np.sqrt(np.average(errors[known] ** 2, weights=weights))
        lines.append(f"Mean absolute error {absolute:.6g}, root mean squared error {root:.6g}.")
    return lines


def _describe_labels(predictions: Predictions) -> list[str]:
    fitted, rows = predictions.fitted, len(predictions.table)
    scores = predictions.measures()
    if fitted.positive is None:
        lines = [f"Predicted {rows} rows. `probability` is that of the predicted label."]
        if scores is not None:
            lines += [f"Accuracy {scores['acr']:.3f}.", *describe_costs(fitted), _cost(scores)]
        return lines
    label = fitted.header.target.labels[fitted.positive]
    flagged = int((predictions.prediction.labels == fitted.positive).sum())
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
