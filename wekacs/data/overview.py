"""A Dataset as a notebook shows it."""

import pandas as pd

from wekacs.data.kinds import kind_of, number_text
from wekacs.data.roles import Roles
from wekacs.documents import notebook

_MOST_LABELS = 5


def overview(
    name: str, frame: pd.DataFrame, roles: Roles, classes: pd.Series | None, lines: list[str]
) -> str:
    """With no `classes`, the target is a number to predict."""
    sizes = None if classes is None else classes.value_counts(sort=False).to_frame("rows")
    tables = {"Classes": sizes, "Columns": _columns(frame, roles), "First rows": frame.head()}
    title = f"{name}: {frame.shape[0]:,} rows, {frame.shape[1]:,} columns"
    return notebook.display(title, lines, tables)


def _columns(frame: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    parts = {roles.target.name: "class", **dict.fromkeys(roles.carried, "carried along")}
    described = [
        (kind_of(column), parts.get(str(name), "learned from"), column.isna().sum(), _span(column))
        for name, column in frame.items()
    ]
    return pd.DataFrame(described, frame.columns, ["kind", "role", "missing", "values"])


def _span(column: pd.Series) -> str:
    kind = kind_of(column)
    if kind == "nominal" and len(column.cat.categories) <= _MOST_LABELS:
        return ", ".join(column.cat.categories)
    if kind in ("nominal", "string") or column.isna().all():
        return f"{column.nunique():,} different"
    ends = column.min(), column.max()
    return " to ".join(str(end) if kind == "date" else number_text(float(end)) for end in ends)
