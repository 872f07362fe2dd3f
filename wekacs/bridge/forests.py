"""Weka's RandomForest: its trees, its own importances, and when its threads are safe."""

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


def is_forest(classifier: Any) -> bool:
    return isinstance(unwrapped(classifier), java_class(RANDOM_FOREST))


def trees_of(classifier: Any) -> list[Any]:
    forest = unwrapped(classifier)
    # Before Weka 3.8 a forest holds a Bagging, and is none itself.
    return list(field_of(field_of(forest, "m_bagger") or forest, "m_Classifiers"))


def weka_importances(classifier: Any, header: Header) -> Floats:
    """A forest's mean decrease of impurity at the nodes that test each column, however small.

    Raises AttributeError, by which scikit-learn knows that an estimator has none.
    """
    if not hasattr(unwrapped(classifier), "setComputeAttributeImportance"):
        raise AttributeError(f"Weka {weka_version()} has no weka_importances_. 3.8 has.")
    by_tree = [tree.getImpurityDecreases() for tree in trees_of(classifier)]
    if any(sums is None for sums in by_tree):
        raise AttributeError("This forest was saved without weka_importances_. Fit it again.")
    decreases, nodes = np.sum([np.array(sums) for sums in by_tree], axis=0).T
    means: Floats = np.delete(decreases / np.maximum(nodes, 1), header.columns.index(header.target))
    return means
