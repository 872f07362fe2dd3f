"""`model.evaluate` scores a model as it is, and prints what Weka's -l prints."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import wekacs
from tests.explorer.test_against_weka import J48, command_line, figures, halves
from tests.support import raw_file

M5P = "weka.classifiers.trees.M5P"


@pytest.fixture(scope="module")
def releases():
    return wekacs.read("django-4.2"), wekacs.read("django-5.0")


@pytest.mark.parametrize(
    ("kind", "scheme", "name"),
    [
        (wekacs.WekaClassifier, J48, "hepatitis"),
        (wekacs.WekaClassifier, "weka.classifiers.bayes.NaiveBayes", "iris"),
        (wekacs.WekaClassifier, "weka.classifiers.trees.RandomForest", "credit-g"),
        (wekacs.WekaRegressor, M5P, "machine-cpu"),
    ],
)
def test_it_is_wekas_summary_of_the_saved_model(kind, scheme, name, tmp_path):
    old, new = halves(raw_file(f"{name}.arff"), tmp_path)
    model = kind(scheme).fit(wekacs.read(old))
    wekacs.save_model(model, tmp_path / "m.model", format="weka")
    wekacs.save_model(model, tmp_path / "m.wekacs")
    printed = figures(command_line(scheme, "-l", tmp_path / "m.model", "-T", new))
    for each in (model, *(wekacs.load_model(tmp_path / file) for file in ("m.model", "m.wekacs"))):
        assert figures(each.evaluate(new).to_text()) == printed


def test_it_counts_what_the_model_predicts_at_the_models_costs(releases):
    old, new = releases
    model = wekacs.Threshold(wekacs.RandomForest(10), cost=10).fit(old)
    flagged, faulty = model.predict(new) == "fp", new.is_positive.to_numpy()
    missed, alarms = (faulty & ~flagged).sum(), (~faulty & flagged).sum()
    for given in [("django-5.0",), (new,), (new.frame,), (new.X, new.y), (new.X, list(new.y))]:
        result = model.evaluate(*given)
        assert result.confusion.loc["fp", "fp"] == (faulty & flagged).sum()
        assert result.summary["total_cost"] == 10 * missed + alarms
    assert model.evaluate(new, cost_ratio=3).summary["total_cost"] == 3 * missed + alarms
    listed = model.evaluate(new).predictions
    assert listed["module"].tolist() == new.frame["module"].tolist()
    assert listed["probability_fp"].tolist() == model.predict_proba(new)[:, 0].tolist()


def test_arrays_and_a_scikit_learn_learner(releases):
    (X, y), (later, truth) = ((np.log1p(d.X.to_numpy()), d.is_positive * 1) for d in releases)
    model = wekacs.Weighting(LogisticRegression(max_iter=1000), cost=10).fit(X, y)
    result = model.evaluate(later, truth)
    assert result.summary["correct"] == (model.predict(later) == truth).sum()
    with pytest.raises(wekacs.DataError, match="X has 733 rows, but y has 3"):
        model.evaluate(later, [0, 1, 0])


def test_its_own_training_data_and_data_without_a_class_are_pointed_out(releases):
    old, new = releases
    model = wekacs.J48().fit(old)
    with pytest.warns(wekacs.WekacsWarning, match="the data that the model was trained on"):
        model.evaluate(old)
    with pytest.raises(wekacs.UsageError, match=f"Unknown column '{old.target}'"):
        model.evaluate(new.X)


def test_evaluate_does_not_silently_train_a_fitted_model_again(releases):
    old, new = releases
    model = wekacs.J48(min_leaf=9).fit(old)
    with pytest.raises(wekacs.UsageError, match=r"model\.evaluate\(data\).*folds=10"):
        wekacs.evaluate(model, new)
    with pytest.raises(wekacs.UsageError, match="LogisticRegression is fitted"):
        wekacs.evaluate(LogisticRegression().fit(np.log1p(old.X), old.y), new)
    again = wekacs.evaluate(model, new, folds=3)
    assert again.to_text() == wekacs.evaluate("J48 -M 9", new, folds=3).to_text()


def test_weka_prints_nothing_of_its_own(releases, capfd):
    old, new = releases
    model = wekacs.J48().fit(old)
    capfd.readouterr()
    model.evaluate(new)
    assert capfd.readouterr() == ("", "")
