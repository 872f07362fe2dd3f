"""`wekacs.evaluate`: from the user's arguments to an Evaluation."""

import functools
import sys
from collections.abc import Sequence
from typing import Any, Unpack

from wekacs.base.errors import (
    ColumnWarning,
    UsageError,
    ValidationWarning,
    WekacsError,
    warn,
)
from wekacs.base.option_names import option
from wekacs.bridge.scoring import Scoring
from wekacs.bridge.transfer import instances_of
from wekacs.costs import Cost
from wekacs.data import Dataset, kind_of
from wekacs.data.checks import Finding, findings_of
from wekacs.data.dataset import can_be_labels
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.data.seen_rows import describe_overlap
from wekacs.explorer.modes import Mode
from wekacs.explorer.question import Question, one_cost
from wekacs.explorer.recorder import Recorder
from wekacs.explorer.result import Evaluation, Setup
from wekacs.explorer.tables import (
    Tables,
    filtered,
    parsed_filters,
    read_data,
    schema_of,
    warn_of_seen_rows,
    with_test,
)
from wekacs.learners.learner import DEFAULT_SEED
from wekacs.models.fitted_model import fitted_in, predictor_text
from wekacs.options.declaring import takes_options
from wekacs.options.read import ReadOptions
from wekacs.running.task import Job, Task, run_task
from wekacs.techniques import Costs, Method, Predictor
from wekacs.user_code import describe_failure


@takes_options
def evaluate(
    learner: Any,
    data: Any,
    *,
    technique: Any = None,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    test: Any = None,
    on_training: bool = False,
    filters: str | Sequence[str] = (),
    regression: bool | None = None,
    cost_ratio: float | None = None,
    cost_matrix: Cost | None = None,
    positive: object = None,
    seed: int = 1,
    engine: str = "auto",
    **reading: Unpack[ReadOptions],
) -> Evaluation:
    """Evaluate one learner on one data set, with the folds and the figures of Weka's Explorer.

    Parameters
    ----------
    learner : text such as "j48" or "log+NaiveBayes -K", or a classifier or regressor of wekacs's
        or scikit-learn's.
    data : a path, a catalogue name, a Dataset, a DataFrame or the wrapper's Instances.
    technique : trains the learner with the costs, as in `compare`. Without one, costs only score.
    folds : the folds of a cross-validation. By default 10.
    split : instead, the percentage of the rows that trains.
    preserve_order : whether the split takes the rows unshuffled.
    test : instead, other data to score.
    on_training : instead, whether to score the training rows themselves.
    filters : Weka filters for the whole table, in order, as in the Explorer's Preprocess tab.
    regression : whether a class of numbers is predicted as a number, or read as labels. By
        default it is a number as in Weka, unless the learner, the costs or the catalogue say not.
    cost_ratio : how many false alarms a missed positive costs.
    cost_matrix : instead, a CostMatrix, costs by label, an inline matrix or a .cost file.
    positive : the label that is costly to miss.
    seed : the seed of the folds or the split, Weka's -s. Learners keep their own.
    engine : "auto" grows the same trees faster where it can; "weka" always runs stock Weka.
    **reading : `target`, `ignore`, `keep` and the like, as in `wekacs.read`.

    Examples
    --------
    >>> import wekacs
    >>> result = wekacs.evaluate("NaiveBayes", "django-4.2", folds=5)
    >>> result.confusion.shape
    (2, 2)
    """
    mode = Mode.of(folds, split, preserve_order, test is not None, on_training, seed)
    if folds is None and split is None and test is None and not on_training:
        _check_not_fitted(learner)
    asked = Question.of(learner, technique, one_cost(cost_ratio, cost_matrix), positive, engine)
    schemes = parsed_filters(filters)
    as_read = dataset = read_data(data, reading, bool(schemes))
    if regression and not schemes and kind_of(_class_of(dataset)) not in ("numeric", "date"):
        raise UsageError(
            f"Regression needs a class of numbers, and {dataset.target!r} holds labels. "
            f"{option('target')} names another column."
        )
    if regression is None and dataset.roles.has_own_class and asked.takes_labels:
        regression = False
    if schemes:
        before = with_test(dataset, test, regression is False, reading)
        after = filtered(before, schemes, reading.get("target"), as_labels=regression is False)
        dataset, test = after.data, after.test
        if mode.holds_rows_out:
            warn_of_seen_rows(schemes)
    as_labels = _has_labels(dataset, asked, regression)
    tables = with_test(dataset, test, as_labels, {} if schemes else reading)
    rows, scored = _rows(tables, as_labels)
    findings = _checked(as_read, tables.data) if rows.table.header.target.kind == "nominal" else []
    method, costs = asked.method_for(rows, tables.data)
    parts = mode.parts(tables.data.name, rows, scored)
    priced = None if asked.cost is None else costs.matrix
    priors = rows if mode.folds else rows.take(parts[0][0])
    recorder = Recorder(Scoring(instances_of(priors), priced), asks_models=asked.is_plain_weka)
    try:
        _fit_and_score(method, costs, asked.engine, rows, scored, parts, recorder)
    except WekacsError:
        raise
    except Exception as error:
        raise WekacsError(f"{asked.name} failed. {describe_failure(error)}") from error
    whole = None if mode.holds_rows_out else recorder.latest
    setup = Setup(
        asked.scheme,
        tables.data,
        rows,
        tables.data if tables.test is None else tables.test,
        scored,
        mode,
        [test for _, test in parts],
        functools.partial(_model_text, whole, method, asked.engine, rows, costs),
        priced,
        None if positive is None else costs.positive,
        findings,
    )
    return Evaluation(setup, recorder.scoring, recorder.answers())


