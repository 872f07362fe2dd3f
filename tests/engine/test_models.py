"""What the fast trainers accept, and what can be done with their models."""

import dataclasses
import re

import jpype
import numpy as np
import pytest

from tests.engine.generated import bits, learners, numeric_sample, table_of
from wekacs.base.errors import JavaError
from wekacs.bridge.calls import java_doubles
from wekacs.bridge.jvm import java_class
from wekacs.bridge.transfer import column_store, instances_of, java_arrays
from wekacs.data.header import Column
from wekacs.data.table import Table
from wekacs.learners.fast import FastModel
from wekacs.learners.fast.base import trainer_for

SMALL_STACK = 256 * 1024


@pytest.fixture
def sample():
    return numeric_sample([np.arange(12)], np.arange(12) > 4)


def trainer(name):
    return trainer_for(learners(name)[1])


def supports(name, store):
    return trainer(name).supports(store)


def through_bytes(model):
    return FastModel(java_class("weka.core.SerializedObject")(model.trees).getObject())


def on_a_small_stack(work):
    task = java_class("java.util.concurrent.FutureTask")(
        jpype.JProxy("java.util.concurrent.Callable", dict={"call": work})
    )
    thread = java_class("java.lang.Thread")(None, task, "small stack", SMALL_STACK)
    thread.start()
    task.get()


def depth_of(model):
    """The depth of the first tree, from its private arrays."""

    def field(owner, name):
        found = owner.getClass().getDeclaredField(name)
        found.setAccessible(True)
        return found.get(owner)

    tree = field(field(model.trees, "trees"), "trees")[0]
    predictors, links = np.array(field(tree, "predictor")), np.array(field(tree, "link"))
    depths = np.zeros(len(links), dtype=int)
    for node in np.flatnonzero(predictors >= 0):
        depths[links[node] : links[node] + 2] = depths[node] + 1
    return depths.max()


@pytest.mark.parametrize("weight", [30, 30.1])
def test_a_very_deep_tree_needs_no_deep_stack(name, weight):
    # Alternating classes make every split peel off one value. A bag must miss none of them.
    values = np.arange(4000)
    whole = numeric_sample([values], values % 2, np.full(len(values), float(weight)))
    sample = whole if name == "j48" else whole.take(np.repeat(values, 400))
    gap = Table(whole.table.header, np.full((2, 1), np.nan))
    seen = {}

    def work():
        model = learners(name, trees=1)[0].fit(sample)
        copy = through_bytes(model)
        seen["model"], seen["text"] = model, str(copy.trees)
        seen["batch"] = copy.probabilities(whole.table, whole.rows)
        seen["gap"] = copy.probabilities(gap, gap.all_rows)

    on_a_small_stack(work)
    assert depth_of(seen["model"]) > 2000
    assert (seen["batch"].argmax(axis=1) == whole.labels).mean() > 0.98
    assert seen["gap"] == pytest.approx(np.full((1, 2), 0.5), abs=0.01)
    assert int(re.search(r"(?:tree: |with )(\d+)", seen["text"])[1]) > 7000


def test_a_model_predicts_the_same_after_serialization(name):
    random = np.random.default_rng(1)
    sample = numeric_sample(random.random((3, 300)), random.random(300) < 0.3)
    sample = sample.relabelled((sample.table.values[0] > 0.6) ^ (sample.labels > 0))
    model = learners(name)[0].fit(sample)
    before, after = (
        each.probabilities(sample.table, sample.rows) for each in (model, through_bytes(model))
    )
    assert len(np.unique(before)) > 2
    np.testing.assert_array_equal(bits(before), bits(after))


def test_a_model_lets_its_table_go(name, sample):
    store = java_class("wekacs.trees.table.ColumnStore").of(instances_of(sample))
    model = trainer(name).fit(store, *java_arrays(sample))
    reference = java_class("java.lang.ref.WeakReference")(store)
    del store
    java_class("java.lang.System").gc()
    assert reference.get() is None
    assert list(model.probabilities(java_doubles([11, np.nan]))) == [0, 1]


def test_j48_prints_its_branches(sample):
    assert str(learners("j48")[0].fit(sample).trees).splitlines() == [
        "J48 pruned tree",
        "",
        "x0 <= 4: label 0 (1)",
        "x0 > 4: label 1 (1)",
        "",
        "Size of the tree: 3",
    ]


@pytest.mark.parametrize(
    ("columns", "values", "classes"),
    [
        ([Column("x", "numeric")], [[1, np.inf]], 2),
        ([Column("x", "numeric")], [[1, -1.7e308]], 2),
        ([Column("x", "numeric", weight=2)], [[1, 2]], 2),
        ([Column("x", "string")], [[np.nan, np.nan]], 2),
        ([Column("x", "numeric")], [[1, 2]], 1),
        ([], np.empty((0, 2)), 2),
    ],
    ids=["infinity", "huge", "column weight", "string", "one class", "no predictor"],
)
def test_tables_that_are_left_to_weka(name, columns, values, classes):
    assert not supports(name, column_store(table_of(columns, values, classes, 0)))


def test_sparse_rows_are_left_to_wekas_forest(sample):
    table = dataclasses.replace(sample.table, sparse_rows=np.ones(len(sample), dtype=bool))
    rows = instances_of(dataclasses.replace(sample, table=table))
    store = java_class("wekacs.trees.table.ColumnStore").of(rows)
    assert supports("j48", store)
    assert not supports("forest", store)


@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("rows", 12, "no row 12 among 12"),
        ("labels", 2, "no class number 2"),
        ("labels", -1, "no class number -1"),
        ("weights", -1, "one is -1.0"),
        ("weights", np.nan, "one is NaN"),
        ("weights", np.inf, "one is Infinity"),
    ],
)
def test_bad_training_input_is_refused(name, sample, part, value, message):
    getattr(sample, part)[3] = value
    with pytest.raises(JavaError, match=message):
        learners(name)[0].fit(sample)


def test_a_forest_needs_some_weight_as_wekas_does(sample):
    for learner in learners("forest"):
        with pytest.raises(JavaError, match="zero"):
            learner.fit(sample.weighted(np.zeros(len(sample))))


def test_a_table_with_other_columns_is_refused(name, sample):
    other = table_of([Column("other", "numeric")], [[1]], 2, 1)
    with pytest.raises(JavaError, match="differs from the training table"):
        learners(name)[0].fit(sample).probabilities(other, other.all_rows)
