"""What `model.evaluate` does with data in memory, and what it leaves alone."""

import io

import pandas as pd
import pytest

import wekacs

TRAINING = "size,bug\n" + "1,true\n2,true\n8,false\n9,false\n" * 5


def read(text, **options):
    return wekacs.read(io.StringIO(text), **options)


def test_a_dataset_can_lose_its_duplicates():
    model, later = wekacs.J48().fit(read(TRAINING)), "size,bug\n1,true\n1,true\n9,true\n"
    with pytest.warns(wekacs.DataWarning, match="dropped 1 of 3"):
        summary = model.evaluate(read(later), drop_duplicates=True).summary
    assert (summary["correct"], summary["instances"]) == (1, 2)


def test_a_datasets_joined_class_is_in_the_models_labels():
    later = read("size,i1,i2\n1,1,0\n2,0,1\n8,0,0\n9,0,1\n", faulty_if_any="i*")
    confusion = wekacs.J48().fit(read(TRAINING)).evaluate(later).confusion
    assert confusion.loc[["true", "false"], ["true", "false"]].to_numpy().tolist() == [
        [2, 1],
        [0, 1],
    ]


def test_neighbours_predict_the_same_after_an_evaluation():
    model = wekacs.WekaClassifier("IBk").fit(read("a,b,bug\n0,0,no\n1,1,yes\n"))
    # Once this row has widened the range of a, only b would count.
    model.evaluate(read("a,b,bug\n1000,0,no\n"))
    assert model.predict(pd.DataFrame({"a": [0.0], "b": [0.6]})).tolist() == ["no"]


def test_costs_by_row_are_not_totalled_as_if_they_were_equal():
    data = read(TRAINING)
    model = wekacs.Threshold(wekacs.J48(), 1, miss_cost="harm").fit(data.X.assign(harm=7), data.y)
    later = read("size,harm,bug\n9,7,true\n8,7,false\n")
    assert "total_cost" not in model.evaluate(later).summary
    assert model.evaluate(later, cost_ratio=3).summary["total_cost"] == 3
