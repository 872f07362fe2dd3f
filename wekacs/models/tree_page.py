"""A single tree as HTML for a notebook. It needs no script and no Graphviz."""

from collections import Counter
from collections.abc import Iterator
from html import escape

import numpy as np

from wekacs.bridge.tree_nodes import Condition, Leaf, is_tree
from wekacs.data.kinds import Floats
from wekacs.models.fitted_model import Fitted
from wekacs.models.rules import condition_text, leaf_predictions, single_model, tree_leaves

_MOST_LINES = 200
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999")
_LEFT = 'style="text-align:left;white-space:pre"'

_Path = tuple[Condition, ...]


def tree_page(fitted: Fitted, title: str) -> str | None:
    """None unless the model is a single tree."""
    model = single_model(fitted)
    if model is None or not is_tree(model.specimen):
        return None
    leaves = tree_leaves(fitted) if fitted.kind == "classifier" else None
    return _text_page(str(model), title) if leaves is None else _page(title, _table(fitted, leaves))


def _text_page(text: str, title: str) -> str:
    """Weka's own text, for the trees whose nodes we do not read."""
    lines = text.strip().splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES} more lines: see to_text()."]
    shown = escape("\n".join(lines))
    return _page(title, f"<pre>{shown}</pre>")


def _page(title: str, body: str) -> str:
    # Without these classes, a notebook typesets whatever lies between two $ in a name.
    return f'<div class="tex2jax_ignore mathjax_ignore"><code>{escape(title)}</code>{body}</div>'


def _table(fitted: Fitted, leaves: list[Leaf]) -> str:
    labels = fitted.header.target.labels
    paths = (leaf.path for leaf in leaves)
    predicted = dict(zip(paths, leaf_predictions(fitted, leaves).labels, strict=True))
    nodes = _nodes(leaves)
    shown = _top_levels(list(nodes))
    lines = []
    for path in shown:
        weights, count = nodes[path]
        test = condition_text(path[-1], fitted.header) if path else "all rows"
        outcome = f"<b>{escape(labels[predicted[path]])}</b>" if path in predicted else ""
        if not outcome and len(path) == len(max(shown, key=len)):
            outcome = f"<i>{count} leaves</i>"
        lines.append(
            f"<tr><td {_LEFT}>{'│   ' * len(path)}{escape(test)}</td><td {_LEFT}>{outcome}</td>"
            f"<td>{_amount(weights.sum())}</td><td {_LEFT}>{_bar(weights)}</td>"
            f"<td {_LEFT}>{' / '.join(map(_amount, weights))}</td></tr>"
        )
    legend = " / ".join(
        f'<span style="color:{_colour(at)}">■</span> {escape(label)}'
        for at, label in enumerate(labels)
    )
    size = "1 leaf" if len(leaves) == 1 else f"{len(leaves)} leaves"
    cut = "" if len(shown) == len(nodes) else " Only the top is shown: rules() lists every leaf."
    return (
        f"<p>A tree for {escape(fitted.header.target.name)}, with "
        f"{size}.{cut}</p><table><thead><tr><th {_LEFT}>Condition</th><th "
        f"{_LEFT}>Predicts</th><th>Training weight</th>"
        f'<th colspan="2" {_LEFT}>{legend}</th></tr></thead><tbody>{"".join(lines)}</tbody></table>'
    )


def _nodes(leaves: list[Leaf]) -> dict[_Path, tuple[Floats, int]]:
    """Each node's weight by class and its number of leaves, in the order of Weka's text."""
    nodes: dict[_Path, tuple[Floats, int]] = {}
    for leaf in leaves:
        for path in _prefixes(leaf.path):
            weights, count = nodes.get(path, (np.zeros_like(leaf.class_weights), 0))
            nodes[path] = weights + leaf.class_weights, count + 1
    return nodes


def _prefixes(path: _Path) -> Iterator[_Path]:
    return (path[:depth] for depth in range(len(path) + 1))


def _top_levels(paths: list[_Path]) -> list[_Path]:
    """As many whole levels as fit, and at least the start of the first."""
    by_depth = Counter(map(len, paths))
    totals = np.cumsum([by_depth[depth] for depth in range(len(by_depth))])
    depth = max(1, int((totals <= _MOST_LINES).sum()) - 1)
    return [path for path in paths if len(path) <= depth][:_MOST_LINES]


def _bar(weights: Floats) -> str:
    return "".join(
        f'<span style="display:inline-block;height:0.8em;width:{8 * weight / weights.sum():.2f}em;'
        f'background:{_colour(at)}"></span>'
        for at, weight in enumerate(weights)
        if weight > 0
    )


def _colour(label: int) -> str:
    return _COLOURS[label % len(_COLOURS)]


def _amount(weight: float) -> str:
    return f"{weight:.2f}".rstrip("0").removesuffix(".")
