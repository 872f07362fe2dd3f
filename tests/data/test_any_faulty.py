"""A class made from several columns."""

import pytest

import wekacs
from tests.data.helpers import read_text, written
from wekacs.data import as_dataset

TABLE = "loc,I-1,I-2,tick,file\n1,0,no,,a\n2,3,no,,b\n3,0,YES,,c\n4,?,no,,d\n5,?,no,x,e\n"


def test_counts_flags_ticks_and_missing_values():
    data = read_text(TABLE, faulty_if_any=["I-*,tick"])
    assert data.y.cat.codes.tolist() == [0, 1, 1, -1, 1]
    assert (list(data.X), data.identifiers, data.target) == (["loc"], ("file",), "faulty")
    assert read_text(written(data)).fingerprint() == data.fingerprint()


def test_the_given_dataset_is_left_alone():
    data = read_text(TABLE, ignore="file")
    before = data.fingerprint()
    joined = as_dataset(data, faulty_if_any="I-?")
    assert as_dataset(joined, faulty_if_any="I-?").fingerprint() == joined.fingerprint()
    assert data.fingerprint() == before != joined.fingerprint()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"faulty_if_any": "J-*"}, "Unknown column 'J-\\*'"),
        ({"faulty_if_any": "file"}, "column 'file' holds 'a'"),
        ({"faulty_if_any": "I-*", "target": "tick"}, "takes no target="),
    ],
)
def test_slips(options, message):
    with pytest.raises(wekacs.WekacsError, match=message):
        read_text(TABLE, **options)
