"""The class column: its labels, and which of them is the positive one."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.data.kinds import Floats, as_nominal, kind_of, label_text, nominal_column, number_text
from wekacs.errors import DataError, UsageError, unknown_name

COUNT_LABELS = ("nfp", "fp")
_PLAINLY_POSITIVE = {"true", "yes", "y", "fp", "pos", "positive", "buggy", "defective"}
_MANY_CLASSES = 20
_NAME_ANOTHER = "Name the class column with --target (target= in Python)"


def class_column(column: pd.Series, numbers: Floats | None = None) -> pd.Series:
    """`column` as a class. `numbers` lists a numeric column's values in label order."""
    kind = kind_of(column)
    if kind == "date":
        raise DataError(f"Column {column.name!r} holds dates, not classes. {_NAME_ANOTHER}.")
    if kind == "numeric":
        return pd.Series(_numbered_classes(column, numbers), column.index, name=column.name)
    labels = column if kind == "nominal" else as_nominal(column)
    if _MANY_CLASSES < len(labels) == labels.nunique():
        raise DataError(
            f"Column {column.name!r} has another value in every row, so it cannot be the class. "
            f"{_NAME_ANOTHER}."
        )
    return labels


def _numbered_classes(column: pd.Series, numbers: Floats | None) -> pd.Categorical:
    values = column.to_numpy(np.float64)
    present = np.unique(values[~np.isnan(values)])
    known = present if numbers is None else pd.unique(np.concatenate([numbers, present]))
    fractions = known[~np.isfinite(known) | (known != np.floor(known))]
    if len(fractions):
        raise DataError(
            f"Column {column.name!r} holds numbers such as {number_text(float(fractions[0]))}, "
            f"which are neither classes nor a count of defects. {_NAME_ANOTHER}."
        )
    if len(known) and known.min() == 0:
        return nominal_column(np.where(np.isnan(values), -1, values > 0), COUNT_LABELS)
    if len(known) > _MANY_CLASSES:
        raise DataError(
            f"Column {column.name!r} holds {len(known)} different numbers, and they are not a "
            f"count of defects, which starts at 0. {_NAME_ANOTHER}, or make each number a class "
            "with --nominal."
        )
    return nominal_column(pd.Index(known).get_indexer(pd.Index(values)), map(label_text, known))


def case_variants(column: pd.Series) -> list[list[str]]:
    """Each group of a class's labels that differ only in how they were typed, commonest first."""
    if kind_of(column) != "nominal":
        return []
    groups: dict[str, list[str]] = {}
    for label in column.value_counts(sort=False).sort_values(ascending=False, kind="stable").index:
        plain = unicodedata.normalize("NFKC", label).strip().casefold().removesuffix(".")
        groups.setdefault(plain, []).append(label)
    if len(groups) > _MANY_CLASSES:
        return []
    return [group for group in groups.values() if len(group) > 1]


def merge_case_variants(column: pd.Series, variants: list[list[str]]) -> pd.Categorical:
    """`column` with each group of `variants` spelt as its first."""
    usual = {label: group[0] for group in variants for label in group}
    spelt = [usual.get(label, label) for label in column.cat.categories]
    positions, labels = pd.factorize(pd.Index(spelt))
    return nominal_column(np.append(positions, -1)[column.cat.codes], labels)


def choose_positive(
    labels: Sequence[object] | pd.Index, class_weights: npt.ArrayLike, named: object = None
) -> int:
    """The position of the positive class: the one named, one that says so, or the rarer."""
    return explain_positive(labels, class_weights, named)[0]


def explain_positive(
    labels: Sequence[object] | pd.Index, class_weights: npt.ArrayLike, named: object = None
) -> tuple[int, str]:
    """`choose_positive`, and its reason in words that can follow the label in brackets."""
    texts = [label_text(label) for label in labels]
    if named is not None:
        return _find_label(texts, label_text(named)), "as named"
    listed = ", ".join(texts[:_MANY_CLASSES])
    if len(texts) < 2:
        raise DataError(f"The data has only one class ({listed or 'none'}); two are needed.")
    if len(texts) > 2:
        raise UsageError(
            f"There are {len(texts)} classes ({listed}). "
            "Name the positive one with --positive (pos_label= in Python)."
        )
    plain = [index for index in (0, 1) if _says_positive(texts[index], texts[1 - index])]
    if len(plain) == 1:
        return plain[0], "its label says so"
    first, second = np.asarray(class_weights, dtype=np.float64)
    if first == second:
        raise UsageError(
            f"The classes {texts[0]!r} and {texts[1]!r} are equally common and neither label says "
            "that it is the positive one. Name it with --positive (pos_label= in Python)."
        )
    return int(second < first), "the rarer class"


def _says_positive(label: str, other: str) -> bool:
    if label.strip().casefold() in _PLAINLY_POSITIVE:
        return True
    return _as_number(label) == 1 and _as_number(other) in (0, -1)


def _as_number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _find_label(texts: list[str], name: str) -> int:
    if name in texts:
        return texts.index(name)
    number = _as_number(name)
    if tuple(texts) == COUNT_LABELS and number in (0, 1):
        # A column of 0 and 1 is read as a count, but its owner still knows it by those numbers.
        return int(number == 1)
    same = [
        at for at, text in enumerate(texts) if number is not None and _as_number(text) == number
    ]
    if len(same) == 1:
        return same[0]
    raise unknown_name("class label", name, texts)
