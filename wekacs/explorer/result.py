"""What an evaluation gives: Weka's text, and the same as numbers and tables."""

import functools
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekacs.bridge.jvm import weka_version
from wekacs.bridge.scoring import Scoring
from wekacs.bridge.transfer import instances_of
from wekacs.costs import CostMatrix, positive_class
from wekacs.data import notebook
from wekacs.data.checks import Finding, headline
from wekacs.data.identifiers import making_room
from wekacs.data.kinds import Floats
from wekacs.data.sample import Sample
from wekacs.errors import UsageError
from wekacs.explorer.modes import Mode
from wekacs.explorer.runs import Outcome, Parts, Run
from wekacs.explorer.tables import Tables

# From this many on, the Explorer leaves their names out.
_MANY_COLUMNS = 100


class Setup(NamedTuple):
    """`run` trains on parts of `data`, and predicts parts of `scored`. `matrix` prices errors."""

    scheme: str
    tables: Tables
    data: Sample
    scored: Sample
    mode: Mode
    parts: Parts
    run: Run
    matrix: Floats | None
    findings: Sequence[Finding]


class Evaluation:
    """One learner's results on one data set. Get one from `wekacs.evaluate`.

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

    def __init__(self, setup: Setup, scoring: Scoring, outcome: Outcome) -> None:
        scheme, tables, data, scored, mode, parts, run, matrix, findings = setup
        header = data.table.header
        self.scheme, self.weka, self.test_mode = scheme, weka_version(), mode.describe(scored)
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
        self.predictions = _predictions(tables, scored, parts, outcome)
        self._text = f"=== {mode.heading(data)} ===\n{scoring.text()}"
        self._summary_with_entropy = scoring.summary_text(with_entropy=True)
        self._dataset, self._data, self._scored, self._run = tables.data, data, scored, run
        self._order = np.concatenate([test for _, test in parts])
        self._matrix, self._probabilities = matrix, outcome.probabilities
        self._doubts = headline(findings)
        self._model = None if mode.holds_rows_out else outcome.last_model

    @functools.cached_property
    def model_text(self) -> str:
        """The model of all the rows, in Weka's words. It is trained when this is first read."""
        if self._model is None:
            return self._run.describe(self._run.fit(self._data, self._data.table.all_rows))
        return self._run.describe(self._model)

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
        weights = self._data.labelled().class_weights()
        labels = self._data.table.header.target.labels
        if label is None and len(labels) > 2:
            raise UsageError(f"Name the curve's class, as in threshold_curve({labels[0]!r}).")
        at = positive_class(labels, weights, label).at
        scored = instances_of(self._scored.take(self._order))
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
        if self._matrix is not None:
            rows = str(CostMatrix(self._matrix)).strip("[]").split(";")
            lines += ["Evaluation cost matrix:", *(f" {row.strip()}" for row in rows)]
        return "\n".join([*lines, ""])

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Evaluation of {self.scheme} on {self._dataset.name}: {self._headline()}>"

    def _repr_html_(self) -> str:
        tables = {
            "Confusion matrix": self.confusion,
            "By class": self.by_class,
            "Summary": self.summary.filter(regex="^(?!weighted_)").to_frame("value"),
        }
        title = f"{self.scheme} on {self._dataset.name}"
        lines = [*self._doubts, f"Weka {self.weka}, {self.test_mode}: {self._headline()}."]
        return notebook.display(title, lines, tables)

    def _headline(self) -> str:
        if self.confusion is None:
            return f"correlation {self.summary['correlation']:.4f}"
        return f"{self.summary['percent_correct']:.2f}% correct"


def _predictions(tables: Tables, scored: Sample, parts: Parts, outcome: Outcome) -> pd.DataFrame:
    rows, target = np.concatenate([test for _, test in parts]), scored.table.header.target
    columns = {
        "fold": np.repeat(np.arange(len(parts)) + 1, [len(test) for _, test in parts]),
        "actual": target.decode(scored.numbers[rows]),
        "predicted": target.decode(outcome.predicted),
    }
    if outcome.probabilities is not None:
        names = (f"probability_{label}" for label in target.labels)
        columns |= dict(zip(names, outcome.probabilities.T, strict=True))
    source = tables.data if tables.test is None else tables.test
    carried = source.frame[list(source.identifiers)].iloc[rows]
    return making_room(carried, columns).assign(**columns).sort_index()


def _numbers(values: "pd.Series[Any]") -> dict[str, Any]:
    pairs = zip(values.index, values.tolist(), strict=True)
    return {name: value if np.isfinite(value) else None for name, value in pairs}
