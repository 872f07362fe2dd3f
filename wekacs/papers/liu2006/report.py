"""The report: the paper's tables and figures from our results, and the other learners."""

from functools import cached_property

import pandas as pd
import scipy

from wekacs.base.words import in_words
from wekacs.documents.blocks import Block, Figure, Paragraph, Section
from wekacs.documents.wording import count, p_clause
from wekacs.papers.claims import Judgement
from wekacs.papers.liu2006 import figures, paper, tables
from wekacs.papers.liu2006.claims import CLAIMS, LEAST_SETS
from wekacs.papers.liu2006.results import TABLE2_COLUMNS, Curves, LiuResults
from wekacs.papers.protocol import FOLDS, levels
from wekacs.papers.reproduction import OTHERS_FOLDER, Reproduction
from wekacs.report.saving import csv_bytes


class Liu2006(Reproduction):
    name = "liu2006"
    authors = "Liu and Zhou (2006)"
    citation = paper.CITATION
    protocol = paper.PROTOCOL
    other_protocol = paper.OTHER_PROTOCOL
    # The sets that are quickest for their level of imbalance.
    quick_sets = (
        *("allbp-op", "breast-cancer", "breast-w", "credit-g", "euthyroid", "german", "haberman"),
        *("hepatitis", "sick", "hypothyroid", "spect", "ann0", "balance0", "balance1", "balance2"),
        "nursery0",
    )

    @cached_property
    def results(self) -> LiuResults:
        all_levels = levels(self.study)
        others = {}
        if self.other_study:
            folds = paper.OTHER_PROTOCOL.finished_folds(self.other_study)
            folds = folds[folds["dataset"].isin(self.datasets)]
            pairings = paper.OTHER_PAIRINGS if len(folds) else []
            others = {each.name: Curves(folds, each, all_levels) for each in pairings}
        return LiuResults(Curves(self.folds, paper.C45, all_levels), others)

    def judge(self) -> list[Judgement]:
        return [claim.judge(self.results if self.datasets else None) for claim in CLAIMS]

    def other_files(self) -> dict[str, bytes]:
        empty = pd.DataFrame(columns=["dataset", *TABLE2_COLUMNS.values()])
        table = self.results.table2.reset_index() if self.datasets else empty
        return {**super().other_files(), "table2.csv": csv_bytes(table)}

    def caveats(self) -> list[Block]:
        return [
            Paragraph(
                "The paper's C4.5 is our none, its C45CS our weighting and its B-C45CS our "
                "balanced, all over Weka's J48, and its folds are unknown.",
                "J48 stands for C4.5.",
            ),
            Paragraph(
                "The paper's samples for adult0 to adult3 and spambase0 to spambase2 are unknown. "
                "Ours have the same counts, and take evenly spaced rows of each class.",
                "Seven sets are other samples.",
            ),
            Paragraph(
                "The paper's Table 2 is shown as printed, but each of these two rows fits the "
                "other data set. Means over all sets do not depend on it.",
                "The published sick and hypothyroid rows appear to be swapped.",
            ),
        ]

    def sections(self) -> list[Section]:
        c45 = self.results.c45
        return [
            Section("Data", [tables.data_table(self.study.datasets, levels(self.study))]),
            Section("Costs", tables.table2_blocks(self.results.table2)),
            Section("Tendency curves", _curve_blocks(self.results)),
            Section("Crossings and imbalance", _crossing_blocks(c45)),
            Section("Other learners", self._other_learner_blocks()),
        ]

    def _other_learner_blocks(self) -> list[Block]:
        protocol = paper.OTHER_PROTOCOL
        runs = protocol.planned_runs(self.other_study) if self.other_study else protocol.runs
        titles = in_words(pairing.title for pairing in paper.OTHER_PAIRINGS)
        blocks: list[Block] = [
            Paragraph(
                "The paper says, without figures, that other learners behave alike. We run natural "
                f"against balanced for {titles}, each with Weka's defaults and against its own "
                f"plain learner. The protocol is ours: {count(runs, 'run')} of {FOLDS} "
                f"folds at the paper's cost ratios, on {in_words(protocol.datasets)}. They were "
                "chosen before any result, for being small and for spanning the levels of "
                f"imbalance. So few folds make noisy curves. The study is in {OTHERS_FOLDER}/."
            )
        ]
        if not self.results.others:
            return [*blocks, Paragraph("None of those sets has results here.")]
        others = self.results.others.values()
        present = next(iter(others)).levels.index
        if absent := [name for name in protocol.datasets if name not in present]:
            blocks.append(Paragraph(f"Here there are no results for {in_words(absent)}."))
        return [
            *blocks,
            tables.other_learners_table(others),
            *(
                Figure(
                    f"tendency-{curves.pairing.name}",
                    f"Tendency curves of {curves.pairing.title}, drawn as in Figure 1.",
                    figures.tendency(curves),
                )
                for curves in others
            ),
        ]


def _curve_blocks(results: LiuResults) -> list[Block]:
    return [
        Figure(
            "tendency",
            "Each set's tendency curves, as in the paper's Figure 1: total cost relative to "
            "C4.5's. The dashed lines are at 1 and at the imbalance level, given in brackets.",
            figures.tendency(results.c45),
        ),
        Figure(
            "apt",
            "For the paper's Figure 2: the mean of each curve (APT), and min, the mean of the "
            "lower of the two, which is what choosing the better at each ratio would cost. Sets "
            "are in order of imbalance.",
            figures.apts(results.table2, results.c45.levels),
        ),
    ]


def _crossing_blocks(curves: Curves) -> list[Block]:
    return [
        Paragraph(
            "Curves that run close together can cross many times. The main crossing is the one at "
            "which a single change from one technique to the other costs least. "
            + _crossing_and_level(curves.sets)
        ),
        Figure(
            "imbalance",
            "The main crossing, and the mean gap between the two curves, by imbalance level. On "
            "the dashed line the crossing equals the level.",
            figures.against_imbalance(curves.sets),
        ),
        *tables.crossing_tables(curves),
    ]


def _crossing_and_level(sets: pd.DataFrame) -> str:
    crossed = sets[sets["crossings"] > 0]
    if len(crossed) < LEAST_SETS or crossed["main_crossing"].nunique() == 1:
        return "Too few sets have one to relate it to imbalance."
    test = scipy.stats.spearmanr(crossed["level"], crossed["main_crossing"])
    low, middle, high = (crossed["main_crossing"] / crossed["level"]).quantile([0.25, 0.5, 0.75])
    return (
        f"Over the {len(crossed)} sets that have one, its rank correlation with the imbalance "
        f"level is {test.statistic:.3f} ({p_clause(test.pvalue)}). Its median is {middle:.2f} "
        f"times the level, with quartiles {low:.2f} and {high:.2f}. Two things flatter any such "
        "relation, and the gap's too: many sets are cut from the same data, and the range of "
        "ratios itself grows with the level."
    )
