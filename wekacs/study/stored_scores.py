"""The per-row scores in a store, and the built-in measures that are worked out from them."""

import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from wekacs.data.kinds import Floats, Ints, Mask
from wekacs.measures import from_classes, from_scores
from wekacs.measures.scores import by_falling_score
from wekacs.measures.tally import area_under_roc
from wekacs.study import blobs
from wekacs.study.records import Cell

SCORE_COLUMNS = ["run", "fold", "row", "positive", "weight", "score", "flagged", "effort"]


class ScoredCell(NamedTuple):
    """`sums` are tp, fn, fp, tn and tc. `basis` is that of its stored measures, if it has any."""

    id: int
    key: Cell
    sums: tuple[float, ...]
    rows: bytes
    scores: bytes | None
    class_scores: bytes | None
    basis: int | None


def scored_cells(database: sqlite3.Connection, where: str, *values: Any) -> list[ScoredCell]:
    query = (
        f"SELECT id, {', '.join(Cell._fields)}, tp, fn, fp, tn, tc, rows, scores.scores, "
        "class_scores.scores, basis FROM cells JOIN test_rows USING (dataset, run, fold) "
        "LEFT JOIN scores ON scores.cell = id LEFT JOIN class_scores ON class_scores.cell = id "
        f"LEFT JOIN score_measures ON score_measures.cell = id WHERE {where}"
    )
    return [
        ScoredCell(row[0], Cell(*row[1:7]), row[7:12], *row[12:])
        for row in database.execute(query, values)
    ]


@dataclass(frozen=True, eq=False)
class SetRows:
    """What a store knows of each row that gets scored.

    A later command may name another effort column. Stored measures hold only for their `basis`.
    """

    is_positive: Mask
    weights: Floats
    efforts: Floats | None
    defects: Floats | None
    basis: int

    @classmethod
    def read(cls, database: sqlite3.Connection, dataset: str) -> Self:
        flags, *numbers = database.execute(
            "SELECT is_positive, weights, efforts, counts FROM datasets "
            "LEFT JOIN defect_counts USING (dataset) WHERE dataset=?",
            (dataset,),
        ).fetchone()
        weights, efforts, defects = (each and blobs.unpack(each, blobs.NUMBERS) for each in numbers)
        basis = zlib.crc32(b"|".join(each or b"" for each in numbers))
        return cls(blobs.unpack(flags, blobs.FLAGS), weights, efforts, defects, basis)

    @blobs.unpacking()
    def frame(self, cells: Sequence[ScoredCell]) -> pd.DataFrame:
        """As `Study.scores` gives it."""
        parts = [blobs.unpack(cell.rows, blobs.ROWS) for cell in cells]
        sizes, rows = [len(part) for part in parts], np.concatenate(parts)
        scores, flags = _scores(cells)
        columns = (
            np.repeat([cell.key.run for cell in cells], sizes),
            np.repeat([cell.key.fold for cell in cells], sizes),
            rows,
            self.is_positive[rows],
            self.weights[rows],
            scores,
            flags,
            np.nan if self.efforts is None else self.efforts[rows],
        )
        frame = pd.DataFrame(dict(zip(SCORE_COLUMNS, columns, strict=True)))
        return frame if self.defects is None else frame.assign(defects=self.defects[rows])

    @blobs.unpacking()
    def measures(self, cells: Sequence[ScoredCell], *, with_auc: bool = False) -> dict[str, float]:
        """Those that a tally cannot give, over the test rows of all these cells together."""
        rows = np.concatenate([blobs.unpack(cell.rows, blobs.ROWS) for cell in cells])
        weights, has_positive = self.weights[rows], cells[0].scores is not None
        measures: dict[str, float] = {}
        if has_positive:
            scored = self.is_positive[rows], _scores(cells)[0], weights
            measures = from_scores(*scored, _at(self.efforts, rows), _at(self.defects, rows))
            if with_auc:
                _, positives, negatives = by_falling_score(*scored)
                measures["auc"] = area_under_roc(positives[::-1], negatives[::-1])
        packed = [cell.class_scores for cell in cells if cell.class_scores]
        if len(packed) == len(cells):
            parts = zip(*map(blobs.unpack_class_scores, packed), strict=True)
            actual, predicted, probabilities = map(np.concatenate, parts)
            # Which class is the positive one makes no difference to what this adds.
            positive = 0 if has_positive else None
            measures |= from_classes(actual, predicted, probabilities, weights, positive)
        return measures


def _scores(cells: Sequence[ScoredCell]) -> tuple[Floats, Mask]:
    scores, flags = zip(*(blobs.unpack_scores(cell.scores) for cell in cells), strict=True)
    return np.concatenate(scores), np.concatenate(flags)


def _at(numbers: Floats | None, rows: Ints) -> Floats | None:
    return None if numbers is None else numbers[rows]
