"""The paper's Tables 1 to 8 and its ranking, with our figures beside the printed ones."""

import pandas as pd

from wekacs.documents.blocks import Block, Paragraph, TableBlock
from wekacs.documents.wording import percent, ratio
from wekacs.papers.protocol import FOLDS
from wekacs.papers.seliya2011 import paper
from wekacs.papers.seliya2011.results import SeliyaResults
from wekacs.report.tables import table_of

# The paper divided a test fold's cost by the size of the whole set, not of the fold.
PEC_SCALE = FOLDS

_RATES = ["tpr", "tnr", "fpr", "fnr", "acr", "fm"]
_MEASURES = [*_RATES, "gm", "tc", "pec", "true_pec"]
_HEADINGS = {"source": "From", "acr": "ACR", "fm": "FM", "pec": "PEC", "true_pec": "True PEC"}
_FORMATS = (
    dict.fromkeys([*_RATES, "pec"], "{:.4f}".format)
    | dict.fromkeys(["gm", "tc"], "{:.2f}".format)
    | {"true_pec": "{:.3f}".format}
)


def data_table(sets: pd.DataFrame) -> TableBlock:
    frame = sets[["dataset", "attributes", "rows", "positives"]].assign(
        share=sets["positives"] / sets["rows"]
    )
    return table_of(
        "table1",
        "The data sets. A positive is a fault-prone module.",
        frame.merge(paper.table1(), on="dataset", suffixes=("", "_published")),
        {
            "attributes": "Metrics",
            "rows": "Modules",
            "rows_published": "Paper's modules",
            "positives_published": "Paper's positives",
        },
        {"share": percent},
    )


def in_papers_units(folds: pd.DataFrame, sets: pd.DataFrame) -> pd.DataFrame:
    """Means over sets, learners, runs and folds, by cost ratio and technique."""
    sizes = folds["dataset"].map(sets.set_index("dataset")["rows"])
    scaled = folds.assign(gm=100 * folds["gm"], pec=folds["tc"] / sizes, true_pec=folds["pec"])
    return scaled.groupby(["cost_ratio", "technique"])[_MEASURES].mean()


def ratio_tables(folds: pd.DataFrame, sets: pd.DataFrame) -> list[Block]:
    printed = paper.tables2_to_8().set_index(["cost_ratio", "technique"])
    printed["true_pec"] = printed["pec"] * PEC_SCALE
    sides = {"ours": in_papers_units(folds, sets), "paper": printed}
    both = pd.concat(sides, names=["source"]).reorder_levels(["cost_ratio", "technique", "source"])
    blocks: list[Block] = [
        Paragraph(
            "Means over sets, learners, runs and folds, in the paper's units: TC is the total cost "
            "of one test fold, and GM is times 100. The paper's PEC is a tenth of its own "
            "definition, because a fold's cost was divided by the size of the whole set. Our PEC "
            "column does the same. True PEC divides by the size of the fold, and in the paper's "
            "rows is ten times the printed value. The paper's formulas for FNR and FM are "
            "misprinted; ours are the usual ones."
        )
    ]
    for number, cost in enumerate(paper.RATIOS, start=2):
        rows = [(cost, technique, side) for technique in paper.TABLE_ORDER for side in sides]
        frame = both.reindex(rows).reset_index().drop(columns="cost_ratio")
        lowest = frame.groupby("source")[["tc", "pec", "true_pec"]].transform("min")
        caption = f"Cost ratio {ratio(cost)}. The lowest costs, ours and the paper's, are in bold."
        bold = frame[lowest.columns] == lowest
        blocks.append(table_of(f"table{number}", caption, frame, _HEADINGS, _FORMATS, bold))
    return blocks


def ranking_table(results: SeliyaResults) -> TableBlock:
    costs = results.cost_by("technique")
    frame = pd.DataFrame(
        {
            "rank": costs.rank(method="min").astype(int),
            "rank_published": pd.Series(range(1, len(paper.RANKING) + 1), paper.RANKING),
            "true_pec": costs,
            "true_pec_published": paper.tables2_to_8().groupby("technique")["pec"].mean()
            * PEC_SCALE,
        }
    ).join(results.folds.pivot_table("pec", "technique", "learner"))
    return table_of(
        "ranking",
        "The techniques by mean true PEC over all ratios, and our cost with each learner. The "
        "paper ranks AdaC2 above AdaCost, although its tables make AdaCost the cheaper.",
        frame.loc[costs.index].rename_axis("technique").reset_index(),
        {
            "rank_published": "Paper's rank",
            "true_pec": "True PEC",
            "true_pec_published": "Paper's, times 10",
            "j48": "With J48",
            "rf100": "With RF100",
        },
    )
