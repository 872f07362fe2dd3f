"""The roles of columns, the class, the positive label and the fingerprint."""

import pickle

import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.data.helpers import HEADER, read_text
from tests.support import raw_file
from wekacs.costs import positive_class
from wekacs.data import as_dataset, as_labels
from wekacs.data.quality import conflicting_rows, duplicate_rows


def with_target(values):
    return wekacs.Dataset(pd.DataFrame({"x": range(len(values)), "y": values}))


@pytest.mark.parametrize(
    ("values", "labels", "codes"),
    [
        ([3, 0, None, 1], ["nfp", "fp"], [1, 0, -1, 1]),
        ([1, -1, 0], ["-1", "0", "1"], [2, 0, 1]),
        (["y", "n", None], ["n", "y"], [1, 0, -1]),
        ([True, False], ["False", "True"], [1, 0]),
        (pd.Categorical([0, 1], [1, 0]), ["1", "0"], [1, 0]),
    ],
)
def test_label_order(values, labels, codes):
    data = with_target(values)
    assert (data.y.cat.categories.tolist(), data.y.cat.codes.tolist()) == (labels, codes)
    assert data.take([0]).y.cat.categories.tolist() == labels


@pytest.mark.parametrize("values", [[0.5, 1], range(1, 40), [f"m{at}" for at in range(40)]])
def test_a_target_that_is_no_class_fails_only_when_asked_for(values):
    data = with_target(values)
    with pytest.raises(wekacs.DataError, match=r"'y'.*target="):
        _ = data.y


def test_as_labels_keeps_the_values():
    assert as_labels(np.array([10, 0, 9])).categories.tolist() == [0, 9, 10]


@pytest.mark.parametrize(
    ("labels", "named", "expected"),
    [
        (["TRUE", "false"], None, 0),
        (["1", "-1"], None, 0),
        ([1, 0], None, 0),
        (["1", "2"], None, 1),
        (["good", "bad"], None, 1),
        (["good", "bad"], "good", 0),
        (["fp", "nfp"], "nfp", 1),
        (["nfp", "fp"], 0, 0),
    ],
)
def test_positive_class(labels, named, expected):
    assert positive_class(labels, [90, 10], named).at == expected


@pytest.mark.parametrize(
    ("labels", "named", "message"),
    [
        (["clean", "buggy"], "bugy", "Did you mean 'buggy'"),
        (["yes", "no", "maybe"], None, "3 classes"),
        (["a", "b"], None, "equally common"),
    ],
)
def test_positive_class_is_not_guessed(labels, named, message):
    with pytest.raises(wekacs.UsageError, match=message):
        positive_class(labels, [5] * len(labels), named)


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, np.inf], ["a", "b"]])
def test_bad_weights(weights):
    with pytest.raises(wekacs.DataError, match="weight"):
        wekacs.Dataset(pd.DataFrame({"y": [0, 1]}), weights)


def test_fingerprint_follows_what_is_learned_from():
    text = HEADER + "1,2,N\n3,?,Y\n"
    data = read_text(text)
    # Saved studies and models hold this value, so it may never change.
    assert data.fingerprint() == "61ce0849caac51d749f0501f429d5a9bf08e305a658107a1f453005ad2a37a5d"
    assert pickle.loads(pickle.dumps(data)).fingerprint() == data.fingerprint()
    assert read_text("id,a,b,c\nx,1,2,N\ny,3,,Y\n").fingerprint() == data.fingerprint()
    changes = [("N,Y", "Y,N"), ("3,?", "3,0"), ("2,N", "2,N,{2}"), (" a ", " z ")]
    changes += [("1,2,N", "{0 1,1 2}"), ("b numeric", "b numeric {2}")]
    others = [read_text(text.replace(*change)) for change in changes]
    others.append(wekacs.Dataset(data.frame[["a", "c", "b"]], target="c"))
    assert len({each.fingerprint() for each in [data, *others]}) == len(others) + 1


def test_a_frames_text_is_learned_from_unless_it_identifies():
    frame = pd.DataFrame({"file": list("wxyz"), "y": list("abab"), "layer": list("uudd")})
    before = frame.copy()
    data = as_dataset(frame, target="y")
    assert (data.identifiers, data.class_position) == (("file",), 0)
    assert data.X["layer"].cat.categories.tolist() == ["d", "u"]
    assert as_dataset(data, ignore="layer").identifiers == ("file", "layer")
    assert data.identifiers == ("file",)
    pd.testing.assert_frame_equal(frame, before)


def test_rows_that_leak():
    text = "id,a,c\n" + "p,1,N\nq,1,N\nr,2,N\ns,2,Y\nt,?,Y\nu,?,Y\nv,1,?\n"
    data = read_text(text)
    assert np.flatnonzero(duplicate_rows(data)).tolist() == [1, 5]
    assert np.flatnonzero(conflicting_rows(data)).tolist() == [2, 3]
    with pytest.warns(wekacs.WekacsWarning, match="dropped 2 of"):
        cleaned = read_text(text, drop_duplicates=True, drop_conflicts=True)
    assert cleaned.frame["id"].tolist() == ["p", "t", "v"]


def test_promise_class_files_keep_their_roles_in_any_column_order():
    data = wekacs.read(raw_file("ant-1.7.csv"))
    assert (data.name, data.identifiers) == ("ant-1.7", ("name", "version", "name.1"))
    reversed_file = data.frame.iloc[:, -2::-1].to_csv(index=False)
    pd.testing.assert_frame_equal(read_text(reversed_file).frame[data.X.columns], data.X)
