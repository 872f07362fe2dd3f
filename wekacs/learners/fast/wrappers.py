"""Weka's meta-classifiers around the fast trees."""

from dataclasses import dataclass

from wekacs.bridge.schemes import Scheme
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.learners.fast.base import WORK_CHECKED, ColumnLearner, FastTrees, is_plain
from wekacs.learners.filter_steps import WekaStepped
from wekacs.learners.learner import Model
from wekacs.learners.stock import WekaLearner

# It takes two to check the weights of a boosting round, and any vote.
_LEAST_MEMBERS_CHECKED = 2


@dataclass(frozen=True)
class FastWrapper(ColumnLearner):
    """Bagging or AdaBoostM1 with so many `members`, or CostSensitiveClassifier with None.

    `wrapper` has the class and its other options, without the learner.
    """

    wrapper: Scheme
    members: int | None
    inner: ColumnLearner

    @property
    def stock(self) -> WekaLearner:
        return self._around(self.inner.stock)

    @property
    def work_per_row(self) -> int:
        return (self.members or 1) * self.inner.work_per_row

    def as_classifier(self) -> WekaLearner:
        return self._around(self.inner.as_classifier())

    def short_twins(self, rows: int) -> tuple[FastTrees, WekaLearner] | None:
        """The first members, each of them shortened in turn if it is an ensemble."""
        affordable = WORK_CHECKED // (rows * self.inner.work_per_row)
        members = self.members and min(self.members, max(_LEAST_MEMBERS_CHECKED, affordable))
        twins = self.inner.short_twins(rows * (members or 1))
        inner = twins[0] if twins and isinstance(twins[0], ColumnLearner) else self.inner
        short = FastWrapper(self.wrapper, members, inner)
        return None if short == self else (short, short.stock)

    def _around(self, inner: WekaLearner) -> WekaLearner:
        count = () if self.members is None else ("-I", str(self.members))
        wrapper = Scheme(self.wrapper.class_name, (*count, *self.wrapper.options))
        return WekaLearner(wrapper.around(inner.scheme))


class FastBehindStep(FastTrees):
    """Weka's own FilteredClassifier or AttributeSelectedClassifier around the fast trees."""

    def __init__(self, stock: WekaStepped, inner: FastTrees) -> None:
        self._stock = stock
        self._inner = inner
        self._classifier = stock.step.around(inner.as_classifier(), stock.seed)
        self.fits_per_check = inner.fits_per_check

    @property
    def takes_seed(self) -> bool:
        return self._stock.takes_seed

    @property
    def work_per_row(self) -> int:
        return self._inner.work_per_row

    def fit(self, sample: Sample, seed: int | None = None) -> Model:
        return self._classifier.fit(sample, seed)

    def covers(self, table: Table) -> bool:
        # The classifier inside hands whatever it does not cover to the stock one.
        return is_plain(table)

    def as_classifier(self) -> WekaLearner:
        return self._classifier

    def short_twins(self, rows: int) -> tuple[FastTrees, WekaLearner] | None:
        if (twins := self._inner.short_twins(rows)) is None:
            return None
        stock = self._stock.step.around(twins[1], self._stock.seed)
        return FastBehindStep(stock, twins[0]), stock
