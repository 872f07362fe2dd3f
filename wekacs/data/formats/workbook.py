"""Reading a workbook, to the Dataset that its sheet gives when saved as CSV."""

import contextlib
import datetime
import itertools
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

from wekacs.base.errors import describe_error
from wekacs.base.words import first_few
from wekacs.data.dataset import Dataset
from wekacs.data.formats.cells import stored_text
from wekacs.data.formats.csv.layout import Cells, Record, find_header, find_table
from wekacs.data.formats.csv.numbers import is_number
from wekacs.data.formats.csv.read import dataset_of
from wekacs.data.formats.input_file import InputFile
from wekacs.data.formats.text import shown
from wekacs.data.formats.unpacking import Unpacked
from wekacs.data.formats.xlsx import SheetXml, Uncomputed, cell_address, sheet_parts
from wekacs.data.options import Options

# calamine holds every cell between the first and the last that is filled, at this size.
_BYTES_A_CELL = 32
# A sheet with this many times the cells of any other is the table; the others are notes on it.
_DOMINANT = 3
_SHEETS_LISTED = 8
# What bad bytes raise. calamine's other subclasses of CalamineError say that it was called wrongly.
_DAMAGE = (
    *(calamine.XmlError, calamine.ZipError, calamine.WorksheetNotFound, ElementTree.ParseError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError, EOFError, OSError),
    # A missing part, an unknown encoding, or a date that no calendar has.
    *(LookupError, ValueError, OverflowError),
)


@dataclass
class _Sheet:
    name: str
    # From cell A1, with "" for an empty cell.
    rows: list[list[Any]]

    def size(self) -> int:
        """The filled cells in rows that have several: a title or a paragraph counts for none."""
        return sum(filled for row in self.rows if (filled := len(row) - row.count("")) > 1)


def read_workbook(file: Unpacked, input_file: InputFile, options: Options) -> Dataset:
    sheet = _the_table(list(_visible_sheets(file, input_file)), input_file)
    input_file = InputFile(
        f"{input_file.name}, sheet {shown(sheet.name)}", input_file.limits, "row"
    )
    stored: dict[int, set[str]] = {}
    records = list(_records(sheet, stored, input_file))
    _refuse_remark_beside(records, input_file)
    cells = find_table(input_file, iter(records))
    _refuse_remark_below(cells, input_file)
    cells.stored_numbers = stored
    if len(cells.names) == 1 and re.search(r"[,;\t]", cells.names[0]):
        raise input_file.error(
            f"whole rows, such as {shown(cells.names[0])}, stand in one column. "
            "Split them with Text to Columns, or give the CSV file that they came from."
        )
    return dataset_of(cells, input_file, options)


@contextlib.contextmanager
def _reporting_damage(input_file: InputFile) -> Iterator[None]:
    """Only for the calls that parse the file's bytes, so that it hides no fault of ours."""
    try:
        yield
    except calamine.PasswordError:
        raise input_file.error("the workbook has a password. Save a copy without one.") from None
    except BaseException as error:
        # The class of a panic in calamine's Rust cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if not (is_panic or type(error) is calamine.CalamineError or isinstance(error, _DAMAGE)):
            raise
        raise input_file.error(
            f"the workbook is damaged, or is another kind of document ({describe_error(error)})."
        ) from None


def _visible_sheets(file: Unpacked, input_file: InputFile) -> Iterator[_Sheet]:
    with _reporting_damage(input_file):
        book = calamine.CalamineWorkbook.from_filelike(file.stream)
        archive = zipfile.ZipFile(file.stream) if file.is_zipped_workbook else None
        parts = sheet_parts(archive) if archive else {}
    cells = 0
    for about in book.sheets_metadata:
        is_grid = about.typ == calamine.SheetTypeEnum.WorkSheet
        if not is_grid or about.visible != calamine.SheetVisibleEnum.Visible:
            continue
        what = f"up to their last filled cells, sheet {shown(about.name)} and those before it "
        what = what.replace("{", "{{").replace("}", "}}") + "would unfold to more than {} bytes"
        with _reporting_damage(input_file):
            xml = SheetXml(archive.read(parts[about.name]) if archive and parts else b"")
            area = xml.area()
        # Beforehand, since calamine ends the process when it runs out of memory.
        input_file.check_bytes((cells + area) * _BYTES_A_CELL, what)
        with _reporting_damage(input_file):
            grid, merged = _grid(book, about.name)
        height, width = grid.end or (-1, -1)
        cells += (height + 1) * (width + 1)
        input_file.check_bytes(cells * _BYTES_A_CELL, what)
        with _reporting_damage(input_file):
            rows: list[list[Any]] = grid.to_python(skip_empty_area=False, preserve_errors=True)
            uncomputed = list(xml.uncomputed())
        for row, column, address in uncomputed:
            width = max(width, column)
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = address
        for cells_of_row in rows:
            cells_of_row += [""] * (width + 1 - len(cells_of_row))
        _fill_merged(rows, merged)
        if any(cell != "" for row in rows for cell in row):
            yield _Sheet(about.name, rows)


