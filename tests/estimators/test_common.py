"""scikit-learn's own checks, over every estimator."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import wekacs

ESTIMATORS = [
    wekacs.J48(),
    wekacs.RandomForest(5),
    wekacs.WekaClassifier("NaiveBayes"),
    wekacs.Weighting(wekacs.J48()),
    wekacs.Threshold(wekacs.J48()),
    wekacs.RUS(wekacs.J48()),
    wekacs.MetaCost(wekacs.J48(), n_bags=3),
    wekacs.AdaCost(wekacs.J48(), n_estimators=3),
    wekacs.AdaC2(wekacs.J48(), n_estimators=3),
    wekacs.CSB2(wekacs.J48(), n_estimators=3),
    wekacs.CostSensitive(wekacs.J48(), technique="ros"),
    wekacs.Preprocessed(wekacs.J48(), ["standardise"]),
    wekacs.WekaFilter("weka.filters.unsupervised.attribute.Standardize"),
    wekacs.WekaClassifier("NaiveBayesUpdateable"),
    wekacs.WekaRegressor("LinearRegression"),
    wekacs.WekaRegressor("IBk"),
    wekacs.WekaClusterer("SimpleKMeans -N 3"),
    wekacs.WekaSelector("InfoGainAttributeEval", k=1),
    wekacs.WekaSelector("CfsSubsetEval"),
    wekacs.WekaSelector("PrincipalComponents"),
]


# By Weka's class: why a row's weight is not the same as repeating it.
NOT_REPEATS = {
    "RandomForest": "A bag has as many draws as there are rows, so repeats change it.",
    "NaiveBayes": "NaiveBayes rounds by the values of all rows, even of weight 0.",
    "NaiveBayesUpdateable": "NaiveBayes rounds by the values of all rows, even of weight 0.",
    "LinearRegression": "It drops columns by a count of rows, even of weight 0.",
    "IBk": "A row of weight 0 is still a neighbour.",
    "InfoGainAttributeEval": "Rows of weight 0 still count when numbers are cut into bins.",
    "SimpleKMeans": "The first centres are drawn from the rows, so repeats change them.",
}
REFUSING_WEIGHTS = ("CfsSubsetEval", "PrincipalComponents")


def expected_failures(estimator):
    given = estimator.get_params(deep=False)
    name = given.get("scheme", given.get("evaluator", type(estimator).__name__)).split()[0]
    failures = {}
    if name in NOT_REPEATS:
        for kind in ("dense", "sparse"):
            failures[f"check_sample_weight_equivalence_on_{kind}_data"] = NOT_REPEATS[name]
    if name in REFUSING_WEIGHTS:
        kinds = ("_equivalence_on_dense_data", "_equivalence_on_sparse_data", "s_not_overwritten")
        for kind in kinds:
            failures[f"check_sample_weight{kind}"] = "It refuses unequal weights, as Weka does."
    if isinstance(estimator, wekacs.WekaClusterer):
        for kind in ("array", "matrix"):
            reason = "The check takes whatever has predict_proba for a classifier."
            failures[f"check_estimator_sparse_{kind}"] = reason
    return failures


@pytest.mark.filterwarnings("ignore::wekacs.WekacsWarning")
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_scikit_learn_check(estimator, check):
    check(estimator)


def test_without_rows_of_weight_0_naive_bayes_takes_weights_as_repeats(old):
    weights = 1 + old.X.index.to_numpy() % 3
    repeated = old.take(old.X.index.repeat(weights))
    weighted = wekacs.WekaClassifier("NaiveBayes").fit(old.X, old.y, sample_weight=weights)
    expected = wekacs.WekaClassifier("NaiveBayes").fit(repeated).predict_proba(old.X)
    assert weighted.predict_proba(old.X) == pytest.approx(expected)


@pytest.mark.parametrize(
    "estimator",
    [
        wekacs.WekaRegressor("LinearRegression"),
        wekacs.WekaRegressor("IBk"),
        wekacs.WekaSelector("InfoGainAttributeEval"),
        wekacs.WekaSelector("GainRatioAttributeEval"),
    ],
    ids=repr,
)
def test_without_rows_of_weight_0_these_take_weights_as_repeats(estimator):
    random = np.random.default_rng(0)
    X, weights = random.random((60, 3)), random.integers(1, 4, 60)
    y = np.round(X @ [1, 1, 2] + random.normal(0, 0.3, 60))

    def result(*data):
        estimator.fit(*data)
        return estimator.predict(X + 0.1) if hasattr(estimator, "predict") else estimator.scores_

    assert result(X, y, weights) == pytest.approx(result(X.repeat(weights, 0), y.repeat(weights)))


def test_every_public_estimator_is_checked():
    public = {getattr(wekacs.estimators, name) for name in wekacs.estimators.__all__}
    # A TrainedModel cannot be fitted, which is where scikit-learn's checks begin.
    trainable = {each for each in public if hasattr(each, "fit")} - {wekacs.TrainedModel}
    assert trainable == set(map(type, ESTIMATORS))
