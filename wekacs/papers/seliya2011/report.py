"""The report: the paper's tables and figure from our results, and two things that it left out."""

from functools import cached_property

from wekacs import analysis
from wekacs.base.words import in_words
from wekacs.documents.blocks import Block, Figure, Paragraph, Section
from wekacs.documents.wording import count
from wekacs.papers.claims import ALPHA, Judgement
from wekacs.papers.reproduction import Reproduction
from wekacs.papers.seliya2011 import inspection, paper, tables
from wekacs.papers.seliya2011.claims import CLAIMS
from wekacs.papers.seliya2011.results import SeliyaResults
from wekacs.report.figures import plots
from wekacs.report.figures.plots import linear_lines
from wekacs.report.tables import table_of

_COST = "Cost per example (true PEC)"
_FACTOR_WORDS = {"dataset": "data set", "cost_ratio": "cost ratio"}


class Seliya2011(Reproduction):
    name = "seliya2011"
    authors = "Seliya and Khoshgoftaar (2011)"
    citation = paper.CITATION
    protocol = paper.PROTOCOL
    # JM1 alone takes longer than the other six together.
    quick_sets = tuple(name for name in paper.PROTOCOL.datasets if name != "jm1")

    @cached_property
    def results(self) -> SeliyaResults:
        return SeliyaResults(self.folds)

    def judge(self) -> list[Judgement]:
        return [claim.judge(self.results if self.datasets else None) for claim in CLAIMS]

    def caveats(self) -> list[Block]:
        return [
            Paragraph(
                f"No public copy is known of {in_words(paper.PRIVATE_SETS)}. The paper's tables "
                "average all 15 sets, so its claims can be tested but not its digits.",
                "Eight of the 15 data sets are private.",
            ),
            Paragraph(
                "It has 1,698 against 1,687, and the same 7,163 negatives. The paper's stated "
                "cleaning leaves over 1,100 rows too many, so we also drop the modules with no "
                "operators, which comes nearest to its counts.",
                "Our JM1 has 11 more positives.",
            ),
            Paragraph(
                "The paper does not name its 13 metrics. Ours are the 21 that all seven sets "
                "share, less the 8 derived Halstead measures.",
                "The metric list is inferred.",
            ),
            Paragraph(
                "The paper gives none. Ours come from other implementations and restatements, and "
                "are the readings that came nearest to its TPR and TNR in a small trial, so "
                "agreement on those rates is not independent evidence. Its AdaCost is our "
                "adacost-signed, which keeps negative votes. Here adac2 and csb2 have "
                "+uniform-start, so one that stops after its first round ignores the costs.",
                "The boosting formulas are inferred.",
            ),
            Paragraph(
                "Weka changed how it draws bootstrap samples in 2012, so MetaCost and RandomForest "
                "in Weka 3.8 and later differ from those that the paper ran.",
                "Weka has changed.",
            ),
        ]

    def sections(self) -> list[Section]:
        return [
            Section("Data", [tables.data_table(self.study.datasets)]),
            Section("Results by cost ratio", tables.ratio_tables(self.folds, self.study.datasets)),
            Section("Significance", self._significance()),
            Section("Ours beside the paper's", self._comparison()),
            Section("Against inspecting everything", inspection.blocks(self.folds)),
        ]

    def _significance(self) -> list[Block]:
        return [
            Paragraph(
                "These are the paper's tests. They count each fold as independent, although folds "
                "share training rows and every run and ratio reuses the same data, so they "
                "overstate significance. They also pool sets and ratios of very different cost."
            ),
            table_of(
                "table9",
                "One-way ANOVA of each fold's true PEC by technique. The paper has "
                f"F = {paper.ANOVA_F:,} with {in_words(map('{:,}'.format, paper.ANOVA_DF))} "
                "degrees of freedom.",
                analysis.anova(self.folds),
            ),
            Figure(
                "tukey",
                "Mean cost with Tukey's comparison intervals, as in the paper's Figure 1. "
                f"Techniques that share a letter do not differ at {ALPHA}.",
                plots.intervals(self.results.tukey, "mean", _COST, note="letters"),
            ),
            table_of(
                "anova-four-way",
                "The four-way ANOVA that the paper mentions but does not print: main effects, "
                "type II sums of squares. A factor with one level is left out.",
                self.results.four_way,
                formats={"source": lambda name: _FACTOR_WORDS.get(name, name)},
            ),
        ]

    def _comparison(self) -> list[Block]:
        printed = paper.tables2_to_8()
        ours = self.folds.groupby(["technique", "cost_ratio"], sort=False)[["pec", "tpr", "fm"]]
        sides = {
            f"Ours: {count(len(self.datasets), 'set')}": ours.mean().reset_index(),
            "The paper: 15 sets": printed.assign(pec=printed["pec"] * tables.PEC_SCALE),
        }
        figures = [
            ("pec", _COST, "Cost by ratio. The paper's PEC is multiplied by ten."),
            ("tpr", "TPR", "The share of fault-prone modules found, by ratio."),
            ("fm", "F-measure", "F-measure by ratio."),
        ]
        return [
            tables.ranking_table(self.results),
            *(
                Figure(
                    f"{measure}-by-ratio",
                    caption,
                    linear_lines(sides, measure, label, same_top=True),
                )
                for measure, label, caption in figures
            ),
        ]
