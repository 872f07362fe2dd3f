"""Reading CSV as people and spreadsheets save it."""

import pytest

import wekacs
from tests.data.helpers import kinds_of, read_text, rows_of

pytestmark = pytest.mark.filterwarnings("ignore::wekacs.WekacsWarning")

PLAIN = "module,loc,ratio,class\nZoë.c,1200,0.5,no\nb.c,30,,yes\nc.c,45,1.25,no\n"
ROWS = [["Zoë.c", 1200, 0.5, "no"], ["b.c", 30, None, "yes"], ["c.c", 45, 1.25, "no"]]
GERMAN = PLAIN.replace(",", ";").replace("0.5", "0,5").replace("1.25", "1,25")
RUSSIAN = "\n".join(["модуль,ошибка", "первый модуль,нет", "второй модуль,есть"])
SPELLINGS = {
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas in quotes": PLAIN.replace("0.5", '"0,5"').replace("1.25", '"1,25"'),
    "thousands": PLAIN.replace("1200", '"1,200"'),
    "thousands with dots": GERMAN.replace("1200", "1.200"),
    "thousands with spaces": GERMAN.replace("1200", "1\u202f200"),
    "excel hint": "sep=;\n" + GERMAN,
    "padding": PLAIN.replace(",", " ,  "),
    "padding with tabs": PLAIN.replace(",", ",\t"),
    "padded quotes": PLAIN.replace("b.c,", '"b.c" , '),
    "weka's quotes": PLAIN.replace("b.c", "'b.c'"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in PLAIN.splitlines()),
    "title": "Release 2\n" + PLAIN,
    "title with separators": "Metrics,,,\nExported,2024,,\n,,,\n" + PLAIN,
    "title with commas": "Metrics, core, by Ann, final\n\n" + PLAIN,
    "title with commas over semicolons": "Metrics, core\n" + GERMAN,
    "comments": "# made by a script\n# on Monday\n" + PLAIN,
    "empty rows": "\n" + PLAIN.replace("\nb", "\n\n,,,\n \nb") + ",,,\n",
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "repeated header": PLAIN.replace("\nc.c", "\nmodule,loc,ratio,class\nc.c"),
    "NA": PLAIN.replace(",,", ",NA,"),
    "question mark": PLAIN.replace(",,", ", ? ,"),
    "old Mac": PLAIN.replace("\n", "\r").rstrip(),
    "Windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "label case": PLAIN.replace("1.25,no", "1.25, No "),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(spelling):
    data = read_text(SPELLINGS[spelling])
    assert list(data.frame.columns) == ["module", "loc", "ratio", "class"]
    assert rows_of(data) == ROWS
    assert data.identifiers == ("module",)
    assert data.y.cat.categories.tolist() == ["no", "yes"]


@pytest.mark.parametrize(
    ("text", "line", "mention"),
    [
        (PLAIN.replace("30", "thirty"), 3, "'thirty' in column 'loc'"),
        (PLAIN.replace("1200", "#DIV/0!"), 2, "'#DIV/0!' in column 'loc'"),
        (PLAIN.replace("0.5", "5%").replace("1.25", "7%"), 2, "unit"),
        (PLAIN.replace("30,,", "30,"), 3, "3 values for 4"),
        (PLAIN.replace("0.5", "0,5").replace("1.25", "1,25"), 2, "5 values for 4"),
        (GERMAN.replace("b.c", "b;c"), 3, "5 values for 4"),
        (PLAIN.replace("b.c", '"b.c'), 3, "never closed"),
        (PLAIN.replace("b.c", '"b.c').replace("c.c", '"c.c"'), 3, "never closed"),
        (PLAIN.replace("b.c", '"b\n\nc"').replace("45", "x"), 6, "'x' in column 'loc'"),
        (PLAIN.split("\n", 1)[1], 1, "Add a header row"),
        (PLAIN + "Total,1275,,\n", 5, "summary"),
        (PLAIN.replace(",", " "), 2, "several values"),
        ('loc,class\n"1,200",no\n30,yes\n', 2, "decimal="),
        ("loc;class\n1.200;no\n30;yes\n", 2, "decimal="),
        ("a;b;c\n0.5;1.250;x\n0.7;1,5;y\n", 2, "'1.250' in column 'b'"),
        ("a,b\n1,x\n-,y\n-,x\n", 3, "missing="),
    ],
)
def test_what_cannot_be_read_safely_is_refused(text, line, mention):
    with pytest.raises(wekacs.DataError, match=mention) as caught:
        read_text(text)
    assert caught.value.line == line


def test_options_settle_what_the_file_does_not():
    assert rows_of(read_text("a;b\n1.200;x\n", decimal=",")) == [[1200, "x"]]
    assert rows_of(read_text("a;b\n1.200;x\n", decimal=".")) == [[1.2, "x"]]
    assert rows_of(read_text("a,b\n1,x\nn/a,y\n", missing="n/a")) == [[1, "x"], [None, "y"]]
    assert rows_of(read_text("a,b\n01,x\n1,y\n", nominal="a")) == [["01", "x"], ["1", "y"]]
    assert rows_of(read_text("a,b\n1,Łódź\n".encode("cp1250"), encoding="cp1250")) == [[1, "Łódź"]]
    ignoring = read_text(PLAIN.replace("30", "thirty"), ignore=["loc,class"])
    assert (ignoring.target, ignoring.identifiers) == ("ratio", ("module", "loc", "class"))
    assert list(read_text(PLAIN, keep="module").X) == ["module", "loc", "ratio"]
    with pytest.raises(wekacs.UsageError, match="Did you mean 'ratio'"):
        read_text(PLAIN, ignore="ration")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPELLINGS["label case"], "'no' and 'No'"),
        (SPELLINGS["title"], "header is on line 2"),
        ("doors,c\n" + "2,x\n4,y\nmore,x\n" * 9, "'doors' has numbers and also 'more'"),
        ("day,c\n01/02/2024,x\n03/04/2024,y\n", "day or the month first"),
        (RUSSIAN.encode("cp1251"), "read as cp1252.*encoding="),
    ],
)
def test_a_judgement_is_reported(text, message):
    with pytest.warns(wekacs.WekacsWarning, match=message):
        read_text(text)


@pytest.mark.parametrize("day", ["2024-12-31", "31.12.2024", "12/31/2024", "31 Dec 2024"])
def test_dates(day):
    data = read_text(f"day,c\n{day},x\n,y\n")
    assert kinds_of(data) == ["date", "nominal"]
    assert rows_of(data) == [["2024-12-31T00:00:00", "x"], [None, "y"]]


def test_repeated_text_is_learned_from_in_order_of_appearance():
    data = read_text(
        ",layer,c\n" + "".join(f"{n},{'ui' if n % 3 == 0 else 'db'},2\n" for n in range(9))
    )
    assert data.identifiers == ("Unnamed: 0",)
    assert data.X["layer"].cat.categories.tolist() == ["ui", "db"]


def test_repeated_names_never_collide():
    assert list(read_text("a,a,a.1,a\n1,2,3,4\n").frame) == ["a", "a.2", "a.1", "a.3"]


def test_a_workbook_is_named_as_such():
    with pytest.raises(wekacs.DataError, match="Excel"):
        read_text(b"PK\x03\x04\x14\x00")
