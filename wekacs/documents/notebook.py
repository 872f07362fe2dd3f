"""What a notebook shows of an object: a title, a few sentences, and the start of its tables."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from wekacs.documents.blocks import Block, ColumnKind, Paragraph, TableBlock, TableColumn
from wekacs.documents.user_text import printable

_MOST_ROWS = 30
_MOST_COLUMNS = 25


def display(
    title: str,
    parts: Iterable[str | Block],
    frames: Mapping[str, pd.DataFrame | None] | None = None,
) -> str:
    """Each string is a paragraph. `frames` are by caption."""
    from wekacs.documents.html import as_fragment  # Only a notebook needs Jinja for this.

    blocks = [
        Paragraph(title, tone="answer"),
        *(Paragraph(part) if isinstance(part, str) else part for part in parts),
        *(_preview(name, frame) for name, frame in (frames or {}).items() if frame is not None),
    ]
    # Jupyter would take the text between two dollar signs for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{as_fragment(blocks)}</div>'


def _preview(caption: str, frame: pd.DataFrame) -> TableBlock:
    shown = frame.iloc[:_MOST_ROWS, :_MOST_COLUMNS]
    for noun, some, every in zip(("rows", "columns"), shown.shape, frame.shape, strict=True):
        caption += f", the first {some} of {every:,} {noun}" if some < every else ""
    corner = " \\ ".join(str(axis.name) for axis in frame.axes if axis.name is not None)
    columns = [TableColumn(corner, list(map(printable, shown.index)), bold=[True] * len(shown))]
    for name, values in shown.items():
        kind: ColumnKind = "number" if values.dtype.kind in "iuf" else "text"
        columns.append(TableColumn(printable(name), list(map(_cell, values)), kind))
    return TableBlock(columns, caption=caption)


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return printable(value)
    return f"{value:.4g}" if abs(value) < 1 else f"{value:.4f}".rstrip("0").rstrip(".")
