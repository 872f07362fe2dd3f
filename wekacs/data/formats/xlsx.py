"""What calamine does not tell of an .xlsx sheet: its extent, and its formulas without a result.

It gives "" for a formula that no spreadsheet has yet computed, as it does for a missing value.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

# Patterns, not a parser, which would take several times as long as reading the sheet does.
_CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]+)(\d+)")'
_FILLED_COLUMN = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)[^>]*+(?<!/)>')
_FILLED_ROW = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d+)[^>]*+(?<!/)>')
_FORMULA = rb"<(?:\w+:)?f\b[^>]*+(?:(?<=/)>|>[^<]*+</(?:\w+:)?f>)\s*"
_NO_VALUE = rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
# A formula of type "str" may well have computed the empty text.
_UNCOMPUTED = re.compile(_CELL + rb'(?![^>]*\bt="str")[^>]*+>\s*' + _FORMULA + _NO_VALUE)


class Uncomputed(str):
    """The address of a formula that has no stored result."""

    __slots__ = ()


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


class SheetXml:
    def __init__(self, xml: bytes) -> None:
        self._xml = xml

    def area(self) -> int:
        """How many cells lie between A1 and the last row and column in use."""
        width = max(map(_column_number, set(_FILLED_COLUMN.findall(self._xml))), default=0)
        return width * max(map(int, _FILLED_ROW.findall(self._xml)), default=0)

    def uncomputed(self) -> Iterator[tuple[int, int, Uncomputed]]:
        """The row and column, from 0, and the address of each formula without a result."""
        if b"f>" in self._xml:
            for letters, row in _UNCOMPUTED.findall(self._xml):
                yield (
                    int(row) - 1,
                    _column_number(letters) - 1,
                    Uncomputed((letters + row).decode()),
                )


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
