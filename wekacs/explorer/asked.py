"""The learner, the technique and the costs that an evaluation was asked for."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wekacs.bridge.classifiers import takes_class
from wekacs.bridge.schemes import Scheme
from wekacs.costs import Cost, checked_ratio
from wekacs.costs.stated import stated_costs
from wekacs.data import Dataset
from wekacs.data.kinds import Floats
from wekacs.data.sample import Sample
from wekacs.errors import UsageError
from wekacs.explorer.runs import MethodRun, RegressorRun, Run, WekaRun, is_scikit_regressor
from wekacs.learners import Learner, WekaLearner, as_learner
from wekacs.learners.deferred import DeferringLearner, deferring
from wekacs.learners.engines import checked_engine, engine_of
from wekacs.learners.spelling import imported, is_weka_estimator, is_weka_regressor
from wekacs.learners.text_columns import warn_of_unread_text
from wekacs.models.fitted_model import label_array
from wekacs.techniques import Costs, Method, Technique
from wekacs.techniques.none import LearnerAlone
from wekacs.techniques.spelling import describe_technique
from wekacs.techniques.user_lists import check_trains_without_costs, named_techniques
from wekacs.user_code import one_line


@dataclass(frozen=True)
class Asked:
    """`learner` is a Learner, or else a scikit-learn regressor.

    Text may name a Weka class that takes labels and numbers alike. An estimator says which it is.
    """

    learner: Any
    technique: Technique
    cost: Cost | None
    positive: object
    engine: str
    is_classifier: bool = False
    is_regressor: bool = False

    @classmethod
    def of(
        cls,
        learner: Any,
        technique: Any,
        ratio: object,
        matrix: Cost | None,
        positive: object,
        engine: str,
    ) -> Self:
        if ratio is not None and matrix is not None:
            raise UsageError("Give a cost ratio or a cost matrix, not both.")
        cost = matrix if ratio is None else checked_ratio(ratio)
        chosen, *others = named_techniques("none" if technique is None else technique)
        if others:
            raise UsageError("An evaluation has one technique. `wekacs compare` takes several.")
        if cost is None:
            check_trains_without_costs(chosen)
        learner = imported(learner)
        rest = (chosen.part, cost, positive, engine_of(checked_engine(engine), learner, technique))
        if is_weka_regressor(learner):
            return cls(learner._learner(), *rest, is_regressor=True)
        if is_scikit_regressor(learner):
            return cls(learner, *rest, is_regressor=True)
        return cls(as_learner(learner), *rest, is_classifier=is_weka_estimator(learner))

    @property
    def takes_labels(self) -> bool:
        if self.is_regressor:
            return False
        if isinstance(self.learner, WekaLearner):
            return takes_class(self.learner.create(), "nominal")
        return True

    @property
    def takes_numbers(self) -> bool:
        if self.is_regressor:
            return True
        if self._needs_labels or not isinstance(self.learner, WekaLearner):
            return False
        return takes_class(self.learner.create(), "numeric")

    @property
    def name(self) -> str:
        is_learner = isinstance(self.learner, Learner)
        name = self.learner.description if is_learner else one_line(self.learner)
        return name if self._is_alone else f"{describe_technique(self.technique)} over {name}"

    @property
    def scheme(self) -> str:
        """For a Weka learner alone, its class and every option, as the Explorer shows them."""
        if self._is_alone and isinstance(self.learner, WekaLearner):
            return str(Scheme.of(self.learner.create()))
        return self.name

    def run(self, rows: Sample, data: Dataset) -> tuple[Run, Floats | None]:
        """What trains and scores, and the matrix that prices the errors."""
        if isinstance(self.learner, Learner):
            warn_of_unread_text(self.learner, data)
        if rows.table.header.target.kind != "nominal":
            return self._regression(rows), None
        if self.is_regressor:
            raise UsageError(
                f"{self.name} is a regressor, and {rows.table.header.target.name!r} holds labels."
            )
        sample = rows
        matrix, positive = stated_costs(
            1 if self.cost is None else self.cost,
            self.positive,
            label_array(np.array(rows.table.header.target.labels, object)),
            sample.labelled().class_weights(),
        )
        priced = None if self.cost is None else matrix
        if self._is_alone and isinstance(self.learner, WekaLearner):
            fast = deferring(self.learner) if self.engine == "auto" else None
            twin = fast if isinstance(fast, DeferringLearner) else None
            return WekaRun(self.learner, twin), priced
        method, costs = Method(self.learner, self.technique), Costs(matrix, positive)
        method.check(sample, costs)
        self.learner.check(sample.table)
        return MethodRun(method, costs, self.engine), priced

    def _regression(self, rows: Sample) -> Run:
        said = f"and {rows.table.header.target.name!r} is predicted as a number"
        if self._needs_labels:
            raise UsageError(f"Techniques, costs and a positive class need labels, {said}.")
        if isinstance(self.learner, WekaLearner):
            return WekaRun(self.learner)
        if isinstance(self.learner, Learner):
            raise UsageError(f"{self.name} is a classifier, {said}.")
        return RegressorRun(self.learner)

    @property
    def _is_alone(self) -> bool:
        return isinstance(self.technique, LearnerAlone)

    @property
    def _needs_labels(self) -> bool:
        return not self._is_alone or self.cost is not None or self.positive is not None
