"""What keeps the advice bearable on large data: progress, a warning, and fewer rehearsed folds."""

import numpy as np
import pandas as pd
import pytest

import wekacs
from wekacs.advice import outer_folds
from wekacs.advice.trials import Trainer


def modules(rows, one_in=3):
    random = np.random.default_rng(2)
    faulty = np.arange(rows) % one_in == 0
    return pd.DataFrame({"size": random.normal(faulty * 2.0).round(1)}), faulty


class PlannedError(Exception):
    pass


@pytest.fixture
def planned_folds(monkeypatch):
    """The folds of the choice, of each rehearsal and of each outer test, without any training."""

    def refuse(_, groups):
        raise PlannedError([len(group) for group in groups])

    def planned(X, y):
        with pytest.raises(PlannedError) as raised:
            wekacs.Advisor(5).fit(X, y)
        return raised.value.args[0]

    monkeypatch.setattr(Trainer, "trials", refuse)
    return planned


@pytest.mark.parametrize(
    ("rows", "one_in", "rehearsed"),
    [(15_000, 3, 5), (40_000, 3, 2), (70_000, 3, 1), (70_000, 200, 5)],
)
def test_only_rehearsals_with_plenty_of_rows_lose_folds(rows, one_in, rehearsed, planned_folds):
    assert planned_folds(*modules(rows, one_in)) == [5, *[rehearsed] * 5, *[1] * 5]


def test_fewer_rehearsed_folds_leave_the_choice_alone(monkeypatch):
    X, y = modules(90)
    whole = wekacs.Advisor(5, folds=2, outer_folds=None).fit(X, y)
    monkeypatch.setattr(outer_folds, "_ENOUGH_ROWS", 10)
    monkeypatch.setattr(outer_folds, "_ENOUGH_OF_A_KIND", 2)
    cut = wekacs.Advisor(5, folds=2, outer_folds=2).fit(X, y)
    pd.testing.assert_frame_equal(cut.candidates_, whole.candidates_, check_exact=True)
    assert 0 < cut.advice_.found <= y.sum()


def test_a_column_of_many_labels_is_named_before_any_work(planned_folds):
    X, y = modules(3600)
    X["last author"] = pd.Categorical(np.arange(3600) % 1200)
    with pytest.warns(wekacs.WekacsWarning, match="has 1,200 labels.* ignore=.last author."):
        planned_folds(X, y)


def test_progress_is_shown_only_when_asked_for(capsys):
    advisor = wekacs.Advisor(5, folds=2, outer_folds=None).fit(*modules(60))
    assert capsys.readouterr().err == ""
    advisor.set_params(progress=True).fit(*modules(60))
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "Evaluations: 0 of 28 (0%)"
    assert lines[-1].startswith("Evaluations: 28 of 28 (100%)")
