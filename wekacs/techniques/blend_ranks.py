"""Weka's Logistic on the ranks of each column: the blend's smooth member."""

from dataclasses import dataclass

import numpy as np

from wekacs.bridge.schemes import Scheme
from wekacs.data.header import Column, Header
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.learners.learner import Model
from wekacs.learners.stock import WekaLearner

_LOGISTIC = WekaLearner(Scheme("weka.classifiers.functions.Logistic", ("-R", "5", "-M", "100")))
_MOST_KNOTS = 200
_MOST_LABELS = 20
# Logistic's time grows with the square of this.
_MOST_TERMS = 60


@dataclass(frozen=True, eq=False)
class Term:
    """One input of the model: a rank among `knots`, else having `label`, else being missing."""

    column: int
    knots: tuple[float, ...] | None = None
    label: int | None = None

    def values(self, table: Table, rows: Ints) -> Floats:
        from scipy.special import ndtri  # On use, as in blend.py.

        given = table.column(self.column, rows)
        if self.knots is None:
            marked: Floats = (np.isnan(given) if self.label is None else given == self.label) * 1.0
            return marked
        rank = np.searchsorted(self.knots, given) + np.searchsorted(self.knots, given, "right")
        return np.where(np.isnan(given), 0, ndtri((rank + 1) / (2 * len(self.knots) + 2)))


@dataclass(frozen=True, eq=False)
class RankModel:
    """`model` tells the positive class from the rest, given the terms."""

    terms: tuple[Term, ...]
    model: Model

    def scores(self, table: Table, rows: Ints) -> Floats:
        ranks = _ranked(self.terms, table, rows)
        return self.model.probabilities(ranks, ranks.all_rows)[:, 1]


def train_on_ranks(sample: Sample, positive: int) -> RankModel:
    is_positive = sample.labels == positive
    terms = _strongest(_terms(sample), sample, is_positive)
    ranks = _ranked(terms, sample.table, sample.rows)
    training = Sample(ranks, ranks.all_rows, is_positive.astype(np.int32), sample.weights)
    return RankModel(terms, _LOGISTIC.fit(training))


def _terms(sample: Sample) -> list[Term]:
    header = sample.table.header
    terms = []
    for at, column in enumerate(header.columns):
        given = sample.table.column(at, sample.rows)
        known = np.sort(given[~np.isnan(given)])
        if at == header.class_index:
            continue
        if len(known) < len(given):
            terms.append(Term(at))
        if column.kind == "nominal":
            commonest = np.argsort(-np.bincount(known.astype(int)), kind="stable")[:_MOST_LABELS]
            # Of two labels, each says all that the other does.
            terms += [Term(at, label=int(label)) for label in commonest[len(commonest) == 2 :]]
        elif len(known):
            count = min(len(known), _MOST_KNOTS)
            knots = known[(2 * np.arange(count) + 1) * len(known) // (2 * count)]
            # A model file is JSON, which has no infinity.
            terms.append(Term(at, tuple(np.nan_to_num(knots).tolist())))
    return terms


def _strongest(terms: list[Term], sample: Sample, is_positive: np.ndarray) -> tuple[Term, ...]:
    """The terms that go most with the class, in their own order."""
    if len(terms) <= _MOST_TERMS:
        return tuple(terms)
    surprise = sample.weights * (is_positive - np.average(is_positive, weights=sample.weights))
    strengths = []
    for term in terms:
        values = term.values(sample.table, sample.rows)
        strengths.append(abs(values @ surprise) / values.std() if np.ptp(values) else 0)
    kept = np.argsort(-np.array(strengths), kind="stable")[:_MOST_TERMS]
    return tuple(terms[at] for at in sorted(kept))


def _ranked(terms: tuple[Term, ...], table: Table, rows: Ints) -> Table:
    columns = [Column(f"term{at}", "numeric") for at in range(len(terms))]
    header = Header((*columns, Column("class", "nominal", ("rest", "positive"))), len(terms))
    values = [term.values(table, rows) for term in terms]
    return Table(header, np.array([*values, np.full(len(rows), np.nan)]))
