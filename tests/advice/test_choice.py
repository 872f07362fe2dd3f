"""The rules of the choice and the quote, on predictions that are made up to show each."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import wekacs
from wekacs.advice.asked_costs import AskedCosts, ratio_span
from wekacs.advice.candidates import Candidate, trained_candidates
from wekacs.advice.choice import Choice
from wekacs.advice.quotes import quote
from wekacs.advice.trials import Trial
from wekacs.data.sample import Sample
from wekacs.techniques.blend import Calibration, Opinions

LABELS = ("no", "yes")


def asked(low, high=None):
    return AskedCosts(LABELS, 1, (low, high or low))


def sample_of(labels):
    classes = pd.Categorical.from_codes(np.asarray(labels, dtype=int), LABELS)
    return Sample.of(wekacs.Dataset(pd.DataFrame({"x": 0.0, "class": classes})))


def ranked(rows, seed=0):
    """Rows, and their true log-odds."""
    random = np.random.default_rng(seed)
    log_odds = random.normal(-3, 1.5, rows)
    return sample_of(random.random(rows) < expit(log_odds)), log_odds


def opinions_of(log_odds):
    return Opinions(np.tile(log_odds[:, None], 4), np.full((len(log_odds), 2), 0.5))


def choice_of(asked, sample, log_odds, challenger=None):
    """Every technique inspects nothing, except `challenger`: RUS over J48 at the lowest ratio."""
    labels = dict.fromkeys(trained_candidates(asked), np.zeros(len(sample), np.int32))
    if challenger is not None:
        labels[Candidate("rus", "j48", asked.span[0])] = challenger.astype(np.int32)
    return Choice(asked, sample, Trial(sample, opinions_of(log_odds), labels))


def test_calibration_recovers_the_true_risk_from_distorted_scores():
    sample, log_odds = ranked(20_000)
    opinions = opinions_of(2 * log_odds + 5)
    risks = Calibration.fit(opinions, sample, 1).probabilities(opinions)[:, 1]
    assert np.abs(risks - expit(log_odds)).mean() < 0.005


def test_a_clearly_cheaper_challenger_wins():
    sample, log_odds = ranked(1000)
    choice = choice_of(asked(25), sample, log_odds, challenger=sample.labels)
    assert choice.winner == choice.tree == Candidate("rus", "j48", 25)


def test_a_challenger_that_only_skips_some_clean_rows_does_not_win():
    sample, log_odds = ranked(1000)
    lucky = expit(log_odds) > 1 / 26
    lucky[np.flatnonzero(lucky & (sample.labels == 0))[:40]] = False
    choice = choice_of(asked(25), sample, log_odds, challenger=lucky)
    assert choice.regret(Candidate("rus", "j48", 25)) == 0 < choice.regret(choice.winner)
    assert choice.winner == Candidate("blend", ratio=25)


def test_a_range_gets_the_threshold_of_least_worst_regret():
    sample, log_odds = ranked(20_000)
    choice = choice_of(asked(5, 50), sample, log_odds)
    costs = np.array([[choice.cost(one, at) for at in range(5, 51)] for one in choice.candidates])
    worst = (costs - costs.min(axis=0)).max(axis=1)
    assert [choice.regret(one) for one in choice.candidates] == pytest.approx(worst)
    assert choice.regret(choice.winner) <= 1.15 * worst.min()
    low, high = choice.holds()
    assert 5 < low < choice.winner.ratio < high < 50


@pytest.mark.parametrize(("ratio", "policy"), [(2, "inspect nothing"), (40, "inspect everything")])
def test_scores_that_know_nothing_leave_the_better_policy(ratio, policy):
    for seed in range(10):
        (sample, _), (_, unrelated) = ranked(500, seed), ranked(500, seed + 100)
        assert choice_of(asked(ratio), sample, unrelated).winner.name == policy


def test_a_quote_worked_by_hand():
    actual = [1] * 10 + [0] * 90
    predicted = np.array([1] * 8 + [0] * 2 + [1] * 20 + [0] * 70, np.int32)
    quoted = quote(asked(10), 10, sample_of(actual), predicted, np.zeros(100, np.int32))
    assert (quoted.cost, quoted.policy_cost, quoted.tree_cost) == (0.4, 0.9, 1.0)
    assert (quoted.policy, quoted.saving) == ("inspect everything", pytest.approx(5 / 9))


def test_the_interval_covers_the_true_cost_even_when_misses_are_rare():
    shares, costs = np.array([0.6, 0.32, 0.004, 0.076]), np.array([0, 1, 25, 0])
    random, covered = np.random.default_rng(0), []
    for _ in range(100):
        cells = random.choice(4, 400, p=shares)
        low, high = quote(asked(25), 25, sample_of(cells // 2), cells % 2, None).cost_interval
        covered.append(low <= shares @ costs <= high)
    assert np.mean(covered) >= 0.9


@pytest.mark.parametrize(
    ("cost", "span"),
    [(25, (25, 25)), ("25", (25, 25)), ("0.5..2.5", (0.5, 2.5)), ([10, 50], (10, 50))],
)
def test_ways_to_write_ratios(cost, span):
    assert ratio_span(cost) == span


@pytest.mark.parametrize("cost", ["../team.cost", "[0 1; 5 0]", [[0, 1], [5, 0]], {"yes": 5}])
def test_other_costs_are_not_ratios(cost):
    assert ratio_span(cost) is None


@pytest.mark.parametrize("cost", ["50..10", (1, 2, 3), "0..5", (1, np.inf), -1])
def test_bad_ratios_are_refused(cost):
    with pytest.raises(wekacs.UsageError, match="ratio"):
        ratio_span(cost)
