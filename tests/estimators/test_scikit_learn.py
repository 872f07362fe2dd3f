"""Inputs, labels, and the estimators inside scikit-learn's own tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import wekacs
from tests.support import python, weka
from wekacs import J48, DataError, UsageError, WekacsWarning, WekaKFold

TECHNIQUES = ["Weighting", "Threshold", "RUS", "MetaCost", "AdaCost", "AdaC2", "CSB2"]


def test_columns_and_labels_are_matched_by_name(mixed):
    X, y = mixed
    model = J48().fit(X, y)
    other = X.iloc[:, ::-1].assign(extra=1, owner=X.owner.astype(str))
    assert (model.predict_proba(other) == model.predict_proba(X)).all()
    with pytest.raises(DataError, match="lacks columns that were trained on: 'size'"):
        model.predict(X.drop(columns="size"))
    with pytest.warns(WekacsWarning, match="'owner'.*'ops'"):
        unseen = model.predict_proba(X.assign(owner="ops"))
    assert (unseen == model.predict_proba(X.assign(owner=None))).all()
    assert model.predict(X.iloc[:0]).shape == (0,)


def test_an_array_after_a_frame_warns(old):
    model = J48().fit(old.X, old.y)
    with pytest.warns(WekacsWarning, match="by position"):
        assert (model.predict(old.X.to_numpy()) == model.predict(old.X)).all()


def test_scorers_read_the_right_column(old):
    model = J48(laplace=True).fit(old.X, old.y)
    assert list(old.y.cat.categories) == ["nfp", "fp"]
    assert model.classes_.tolist() == ["fp", "nfp"]
    area = roc_auc_score(old.y == "fp", model.predict_proba(old.X)[:, 0])
    assert get_scorer("roc_auc")(model, old.X, old.y) == pytest.approx(area)
    assert area > 0.6


def test_a_declared_label_that_never_occurs_is_no_class(old):
    y = old.y.cat.add_categories("unsure")
    model = wekacs.WekaClassifier("NaiveBayes").fit(old.X, y)
    assert model.classes_.tolist() == ["fp", "nfp"]
    assert model.predict_proba(old.X).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("labels", [(False, True), (0, 1), (-1.0, 1.0), ("no", "yes")])
def test_labels_come_back_as_they_went_in(old, labels, tmp_path):
    y = np.where(old.y == "fp", labels[1], labels[0])
    wekacs.save_model(wekacs.Weighting(cost=5).fit(old.X, y), tmp_path / "m")
    model = wekacs.load_model(tmp_path / "m")
    assert [(type(each), each) for each in model.classes_.tolist()] == [
        (type(each), each) for each in labels
    ]
    assert model.pos_label_ == labels[1]


def test_rows_without_a_class_are_treated_as_in_weka(old, tmp_path):
    y = old.y.where(old.y.index % 7 > 0)
    known = y.notna()
    weighting = wekacs.Weighting(cost=5)
    assert weighting.fit(old.X, y).to_text() == weighting.fit(old.X[known], y[known]).to_text()
    # J48 alone still takes its thresholds from those rows.
    wekacs.write(old.X.join(y), tmp_path / "gaps.arff")
    printed = weka("weka.classifiers.trees.J48", "-t", tmp_path / "gaps.arff", "-no-cv")
    assert J48().fit(old.X, y).to_text() in printed
    assert J48().fit(old.X[known], y[known]).to_text() not in printed


def test_every_form_of_cost_is_the_same_model(old):
    matrix = wekacs.CostMatrix([[0, 8], [1, 0]], ["fp", "nfp"])
    texts = {wekacs.RUS(cost=c).fit(old).to_text() for c in (8, {"fp": 8}, matrix, "[0 1; 8 0]")}
    assert len(texts) == 1
    assert wekacs.RUS(cost=2).fit(old).to_text() not in texts


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (J48(confidence_factor=2), "confidence_factor must be a number between 0 and 1, not 2"),
        (J48(unpruned="yes"), "unpruned must be True or False"),
        (J48(unpruned=True, confidence_factor=0.1), "unpruned tree"),
        (J48(reduced_error_pruning=True), "fails in Weka 3.9.7 itself"),
        (wekacs.RandomForest(0), "n_estimators must be a whole number of at least 1"),
        (wekacs.WekaClassifier("NaiveBays"), "Did you mean 'NaiveBayes'"),
        (wekacs.WekaClassifier("J48 -Z"), "Unknown J48 option '-Z'"),
        (wekacs.RUS("j48"), "estimator must be a classifier"),
        (wekacs.RUS(cost=-1), "above 0"),
        (wekacs.AdaC2(start="costs"), "start must be 'auto'.*'uniform' or 'cost'"),
        (wekacs.Threshold(LinearSVC()), "needs probabilities"),
        (wekacs.Weighting(miss_cost="lco"), "Did you mean 'loc'"),
    ],
)
def test_a_bad_argument_is_named(model, message, old):
    with pytest.raises(UsageError, match=message):
        model.fit(old.X, old.y)


def test_leaks_in_x_are_pointed_out(old):
    with pytest.raises(DataError, match="still holds the class column 'class'"):
        J48().fit(old.frame.drop(columns="module"), old.y)
    with pytest.warns(WekacsWarning, match="'module' has other text in nearly every row"):
        J48().fit(old.frame.drop(columns="class"), old.y)


def test_a_search_in_two_processes_equals_one_in_this(old):
    def search(jobs):
        standardize = wekacs.WekaFilter("unsupervised.attribute.Standardize")
        pipeline = make_pipeline(standardize, wekacs.Weighting(J48(), 10))
        grid = {"weighting__estimator__min_leaf": [2, 40]}
        scoring = wekacs.cost_scorer(10)
        found = GridSearchCV(pipeline, grid, cv=WekaKFold(2), scoring=scoring, n_jobs=jobs)
        return found.fit(old.X, old.y).cv_results_["mean_test_score"].tolist()

    first, second = search(2)
    assert [first, second] == search(None)
    assert first != second


def test_a_pickle_loads_in_a_fresh_process_whose_forked_child_gets_an_error(old, tmp_path):
    discretize = wekacs.WekaFilter("supervised.attribute.Discretize")
    model = make_pipeline(discretize, wekacs.AdaC2(cost=3, n_estimators=3)).fit(old.X, old.y)
    (tmp_path / "p").write_bytes(pickle.dumps((model, old.X, model.predict_proba(old.X))))
    done = python(
        f"""
