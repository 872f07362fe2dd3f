"""What an evaluation gives: Weka's text, and the same as numbers and tables."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekacs.base.errors import UsageError
from wekacs.bridge.jvm import weka_version
from wekacs.bridge.scoring import Scoring
from wekacs.bridge.transfer import instances_of
from wekacs.costs import CostMatrix, positive_class
from wekacs.data import Dataset, describe_roles
from wekacs.data.checks import Finding, headline
from wekacs.data.identifiers import making_room
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample
from wekacs.documents import notebook
from wekacs.explorer.modes import Mode
from wekacs.explorer.recorder import Answers

# From this many on, the Explorer leaves their names out.
_MANY_COLUMNS = 100


class Setup(NamedTuple):
    """`rows` are those of `data`, and `scored` those of `source`, of which each fold `tests` some.

    `matrix` prices the errors. `positive` is the class that was named or that the model has.
    """

    scheme: str
    data: Dataset
    rows: Sample
    source: Dataset
    scored: Sample
    mode: Mode
    tests: Sequence[Ints]
    model_text: Callable[[], str]
    matrix: Floats | None
    positive: int | None
    findings: Sequence[Finding] = ()


class Printout(NamedTuple):
    """The rest of what the command and the Explorer print. `order` is that of the predictions."""

    run_information: str
    summary_with_entropy: str
    roles: list[str]
    doubts: list[str]
    order: Ints


class Evaluation:
    """One learner's results on one data set. Get one from `wekacs.evaluate` or a model's.

    Attributes
    ----------
    summary : the summary's figures and the weighted averages, by name.
    by_class : the class details, a row for each label; None for a numeric class.
    confusion : the weight of the rows, actual by predicted; None for a numeric class.
    predictions : for each scored row, by its position from 0: its identifiers, `fold`, `actual`,
        `predicted`, and `probability_LABEL` for each label.
    scheme, relation, rows, columns, test_mode : the run information, after any filters.
    weka : the version of Weka.
    """

    def __init__(self, setup: Setup, scoring: Scoring, answers: Answers) -> None:
        data, mode = setup.rows, setup.mode
        header = data.table.header
        self.scheme, self.weka = setup.scheme, weka_version()
        self.test_mode = mode.describe(setup.scored)
        self.relation, self.rows = header.relation, len(data)
        self.columns = [column.name for column in header.columns]
        self.summary = pd.Series(scoring.summary(), dtype=float)
        self.by_class: pd.DataFrame | None = None
        self.confusion: pd.DataFrame | None = None
        if labels := list(data.table.header.target.labels):
            self.by_class = pd.DataFrame(scoring.by_class(), pd.Index(labels, name="class"))
            counts = scoring.confusion()
            self.confusion = pd.DataFrame(
                counts.astype(np.int64) if (counts == counts.round()).all() else counts,
                pd.Index(labels, name="actual"),
                pd.Index(labels, name="predicted"),
            )
        self.predictions = _predictions(setup, answers)
        self._text = f"=== {mode.heading(data)} ===\n{scoring.text()}"
        self._setup, self._probabilities = setup, answers.probabilities
        self.printout = Printout(
            self._run_information(),
            scoring.summary_text(with_entropy=True),
            describe_roles(setup.data, has_labels=bool(labels)),
            headline(setup.findings),
            np.concatenate(setup.tests),
        )

    @functools.cached_property
    def model_text(self) -> str:
        """The model of all the rows, in Weka's words. It is trained when this is first read."""
        return self._setup.model_text()

    def to_text(self) -> str:
        """Weka's own summary, class details and confusion matrix."""
        return self._text

    def to_json(self) -> str:
        """The run information and every figure. One that is undefined is null."""
        tables = {"by_class": self.by_class, "confusion": self.confusion}
        facts = ("weka", "scheme", "relation", "rows", "columns", "test_mode")
        content = {
            **{name: getattr(self, name) for name in facts},
            "summary": _numbers(self.summary),
            **{
                name: {label: _numbers(row) for label, row in table.iterrows()}
                for name, table in tables.items()
                if table is not None
            },
        }
        return json.dumps(content, indent=2)

    def threshold_curve(self, label: object = None) -> pd.DataFrame:
        """Weka's threshold curve for a label, by default the positive one: a row a threshold."""
        if self._probabilities is None:
            raise UsageError("A numeric class has no threshold curve.")
        rows, at = self._setup.rows, self._setup.positive
        labels = rows.table.header.target.labels
        if label is None and at is None and len(labels) > 2:
            raise UsageError(f"Name the curve's class, as in threshold_curve({labels[0]!r}).")
        if label is not None or at is None:
            at = positive_class(labels, rows.labelled().class_weights(), label).at
        scored = instances_of(self._setup.scored.take(self.printout.order))
        scoring = Scoring(scored)
        scoring.record(scored, self._probabilities)
        return scoring.threshold_curve(at)

    def _run_information(self) -> str:
        names = self.columns
        if len(names) >= _MANY_COLUMNS:
            names = ["[list of attributes omitted]"]
        facts = [
            ("Scheme:", self.scheme),
            ("Relation:", self.relation),
            ("Instances:", self.rows),
            ("Attributes:", len(self.columns)),
            *(("", name) for name in names),
            ("Test mode:", self.test_mode),
        ]
        lines = ["=== Run information ===", "", *(f"{key:<14}{value}" for key, value in facts)]
        if self._setup.matrix is not None:
            rows = str(CostMatrix(self._setup.matrix)).strip("[]").split(";")
            lines += ["Evaluation cost matrix:", *(f" {row.strip()}" for row in rows)]
        return "\n".join([*lines, ""])

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Evaluation of {self.scheme} on {self._setup.data.name}: {self._headline()}>"

    def _repr_html_(self) -> str:
        tables = {
            "Confusion matrix": self.confusion,
            "By class": self.by_class,
            "Summary": self.summary.filter(regex="^(?!weighted_)").to_frame("value"),
        }
        title = f"{self.scheme} on {self._setup.data.name}"
        lines = [*self.printout.doubts, f"Weka {self.weka}, {self.test_mode}: {self._headline()}."]
        return notebook.display(title, lines, tables)

    def _headline(self) -> str:
        if self.confusion is None:
            return f"correlation {self.summary['correlation']:.4f}"
        return f"{self.summary['percent_correct']:.2f}% correct"


def _predictions(setup: Setup, answers: Answers) -> pd.DataFrame:
    rows, target = np.concatenate(setup.tests), setup.scored.table.header.target
    columns = {
        "fold": np.repeat(np.arange(len(setup.tests)) + 1, list(map(len, setup.tests))),
        "actual": target.decode(setup.scored.numbers[rows]),
        "predicted": target.decode(answers.predicted),
    }
    if answers.probabilities is not None:
        names = (f"probability_{label}" for label in target.labels)
        columns |= dict(zip(names, answers.probabilities.T, strict=True))
    source = setup.source
    carried = source.frame[list(source.identifiers)].iloc[rows]
    return making_room(carried, columns).assign(**columns).sort_index()


def _numbers(values: "pd.Series[Any]") -> dict[str, Any]:
    pairs = zip(values.index, values.tolist(), strict=True)
    return {name: value if np.isfinite(value) else None for name, value in pairs}
