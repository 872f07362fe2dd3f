"""The paper's two tables with our figures beside the printed ones, and the crossings."""

from collections.abc import Iterable

import pandas as pd

from wekacs.base.words import in_words
from wekacs.documents.blocks import Block, Paragraph, TableBlock
from wekacs.documents.wording import count
from wekacs.papers.liu2006 import paper
from wekacs.papers.liu2006.results import Curves
from wekacs.report.tables import table_of

_NAMES = {"c45": "C4.5", "c45cs": "C45CS", "b_c45cs": "B-C45CS", "min": "min"}
_SWAPPED = ["sick", "hypothyroid"]
_CLOSE = 0.1
_ONE_DECIMAL = dict.fromkeys(["level", "main_crossing", "cost_ratio"], "{:.1f}".format)


def data_table(sets: pd.DataFrame, levels: "pd.Series[float]") -> TableBlock:
    frame = sets[["dataset", "rows", "attributes", "positives"]].assign(
        level=levels.to_numpy(),
        highest_ratio=[int(max(paper.cost_ratios(level))) for level in levels],
    )
    return table_of(
        "table1",
        "The data sets. The level of imbalance is negatives over positives. Sizes, attributes and "
        "levels are those of the paper's Table 1, which prints hypothyroid's 19.9 as 20.0. Every "
        "whole cost ratio from 1 to the highest is run.",
        frame,
        formats=_ONE_DECIMAL,
    )


def table2_blocks(ours: pd.DataFrame) -> list[Block]:
    printed = paper.table2().loc[ours.index]
    frame = ours.join(printed.add_suffix("_published"))
    frame.loc["mean"] = frame.mean()
    frame["c45_error"] = frame["c45"] / frame["c45_published"] - 1
    columns = [each for name in _NAMES for each in (name, f"{name}_published")]
    columns.insert(2, "c45_error")
    frame = frame[columns].reset_index()
    table = table_of(
        "table2",
        "Our figures, each beside the paper's. C4.5 is the total cost of one test fold, averaged "
        "over folds and ratios. The rest are APTs: means over the ratios of the cost relative to "
        "C4.5's. The published sick and hypothyroid rows are as printed, and appear swapped.",
        frame,
        _NAMES | {f"{name}_published": "paper" for name in _NAMES} | {"c45_error": "off by"},
        {"c45_error": "{:+.1%}".format} | dict.fromkeys(["c45", "c45_published"], "{:.3f}".format),
        pd.DataFrame(dict.fromkeys(frame, frame["dataset"] == "mean")),
    )
    return [Paragraph(_agreement(ours["c45"], printed["c45"])), table]


def _agreement(ours: "pd.Series[float]", printed: "pd.Series[float]") -> str:
    text = f"Against the C4.5 column as printed, {_errors(ours, printed)}."
    if set(_SWAPPED) <= set(ours.index):
        exchanged = printed.rename(dict(zip(_SWAPPED, reversed(_SWAPPED), strict=True)))
        text += f" With {in_words(_SWAPPED)} exchanged, {_errors(ours, exchanged[ours.index])}."
    return text


def _errors(ours: "pd.Series[float]", printed: "pd.Series[float]") -> str:
    errors = (ours / printed - 1).abs()
    far = errors.index[errors > _CLOSE]
    return (
        f"our median error is {errors.median():.1%}, with {len(errors) - len(far)} of "
        f"{count(len(errors), 'set')} within {_CLOSE:.0%}"
        + (f" (not {in_words(far)})" if len(far) else "")
    )


def crossing_tables(curves: Curves) -> list[Block]:
    main = curves.crossings[curves.crossings["main"]].set_index("dataset")
    sets = curves.sets[["level", "gap", "crossings", "main_crossing"]].join(main["cheaper_before"])
    caption = "How often each set's curves cross, and the cost ratio of the main crossing."
    blocks: list[Block] = [table_of("crossings", caption, sets.reset_index(), formats=_ONE_DECIMAL)]
    if len(curves.crossings):
        every = curves.crossings.drop(columns="learner")
        caption = "Every crossing point, interpolated between whole ratios."
        blocks.append(
            table_of("crossing-points", caption, every, formats=_ONE_DECIMAL, folded=True)
        )
    return blocks


def other_learners_table(others: Iterable[Curves]) -> TableBlock:
    columns = ["level", "natural", "balanced", "min", "main_crossing", "natural_first"]
    parts = {each.pairing.name: each.sets[columns].sort_values("level") for each in others}
    return table_of(
        "other-learners",
        "The APT of each learner on the natural and on the balanced distribution, the main "
        "crossing, and whether natural is the cheaper before it.",
        pd.concat(parts, names=["learner"]).reset_index(),
        {"min": "min"},
        _ONE_DECIMAL,
    )
