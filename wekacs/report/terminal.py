"""The tables that `wekacs compare` ends with: plain ASCII that fits 80 columns."""

import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING

import pandas as pd
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from wekacs.analysis.ranking import POLICIES
from wekacs.report import wording
from wekacs.report.findings import NO_RESULTS, Findings
from wekacs.report.pieces import Table
from wekacs.report.tables import Column, columns_of

if TYPE_CHECKING:
    from wekacs.study import Study

_WIDTH = 80
_GAP = "  "
_LONGEST_NAME = 24


def print_summary(study: "Study", console: Console) -> None:
    """Print the techniques ranked by per-example cost, and the answer in a sentence."""
    found = Findings(study)
    if found.folds.empty:
        _say(console, " ".join([NO_RESULTS, *found.cautions()]))
        return
    _print(console, _ranking(found))
    if len(found.learners) > 1:
        _print(console, _by_learner(found))
    if len(found.datasets) > 1:
        headings = {"technique": "Cheapest", "trivial": "Trivial policy"}
        formats = {"dataset": _short}
        _print(console, Table("winners", "By data set", found.winners, headings, formats))
    _say(console, " ".join(filter(None, [found.answer(), found.best_pairing()])), "bold")
    if cautions := found.cautions():
        _say(console, " ".join(cautions), "yellow")


def _ranking(found: Findings) -> Table:
    """The ranking, with as many of the ratios as fit, evenly spread."""
    caption = f"Cost per example, cheapest first ({found.scope()})"
    ranking = found.ranking[["technique", "pec", "savings", "tpr", "fpr"]]
    ratios = found.shared_ratios if len(found.ratios) > 1 else []
    by_ratio = found.cost_by("cost_ratio") if ratios else pd.DataFrame()
    rates: dict[str, Callable[[float], str]] = dict.fromkeys(["tpr", "fpr"], "{:.2f}".format)
    for shown in range(min(len(ratios), 6), 0, -1):
        places = [round(step * (len(ratios) - 1) / max(shown - 1, 1)) for step in range(shown)]
        columns = {f"at {ratios[place]:g}": by_ratio[ratios[place]].to_numpy() for place in places}
        headings = {name: name for name in columns} | {"pec": "Mean"}
        frame = ranking.assign(**columns)[["technique", *columns, *ranking.columns[1:]]]
        table = Table("ranking", caption, frame, headings, rates)
        if cell_len(_lines(columns_of(table))[0]) <= _WIDTH:
            return table
    return Table("ranking", caption, ranking, formats=rates)


def _by_learner(found: Findings) -> Table:
    means = found.folds.groupby(["learner", "technique"], sort=False)["pec"].mean().reset_index()
    cheapest = means.sort_values("pec", kind="stable").drop_duplicates("learner")
    formats = {"learner": lambda name: wording.printable(name, 2 * _LONGEST_NAME - 4)}
    return Table("learners", "By learner", cheapest, {"technique": "Cheapest"}, formats)


def _short(name: str) -> str:
    return wording.printable(name, _LONGEST_NAME)


def _lines(columns: list[Column]) -> list[str]:
    padded = []
    for column in columns:
        width = max(cell_len(text) for text in [column.heading, *column.cells])
        texts = [column.heading, "-" * width, *column.cells]
        fills = [(" " * (width - cell_len(text)), text) for text in texts]
        padded.append([fill + text if column.numeric else text + fill for fill, text in fills])
    return [_GAP.join(row).rstrip() for row in zip(*padded, strict=True)]


def _print(console: Console, table: Table) -> None:
    # Laid out here and not by Rich, which would cut digits off to fit a narrow window.
    _say(console, table.caption, "bold")
    for line in _lines(columns_of(table)):
        style = "italic" if line.startswith(tuple(POLICIES)) else ""
        console.print(Text(line, style), soft_wrap=True)


def _say(console: Console, text: str, style: str = "") -> None:
    width = min(console.width, _WIDTH)
    lines = textwrap.wrap(wording.printable(text), width, break_on_hyphens=False)
    console.print(Text("\n".join(["", *lines]), style), soft_wrap=True)
