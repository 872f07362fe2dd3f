"""Reading ARFF, with Weka's loader as the reference."""

import gzip
import io

import pandas as pd
import pytest

import wekacs
from tests.data.helpers import HEADER, assert_same, assert_weka_reads, read_text, rows_of, written
from tests.support import raw_file
from wekacs.base.option_names import on_the_command_line
from wekacs.data.catalogue.downloads import raw_files


@pytest.mark.parametrize("name", [name for name in raw_files() if name.endswith(".arff")])
def test_public_file_equals_wekas_reading(name):
    path = raw_file(name)
    assert_weka_reads(path.read_bytes().decode("latin-1"), wekacs.read(path))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "1d,0x1.8p1,N\n'2.5',+.5E-3f,'Y'\nNaN,-Infinity,?\n1.,1e400,N{0}\n",
        HEADER + ",,1,,2,,N,,\n3\t4 Y,{2.5},\n{1 7},{3}\n{ 0 '1' , 2 ? }\n{}\n",
        "@RELATION 'a b'\n@attribute x real [0,1]\n@attribute ? {? 'a\\101\\q' \"\"}\n@DATA\n1 aAq",
        "@relation r\n@attribute a numeric {0.5}\n@attribute b{x,y} {2}\n@attribute s string {3}\n"
        "@attribute d date yyyy {4}\n@attribute e date {5}\n@data\n1,x,t,2001,?\n",
        "@relation r\n@attribute s string\n@attribute d date\n@data\n{0 one}\n{}\n{0 two}\n",
        "@relation r\r@attribute s string\r@data\r日本\u00a0語\r'a\\\\'\rback\\slash\r",
    ],
)
def test_unusual_syntax_equals_wekas_reading(text):
    assert_weka_reads(text, read_text(text))


@pytest.mark.parametrize(
    ("pattern", "value"),
    [
        ("yyyyMMddHHmmss", "20200229235958"),
        ("d/M/yy h:mm a", "3/4/99 12:05 AM"),
        ("dd MMM yyyy", "07 sep 2011"),
        ("EEEE, MMMM d, yyyy", "Monday, March 4, 2019"),
        ("EEE MMM dd HH:mm:ss z yyyy", "Mon Mar 04 09:15:30 PST 2019"),
        ("yyyy-MM-dd HH:mm:ss.SSS Z", "2019-03-04 09:15:30.5 -0330"),
        ("yyyy-MM-dd'T'HH:mmXXX", "1969-12-31T23:59+01:00"),
        ("yyyy-DDD kk 'o''clock'", "2020-366 24 o'clock"),
        ("HH:mm", "9:05"),
        ("yyyy-ww", "2019-10"),
        ("yyyy-MM", "2019-3"),
    ],
)
def test_date_equals_wekas_reading(pattern, value):
    text = f'@relation r\n@attribute d date "{pattern}"\n@data\n"{value}"\n'
    data = read_text(text)
    assert_weka_reads(text, data)
    assert_weka_reads(written(data), data)


@pytest.mark.parametrize("plain_rows", [0, 50])
@pytest.mark.parametrize(
    ("row", "mention"),
    [
        ("1,2,N,7", "'7' is left over"),
        ("1,2,N,{2},7", "out of place"),
        ("1,2", "2 values for 3"),
        ("1,2,'N", "never closed"),
        ("1,2,N'", "never closed"),
        ("1_000,2,N", "'1_000' in column 'a'"),
        ("true,2,N", "'true' in column 'a'"),
        ("1e 5,2,N", "4 values"),
        ("1,NA,N", "'NA' in column 'b'"),
        ("1,'?',N", "'?' in column 'b'"),
        ("1,2,n", "'n' in column 'c'"),
        ("1,2,N,{-1}", "weight '-1'"),
        ("1,2,N,{NaN}", "weight 'NaN'"),
        ("{1 2,0 1}", "must rise"),
        ("{3 1}", "from 0 to 2"),
        ("{0 1", "no closing brace"),
        ("{0 1} 5", "'5' follows"),
        ("{0}", "alone"),
        ("1,2\0,N", "zero byte"),
    ],
)
def test_bad_row_is_refused(row, mention, plain_rows):
    with pytest.raises(wekacs.DataError) as caught:
        read_text(HEADER + "1,2,Y\n" * plain_rows + row + "\n3,4,N\n")
    assert caught.value.line == 6 + plain_rows
    assert mention in str(caught.value)


