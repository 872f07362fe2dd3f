"""A pickle names only what `wekacs` exports, and gives the same model back."""

import copy
import io
import pickle
import threading
import warnings

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler

import wekacs


def logistic():
    return LogisticRegression(max_iter=20)


ESTIMATORS = {
    "tree": wekacs.J48,
    "forest": lambda: wekacs.RandomForest(3),
    "booster": lambda: wekacs.CSB2(cost=wekacs.CostMatrix([[0, 1], [5, 0]], ["nfp", "fp"])),
    "bags": lambda: wekacs.CostSensitive(cost=5, technique="underbagging"),
    "foreign": lambda: wekacs.Threshold(logistic(), cost=5),
    "weka step": lambda: wekacs.Preprocessed(logistic(), ["log"]),
    "python step": lambda: wekacs.Preprocessed("NaiveBayes", [StandardScaler()]),
    "advisor": lambda: wekacs.Advisor(10, folds=2, outer_folds=2),
    "search": lambda: GridSearchCV(
        wekacs.J48(), {"min_leaf": [9]}, scoring=wekacs.cost_scorer(5), cv=wekacs.WekaKFold(2)
    ),
    "regressor": lambda: wekacs.WekaRegressor("M5P"),
    "clusterer": wekacs.WekaClusterer,
    "selector": lambda: wekacs.WekaSelector("InfoGainAttributeEval", k=2),
    "components": lambda: wekacs.WekaSelector("PrincipalComponents"),
    "filter": lambda: wekacs.WekaFilter("unsupervised.attribute.Standardize"),
}


class OnlyPublic(pickle.Unpickler):
    def find_class(self, module, name):
        if module.partition(".")[0] == "wekacs":
            assert (module, name in wekacs.__all__) == ("wekacs", True), f"{module}.{name}"
        return super().find_class(module, name)


def again(given):
    return OnlyPublic(io.BytesIO(pickle.dumps(given))).load()


@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_kind_of_estimator(name, old):
    X, y = old.X[::3], old.y[::3]
    with warnings.catch_warnings(action="ignore"):
        model = ESTIMATORS[name]().fit(X, X["loc"].to_numpy() if name == "regressor" else y)
    loaded = again(model)
    for method in ("predict", "predict_proba", "transform"):
        if hasattr(model, method):
            np.testing.assert_array_equal(getattr(loaded, method)(X), getattr(model, method)(X))
    for attribute in ("provenance_", "scheme_", "advice_", "pos_label_"):
        assert getattr(loaded, attribute, None) == getattr(model, attribute, None)


def test_labels_keep_their_type(old):
    model = wekacs.J48().fit(old.X, old.is_positive.astype(np.uint8))
    assert again(model).predict(old.X).dtype == model.predict(old.X).dtype


def test_a_model_goes_on_learning_as_if_it_had_not_been_pickled(old, new):
    kept, pickled = (wekacs.WekaClassifier("IBk").partial_fit(old) for _ in range(2))
    pickled.predict(new)
    ends = (each.partial_fit(new).predict_proba(old) for each in (kept, again(pickled)))
    np.testing.assert_array_equal(*ends)


def test_a_dataset_keeps_its_roles():
    data = wekacs.read("django-4.2", ignore="functions", keep="loc", effort="loc")
    loaded = again(data)
    assert (loaded.roles, loaded.fingerprint()) == (data.roles, data.fingerprint())


def test_a_deep_copy_leaves_out_what_a_subclass_does_not_pickle():
    class Guarded(wekacs.J48):
        def __getstate__(self):
            return {name: it for name, it in super().__getstate__().items() if name != "lock"}

    model = Guarded().fit([[1], [2], [8], [9]], ["a", "a", "b", "b"])
    model.lock = threading.Lock()
    assert copy.deepcopy(model).predict([[1], [9]]).tolist() == ["a", "b"]
