"""Which learners have a fast twin, and what a twin offers beside its fit."""

import pickle
import sys

import numpy as np
import pytest

from tests.engine.generated import bits, numeric_sample
from tests.engine.options import META, TREES
from tests.package.tables import awkward_with
from tests.support import ROOT, run, weka_jar
from wekacs.base.errors import JavaError
from wekacs.bridge.jvm import java_class
from wekacs.data.sample import Sample
from wekacs.learners import WekaLearner, parse_learner
from wekacs.learners.fast import fast_twin

COSTS = 'CostSensitiveClassifier -cost-matrix "[0 0.3333333333333333; 7 0]"'
FOREST = "RandomForest -I 8 -K 2 -depth 6 -M 2 -P 80"
ENSEMBLES = [
    FOREST,
    f"Bagging -I 5 -P 70 -S 4 -W {TREES}J48 -- -M 5",
    f"AdaBoostM1 -I 4 -W {TREES}J48 -- -S -A",
    f"AdaBoostM1 -I 3 -W {TREES}RandomForest -- -I 5 -depth 2",
    f"{COSTS} -W {TREES}RandomForest -- -I 5 -S 9",
    f"{COSTS} -M -W {META}Bagging -- -I 4 -W {TREES}RandomTree -- -K 1",
]
LEARNERS = ["J48 -S -B", "RandomTree -depth 3", *ENSEMBLES]


@pytest.fixture(scope="module")
def sample():
    return Sample.of(awkward_with(2, missing_classes=False))


def predicted(learner, sample, seed=None):
    return bits(learner.fit(sample, seed).probabilities(sample.table, sample.rows))


@pytest.mark.parametrize("own_seed", [None, 11])
@pytest.mark.parametrize("text", LEARNERS)
def test_a_twin_and_its_classifier_take_seeds_as_weka_does(text, own_seed, sample):
    stock = WekaLearner.parse(text, own_seed)
    twin = fast_twin(stock)
    assert twin.covers(sample.table) and twin.takes_seed == stock.takes_seed
    assert "Fast" in str(twin.as_classifier().scheme)
    for seed in (None, 5):
        wanted = predicted(stock, sample, seed)
        np.testing.assert_array_equal(predicted(twin, sample, seed), wanted)
        np.testing.assert_array_equal(predicted(twin.as_classifier(), sample, seed), wanted)


@pytest.mark.parametrize("text", [*ENSEMBLES, f"standardize+{FOREST}"])
def test_short_twins_are_equal_and_keep_all_options_but_the_size(text, sample):
    stock = parse_learner(text)
    assert fast_twin(stock).short_twins(10) is None
    fast, short = fast_twin(stock).short_twins(10**6)
    np.testing.assert_array_equal(predicted(fast, sample, 3), predicted(short, sample, 3))
    before, after = (["", *learner.key.split()] for learner in (stock, short))
    changed = [at for at, pair in enumerate(zip(before, after, strict=True)) if len(set(pair)) > 1]
    assert changed and all(before[at - 1] == "-I" and after[at] < before[at] for at in changed)


@pytest.mark.parametrize("text", LEARNERS)
def test_a_model_can_be_pickled(text, sample):
    model = fast_twin(WekaLearner.parse(text)).fit(sample)
    before, after = (
        each.probabilities(sample.table, sample.rows)
        for each in (model, pickle.loads(pickle.dumps(model)))
    )
    np.testing.assert_array_equal(bits(before), bits(after))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "J48 -R",
            "J48 -L",
            "J48 -M 0",
            "J48 -C 0.6",
            "J48 -C 1e-9",
            "J48 -U -S",
            "J48 -U -C 0.1",
        ),
        *("J48 -N 5", "J48 -Q 2", "J48 -doNotMakeSplitPointActualValue", "J48 -output-debug-info"),
        *(
            "RandomTree -N 3",
            "RandomTree -U",
            "RandomTree -B",
            "RandomForest -B",
            "RandomForest -O",
        ),
        *("RandomForest -P 101", "RandomForest -I 0", "RandomForest -num-slots -1"),
        *("RandomForest -attribute-importance", "Bagging", "AdaBoostM1", "NaiveBayes"),
        f"Bagging -O -W {TREES}J48",
        f"Bagging -W {TREES}J48 -- -R",
        f"AdaBoostM1 -I 0 -W {TREES}J48",
        f"RandomCommittee -W {TREES}RandomTree",
        f"CostSensitiveClassifier -W {TREES}J48",
        f'CostSensitiveClassifier -cost-matrix "[0 a1; 1 0]" -W {TREES}J48',
    ],
)
def test_learners_that_are_left_to_weka(text):
    assert fast_twin(WekaLearner.parse(text)) is None


def test_costs_for_another_number_of_classes_are_left_to_weka():
    twin = fast_twin(WekaLearner.parse(f"{COSTS} -W {TREES}J48"))
    assert not twin.covers(Sample.of(awkward_with(3)).table)


@pytest.mark.parametrize("name", ["RandomForest -I 9", f"Bagging -W {TREES}J48"])
@pytest.mark.parametrize("missing", [False, True])
def test_slots_start_threads_and_change_nothing(name, missing):
    random = np.random.default_rng(1)
    values = random.random((4, 400))
    sample = numeric_sample(np.where(missing & (values < 0.1), np.nan, values), values.sum(0) > 2)
    threads = java_class("java.lang.management.ManagementFactory").getThreadMXBean()
    alone = predicted(fast_twin(WekaLearner.parse(name)), sample)
    before = threads.getTotalStartedThreadCount()
    shared = predicted(fast_twin(WekaLearner.parse(name.replace(" ", " -num-slots 3 ", 1))), sample)
    assert threads.getTotalStartedThreadCount() >= before + 3
    np.testing.assert_array_equal(shared, alone)


def test_a_failure_on_another_thread_is_reported():
    twin = fast_twin(WekaLearner.parse("RandomForest -P 1 -num-slots 2"))
    with pytest.raises(JavaError, match="needs at least one row"):
        twin.fit(numeric_sample([[1, 2, 3, 4]], [0, 0, 1, 1]))


@pytest.mark.filterwarnings("ignore:overflow")
def test_probabilities_that_are_not_numbers_are_refused_as_wekas_are():
    sample = numeric_sample([[1, 2, 3, 4]], [0, 0, 0, 0], np.full(4, 1e308))
    stock = WekaLearner.parse("j48")
    for learner in (stock, fast_twin(stock)):
        with pytest.raises(JavaError, match="J48 gave probabilities that are not numbers"):
            predicted(learner, sample)


def test_under_an_untested_weka_the_stock_learners_do_the_work():
    # This Weka draws smaller bags in another way.
    code = """
from tests.package.tables import awkward_with
from wekacs.data.sample import Sample
from wekacs.learners import WekaLearner
from wekacs.learners.fast import fast_twin

sample = Sample.of(awkward_with(2, missing_classes=False))
for text in ("J48{} -M 3", "RandomForest{} -I 3 -P 67", "RandomTree{}"):
    stock, fast = (WekaLearner.parse(text.format(suffix)) for suffix in ("", "Fast"))
    models = [learner.fit(sample) for learner in (stock, fast)]
    first, second = (model.probabilities(sample.table, sample.rows) for model in models)
    print(fast_twin(stock), (first == second).all(), str(models[0]) == str(models[1]))
"""
    done = run(sys.executable, "-c", code, env={"WEKACS_WEKA_JAR": weka_jar("3.8.2")}, cwd=ROOT)
    assert done.stdout == "None True True\n" * 3, done.stderr