def test_a_whole_column_of_true_is_not_ones():
    with pytest.raises(wekacs.DataError, match="'True' in column 'a'"):
        read_text(HEADER + "True,2,N\n" * 50)


@pytest.mark.parametrize(
    ("declaration", "row", "mention"),
    [
        ("bag relational", "", "'bag' is relational"),
        ("c {a,b", "", "no closing brace"),
        ("c {a,a}", "", "'a' twice"),
        ("lines of code numeric", "", "quotes"),
        ("d date qq", "", "'q' means nothing"),
        ("d date yyyy-MM-dd", "2019-02-30", "'2019-02-30' in column 'd'"),
        ("d date yyyy-MM-dd", "'2019-02-03 10:30'", "not a date like yyyy-MM-dd"),
    ],
)
def test_bad_declaration_or_date_is_refused(declaration, row, mention):
    with pytest.raises(wekacs.DataError, match=mention):
        read_text(f"@relation r\n@attribute {declaration}\n@data\n{row}\n")


def test_empty_field_is_missing():
    data = read_text(HEADER + "1,,N\n,2,\n1, ,Y,\n,,N,{2}\n")
    assert rows_of(data) == [[1, None, "N"], [None, 2, None], [1, None, "Y"], [None, None, "N"]]
    assert data.weights.tolist() == [1, 1, 1, 2]


def test_line_numbers_hold_far_into_a_file():
    with pytest.raises(wekacs.DataError) as caught:
        read_text(HEADER + "1.234567890123456,2.345678901234567,N\r\n" * 27_000 + "x,2,N\r\n")
    assert caught.value.line == 27_006


ACCENTED = HEADER.replace("N,Y", "réussi,échoué") + "1,2,échoué\n3,?,réussi\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "latin-1"])
def test_encodings_and_line_ends(encoding, line_end):
    raw = ACCENTED.replace("\n", line_end).encode(encoding)
    assert rows_of(read_text(raw)) == [[1, 2, "échoué"], [3, None, "réussi"]]
    assert_same(read_text(gzip.compress(raw)), read_text(raw))


def test_paths_and_file_objects_agree(tmp_path):
    path = tmp_path / "ant-1.7.ARFF"
    path.write_text(ACCENTED, encoding="utf-8")
    data = wekacs.read(str(path))
    assert data.name == "ant-1.7"
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for stream in (binary, text, io.StringIO(ACCENTED)):
            assert_same(wekacs.read(stream), data)
            assert not stream.closed


def test_wide_sparse_file_stays_sparse():
    size = 1100
    header = "".join(f"@attribute w{at} numeric\n" for at in range(size))
    rows = "".join(f"{{{row} 2,{size} {'NY'[row % 2]}}}\n" for row in range(size))
    text = f"@relation r\n{header}@attribute c {{N,Y}}\n@data\n{rows}"
    data = read_text(text)
    assert all(isinstance(dtype, pd.SparseDtype) for dtype in data.X.dtypes)
    assert data.frame.memory_usage().sum() < size * size * 8 / 100
    assert data.sparse_rows.all()
    assert_weka_reads(written(data), data)
    assert data.frame["w7"].tolist() == [2 * (row == 7) for row in range(size)]


@pytest.mark.parametrize(
    ("limit", "value"), [("max_line_length", 15), ("max_columns", 2), ("max_bytes", 40)]
)
@pytest.mark.parametrize("text", [HEADER + "1,2,N\n", "first,second,third\n" + "1,2,N\n" * 9])
def test_limits_refuse_and_can_be_raised(text, limit, value, monkeypatch):
    monkeypatch.setenv(f"WEKACS_{limit.upper()}", str(value))
    with on_the_command_line(), pytest.raises(wekacs.DataError, match=f"WEKACS_{limit.upper()}"):
        read_text(text)
    assert read_text(text, **{limit: 1000}).frame.shape[1] == 3


def test_gzip_is_measured_unpacked_and_checked():
    packed = gzip.compress((HEADER + "1,2,N\n" * 100_000).encode())
    with pytest.raises(wekacs.DataError, match="more than 50,000 bytes"):
        read_text(packed, max_bytes=50_000)
    with pytest.raises(wekacs.DataError, match="cut off"):
        read_text(packed[:-20])


def test_sparse_rows_cannot_unfold_past_the_limit():
    with pytest.raises(wekacs.DataError, match="unfold"):
        read_text(HEADER + "{}\n" * 1000, max_bytes=5000)
