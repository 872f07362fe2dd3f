"""The lines of `wekacs data info`."""

from collections import Counter

from wekacs.base.errors import DataError, WekacsError
from wekacs.base.option_names import option
from wekacs.base.words import first_few
from wekacs.costs import positive_class
from wekacs.data import describe_roles
from wekacs.data.dataset import Dataset
from wekacs.data.kinds import kind_of_dtype
from wekacs.data.quality import conflicting_rows, constant_columns, duplicate_rows
from wekacs.documents.user_text import printable

_MOST_LISTED = 20
# Of more classes than can be listed, only the commonest are shown.
_COMMONEST = 5
_LONGEST_LABEL = 60


def summarise(data: Dataset, positive: str | None = None) -> list[str]:
    kinds = Counter(map(kind_of_dtype, data.X.dtypes))
    by_kind = [f"{count} {kind}" for kind, count in kinds.items()]
    lines = [
        f"Data set: {data.name}",
        f"Rows: {len(data)}",
        f"Columns learned from: {_counted(by_kind, kinds.total())}",
    ]
    if (data.weights != 1).any():
        lines.append(f"Total row weight: {data.weights.sum():g}")
    *roles, class_column = describe_roles(data)
    lines.append(class_column)
    try:
        lines += _class_balance(data, positive)
    except DataError as error:
        lines.append(f"No class. {error}")
    missing = {name: count for name, column in data.frame.items() if (count := column.isna().sum())}
    constant = constant_columns(data)
    by_column = [f"{count} in {name}" for name, count in missing.items()]
    lines += [
        f"Missing values: {_counted(by_column, sum(missing.values()))}",
        f"Constant columns: {_counted(constant, len(constant))}",
    ]
    duplicates, conflicts = duplicate_rows(data).sum(), conflicting_rows(data).sum()
    lines += [
        f"Duplicate rows: {duplicates}",
        f"Conflicting rows (equal metrics, different labels): {conflicts}",
    ]
    if duplicates or conflicts:
        lines.append(
            "Such rows put a test row's metrics into the training folds. "
            f"{option('drop_duplicates')} and {option('drop_conflicts')} leave them out."
        )
    return lines + roles


def _class_balance(data: Dataset, positive: str | None) -> list[str]:
    y = data.y
    counts = y.value_counts(sort=False)
    listed = counts.nlargest(_COMMONEST) if len(counts) > _MOST_LISTED else counts
    lines = [f"  {_short(label)}: {n} ({n / max(y.count(), 1):.1%})" for label, n in listed.items()]
    if len(listed) < len(counts):
        lines.append(f"  and {len(counts) - len(listed):,} more labels")
        if positive is None:
            return lines
    weights = [data.weights[y == label].sum() for label in counts.index]
    try:
        at, reason = positive_class(counts.index, weights, positive)
    except WekacsError as error:
        if positive is not None:
            raise
        return [*lines, f"Positive class: none. {error}"]
    return [*lines, f"Positive class: {_short(counts.index[at])} ({reason})"]


def _short(label: object) -> str:
    return printable(" ".join(str(label).split()), _LONGEST_LABEL)


def _counted(items: list[str], total: int) -> str:
    return f"{total} ({first_few(items, _MOST_LISTED)})" if items else "0"
