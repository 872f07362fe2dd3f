"""`model.evaluate`: a fitted model scored as it is, like "Re-evaluate model" in the Explorer."""

from typing import Any

from wekacs.base.errors import UsageError
from wekacs.bridge.scoring import Scoring
from wekacs.bridge.transfer import instances_of
from wekacs.costs import Cost
from wekacs.data.table import Table
from wekacs.explorer.modes import TEST_FILE
from wekacs.explorer.recorder import Recorder
from wekacs.explorer.result import Evaluation, Setup
from wekacs.models.fitted_model import Fitted
from wekacs.models.predictions import Predictions


def evaluate_fitted(
    fitted: Fitted,
    source: Any,
    table: Table | None,
    cost: Cost | None,
    positive: object,
    **reading: Any,
) -> Evaluation:
    """`table` is the data under the model's header, if the caller has that already."""
    if fitted.kind == "classifier":
        fitted = fitted.scored_by(cost, positive)
    elif cost is not None or positive is not None:
        raise UsageError(f"Costs and a positive class need a classifier, not a {fitted.kind}.")
    said = Predictions.of(fitted, source, table=table, labelled=True, **reading)
    test = said.sample
    scoring = Scoring(instances_of(test), fitted.matrix)
    # As in Weka, whose saved models do not keep the training rows that those errors rest on.
    scoring.drop_relative_errors()
    recorder = Recorder(scoring)
    recorder.add(None, fitted.predictor, test, said.prediction)
    setup = Setup(
        fitted.scheme_text() or fitted.provenance.get("technique", "a fitted model"),
        said.data,
        test,
        said.data,
        test,
        TEST_FILE,
        [test.rows],
        fitted.text,
        fitted.matrix,
        fitted.positive,
    )
    return Evaluation(setup, scoring, recorder.answers())
