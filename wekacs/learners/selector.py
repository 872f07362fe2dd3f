"""Weka's attribute selection as a learner, whose model is the columns that it chose."""

from dataclasses import dataclass
from typing import Literal

from wekacs.base.errors import UsageError
from wekacs.bridge.classifiers import check_capabilities, takes_class
from wekacs.bridge.selectors import Selection, Selector
from wekacs.bridge.trained import Trained, weighted_for
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.learners.learner import Learner, Prediction


@dataclass(frozen=True, eq=False)
class Selected:
    """A `transformer` makes new columns, which are then the candidates."""

    selection: Selection
    transformer: Trained | None = None

    @property
    def models(self) -> tuple["Selected"]:
        return (self,)

    def predict(self, table: Table, rows: Ints) -> Prediction:
        raise UsageError("A selector chooses columns and predicts nothing.")

    def __str__(self) -> str:
        return self.selection.text


@dataclass(frozen=True)
class SelectorLearner(Learner):
    """`regression` is whether a class of numbers is a quantity, if the user has said."""

    selector: Selector
    regression: bool | None = None

    @property
    def reads_text(self) -> bool:
        return self.selector.evaluator.reads_text()

    @property
    def key(self) -> str:
        return self.selector.key

    @property
    def scheme_text(self) -> str:
        return self.key

    def takes_class(self, kind: Literal["nominal", "numeric"]) -> bool:
        return takes_class(self.selector.evaluator.create(), kind)

    def check(self, table: Table) -> None:
        evaluator = self.selector.evaluator
        check_capabilities(evaluator.create(), evaluator.short_name, table)

    def fit(self, sample: Sample, seed: int | None = None) -> Selected:  # type: ignore[override]
        if not self.selector.counts_weights:
            sample = weighted_for(self.selector.evaluator.create(), sample)
        return Selected(*self.selector.run(sample))