def _grid(book: calamine.CalamineWorkbook, name: str) -> tuple[calamine.CalamineSheet, list[Any]]:
    """A sheet and its merged ranges, which calamine cannot tell in .ods."""
    try:
        grid = book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return grid, grid.merged_cell_ranges


def _fill_merged(rows: list[list[Any]], ranges: list[Any]) -> None:
    """A cell that is merged down a column holds for each of its rows."""
    for (top, left), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]


def _the_table(sheets: list[_Sheet], input_file: InputFile) -> _Sheet:
    if not sheets:
        raise input_file.error("the workbook is empty, or all that it holds is on hidden sheets.")
    if len(sheets) == 1:
        return sheets[0]
    largest, *others = sorted(sheets, key=_Sheet.size, reverse=True)
    if largest.size() <= _DOMINANT * others[0].size():
        raise input_file.error(
            f"several sheets could be the table ({_listed(sheets)}). "
            "Hide the others, or save the one as a file of its own."
        )
    input_file.warn(
        f"its largest sheet, {shown(largest.name)}, was read, and not {_listed(others)}. "
        "To read another, hide the rest."
    )
    return largest


def _listed(sheets: list[_Sheet]) -> str:
    return first_few([shown(sheet.name) for sheet in sheets], _SHEETS_LISTED)


def _refuse_remark_beside(records: list[Record], input_file: InputFile) -> None:
    """Raise for a cell outside the headed columns, which would pass for a column of its own."""
    rows = records[find_header(records) :] if records else []
    if len(rows) < 3:
        return
    (_, header), *body = rows
    used = [
        at
        for at, heading in enumerate(header)
        if (heading != "" and any(row[at] != "" for _, row in body))
        or 2 * sum(row[at] != "" for _, row in body) > len(body)
    ]
    if not used:
        return
    left, right = used[0], used[-1]
    # A heading that adjoins the table names a column, though an empty one.
    while left and header[left - 1] != "":
        left -= 1
    while right + 1 < len(header) and header[right + 1] != "":
        right += 1
    outside = [*range(left), *range(right + 1, len(header))]
    for (number, row), at in itertools.product(rows, outside):
        if text := row[at].strip():
            raise input_file.error(
                f"cell {cell_address(number, at + 1)}, {shown(text)}, stands beside the table. "
                "Delete it, or make it part of a column with a heading.",
                number,
            )


def _refuse_remark_below(cells: Cells, input_file: InputFile) -> None:
    """Raise for a lone text in the last row, which would pass for a row of missing values."""
    if len(cells.columns) < 3 or len(cells.lines) < 2:
        return
    last = [column[-1] for column in cells.columns if column[-1].strip()]
    if len(last) == 1 and not is_number(last[0]):
        raise input_file.error(
            f"{shown(last[0])} stands alone below the table, as a remark does. Delete its row.",
            cells.lines[-1],
        )


def _records(sheet: _Sheet, stored: dict[int, set[str]], input_file: InputFile) -> Iterator[Record]:
    """Each filled row as text. Notes in `stored` which cells were numbers."""
    for number, row in enumerate(sheet.rows, 1):
        texts = list(map(stored_text, row))
        for at, value in enumerate(row):
            if isinstance(value, float | datetime.timedelta):
                stored.setdefault(at, set()).add(texts[at])
            elif isinstance(value, calamine.CellError):
                texts[at] = value.value
            elif isinstance(value, Uncomputed):
                raise input_file.error(
                    f"the formula in cell {value} has no stored result. "
                    "Open the workbook in a spreadsheet and save it again.",
                    number,
                )
        if any(map(str.strip, texts)):
            yield number, texts
