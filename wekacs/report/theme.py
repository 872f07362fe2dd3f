"""One look for every figure, and one colour and marker for each technique."""

import contextlib
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import matplotlib.style

INK = "#1c1c1c"
GREY = "#8a8a8a"
WIDTH = 6.8  # inches: the text block of a two-column paper

# From the colour-blind safe palettes of Okabe and Ito and of Paul Tol. The markers differ too,
# so that a figure survives printing in grey.
_TECHNIQUES = {
    "none": ("#666666", "o"),
    "weighting": ("#0072b2", "s"),
    "balanced": ("#56b4e9", "D"),
    "threshold": ("#009e73", "^"),
    "rus": ("#d55e00", "v"),
    "metacost": ("#e69f00", "P"),
    "adac2": ("#cc79a7", "X"),
    "csb2": ("#332288", "<"),
    "adacost": ("#999933", ">"),
    "adacost-signed": ("#882255", "p"),
}
_SPELLINGS = {"weighting+balanced": "balanced"}
_OPTION_MARKS = {"confidence": 0.6, "cost-start": 2, "least-cost": 7, "uniform-start": 12}
_POLICY_DASHES = {"inspect everything": (0, (5, 2)), "inspect nothing": (0, (1, 1.5))}

_SETTINGS = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Helvetica Neue", "Helvetica", "Arial"],
    "font.size": 8,
    # A name with dollar signs in it is a name, not a formula.
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 4,
    "figure.labelsize": 8,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.2,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "wekacs",
} | {
    f"{axis}tick.{name}": value
    for axis in "xy"
    for name, value in {
        "color": GREY,
        "labelcolor": INK,
        "labelsize": 7.5,
        "major.size": 2.5,
        "major.width": 0.6,
    }.items()
}


@contextlib.contextmanager
def themed() -> Iterator[None]:
    """The report's settings in place of the user's own. Decorate what draws with `@themed()`."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        # SVG keeps text as text, so the browser finds a font for letters that matplotlib's lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def style(technique: str, **changes: Any) -> dict[str, Any]:
    """Arguments for `Axes.plot`. A variant has its technique's colour, and is dashed."""
    return _look(technique) | changes


def _look(technique: str) -> dict[str, Any]:
    if technique in _POLICY_DASHES:
        return {"color": INK, "linestyle": _POLICY_DASHES[technique], "linewidth": 1, "marker": ""}
    base, *options = _SPELLINGS.get(technique, technique).split("+")
    spare = list(_TECHNIQUES.values())[zlib.crc32(base.encode()) % len(_TECHNIQUES)][0]
    colour, marker = _TECHNIQUES.get(base, (spare, "h"))
    look = {"color": colour, "marker": marker}
    if not options:
        return look | {"linestyle": "-", "markeredgewidth": 0.4}
    # A dash, then a mark for each option that is not `balanced`.
    dashes = [4.0, 1.5]
    for option in sorted(set(options) - {"balanced"}):
        dashes += [_OPTION_MARKS.get(option, 1), 1.5]
    fill = "white" if "balanced" in options else colour
    return look | {"linestyle": (0, tuple(dashes)), "markerfacecolor": fill}


def swatch(name: str) -> str:
    """The CSS that colours a technique's dot in a table, or none for any other name."""
    if name.partition("+")[0] not in _TECHNIQUES:
        return ""
    look = style(name)
    return f"border-color:{look['color']};background:{look.get('markerfacecolor', look['color'])}"
