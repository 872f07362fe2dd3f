"""Pointing out text that a learner made for text would silently pass over."""

from collections.abc import Iterator

import pandas as pd

from wekacs.base.errors import ColumnWarning, warn
from wekacs.base.option_names import option
from wekacs.bridge.schemes import Scheme
from wekacs.data import Dataset, kind_of
from wekacs.data.identifiers import identifies_rows
from wekacs.learners.learner import Learner
from wekacs.learners.stock import WekaLearner

_MAKES_WORDS = "StringToWordVector"


def warn_of_unread_text(learner: Learner, data: Dataset) -> None:
    if isinstance(learner, WekaLearner) and _needs_strings(learner.scheme):
        _warn_of_columns(learner.scheme, data)


def warn_of_unread_words(scheme: Scheme, given: Dataset | pd.DataFrame) -> None:
    """For a filter on its own. Only one that makes words should be given more text."""
    if _MAKES_WORDS not in str(scheme) or not _needs_strings(scheme):
        return
    if isinstance(given, Dataset):
        _warn_of_columns(scheme, given)
    elif not _has_text(given):
        _warn_of_no_text()


def _warn_of_no_text() -> None:
    warn(
        ColumnWarning,
        f"{_MAKES_WORDS} gets no text, so it does nothing. If reading took a column of text for an "
        f"identifier or for labels, name it with {option('text')}.",
    )


def _needs_strings(scheme: Scheme) -> bool:
    """Weka's text filters take only string columns, and say nothing where there are none."""
    return scheme.reads_text() and "NominalToString" not in str(scheme)


def _has_text(X: pd.DataFrame) -> bool:
    return any(kind_of(column) == "string" for _, column in X.items())


def _warn_of_columns(scheme: Scheme, data: Dataset) -> None:
    has_text = _has_text(data.X)
    unread = list(_unread(data, has_text))
    for name in unread:
        warn(
            ColumnWarning,
            f"{data.name}: the learner is made for text, but does not get column {name!r} as "
            f"text. To learn from its words, add {option('text', name)}.",
        )
    # Data made from a plain X no longer has the column that reading set aside.
    if not unread and not has_text and _MAKES_WORDS in str(scheme):
        _warn_of_no_text()


def _unread(data: Dataset, has_text: bool) -> Iterator[str]:
    for name, column in data.frame.drop(columns=data.target).items():
        is_read = kind_of(column) == "string" and name not in data.identifiers
        if is_read or kind_of(column) not in ("string", "nominal") or not identifies_rows(column):
            continue
        # Beside text that is read, one word a row is a name, such as a file's.
        if not has_text or column.dropna().astype(str).str.contains(" ").mean() > 0.5:
            yield str(name)
