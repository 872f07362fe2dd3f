"""Each booster on eight rows, over Weka's DecisionStump, against arithmetic worked through here.

x      1 2 3 4 5 6 7 8
class  n n n n n p p n      A missed p costs 3 and a false alarm 1.

The first stump splits at 5.5 and is wrong on the last row alone.
"""

from math import exp, log

import numpy as np
import pandas as pd
import pytest

from wekacs import Dataset
from wekacs.data.sample import Sample
from wekacs.learners import WekaLearner
from wekacs.techniques import Costs, Method, parse_technique


def boost(name, matrix=((0, 1), (3, 0)), classes="nnnnnppn", **options):
    sample = Sample.of(Dataset(pd.DataFrame({"x": range(1, 9), "y": list(classes)})))
    words = (f"{key}={value}" for key, value in {"rounds": 2, **options}.items())
    technique = parse_technique("+".join([name, *words]))
    costs = Costs(np.array(matrix, dtype=float), positive=1)
    committee = Method(WekaLearner.parse("DecisionStump"), technique).fit(sample, costs)
    return committee, committee.predict(sample.table, sample.rows)


def scaled(weights):
    return pytest.approx([8 * weight / sum(weights) for weight in weights], rel=1e-12)


def test_adac2():
    committee, _ = boost("adac2")
    # Weight times cost is 1 1 1 1 1 3 3 1, so the error is 1/12 and the odds are 11.
    assert committee.votes[0] == pytest.approx(log(11))
    assert committee.weights[0].tolist() == [1] * 8
    assert committee.weights[1].tolist() == scaled([1, 1, 1, 1, 1, 3, 3, 11])
    # The second stump splits at 7.5 and says p below, where p leads 6 to 5: it misses five n.
    # Weight times cost is now 1 1 1 1 1 9 9 11, so the error is 5/34.
    assert committee.votes[1] == pytest.approx(log(29 / 5))


def test_several_models_predict_the_softmax_of_their_votes():
    _, prediction = boost("adac2")
    first, second = 11, 29 / 5
    below, both, above = second / (first + second), 1 - 1 / (1 + first * second), 11 / (11 + second)
    assert prediction.probabilities[:, 1].tolist() == pytest.approx(
        [below] * 5 + [both] * 2 + [above]
    )
    assert prediction.labels.tolist() == [0] * 5 + [1] * 3


def test_csb2():
    # A false alarm costs 4 and a miss 2: divided by the cheapest error, 2 and 1.
    committee, _ = boost("csb2", matrix=((0, 4), (2, 0)))
    assert committee.errors[0] == 1 / 8
    assert committee.votes[0] == pytest.approx(log(7))
    assert committee.weights[1].tolist() == scaled([1] * 7 + [2 * 7])
    # The second stump says n on both sides, and misses the two p.
    assert committee.votes[1] == pytest.approx(log(19 / 2))


def test_csb2_confidence_rated():
    committee, _ = boost("csb2+confidence")
    # The left leaf is sure of n; the right one gives p two thirds.
    half = log(7) / 2
    expected = [exp(-half)] * 5 + [exp(-half * 2 / 3)] * 2 + [exp(half * 2 / 3)]
    assert committee.weights[1].tolist() == scaled(expected)


def test_csb2_least_cost_decision():
    # Both votes are for n on the left. On the right they are ln 7 for p against ln 6 for n.
    matrix = ((0, 1), (3, 0))
    plain, prediction = boost("csb2", matrix)
    assert plain.votes == pytest.approx((log(7), log(6)))
    assert prediction.labels.tolist() == [0] * 5 + [1] * 3
    # With dear false alarms the votes are ln 7 for p and ln 13 for n, and n is cheaper anyway.
    assert boost("csb2+least-cost", ((0, 3), (1, 0)))[1].labels.tolist() == [0] * 8
    # One stump: p has 2/3 on the right, yet saying p costs 3 * 1/3 against 1 * 2/3.
    _, alone = boost("csb2+uniform-start", ((0, 3), (1, 0)), rounds=1)
    assert alone.labels.tolist() == [0] * 5 + [1] * 3
    assert boost("csb2+least-cost", ((0, 3), (1, 0)), rounds=1)[1].labels.tolist() == [0] * 8


