"""KEEL's dialect, the formats that are refused by name, and encodings."""

import contextlib
import datetime
import io
import pickle
import shlex
import tarfile

import pytest

import wekacs
from tests.data.helpers import DEFAULTS, FORMATS, HEADER, assert_weka_reads, read_text, rows_of
from tests.support import cli
from wekacs.study.toml_file import read_toml

pytestmark = pytest.mark.filterwarnings("error::wekacs.WekacsWarning")

KEEL = "@relation r\n@attribute c{p, n}\n@attribute a real[0,9]\n@attribute b integer [0, 9]\n"


def test_keel():
    data = wekacs.read(FORMATS / "keel_style.dat")
    assert (data.name, data.target, list(data.X)) == ("keel_style", "Class", ["Size", "Load"])
    assert (len(data), rows_of(data)[0]) == (9, [80, 0.84, "positive"])


@pytest.mark.parametrize("rows", [1, 50])
@pytest.mark.parametrize(
    ("roles", "learned"),
    [
        ("@inputs a, b\n@outputs c", ["a", "b"]),
        ("@OUTPUT c", ["a", "b"]),
        ("@input a,b", ["a", "b"]),
        ("@inputs b\n@outputs c", ["b"]),
    ],
)
def test_keel_names_the_class_and_the_inputs(roles, learned, rows):
    data = read_text(f"{KEEL}{roles}\n@data\n" + "p, <null>, 2\n" * rows)
    assert (data.target, list(data.X), rows_of(data)[0]) == ("c", learned, ["p", None, 2])


def test_keel_with_doubtful_outputs():
    with pytest.raises(wekacs.DataError, match="line 5: @outputs lists 'z'"):
        read_text(f"{KEEL}@outputs z\n@data\n")
    with pytest.warns(wekacs.WekacsWarning, match="2 outputs"):
        assert list(read_text(f"{KEEL}@outputs b, c\n@data\n").X) == ["a"]


@pytest.mark.parametrize("roles", ["", "@outputs c\n"])
@pytest.mark.parametrize("name", ["glass-1.dat", "glass-1.DAT"])
def test_a_keel_set_is_named_without_dat(name, roles, tmp_path):
    (tmp_path / name).write_text(f"{KEEL}{roles}@data\np, 1, 2\n")
    assert wekacs.read(tmp_path / name).name == "glass-1"


def test_a_dat_file_that_is_not_keel(tmp_path):
    path = tmp_path / "t.dat"
    path.write_text("a,b\n1,x\n")
    assert (wekacs.read(path).name, rows_of(wekacs.read(path))) == ("t.dat", [[1, "x"]])
    path.write_text("70.0 1.0 2\n67.0 0.0 1\n")
    with pytest.raises(wekacs.DataError, match="several values"):
        wekacs.read(path)


XRFF = """<?xml version="1.0"?><dataset name="r"><header><attributes>
<attribute name="a" type="numeric"/><attribute name="b" type="numeric"/></attributes></header>
<body><instances><instance><value>2</value><value>1</value></instance></instances></body></dataset>
"""
C45 = {"my t.names": "| classes\nyes, no.\na: continuous.\n", "my t.data": "2,no\n"}


@pytest.mark.parametrize(
    ("files", "given", "called", "rows"),
    [
        ({"t.xrff": XRFF}, "t.xrff", "XRFF", [[2, 1]]),
        ({"t.txt": "+1 1:0.5 2:3\n-1\n"}, "t.txt", "libsvm", [[0.5, 3, 1], [0, 0, -1]]),
        (C45, "my t.names", "C4.5", [[2, "no"]]),
    ],
)
def test_the_command_in_a_refusal_converts_the_file(files, given, called, rows, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(wekacs.DataError, match=called) as caught:
        wekacs.read(tmp_path / given)
    *words, redirect, _ = shlex.split(str(caught.value).partition(": wekacs ")[2])
    assert redirect == ">"
    assert rows_of(read_text(cli(*words).stdout)) == rows


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (C45["my t.data"], [[2, "no"]]),
        ("red,yes\nblue,no\n", [["red", "yes"], ["blue", "no"]]),
        ("red, yes\n" * 2 + "blue, no\n" * 20, [["red", "yes"]] * 2 + [["blue", "no"]] * 20),
        ("3,yes.|37\n4,no.|12\n", [[3, "yes"], [4, "no"]]),
    ],
)
def test_c45s_rows_have_no_header(text, rows, tmp_path):
    (tmp_path / "t.data").write_text(text)
    with pytest.warns(wekacs.WekacsWarning, match="no header"):
        data = wekacs.read(tmp_path / "t.data")
    assert (list(data.frame), rows_of(data)) == (["att1", "att2"], rows)


