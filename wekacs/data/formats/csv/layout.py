"""The shape of a CSV file: its separator, its header and its rows of cells."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wekacs.base.option_names import option
from wekacs.data.formats.arff.tokens import SINGLE_QUOTED, tokens
from wekacs.data.formats.csv.missing import ALWAYS_MISSING
from wekacs.data.formats.csv.numbers import is_number
from wekacs.data.formats.csv.totals import find_summary
from wekacs.data.formats.csv.write import is_guarded
from wekacs.data.formats.input_file import InputFile
from wekacs.data.formats.text import Text, shown

# In order of trust: a comma is also a decimal mark, and common in text.
_SEPARATORS = "\t;,|"
_LINES_SAMPLED = 200
_CHARACTERS_SAMPLED = 1_000_000
_MOST_TITLE_ROWS = 30
_CELLS_AT_ONCE = 200_000
_ROWS_IN_WHICH_LABELS_RECUR = 10
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)

Record = tuple[int, list[str]]


@dataclass
class Cells:
    """A table as text, before the kind of each column is known."""

    # A column with no heading has the name "".
    names: list[str]
    columns: list[Any]
    lines: Sequence[int]
    separator: str = ","
    # By column position, the cells that a workbook or Parquet file holds as numbers, not as text.
    stored_numbers: dict[int, set[str]] = field(default_factory=dict)


def clean(cell: str) -> str:
    """A cell without its padding, or without the apostrophe that keeps it from being a formula."""
    return cell[1:] if is_guarded(cell) else cell.strip()


def read_cells(text: Text, no_header: bool, is_c45: bool) -> Cells:
    """C4.5's rows, which UCI's .data files follow, have a header only where someone added one."""
    separator = _choose_separator(text)
    records = _records(text, separator)
    if is_c45:
        # A row may end in a full stop and a comment.
        records = ((line, [*row[:-1], row[-1].partition(".|")[0]]) for line, row in records)
        first = list(itertools.islice(records, _LINES_SAMPLED))
        records = itertools.chain(first, records)
        if first and not no_header and not _has_plain_header(first):
            no_header = True
            text.warn("a .data file has no header, so its columns are att1, att2 and so on.")
    cells = find_table(text, records, no_header)
    cells.separator = separator
    return cells


def find_table(input_file: InputFile, records: Iterator[Record], no_header: bool) -> Cells:
    """The header and the rows under it, among the filled rows of a file or a sheet."""
    first = list(itertools.islice(records, _MOST_TITLE_ROWS * 2))
    if not first:
        raise input_file.error("the file is empty.")
    if no_header:
        # As Weka names them.
        width = max(_width(row) for _, row in first if len(row) == len(first[0][1]))
        first.insert(0, (first[0][0], [f"att{number + 1}" for number in range(width)]))
    at = 0 if no_header else find_header(first)
    line, header = first[at]
    names = [clean(cell) for cell in header[: _width(header)]]
    input_file.check_columns(len(names), line)
    if (number := _number_among_names(header, first[at : at + 2][-1][1])) is not None:
        raise _no_header(input_file, number, line)
    if at:
        input_file.warn(
            f"the header is on {input_file.unit} {line}; what stands above it was skipped."
        )
    blocks, lines = [np.empty((0, len(names)), dtype="T")], []
    repeats: list[int] = []
    rest = itertools.chain(first[at + 1 :], records)
    rows = _fitting(input_file, rest, header, len(names), repeats)
    while block := list(itertools.islice(rows, 1 + _CELLS_AT_ONCE // len(names))):
        lines += [line for line, _ in block]
        blocks.append(np.array([row for _, row in block], dtype="T"))
    table = np.concatenate(blocks)
    if (label := _label_among_names(names, table)) is not None:
        raise _no_header(input_file, label, line)
    if repeats:
        more = f", as were {len(repeats) - 1:,} more" if len(repeats) > 1 else ""
        input_file.warn(f"{input_file.unit} {repeats[0]} repeats the header and was skipped{more}.")
    if (summary := find_summary(table)) is not None:
        first_cell = next(filter(str.strip, table[summary]))
        raise input_file.error(
            f"the row that starts with {shown(first_cell)} is a summary of other rows, such as "
            "their total. Remove it, and any like it.",
            lines[summary],
        )
    return Cells(names, list(table.T), lines)


def _choose_separator(text: Text) -> str:
    sample: list[str] = []
    size = 0
    for line in text.lines():
        size += len(line)
        if line.strip():
            sample.append(line)
        if len(sample) == _LINES_SAMPLED or (size > _CHARACTERS_SAMPLED and len(sample) > 1):
            break
    text.rewind()
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])) and hint[1] in _SEPARATORS:
        return hint[1]
    # Quoted text and padding say nothing about the separator.
    bare = re.sub(r'(?<![^,;|\s])"[^"]*+(?:""[^"]*+)*+"', "x", "".join(sample))
    lines = re.split(r"\r\n?|\n", re.sub(r"(?<=[,;])\t(?=[^\t\r\n])", "", bare).strip("\r\n"))

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    def in_text_rows(separator: str) -> int:
        return sum(separator in line for line in lines)

    # A separator that is on every line wins even if some row has too many or too few of them.
    best = max(_SEPARATORS, key=lambda each: in_text_rows(each) + agreement(each) / len(lines) / 2)
    return best if 2 * in_text_rows(best) >= len(lines) or best in lines[0] else ","


def _records(text: Text, separator: str) -> Iterator[Record]:
    """Each row that is not empty, with the line on which it starts."""
    mark = re.escape(separator)
    start, end = rf"(?:^|(?<={mark})) *+", rf" *+(?={mark}|[\r\n]|$)"
    padded = re.compile(rf'{start}("(?:[^"]++|"")*+"){end}')
    double_quoted = re.compile(f'{start}"')
    single_quoted = re.compile(f"{start}({SINGLE_QUOTED}){end}")
    finished = 0

    def lines() -> Iterator[str]:
        for line in text.lines():
            if text.line == finished + 1:
                if '" ' in line:
                    line = padded.sub(r"\1", line)
                if "'" in line and not double_quoted.search(line):
                    line = single_quoted.sub(_requote, line)
            yield "" if text.line == 1 and _EXCEL_HINT.fullmatch(line) else line

    # The csv module has one limit for the whole process, and by default it is low.
    csv.field_size_limit(max(csv.field_size_limit(), min(text.limits.max_line_length, 2**31 - 1)))
    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
            line, finished = finished + 1, text.line
            if any(map(str.strip, row)):
                yield line, row
    except csv.Error as error:
        message = f"a quote is never closed, or text follows the closing quote ({error})."
        raise text.error(message, finished + 1) from None


def _requote(match: re.Match[str]) -> str:
    """Weka saves CSV with ARFF's single quotes."""
    return '"' + tokens(match[1])[0].replace('"', '""') + '"'


