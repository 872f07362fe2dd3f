"""Our column-store J48 and RandomForest as learners, where they are known to equal Weka's."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wekacs.bridge.jvm import java_class, java_errors, java_ints, weka_version
from wekacs.bridge.learner import Learner
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.stock import J48, RANDOM_FOREST, WekaLearner
from wekacs.bridge.table import Sample, Table
from wekacs.costs.arithmetic import Ints
from wekacs.data.kinds import Floats

# The versions under which tests/engine finds every probability identical.
_TESTED_WEKAS = ("3.8.6", "3.9.7")
_J48_TRAINER = "wekacs.trees.J48Trainer"
_FOREST_TRAINER = "wekacs.trees.ForestTrainer"


@dataclass(frozen=True, eq=False)
class FastModel:
    trees: Any = field(repr=False)

    def probabilities(self, table: Table, rows: Ints) -> Floats:
        with java_errors("predict"):
            flat = self.trees.probabilities(table.column_store(), java_ints(rows))
        return np.array(flat).reshape(len(rows), table.classes)


class FastJ48(Learner):
    takes_weights = True
    takes_seed = False

    def fit(self, sample: Sample, seed: int | None = None) -> FastModel:
        with java_errors("train J48"):
            store = sample.table.column_store()
            return FastModel(java_class(_J48_TRAINER).fit(store, *sample.java_arrays()))


@dataclass(frozen=True)
class FastForest(Learner):
    trees: int = 100
    seed: int = 1
    takes_weights: bool = field(default=True, init=False)
    takes_seed: bool = field(default=True, init=False)

    def fit(self, sample: Sample, seed: int | None = None) -> FastModel:
        with java_errors("train RandomForest"):
            forest = java_class(_FOREST_TRAINER).fit(
                sample.table.column_store(),
                *sample.java_arrays(),
                self.trees,
                self.seed if seed is None else seed,
            )
        return FastModel(forest)


def fast_twin(learner: WekaLearner, table: Table) -> Learner | None:
    """The fast learner that gives exactly `learner`'s probabilities on `table`, if there is one."""
    if weka_version() not in _TESTED_WEKAS or not _is_plain(table):
        return None
    twin = _twin_by_options(learner)
    if twin is None:
        return None
    trainer = java_class(_J48_TRAINER if isinstance(twin, FastJ48) else _FOREST_TRAINER)
    with java_errors("take the data"):
        return twin if trainer.supports(table.column_store()) else None


def _is_plain(table: Table) -> bool:
    sparse = table.sparse_rows is not None and table.sparse_rows.any()
    return not sparse and all(column.weight == 1 for column in table.header.columns)


@functools.cache
def _twin_by_options(learner: WekaLearner) -> Learner | None:
    name = learner.scheme.class_name
    if name not in (J48, RANDOM_FOREST):
        return None
    wanted, default = learner.create(), Scheme(name).create()
    twin: Learner = FastJ48()
    if name == RANDOM_FOREST:
        trees, seed = int(wanted.getNumIterations()), int(wanted.getSeed())
        if trees < 1:
            return None
        twin = FastForest(trees, seed)
        default.setNumIterations(trees)
        default.setSeed(seed)
    return twin if list(wanted.getOptions()) == list(default.getOptions()) else None
