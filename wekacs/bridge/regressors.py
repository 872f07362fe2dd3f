"""Weka's classifiers with a numeric class."""

import warnings
from typing import Any

import jpype
import numpy as np

from wekacs.bridge.batches import BATCHES, Trained, changes_by_predicting, copy_of
from wekacs.bridge.calls import long_call
from wekacs.bridge.classifiers import build
from wekacs.bridge.jvm import java_class
from wekacs.bridge.transfer import instances_of
from wekacs.data.kinds import Floats
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.errors import WekacsWarning


def build_regressor(regressor: Any, sample: Sample, name: str) -> Trained:
    return Trained(build(regressor, sample, name).classifier)


def predicted_numbers(model: Trained, table: Table) -> Floats:
    regressor = copy_of(model.made) if changes_by_predicting(model.made) else model.made

    def predict() -> Floats:
        instances = instances_of(Sample.whole(table))
        # Many classifiers pass each row through a filter of their own, which threads share.
        with jpype.synchronized(regressor):
            return np.array(java_class(BATCHES).numbers(regressor, instances))

    numbers = long_call("predict", predict)
    if lacking := np.isnan(numbers).sum():
        warnings.warn(
            f"{model.name} gives no prediction for {lacking} of {len(numbers)} rows. They are NaN.",
            WekacsWarning,
            stacklevel=2,
        )
    return numbers
