"""Write a document as one HTML file, with its figures and tables as files beside it."""

import io
import re
from collections import Counter
from importlib import resources
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jinja2
from markupsafe import Markup, escape

from wekacs.data import replacing, write_csv
from wekacs.report import tables
from wekacs.report.pieces import Block, Document, Figure, Table
from wekacs.report.theme import swatch, themed

_MOST_ROWS_SHOWN = 300
_LINKED_FILE = re.compile(r'<a href="((?:figures|tables)/[\w-]+\.\w+)"')
_P_VALUE = re.compile(r"\(p (=|&lt;) [\d.]+\)")
_TECHNIQUE_COLUMNS = ("technique", "first", "second")


def write_document(document: Document, folder: Path, name: str = "report.html") -> Path:
    """Write the page. Files that only its previous version linked to are removed."""
    path = folder / name
    previous = path.read_text("utf-8", errors="replace") if path.exists() else ""
    numbers: Counter[type] = Counter()

    def prepare(block: Block) -> dict[str, Any]:
        numbers[type(block)] += 1
        view = {"kind": type(block).__name__, "number": numbers[type(block)], "block": block}
        if isinstance(block, Figure):
            view["svg"] = _save_figure(block, folder / "figures")
        elif isinstance(block, Table):
            view["columns"] = _save_table(block, folder / "tables")
            view["shown"] = min(len(block.frame), _MOST_ROWS_SHOWN)
        return view

    folder.mkdir(parents=True, exist_ok=True)
    files = resources.files("wekacs.report")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    html = environment.from_string((files / "page.html").read_text("utf-8")).render(
        document=document,
        answer=Markup(_P_VALUE.sub(r"<span>\g<0></span>", str(escape(document.answer)))),
        css=Markup((files / "page.css").read_text("utf-8")),
        opening=[prepare(block) for block in document.opening],
        sections=[
            (section.title, [prepare(block) for block in section.blocks])
            for section in document.sections
            if section.blocks
        ],
        swatch=swatch,
        is_wide=tables.is_wide,
        technique_columns=_TECHNIQUE_COLUMNS,
    )
    _write(path, html)
    for stale in set(_LINKED_FILE.findall(previous)) - set(_LINKED_FILE.findall(html)):
        (folder / stale).unlink(missing_ok=True)
    return path


def _write(path: Path, content: str | bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )


def _save_table(table: Table, folder: Path) -> list[tables.Column]:
    folder.mkdir(exist_ok=True)
    columns = tables.columns_of(table)
    write_csv(table.frame, folder / f"{table.name}.csv")
    _write(folder / f"{table.name}.md", tables.markdown(table.caption, columns))
    _write(folder / f"{table.name}.tex", tables.latex(table.name, table.caption, columns))
    return columns


@themed()
def _save_figure(figure: Figure, folder: Path) -> Markup:
    folder.mkdir(exist_ok=True)
    drawing = figure.drawing
    if engine := drawing.get_layout_engine():
        # Laying out is most of the work, and savefig would do it again for each format.
        engine.execute(drawing)
        drawing.set_layout_engine(None)
    saved = {}
    # With no date in them, the same results give the same bytes.
    for kind, date in (("svg", "Date"), ("pdf", "CreationDate")):
        buffer = io.BytesIO()
        drawing.savefig(buffer, format=kind, metadata={date: None})
        saved[kind] = buffer.getvalue()
        _write(folder / f"{figure.name}.{kind}", saved[kind])
    return _inline(saved["svg"], figure)


def _inline(svg: bytes, figure: Figure) -> Markup:
    """The SVG as part of an HTML page: no namespaces, and ids that no other figure has."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        for key, start in (("id", ""), ("href", "#"), ("clip-path", "url(#")):
            value = element.get(key)
            if value and value.startswith(start):
                element.set(key, f"{start}{figure.name}-{value.removeprefix(start)}")
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag not in ("metadata", "style")]
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": figure.caption}
    return Markup(ElementTree.tostring(root, encoding="unicode"))
