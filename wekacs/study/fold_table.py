"""A store's cells as a DataFrame, and their measures: fold by fold, or pooled over each run."""

import json
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from wekacs.measures import BUILT_IN, FROM_SUMS, OF_NUMBERS, ErrorSums, Tally, built_in_measures
from wekacs.study.score_measures import ScoredRows
from wekacs.study.store import packing
from wekacs.study.store.reading import StoreReader
from wekacs.study.store.records import Grid

_METHOD = ["learner", "technique", "cost"]
_RUN = ["dataset", "learner", "technique", "cost_ratio", "run"]
# In front of a measure's name, for a column of values that were worked out from the scores.
_SCORED = "scored "


def planned_cells(
    store: StoreReader,
    dataset: str,
    planned: Grid,
    runs: tuple[int, int],
    own_measures: Sequence[str],
    effort_order: str,
) -> pd.DataFrame:
    """Those of the first to the last of `runs` that `planned` asks for, in its order."""
    names, found = store.cells(dataset, runs, own_measures)
    rows = _in_planned_order(found, names, planned)
    held = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    scored = pd.DataFrame()
    if "basis" in held:
        of_rows = ScoredRows.of(store.set_named(dataset), effort_order)
        scored = _scored_measures(
            store, of_rows, held["id"], held.pop("basis"), held.pop("measures")
        )
    # The frame is made once: with many small sets, each step in pandas would outweigh the rows.
    cells: dict[str, Any] = {name: _column(name, values) for name, values in held.items()}
    cells |= {_SCORED + str(name): values.to_numpy() for name, values in scored.items()}
    cells["trained_on"] = np.array(planned["folds"], object)[cells["fold"] - 1]
    cells["has_two_classes"] = np.full(len(rows), planned["classes"] == 2)
    return pd.DataFrame(cells)


def _in_planned_order(
    rows: Sequence[Sequence[Any]], names: list[str], planned: Grid
) -> list[Sequence[Any]]:
    grid = ((*method, cost) for method in planned["methods"] for cost in planned["costs"])
    places = {method: at for at, method in enumerate(grid)}
    method_of = itemgetter(*map(names.index, _METHOD))
    fold_of = itemgetter(names.index("run"), names.index("fold"))
    wanted = (row for row in rows if method_of(row) in places)
    return sorted(wanted, key=lambda row: (fold_of(row), places[method_of(row)]))


def _column(name: str, values: list[Any]) -> Any:
    if name in ("dataset", "engine", *_METHOD):
        return pd.Series(values, dtype="str")
    is_whole = name in ("id", "run", "fold", "checked", "plan")
    return np.array(values, np.int64 if is_whole else np.float64)


def measures_of(cells: pd.DataFrame) -> pd.DataFrame:
    """Every built-in measure. What the scores gave goes before what the tally gives."""
    measures = built_in_measures(cells).reindex(columns=list(BUILT_IN))
    measures["kappa"] = measures["kappa"].where(cells["has_two_classes"])
    for name in BUILT_IN:
        if _SCORED + name in cells:
            measures[name] = cells[_SCORED + name].fillna(measures[name])
    return measures


def errors_of(cells: pd.DataFrame) -> pd.DataFrame:
    """Every built-in measure of regressors."""
    return pd.DataFrame({name: measure.compute(cells) for name, measure in OF_NUMBERS.items()})


def pooled_errors(cells: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """`pooled_measures` for regressors."""
    runs = cells.groupby(_RUN, sort=False, dropna=False)
    sums = runs[list(ErrorSums._fields)].sum().reset_index()
    return sums[_RUN].join(errors_of(sums).reindex(columns=list(measures)))


def pooled_measures(
    store: StoreReader, cells: pd.DataFrame, measures: Sequence[str], effort_order: str
) -> pd.DataFrame:
    """One row for each run of a method among `cells`. A measure that is not built in is missing."""
    runs = cells.groupby(_RUN, sort=False, dropna=False)
    sums = runs[list(Tally._fields)].sum(min_count=1).assign(auc=np.nan)
    needs_scores = not FROM_SUMS.issuperset(BUILT_IN.keys() & set(measures))
    sums["has_two_classes"] = runs["has_two_classes"].all()
    sums, number = sums.reset_index(), runs.ngroup().to_numpy()
    wanted = ~sums["has_two_classes"] | sums["tp"].isna() | needs_scores
    ids = cells["id"].groupby(number).agg(list)
    values = {}
    for dataset, own in sums[wanted].groupby("dataset", sort=False):
        rows = ScoredRows.of(store.set_named(str(dataset)), effort_order)
        for at in own.index:
            values[at] = rows.measures(store.scored_cells(ids[at]), with_auc=True)
    scored = pd.DataFrame(values.values(), list(values), dtype=float).add_prefix(_SCORED)
    return sums[_RUN].join(measures_of(sums.join(scored)).reindex(columns=list(measures)))


def _scored_measures(
    store: StoreReader,
    rows: ScoredRows,
    ids: Sequence[int],
    bases: Sequence[int | None],
    texts: Sequence[str],
) -> pd.DataFrame:
    """As stored; or worked out now, where no command has yet measured the cell on this basis."""
    values = []
    for cell, basis, stored in zip(ids, bases, texts, strict=True):
        with packing.unpacking():
            is_current = basis == rows.basis
            values.append(
                json.loads(stored) if is_current else rows.measures(store.scored_cells([cell]))
            )
    return pd.DataFrame(values, dtype=float)
