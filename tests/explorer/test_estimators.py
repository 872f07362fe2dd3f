"""wekacs's own estimators as the learner of an evaluation."""

import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import wekacs
from tests.support import raw_file

pytestmark = pytest.mark.filterwarnings("error::wekacs.WekacsWarning")


def test_an_estimator_says_whether_a_count_is_a_number(counts):
    for estimator, regression in ((wekacs.WekaRegressor, True), (wekacs.WekaClassifier, False)):
        ours = wekacs.evaluate(estimator("REPTree", random_state=3), counts)
        assert (ours.confusion is None) == regression
        assert str(ours) == str(wekacs.evaluate("REPTree -S 3", counts, regression=regression))


def test_a_regressor_predicts_a_catalogue_sets_count():
    raw_file("ant-1.3.csv")
    assert wekacs.evaluate(wekacs.WekaRegressor("REPTree"), "ant-1.3").confusion is None


@pytest.mark.parametrize(
    ("estimator", "learner", "options"),
    [
        (wekacs.RUS(cost=4), "j48", {"technique": "rus", "cost_ratio": 4}),
        (wekacs.Threshold(cost=4), "j48", {"technique": "threshold", "cost_ratio": 4}),
        (wekacs.Preprocessed("j48", [wekacs.WekaSelector()]), "cfs+j48", {}),
        (wekacs.Preprocessed("j48", ["log"]), "log+j48", {}),
        (
            make_pipeline(wekacs.WekaSelector(regression=True), wekacs.WekaRegressor("M5P")),
            "cfs+M5P",
            {},
        ),
    ],
)
def test_it_predicts_as_its_text_does(estimator, learner, options, counts):
    ours = wekacs.evaluate(estimator, counts, folds=3).predictions["predicted"]
    expected = wekacs.evaluate(learner, counts, folds=3, **options).predictions["predicted"]
    pd.testing.assert_series_equal(ours, expected)


@pytest.mark.parametrize(
    ("estimator", "options", "message"),
    [
        (wekacs.WekaRegressor("REPTree"), {"regression": False}, "REPTree is a regressor"),
        (wekacs.WekaRegressor("REPTree"), {"cost_ratio": 2}, "need labels"),
        (wekacs.Preprocessed(wekacs.WekaRegressor("REPTree")), {}, "It predicts numbers"),
        (wekacs.Preprocessed(wekacs.WekaClusterer()), {}, "not a classifier. It predicts no class"),
        (wekacs.Preprocessed(wekacs.WekaSelector()), {}, r"Preprocessed\(learner, \[selector\]\)"),
    ],
)
def test_the_wrong_kind_is_refused(estimator, options, message, counts):
    with pytest.raises(wekacs.UsageError, match=message):
        wekacs.evaluate(estimator, counts, **options)
