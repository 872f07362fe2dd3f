"""The runs in a text that holds the Explorer's output."""

import itertools
import re
from dataclasses import dataclass, field
from typing import Any

from wekacs.base.errors import DataError
from wekacs.data.formats.text import shown
from wekacs.replay.cleaning import cleaned_runs, unwrapped
from wekacs.replay.figures import Figures, figures_in, is_number, starts_figures

_FIELD = re.compile(r"(Scheme|Relation|Instances|Attributes|Test mode|Evaluation cost matrix) ?: ?")
_MODEL = re.compile(r"=== Classifier model( \(full training set\))? ===")
_AFTER_MODEL = re.compile(
    r"Time taken to (build|test) model|=== (Summary|(Stratified c|C)ross-validation|Evaluation on"
    r"|Detailed Accuracy|Confusion Matrix|Predictions on|Classifier model for|Re-evaluation)"
)
_CLASS_NAME = re.compile(r"[A-Za-z_.][\w.$]*(?!\S)")
# The Explorer prints its working folder as the place where LibSVM would save its model.
_LIBSVM_FILE = re.compile(r' -model (\\*"[^"]*"|\S+)')
# A comment, words of another script, or a sentence: none is the rest of a broken line.
_REMARK = re.compile(r"//.*|[^\x00-\x7f]{3,}|[A-Z][a-z]*(,? [^\W\d_]+){3,}[.:]?")
_LONGEST_LINE = 100_000
# Lines from "Scheme:" to the next field, when a long scheme has been broken.
_LONGEST_HEAD = 50
# The Explorer's own settings, for a paste that has lost its "Test mode".
_MODE_BY_HEADING = {
    "ross-validation ===": "10-fold cross-validation",
    "on test split ===": "split 66% train",
    "on training set ===": "evaluate on training data",
    "on test set ===": "user supplied test set",
}


@dataclass
class Run:
    """One run as it was pasted. What was cut out is None or empty."""

    scheme: str
    relation: str
    rows: int | None
    column_count: int | None
    columns: list[str] | None
    # The arguments of `wekacs.evaluate` for the test mode, or none for a supplied test set.
    mode: dict[str, Any]
    is_mode_assumed: bool
    costs: list[list[float]] | None
    # Weka 3.6 puts no space after "Scheme:".
    is_tight: bool
    model: list[str] = field(default_factory=list)
    # Whether Weka's own lines stand before and after the model, so that nothing else is in it.
    is_model_framed: bool = False
    predictions: list[str] = field(default_factory=list)
    figures: Figures = field(default_factory=Figures)

    @property
    def is_regression(self) -> bool | None:
        if "Correlation coefficient" in self.figures.summary:
            return True
        has_classes = self.figures.labels or "Kappa statistic" in self.figures.summary
        return False if has_classes else None


def runs_in(text: str, name: str) -> list[list[str]]:
    """The lines of each run. One that a mail quotes again counts once."""
    runs: list[list[str]] = []
    for lines in cleaned_runs(text):
        # Some models, and other texts, have a line with "Scheme:" too.
        head = itertools.takewhile(lambda line: not line.startswith("==="), lines[1:_LONGEST_HEAD])
        if runs and _ends_in_model(runs[-1]) and not any("Test mode" in line for line in lines):
            runs[-1] += lines
        elif any(map(_FIELD.match, head)) or (
            "weka." in "".join(lines[:2]) and "Relation:" not in lines[0]
        ):
            runs.append(lines)
    if runs:
        return list(map(list, dict.fromkeys(map(tuple, runs))))
    if re.search(r"Scheme:\s*weka\..*Relation:", text[:_LONGEST_LINE]):
        why = "Its line breaks were lost. Copy it again from the Explorer"
    elif re.search(r"^\W{0,20}Evaluator:\s*weka\.", text, re.MULTILINE):
        why = "It is an attribute selection, and only the Classify tab's output is replayed"
    elif re.search(r"Classified\s+Instances|classified\s+as|Correlation\s+coefficient", text):
        why = 'It has results, but not the lines from "Scheme:" to "Test mode:" that say of what'
    else:
        why = 'Paste the output of the Explorer\'s Classify tab, from "=== Run information ===" on'
    raise DataError(f"{name} holds no run of Weka. {why}.")


def _ends_in_model(lines: list[str]) -> bool:
    is_over = any(_AFTER_MODEL.match(line) or starts_figures(line) for line in lines)
    return any(map(_MODEL.fullmatch, lines)) and not is_over


