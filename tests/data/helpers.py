"""Reading from text, comparing tables, and Weka's own loader."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

import wekacs
from wekacs.data import as_floats, kind_of

FORMATS = Path(__file__).with_name("formats")
DEFAULTS = Path(__file__).with_name("defaults")
HEADER = "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute c {N,Y}\n@data\n"


def read_text(text, **options):
    return wekacs.read(io.BytesIO(text if isinstance(text, bytes) else text.encode()), **options)


def written(data, **options):
    stream = io.StringIO()
    wekacs.write(data, stream, **options)
    return stream.getvalue()


def rows_of(data):
    def plain(value):
        if pd.isna(value):
            return None
        return value.isoformat() if isinstance(value, pd.Timestamp) else value

    columns = [[plain(value) for value in column.tolist()] for _, column in data.frame.items()]
    return [list(row) for row in zip(*columns, strict=True)]


def kinds_of(data):
    return [kind_of(column) for _, column in data.frame.items()]


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.frame, other.frame, check_exact=True)
    np.testing.assert_array_equal(one.weights, other.weights)
    for name in ("relation", "target", "identifiers", "date_formats", "column_weights"):
        assert getattr(one, name) == getattr(other, name)
    for name, column in one.frame.items():
        zeros = as_floats(column) == 0
        signs = [np.signbit(as_floats(data.frame[name])[zeros]) for data in (one, other)]
        np.testing.assert_array_equal(*signs)


def assert_weka_reads(text, data):
    """Weka's loader, given `text`, finds what `data` holds."""
    from wekacs.bridge.jvm import java_class

    table = java_class("weka.core.Instances")(java_class("java.io.StringReader")(text))
    assert table.relationName() == data.relation
    assert (table.numInstances(), table.numAttributes()) == data.frame.shape
    assert [table.get(row).weight() for row in range(len(data))] == data.weights.tolist()
    for at, (name, column) in enumerate(data.frame.items()):
        attribute = table.attribute(at)
        assert attribute.name() == name
        assert attribute.weight() == data.column_weights.get(name, 1)
        numbers = np.array(table.attributeToDoubleArray(at))
        if f'"numeric": {json.dumps(name)}' in text:
            # A class of two numbers has them as its labels.
            assert (name, kind_of(column), attribute.numValues()) == (data.target, "numeric", 2)
            values = [
                each if np.isnan(each) else float(attribute.value(int(each))) for each in numbers
            ]
            np.testing.assert_array_equal(values, as_floats(column))
            continue
        assert ["numeric", "nominal", "string", "date"][attribute.type()] == kind_of(column)
        if kind_of(column) == "string":
            texts = [None if np.isnan(each) else attribute.value(int(each)) for each in numbers]
            assert texts == [None if pd.isna(each) else each for each in column]
            continue
        np.testing.assert_array_equal(numbers, as_floats(column))
        if kind_of(column) == "nominal":
            labels = [attribute.value(each) for each in range(attribute.numValues())]
            assert labels == column.cat.categories.tolist()


def zipped(members):
    """The bytes of a zip archive, from a dictionary of names and contents."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()
