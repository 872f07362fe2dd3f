"""Weka's clusterers. Some change as they assign rows, so each batch gets a copy of the model."""

import functools
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekacs.base.errors import ModelWarning, UsageError, warn
from wekacs.bridge.calls import java_errors, long_call
from wekacs.bridge.instances import from_instances
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.trained import BATCHES, Trained, copy_of
from wekacs.bridge.transfer import instances_of
from wekacs.data.header import Column, Header
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample
from wekacs.data.table import Table

# Whatever row they are given, they answer with the cluster of the next training row.
_REPEAT_TRAINING_LABELS = ("DBSCAN", "DBScan", "CLOPE")


class ClusterFigures(NamedTuple):
    """What ClusterEvaluation finds. `classes` has the place of each cluster's label, or -1."""

    text: str
    cluster_count: int
    clusters: Ints
    log_likelihood: float | None
    classes: Ints | None


def build_clusterer(clusterer: Any, sample: Sample, name: str) -> tuple[Trained, Ints]:
    """The model, and the cluster of each training row."""
    long_call(f"train {name}", lambda: clusterer.buildClusterer(instances_of(sample)))
    model = Trained(clusterer)
    return model, _clusters(model, sample)


def cluster_count(model: Trained) -> int:
    with java_errors("count the clusters"):
        return int(model.made.numberOfClusters())


def centres(model: Trained) -> pd.DataFrame | None:
    if not hasattr(model.made, "getClusterCentroids"):
        return None
    return from_instances(model.made.getClusterCentroids()).frame


def has_densities(clusterer: Any) -> bool:
    return isinstance(clusterer, java_class("weka.clusterers.DensityBasedClusterer"))


def clusters(model: Trained, sample: Sample) -> Ints:
    _check_takes_new_rows(model)
    return _clusters(model, sample)


def memberships(model: Trained, table: Table) -> Floats:
    _check_takes_new_rows(model)
    flat: Floats = _for_each_row("memberships", model, Sample.whole(table))
    return flat.reshape(len(table), cluster_count(model))


def log_densities(model: Trained, table: Table) -> Floats:
    densities: Floats = _for_each_row("logDensities", model, Sample.whole(table))
    return densities


def evaluate_clusters(model: Trained, sample: Sample, is_training: bool) -> ClusterFigures:
    """If `sample` has a class, which the model was not given, Weka matches it to the clusters."""
    if not is_training:
        _check_takes_new_rows(model)
    evaluation = java_class("weka.clusterers.ClusterEvaluation")()
    evaluation.setClusterer(copy_of(model.made))
    long_call(
        "evaluate the clusters",
        lambda: evaluation.evaluateClusterer(instances_of(sample), "", False),
    )
    classes = evaluation.getClassesToClusters()
    return ClusterFigures(
        str(evaluation.clusterResultsToString()),
        int(evaluation.getNumClusters()),
        np.array(evaluation.getClusterAssignments()).astype(np.int32),
        float(evaluation.getLogLikelihood()) if has_densities(model.made) else None,
        None if classes is None else np.array(classes),
    )


@functools.cache
def counts_missing_class_as_first() -> bool:
    """Whether this Weka, as 3.6 does, matches a row with no class as one of the first label."""
    column, label = Column("x", "numeric"), Column("class", "nominal", ("first", "second"))
    table = Table(Header((column,), None), np.zeros((1, 3)))
    made = Scheme("weka.clusterers.FarthestFirst", ("-N", "1")).create()
    model, _ = build_clusterer(made, Sample.whole(table), "FarthestFirst")
    rows = Sample.whole(Table(Header((column, label), 1), np.zeros((2, 3))), np.array([1, -1, -1]))
    classes = evaluate_clusters(model, rows, is_training=True).classes
    return classes is not None and bool(classes[0] == 0)


def _clusters(model: Trained, sample: Sample) -> Ints:
    found: Ints = _for_each_row("clusters", model, sample)
    if len(found) and (found < 0).all():
        warn(ModelWarning, f"{model.name} puts no row in any cluster.")
    return found


def _for_each_row(method: str, model: Trained, sample: Sample) -> Any:
    call = getattr(java_class(BATCHES), method)
    return long_call(
        "assign rows to clusters", lambda: np.array(call(copy_of(model.made), instances_of(sample)))
    )


def _check_takes_new_rows(model: Trained) -> None:
    scheme = Scheme.of(model.made)
    for word in (scheme.class_name, *scheme.words()):
        if (name := word.rpartition(".")[2]) in _REPEAT_TRAINING_LABELS:
            raise UsageError(f"{name} cannot assign new rows, only those that it was trained on.")
