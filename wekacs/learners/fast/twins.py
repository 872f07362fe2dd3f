"""Finding the fast learner that equals a stock one."""

import functools
from typing import Any

from wekacs.bridge.classifiers import J48, RANDOM_TREE
from wekacs.bridge.forests import RANDOM_FOREST
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme
from wekacs.learners.fast.base import ColumnLearner, FastTrees, trainer_for
from wekacs.learners.fast.trees import FastForest, FastJ48, FastRandomTree
from wekacs.learners.fast.wrappers import FastBehindStep, FastWrapper
from wekacs.learners.filter_steps import WekaStepped
from wekacs.learners.stock import WekaLearner


@functools.cache
def fast_twin(learner: WekaLearner) -> FastTrees | None:
    """The fast learner that equals `learner`, if its options and the running Weka allow one."""
    if isinstance(learner, WekaStepped):
        inner = fast_twin(learner.inner)
        return inner and FastBehindStep(learner, inner)
    return untested_twin(learner) if is_weka_tested() else None


def is_weka_tested() -> bool:
    return bool(java_class("wekacs.trees.TestedWekas").includeRunning())


def untested_twin(learner: WekaLearner) -> ColumnLearner | None:
    """The twin under any Weka from 3.8 on, for the checks that decide which are tested."""
    return None if trainer_for(learner) is None else _twin_of(learner.create())


def _twin_of(made: Any) -> ColumnLearner:
    listed = Scheme.of(made)
    name, options = listed.class_name, listed.options
    if name == J48:
        return FastJ48(options)
    if name == RANDOM_TREE:
        return FastRandomTree(int(made.getSeed()), _without(options, "-S"))
    if name == RANDOM_FOREST:
        others = _without(options, "-I", "-S")
        return FastForest(int(made.getNumIterations()), int(made.getSeed()), others)
    own = options[: (*options, "--").index("--")]
    members = int(made.getNumIterations()) if "-I" in own else None
    wrapper = Scheme(name, _without(own, "-I", "-W"))
    return FastWrapper(wrapper, members, _twin_of(made.getClassifier()))


def _without(options: tuple[str, ...], *flags: str) -> tuple[str, ...]:
    """The options less these flags and their values."""
    pairs = zip(("", *options), options, strict=False)
    return tuple(word for before, word in pairs if word not in flags and before not in flags)
