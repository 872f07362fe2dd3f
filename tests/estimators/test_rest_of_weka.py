"""WekaRegressor, WekaClusterer and WekaSelector as their users meet them."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import wekacs
from tests.support import weka
from wekacs import DataError, UsageError, WekaClusterer, WekacsWarning, WekaRegressor, WekaSelector

pytestmark = pytest.mark.filterwarnings("error::wekacs.WekacsWarning")


@pytest.fixture(scope="module")
def efforts(mixed):
    X = mixed[0].drop(columns="changed")
    noise = np.random.default_rng(1).normal(0, 3, len(X))
    return X, (X["size"].fillna(90) / 4 + 20 * (X["owner"] == "db") + noise).round(2).rename(
        "hours"
    )


def test_a_dataset_brings_its_weights_and_its_target_in_any_place(efforts, tmp_path):
    X, y = efforts
    frame = pd.concat([y.mask(y.index % 50 == 0), X.astype({"language": "category"})], axis=1)
    data = wekacs.Dataset(frame, 1 + np.arange(len(X)) % 3, target="hours")
    wekacs.write(data, tmp_path / "hours.arff")
    name = "weka.classifiers.functions.LinearRegression"
    printed = weka(name, "-t", tmp_path / "hours.arff", "-c", 1, "-no-cv")
    assert WekaRegressor().fit(data).to_text() in printed
    assert WekaRegressor().fit(X, frame["hours"], data.weights).to_text() in printed
    assert WekaRegressor().fit(X, frame["hours"]).to_text() not in printed


def test_a_count_of_defects_stays_a_count():
    data = wekacs.Dataset(pd.DataFrame({"loc": np.arange(30.0), "bugs": np.arange(30) * 2}))
    assert WekaRegressor().fit(data).predict(data) == pytest.approx(data.frame["bugs"], abs=1e-4)


def test_new_columns_are_matched_by_name(efforts):
    X, y = efforts
    shuffled = X.iloc[:, ::-1].assign(extra=1)
    for model in (WekaRegressor("M5P").fit(X, y), WekaClusterer("SimpleKMeans -N 3").fit(X)):
        assert (model.predict(shuffled) == model.predict(X)).all()
        with pytest.raises(DataError, match="lacks columns that were trained on: 'size'"):
            model.predict(X.drop(columns="size"))


def test_predicting_does_not_change_a_lazy_regressor(efforts):
    X, y = efforts
    model = WekaRegressor("IBk -K 3 -I").fit(X, y)
    before = model.predict(X)
    model.predict(X.assign(size=1e6))
    assert (model.predict(X) == before).all()


def test_a_search_over_a_pipeline(efforts):
    steps = make_pipeline(WekaSelector("CorrelationAttributeEval"), WekaRegressor("M5P"))
    search = GridSearchCV(steps, {"wekaselector__k": [1, 2]}, cv=2).fit(*efforts)
    assert search.best_params_ == {"wekaselector__k": 2}
    assert search.best_estimator_[0].get_feature_names_out().tolist() == ["size", "owner"]


@pytest.mark.parametrize("estimator", [WekaRegressor("REPTree"), WekaClusterer("FarthestFirst")])
def test_random_state_is_wekas_seed(estimator, efforts):
    assert " -S 7" in estimator.set_params(random_state=7).fit(*efforts).scheme_


@pytest.mark.parametrize(
    "estimator",
    [WekaRegressor("M5P"), WekaClusterer("FarthestFirst"), WekaSelector("CfsSubsetEval")],
    ids=repr,
)
def test_weights_that_weka_refuses_are_refused(estimator, efforts):
    X, y = efforts
    with pytest.raises(wekacs.DataError, match=r"takes no row weights.*leave the weights out"):
        estimator.fit(X, y, 1 + np.arange(len(X)) % 3)


def test_a_classifier_takes_equal_weights_and_its_remedy_works(old):
    rule, weights = wekacs.WekaClassifier("OneR"), 1 + 9 * old.is_positive
    with pytest.raises(wekacs.DataError, match=r"OneR takes no row weights.*technique weighting"):
        rule.fit(old.X, old.y, weights)
    plain = rule.fit(old).to_text()
    assert rule.fit(old.X, old.y, np.full(len(old), 2)).to_text() == plain
    drawn = wekacs.Weighting(rule, 1).fit(old.X, old.y, weights).predict(old.X)
    assert (drawn == "fp").sum() > 2 * (rule.predict(old.X) == "fp").sum()


@pytest.mark.parametrize("evaluator", ["InfoGainAttributeEval", "GainRatioAttributeEval"])
def test_some_evaluators_count_weights_as_repeats(evaluator, mixed):
    X, y = mixed[0][["owner", "language", "tested"]], mixed[1]
    weights = 1 + np.arange(len(X)) % 3
    rows = X.index.repeat(weights)
    repeated = WekaSelector(evaluator).fit(X.loc[rows], y[rows]).scores_
    assert WekaSelector(evaluator).fit(X, y, weights).scores_ == pytest.approx(repeated)
    assert WekaSelector(evaluator).fit(X, y).scores_ != pytest.approx(repeated)


def test_k_means_has_centres_and_weights_move_them():
    X = pd.DataFrame({"x": [0.0, 1, 10, 11], "kind": ["a", "a", "b", "b"]})
    model = WekaClusterer().fit(X, sample_weight=[1, 3, 1, 1])
    centres = model.cluster_centers_.iloc[model.labels_[[0, 2]]]
    assert centres.to_numpy().tolist() == [[0.75, "a"], [10.5, "b"]]
    assert model.n_clusters_ == 2 and not hasattr(model, "score")
    assert (model.predict_proba(X) == np.eye(2)[model.labels_]).all()


def test_a_sparse_matrix_clusters_as_its_array(old):
    X = old.X.to_numpy()[:100]
    assert (
        WekaClusterer().fit_predict(sparse.csr_array(X)) == WekaClusterer().fit_predict(X)
    ).all()


def test_score_is_wekas_log_likelihood(old, tmp_path):
    X = old.X[["loc", "functions"]]
    wekacs.write(X, tmp_path / "x.arff")
    printed = weka("weka.clusterers.EM", "-t", tmp_path / "x.arff", "-N", 2)
    model = WekaClusterer("EM -N 2").fit(X)
    assert f"Log likelihood: {round(model.score(X), 5)}\n" in printed
    assert not hasattr(model, "cluster_centers_")


def test_a_clusterer_never_sees_the_class(old):
    assert WekaClusterer().fit(old).feature_names_in_.tolist() == list(old.X.columns)
    with pytest.warns(WekacsWarning, match="'halstead_effort', is taken for the class"):
        WekaClusterer().fit(wekacs.Dataset(old.X))


def test_a_selector_keeps_the_columns_as_they_were_given(mixed):
    X, y = mixed
    selector = WekaSelector("InfoGainAttributeEval", k=3).fit(X, y)
    best = X.columns[np.argsort(-selector.scores_)[:3]]
    assert selector.selected_.tolist() == best.tolist()
    assert selector.ranking_[X.columns.get_indexer(best)].tolist() == [1, 2, 3]
    assert selector.get_support().tolist() == X.columns.isin(best).tolist()
    expected = X.loc[::2, selector.get_support()]
    pd.testing.assert_frame_equal(selector.transform(X.iloc[::2, ::-1].assign(z=0)), expected)
    assert selector.get_feature_names_out().tolist() == list(expected.columns)


def test_the_class_may_come_first_and_a_dataset_gives_a_dataset(old):
    first = wekacs.Dataset(old.frame[["class", *old.frame.columns[:-1]]], target="class")
    selector, plain = (WekaSelector("OneRAttributeEval", k=2).fit(each) for each in (first, old))
    assert selector.scores_.tolist() == plain.scores_.tolist()
    kept = selector.transform(first)
    assert list(kept.X.columns) == plain.get_feature_names_out().tolist()
    assert kept.identifiers == ("module",) and kept.y.equals(old.y)
    assert first.X.shape[1] == 16


@pytest.mark.parametrize(
    ("selector", "search", "kept"),
    [
        (WekaSelector("ReliefFAttributeEval"), "Ranker", 5),
        (WekaSelector("ReliefFAttributeEval", k=99), "Ranker", 5),
        (WekaSelector("InfoGainAttributeEval", "Ranker -T 0.01"), "Ranker -T 0.01", 3),
        (WekaSelector("CfsSubsetEval"), "BestFirst", 3),
        (WekaSelector("CfsSubsetEval", k=4), "GreedyStepwise", 4),
    ],
)
def test_each_kind_of_evaluator_has_its_search(selector, search, kept, mixed):
    selector.fit(*mixed)
    assert f"weka.attributeSelection.{search}" in selector.scheme_
    assert len(selector.selected_) == kept
    assert hasattr(selector, "scores_") == (search != "BestFirst")


def test_a_target_of_numbers_is_a_quantity_or_classes(efforts):
    X, y = efforts

    def is_numeric(target, **options):
        text = WekaSelector(**options).fit(X, target).to_text()
        return re.search(r"Class \((\w+)\)", text)[1] == "numeric"

    assert is_numeric(y) and is_numeric(y.round())
    assert not is_numeric(y // 20) and not is_numeric(y > 30)
    assert is_numeric(y // 20, regression=True) and not is_numeric(y.round(), regression=False)


def test_principal_components_are_wekas_filters(old):
    selector = WekaSelector("PrincipalComponents").fit(old.X)
    expected = wekacs.WekaFilter("PrincipalComponents").fit_transform(old.X)
    assert selector.transform(old.X).abs().to_numpy() == pytest.approx(expected.abs().to_numpy())
    assert list(selector.transform(old).X.columns) == selector.get_feature_names_out().tolist()
    with pytest.raises(UsageError, match="makes new columns"):
        selector.get_support()


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (WekaRegressor("J48"), "J48 cannot take the class 'hours', which is numeric"),
        (WekaRegressor("M5"), "Did you mean 'M5P'"),
        (WekaRegressor(3), "scheme must be a Weka class"),
        (WekaClusterer("KMeans"), "Unknown clusterer 'KMeans'. Did you mean 'SimpleKMeans'"),
        (WekaClusterer("EM -N x"), "a number is needed"),
        (WekaSelector("InfoGain"), "Unknown attribute evaluator 'InfoGain'"),
        (WekaSelector("InfoGainAttributeEval"), "cannot take the class 'hours'"),
        (WekaSelector("InfoGainAttributeEval", "BestFirst"), "its search is Ranker, not BestFirst"),
        (WekaSelector("CfsSubsetEval", "Ranker"), "scores sets of columns"),
        (WekaSelector("CfsSubsetEval", "BestFirst", k=2), "takes no k"),
        (WekaSelector("ReliefFAttributeEval", "Ranker -N 2", k=2), "Both k and Ranker's -N"),
        (WekaSelector("ReliefFAttributeEval", "Ranker -T 0.1", k=2), "Both k and Ranker's -T"),
        (WekaSelector(k=0), "k must be a whole number of at least 1"),
    ],
)
def test_a_slip_in_the_scheme_is_named(estimator, message, efforts):
    with pytest.raises(wekacs.WekacsError, match=message):
        estimator.fit(*efforts)


def test_a_slip_in_the_target_is_named(efforts, old):
    X, y = efforts
    for arguments, message in [
        ((X.assign(hours=y), y), "X still holds the target column 'hours'"),
        ((X, y[:9]), "X has 300 rows, but y has 9"),
        ((X, X["owner"]), "y holds labels"),
        ((X, y * np.nan), "no row with a target"),
        ((X, y.mask(y.index == 4, np.inf)), "infinite in row 5"),
        ((old,), "Column 'class' holds labels"),
        ((X[:0], y[:0]), "no rows"),
    ]:
        with pytest.raises(DataError, match=message):
            WekaRegressor().fit(*arguments)
