"""Copies of a row do not flatter the advice."""

import numpy as np
import pandas as pd

from tests.advice.made_up import advisor, release


def test_oversampled_noise_saves_nothing():
    noise = release(1, by_size=0, by_churn=0).drop(columns="file")
    rows = pd.concat([noise, *[noise[noise["buggy"] == "yes"]] * 3], ignore_index=True)
    advice = advisor(folds=3, outer_folds=3).fit(rows[["loc", "churn"]], rows["buggy"]).advice_
    assert (advice.choice, advice.modules) == ("inspect everything", len(rows))


def test_rows_of_coarse_columns_are_no_copies():
    X = pd.DataFrame({"old": np.arange(120) % 2, "large": np.arange(120) % 3 == 0})
    y = np.where((X["old"] == 1) & X["large"], "yes", "no")
    assert advisor(effort=None, outer_folds=2).fit(X, y).advice_.quotes[0].cost == 0
