"""Where a technique costs more than inspecting every module, which the paper does not show."""

import itertools

import pandas as pd

from wekacs.base.words import in_words
from wekacs.documents.blocks import Block, Figure, Paragraph
from wekacs.documents.wording import number, ratio
from wekacs.papers.seliya2011 import paper
from wekacs.report.captions import technique_in_words
from wekacs.report.figures.plots import linear_lines
from wekacs.report.tables import table_of

_EVERYTHING = "pec_inspect_everything"
# A model that flags every module ties with the policy, but for rounding.
_ROUNDING = 1e-9


def blocks(folds: pd.DataFrame) -> list[Block]:
    by_set = _relative(folds, ["dataset", "technique"])
    panels = {str(name): own for name, own in by_set.groupby("dataset", sort=False)}
    if len(panels) > 1:
        panels["all sets"] = _relative(folds, ["technique"])
    return [
        Paragraph(_summary(folds)),
        Figure(
            "inspect-everything",
            "Cost relative to inspecting everything, over both learners. Above the dashed line, "
            "the model does not pay.",
            linear_lines(panels, "relative", "Cost / inspecting everything", level=1),
        ),
        table_of(
            "inspect-everything",
            "The cost ratios at which each technique costs more than inspecting everything.",
            losing_ratios(folds),
            {name: name for name in panels} | {"all": "All sets"},
        ),
    ]


def _summary(folds: pd.DataFrame) -> str:
    pooled = _relative(folds, ["technique"])
    alike: dict[str, list[str]] = {}
    for name in paper.RANKING:
        alike.setdefault(_spans(pooled[pooled["technique"] == name]), []).append(
            technique_in_words(name)
        )
    groups = [
        f"{in_words(names)} {'at ' * spans[0].isdigit()}{spans}" for spans, names in alike.items()
    ]
    return (
        "Inspecting every module needs no model, and costs one false alarm for each clean module: "
        f"{number(folds[_EVERYTHING].mean())} per example here, at any ratio. Averaged over sets "
        f"and learners, the techniques lose to it at these ratios: {'; '.join(groups)}."
    )


def losing_ratios(folds: pd.DataFrame) -> pd.DataFrame:
    """One row a technique and learner, and one column a data set, with `all` for their mean."""
    keys = ["technique", "learner", "dataset"]
    names = list(folds["dataset"].unique())
    means = pd.concat([_relative(folds, keys), _relative(folds, keys[:2]).assign(dataset="all")])
    spans = {key: _spans(own) for key, own in means.groupby(keys)}
    columns = [*names, "all"] if len(names) > 1 else names
    rows = [
        (*method, *(spans[*method, name] for name in columns))
        for method in itertools.product(paper.RANKING, paper.LEARNERS)
    ]
    return pd.DataFrame(rows, columns=[*keys[:2], *columns])


def _relative(folds: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    means = folds.groupby([*keys, "cost_ratio"], sort=False)[["pec", _EVERYTHING]].mean()
    relative = means["pec"] / means[_EVERYTHING]
    return pd.DataFrame({"relative": relative, "loses": relative > 1 + _ROUNDING}).reset_index()


def _spans(line: pd.DataFrame) -> str:
    """Such as "15, 30 to 50". A spreadsheet would take "10-25" for a date."""
    if line["loses"].all():
        return "always"
    loses = line.set_index("cost_ratio")["loses"].to_dict()
    stretches = [list(own) for lost, own in itertools.groupby(paper.RATIOS, loses.get) if lost]
    ends = (dict.fromkeys(map(ratio, (each[0], each[-1]))) for each in stretches)
    return ", ".join(" to ".join(pair) for pair in ends) or "never"
