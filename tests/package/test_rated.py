"""-rated in the Java classes, against the formulas written out in NumPy."""

import math

import jpype
import numpy as np
import pytest

import wekacs
from tests.package.tables import MATRICES, META, awkward_with
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.transfer import instances_of
from wekacs.data.sample import Sample

RATED = "-rated"
ROUNDS = 6
SMALL = 1e-6


def total(values):
    """In row order, as Java sums."""
    return np.cumsum(values)[-1]


def reference(name, options, data, matrix):
    """Each kept round's weights, vote, and probabilities for the rows of `data`."""
    features, actual = data.frame.drop(columns="class"), data.y.cat.codes.to_numpy()
    weights = data.weights
    if "-balance" in options:
        matrix = matrix / np.bincount(actual, weights)[:, None]
    errors = matrix - np.diag(matrix)
    cost = errors.sum(axis=1)[actual]
    if "cost" in options or (name == "AdaCost" and "uniform" not in options):
        weights = weights * cost * total(weights) / total(weights * cost)
    kept = []
    for _ in range(ROUNDS):
        tree = wekacs.J48().fit(features, data.y, sample_weight=weights)
        probabilities = tree.predict_proba(features)
        predicted, p = probabilities.argmax(axis=1), probabilities.max(axis=1)
        wrong = predicted != actual
        if name == "CSB2":
            margin = np.where(wrong, -p, p)
            factor = np.where(wrong, errors[actual, predicted] / errors[errors > 0].min(), 1)
        else:
            share = cost / cost.max()
            margin, factor = np.where(wrong, -(0.5 + 0.5 * share), 0.5 - 0.5 * share) * p, 1
        edge = total(weights * margin) / total(weights)
        perfect = total(weights * wrong) / total(weights) < SMALL
        if perfect or abs(edge) > 1 - SMALL or (edge < SMALL and "-signed" not in options):
            return kept or [(weights, 0.0, probabilities)]
        vote = math.log((1 + edge) / (1 - edge))
        kept.append((weights, vote, probabilities))
        new = weights * factor * [math.exp(-0.5 * vote * m) for m in margin]
        weights = new * total(weights) / total(new)
    return kept


def summed_votes(rounds):
    tally = np.zeros_like(rounds[0][2])
    for _, vote, probabilities in rounds:
        tally[np.arange(len(tally)), probabilities.argmax(axis=1)] += vote * probabilities.max(1)
    return tally


def softmax(tally):
    powers = np.exp(tally)
    return powers / powers.sum(axis=1, keepdims=True)


def booster(name, options, matrix):
    costs = "[" + "; ".join(" ".join(map(str, row)) for row in matrix) + "]"
    return Scheme(
        META + name, (*options.split(), "-I", str(ROUNDS), "-cost-matrix", costs)
    ).create()


def predictions(classifier, data):
    rows = instances_of(Sample.of(data))
    return np.array([list(classifier.distributionForInstance(row)) for row in rows])


def built(name, options, data, matrix):
    classifier = booster(name, options, matrix)
    classifier.buildClassifier(instances_of(Sample.of(data)))
    return classifier


def table(classes):
    return awkward_with(classes, missing_classes=False), MATRICES[classes]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("CSB2", ""),
        ("CSB2", "-confidence"),
        ("CSB2", "-start cost"),
        ("CSB2", "-balance"),
        ("AdaCost", "-signed"),
        ("AdaCost", "-start uniform"),
        ("AdaCost", "-signed -start uniform -balance"),
    ],
)
def test_training_follows_the_formulas(name, options, classes):
    data, matrix = table(classes)
    rounds = reference(name, options, data, matrix)
    assert len(rounds) > 1
    rated = predictions(built(name, f"{options} {RATED}", data, matrix), data)
    np.testing.assert_allclose(rated, softmax(summed_votes(rounds)), rtol=0, atol=1e-12)
    assert not np.allclose(rated, predictions(built(name, options, data, matrix), data))


