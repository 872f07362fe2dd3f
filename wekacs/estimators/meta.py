"""What the techniques share as meta-estimators: costs, the learner, and `fit`."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import MetaEstimatorMixin, is_classifier
from sklearn.utils import Tags, get_tags

from wekacs.bridge.learner import Learner
from wekacs.bridge.packaged import Recipe
from wekacs.bridge.stock import WekaLearner
from wekacs.costs import Cost
from wekacs.data.kinds import Floats
from wekacs.errors import UsageError, WekacsWarning
from wekacs.estimators.arguments import flag
from wekacs.estimators.base import Classifier
from wekacs.estimators.fitted import Fitted
from wekacs.estimators.foreign import ScikitLearner
from wekacs.estimators.inputs import Training, seed_of
from wekacs.estimators.learners import J48, WekaEstimator, reads_text
from wekacs.estimators.pricing import checked_cost_column, miss_factors, needs_positive, priced
from wekacs.techniques import Costs, Technique


class TechniqueEstimator(MetaEstimatorMixin, Classifier):  # type: ignore[misc]
    """A subclass names its entry in wekacs.techniques.TECHNIQUES and checks its `_options`."""

    _technique: ClassVar[str]

    def __init__(
        self,
        estimator: Any = None,
        cost: Cost = 1.0,
        *,
        pos_label: Any = None,
        balance: bool = False,
        random_state: int = 1,
    ) -> None:
        self.estimator = estimator
        self.cost = cost
        self.pos_label = pos_label
        self.balance = balance
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on a DataFrame or array and its labels, or on a Dataset alone."""
        return self._fit(X, y, sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = (
            not needs_positive(self.cost) or self.pos_label is not None
        )
        if hasattr(self.estimator, "__sklearn_tags__"):
            inner = get_tags(self.estimator).input_tags
            tags.input_tags.allow_nan, tags.input_tags.string = inner.allow_nan, inner.string
        return tags

    def _options(self) -> dict[str, Any]:
        return {}

    def _miss_factors(self, X: Any, training: Training, given: Any, positive: int) -> Floats | None:
        return None

    def _fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any,
        miss_cost: str | bool = False,
        given_costs: Any = None,
        left_out: str | None = None,
    ) -> Self:
        name = self._technique
        technique = Technique(name, name, flag(self, "balance"), self._options())
        seed, weka = seed_of(self.random_state), self._weka_learner()
        strings = weka is None or reads_text(weka.scheme)
        training = Training.of(X, y, sample_weight, strings=strings, left_out=left_out)
        training.sample.check_trainable()
        sample = training.sample.labelled()
        matrix, positive = priced(
            self.cost, self.pos_label, training.labels, sample.class_weights(), bool(miss_cost)
        )
        factors = None
        if miss_cost and positive is not None:
            factors = self._miss_factors(X, training, given_costs, positive)
        costs = Costs(matrix, positive, factors)
        technique.check(costs)
        learner: Learner = weka or ScikitLearner(self.estimator, training.labels, seed)
        recipe = None
        if weka is not None:
            weka.check(sample.table)
            trained_with = costs.balanced(sample) if technique.balance else costs
            recipe = Recipe(technique, weka, matrix, trained_with.matrix, seed)
        predictor = technique.train(learner, sample, costs, seed)
        return self._adopt(
            Fitted.of(
                training,
                predictor,
                matrix=matrix,
                positive=positive,
                recipe=recipe,
                miss_cost=miss_cost,
            )
        )

    def _weka_learner(self) -> WekaLearner | None:
        estimator = J48() if self.estimator is None else self.estimator
        if isinstance(estimator, WekaEstimator):
            return estimator._learner()
        is_instance = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
        if not is_instance or not is_classifier(estimator):
            raise UsageError(
                "estimator must be a classifier, such as J48(), WekaClassifier('NaiveBayes') or "
                f"one of scikit-learn's, not {estimator!r}."
            )
        if self._technique == "threshold" and not hasattr(estimator, "predict_proba"):
            raise UsageError(f"Threshold needs probabilities, and {estimator!r} gives none.")
        return None


class RowCostEstimator(TechniqueEstimator):
    """A technique in which missing one positive can cost more than missing another."""

    def __init__(
        self,
        estimator: Any = None,
        cost: Cost = 1.0,
        *,
        pos_label: Any = None,
        balance: bool = False,
        miss_cost: str | None = None,
        drop_miss_cost: bool = False,
        random_state: int = 1,
    ) -> None:
        super().__init__(
            estimator, cost, pos_label=pos_label, balance=balance, random_state=random_state
        )
        self.miss_cost = miss_cost
        self.drop_miss_cost = drop_miss_cost

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, miss_cost: Any = None) -> Self:
        """Train on a DataFrame or array and its labels, or on a Dataset alone.

        `miss_cost` has one number a row, which multiplies the cost of missing that row.
        """
        column = checked_cost_column(self.miss_cost, X)
        left_out = column if flag(self, "drop_miss_cost") else None
        return self._fit(X, y, sample_weight, column or miss_cost is not None, miss_cost, left_out)

    def _miss_factors(self, X: Any, training: Training, given: Any, positive: int) -> Floats | None:
        labels, names = training.sample.labels, training.columns.names
        if self.miss_cost in names:
            values = training.data.frame[self.miss_cost]
            positives, others = (
                values[labels == positive],
                values[(labels != positive) & (labels >= 0)],
            )
            if others.nunique(dropna=False) == 1 and not np.isin(positives, others).any():
                warnings.warn(
                    f"The cost column {self.miss_cost!r} is learned from and reveals the class. "
                    "Leave it out with drop_miss_cost=True (--ignore on the command line).",
                    WekacsWarning,
                    stacklevel=2,
                )
        return miss_factors(self.miss_cost, given, X, labels == positive)
