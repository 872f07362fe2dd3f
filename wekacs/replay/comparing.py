"""Each figure of a paste against that of an evaluation."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from wekacs.explorer import Evaluation
from wekacs.replay.cleaning import squeezed
from wekacs.replay.figures import ALWAYS_PRINTED, Figures, figures_in
from wekacs.replay.model_text import compare_models
from wekacs.replay.paste import Run
from wekacs.replay.pasted_costs import priced
from wekacs.replay.predictions import compare_predictions

SUMMARY, DETAILS, MATRIX = "summary", "class details", "confusion matrix"
MODEL, PREDICTIONS = "model", "predictions"


class Difference(NamedTuple):
    part: str
    name: str
    pasted: str
    ours: str


@dataclass
class Comparison:
    # By part: figures, or lines of the model or the predictions.
    compared: Counter[str] = field(default_factory=Counter)
    differences: list[Difference] = field(default_factory=list)
    is_whole_model: bool = False
    # Figures that this Weka does not print.
    lacking: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @property
    def agrees(self) -> bool:
        return bool(self.compared) and not self.differences

    def add(self, part: str, name: str, pasted: str, ours: str | None) -> None:
        if ours is None:
            self.lacking.append(name)
            return
        self.compared[part] += 1
        if _value(pasted) != _value(ours):
            self.differences.append(Difference(part, name, pasted, ours))


def compare(run: Run, result: Evaluation) -> Comparison:
    pasted, comparison = run.figures, Comparison(unread=list(run.figures.unread))
    ours = _figures_of(result.to_text())
    ours.summary = priced(run, result) | _figures_of(result.printout.summary_with_entropy).summary
    _matrix(comparison, pasted, ours)
    for name, figure in pasted.summary.items():
        absent = "none" if name.startswith(ALWAYS_PRINTED) else None
        comparison.add(SUMMARY, name, figure, ours.summary.get(name, absent))
    rows = {squeezed(label): row for label, row in ours.details.items()}
    for label, row in pasted.details.items():
        for column, figure in row.items():
            own = rows.get(squeezed(label), {}).get(column)
            comparison.add(DETAILS, f"{column} of {label}", figure, own)
    if run.model:
        model = compare_models(run.model, result.model_text, run.is_model_framed)
        _add_lines(comparison, MODEL, model.agreeing, model.differing, model.strays)
        comparison.is_whole_model = model.is_whole
    if run.predictions:
        _add_lines(comparison, PREDICTIONS, *compare_predictions(run.predictions, result))
    return comparison


def _figures_of(text: str) -> Figures:
    return figures_in([" ".join(line.split()) for line in text.splitlines() if line.strip()])


def _matrix(comparison: Comparison, pasted: Figures, ours: Figures) -> None:
    places = {squeezed(label): at for at, label in enumerate(ours.matrix)}
    rows = list(ours.matrix.values())
    # Rows that were cut out take the names of their columns along.
    labels = pasted.labels if len(pasted.labels) == len(rows) else list(ours.matrix)
    for actual, cells in pasted.matrix.items():
        if len(cells) != len(labels) or squeezed(actual) not in places:
            comparison.unread.append(f"{' '.join(cells)} | {actual}")
            continue
        for predicted, cell in zip(labels, cells, strict=True):
            own = rows[places[squeezed(actual)]][places[squeezed(predicted)]]
            comparison.add(MATRIX, f"{actual} classified as {predicted}", cell, own)


def _add_lines(
    comparison: Comparison,
    part: str,
    agreeing: int,
    differing: list[tuple[str, str]],
    unread: list[str],
) -> None:
    if agreeing or differing:
        comparison.compared[part] = agreeing + len(differing)
    comparison.differences += [Difference(part, "", *pair) for pair in differing]
    comparison.unread += unread


def _value(printed: str) -> float | str:
    """Weka rounds each figure to fixed places and may drop its last zeros: 0.79 is 0.790."""
    if printed in ("?", "NaN", "\ufffd"):
        return "undefined"
    try:
        return float(printed.replace(",", ".").replace("\u221e", "inf"))
    except ValueError:
        return printed