@pytest.mark.parametrize("rows", ["2,no\n", "red,yes\nblue,no\n" * 5])
def test_unless_someone_has_added_one(rows, tmp_path):
    (tmp_path / "t.data").write_text(f"a,class\n{rows}")
    assert list(wekacs.read(tmp_path / "t.data").frame) == ["a", "class"]


@pytest.mark.parametrize("name", ["t.csv", "t.arff", "t.xlsx", "t.csv.gz"])
def test_a_pointer_to_a_large_file_is_named(name, tmp_path):
    (tmp_path / name).write_bytes((DEFAULTS / "lfs_pointer.csv").read_bytes())
    with pytest.raises(wekacs.DataError, match=r"Git LFS pointer.*git lfs pull"):
        wekacs.read(tmp_path / name)
    (tmp_path / name).write_text("/annex/objects/MD5E-s5--0123.csv\n")
    with pytest.raises(wekacs.DataError, match="git annex get"):
        wekacs.read(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.svm", "# a remark, or two\n" * 30 + "1 1:0.5\n"),
        ("t.txt", "3 qid:q1 1:0.5 2:nan # id: a, b\n"),
        ("t.txt", "1,4 1:0.5\n 2:1\n"),
        ("t.svm", "-1\n" * 30 + "1 1:0.5\n"),
    ],
    ids=["comments", "qid", "several labels", "empty rows"],
)
def test_libsvms_dialects_are_refused_by_name(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(wekacs.DataError, match="libsvm") as caught:
        wekacs.read(tmp_path / name)
    assert ("Take out its comments" in str(caught.value)) == ("#" in text)


def tar():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("raw", "called"),
    [
        ('[\n  {"a": 1, "b": 2}\n]', "JSON"),
        ('{"a":1,"b":2}\n{"a":3,"b":4}\n', "JSON"),
        ("<html><table><tr><td>1", "HTML"),
        (pickle.dumps(["a", "b"], 4), "pickle"),
        (tar(), "tar archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(raw, called):
    with pytest.raises(wekacs.DataError, match=called):
        read_text(raw)


def test_two_digit_years_pivot_on_wekas_day():
    text = (FORMATS / "two_digit_year.arff").read_text()
    today = datetime.datetime.now(datetime.UTC)
    days = [today + datetime.timedelta(ahead) for ahead in (-200, -2, 0, 2, 200)]
    for day in days:
        text += f"{(day.year - 80) % 100:02}{day.month:02}{min(day.day, 28):02},no\n"
    text += "".join(f"{(today.year - 80) % 100:02}{day},no\n" for day in ("0101", "1231"))
    assert_weka_reads(text, read_text(text))


WESTERN = [
    *("José", "François", "Größe", "Zoë", "café", "año", "São", "Søren", "naïve", "città"),
    *("Åsa", "ÄÖÜ", "é", "Ação", "€5 each", "it\u2019s", "µs", "1\xa0a"),
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("rows", [0, 12, 300])
def test_western_text_is_read_and_named(rows):
    for word in WESTERN:
        text = f"module,loc,class\n{word},12,no\n" + "b.c,30,yes\n" * rows
        with pytest.warns(wekacs.WekacsWarning, match="read as cp1252"):
            assert rows_of(read_text(text.encode("cp1252")))[0][0] == word


@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_whatever_its_words(encoding):
    for word in [*WESTERN, "x", "да", "是", "✓"]:
        text = "n,c\n" + "".join(f"{at * 37 % 101}.5,{word}\n" for at in range(300))
        assert rows_of(read_text(text.encode(encoding)))[1] == [37.5, word]


@pytest.mark.parametrize(
    ("encoding", "word", "note"),
    [
        ("cp1251", "Москва", "read as cp1252.*encoding="),
        ("cp1253", "σφάλμα", "read as cp1252.*encoding="),
        ("cp932", "モジュール", "read as latin_1.*encoding="),
    ],
)
def test_another_script_draws_the_note_and_reads_when_named(encoding, word, note):
    raw = f"module,loc,class\n{word},12,no\nb.c,30,yes\n".encode(encoding)
    with pytest.warns(wekacs.WekacsWarning, match=note):
        read_text(raw)
    assert rows_of(read_text(raw, encoding=encoding))[0][0] == word


def test_utf_8_with_a_stray_byte():
    with pytest.warns(wekacs.WekacsWarning, match="read as cp1252"):
        data = read_text(b"\xef\xbb\xbfwho,c\nJos\xe9,x\n")
    assert (list(data.frame), rows_of(data)) == (["who", "c"], [["José", "x"]])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("word", ["x", "Zoë", "имя"])
def test_utf_16_needs_its_mark_or_its_name(word, encoding):
    text = f"{word},c\n1,{word}\n"
    with pytest.raises(wekacs.DataError, match=f"UTF-16 with no mark.*{encoding}"):
        read_text(text.encode(encoding))
    assert rows_of(read_text(text.encode(encoding), encoding=encoding)) == [[1, word]]
    assert rows_of(read_text(f"\ufeff{text}".encode(encoding))) == [[1, word]]


def test_a_wrong_guess_is_named_and_can_be_overruled():
    raw = "city,class\nŁódź,no\n".encode("cp1250")
    with pytest.warns(wekacs.WekacsWarning, match="read as cp1252.*encoding="):
        assert rows_of(read_text(raw)) == [["£ódŸ", "no"]]
    assert rows_of(read_text(raw, encoding="cp1250")) == [["Łódź", "no"]]
    with pytest.raises(wekacs.DataError, match="another encoding"):
        read_text(raw, encoding="utf-8")
    for unknown in ("cp9999", "hex"):
        with pytest.raises(wekacs.UsageError, match="Unknown encoding"):
            read_text(raw, encoding=unknown)


def test_the_only_accent_may_stand_far_into_a_file():
    text = HEADER.replace("c {N,Y}", "c string") + "1,2,N\n" * 300_000 + "1,2,Zoë\n"
    assert read_text(text).frame["c"].iloc[-1] == "Zoë"
    with pytest.warns(wekacs.WekacsWarning, match="cp1252"):
        assert read_text(text.encode("cp1252")).frame["c"].iloc[-1] == "Zoë"


@pytest.mark.parametrize("first", ["BMI", "MZ", "PAR1", "ID3"])
def test_a_heading_that_starts_like_a_binary_file(first):
    text = f"{first},größe\n1,x\n"
    assert list(read_text(text).frame) == [first, "größe"]
    with pytest.warns(wekacs.WekacsWarning, match="cp1252"):
        assert list(read_text(text.encode("cp1252")).frame) == [first, "größe"]


@pytest.mark.parametrize("word", ["Größe", "Ação", "élève", "préférée"])
def test_a_lone_western_word_is_not_taken_for_chinese(word):
    rows = "".join(f"org.app.Part{at},{at * 37 % 101},0.{at * 7},{at % 2}\n" for at in range(60))
    text = f"name,loc,ratio,bug\n{rows}{word},1,0.5,0\n"
    with pytest.warns(wekacs.WekacsWarning, match="cp1252"):
        assert rows_of(read_text(text.encode("cp1252")))[-1][0] == word


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_cost_file_in_any_of_them(encoding, tmp_path):
    (tmp_path / "a.cost").write_bytes("% coût\r\n2 2\r\n0 7\r\n1 0\r\n".encode(encoding))
    costs = wekacs.CostMatrix.read(tmp_path / "a.cost")
    assert costs.for_labels("ab").tolist() == [[0, 7], [1, 0]]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_toml_study_in_any_of_them(encoding, tmp_path):
    (tmp_path / "a.toml").write_bytes('data = "cm1"\r\ntarget = "größe"\r\n'.encode(encoding))
    noting = pytest.warns(wekacs.WekacsWarning, match="read as cp1252")
    with noting if encoding == "cp1252" else contextlib.nullcontext():
        assert read_toml(tmp_path / "a.toml", ())["target"] == "größe"