def _width(row: list[str]) -> int:
    return max(at for at, cell in enumerate(row, 1) if cell.strip())


def find_header(records: list[Record]) -> int:
    """The position of the header, which is the first row unless a title stands above it."""
    records = records[: _MOST_TITLE_ROWS * 2]
    widths = [_width(row) for _, row in records]
    usual = Counter(reversed(widths)).most_common(1)[0][0]
    numbered = [any(map(is_number, row)) for _, row in records]
    candidates: list[int] = []
    for at, (_, row) in enumerate(records[:_MOST_TITLE_ROWS]):
        filled = sum(bool(cell.strip()) for cell in row)
        if widths[at] >= usual and 2 * filled >= usual:
            if numbered[at] and (candidates or all(numbered[at:])):
                break
            if not numbered[at]:
                candidates.append(at)
    if not candidates:
        return next((at for at, width in enumerate(widths) if 2 * width > usual), 0)
    if not all(numbered[candidates[-1] + 1 :]) or candidates[-1] == len(records) - 1:
        # Without numbers, nothing tells a header from a row.
        return candidates[0]
    after_gap = [at for at in candidates if at and records[at][0] > records[at - 1][0] + 1]
    fitting = [at for at in candidates if widths[at] == usual]
    return (after_gap or fitting or candidates)[0]


def _has_plain_header(records: list[Record]) -> bool:
    (_, header), *body = records[find_header(records) :]
    pairs = [
        (name.strip(), cell.strip())
        for _, row in body
        for name, cell in zip(header, row, strict=False)
    ]
    if any(map(is_number, header)) or any(name and name == cell for name, cell in pairs):
        return False
    return len(body) >= _ROWS_IN_WHICH_LABELS_RECUR or any(is_number(cell) for _, cell in pairs)


def _label_among_names(names: list[str], table: Any) -> str | None:
    """A heading, if most headings are just one of several labels in their own columns."""
    start = np.strings.strip(table[:_LINES_SAMPLED]) == np.array(names, dtype="T")
    recurring = [at for at in np.flatnonzero(start.sum(axis=0) > 1) if names[at]]
    if 2 * len(recurring) <= len(names):
        return None
    # In a table of baskets, the column `milk` holds `milk` or nothing.
    for at in recurring:
        if set(np.strings.strip(table[:, at]).tolist()) - ALWAYS_MISSING != {names[at]}:
            return str(names[at])
    return None


def _number_among_names(header: list[str], row: list[str]) -> str | None:
    """A heading, if each that stands over a number is a number."""
    over_numbers = [
        name.strip() for name, cell in zip(header, row, strict=False) if is_number(cell)
    ]
    if not over_numbers or not all(map(is_number, over_numbers)):
        return None
    # pandas numbers the columns of a table that has no names.
    if len(over_numbers) > 1 and over_numbers == [str(at) for at in range(len(over_numbers))]:
        return None
    return over_numbers[0]


def _no_header(input_file: InputFile, value: str, line: int) -> Exception:
    return input_file.error(
        f"the first row holds values such as {shown(value)}, not column names. "
        f"Add a header row, or give {option('no_header', True)}.",
        line,
    )


def _fitting(
    input_file: InputFile,
    records: Iterable[Record],
    header: list[str],
    width: int,
    repeats: list[int],
) -> Iterator[Record]:
    """Each row at the table's width. The lines that repeat the header go into `repeats`."""
    for line, row in records:
        if row == header and width > 1:
            repeats.append(line)
        elif len(row) == width:
            yield line, row
        elif len(row) < width:
            raise input_file.error(
                f"the row has {len(row)} values for {width} columns; it ends with "
                f"{shown(row[-1])}, before column {shown(header[len(row)].strip())}.",
                line,
            )
        elif _width(row) > width:
            raise input_file.error(
                f"the row has {_width(row)} values for {width} columns; "
                f"{shown(row[_width(row) - 1])} is left over after column "
                f"{shown(header[width - 1].strip())}. Text with a separator needs quotes.",
                line,
            )
        else:
            yield line, row[:width]
