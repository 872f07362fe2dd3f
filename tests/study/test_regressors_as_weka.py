"""A study of regressors has the errors of Weka's Experimenter."""

import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.support import raw_file
from wekacs.bridge.jvm import java_class
from wekacs.learners import parse_learner

NAMES = {
    "mae": "Mean_absolute_error",
    "rmse": "Root_mean_squared_error",
    "rae": "Relative_absolute_error",
    "rrse": "Root_relative_squared_error",
    "correlation": "Correlation_coefficient",
    "unclassified": "Percent_unclassified",
}
LEARNERS = ["LinearRegression", "REPTree", "RandomForest -I 5", "log+IBk", "ZeroR"]
# This one gives no number for some rows.
ABSTAINS = "RandomTree -U -M 3"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """With row weights, a column of labels, and missing values and classes."""
    random = np.random.default_rng(1)
    x, kind = random.uniform(1, 9, 83).round(2), random.choice(list("abcdefghijkl"), 83)
    y = (3 * x + 7 * (kind < "e") + random.normal(size=83)).round(3)
    y[::11], x[5::17] = np.nan, np.nan
    frame = pd.DataFrame({"x": x, "kind": pd.Categorical(kind), "y": y})
    path = tmp_path_factory.mktemp("data") / "awkward.arff"
    wekacs.write(wekacs.Dataset(frame, random.choice([0.5, 1, 3], 83)), path)
    return path


def experimenter(path, learner, producer, runs, file):
    """Each fold's results, in order."""
    reader = java_class("java.io.FileReader")(str(path))
    instances = java_class("weka.core.Instances")(reader)
    instances.setClassIndex(instances.numAttributes() - 1)
    evaluator = java_class("weka.experiment.RegressionSplitEvaluator")()
    evaluator.setClassifier(parse_learner(learner).create())
    evaluator.setNoSizeDetermination(True)
    listener = java_class("weka.experiment.InstancesResultListener")()
    listener.setOutputFile(java_class("java.io.File")(str(file)))
    producer.setSplitEvaluator(evaluator)
    producer.setResultListener(listener)
    producer.setInstances(instances)
    producer.preProcess()
    for run in range(1, runs + 1):
        producer.doRun(run)
    # The file would have six decimals.
    field = listener.getClass().getDeclaredField("m_Instances")
    field.setAccessible(True)
    rows = [list(each.toDoubleArray()) for each in field.get(listener)]
    producer.postProcess()
    names = [*producer.getKeyNames(), *producer.getResultNames()]
    return pd.DataFrame(rows, columns=list(map(str, names)))


def producer_of(validation):
    if validation == "split:66":
        return java_class("weka.experiment.RandomSplitResultProducer")()
    producer = java_class("weka.experiment.CrossValidationResultProducer")()
    producer.setNumFolds(4)
    return producer


@pytest.mark.filterwarnings("ignore:RandomTree gives no prediction")
@pytest.mark.parametrize(("validation", "runs"), [("folds:4", 2), ("split:66", 6)])
@pytest.mark.parametrize("is_awkward", [False, True])
def test_each_fold_has_the_experimenters_errors(validation, runs, is_awkward, awkward, tmp_path):
    path = awkward if is_awkward else raw_file("machine-cpu.arff")
    # Weka refuses to give M5P row weights.
    learners = [*LEARNERS, ABSTAINS if is_awkward else "M5P"]
    study = wekacs.compare(path, learners=learners, validation=validation, runs=runs)
    largest = 0
    for learner in learners:
        wekas = experimenter(path, learner, producer_of(validation), runs, tmp_path / "r.arff")
        ours = study.folds[study.folds["learner"] == learner][list(NAMES)].to_numpy()
        theirs = wekas[list(NAMES.values())].to_numpy()
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-10, err_msg=learner)
        largest = max(largest, np.abs(ours - theirs).max())
    print("The largest difference:", largest)
    assert study.folds["unclassified"].any() == is_awkward


def test_a_pooled_run_is_the_explorers_summary():
    raw_file("machine-cpu.arff")
    study = wekacs.compare("machine-cpu", learners="M5P", runs=1, folds=3)
    reader = java_class("java.io.FileReader")(str(raw_file("machine-cpu.arff")))
    instances = java_class("weka.core.Instances")(reader)
    instances.setClassIndex(instances.numAttributes() - 1)
    wekas = java_class("weka.classifiers.Evaluation")(instances)
    random = java_class("java.util.Random")(1)
    wekas.crossValidateModel(parse_learner("M5P").create(), instances, 3, random)
    ours = study.pooled(study.folds, ["rmse", "rae", "correlation"]).iloc[0, -3:]
    theirs = wekas.rootMeanSquaredError(), wekas.relativeAbsoluteError()
    assert list(ours) == pytest.approx([*theirs, wekas.correlationCoefficient()], abs=1e-10)
