"""Writing ARFF, CSV and liac-arff's dictionary."""

import datetime
import decimal
import gzip
import io

import arff
import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.data.helpers import (
    HEADER,
    assert_same,
    assert_weka_reads,
    kinds_of,
    read_text,
    rows_of,
    written,
)
from tests.support import weka
from wekacs.base.files import replacing
from wekacs.data import write_csv


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        ([0.1 + 0.2, 1e-300], "numeric", [0.30000000000000004, 1e-300]),
        (pd.array([7, None], dtype="Int64"), "numeric", [7, None]),
        (pd.arrays.SparseArray([0, 3]), "numeric", [0, 3]),
        (pd.arrays.SparseArray([np.nan, 3]), "numeric", [None, 3]),
        ([decimal.Decimal("1.5"), None], "numeric", [1.5, None]),
        (pd.to_timedelta(["90s", None]), "numeric", [90, None]),
        ([True, False], "nominal", ["True", "False"]),
        ([True, None], "nominal", ["True", None]),
        (pd.Categorical([2, None], [2, 1]), "nominal", ["2", None]),
        (pd.Categorical([True, False]), "nominal", ["True", "False"]),
        (["?", ""], "string", ["?", ""]),
        ([1, "a"], "string", ["1", "a"]),
        ([datetime.date(2020, 2, 29), None], "date", ["2020-02-29T00:00:00", None]),
        (
            pd.to_datetime(["2020-01-01 12:00:00.25+02:00", None]),
            "date",
            ["2020-01-01T10:00:00.250000", None],
        ),
    ],
)
@pytest.mark.parametrize("sparse", [False, True])
def test_any_column_reaches_weka_whole(values, kind, expected, sparse):
    text = written(pd.DataFrame({0: values, "class": ["b", "a"]}), sparse=sparse)
    data = read_text(text)
    assert kinds_of(data) == [kind, "nominal"]
    assert rows_of(data) == [[expected[0], "b"], [expected[1], "a"]]
    assert_weka_reads(text, data)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(
    ("values", "declared"),
    [
        ([1, 0, None], "{0,1}"),
        ([0, 0, 0], "{0,1}"),
        ([1, -1, 1], "{1,-1}"),
        ([4, 2, 2], "{4,2}"),
        ([0, 1, 2], "numeric"),
        ([0, 5, 5], "numeric"),
        ([0.5, 1, 1], "numeric"),
    ],
)
def test_a_class_of_two_numbers_is_nominal_to_weka_and_reads_back_the_same(
    values, declared, sparse
):
    data = read_text(pd.DataFrame({"loc": range(30), "bug": values * 10}).to_csv(index=False))
    text = written(data, sparse=sparse)
    assert f"@attribute bug {declared}\n" in text
    assert_weka_reads(text, data)
    assert_same(back := read_text(text), data)
    if declared != "numeric":
        assert back.y.equals(data.y)
    assert "@attribute bug numeric\n" in written(data, numeric_class=True)


def test_wekas_tree_learns_from_a_written_frame_what_ours_does(tmp_path):
    frame = pd.DataFrame({"loc": range(60), "layer": ["ui", "db", "io"] * 20})
    frame["bug"] = ((frame["loc"] > 20) & (frame["layer"] == "db")).astype(int)
    wekacs.write(frame, file := tmp_path / "t.arff")
    tree = wekacs.J48().fit(wekacs.read(file)).to_text().replace("nfp", "0").replace("fp", "1")
    assert "layer = db" in tree
    assert tree.strip() in weka("weka.classifiers.trees.J48", "-t", file, "-no-cv")


def test_names_and_sentences_stay_strings():
    columns = {"file": list("abcd"), "note": ["a small typo", "all of it anew"] * 2}
    frame = pd.DataFrame(columns | {"team": ["web shop", "db"] * 2, "c": ["no", "yes"] * 2})
    assert kinds_of(read_text(written(frame))) == ["string", "string", "nominal", "nominal"]
    assert kinds_of(read_text(written(wekacs.Dataset(frame)))) == ["string"] * 4


