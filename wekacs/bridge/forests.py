"""Weka's RandomForest: the importance of each column, and when its threads are safe."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekacs.bridge.jvm import java_class, weka_version
from wekacs.bridge.reflection import field_of, layers, unwrapped
from wekacs.data.header import Header
from wekacs.data.kinds import Floats

RANDOM_FOREST = "weka.classifiers.trees.RandomForest"


@contextlib.contextmanager
def collecting_importances(classifier: Any) -> Iterator[None]:
    """A forest trained in here keeps the sums behind its importances, yet prints what it would."""
    forest = unwrapped(classifier)
    if not hasattr(forest, "setComputeAttributeImportance"):
        yield
        return
    asked_for = forest.getComputeAttributeImportance()
    forest.setComputeAttributeImportance(True)
    yield
    forest.setComputeAttributeImportance(asked_for)


@contextlib.contextmanager
def on_one_thread_for_dates(classifier: Any, header: Header) -> Iterator[None]:
    """A row's text seeds each tree, and threads that share a date's formatter garble it."""
    has_dates = any(column.kind == "date" for column in header.columns)
    threaded = [
        (part, part.getNumExecutionSlots())
        for part in layers(classifier)
        if has_dates and hasattr(part, "getNumExecutionSlots")
    ]
    for part, _ in threaded:
        part.setNumExecutionSlots(1)
    yield
    for part, slots in threaded:
        part.setNumExecutionSlots(slots)


def check_is_forest(classifier: Any) -> None:
    if not isinstance(unwrapped(classifier), java_class(RANDOM_FOREST)):
        raise AttributeError("Only a single RandomForest has feature_importances_.")


def importances(classifier: Any, header: Header) -> Floats:
    """The mean decrease of impurity at the nodes that test each column.

    Raises AttributeError, by which scikit-learn knows that an estimator has none.
    """
    check_is_forest(classifier)
    forest = unwrapped(classifier)
    if not hasattr(forest, "setComputeAttributeImportance"):
        raise AttributeError(f"Weka {weka_version()} has no feature_importances_. 3.8 has.")
    by_tree = [tree.getImpurityDecreases() for tree in field_of(forest, "m_Classifiers")]
    if any(sums is None for sums in by_tree):
        raise AttributeError("This forest was saved without feature_importances_. Fit it again.")
    decreases, nodes = np.sum([np.array(sums) for sums in by_tree], axis=0).T
    means: Floats = np.delete(decreases / np.maximum(nodes, 1), header.columns.index(header.target))
    return means