import os, pathlib, pickle, wekacs
model, X, expected = pickle.loads(pathlib.Path({str(tmp_path / "p")!r}).read_bytes())
print((model.predict_proba(X) == expected).all(), flush=True)
if not os.fork():
    try:
        model.predict(X)
    except wekacs.JavaError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
""",
        timeout=120,
    )
    assert done.stdout.startswith("True\nThis process was forked"), done.stderr


@pytest.mark.parametrize("name", TECHNIQUES)
def test_a_learner_gives_the_same_model_through_scikit_learns_interface(name, old):
    # A pipeline is not a Weka learner to a technique, whatever is inside it.
    direct, wrapped = (
        getattr(wekacs, name)(learner, 3).fit(old.X, old.y)
        for learner in (J48(min_leaf=20), make_pipeline(J48(min_leaf=20)))
    )
    assert wrapped.predict_proba(old.X.iloc[:, ::-1]) == pytest.approx(direct.predict_proba(old.X))
    assert (wrapped.predict(old.X) == direct.predict(old.X)).all()
    assert wrapped.command_line() is None


@pytest.mark.parametrize("name", ["Weighting", "Threshold", "RUS", "MetaCost"])
@pytest.mark.parametrize(
    "learner", [DecisionTreeClassifier(min_samples_leaf=20), LinearDiscriminantAnalysis()], ids=str
)
def test_costs_make_a_learner_find_more_whether_or_not_it_takes_weights(name, learner, old):
    def found(cost):
        model = getattr(wekacs, name)(learner, cost).fit(old.X, old.y)
        return ((model.predict(old.X) == "fp") & (old.y == "fp")).sum()

    assert found(6) > found(1)


def test_a_pipeline_as_learner_gets_the_users_columns_and_the_weights(mixed):
    X, y = mixed
    encode = make_column_transformer((OneHotEncoder(), ["owner"]), (StandardScaler(), ["tested"]))
    learner = make_pipeline(encode, LogisticRegression())
    model = wekacs.Weighting(learner, 5).fit(X, y)
    weights = np.where(y == "faulty", 5.0, 1.0)
    learner.fit(X, y, logisticregression__sample_weight=weights / weights.mean())
    assert model.predict_proba(X) == pytest.approx(learner.predict_proba(X))


def test_the_scorer_takes_the_estimators_positive_class_and_weights():
    X, y = pd.DataFrame({"a": np.zeros(6)}), np.array(list("pqqqqq"))
    model = J48().fit(X, y)
    total = wekacs.cost_scorer(7, measure="tc")
    assert total(model, X[:3], list("ppq")) == -14
    assert total(model, X[:3], list("ppq"), sample_weight=[1, 3, 1]) == -28
    by_row = wekacs.cost_scorer(1, measure="tc", miss_cost="a")
    assert by_row(model, pd.DataFrame({"a": [2, 3, 50]}), list("ppq")) == -5


def test_rounds_and_kept_rows_can_be_read(old):
    boosted = wekacs.CSB2(cost=2, n_estimators=3).fit(old)
    errors = boosted.estimator_errors_
    assert boosted.estimator_weights_ == pytest.approx(np.log((1 - errors) / errors))
    assert boosted.sample_weights_.shape == (3, len(old))
    sampled = wekacs.RUS(cost=9).fit(old)
    assert J48().fit(old.take(sampled.sample_indices_)).to_text() == sampled.to_text()


def test_text_reaches_a_classifier_that_is_made_for_it():
    X = pd.DataFrame({"log": ["crash in parser", "add docs", "crash on start", "tidy docs"] * 3})
    model = wekacs.WekaClassifier("NaiveBayesMultinomialText").fit(X, ["bug", "chore"] * 6)
    unseen = pd.DataFrame({"log": ["more docs", "another crash"]})
    assert model.predict(unseen).tolist() == ["chore", "bug"]


def test_cost_scorer_gets_the_weights_in_a_dictionary_of_scorers(old):
    scorer, weights = wekacs.cost_scorer(10), 1.0 + np.arange(len(old)) % 3
    train, test = next(WekaKFold(2).split(old.X, old.y))
    scoring = {"cost": scorer, "right": "accuracy"}
    search = GridSearchCV(J48(), {}, scoring=scoring, refit=False, cv=[(train, test)])
    found = search.fit(old.X, old.y, sample_weight=weights).cv_results_["mean_test_cost"][0]
    tree = J48().fit(old.X.iloc[train], old.y.iloc[train], weights[train])
    X, y = old.X.iloc[test], old.y.iloc[test]
    assert found == scorer(tree, X, y, weights[test]) != scorer(tree, X, y)


@pytest.mark.filterwarnings("error::wekacs.WekacsWarning")
def test_a_label_that_differs_only_in_case_is_that_label(mixed):
    X, y = mixed
    model = wekacs.WekaClassifier("NaiveBayes").fit(X[["owner"]], y)
    typed, clean = (
        pd.DataFrame({"owner": each}) for each in (["DB", "Web ", "db"], ["db", "web", "db"])
    )
    np.testing.assert_array_equal(model.predict_proba(typed), model.predict_proba(clean))


def test_labels_that_training_kept_apart_stay_apart():
    X = pd.DataFrame({"area": pd.Categorical(["web", "WEB"] * 10)})
    model = J48().fit(X, ["no", "yes"] * 10)
    assert model.predict(X[:2]).tolist() == ["no", "yes"]
    with pytest.warns(WekacsWarning, match="count as missing: 'Web'"):
        assert model.predict_proba(pd.DataFrame({"area": ["Web"]})).tolist() == [[0.5, 0.5]]
