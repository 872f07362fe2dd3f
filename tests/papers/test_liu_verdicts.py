"""Each verdict flips when the figures do. The curves are made up: straight lines."""

import numpy as np
import pandas as pd
import pytest

from wekacs.papers.liu2006 import paper
from wekacs.papers.liu2006.claims import CLAIMS
from wekacs.papers.liu2006.results import Curves, LiuResults

PRINTED = paper.table2()
LEVELS = pd.Series(np.arange(2.0, 40.0), PRINTED.index)
RATIOS = np.array([1.0, 2.0, 3.0, 4.0])
# Natural less balanced, for each unit of slope: negative first, and 1 in size on average.
CROSSING = np.array([-1.5, -0.5, 0.5, 1.5])


def curves(pairing=paper.C45, sets=38, slopes=None, apart=0, cost=1.0, shift=0.0):
    """By default, curves with the printed means. On the first `apart` sets they do not cross."""
    slopes = LEVELS / 100 if slopes is None else slopes
    parts = []
    for place, name in enumerate(PRINTED.index[:sets]):
        plain = np.full(len(RATIOS), PRINTED["c45"][name] * cost)
        gaps = slopes[name] * (abs(CROSSING) if place < apart else CROSSING)
        costs = (plain, plain * (0.578 + shift + gaps), plain * 0.536)
        for (learner, technique), tc in zip(pairing.methods, costs, strict=True):
            keys = {"dataset": name, "learner": learner, "technique": technique}
            parts.append(
                pd.DataFrame({**keys, "cost_ratio": RATIOS, "run": 1, "fold": 1, "tc": tc})
            )
    return Curves(pd.concat(parts), pairing, LEVELS)


def verdict(name, c45, others=()):
    results = LiuResults(c45, {each.pairing.name: each for each in others})
    return next(claim for claim in CLAIMS if claim.name == name).judge(results).verdict


@pytest.mark.parametrize(
    ("claim", "holding", "failing"),
    [
        ("curves-cross", {"apart": 6, "shift": -0.042}, {"apart": 7, "shift": -0.042}),
        ("natural-first", {}, {"slopes": -LEVELS / 100}),
        ("gap-grows", {}, {"slopes": (41 - LEVELS) / 100}),
        ("mean-cost", {"cost": 1.029}, {"cost": 1.031}),
        ("mean-cost", {"cost": 0.971}, {"cost": 0.969}),
        ("mean-apts", {"shift": 0.029}, {"shift": 0.031}),
    ],
)
def test_a_verdict_flips_with_the_curves(claim, holding, failing):
    assert verdict(claim, curves(**holding)) == "holds"
    assert verdict(claim, curves(**failing)) == "does not hold"


def test_a_bare_majority_does_not_show_the_order():
    slopes = pd.Series(np.where(np.arange(38) < 21, 0.1, -0.1), LEVELS.index)
    assert verdict("natural-first", curves(slopes=slopes)) == "does not hold"


def test_curves_that_never_cross_fail_the_claims_about_crossing():
    apart = curves(sets=8, apart=8)
    assert verdict("curves-cross", apart) == verdict("natural-first", apart) == "does not hold"


@pytest.mark.parametrize("pairing", paper.OTHER_PAIRINGS, ids=lambda pairing: pairing.name)
def test_another_learner_is_alike_on_most_of_eight_sets(pairing):
    def with_other(**changes):
        return verdict(f"alike-{pairing.name}", c45, [curves(pairing, shift=-0.042, **changes)])

    c45 = curves(sets=8)
    assert with_other(sets=8, apart=3) == "holds"
    assert with_other(sets=8, apart=4) == "does not hold"
    assert with_other(sets=8, slopes=-LEVELS / 100) == "does not hold"
    assert with_other(sets=7) == "cannot be tested"


def test_too_few_sets_decide_nothing():
    seven = curves(sets=7)
    assert {verdict(claim.name, seven) for claim in CLAIMS} == {"cannot be tested"}
    nearly_all = curves(sets=37)
    assert verdict("mean-cost", nearly_all) == "cannot be tested"
    assert verdict("mean-apts", nearly_all) == "cannot be tested"


def test_the_gap_is_the_mean_distance_between_the_curves():
    assert curves(shift=-0.042).sets["gap"].to_numpy() == pytest.approx(LEVELS.to_numpy() / 100)


def test_the_printed_table_has_the_printed_means_and_our_sets():
    assert PRINTED.mean().to_numpy() == pytest.approx([345.5, 0.578, 0.536, 0.476], rel=1e-3)
    assert list(PRINTED.index) == paper.PROTOCOL.datasets


@pytest.mark.parametrize(("level", "highest"), [(1.9, 30), (10.49, 30), (10.5, 33), (55.4, 165)])
def test_the_ratios_follow_the_level(level, highest):
    assert paper.cost_ratios(level) == list(range(1, highest + 1))
