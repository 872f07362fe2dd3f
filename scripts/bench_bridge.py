"""What the bridge costs: moving a table into Weka, and cross-validating from Python."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

import wekacs
from wekacs.bridge import draws
from wekacs.bridge.jvm import java_class, start
from wekacs.bridge.transfer import instances_of
from wekacs.costs import cost_values
from wekacs.data.sample import Sample
from wekacs.learners import WekaLearner
from wekacs.measures import tally
from wekacs.techniques import Costs, Method, parse_technique


def best_seconds(repeats: int, *rivals: Callable[[], object]) -> list[float]:
    """The best time of each, taking turns so that they meet the same JVM."""
    best = [float("inf")] * len(rivals)
    for _ in range(repeats):
        for at, rival in enumerate(rivals):
            started = time.perf_counter()
            rival()
            best[at] = min(best[at], time.perf_counter() - started)
    return best


def transfer() -> None:
    start()
    from weka.core.dataset import create_instances_from_matrices

    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.random((20_000, 20))).assign(bug=random.integers(2, size=20_000))
    x, y = frame.iloc[:, :-1].to_numpy(), frame["bug"].to_numpy(float)
    wrapper, ours = best_seconds(
        3,
        lambda: create_instances_from_matrices(x, y),
        lambda: instances_of(Sample.of(wekacs.Dataset(frame))),
    )
    print(
        f"20,000 x 21 into Instances: wrapper {wrapper:.2f} s, wekacs {ours * 1000:.0f} ms, "
        f"{wrapper / ours:.0f} times as fast"
    )


def cross_validation() -> None:
    data = wekacs.read("jm1")
    instances = instances_of(Sample.of(data))
    j48 = WekaLearner.parse("j48")

    def in_weka() -> None:
        evaluation = java_class("weka.classifiers.Evaluation")(instances)
        evaluation.crossValidateModel(
            j48.create(), instances, 10, java_class("java.util.Random")(1)
        )

    def through_the_bridge() -> None:
        sample, matrix = Sample.of(data), cost_values(10, ["nfp", "fp"], 1)
        for training, rows in draws.folds(sample.labels, 10, 1):
            predictor = Method(j48, parse_technique("none")).fit(
                sample.take(training), Costs(matrix)
            )
            labels, probabilities = predictor.predict(sample.table, rows)
            tally(sample.labels[rows], labels, probabilities[:, 1], sample.weights[rows], matrix, 1)

    def as_a_study() -> None:
        wekacs.compare(data, techniques="none", cost_ratios=10, runs=1, jobs=1, engine="weka")

    weka, bridge, study = best_seconds(8, in_weka, through_the_bridge, as_a_study)
    print(
        f"Stock J48 on JM1, 10 folds: Weka's Evaluation {weka:.2f} s, "
        f"bridge {bridge / weka:.2f} times that, a study with its store {study / weka:.2f} times"
    )


if __name__ == "__main__":
    transfer()
    cross_validation()
