"""What a notebook shows of a Dataset, a Study and an evaluation. Users' text stays text."""

import html
import re

import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.support import raw_file

TAG = "<img src=x>"


@pytest.fixture(scope="module")
def data():
    size = np.random.default_rng(1).normal(size=60)
    labels = np.where(size + np.sin(np.arange(60)) > 0.5, f"{TAG}yes", "no")
    frame = pd.DataFrame({f"{TAG}size": size, "state": pd.Categorical(labels)})
    return wekacs.Dataset(frame, name=f"{TAG}set")


def shown(thing):
    """Its text, with a bar after each cell."""
    page = thing._repr_html_()
    assert TAG not in page
    text = re.sub("<[^>]*>", "", page.replace("</td>", "|"))
    return " ".join(html.unescape(text).split())


def test_a_dataset(data):
    page = shown(data)
    assert f"{TAG}set: 60 rows, 2 columns" in page
    assert f"no|{(data.y == 'no').sum()}|" in page
    assert f"{TAG}size|numeric|learned from|" in page
    assert "|class|" in shown(wekacs.read(raw_file("machine-cpu.arff")))
    assert "0 rows" in shown(data.take([]))


def test_a_study(data):
    page = shown(wekacs.compare(data, techniques="none,rus", cost_ratios=3, runs=1, folds=3))
    assert "6 of 6 evaluations" in page
    assert "The cheapest technique is" in page


def test_an_evaluation(data):
    result = wekacs.evaluate("j48", data)
    page = shown(result)
    assert f"{result.summary['percent_correct']:.2f}% correct" in page
    assert f"{TAG}yes|{result.confusion.iloc[0, 0]}|" in page