def _fit_and_score(
    method: Method,
    costs: Costs,
    engine: str,
    rows: Sample,
    scored: Sample,
    parts: Sequence[tuple[Ints, Ints]],
    recorder: Recorder,
) -> None:
    """Fold after fold on this thread, since Weka's sums depend on their order."""
    for fold, (positions, test) in enumerate(parts):
        training, job = rows.take(positions), Job((fold,), method, costs, scored.take(test))
        record = functools.partial(recorder.record, training if len(parts) > 1 else None)
        task = Task(
            (job,), training, record, DEFAULT_SEED, engine, keeps_going=False, shows_models=True
        )
        list(run_task(task))


def _model_text(
    whole: Predictor | None, method: Method, engine: str, rows: Sample, costs: Costs
) -> str:
    return predictor_text(whole or method.fit_by(engine, rows, costs))


def _check_not_fitted(learner: Any) -> None:
    """Cross-validating trains it anew, which is seldom what the owner of a fitted model means."""
    if "sklearn" not in sys.modules or not hasattr(learner, "fit") or isinstance(learner, type):
        return
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(learner)
    except (NotFittedError, TypeError, AttributeError):
        return
    as_it_is = "model.evaluate(data)" if fitted_in(learner) else "scikit-learn's metrics"
    raise UsageError(
        f"This {type(learner).__name__} is fitted, and wekacs.evaluate would train it again. To "
        f"score it as it is, use {as_it_is}. To cross-validate its settings on this data, say so: "
        "wekacs.evaluate(model, data, folds=10)."
    )


def _class_of(data: Dataset) -> Any:
    return data.frame[data.target]


def _has_labels(data: Dataset, asked: Question, regression: bool | None) -> bool:
    if kind_of(_class_of(data)) not in ("numeric", "date"):
        return True
    if regression is not None:
        return not regression
    if not asked.takes_numbers:
        return True
    if asked.takes_labels and can_be_labels(data):
        if asked.is_classifier:
            return True
        warn(
            ColumnWarning,
            f"The class {data.target!r} holds whole numbers, and is predicted as a number, as in "
            f"Weka. To classify, give {option('regression', False)}.",
        )
    return False


def _checked(as_read: Dataset, data: Dataset) -> list[Finding]:
    """Warn of the columns that mislead. After a filter such as Discretize, sound ones would."""
    has_same_class = as_read.target == data.target and can_be_labels(as_read)
    found = findings_of(as_read if has_same_class else data)
    found = [
        each for each in found if not each.columns or data.frame.columns.isin(each.columns).any()
    ]
    for finding in found:
        warn(ColumnWarning, str(finding))
    return found


def _rows(tables: Tables, as_labels: bool) -> tuple[Sample, Sample]:
    """Those that train, and those that test rows are taken from."""
    data, test = tables.data, tables.test
    schema = schema_of(data, as_labels)
    rows = Sample.under(schema, data)
    rows.check_trainable(data.name)
    if test is None:
        return rows, rows
    scored = Sample.under(schema, test)
    if as_labels and (overlap := describe_overlap(rows, scored, data, test)):
        warn(ValidationWarning, overlap)
    return rows, scored
