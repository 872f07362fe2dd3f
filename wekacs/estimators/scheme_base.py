"""What the regressor, the clusterer and the selector share once they are fitted."""

import copy
import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from wekacs.bridge.batches import Trained, refuses_weights
from wekacs.data.sample import Sample
from wekacs.data.table import Table
from wekacs.errors import UsageError, WekacsWarning
from wekacs.estimators.conversion import note_columns, table_of
from wekacs.models.fitted_schemes import FittedScheme


class SchemeEstimator(BaseEstimator):  # type: ignore[misc]
    """A subclass's `fit` ends by handing `_adopt` what it trained.

    Attributes
    ----------
    scheme_ : the Weka class and options that were run.
    provenance_ : the versions of wekacs, Weka and Java, and the data's name, size and hash.
    """

    _fitted: FittedScheme
    # Said to whoever gives it where a classifier is needed.
    _other_use: str

    def to_text(self) -> str:
        """Weka's own description of what it found."""
        return self._state().text()

    @property
    def scheme_(self) -> str:
        return self._state().scheme

    @property
    def provenance_(self) -> dict[str, Any]:
        return copy.deepcopy(self._state().provenance)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def _adopt(self, fitted: FittedScheme) -> Self:
        self._fitted = fitted
        note_columns(self, fitted.columns.names, fitted.columns.named)
        return self

    def _state(self) -> FittedScheme:
        check_is_fitted(self, "n_features_in_")
        return self._fitted

    def _table(self, X: Any) -> Table:
        return table_of(X, self._state().columns, type(self).__name__)


def scheme_text(owner: object, name: str = "scheme") -> str:
    text = getattr(owner, name)
    if not isinstance(text, str):
        raise UsageError(f"{name} must be a Weka class and its options, not {text!r}.")
    return text


def weighted_for(made: Any, sample: Sample) -> Sample:
    """`batch` for a Weka object. One that takes no row weights goes on without, with a warning."""
    model = Trained(made)
    if model.is_a("weka.core.WeightedInstancesHandler"):
        return sample
    is_refused = refuses_weights(made, sample)
    if not sample.has_equal_weights():
        fate = "so every row counts once" if is_refused else "and may ignore them, as in Weka"
        warnings.warn(f"{model.name} takes no row weights, {fate}.", WekacsWarning, stacklevel=3)
    return sample.weighted(np.ones(len(sample))) if is_refused else sample
