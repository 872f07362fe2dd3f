"""Workbooks and Parquet give what the equal CSV file gives."""

import datetime
import decimal
import io
import sys
import zipfile
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pytest
import python_calamine

import wekacs
from tests.data.helpers import DEFAULTS, FORMATS, assert_same, read_text, rows_of, zipped
from wekacs.data.formats.sheet_xml import ods_outlines

# The tables have a column of dates, which reading sets aside.
pytestmark = pytest.mark.filterwarnings(
    "error::wekacs.WekacsWarning", "ignore:.*\\(dates\\) is an identifier:wekacs.ColumnWarning"
)

CSV = """file,changed,loc,ratio,ok,class
Zoë.c,2024-01-02,1200,0.5,True,no
b.c,2024-03-04,30,,False,yes
c.c,2024-05-06 07:08:09,45,1.234,True,no
"""
TABLE = [
    ["file", "changed", "loc", "ratio", "ok", "class"],
    ["Zoë.c", datetime.datetime(2024, 1, 2), 1200, 0.5, True, "no"],
    ["b.c", datetime.datetime(2024, 3, 4), 30, None, False, "yes"],
    ["c.c", datetime.datetime(2024, 5, 6, 7, 8, 9), 45, 1.234, True, "no"],
]


def workbook(rows=TABLE, edit=lambda sheet: None, **before):
    """An .xlsx file whose sheet Data has `rows`, after the sheets in `before`."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, each in (before | {"Data": rows}).items():
        sheet = book.create_sheet(name)
        for row in each:
            sheet.append(row)
    edit(sheet)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def setting(**values):
    def edit(sheet):
        for address, value in values.items():
            sheet[address] = value

    return edit


def with_xml(raw, old, new):
    archive = zipfile.ZipFile(io.BytesIO(raw))
    assert old in archive.read("xl/worksheets/sheet1.xml")
    return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


def parquet(frame=None):
    return (pd.DataFrame(TABLE[1:], columns=TABLE[0]) if frame is None else frame).to_parquet()


@pytest.mark.parametrize("name", ["table.xlsx", "table.parquet"])
def test_files_from_elsewhere(name):
    assert_same(wekacs.read(FORMATS / name), wekacs.read(FORMATS / "table.csv.zip"))


@pytest.mark.parametrize("make", [workbook, parquet])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"target": "ok", "ignore": "loc", "keep": "file"},
        {"nominal": "loc,ratio"},
        {"missing": ["30", "b.c"]},
    ],
)
def test_the_options_work_as_on_csv(make, options):
    assert_same(read_text(make(), **options), read_text(CSV, **options))


@pytest.mark.parametrize("name", ["modules.xls", "modules.ods"])
def test_other_workbooks(name):
    assert wekacs.read(FORMATS / name).fingerprint() == read_text(CSV).fingerprint()


def test_an_error_in_ods_is_not_an_empty_cell():
    archive = zipfile.ZipFile(FORMATS / "modules.ods")
    empty = b'office:string-value=""><text:p/>'
    error = b'office:string-value="" calcext:value-type="error"><text:p>#DIV/0!</text:p>'
    raw = zipped({name: archive.read(name).replace(empty, error) for name in archive.namelist()})
    with pytest.raises(wekacs.DataError, match="'#DIV/0!' in column 'ratio'"):
        read_text(raw)
    assert read_text(raw, missing="#DIV/0!").fingerprint() == read_text(CSV).fingerprint()


@pytest.mark.parametrize(
    ("function", "fault"),
    [
        ("_grid", python_calamine.MergedCellsNotLoaded),
        ("_grid", TypeError),
        ("_fill_merged", IndexError),
    ],
)
def test_a_fault_of_ours_is_not_blamed_on_the_file(function, fault, monkeypatch):
    monkeypatch.setattr(f"wekacs.data.formats.workbook.{function}", mock.Mock(side_effect=fault))
    with pytest.raises(fault):
        read_text(workbook())


@pytest.mark.parametrize(
    "raw",
    [
        workbook([[], *([None, *row] for row in TABLE[:2]), [], *([None, *r] for r in TABLE[2:])]),
        workbook(edit=setting(C2=" 1200 ", D2="0.5", B2="2024-01-02")),
        workbook(edit=setting(C2="1.200,0", D2="0,5")),
        workbook(Empty=[]),
        with_xml(workbook(), b"<v>30</v>", b"<f>5*6</f><v>30</v>"),
    ],
    ids=["gaps", "numbers as text", "decimal commas", "empty sheet", "formula"],
)
def test_every_layout_gives_the_same_table(raw):
    assert_same(read_text(raw), read_text(CSV))


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_a_decimal_comma_in_text_leaves_stored_numbers_alone(options):
    frame = pd.DataFrame({"text": ["1,5", "2,25"], "stored": [1.234, 2.345], "c": ["x", "y"]})
    for raw in (workbook([list(frame), *frame.to_numpy().tolist()]), parquet(frame)):
        assert rows_of(read_text(raw, **options)) == [[1.5, 1.234, "x"], [2.25, 2.345, "y"]]


def test_a_title_is_skipped():
    raw = workbook([["Release 2"], [], *TABLE], lambda sheet: sheet.merge_cells("A1:F1"))
    with pytest.warns(wekacs.WekacsWarning, match="sheet 'Data': the header is on row 3"):
        assert_same(read_text(raw), read_text(CSV))


def test_a_cell_merged_downwards_holds_for_each_row():
    data = read_text(workbook(edit=lambda sheet: sheet.merge_cells("C2:C3")))
    assert data.frame["loc"].tolist() == [1200, 1200, 45]


def test_the_sheet_is_the_only_visible_one_or_by_far_the_largest():
    with pytest.warns(wekacs.WekacsWarning, match="'Data', was read, and not 'Notes'"):
        assert_same(read_text(workbook(Notes=[["Read me"], ["by", "Ann"]])), read_text(CSV))
    with pytest.raises(wekacs.DataError, match=r"several sheets.*'Old', 'Data'"):
        read_text(workbook(Old=TABLE[:3]))
    hidden = workbook(
        edit=lambda sheet: setattr(sheet.parent["Data"], "sheet_state", "hidden"), Old=TABLE[:3]
    )
    assert len(read_text(hidden)) == 2


@pytest.mark.parametrize(
    ("raw", "row", "mention"),
    [
        (workbook(edit=setting(C3="#DIV/0!")), 3, "'#DIV/0!' in column 'loc'"),
        (workbook(edit=setting(C3="=5*6")), 3, "cell C3 has no stored result"),
        (workbook(edit=setting(G1="bug", G2="=C2>9")), 2, "cell G2 has no stored result"),
        (workbook([*TABLE, ["Total", None, 1275]]), 5, "summary"),
        (workbook([["a,b"], ["1,x"]]), None, "one column"),
        (workbook([]), None, "empty"),
        (workbook(edit=setting(XFD1048576="stray")), None, "far from.*XFD1048576"),
        (zipped({"xl/workbook.xml": "<"}), None, "damaged"),
    ],
    ids=["error", "formula", "last formula", "total", "one column", "empty", "far cell", "damage"],
)
def test_what_cannot_be_read_safely_is_refused(raw, row, mention):
    with pytest.raises(wekacs.DataError, match=mention) as caught:
        read_text(raw)
    assert caught.value.line == row


def test_a_sheet_can_be_named():
    def hide(sheet):
        sheet.sheet_state = "hidden"
        sheet.parent["Old"]["A1000000"] = "stray"

    assert_same(read_text(workbook(edit=hide, Old=TABLE[:3]), sheet="data"), read_text(CSV))
    assert len(read_text(workbook(Old=TABLE[:3]), sheet="Old")) == 2
    with pytest.raises(wekacs.DataError, match='sheet="Data"'):
        read_text(workbook(Old=TABLE[:3]))
    with pytest.raises(wekacs.UsageError, match="Did you mean 'Data'"):
        read_text(workbook(), sheet="Date")


def test_a_sheet_with_no_header():
    assert rows_of(read_text(workbook(TABLE[1:]), no_header=True)) == rows_of(read_text(CSV))


def test_formulas_that_a_library_stored_as_zero():
    with pytest.raises(wekacs.DataError, match="cell C2 has no stored result"):
        wekacs.read(DEFAULTS / "uncomputed_formulas.xlsx")
    archive = zipfile.ZipFile(DEFAULTS / "uncomputed_formulas.xlsx")
    for old, new, first in [(b' fullCalcOnLoad="1"', b"", 0), (b"A2</f><v>0", b"A2</f><v>7", 7)]:
        raw = zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})
        assert read_text(raw).frame.iloc[:2, 2].tolist() == [first, 0]


def ods_with(old, new):
    archive = zipfile.ZipFile(DEFAULTS / "far_cell.ods")
    assert old in archive.read("content.xml")
    return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


@pytest.mark.parametrize(
    ("name", "corner", "unfolding"),
    [
        ("far_cell.ods", "CM1048004", "calamine.CalamineWorkbook"),
        ("far_cell.xlsx", "AD1048576", "_grid"),
    ],
)
def test_a_far_cell_is_refused_before_the_sheet_is_unfolded(name, corner, unfolding, monkeypatch):
    monkeypatch.setattr(f"wekacs.data.formats.workbook.{unfolding}", None)
    with pytest.raises(wekacs.DataError, match=f"stray cell.*reach to {corner},"):
        wekacs.read(DEFAULTS / name)


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    raw = workbook(edit=lambda sheet: setattr(sheet["Z1000000"], "number_format", "0.0"))
    assert_same(read_text(raw), read_text(CSV))
    assert len(read_text(ods_with(b' office:value-type="string"><text:p>x</text:p>', b">"))) == 2


def test_a_formula_without_a_result_in_ods():
    archive = zipfile.ZipFile(io.BytesIO(ods_with(b'repeated="1048000"', b'repeated="1"')))
    old, new = b' office:value-type="string"><text:p>4</text:p>', b' table:formula="of:=2*2">'
    raw = zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})
    with pytest.raises(wekacs.DataError, match="cell B3 has no stored result"):
        read_text(raw)
    raw = zipped({"content.xml": archive.read("content.xml").replace(old, new + b"<text:p/>")})
    assert ods_outlines(zipfile.ZipFile(io.BytesIO(raw)))["S"].uncomputed == []


METRICS = [
    ["loc", "file", "ratio", "bugs"],
    [1.5, "a.c", 0.25, 0],
    [None, "b.c", 0.5, 1],
    [4.25, "c.c", 1.75, 0],
    [9.5, "d.c", 2.1, 1],
]


@pytest.mark.parametrize(
    "footer",
    [
        [[15.25, "Total", 4.6, 2]],
        [[None, "Totals (4 files):", 4.6, 2]],
        [[15.25, None, 4.6, 2]],
        [[5.08, "Average", 1.15, 0.5]],
        [[15.25, "Sum", 4.6, 2], [9.5, "Max", 2.1, 1]],
    ],
    ids=["total", "longer label", "no label", "average", "two rows"],
)
def test_a_footer_is_not_a_row(footer):
    rows = METRICS + footer
    german = pd.DataFrame(rows[1:], columns=rows[0]).to_csv(sep=";", decimal=",", index=False)
    for raw in (workbook(rows), german):
        with pytest.raises(wekacs.DataError, match="summary") as caught:
            read_text(raw)
        assert caught.value.line == 6


def test_a_file_called_total_is_a_row():
    assert len(read_text(workbook([*METRICS, [3.5, "total", 0.7, 1]]))) == 5


@pytest.mark.parametrize("address", ["H3", "J3", "J1", "A2", "AB4"])
def test_a_remark_beside_the_table_is_pointed_at(address):
    raw = workbook([[None, *row] for row in TABLE], setting(**{address: "ask Ann"}))
    with pytest.raises(wekacs.DataError, match=f"cell {address}, 'ask Ann', stands beside"):
        read_text(raw)


def test_a_remark_below_the_table_is_pointed_at():
    with pytest.raises(wekacs.DataError, match="row 6: 'Source: Ann' stands alone below"):
        read_text(workbook(edit=setting(A6="Source: Ann")))


def test_an_unnamed_index_in_parquet_is_kept_unless_it_only_numbers_the_rows():
    frame = pd.DataFrame({"x": [1, 2], "c": ["n", "y"]}, index=["a.c", "b.c"])
    assert_same(read_text(parquet(frame)), read_text(frame.to_csv()))
    assert read_text(parquet(frame)).identifiers == ("Unnamed: 0",)
    assert list(read_text(parquet(frame.set_axis([7, 3]))).frame) == ["x", "c"]


def test_an_error_may_mean_missing():
    raw = with_xml(workbook(edit=setting(D3="#N/A")), b"<v>#N/A", b"<f>NA()</f><v>#N/A")
    with pytest.raises(wekacs.DataError, match="'#N/A' in column 'ratio'"):
        read_text(raw)
    assert_same(read_text(raw, missing="#N/A"), read_text(CSV))


def test_limits_hold():
    zeros = pd.DataFrame({"a": np.zeros(100_000), "b": 0})
    for raw in (workbook([["a", "b"], *[[0, 0]] * 3000]), parquet(zeros)):
        assert len(raw) < 50_000
        with pytest.raises(wekacs.DataError, match="more than 50,000 bytes"):
            read_text(raw, max_bytes=50_000)
        with pytest.raises(wekacs.DataError, match="more than 1 columns"):
            read_text(raw, max_columns=1)


def test_parquets_own_types():
    frame = pd.DataFrame(
        {
            "narrow": np.array([0.1, np.nan], np.float32),
            "whole": pd.array([7, None], dtype="Int64"),
            "exact": [decimal.Decimal("1.250"), None],
            "zoned": pd.to_datetime(["2020-01-01 12:00+02:00", None]),
            "took": pd.to_timedelta(["90s", None]),
            "class": pd.Categorical(["y", "n"]),
        },
        index=pd.Index([7, 9], name="ticket"),
    )
    data = read_text(parquet(frame))
    assert rows_of(data) == [
        [7, 0.1, 7, 1.25, "2020-01-01T10:00:00", 90, "y"],
        [9, *[None] * 5, "n"],
    ]
    assert (data.target, data.identifiers) == ("class", ("ticket", "zoned"))


def test_parquet_lists_are_refused_or_ignored():
    raw = parquet(pd.DataFrame({"tags": [["a"], []], "x": [1, 2], "c": [0, 1]}))
    with pytest.raises(wekacs.DataError, match="'tags' holds lists"):
        read_text(raw)
    assert list(read_text(raw, ignore="tags").X) == ["x"]


def test_parquet_without_pyarrow_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(wekacs.DataError, match=r"pip install \"\.\[parquet\]"):
        wekacs.read(FORMATS / "table.parquet")
