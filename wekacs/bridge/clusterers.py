"""Weka's clusterers. Some change as they assign rows, so each batch gets a copy of the model."""

from typing import Any

import numpy as np
import pandas as pd

from wekacs.base.errors import ModelWarning, UsageError, warn
from wekacs.bridge.calls import java_errors, long_call
from wekacs.bridge.instances import from_instances
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.trained import BATCHES, Trained, copy_of
from wekacs.bridge.transfer import instances_of
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample
from wekacs.data.table import Table

# Whatever row they are given, they answer with the cluster of the next training row.
_REPEAT_TRAINING_LABELS = ("DBSCAN", "DBScan", "CLOPE")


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
            raise UsageError(f"{name} cannot assign new rows. labels_ has the training rows'.")
