"""Anyone's classifier or sampler gives in a study what it gives in scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from imblearn import FunctionSampler
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline as sampling_pipeline
from imblearn.under_sampling import ClusterCentroids, NearMiss, RandomUnderSampler
from lightgbm import LGBMClassifier
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

import wekacs
from tests.extending.studies import compare, counts, counts_by_scikit_learn
from tests.made_up import write_arff

LOGIT = make_pipeline(StandardScaler(), LogisticRegression())


@pytest.mark.parametrize(
    "learner",
    [
        LOGIT,
        # Its ties go to the first label in sorted order, which is not the first in the file.
        KNeighborsClassifier(2),
        RandomForestClassifier(4, random_state=7),
        FixedThresholdClassifier(LOGIT, threshold=0.1, pos_label="fp"),
        LGBMClassifier(n_estimators=10, verbose=-1, n_jobs=1),
        sampling_pipeline(RandomUnderSampler(random_state=3), LOGIT[0], LOGIT[1]),
        wekacs.J48(min_leaf=5),
        wekacs.RandomForest(5, random_state=3),
        wekacs.RUS(wekacs.RandomForest(5), cost="[0 1; 9 0]"),
        wekacs.Threshold(cost=9),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_a_learner_gives_the_counts_of_cross_val_predict(learner, data):
    assert counts(compare(learners=learner)) == counts_by_scikit_learn(learner, data)


@pytest.mark.parametrize("technique", ["weighting", "rus", "metacost", "csb2", "smote", "ros"])
def test_a_technique_over_it_equals_its_estimator(technique, data):
    estimator = wekacs.CostSensitive(LOGIT, 5, technique=technique)
    study = compare(learners=LOGIT, techniques=technique)
    assert counts(study) == counts_by_scikit_learn(estimator, data)


@pytest.mark.parametrize(
    "sampler",
    [
        NearMiss(),
        SMOTE(random_state=4),
        RandomOverSampler(random_state=4, shrinkage=1),
        ClusterCentroids(random_state=4),
    ],
    ids=lambda sampler: type(sampler).__name__,
)
@pytest.mark.parametrize("learner", [wekacs.J48(), KNeighborsClassifier(2)], ids=["J48", "KNN"])
def test_a_sampler_gives_the_counts_of_its_own_pipeline(sampler, learner, data):
    expected = counts_by_scikit_learn(sampling_pipeline(sampler, learner), data)
    assert counts(compare(learners=learner, techniques=sampler)) == expected


def test_a_sampler_keeps_row_weights_labels_and_missing_values(tmp_path):
    data = wekacs.read(write_arff(tmp_path / "data.arff", weight_unit=0.5))
    known = data.take(data.y.notna().to_numpy())
    sampler = RandomUnderSampler(random_state=2)
    model = wekacs.CostSensitive(technique=sampler).fit(data)
    sampler.fit_resample(known.X, known.y)
    assert model.to_text() == wekacs.J48().fit(known.take(sampler.sample_indices_)).to_text()


def test_new_rows_reach_a_learner_with_the_users_own_column_types():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"size": random.random(60), "tested": random.random(60) < 0.5})
    seen = []

    class Watching(LogisticRegression):
        def fit(self, X, y):
            seen.append((len(X), X.dtypes.tolist(), sorted(set(y))))
            return super().fit(X, y)

    wekacs.CostSensitive(Watching(), technique="smote").fit(X, (np.arange(60) < 10) * 1)
    assert seen == [(70, [np.float64, bool], [0, 1])]


def test_an_unseeded_learner_follows_the_studys_seed():
    forest = RandomForestClassifier(3)
    first, again, other = (compare(learners=forest, seed=seed).folds for seed in (1, 1, 2))
    pd.testing.assert_frame_equal(first, again)
    assert first["auc"].tolist() != other["auc"].tolist()
    assert forest.random_state is None


def test_a_learner_that_raises_gets_one_message_and_the_others_finish(tmp_path):
    path = write_arff(tmp_path / "data.arff")
    words = (
        "6 of 12 evaluations failed, such as none over logit .* ValueError: Input X contains NaN"
    )
    with pytest.warns(wekacs.WekacsWarning, match=words) as said:
        study = compare(
            path, learners={"logit": LOGIT, "tree": "j48"}, techniques="none,rus", ignore="layer"
        )
    assert len(said) == 1
    assert "\n" not in str(said[0].message)
    assert set(study.folds["learner"]) == {"tree"}


def test_a_learner_without_probabilities_is_pointed_out(data):
    with pytest.warns(wekacs.WekacsWarning, match="RidgeClassifier gives no probabilities"):
        study = compare(learners=RidgeClassifier())
    assert counts(study) == counts_by_scikit_learn(RidgeClassifier(), data)
    with pytest.raises(wekacs.UsageError, match="Threshold needs probabilities"):
        compare(learners=RidgeClassifier(), techniques="threshold")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"learners": LinearRegression()}, "LinearRegression cannot take the class"),
        ({"learners": [LogisticRegression]}, r"Create it first: LogisticRegression\(\)"),
        ({"techniques": [NearMiss]}, r"Create it first: NearMiss\(\)"),
        ({"techniques": LOGIT}, "A technique is text"),
        ({"techniques": wekacs.RUS(wekacs.J48(), cost=9)}, "Leave out estimator and cost"),
        ({"measures": ["auc"]}, "your own wekacs.Measure"),
        ({"measures": wekacs.Measure("auc", "A", True, len)}, "already have a column 'auc'"),
    ],
)
def test_the_wrong_kind_of_object_is_refused(options, words):
    with pytest.raises(wekacs.UsageError, match=words):
        compare(**options)


@pytest.mark.parametrize(
    "sampler",
    [
        sampling_pipeline(StandardScaler(), SMOTE()),
        wekacs.WekaFilter("unsupervised.attribute.Standardize"),
        FunctionSampler(func=lambda X, y: (X + 0.5, y), validate=False),
    ],
    ids=lambda sampler: type(sampler).__name__,
)
def test_a_sampler_that_changes_columns_is_refused(sampler, data):
    with pytest.raises(wekacs.UsageError, match="changes the columns of the training rows"):
        wekacs.CostSensitive(technique=sampler).fit(data)


def test_scikit_learns_settings_reach_the_threads(data):
    by_name = make_column_transformer(("passthrough", ["loc"]))
    learner = make_pipeline(StandardScaler(), by_name, LogisticRegression())
    with config_context(transform_output="pandas"):
        assert counts(compare(learners=learner)) == counts_by_scikit_learn(learner, data)


def test_a_threshold_that_a_technique_overrules_is_pointed_out():
    with pytest.warns(wekacs.WekacsWarning, match="decision rule of its own"):
        compare(learners=wekacs.Threshold(cost=10), techniques="rus", cost_ratios=1)


def test_a_transformer_as_a_step_is_fitted_as_in_a_pipeline(data):
    encoder = TargetEncoder(cv=StratifiedKFold())
    expected = counts_by_scikit_learn(make_pipeline(encoder, LogisticRegression()), data)
    assert counts(compare(learners=wekacs.Preprocessed(LogisticRegression(), encoder))) == expected


def test_weights_that_a_learner_or_a_sampler_would_lose_are_refused():
    data = wekacs.read("django-4.2")
    unequal, equal = 1 + np.arange(len(data)) % 3, np.full(len(data), 2)
    alone = wekacs.CostSensitive(KNeighborsClassifier(), technique="none")
    sampled = wekacs.CostSensitive(technique=ClusterCentroids())
    for model, said in ((alone, "takes no row weights"), (sampled, "weights would be lost")):
        with pytest.raises(wekacs.DataError, match=said):
            model.fit(data.X, data.y, unequal)
        assert len(model.fit(data.X, data.y, equal).predict(data.X)) == len(data)