def test_labels_that_were_edited_into_words_stay_labels():
    text = written(pd.DataFrame({"a": [5, 6], "bug": [0, 1]})).replace("0", "no")
    assert read_text(text).y.tolist() == ["no", "1"]


def test_a_named_index_is_carried_along():
    frame = pd.DataFrame({"x": [1, 2], "y": [0, 1]}, index=pd.Index([7, 9], name="ticket"))
    data = read_text(written(frame))
    assert (data.identifiers, rows_of(data)) == (("ticket",), [[7, 1, 0], [9, 2, 1]])


def test_csv_through_arff_is_learned_from_alike():
    data = read_text("name,version,x,grade\na,1.6,5,2\nb,1.6,6,1\n")
    assert data.y.cat.categories.tolist() == ["2", "1"]
    assert read_text(written(data)).fingerprint() == data.fingerprint()


@pytest.mark.parametrize(
    ("data", "format", "message"),
    [
        (lambda: read_text(HEADER + "1,2,N,{3}\n1,2,Y\n"), "csv", "row weights"),
        (lambda: read_text(HEADER + "1,2,Y\n1,2,N\n"), "csv", "order of labels.*'c'"),
        (lambda: pd.DataFrame({"a": ["?"], "b": [1]}), "tsv", "reads as missing.*'a'"),
        (lambda: pd.DataFrame({"a": [2**53 + 1]}), "arff", "rounded"),
        (lambda: pd.DataFrame({"a": pd.to_datetime([1001], unit="us")}), "arff", "milliseconds"),
    ],
)
def test_what_is_lost_is_said(data, format, message):
    with pytest.warns(wekacs.WekacsWarning, match=message):
        written(data(), format=format)


def test_csv_cells():
    frame = pd.DataFrame(
        {"n": [3.0, 0.1 + 0.2, None], "i": [2**60, -1, 0], "t": ["a,b", "-", None]}
    )
    stream = io.StringIO()
    write_csv(frame, stream)
    assert stream.getvalue() == f'n,i,t\n3,{2**60},"a,b"\n0.30000000000000004,-1,"\'-"\n,0,\n'


def test_a_row_with_nothing_but_missing_values_stays_a_row():
    text = written(pd.DataFrame({"a": [1, None], "b": [2, None]}), format="csv")
    assert rows_of(read_text(text)) == [[1, 2], [None, None]]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.arff"
    path.write_text("old")
    with pytest.raises(wekacs.DataError, match="cannot be written"):
        wekacs.write(pd.DataFrame({"a": ["fine", "\ud800"], "b": [1, 2]}, dtype=object), path)
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.arff", "old")]


def test_replacing_follows_a_link_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "out.csv.gz"
    real.touch(0o600)
    link.symlink_to(real)
    wekacs.write(pd.DataFrame({"a": [1], "b": [2]}), link)
    assert gzip.decompress(real.read_bytes()) == b"a,b\n1,2\n"
    assert real.stat().st_mode & 0o777 == 0o600


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(wekacs.UsageError, match="format="):
        wekacs.write(pd.DataFrame({"a": [1]}), tmp_path / "out.xlsx")


@pytest.mark.parametrize("form", [arff.DENSE, arff.DENSE_GEN, arff.COO, arff.LOD])
@pytest.mark.parametrize("encoded", [False, True])
def test_every_form_of_liac_dictionary(form, encoded):
    text = HEADER.replace("N,Y", "1,0") + "{0 5,2 0}\n{1 ?}\n{1 3,2 0}\n"
    data = wekacs.from_liac(arff.loads(text, encode_nominal=encoded, return_type=form))
    assert rows_of(data) == [[5, 0, "0"], [0, None, "1"], [0, 3, "0"]]
    assert rows_of(read_text(arff.dumps(wekacs.to_liac(data)))) == rows_of(data)
