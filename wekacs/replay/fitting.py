"""Whether a table is the one that a paste was made from, and which column was its class."""

import itertools
import math

import pandas as pd

from wekacs.base.errors import DataError
from wekacs.base.words import first_few
from wekacs.data import Dataset, as_nominal, kind_of
from wekacs.data.formats.text import shown
from wekacs.replay.cleaning import squeezed
from wekacs.replay.paste import Run

_MOST_LABELS_SHOWN = 6
_ROUNDING_OF_WEIGHTS = 0.001
# The spread that a paste implies is that of its test rows, so it only comes near the column's.
_FARTHEST_SPREAD = math.log(1.5)


class OtherDataError(DataError):
    """The data has other rows, columns or labels than the paste."""


def columns_of(data: Dataset) -> list[str]:
    return [str(name) for name in data.frame.columns if name not in data.identifiers]


def check_shape(run: Run, data: Dataset, name: str) -> None:
    names, faults = columns_of(data), []
    if run.rows not in (None, len(data)):
        faults.append(f"it has {len(data):,} rows, and the paste {run.rows:,}")
    if run.column_count not in (None, len(names)):
        faults.append(f"it has {len(names):,} columns, and the paste {run.column_count:,}")
    elif run.columns:
        for number, own, pasted in zip(itertools.count(1), names, run.columns):
            if _plain(own) != _plain(pasted):
                faults.append(f"column {number} is {shown(own)}, and the paste's {shown(pasted)}")
                break
    if faults:
        raise OtherDataError(f"{name} is not the data of the paste: {'; '.join(faults)}.")


def check_test_rows(run: Run, test: Dataset, name: str) -> None:
    """Unless a filter may have taken rows out. A total that the paste itself belies is no proof."""
    counts = {
        label.split()[0]: pd.to_numeric(figure.replace(",", "."), errors="coerce")
        for label, figure in run.figures.summary.items()
        if label.endswith("Instances")
    }
    if "Total" not in counts or ".instance." in run.relation:
        return
    sizes = [counts["Total"]]
    if {"Correctly", "Incorrectly"} <= counts.keys():
        sizes.append(counts["Correctly"] + counts["Incorrectly"] + counts.get("UnClassified", 0))
    sizes = [size + counts.get("Ignored", 0) for size in sizes]
    if all(abs(size - test.weights.sum()) > _ROUNDING_OF_WEIGHTS for size in sizes):
        raise OtherDataError(
            f"{name} is not the test set of the paste: it has {test.weights.sum():,.10g} rows, "
            f"and the paste {sizes[0]:,.10g}."
        )


def no_class(run: Run, data: Dataset, name: str) -> OtherDataError:
    labels, column = _some(run.figures.labels), data.frame[data.target]
    what = "numbers" if run.is_regression else f"the labels {labels}" if labels else "labels"
    said = f"{name} is not the data of the paste: it has no class of {what}."
    if labels and kind_of(column) == "nominal":
        said += f" Its column {shown(data.target)} has {_some(column.cat.categories.tolist())}."
    return OtherDataError(said)


def _some(labels: list[str]) -> str:
    return first_few([shown(label) for label in labels], _MOST_LABELS_SHOWN)


def likely_classes(run: Run, data: Dataset) -> list[str]:
    """The columns that the paste's figures allow as its class, the likeliest first."""
    columns = columns_of(data)
    names = list(dict.fromkeys([data.target, columns[0], *reversed(columns)]))
    if run.is_regression is None:
        return [name for name in names if kind_of(data.frame[name]) != "string"]
    if run.is_regression:
        numeric = [name for name in names if kind_of(data.frame[name]) in ("numeric", "date")]
        return _by_spread(run, data, numeric)
    fitting = [name for name in names if has_labels(run, data, name)]
    sizes = sorted(
        round(sum(float(cell.replace(",", ".")) for cell in row if cell[-1].isdigit()))
        for row in run.figures.matrix.values()
    )
    counted = [name for name in fitting if sorted(data.frame[name].value_counts()) == sizes]
    return counted or fitting


def has_labels(run: Run, data: Dataset, name: str) -> bool:
    """Whether the column has the paste's labels. A class of numbers may become labels."""
    column, pasted = data.frame[name], set(map(squeezed, run.figures.labels))
    if kind_of(column) != "nominal" and (name != data.target or not pasted):
        return False
    width = max(map(len, run.figures.matrix.values()), default=None)
    return any(
        pasted <= set(map(squeezed, labels)) and width in (None, len(labels))
        for labels in _spellings(data, name)
    )


def is_count(run: Run, data: Dataset) -> bool:
    """Whether the paste's labels are not the class's own numbers, but what a count becomes."""
    own = next(iter(_spellings(data, data.target)))
    return not set(run.figures.labels) <= set(own)


def _spellings(data: Dataset, name: str) -> list[list[str]]:
    spellings = [as_nominal(data.frame[name]).cat.categories.tolist()]
    if kind_of(data.frame[name]) == "numeric":
        try:
            spellings.append(data.y.cat.categories.tolist())
        except DataError:
            return spellings
    return spellings


def _by_spread(run: Run, data: Dataset, names: list[str]) -> list[str]:
    """A model's formula names the class. The two squared errors give its standard deviation."""
    heads = {squeezed(line) for line in run.model}
    if named := [name for name in names if f"{squeezed(name)}=" in heads]:
        return named
    error, relative = (
        pd.to_numeric(run.figures.summary.get(name, "").replace(",", "."), errors="coerce")
        for name in ("Root mean squared error", "Root relative squared error")
    )
    if not (0 < error < math.inf and 0 < relative < math.inf):
        return names

    def distance(name: str) -> float:
        column = data.frame[name]
        spread = column.std() if kind_of(column) == "numeric" else 0
        return abs(math.log(100 * error / relative / spread)) if spread > 0 else math.inf

    near = [name for name in names if distance(name) < _FARTHEST_SPREAD]
    return list(dict.fromkeys([*sorted(near, key=distance), *names[:1]]))


def _plain(name: str) -> str:
    # Weka's CSV loader keeps a byte order mark in the first name, and the quotes of a spaced one.
    return squeezed(name).removeprefix("ï»¿").strip("'\"")
