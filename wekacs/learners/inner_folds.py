"""scikit-learn estimators that cross-validate as they fit: searches, calibration, stacking."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    StackingClassifier,
    StackingRegressor,
    VotingClassifier,
    VotingRegressor,
)

from wekacs.base.errors import WekacsError

_ENSEMBLES = (StackingClassifier, StackingRegressor, VotingClassifier, VotingRegressor)


def has_inner_folds(estimator: Any) -> bool:
    """Whether it, or an estimator inside it, has folds."""
    arguments = estimator.get_params() if hasattr(estimator, "get_params") else {}
    folds = (given for name, given in arguments.items() if name.split("__")[-1] == "cv")
    return any(not isinstance(given, str) or given != "prefit" for given in folds)


def is_search(estimator: Any) -> bool:
    return hasattr(estimator, "param_grid") or hasattr(estimator, "param_distributions")


def weighted_members(estimator: Any) -> list[Any]:
    """The estimators to which one with inner folds hands its row weights, if it hands them on."""
    if not has_inner_folds(estimator):
        return []
    if is_search(estimator):
        return _candidates(estimator)
    if isinstance(estimator, _ENSEMBLES):
        members = [member for _, member in estimator.estimators]
        members.append(getattr(estimator, "final_estimator", None))
    else:
        members = [estimator.estimator] if isinstance(estimator, CalibratedClassifierCV) else []
    return [member for member in members if hasattr(member, "fit")]


def _candidates(search: Any) -> list[Any]:
    """Its estimator, and that with each step which the search may put into it."""
    given = getattr(search, "param_grid", None) or getattr(search, "param_distributions", {})
    swapped = [
        clone(search.estimator).set_params(**{name: value})
        for grid in (given if isinstance(given, list) else [given])
        for name, values in grid.items()
        if isinstance(values, list | tuple)
        for value in values
        if hasattr(value, "fit")
    ]
    return [search.estimator, *swapped]


def check_searches_scored(fitted: Any) -> None:
    """Where every score is NaN, scikit-learn takes the first candidate as the best."""
    for part in _parts(fitted):
        results = vars(part).get("cv_results_")
        if not isinstance(results, dict):
            continue
        scores = results.get(f"mean_test_{vars(part).get('refit')}", results.get("mean_test_score"))
        if scores is not None and np.isnan(scores).all():
            raise WekacsError(
                f"Every score of {type(part).__name__} is NaN, so it has chosen nothing. Its "
                "scorer may not know the positive label, or a fold may lack a class. In a search, "
                "error_score='raise' shows why."
            )


def _parts(held: Any) -> Iterator[Any]:
    """A fitted estimator, and every one inside it."""
    if isinstance(held, list | tuple):
        for each in held:
            yield from _parts(each)
    # CalibratedClassifierCV keeps each fit in an object that is no BaseEstimator.
    elif isinstance(held, BaseEstimator) or type(held).__module__ == "sklearn.calibration":
        yield held
        yield from _parts(list(vars(held).values()))
