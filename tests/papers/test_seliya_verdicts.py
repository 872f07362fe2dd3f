"""Each verdict flips when the figures do. The figures are made up, around the printed ones."""

import numpy as np
import pandas as pd
import pytest

from wekacs.papers.seliya2011 import inspection, paper
from wekacs.papers.seliya2011.claims import CLAIMS
from wekacs.papers.seliya2011.results import SeliyaResults


@pytest.fixture
def folds():
    """Folds that scatter around the paper's means, with J48 the cheaper."""
    rest = [["cm1"], paper.LEARNERS, range(1, 11), range(1, 11)]
    splits = pd.MultiIndex.from_product(rest, names=["dataset", "learner", "run", "fold"])
    rows = paper.tables2_to_8().merge(splits.to_frame(index=False), how="cross")
    noise = np.random.default_rng(0).normal(0, 0.02, len(rows))
    return rows.assign(pec=10 * rows["pec"] + noise + 0.05 * (rows["learner"] == "rf100"))


def judged(name, folds):
    return next(claim for claim in CLAIMS if claim.name == name).judge(SeliyaResults(folds))


def shifted(folds, where, column, by):
    return folds.assign(**{column: folds[column] + by * folds.eval(where)})


@pytest.mark.parametrize(
    ("claim", "where", "column", "by"),
    [
        ("cheaper-than-none", "technique == 'adac2'", "pec", 0.6),
        ("ranking", "technique == 'metacost'", "pec", 0.7),
        ("rus-best", "technique == 'rus'", "pec", 0.3),
        ("j48-cheaper", "learner == 'j48'", "pec", 0.2),
        ("tpr-rises", "cost_ratio == 30", "tpr", -0.05),
        ("metacost-f-low", "technique == 'rus' and cost_ratio == 25", "fm", 0.1),
    ],
)
def test_a_claim_that_holds_fails_on_other_figures(folds, claim, where, column, by):
    assert judged(claim, folds).verdict == "holds"
    assert judged(claim, shifted(folds, where, column, by)).verdict == "does not hold"


def test_the_papers_own_tables_give_metacost_the_best_f_measure_only_up_to_25(folds):
    as_printed = judged("metacost-f", folds)
    assert as_printed.verdict == "does not hold"
    assert "highest is metacost at 10, 15, 20 and 25; weighting at 30" in as_printed.evidence
    better = shifted(folds, "technique == 'metacost'", "fm", 0.05)
    assert judged("metacost-f", better).verdict == "holds"


def test_one_swap_of_neighbours_gives_the_textbook_correlation(folds):
    assert f"correlation of {1 - 6 * 2 / (7 * 48):.3f}" in judged("ranking", folds).evidence


@pytest.mark.parametrize(
    ("claim", "factor", "first", "second"),
    [("rus-best", "technique", "rus", "metacost"), ("j48-cheaper", "learner", "j48", "rf100")],
)
def test_being_cheaper_is_not_enough_without_significance(folds, claim, factor, first, second):
    costs = folds.groupby(factor)["pec"].mean()
    close = shifted(folds, f"{factor} == '{first}'", "pec", costs[second] - costs[first] - 1e-4)
    assert SeliyaResults(close).cost_by(factor).index[0] == first
    assert judged(claim, close).verdict == "does not hold"


def test_what_cannot_be_tested(folds):
    assert judged("printed-values", folds).verdict == "cannot be tested"
    assert {claim.judge(None).verdict for claim in CLAIMS} == {"cannot be tested"}


def test_losses_to_inspecting_everything_are_given_as_ranges_of_ratios(folds):
    folds = folds.assign(pec=0.9, pec_inspect_everything=0.9)
    folds = shifted(folds, "technique == 'none'", "pec", 1)
    dear = "technique == 'rus' and learner == 'j48' and cost_ratio in (10, 25, 30, 40)"
    table = inspection.losing_ratios(shifted(folds, dear, "pec", 0.01))
    losses = table.set_index(["technique", "learner"])["cm1"]
    assert losses["rus", "j48"] == "10, 25 to 40"
    assert losses["rus", "rf100"] == "never"
    assert losses["none", "j48"] == "always"
