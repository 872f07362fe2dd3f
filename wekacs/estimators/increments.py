"""`partial_fit` for Weka's updateable classifiers."""

from typing import Any

import numpy as np
import pandas as pd

from wekacs.data import Dataset, label_text
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.errors import DataError, UsageError
from wekacs.estimators.conversion import checked_classes, more_rows, training_of, unwrapped_data
from wekacs.learners import WekaLearner
from wekacs.models.fitted import Fitted
from wekacs.models.increments import untrained


def first_sample(
    learner: WekaLearner, X: Any, y: Any, classes: Any, sample_weight: Any
) -> tuple[Fitted, Sample]:
    """A model of no rows yet, and the rows to update it with."""
    X = unwrapped_data(X)
    if not isinstance(X, Dataset):
        y = _declaring(y, classes)
    training = training_of(X, y, sample_weight, strings=learner.reads_text)
    if not training.columns.names:
        raise DataError("The data has no columns to learn from, only the class.")
    if len(training.labels) < 2:
        raise DataError("The data has only one class; two are needed. List them in classes=.")
    present = np.ones(len(training.labels), dtype=bool)
    if classes is not None:
        present = np.isin(np.arange(len(present)), _positions(classes, training.labels))
    return untrained(learner, training, present), training.sample


def later_sample(fitted: Fitted, X: Any, y: Any, classes: Any, sample_weight: Any) -> Sample:
    if classes is not None:
        _positions(classes, fitted.labels)
    table, targets, weights = more_rows(X, y, sample_weight, fitted.schema, "WekaClassifier")
    return Sample.whole(table, targets, weights)


def _declaring(y: Any, classes: Any) -> pd.Series:
    """`y` as a Categorical that has every label, since Weka cannot add one later."""
    given = checked_classes(y)
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        labels = given.categories
        if classes is not None:
            labels = labels.append(checked_classes(classes).categories).unique()
    elif classes is None:
        raise UsageError(
            "classes must be passed on the first call to partial_fit, unless y is a Categorical."
        )
    else:
        labels = checked_classes(classes).categories
    declared = pd.Categorical.from_codes(_positions(given, labels), labels)
    return pd.Series(declared, name=getattr(y, "name", None))


def _positions(y: Any, labels: Any) -> Ints:
    """The place of each of `y` among `labels`; -1 if it is missing."""
    given, known = checked_classes(y).remove_unused_categories(), list(map(label_text, labels))
    texts = [label_text(label) for label in given.categories]
    if unknown := [text for text in texts if text not in known]:
        raise DataError(
            f"The label {unknown[0]!r} is not among the model's classes ({', '.join(known[:20])}). "
            "The first call to partial_fit must list them all in classes=."
        )
    positions: Ints = np.array([*map(known.index, texts), -1], dtype=np.int32)[given.codes]
    return positions
