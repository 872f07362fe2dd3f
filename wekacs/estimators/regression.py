"""Weka's classifiers with a numeric class, as scikit-learn regressors."""

from dataclasses import replace
from typing import Any, Self

from sklearn.base import RegressorMixin
from sklearn.utils.metaestimators import available_if

from wekacs.bridge.batches import Trained
from wekacs.bridge.families import OF_NUMBERS
from wekacs.bridge.forests import importances
from wekacs.bridge.regressors import build_regressor, predicted_numbers
from wekacs.bridge.tree_nodes import is_tree
from wekacs.bridge.updating import begin, is_updateable, update
from wekacs.bridge.wrapper import wrapped
from wekacs.data.kinds import Floats
from wekacs.data.sample import Sample
from wekacs.estimators.batches import with_numeric_target
from wekacs.estimators.conversion import more_rows, seed_if_set
from wekacs.estimators.display import TreeDisplay
from wekacs.estimators.scheme_base import SchemeEstimator, scheme_text, weighted_for
from wekacs.learners import WekaLearner, parse_learner
from wekacs.learners.text_columns import warn_of_unread_text
from wekacs.models.fitted_schemes import FittedScheme, provenance_of
from wekacs.models.increments import with_more_rows
from wekacs.models.tree_page import text_page


def _can_update(estimator: "WekaRegressor") -> bool:
    is_fitted = hasattr(estimator, "n_features_in_")
    return is_updateable(
        estimator._fitted.trained.made if is_fitted else estimator._regressor().create()
    )


class WekaRegressor(TreeDisplay, RegressorMixin, SchemeEstimator):  # type: ignore[misc]
    """Any Weka classifier that predicts a number.

    Parameters
    ----------
    scheme : a class and its options as on Weka's command line, such as "M5P -M 10". The package
        may be left out, and steps may go in front: "log+LinearRegression".
    random_state : the seed, if the class takes one and `scheme` has no -S. None keeps its own.

    Examples
    --------
    >>> import wekacs
    >>> X = wekacs.read("django-4.2").X
    >>> model = wekacs.WekaRegressor("M5P").fit(X[["loc", "functions"]], X["total_complexity"])
    >>> model.predict(X).shape
    (728,)
    """

    _other_use = "It predicts numbers, which wekacs.evaluate scores. WekaClassifier takes labels."

    def __init__(
        self,
        scheme: str = "weka.classifiers.functions.LinearRegression",
        *,
        random_state: int | None = None,
    ) -> None:
        self.scheme = scheme
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on a DataFrame or array and its numbers, or on a Dataset or Instances alone."""
        learner = self._regressor()
        fitted, sample = _untrained(learner, X, y, sample_weight)
        model = build_regressor(fitted.trained.made, sample, learner.scheme.short_name)
        return self._adopt(replace(fitted, model=model))

    @available_if(_can_update)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on more rows. Only Weka's updateable classes have this, such as SGD and IBk."""
        if hasattr(self, "n_features_in_"):
            fitted = self._fitted
            table, y, weights = more_rows(X, y, sample_weight, fitted.schema, "WekaRegressor")
            sample = Sample.whole(table, y, weights)
            sample = weighted_for(fitted.trained.made, sample)
        else:
            fitted, sample = _untrained(self._regressor(), X, y, sample_weight)
            fitted.provenance["rows"] = 0
            begin(fitted.trained.made, sample)
        model = Trained(update(fitted.trained.made, sample))
        provenance = with_more_rows(fitted.provenance, len(sample.table))
        return self._adopt(replace(fitted, model=model, provenance=provenance))

    def predict(self, X: Any) -> Floats:
        """The number for each row. A DataFrame's columns are found by name; others are ignored."""
        return predicted_numbers(self._state().trained, self._table(X))

    def to_wrapper(self) -> Any:
        """A copy of the model, as python-weka-wrapper3's Classifier."""
        return wrapped(self._state().trained.made, self._fitted.header)

    @property
    def feature_importances_(self) -> Floats:
        """Of a RandomForest: what Weka's -attribute-importance prints, unrounded."""
        return importances(self._state().trained.made, self._fitted.header)

    def _regressor(self) -> WekaLearner:
        return parse_learner(scheme_text(self), seed_if_set(self.random_state), OF_NUMBERS)

    def _tree_html(self) -> str | None:
        if hasattr(self, "n_features_in_") and is_tree(self._fitted.trained.made):
            return text_page(self.to_text(), repr(self))
        return None


def _untrained(learner: WekaLearner, X: Any, y: Any, weights: Any) -> tuple[FittedScheme, Sample]:
    given = with_numeric_target(X, y, weights, learner.reads_text)
    given.sample.check_trainable()
    learner.check(given.sample.table)
    warn_of_unread_text(learner, given.data)
    fitted = FittedScheme(
        "regressor",
        str(learner.whole_scheme()),
        given.columns,
        Trained(learner.create()),
        provenance_of(learner, given.data, given.sample),
    )
    return fitted, weighted_for(fitted.trained.made, given.sample)
