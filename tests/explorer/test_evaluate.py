"""What `evaluate` takes, what it refuses, and what it warns of."""

import json
import pickle
import warnings

import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

import wekacs
from tests.support import raw_file


@pytest.fixture(scope="module")
def iris():
    return wekacs.read(raw_file("iris.arff"))


def test_the_tables_agree_with_the_rows(iris):
    result = wekacs.evaluate(wekacs.J48(), iris)
    rows = result.predictions
    assert rows.index.tolist() == list(range(150))
    assert rows["actual"].tolist() == iris.y.tolist()
    assert (pd.crosstab(rows["actual"], rows["predicted"]).to_numpy() == result.confusion).all(
        axis=None
    )
    for label, area in result.by_class["roc_area"].items():
        assert area == pytest.approx(roc_auc_score(iris.y == label, rows[f"probability_{label}"]))


@pytest.mark.parametrize("technique", ["rus", "metacost+bags=3", "adac2", "smote"])
def test_a_technique_has_the_counts_of_a_studys_first_run(technique):
    file = raw_file("hepatitis.arff")
    result = wekacs.evaluate("j48", file, technique=technique, cost_ratio=4)
    folds = wekacs.compare(file, techniques=technique, cost_ratios=4, runs=1).folds
    assert result.confusion.to_numpy().ravel().tolist() == [*folds[["tp", "fn", "fp", "tn"]].sum()]


def test_scikit_learns_classifiers_and_regressors(iris, counts):
    ours = wekacs.evaluate(LogisticRegression(max_iter=500), iris, on_training=True)
    expected = LogisticRegression(max_iter=500).fit(iris.X, iris.y).score(iris.X, iris.y)
    assert ours.summary["percent_correct"] == pytest.approx(100 * expected)
    theirs = wekacs.evaluate(LinearRegression(), counts).summary
    wekas = wekacs.evaluate("LinearRegression -S 1 -C", counts).summary
    pd.testing.assert_series_equal(theirs, wekas, atol=1e-5)
    assert wekacs.evaluate("sklearn.linear_model:LinearRegression", counts).summary.equals(theirs)


def test_a_count_is_a_number_as_in_weka_unless_something_says_otherwise(counts):
    with pytest.warns(wekacs.WekacsWarning, match="regression=False"):
        assert wekacs.evaluate("REPTree", counts).confusion is None
    for learner, options in (
        ("j48", {}),
        ("REPTree", {"regression": False}),
        ("REPTree", {"cost_ratio": 2}),
    ):
        assert list(wekacs.evaluate(learner, counts, **options).confusion) == ["nfp", "fp"]
    raw_file("ant-1.3.csv")
    assert list(wekacs.evaluate("REPTree", "ant-1.3").confusion) == ["nfp", "fp"]
    assert wekacs.evaluate("REPTree", "ant-1.3", regression=True).confusion is None


def test_a_test_file_of_counts_that_has_no_zero(counts):
    faulty = counts[counts["bugs"] > 0].assign(noise=0.5)
    result = wekacs.evaluate("j48", counts, test=faulty)
    assert result.confusion.sum(axis="columns").tolist() == [0, len(faulty)]
    assert json.loads(result.to_json())["by_class"]["nfp"]["recall"] is None


def test_identifiers_come_with_the_predictions():
    data = wekacs.read("django-4.2")
    rows = wekacs.evaluate("OneR", data, split=80).predictions
    carried = list(data.identifiers)
    pd.testing.assert_frame_equal(rows[carried], data.frame.loc[rows.index, carried])
    with pytest.warns(wekacs.WekacsWarning, match="number the columns without those"):
        wekacs.evaluate("OneR", data, split=80, filters="Remove -R 1")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("supervised.attribute.Discretize", "saw the classes of the test rows"),
        ('MultiFilter -F "weka.filters.supervised.attribute.Discretize"', "is supervised"),
        ("unsupervised.instance.Resample", "copies rows"),
    ],
)
def test_a_filter_that_saw_the_test_rows_is_pointed_out(text, fault, iris):
    with pytest.warns(wekacs.WekacsWarning, match=fault):
        wekacs.evaluate("j48", iris, filters=text)


def test_the_class_may_be_a_column_that_a_filter_makes(iris):
    made = "AddExpression -E a1*a2 -N area"
    with warnings.catch_warnings(action="error"):
        result = wekacs.evaluate("M5P", iris, filters=[made, "Remove -R 3"], target="area")
    assert result.columns == ["sepallength", "sepalwidth", "petalwidth", "class", "area"]
    assert result.summary["correlation"] > 0.9


def test_wekas_examples_are_read_by_name(iris):
    assert str(wekacs.evaluate(wekacs.J48(), "iris")) == str(wekacs.evaluate("j48", iris))


def test_it_takes_the_wrappers_instances_and_pickles(iris):
    result = pickle.loads(pickle.dumps(wekacs.evaluate("j48", wekacs.to_instances(iris))))
    assert result.summary["correct"] == 144
    assert "petalwidth <= 0.6" in result.model_text
    assert result.threshold_curve("Iris-setosa")["True Positives"].max() == 50


@pytest.mark.parametrize(
    ("learner", "options", "message"),
    [
        ("j48", {"folds": 5, "split": 66}, "not folds and a split"),
        ("j48", {"folds": 1}, "at least 2"),
        ("j48", {"folds": 151}, "more folds"),
        ("j48", {"split": 0.66}, "percentage"),
        ("j48", {"preserve_order": True}, "Only a split"),
        ("j48", {"technique": "rus"}, "needs costs"),
        ("j48", {"cost_ratio": 5}, "Name the positive one"),
        ("j48", {"regression": True}, "holds labels"),
        ("j48", {"target": "nope"}, "Unknown column"),
        ("j48", {"filters": "RemovePercentage -P 100"}, "leaves nothing"),
        ("LinearRegression", {}, "cannot take the class 'class'"),
        (LinearRegression(), {}, "is a regressor"),
        ("M5P", {"target": "petalwidth", "regression": True, "cost_ratio": 2}, "need labels"),
        ("j48", {"target": "petalwidth"}, "neither classes nor a count.*such as M5P"),
    ],
)
def test_bad_input_gets_a_message(learner, options, message, iris):
    with pytest.raises(wekacs.WekacsError, match=message):
        wekacs.evaluate(learner, iris, **options)


def test_a_leak_stops_unless_a_filter_removes_it(counts):
    counts.insert(0, "fixes", counts["bugs"] * 2)
    with pytest.raises(wekacs.DataError, match="'fixes' is a second record"):
        wekacs.evaluate("j48", counts, filters="Standardize")
    with warnings.catch_warnings(action="error"):
        wekacs.evaluate("j48", counts, filters="Remove -R 1")
