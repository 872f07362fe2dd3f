"""A table as LaTeX, to be put into a paper."""

import re

from wekacs.documents.blocks import TableBlock, TableColumn
from wekacs.documents.user_text import rendered

_ROWS_ON_A_PAGE = 45
_ESCAPES = str.maketrans(
    {special: f"\\{special}" for special in "&%$#_{}"}
    # After a row's closing \\, LaTeX would read [ or * as that command's argument.
    | {special: f"{{{special}}}" for special in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def as_latex(table: TableBlock) -> str:
    head, *body = (
        " & ".join(row) + r" \\" for row in zip(*map(_cells, table.columns), strict=True)
    )
    layout = "".join("r" if column.kind == "number" else "l" for column in table.columns)
    title = rf"\caption{{{_text(table.caption)}}}\label{{tab:{table.name}}}"
    top = [r"\toprule", head, r"\midrule"]
    small = [r"\scriptsize\setlength{\tabcolsep}{3pt}"] if table.is_wide else []
    if len(body) > _ROWS_ON_A_PAGE:
        lines = [
            "% Needs the booktabs and longtable packages.",
            r"\begingroup",
            *small,
            rf"\begin{{longtable}}{{{layout}}}",
        ]
        lines += [title + r" \\", *top, r"\endfirsthead", *top, r"\endhead"]
        lines += [*body, r"\bottomrule", r"\end{longtable}", r"\endgroup"]
    else:
        lines = ["% Needs the booktabs package.", r"\begin{table}", r"\centering", title]
        lines += [*small, rf"\begin{{tabular}}{{{layout}}}", *top, *body, r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{table}"]
    return "\n".join([*lines, ""])


def _cells(column: TableColumn) -> list[str]:
    """The heading, and then each cell."""
    cells = list(map(_text, column.cells))
    if column.kind == "number":
        cells = [re.sub(r"^-(?=\d)", "$-$", cell) for cell in cells]
    marked = (
        rf"\textbf{{{cell}}}" if column.is_bold(at) else cell for at, cell in enumerate(cells)
    )
    return [_text(column.heading), *marked]


def _text(text: str) -> str:
    return rendered(text, _escaped, lambda code: rf"\texttt{{{_escaped(code)}}}")


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)
