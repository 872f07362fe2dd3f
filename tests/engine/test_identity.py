"""The fast trees give stock Weka's probabilities, bit for bit."""

import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.engine.generated import (
    COLUMNS,
    WEIGHTS,
    Shape,
    assert_same_model,
    check_seed,
    learners,
    numeric_sample,
    unseen_table,
)
from tests.support import ROOT, built_set, raw_file, run, weka_jar
from wekacs.bridge.table import Sample
from wekacs.data import read

SHAPES = {
    **{f"{kind} columns": Shape(column=kind) for kind in COLUMNS},
    **{f"{kind} weights": Shape(weights=kind) for kind in WEIGHTS},
    "missing in training": Shape(missing=True),
    "missing only at prediction": Shape(missing=False),
    "two classes, complete": Shape(classes=2, missing=False),
    "seven classes": Shape(classes=7),
    "one row": Shape(rows=1),
    "four rows": Shape(rows=4),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_generated_data(name, shape):
    first = zlib.crc32(shape.encode())
    for seed in range(first, first + 12):
        check_seed(name, seed, SHAPES[shape])


def test_generated_data_under_weka_3_8_6():
    done = run(
        *(sys.executable, "-m", "tests.engine.generated", 0, 100),
        env={"WEKACS_WEKA_JAR": weka_jar("3.8.6")},
        cwd=ROOT,
    )
    assert done.stdout == "400 fits identical to Weka 3.8.6\n", done.stderr


@pytest.mark.parametrize("weights", ["unit", "by class", "boosted"])
@pytest.mark.parametrize("source", ["kc1", "jm1", "sick.arff", "credit-g.arff", "page-blocks.arff"])
def test_real_data(name, source, weights):
    random = np.random.default_rng(1)
    whole = Sample.of(read(raw_file(source) if "." in source else built_set(source)))
    sample = whole.take(random.permutation(len(whole))[: len(whole) * 9 // 10])
    sample = sample.weighted(WEIGHTS[weights](random, sample.labels))
    assert_same_model(name, sample, unseen_table(random, sample.table))


def test_more_distinct_values_than_two_bytes_can_number(name):
    random = np.random.default_rng(2)
    values = random.random((10, 7000))
    labels = values[0] + values[9] + random.normal(0, 0.1, 7000) > 1
    assert_same_model(name, numeric_sample(values, labels, random.random(7000) * 2))


@pytest.mark.parametrize("nudge", [-2e-16, 0, 2e-16])
def test_j48_where_the_order_of_a_sum_decides_whether_to_split(nudge):
    # The first class weighs the least that J48 accepts in a branch, give or take the rounding.
    for seed in range(40):
        random = np.random.default_rng(seed)
        labels = np.arange(30) % 2
        weights = random.random(30)
        weights[labels == 0] *= (2 - 1e-6 + nudge) / weights[labels == 0].sum()
        weights[labels == 1] *= 5 / weights[labels == 1].sum()
        values = [labels + 0.5 * random.random(30)]
        assert_same_model("j48", numeric_sample(values, labels, weights))


def test_j48_without_any_weight_gives_zeros_as_weka_does():
    sample = numeric_sample([[1, 2, 3, 4]], [0, 0, 1, 1], np.zeros(4))
    model = assert_same_model("j48", sample)
    assert not model.probabilities(sample.table, sample.rows).any()


def test_threads_that_share_a_table_get_the_same_models(name):
    fast, stock = learners(name)
    whole = Sample.of(read("django-4.2"))
    samples = [whole.take(np.arange(len(whole)) % 3 != fold) for fold in range(3) for _ in range(8)]
    samples = [
        sample.weighted(np.where(sample.labels == 0, 0.3 + ratio % 8, 0.7))
        for ratio, sample in enumerate(samples)
    ]

    def predictions(learner, sample):
        return learner.fit(sample).probabilities(whole.table, whole.rows)

    with ThreadPoolExecutor(4) as pool:
        ours = list(pool.map(predictions, [fast] * len(samples), samples))
    np.testing.assert_array_equal(ours, [predictions(stock, sample) for sample in samples])
