"""Seeded properties of the readers and writers."""

import contextlib
import csv
import datetime
import gzip
import io
import re
from pathlib import Path

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import wekacs
from tests.data.helpers import HEADER, assert_same, assert_weka_reads, read_text, rows_of, written
from wekacs.data import as_dataset, write_csv

pytestmark = pytest.mark.filterwarnings("ignore::wekacs.WekacsWarning")


def seeded(examples):
    checks = list(HealthCheck)
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=checks,
    )


TEXTS = st.text("ab1 ?,%'\"\\{}@\t\n\r\0\x1f\x85é語😀", max_size=4)
MOMENTS = st.datetimes(datetime.datetime(1600, 1, 1)).map(lambda each: np.datetime64(each, "ms"))
WEIGHTS = st.just(1.0) | st.floats(0, 1e300)


@st.composite
def datasets(draw, texts=TEXTS, names=TEXTS, plain=False):
    """Any Dataset or, if `plain`, one that has only what liac-arff has."""
    size = draw(st.sampled_from([0, 1, 3, 5]))

    def some(values):
        return draw(st.lists(values, min_size=size, max_size=size))

    columns = {}
    for name in draw(st.lists(names, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(["numeric", "nominal", "string"] + ["date"] * (not plain)))
        if kind == "numeric":
            columns[name] = np.array(some(st.floats() | st.just(0.0)), dtype=float)
        elif kind == "nominal":
            labels = draw(st.lists(texts, min_size=1, max_size=3, unique=True))
            columns[name] = pd.Categorical(some(st.sampled_from([*labels, None])), labels)
        elif kind == "string":
            columns[name] = pd.array(some(texts | st.none()), dtype="str")
        else:
            columns[name] = np.array(some(MOMENTS | st.none()), dtype="datetime64[ms]")
    frame = pd.DataFrame(columns)
    if plain:
        return wekacs.Dataset(frame)
    any_column = st.sampled_from(list(columns))
    return wekacs.Dataset(
        frame,
        some(WEIGHTS),
        draw(texts),
        draw(any_column),
        identifiers=draw(st.lists(any_column, max_size=2)),
        column_weights=draw(st.dictionaries(any_column, st.floats(2, 9), max_size=1)),
        sparse_rows=some(st.booleans()),
    )


@seeded(150)
@given(datasets(), st.sampled_from([1, 25]))
def test_arff_gives_the_same_dataset_to_us_and_to_weka(data, repeats):
    data = data.take(np.tile(np.arange(len(data)), repeats))
    text = written(data)
    # Without the checks of the columns, which would set a column of dates aside.
    back = as_dataset(io.BytesIO(text.encode()))
    back.date_formats.clear()
    assert_same(back, data)
    assert data.sparse_rows.any() == (back.sparse_rows is not None)
    assert_weka_reads(written(data, sparse=False), data)
    # Weka holds a sparse -0 as 0, which compares equal.
    assert_weka_reads(text, data)


@seeded(60)
@given(datasets(st.text("ab1 ,%'\"\\\té", min_size=1), st.from_regex(r"\A[ab][ ,']?c\Z"), True))
def test_liac_arff_reads_what_we_write(data):
    loaded = arff.loads(written(data, numeric_class=True))
    assert loaded["data"] == rows_of(data)
    assert_same(wekacs.from_liac(loaded), data)
    assert_same(wekacs.from_liac(wekacs.to_liac(data)), data)


CELLS = st.sampled_from(["1", "-0", "?", " ?", "N", "'Y'", "Y ", ""]) | st.text(
    "01.eE+-dxnaif_ \t\x0b'\"%?NY},", max_size=4
)


@seeded(300)
@given(st.lists(CELLS, min_size=2, max_size=4).map(",".join) | CELLS.map("1,{},N".format))
def test_bulk_reading_agrees_with_reading_row_by_row(row):
    def outcome(plain_rows):
        try:
            return repr(
                rows_of(read_text(HEADER + row + "\n" + "1,2,N\n" * plain_rows))[:-plain_rows]
            )
        except wekacs.DataError as error:
            return str(error)

    assert outcome(30) == outcome(1)


def test_bulk_reading_keeps_every_bit():
    bits = np.random.default_rng(1).integers(-(2**63), 2**63, (5000, 2))
    data = wekacs.Dataset(pd.DataFrame(bits.view(float), columns=["a", "b"]))
    assert_same(read_text(written(data)), data)
    assert rows_of(read_text(written(data, format="csv"))) == rows_of(data)


def test_a_damaged_file_gives_data_error_and_nothing_else():
    folder = Path(__file__).with_name("cases")
    files = [path.read_bytes() for path in sorted(folder.iterdir()) if path.suffix != ".json"]
    files += [files[0].decode().encode("utf-16"), gzip.compress(files[1])]
    files.append((HEADER + "1,2.5,N\n" * 30).encode())
    inserts = [bytes([byte]) for byte in b"\0\xff'\"{},;\n\r %?\\-9e."] + [b"", b"9" * 30]
    random = np.random.default_rng(1)
    refused = 0
    for _ in range(1500):
        raw = files[random.integers(len(files))]
        for _ in range(random.integers(1, 4)):
            at = random.integers(len(raw) + 1)
            cut = random.choice([0, 0, 1, 1, 5, 1000])
            raw = raw[:at] + inserts[random.integers(len(inserts))] + raw[at + cut :]
        refused += 1
        with contextlib.suppress(wekacs.DataError):
            read_text(raw)
            refused -= 1
    assert 500 < refused < 1500


@seeded(150)
@given(st.from_regex(r"\A'{0,2}[ \t\r]?[=+\-@][a-c1(),;'\"\n ]{0,5}\Z"))
def test_a_formula_stays_text_and_reads_back_unchanged(text):
    stream = io.StringIO()
    write_csv(pd.DataFrame({"=name": [text, "x"], "n": [-1.5, 2]}), stream)
    header, row, _ = csv.reader(io.StringIO(stream.getvalue(), newline=""))
    assert header[0] == "'=name"
    assert row[0][0] == "'" or re.fullmatch(r"[+-]1+", row[0])
    back = read_text(stream.getvalue(), nominal="=name")
    assert rows_of(back) == [[text, -1.5], ["x", 2]]
