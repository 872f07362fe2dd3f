"""The awkward and broken files in cases/, each with its right result in cases.json."""

import json
from pathlib import Path

import pytest

import wekacs
from tests.data.helpers import assert_same, kinds_of, read_text, rows_of, written

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text())


def cases_with(key):
    chosen = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", chosen, ids=[case["file"] for case in chosen])


@cases_with("expect")
def test_awkward_file_is_read_and_survives_arff(case):
    data = wekacs.read(FOLDER / case["file"])
    expected = case["expect"]
    assert list(data.frame.columns) == expected["columns"]
    assert kinds_of(data) == expected["types"]
    assert rows_of(data) == expected["rows"]
    assert data.weights.tolist() == expected.get("weights", [1] * len(data))
    assert_same(read_text(written(data)), data)


@cases_with("error")
def test_broken_file_is_refused_with_its_cause(case):
    with pytest.raises(wekacs.DataError) as caught:
        wekacs.read(FOLDER / case["file"])
    line = case["error"]["line"]
    assert caught.value.line == line
    where, cause = str(caught.value).split(f", line {line}: ")
    assert where.endswith(case["file"])
    for mention in case["error"]["mentions"]:
        assert mention in cause
