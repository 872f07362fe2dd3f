"""What calamine does not tell of an .xlsx or .ods sheet: its extent and uncomputed formulas.

It gives "" for a formula that no spreadsheet has yet computed, as it does for a missing value.
"""

import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

# Patterns, not a parser, which would take several times as long as reading the sheet does.
_CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]+)(\d+)")'
_FILLED_COLUMN = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)[^>]*+(?<!/)>(?!</)')
_FILLED_ROW = re.compile(rb'<(?:\w+:)?c [^>]*?\br="[A-Z]+(\d+)[^>]*+(?<!/)>(?!</)')
_FORMULA = rb"<(?:\w+:)?f\b[^>]*+(?:(?<=/)>|>[^<]*+</(?:\w+:)?f>)\s*"
_NO_VALUE = rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
# A formula of type "str" may well have computed the empty text.
_UNCOMPUTED = re.compile(_CELL + rb'(?![^>]*\bt="str")[^>]*+>\s*' + _FORMULA + _NO_VALUE)
_COMPUTED = re.compile(_CELL + rb"[^>]*+>\s*" + _FORMULA + rb"<(?:\w+:)?v>([^<]++)")
# Libraries that write workbooks ask for this, and a spreadsheet that has obeyed leaves it out.
_NEVER_COMPUTED = re.compile(rb'\bfullCalcOnLoad="(1|true)"')
_ODS_VALUES = {f"office:{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-")}
_ODS_VALUES.add("office:value-type")


@dataclass
class Outline:
    """The last row and column that hold anything, and how many do. All count from 1."""

    height: int = 0
    width: int = 0
    filled_rows: int = 0
    filled_columns: int = 0
    # The row and column of each formula that has no result.
    uncomputed: list[tuple[int, int]] = field(default_factory=list)


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The member that holds each sheet, by the sheet's name. Empty if this is no .xlsx."""
    members = {name.lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in members:
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    return {
        sheet.attrib["name"]: members.get(posixpath.normpath(paths[link])[1:].lower(), "")
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and link in paths
    }


def xlsx_outline(archive: zipfile.ZipFile, part: str) -> Outline:
    xml = archive.read(part)
    rows, columns = set(_FILLED_ROW.findall(xml)), set(_FILLED_COLUMN.findall(xml))
    height, width = max(map(int, rows), default=0), max(map(_column_number, columns), default=0)
    cells = _UNCOMPUTED.findall(xml) if b"f>" in xml else []
    if b"f>" in xml and _NEVER_COMPUTED.search(archive.read("xl/workbook.xml")):
        # XlsxWriter stores 0 for each formula, unless it is told the result.
        results = _COMPUTED.findall(xml)
        told = {letters for letters, _, result in results if result != b"0"}
        cells += [(letters, row) for letters, row, _ in results if letters not in told]
    uncomputed = [(int(row), _column_number(letters)) for letters, row in cells]
    return Outline(height, width, len(rows), len(columns), uncomputed)


def ods_outlines(archive: zipfile.ZipFile) -> dict[str, Outline]:
    """Each sheet's, by its name. Empty if this is no .ods."""
    scan, parser = _OdsScan(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = scan.start, scan.end
    if "content.xml" in archive.namelist():
        with archive.open("content.xml") as content:
            parser.ParseFile(content)
    return scan.outlines


class _OdsScan:
    """Equal rows and cells are stored once, with how often they are repeated."""

    def __init__(self) -> None:
        self.outlines: dict[str, Outline] = {}
        self._sheet = Outline()
        self._rows = self._columns = range(0)
        self._filled_columns: set[range] = set()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._sheet = self.outlines[attributes.get("table:name", "")] = Outline()
            self._rows, self._filled_columns = range(1), set()
        elif tag == "table:table-row":
            self._rows = _after(self._rows, attributes.get("table:number-rows-repeated"))
            self._columns = range(1)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns = _after(self._columns, attributes.get("table:number-columns-repeated"))
            if not _ODS_VALUES.isdisjoint(attributes):
                self._note_filled()
            elif "table:formula" in attributes:
                self._sheet.uncomputed.append((self._rows.start, self._columns.start))
        elif tag == "text:p" and self._sheet.uncomputed[-1:] == [
            (self._rows.start, self._columns.start)
        ]:
            # LibreOffice gives no type to a formula whose result is the empty text.
            self._sheet.uncomputed.pop()

    def end(self, tag: str) -> None:
        if tag == "table:table":
            sheet = self._sheet
            for span in sorted(self._filled_columns, key=lambda span: span.start):
                sheet.filled_columns += max(0, span.stop - max(span.start, sheet.width + 1))
                sheet.width = max(sheet.width, span.stop - 1)

    def _note_filled(self) -> None:
        self._filled_columns.add(self._columns)
        if self._sheet.height < self._rows.start:
            self._sheet.height = self._rows.stop - 1
            self._sheet.filled_rows += len(self._rows)


def _after(span: range, repeats: str | None) -> range:
    return range(span.stop, span.stop + int(repeats or 1))


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))


def cell_address(row: int, column: int) -> str:
    """As a spreadsheet shows it, from a row and a column that both count from 1."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