@pytest.mark.parametrize("classes", [2, 3])
def test_least_expected_cost_is_taken_under_the_rated_votes(classes):
    data, matrix = table(classes)
    cheapest = (summed_votes(reference("CSB2", "", data, matrix)) @ matrix).argmin(axis=1)
    decided = predictions(built("CSB2", f"-M {RATED}", data, matrix), data)
    np.testing.assert_array_equal(decided, np.eye(classes)[cheapest])


def test_adacost_stops_at_a_negative_edge_unless_signed():
    # With equal costs a correct row has no margin, so the edge is negative.
    data, matrix = table(2)[0], 1 - np.eye(2)
    ((_, _, alone),) = reference("AdaCost", "", data, matrix)
    np.testing.assert_array_equal(predictions(built("AdaCost", RATED, data, matrix), data), alone)
    rounds = reference("AdaCost", "-signed", data, matrix)
    assert len(rounds) > 1 and all(vote < 0 for _, vote, _ in rounds)
    signed = predictions(built("AdaCost", f"-signed {RATED}", data, matrix), data)
    np.testing.assert_allclose(signed, softmax(summed_votes(rounds)), rtol=0, atol=1e-12)


def test_csb2_stops_when_the_first_model_has_no_edge():
    # The commonest of three classes has less than half of the weight.
    data, matrix = table(3)
    classifier = booster("CSB2", RATED, matrix)
    classifier.setClassifier(java_class("weka.classifiers.rules.ZeroR")())
    classifier.buildClassifier(instances_of(Sample.of(data)))
    assert "Boosting ended with one model" in str(classifier)


@pytest.mark.parametrize("name", ["CSB2", "AdaCost"])
def test_a_model_without_errors_stops_however_unsure_it_is(name):
    data, matrix = table(2)
    data.frame["a"] = data.y.cat.codes.astype(float)
    classifier = booster(name, RATED, matrix)
    classifier.setClassifier(Scheme("weka.classifiers.trees.J48", ("-A",)).create())
    classifier.buildClassifier(instances_of(Sample.of(data)))
    assert "Boosting ended with one model" in str(classifier)
    assert predictions(classifier, data).max() < 1 - SMALL


@pytest.mark.parametrize(("name", "options"), [("CSB2", ""), ("AdaCost", "-signed")])
def test_an_assembled_model_votes_by_confidence_and_survives_saving(name, options):
    data, matrix = table(3)
    sample, rounds = Sample.of(data), reference(name, options, data, matrix)
    trees = [java_class("weka.classifiers.trees.J48")() for _ in rounds]
    for tree, (weights, _, _) in zip(trees, rounds, strict=True):
        tree.buildClassifier(instances_of(sample.weighted(weights)))
    whole = booster(name, f"{options} {RATED}", matrix)
    costs = jpype.JArray(jpype.JDouble, 2)(matrix.tolist())
    whole.assemble(instances_of(sample), costs, trees, [vote for _, vote, _ in rounds])
    copy = java_class("weka.core.SerializedObject")(whole).getObject()
    expected = softmax(summed_votes(rounds))
    np.testing.assert_allclose(predictions(copy, data), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("name", ["CSB2", "AdaCost"])
def test_the_option_is_a_listed_property_that_is_off_by_default(name):
    made = Scheme(META + name).create()
    assert not made.getRated()
    assert RATED in [str(option.synopsis()) for option in made.listOptions()]
    assert "oaidtb" in str(made.globalInfo())
    made.setRated(True)
    options = tuple(str(word) for word in made.getOptions())
    assert RATED in options and "-confidence" not in options
    assert Scheme(META + name, options).create().getRated()
    made.setOptions([])
    assert not made.getRated()


def test_confidence_alone_is_not_rated():
    made = Scheme(f"{META}CSB2", ("-confidence",)).create()
    assert made.getConfidenceRated() and not made.getRated()


def test_a_saved_confidence_flag_keeps_its_field():
    # Models saved before -rated existed hold -confidence under this name.
    made = Scheme(f"{META}CSB2", ("-confidence",)).create()
    field = made.getClass().getDeclaredField("confidenceRated")
    field.setAccessible(True)
    assert field.getBoolean(made)
