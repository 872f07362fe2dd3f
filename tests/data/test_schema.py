"""Who settled each column's role, and how other data is read under a schema."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import wekacs
from wekacs.data.roles import By, Role
from wekacs.data.sample import Sample
from wekacs.data.schema import Schema

OLD = "file,code,size,note,bug\na.c,01,10,x,Yes\nb.c,02,20,x,No\nc.c,01,30,y,No\n"


def read(text, **options):
    return wekacs.read(io.StringIO(text), **options)


def rows(schema, text, **options):
    data = schema.conform(io.StringIO(text), **options)
    return data, Sample.under(schema, data)


def test_each_role_says_who_settled_it():
    roles = read(OLD, ignore="note", keep="size").roles
    assert roles.use_of("file")[:2] == (Role.IDENTIFIER, By.CHECK)
    assert roles.use_of("note")[:2] == (Role.SET_ASIDE, By.USER)
    assert roles.use_of("size")[:2] == (Role.FEATURE, By.USER)
    assert roles.use_of("code")[:2] == (Role.FEATURE, By.CHECK)
    assert (roles.target.by, read(OLD, target="bug").roles.target.by) == (By.CHECK, By.USER)


def test_a_schema_survives_json():
    schema = Schema.of(read(OLD, ignore="note", effort="size"))
    assert Schema.restored(json.loads(json.dumps(schema.described()))) == schema


def test_columns_and_labels_are_matched_by_name_and_text_stays_text():
    schema = Schema.of(read(OLD, nominal="code", ignore="note"))
    data, sample = rows(schema, "bug,size,code,note,file\nNo,5,02,1.10,7\nyes,6,01,1.10,8\n")
    assert sample.X["code"].tolist() == ["02", "01"]
    assert sample.y.tolist() == data.y.tolist() == ["No", "Yes"]
    # In the training data's order, so that a listing is the same in any order of the columns.
    assert data.identifiers == ("file", "note")
    assert data.frame[["file", "note"]].values.tolist() == [["7", "1.10"], ["8", "1.10"]]


def test_a_few_rows_of_a_count_need_no_zero():
    schema = Schema.of(read("size,bugs\n1,0\n2,3\n"))
    data, sample = rows(schema, "size,bugs\n1,2\n2,1\n3,\n")
    assert sample.labels.tolist() == [1, 1, -1]
    np.testing.assert_array_equal(data.defect_counts(), [2, 1, np.nan])


def test_without_a_class_the_last_column_is_not_taken_for_one():
    schema = Schema.of(read("size,bugs\n1,0\n2,3\n"))
    data, sample = rows(schema, "size,path\n1,a.c\n2,b.c\n")
    assert (data.target, data.identifiers) == ("bugs", ("path",))
    assert not sample.has_target.any()
    with pytest.raises(wekacs.UsageError, match="Unknown column 'bugs'"):
        rows(schema, "size,path\n1,a.c\n", labelled=True)


@pytest.mark.parametrize(
    ("class_as", "targets", "columns"),
    [("labels", [0, 1], 2), ("number", [0, 3], 2), ("left out", [-1, -1], 1)],
)
def test_a_sample_has_a_target_of_any_kind(class_as, targets, columns):
    sample = Sample.of(read("size,bugs\n1,0\n2,3\n"), class_as)
    assert (sample.targets.tolist(), len(sample.table.header.columns)) == (targets, columns)
    assert sample.take([1]).X["size"].tolist() == [2]


def test_a_class_of_whole_numbers_may_be_written_with_a_point():
    schema = Schema.of(read("size,grade\n10,1\n20,2\n"))
    _, sample = rows(schema, "size,grade\n10,2.0\n20,\n30,1.0\n", labelled=True)
    assert sample.labels.tolist() == [1, -1, 0]


def test_a_frames_last_feature_keeps_labels_that_differ_in_case():
    text = "bug,size,kind\nyes,1,a\nno,2,A\nno,3,A\n"
    schema = Schema.of(read(text, target="bug"))
    later = schema.conform(pd.read_csv(io.StringIO(text)), labelled=True)
    assert Sample.under(schema, later).X["kind"].tolist() == ["a", "A", "A"]


def test_a_mistyped_identifier_is_refused():
    data = read(OLD)
    with pytest.raises(wekacs.UsageError, match="Did you mean 'file'"):
        data.identifiers = ["flie"]
    assert data.identifiers == ("file",)
