"""What the paper ran and what it printed."""

import itertools
from pathlib import Path

import pandas as pd

from wekacs.data import catalogue
from wekacs.papers.protocol import Protocol

CITATION = (
    'N. Seliya and T. M. Khoshgoftaar, "The use of decision trees for cost-sensitive '
    'classification: an empirical study in software quality prediction", WIREs Data Mining and '
    "Knowledge Discovery 1 (2011), 448-459."
)
LEARNERS = ["j48", "rf100"]
RATIOS = [10.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0]
TABLE_ORDER = ["adac2", "adacost-signed", "csb2", "metacost", "rus", "weighting", "none"]
RANKING = ["rus", "metacost", "weighting", "csb2", "adac2", "adacost-signed", "none"]
PRIVATE_SETS = ["SP1", "SP2", "SP3", "SP4", "CCCS-2", "CCCS-4", "CCCS-8", "CCCS-12"]
ANOVA_F, ANOVA_DF = 2870.24, (6, 146_993)

# A uniform start fits the paper's rates, even where it leaves the learner alone.
_BOOSTERS = ["csb2=csb2+uniform-start", "adac2=adac2+uniform-start", "adacost-signed"]
_RUN_ORDER = ["none", "weighting", "rus", "metacost", *_BOOSTERS]

PROTOCOL = Protocol(
    datasets=catalogue.names("seliya2011"),
    methods=list(itertools.product(LEARNERS, _RUN_ORDER)),
    ratios=lambda level: RATIOS,
    runs=10,
)


def table1() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("table1.csv"), comment="#")


def tables2_to_8() -> pd.DataFrame:
    """In the paper's units, with its AdaCost named as the reading that stands for it here."""
    printed = pd.read_csv(Path(__file__).with_name("tables2-8.csv"), comment="#")
    return printed.replace({"technique": {"adacost": "adacost-signed"}}).astype(
        {"cost_ratio": float}
    )
