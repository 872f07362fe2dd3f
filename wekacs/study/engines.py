"""Which code grows a study's models, and the check that the fast code agrees with Weka."""

import random

import numpy as np

from wekacs.bridge.fast import fast_twin
from wekacs.bridge.learner import Learner, Model
from wekacs.bridge.stock import WekaLearner
from wekacs.bridge.table import Sample, Table
from wekacs.errors import WekacsError, unknown_name
from wekacs.study.records import Cell

ENGINES = ("auto", "weka")

# A stock fit costs some 10 fast J48 fits or 25 fast forests, so this is about 2% of the time.
_FITS_PER_CHECK = {"J48": 500, "RandomForest": 1250}


class EngineMismatchError(WekacsError):
    """The fast engine gave another probability than stock Weka, while computing `cell`."""

    cell: Cell


class CheckedLearner(Learner):
    """A fast learner, of whose fits a seeded sample is repeated with stock Weka."""

    def __init__(self, fast: Learner, stock: WekaLearner, sampling_seed: str) -> None:
        self._fast = fast
        self._stock = stock
        self._random = random.Random(sampling_seed)
        self._unchecked: tuple[Sample, int | None, Model] | None = None
        self.checked = 0

    @property
    def takes_weights(self) -> bool:
        return self._fast.takes_weights

    @property
    def takes_seed(self) -> bool:
        return self._fast.takes_seed

    def fit(self, sample: Sample, seed: int | None = None) -> Model:
        if sample.labelled() is not sample:
            return self._stock.fit(sample, seed)
        model = self._fast.fit(sample, seed)
        self._unchecked = sample, seed, model
        if self._random.randrange(_FITS_PER_CHECK[self._stock.scheme.short_name]) == 0:
            self.check_latest()
        return model

    def check_latest(self) -> None:
        if self._unchecked is None:
            return
        (sample, seed, model), self._unchecked = self._unchecked, None
        table, rows = sample.table, sample.table.all_rows
        ours = model.probabilities(table, rows)
        wekas = self._stock.fit(sample, seed).probabilities(table, rows)
        if not np.array_equal(ours, wekas):
            row, label = np.argwhere(ours != wekas)[0]
            raise EngineMismatchError(
                f"The fast {self._stock.scheme.short_name} gave row {row + 1} the probability "
                f"{ours[row, label].item()!r} where Weka gives {wekas[row, label].item()!r}."
            )
        self.checked += 1


def checked_engine(engine: str) -> str:
    if engine not in ENGINES:
        raise unknown_name("engine", engine, ENGINES)
    return engine


def learner_for(stock: WekaLearner, table: Table, engine: str, sampling_seed: str) -> Learner:
    fast = fast_twin(stock, table) if engine == "auto" else None
    return stock if fast is None else CheckedLearner(fast, stock, sampling_seed)
