"""Rankings of users' own scores come out the right way up, and part what clearly differs."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support import ROOT
from wekacs import UsageError, WekacsWarning, analysis

CASES = ROOT / "tests" / "data" / "meaning"


@pytest.fixture(scope="module")
def scores():
    scores = pd.read_csv(CASES / "own_scores.csv")
    place = scores.groupby("technique").cumcount()
    return scores.assign(dataset=place % 2, run=1, fold=place // 2 + 1)


@pytest.mark.parametrize(
    ("name", "best"),
    [("f1", "strong"), ("AUC", "strong"), ("F-measure", "strong"), ("Brier score", "weak")],
)
def test_a_measure_is_known_by_its_usual_names(name, best, scores):
    with warnings.catch_warnings():
        warnings.simplefilter("error", WekacsWarning)
        groups = analysis.scott_knott(scores.rename(columns={"f1": name}), measure=name)
    assert groups["technique"][0] == best


@pytest.mark.parametrize(
    "first",
    [
        lambda *given, **named: analysis.scott_knott(*given, **named)["technique"][0],
        lambda *given, **named: analysis.tukey_groups(*given, **named)["technique"][0],
        lambda *given, **named: analysis.tukey_pairs(*given, **named)["first"][0],
        lambda *given, **named: analysis.nemenyi_ranks(*given, **named)["technique"][0],
        lambda *given, **named: analysis.nemenyi_pairs(*given, **named)["first"][0],
        lambda *given, **named: (
            analysis.win_tie_loss(analysis.corrected_ttest(*given, **named))
            .sort_values("wins")["first"]
            .iloc[-1]
        ),
    ],
)
def test_an_unknown_measure_takes_a_direction_and_stops_without_one(first, scores):
    own = scores.rename(columns={"f1": "merit"})
    with pytest.raises(UsageError, match="does not know the measure 'merit'"):
        first(own, measure="merit")
    assert first(own, measure="merit", higher_is_better=True) == "strong"
    assert first(scores, measure="f1", higher_is_better=False) == "weak"


def test_the_non_parametric_form_parts_a_pair_that_the_extremes_hide():
    folds = pd.read_csv(CASES / "inner_pair.csv")
    assert set(analysis.scott_knott(folds, measure="auc")["group"]) == {1}
    groups = analysis.scott_knott(folds, measure="auc", form="non-parametric")
    groups = groups.set_index("technique")["group"]
    assert groups["c"] < groups["b"]


@pytest.mark.parametrize("seed", range(5))
def test_the_non_parametric_form_follows_scipys_statistics(seed):
    random = np.random.default_rng(seed)
    values = [random.normal(at * 0.12, 1, 200 + 9 * at).round(1) for at in range(7)]

    def groups(levels):
        deltas = [
            2 * stats.mannwhitneyu(values[a], values[b]).statistic / len(values[a]) / len(values[b])
            for a in levels
            for b in levels
        ]
        if max(deltas) - 1 < 0.147:
            return [levels]
        sides = [(levels[:at], levels[at:]) for at in range(1, len(levels))]
        pooled = [[np.concatenate([values[at] for at in side]) for side in pair] for pair in sides]
        left, right = sides[np.argmax([stats.kruskal(*pair).statistic for pair in pooled])]
        return groups(left) + groups(right)

    folds = pd.concat(pd.DataFrame({"technique": at, "pec": own}) for at, own in enumerate(values))
    found = analysis.scott_knott(folds, form="non-parametric")
    ordered = sorted(range(7), key=lambda at: (np.median(values[at]), values[at].mean()))
    assert found.groupby("group")["technique"].agg(list).tolist() == groups(ordered)
    assert 1 < found["group"].max() < 7


def test_a_cohens_d_is_refused_for_the_form_that_has_none(scores):
    with pytest.raises(UsageError, match="Cohen's d"):
        analysis.scott_knott(scores, measure="f1", form="non-parametric", negligible=0.5)


@pytest.mark.parametrize("word", ["False", "lower"])
def test_a_direction_in_words_is_refused(word, scores):
    with pytest.raises(UsageError, match="True or False"):
        analysis.scott_knott(scores, measure="f1", higher_is_better=word)