def test_adacost():
    committee, _ = boost("adacost-signed")
    start = [1, 1, 1, 1, 1, 3, 3, 1]
    assert committee.weights[0].tolist() == scaled(start)
    # Scaled costs are 1/3 and 1. A correct n has the margin 1/3, a correct p 0, a wrong n -2/3.
    margins = [1 / 3] * 5 + [0, 0, -2 / 3]
    edge = (5 / 3 - 2 / 3) / 12
    vote = log((1 + edge) / (1 - edge))
    assert committee.votes[0] == pytest.approx(vote) == log(13 / 11)
    expected = [w * exp(-0.5 * vote * margin) for w, margin in zip(start, margins, strict=True)]
    assert committee.weights[1].tolist() == scaled(expected)


def test_at_ratio_1_adacost_stops_and_its_signed_reading_inverts():
    even = ((0, 1), (1, 0))
    stopped, prediction = boost("adacost", even)
    assert len(stopped.models) == 1
    assert prediction.labels.tolist() == [0] * 5 + [1] * 3
    signed, prediction = boost("adacost-signed", even)
    assert signed.votes[0] == pytest.approx(log(7 / 9))
    assert prediction.labels.tolist() == [1] * 5 + [0] * 3


@pytest.mark.parametrize("name", ["adac2", "csb2", "adacost"])
def test_a_perfect_first_model_is_kept_alone(name):
    committee, prediction = boost(name, classes="nnnnnppp")
    assert len(committee.models) == 1
    assert prediction.probabilities[:, 1].tolist() == [0] * 5 + [1] * 3


def test_the_start_is_an_option():
    assert boost("adac2+cost-start")[0].weights[0].tolist() == scaled([1] * 5 + [3, 3, 1])
    assert boost("adacost+uniform-start")[0].weights[0].tolist() == [1] * 8


@pytest.mark.parametrize("name", ["adac2", "csb2"])
def test_a_lone_model_is_trained_again_from_the_costs(name):
    assert boost(name, classes="nnnnnppp")[0].weights[0].tolist() == scaled([1] * 5 + [3] * 3)
    assert boost(f"{name}+uniform-start", classes="nnnnnppp")[0].weights[0].tolist() == [1] * 8


# With equal costs, by-cost neither drops nor adds a row, which leaves AdaBoost.M2 itself.
@pytest.mark.parametrize("name", ["rusboost+by-cost", "smoteboost+by-cost"])
def test_adaboost_m2(name):
    committee, prediction = boost(name, ((0, 1), (1, 0)))
    # The stump gives the true class 1 1 1 1 1 2/3 2/3 1/3. The mean of what is left is 1/6.
    assert committee.errors[0] == pytest.approx(1 / 6)
    assert committee.votes[0] == pytest.approx(log(5))
    # With two classes, a weight is multiplied by 1/5 to the power of that probability.
    sure, p, n = 1 / 5, 5 ** (-2 / 3), 5 ** (-1 / 3)
    assert committee.weights[1].tolist() == scaled([sure] * 5 + [p, p, n])
    # The second stump splits at 5.5 again, and gives p its share of the weight on the right.
    share = 2 * p / (2 * p + n)
    loss = (2 * p * (1 - share) + n * share) / (5 * sure + 2 * p + n)
    vote = log((1 - loss) / loss)
    assert committee.votes[1] == pytest.approx(vote)
    right = (log(5) * 2 / 3 + vote * share) / (log(5) + vote)
    assert prediction.probabilities[:, 1].tolist() == pytest.approx([0] * 5 + [right] * 3)


def test_m2_weighs_each_wrong_class_apart():
    committee, _ = boost("rusboost+by-cost", 1 - np.eye(3), classes="aaaabbcc")
    # Of 16 pairs, the stump is sure of a's 8, ties b with c in 4, and prefers b or c to a in 4.
    assert committee.errors[0] == pytest.approx(0.5 * (8 * 0 + 4 * 1 + 4 * 0.5) / 16)
    b = 3 / 13
    assert committee.weights[1].tolist() == scaled([2 * b] * 4 + [b**0.5 + b**0.75] * 4)


def test_m2_goes_on_after_a_perfect_model():
    committee, prediction = boost("rusboost", classes="nnnnpppp")
    assert committee.errors == (0, 0)
    assert prediction.probabilities[:, 1].tolist() == [0] * 4 + [1] * 4


def test_m2_judges_samples_by_cost_by_their_costs():
    committee, _ = boost("smoteboost+by-cost", rounds=1)
    # With four new p, the stump gives p 6/7 on the right. Each of the two real p counts threefold.
    assert committee.errors[0] == pytest.approx((2 * 3 * 1 / 7 + 6 / 7) / 12)
