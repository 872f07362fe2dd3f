"""What the paper ran and what it printed, and our study of the learners that it only mentions."""

import math
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wekacs.data import catalogue
from wekacs.papers.protocol import Protocol

CITATION = (
    'X.-Y. Liu and Z.-H. Zhou, "The influence of class imbalance on cost-sensitive learning: an '
    'empirical study", ICDM 2006.'
)


class Pairing(NamedTuple):
    """A learner, and one technique on the natural and on the balanced class distribution."""

    name: str
    title: str
    learner: str
    natural: str
    balanced: str

    @property
    def methods(self) -> list[tuple[str, str]]:
        return [(self.learner, each) for each in ("none", self.natural, self.balanced)]


C45 = Pairing("c45", "weighted J48", "j48", "weighting", "balanced")
OTHER_PAIRINGS = [
    Pairing("naive-bayes", "weighted NaiveBayes", "NaiveBayes", "weighting", "balanced"),
    Pairing("metacost", "MetaCost over J48", "j48", "metacost", "metacost+balanced"),
    Pairing(
        "perceptron",
        "threshold-moving over MultilayerPerceptron",
        "MultilayerPerceptron",
        "threshold",
        "threshold+balanced",
    ),
]


def cost_ratios(level: float) -> list[float]:
    return [float(ratio) for ratio in range(1, max(30, 3 * math.floor(level + 0.5)) + 1)]


PROTOCOL = Protocol(catalogue.names("liu2006"), C45.methods, cost_ratios, runs=5)

# Chosen by size and imbalance alone, before any result: the perceptron is slow, so these are the
# sets with the fewest rows and inputs that span the levels, from 1.9 to 55.
OTHER_PROTOCOL = Protocol(
    datasets=[
        *("breast-w", "haberman", "hepatitis", "spect"),
        *("abalone0", "abalone1", "balance0", "balance1"),
    ],
    methods=[method for pairing in OTHER_PAIRINGS for method in pairing.methods],
    ratios=cost_ratios,
    runs=2,
)


def table2() -> pd.DataFrame:
    """As printed, with `dataset` as the index. `sick` and `hypothyroid` appear to be swapped."""
    return pd.read_csv(Path(__file__).with_name("table2.csv"), comment="#", index_col="dataset")
