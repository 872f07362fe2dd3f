"""The metrics that raised each file's risk most, for any model.

A usual file is turned into this one, a metric at a time, and each metric is credited with what its
step adds to the risk. The mean over several orders estimates Shapley's value. Unlike resetting one
metric alone, this also credits metrics that can stand in for each other.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from wekacs.data.header import Column
from wekacs.data.kinds import Floats, Ints
from wekacs.data.table import Table
from wekacs.models.profile import Profile
from wekacs.review.drift import FILES_OF_A_RELEASE

Score = Callable[[Table], Floats]

# Orders come in pairs, one the other backwards, and as many as this many steps a file allow.
_STEPS, _FEWEST_PAIRS, _MOST_PAIRS = 128, 2, 6
_CELLS_AT_ONCE = 2_000_000
# Each of the three reasons adds at least these parts of what the first one adds, and of the risk.
# The second has no bar against the first, which is often size and then tells the reader little.
_OF_THE_FIRST, _OF_THE_RISK = (0, 0, 0.15), (0.02, 0.02, 0.03)
_ROUNDING = 1e-9


class Reason(NamedTuple):
    """`value` and `usual` are None where missing. `adds` is to the file's risk."""

    metric: str
    value: Any
    usual: Any
    adds: float


class Usual(NamedTuple):
    """The file that others are compared with, and the files that it is the median of."""

    profile: Profile
    among: Literal["training", "all at hand", "safer at hand"]


def usual_file(table: Table, risks: Floats, trained: Profile | None, score: Score) -> Usual:
    """From training if possible. A file that the model finds risky itself would explain nothing."""
    rows, mean = table.all_rows, risks.mean() + _ROUNDING
    if trained is None:
        usual = Usual(Profile.of(table, rows), "all at hand")
    else:
        usual = Usual(trained, "training")
    if trained is not None and len(table) < FILES_OF_A_RELEASE:
        return usual
    # The median of several leaves of a tree may lie in none of them.
    for most in (mean, risks.min()):
        if _risk_of(table, usual.profile, score) <= mean:
            break
        usual = Usual(Profile.of(table, rows[risks <= most]), "safer at hand")
    return usual


def reasons_for(
    table: Table, rows: Ints, risks: Floats, profile: Profile, score: Score
) -> list[list[Reason]]:
    """For each of `rows`, strongest first."""
    at_usual = _risk_of(table, profile, score)
    table, usual = _usual_row(table, profile)
    orders = _orders(table)
    at_once = max(1, _CELLS_AT_ONCE // (len(usual) * orders.size))
    # In a file that is no riskier than a usual one, what one metric adds, others take away.
    raised, found = rows[risks[rows] > at_usual + _ROUNDING], {}
    for start in range(0, len(raised), at_once):
        some = raised[start : start + at_once]
        credits = _credits(table, some, usual, orders, at_usual, score)
        for row, credit in zip(some, credits, strict=True):
            strongest = np.argsort(-credit, kind="stable")
            found[row] = [
                _reason(table, at, table.column(at)[row], usual[at], credit[at])
                for at, of_first, of_risk in zip(
                    strongest, _OF_THE_FIRST, _OF_THE_RISK, strict=False
                )
                if credit[at] >= max(of_first * credit.max(), of_risk * risks[row], _ROUNDING)
            ]
    return [found.get(row, []) for row in rows]


def _risk_of(table: Table, profile: Profile, score: Score) -> float:
    table, usual = _usual_row(table, profile)
    return float(score(_with_rows(table, usual[:, None]))[0])


def _orders(table: Table) -> Ints:
    """Positions of columns. Each column is in a different part of the order from pair to pair."""
    header = table.header
    places = np.array([at for at in range(len(header.columns)) if at != header.class_index])
    pairs = int(np.clip(_STEPS // (2 * len(places)), _FEWEST_PAIRS, _MOST_PAIRS))
    # RandomState's numbers are the same in every version of NumPy.
    random = np.random.RandomState(1)
    forwards = [random.permutation(places) for _ in range(pairs)]
    return np.array([*forwards, *(order[::-1] for order in forwards)], dtype=np.int32)


def _credits(
    table: Table, rows: Ints, usual: Floats, orders: Ints, at_usual: float, score: Score
) -> Floats:
    """`[row, column]`: the mean of what the column's step adds."""
    values = table.cells(rows).T
    is_unusual = (values != usual) & ~(np.isnan(values) & np.isnan(usual))
    turns = np.zeros((len(orders), len(usual)), dtype=np.int32)
    np.put_along_axis(turns, orders, np.arange(orders.shape[1], dtype=np.int32), axis=1)
    # A step that changes nothing needs no prediction.
    row, order, turn = np.nonzero(is_unusual[:, orders])
    credits = np.zeros(values.shape)
    if not len(row):
        return credits
    steps = max(1, _CELLS_AT_ONCE // len(usual))
    parts = (slice(start, start + steps) for start in range(0, len(row), steps))
    after = np.concatenate(
        [
            score(
                _with_rows(
                    table, np.where(turns[order[at]] <= turn[at, None], values[row[at]], usual).T
                )
            )
            for at in parts
        ]
    )
    is_first = np.append(True, (row[1:] != row[:-1]) | (order[1:] != order[:-1]))
    before = np.where(is_first, at_usual, np.roll(after, 1))
    np.add.at(credits, (row, orders[order, turn]), (after - before) / len(orders))
    return credits


def _with_rows(table: Table, values: Floats) -> Table:
    return table.extended(table.all_rows[:0], np.ascontiguousarray(values))


def _usual_row(table: Table, profile: Profile) -> tuple[Table, Floats]:
    """The usual values in Weka's encoding, and `table` with any usual text that it lacked."""
    strings, numbers = dict(table.strings), []
    for column, each in zip(table.header.features, profile.columns, strict=True):
        if not isinstance(each.usual, str):
            numbers.append(np.nan if each.usual is None else each.usual)
        elif column.kind == "nominal":
            numbers.append(column.labels.index(each.usual))
        else:
            strings[column.name] = list(dict.fromkeys([*strings[column.name], each.usual]))
            numbers.append(strings[column.name].index(each.usual))
    usual = np.insert(np.array(numbers, dtype=np.float64), table.header.class_index or 0, np.nan)
    return replace(table, strings=strings), usual


def _reason(table: Table, at: int, value: float, usual: float, adds: float) -> Reason:
    column = table.header.columns[at]
    return Reason(
        column.name, _decoded(table, column, value), _decoded(table, column, usual), float(adds)
    )


def _decoded(table: Table, column: Column, number: float) -> Any:
    if np.isnan(number):
        return None
    if column.kind == "numeric":
        return float(number)
    if column.kind == "date":
        return pd.Timestamp(int(number), unit="ms")
    return (column.labels or table.strings[column.name])[int(number)]
