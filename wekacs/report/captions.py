"""Words that several sections share: what ends a caption, and what follows a mean in its cell.

An ending starts with a space, or is empty.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from wekacs.base.words import in_words
from wekacs.documents.blocks import TableBlock
from wekacs.documents.wording import number
from wekacs.report.findings import Findings


def averaging(found: Findings) -> str:
    if not found.averaged:
        return ""
    kind, names = found.averaged
    return f" Each {found.by} is averaged over the {kind}s {in_words(names)}."


def pooling(found: Findings, measures: Sequence[str]) -> str:
    """What the columns of `Findings.summary` mean."""
    text = " A mean is over the folds in which it is defined"
    text += ", counted once at each ratio" * (len(found.ratios) > 1)
    text += "; every data set weighs the same." if len(found.datasets) > 1 else "."
    text += " Pooled takes all of a run's test rows together"
    text += ", so with one fold a run it is the mean" * (not found.runs_have_folds)
    sampled = [
        found.study.known_measures[name][0] for name in measures if found.pools_a_sample(name)
    ]
    return text + (f"; for {in_words(sampled)}, only in {found.sample_note}." if sampled else ".")


def cut_short(drawn: int, wanted: int) -> str:
    """When there are too many panels to draw."""
    return f" The first {drawn} of {wanted} are drawn." if drawn < wanted else ""


def technique_in_words(name: str) -> str:
    """A bare `none` would read as no technique at all."""
    return "none (the learner alone)" if name == "none" else name


def gaps(summary: pd.DataFrame) -> "pd.Series[str]":
    """What follows each mean of a `Findings.summary` that some of its folds lack."""
    counts = summary.reindex(columns=["defined", "folds", "pooled"]).itertuples(index=False)
    notes = [
        f" ({defined:,}/{folds:,}{'' if math.isnan(pooled) else f'; {number(pooled)}'})"
        if defined < folds
        else ""
        for defined, folds, pooled in counts
    ]
    return pd.Series(notes, summary.index, dtype=object)


def noted(table: TableBlock, notes: pd.DataFrame, pooled: bool = True) -> TableBlock:
    """With `gaps` after its cells. `notes` has the table's rows, in their order."""
    notes = notes.fillna("")
    if not notes.ne("").any(axis=None):
        return table
    key = " Brackets give the folds in which a mean is defined, if not all"
    key += ", and the pooled value." if pooled else "."
    columns = [
        replace(each, cells=[a + b for a, b in zip(each.cells, notes[each.name], strict=True)])
        if each.name in notes
        else each
        for each in table.columns
    ]
    return replace(table, columns=columns, caption=table.caption + key)
