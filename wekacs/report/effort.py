"""The section on effort, for a study that names an effort column."""

import pandas as pd

from wekacs.analysis import effort_measures
from wekacs.errors import DataError
from wekacs.report.findings import Findings
from wekacs.report.pieces import Block, Notice, Paragraph, Section, Table
from wekacs.report.scores import METHOD, scores_of
from wekacs.report.wording import listed, percent, technique

BASELINE = "smallest first"
_MEASURES = ["recall", "popt"]
# Every score of every setting's every run is read and sorted, so a larger study is sampled.
_MOST_RUNS = 2_000


def section(found: Findings) -> Section:
    columns = found.study.datasets.set_index("dataset")["effort"].dropna()
    if not columns.index.isin(found.datasets).any():
        return Section("Effort", [])
    folds, over = found.folds, "runs and ratios"
    if len(folds.drop_duplicates([*METHOD, "run"])) > _MOST_RUNS:
        folds, over = found.sample, "the first run at each data set's middle ratio"
    folds = folds[folds["dataset"].isin(columns.index)]
    try:
        measures = _measures(found, folds)
    except DataError as error:
        return Section("Effort", [Notice(str(error), "Effort cannot be measured.")])
    means = measures.groupby("technique")[_MEASURES].mean().sort_values("popt", ascending=False)
    best = means.drop(BASELINE)["recall"].sort_values(ascending=False)
    blocks: list[Block] = []
    if best.notna().any():
        text = (
            f"With 20% of the effort ({listed(columns.unique())}), the technique that finds the "
            f"most positives is {technique(best.index[0])}, with {percent(best.iloc[0])}. "
            "Inspecting the smallest rows first needs no model, and finds "
            f"{percent(means['recall'][BASELINE])}."
        )
        blocks.append(Paragraph(text))
    headings = {"recall": "Recall at 20% of effort"}
    caption = (
        f"Rows are inspected by falling score per unit of effort; means over {over}. Popt is 1 for "
        "the best possible order, 0 for the worst, and about 0.5 for a random one."
    )
    blocks.append(Table("effort", caption, means.reset_index(), headings))
    if len(columns) > 1:
        by_set = measures.groupby(["dataset", "technique"], sort=False)[_MEASURES].mean()
        caption = "The same on each data set."
        blocks.append(
            Table("effort-by-dataset", caption, by_set.reset_index(), headings, folded=True)
        )
    return Section("Effort", blocks)


def _measures(found: Findings, folds: pd.DataFrame) -> pd.DataFrame:
    """Recall and Popt for each setting and run, with the baseline as one more technique."""
    parts = []
    for key, own in folds.groupby(METHOD, dropna=False):
        measures = effort_measures(scores_of(found.study, own))
        parts.append(measures.assign(dataset=str(key[0]), technique=str(key[2])))
    measured = pd.concat(parts)
    baseline = {name: measured[f"{name}_smallest_first"] for name in _MEASURES}
    return pd.concat([measured, measured.assign(technique=BASELINE, **baseline)])
