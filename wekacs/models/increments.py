"""Training an updateable classifier on one more batch, and keeping its record up to date."""

from dataclasses import replace
from typing import Any

import numpy as np
import numpy.typing as npt

from wekacs.bridge.classifiers import WekaModel
from wekacs.bridge.updating import begin
from wekacs.costs.stated import stated_costs
from wekacs.data.sample import Sample
from wekacs.learners import WekaLearner
from wekacs.models.fitted import Fitted
from wekacs.models.fitted_schemes import provenance_of
from wekacs.models.recipe import Recipe
from wekacs.models.training import Training
from wekacs.techniques.none import LearnerAlone
from wekacs.techniques.predictors import Likeliest
from wekacs.techniques.spelling import describe_technique


def untrained(learner: WekaLearner, training: Training, present: npt.NDArray[np.bool_]) -> Fitted:
    """A model that knows the columns and labels of `training`, and none of its rows."""
    learner.check(training.sample.table)
    classifier = learner.create()
    begin(classifier, training.sample)
    errors = 1 - np.eye(len(training.labels))
    provenance = provenance_of(learner, training.data, training.sample)
    return Fitted(
        training.columns,
        training.labels,
        present,
        Likeliest(WekaModel(classifier)),
        provenance | {"rows": 0, "technique": describe_technique(LearnerAlone())},
        np.zeros(len(training.labels)),
        recipe=Recipe(LearnerAlone(), learner, errors, errors),
        effort=training.data.effort,
    )


def updated(fitted: Fitted, classifier: Any, sample: Sample) -> Fitted:
    """`fitted`, now that `classifier` has also learned from `sample`."""
    known, weights = sample.labelled(), fitted.class_weights
    # A Weka .model does not say what it was trained on.
    weights = None if weights is None else weights + known.class_weights()
    positive = fitted.positive
    if weights is not None:
        positive = stated_costs(1, None, fitted.labels, weights)[1]
    return replace(
        fitted,
        present=fitted.present | np.isin(np.arange(len(fitted.labels)), known.labels),
        predictor=Likeliest(WekaModel(classifier)),
        provenance=with_more_rows(fitted.provenance, len(sample)),
        class_weights=weights,
        positive=positive,
        # Quartiles cannot be brought up to date without the earlier rows.
        kept_profile=None,
    )


def with_more_rows(provenance: dict[str, Any], rows: int) -> dict[str, Any]:
    """`incremental_rows` counts the part of `rows` that came by `partial_fit`."""
    counts = {"incremental_rows": provenance.get("incremental_rows", 0) + rows}
    if "rows" in provenance:
        counts["rows"] = provenance["rows"] + rows
    return provenance | counts | {"data_sha256": None}
