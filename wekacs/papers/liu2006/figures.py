"""The paper's two figures, and how the crossing and the gap relate to imbalance."""

import pandas as pd
from matplotlib import ticker

from wekacs.papers.liu2006 import paper
from wekacs.papers.liu2006.results import Curves
from wekacs.report.figures import plots
from wekacs.report.figures.plots import linear_lines
from wekacs.report.figures.theme import GREY, INK, style, themed


def tendency(curves: Curves) -> plots.Drawing:
    titles = {name: f"{name} ({level:.1f})" for name, level in curves.levels.items()}
    points = curves.points.sort_values(
        "technique", key=lambda names: names != curves.pairing.natural
    )
    return linear_lines(
        {title: points[points["dataset"] == name] for name, title in titles.items()},
        "relative_cost",
        "Total cost relative to the plain learner's",
        level=1,
        marked_ratios={titles[name]: level for name, level in curves.levels.items()},
    )


@themed()
def apts(ours: pd.DataFrame, levels: "pd.Series[float]") -> plots.Drawing:
    order = levels.sort_values(kind="stable").index
    drawing = plots.canvas(1.1 + 0.17 * len(order))
    axes = drawing.subplots(1, 2, sharex=True, sharey=True)
    looks = {
        "c45cs": style("weighting", label="weighting (C45CS)"),
        "b_c45cs": style("balanced", label="balanced (B-C45CS)"),
        "min": {"color": INK, "marker": "|", "markersize": 8, "label": "min"},
    }
    for panel, title, table in zip(
        axes, ("Ours", "The paper"), (ours, paper.table2()), strict=True
    ):
        for column, look in looks.items():
            panel.plot(table.loc[order, column], range(len(order)), **look | {"linestyle": ""})
        panel.set(title=title, xlabel="APT")
        plots.name_rows(panel, (f"{name} ({levels[name]:.1f})" for name in order))
        plots.guide(panel, x=1)
    axes[0].set_xlim(left=0)
    drawing.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return drawing


@themed()
def against_imbalance(sets: pd.DataFrame) -> plots.Drawing:
    drawing = plots.canvas(3.2)
    crossing, gap = drawing.subplots(1, 2, sharex=True)
    kinds = [
        (sets["natural_first"], "weighting", "weighting cheaper first"),
        (~sets["natural_first"] & (sets["crossings"] > 0), "balanced", "balanced cheaper first"),
        (sets["crossings"] == 0, "none", "no crossing"),
    ]
    for chosen, technique, label in (kind for kind in kinds if kind[0].any()):
        look = style(technique, linestyle="", label=label)
        crossing.plot(sets["level"][chosen], sets["main_crossing"][chosen], **look)
        gap.plot(sets["level"][chosen], sets["gap"][chosen], **look)
    ends = (1, 1.3 * sets["level"].max())
    crossing.plot(ends, ends, color=GREY, linestyle=(0, (3, 2)), linewidth=0.7, zorder=1)
    crossing.set(xscale="log", yscale="log", ylabel="Cost ratio of the main crossing (log scale)")
    gap.set(ylabel="Mean gap between the curves", ylim=(0, None))
    for axis in (crossing.xaxis, crossing.yaxis):
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
        axis.set_minor_locator(ticker.NullLocator())
    for panel in (crossing, gap):
        panel.set_xlabel("Imbalance level (log scale)")
        panel.grid(axis="y")
    drawing.legend(*gap.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return drawing