def read_run(lines: list[str]) -> Run:
    fields, body = _fields(lines)
    scheme = unwrapped(fields["Scheme"])
    if "weka.classifiers.functions.LibSVM" in scheme:
        scheme = _LIBSVM_FILE.sub("", scheme)
    # As `wekacs evaluate --technique` prints it.
    if scheme.split()[1:2] == ["over"]:
        raise DataError(
            f"{shown(scheme)} is a technique of wekacs's, and only a Weka class can be replayed. "
            "Run it again with `wekacs evaluate --technique`."
        )
    if not _CLASS_NAME.match(scheme):
        raise DataError(f"The paste's scheme {shown(scheme)} does not start with a class.")
    if scheme.startswith(("weka.clusterers.", "weka.associations.")):
        raise DataError(
            f"The paste is a run of {scheme.split()[0]}, and only the Classify tab's output is "
            "replayed."
        )
    count, *names = fields.get("Attributes") or [""]
    column_count = _count(count, "Attributes")
    stated = " ".join(fields.get("Test mode", []))
    run = Run(
        scheme,
        unwrapped(fields.get("Relation", [])),
        _count(" ".join(fields.get("Instances", [])), "Instances"),
        column_count,
        names if len(names) == column_count and "omitted]" not in names[0] else None,
        _mode(stated or _assumed_mode(body)),
        not stated,
        _costs(fields.get("Evaluation cost matrix")),
        lines[0].startswith("Scheme:weka"),
    )
    _read_results(run, body)
    return run


def _fields(lines: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The lines of each field of the run's information, and the lines after those."""
    fields: dict[str, list[str]] = {}
    name = ""
    for at, line in enumerate(lines):
        if len(line) > _LONGEST_LINE:
            raise DataError(f"A line of the paste is longer than {_LONGEST_LINE:,} characters.")
        if (start := _FIELD.match(line)) and start[1] not in fields:
            name = start[1]
            fields[name] = list(filter(None, [line[start.end() :]]))
        elif _REMARK.fullmatch(line) and (name != "Attributes" or line.startswith("//")):
            continue
        elif _goes_on(name, fields[name], line):
            fields[name].append(line)
        elif line.startswith("===") or not any(map(_FIELD.match, lines[at : at + 3])):
            return fields, lines[at:]
    return fields, []


def _goes_on(name: str, so_far: list[str], line: str) -> bool:
    if line.startswith("===") or starts_figures(line):
        return False
    if name == "Evaluation cost matrix":
        return all(map(is_number, line.split()))
    if name == "Test mode":
        return not so_far or bool(re.match(r"remainder|test$|\(?reading|incrementally", line))
    return name != "Instances" or not so_far


def _count(text: str, name: str) -> int | None:
    if not text:
        return None
    if not (digits := re.match(r"\d[\d,.]{0,14}(?!\S)", text)) or not digits[0].strip("0,."):
        raise DataError(f"The paste's line {name!r} has {shown(text)}, which is no count.")
    return int(re.sub(r"\D", "", digits[0]))


def _assumed_mode(body: list[str]) -> str:
    for line, (heading, mode) in itertools.product(body, _MODE_BY_HEADING.items()):
        if line.endswith(heading) and "Re-evaluation" not in line:
            return mode
    raise DataError('The paste has no line "Test mode:", which says how the model was tested.')


def _mode(text: str) -> dict[str, Any]:
    if folds := re.match(r"(\d{1,9}) ?\W ?fold", text):
        return {"folds": int(folds[1])}
    if split := re.match(r"split (\d{1,3}(?:[.,]\d+)?) ?%", text):
        percent = float(split[1].replace(",", "."))
        return {"split": int(percent) if percent.is_integer() else percent}
    if text.startswith("evaluate on training"):
        return {"on_training": True}
    if text.startswith("user supplied"):
        return {}
    raise DataError(f"The paste's test mode {shown(text)} is none of the Explorer's four.")


def _costs(lines: list[str] | None) -> list[list[float]] | None:
    if lines is None:
        return None
    cells = " ".join(lines).replace(",", ".").split()
    size = round(len(cells) ** 0.5)
    if size < 2 or size * size != len(cells) or not all(cell[-1].isdigit() for cell in cells):
        raise DataError("The paste's evaluation cost matrix is not a square of numbers.")
    return [[float(cell) for cell in cells[at : at + size]] for at in range(0, len(cells), size)]


def _read_results(run: Run, body: list[str]) -> None:
    start = next((at + 1 for at, line in enumerate(body) if _MODEL.fullmatch(line)), 0)
    ends = [at for at in range(start, len(body)) if _AFTER_MODEL.match(body[at])]
    if not (start and ends and body[ends[0]].startswith("Time taken")):
        # A model may hold an evaluation of its own, so this is only for want of its last line.
        ends += [at for at in range(start, len(body)) if starts_figures(body[at])]
    end = min(ends, default=len(body))
    run.model, run.is_model_framed = body[start:end], bool(start and ends)
    results = list(itertools.takewhile(lambda line: "=== Run information" not in line, body[end:]))
    first = next((at + 1 for at, line in enumerate(results) if "=== Predictions on" in line), 0)
    if first:
        listed = itertools.takewhile(lambda line: not line.startswith("==="), results[first:])
        run.predictions = list(itertools.takewhile(lambda line: not starts_figures(line), listed))
        del results[first : first + len(run.predictions)]
    again = next((at for at, line in enumerate(results) if "=== Re-evaluation" in line), None)
    run.figures = figures_in(results[:again])
    if again is not None:
        run.figures.unread += filter(re.compile(r"\d").search, results[again:])
