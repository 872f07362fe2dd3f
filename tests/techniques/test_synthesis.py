"""Our synthetic rows are those of Weka's SMOTE package, bit for bit."""

import functools
import pickle
from concurrent.futures import ThreadPoolExecutor

import jpype
import numpy as np
import pytest

import wekacs
from tests.support import ROOT, built_set, python, raw_file, smote_jar, weka_jar
from wekacs.base.errors import DataError, UsageError
from wekacs.bridge.jvm import java_class
from wekacs.bridge.synthesis import synthetic_rows
from wekacs.bridge.transfer import instances_of
from wekacs.data.header import Column, Header
from wekacs.data.sample import Sample
from wekacs.data.table import Table

NUMBERS = {
    "spread": lambda random, size: random.normal(size=size) * 10.0 ** random.integers(-3, 4),
    "tied": lambda random, size: random.integers(-1, 2, size),
    "tenths": lambda random, size: random.integers(0, 8, size) / 10,
    "extreme": lambda random, size: random.choice(
        [0.0, -0.0, 5e-324, -5e-324, 1, 1e200, np.inf, -np.inf], size
    ),
}
PERCENTS = [0, 1, 29, 50, 99.9, 100, 120, 133.3, 200, 250, 700]


@functools.cache
def smote_class():
    url = java_class("java.io.File")(str(smote_jar())).toURI().toURL()
    loader = java_class("java.net.URLClassLoader")([url])
    return loader.loadClass("weka.filters.supervised.instance.SMOTE")


def filtered(sample, label, percent, neighbours, seed):
    """What the package makes of the sample. The label -1 lets it choose the class."""
    smote = smote_class().getConstructor().newInstance()
    options = ["-C", label + 1, "-P", percent, "-K", neighbours, "-S", seed]
    smote.setOptions([str(word) for word in options])
    # Weka 3.9 would refuse row and column weights on behalf of the package, which ignores them.
    smote.setDoNotCheckCapabilities(True)
    data = instances_of(sample)
    smote.setInputFormat(data)
    return java_class("weka.filters.Filter").useFilter(data, smote)


def values_of(data):
    return np.array([np.array(data.attributeToDoubleArray(a)) for a in range(data.numAttributes())])


def package_rows(sample, *options):
    values = values_of(filtered(sample, *options))[:, len(sample) :]
    values[sample.table.header.class_index] = np.nan
    return values


def assert_same_bits(ours, theirs):
    # Java does not define which NaN a sum gives.
    bits = [np.where(np.isnan(each), np.nan, each).view(np.int64) for each in (ours, theirs)]
    np.testing.assert_array_equal(*bits, strict=True)


def compare(sample, *options):
    """How many rows both make, or None if both refuse."""
    try:
        theirs = package_rows(sample, *options)
    except jpype.JClass("java.lang.NullPointerException"):
        with pytest.raises(DataError, match="which has only"):
            synthetic_rows(sample, *options)
        return None
    assert_same_bits(synthetic_rows(sample, *options), theirs)
    return theirs.shape[1]


def made_up_column(random, name, size):
    kind = random.choice([*NUMBERS, "nominal", "nominal", "date"])
    if kind == "nominal":
        labels = tuple("abcdefg"[: random.integers(1, 8)])
        return Column(name, "nominal", labels), random.integers(len(labels), size=size)
    if kind == "date":
        return Column(name, "date"), 1.7e12 + 1000 * random.integers(10**6, size=size)
    return Column(name, "numeric", weight=random.choice([1.0, 3.0])), NUMBERS[kind](random, size)


def made_up_case(seed):
    """A weighted sample, with repeats, of part of a mixed table; and options for it."""
    random = np.random.default_rng(seed)
    size, classes = random.integers(2, 90), int(random.integers(2, 5))
    pairs = [made_up_column(random, f"x{a}", size) for a in range(random.integers(1, 7))]
    at = int(random.integers(len(pairs) + 1))
    pairs.insert(at, (Column("y", "nominal", tuple("pqrs"[:classes])), np.full(size, np.nan)))
    columns, values = zip(*pairs, strict=True)
    values = np.array(values, float)
    values[random.random(values.shape) < random.choice([0, 0, 0.03, 0.4])] = np.nan
    table = Table(Header(columns, at), values, random.random(size) < random.choice([0, 0.5, 1]))
    count = random.integers(1, 2 * size)
    rows = random.choice(size, count, replace=count > size).astype(np.int32)
    labels = random.integers(classes, size=count, dtype=np.int32)
    sample = Sample(table, rows, labels, random.choice([0, 0.25, 1, 7], count))
    percent = float(random.choice([*PERCENTS, random.uniform(0, 400)]))
    neighbours = int(random.choice([1, 2, 3, 5, 5, 12]))
    label, smote_seed = int(random.integers(classes)), int(random.integers(-(2**31), 2**31))
    return sample, label, percent, neighbours, smote_seed


def sample_of(values, labels=None, column=None, sparse=None):
    """These columns of numbers and then a class, which is the first unless `labels` says."""
    values = np.atleast_2d(np.array(values, float))
    size = values.shape[1]
    columns = [column or Column(f"x{a}", "numeric") for a in range(len(values))]
    header = Header((*columns, Column("y", "nominal", ("p", "q", "r"))), len(columns))
    table = Table(header, np.vstack([values, np.full(size, np.nan)]), sparse)
    labels = np.array(labels or [0] * size, np.int32)
    return Sample(table, table.all_rows, labels, np.ones(size))


def test_made_up_tables():
    counts = [compare(*made_up_case(seed)) for seed in range(400)]
    assert counts.count(None) > 20
    assert sum(map(bool, counts)) > 200


@pytest.mark.parametrize(
    ("find", "name", "percent"),
    [
        (built_set, "cm1", 1000),
        (built_set, "kc1", 250),
        (raw_file, "credit-g.arff", 130),
        (raw_file, "hepatitis.arff", 300),
        (raw_file, "vote.arff", 75),
    ],
)
def test_public_sets(find, name, percent):
    sample = Sample.of(wekacs.read(find(name)))
    assert compare(sample, int(np.bincount(sample.labels).argmin()), percent, 5, 1)


def test_unequal_squares_with_equal_roots_tie():
    sample = sample_of([[0, 1, 1], [0, 2.0**-26, 0]])
    assert compare(sample, 0, 100, 1, 1)
    assert synthetic_rows(sample, 0, 100, 1, 1)[1, 0] > 0


@pytest.mark.parametrize("sparse", [False, True])
def test_negative_zero(sparse):
    assert compare(sample_of([-0.0, -5e-324], sparse=np.full(2, sparse)), 0, 1000, 1, 1)


def test_the_part_of_a_hundred_is_cut_off_with_its_rounding_error():
    assert compare(sample_of(range(10)), 0, 120, 5, 1) == 11


def test_too_few_rows_fail_only_when_an_absent_neighbour_is_drawn():
    assert {compare(sample_of([1, 2, 4]), 0, 100, 3, seed) for seed in range(30)} == {None, 3}


def test_fewer_neighbours_give_what_the_package_does_when_it_chooses_the_class():
    sample = sample_of(np.arange(6) ** 2, [2, 1, 2, 1, 2, 1])
    assert_same_bits(synthetic_rows(sample, 1, 300, 2, 1), package_rows(sample, -1, 300, 5, 1))


def test_the_package_keeps_the_old_rows_and_gives_new_ones_the_weight_1():
    sample = sample_of([5, 3, 9, 1], [1, 0, 1, 0]).weighted(np.array([2, 3, 4, 0.5]))
    data = filtered(sample, 1, 100, 1, 1)
    assert_same_bits(values_of(data)[:, :4], values_of(instances_of(sample)))
    assert [row.weight() for row in data] == [2, 3, 4, 0.5, 1, 1]


@pytest.mark.parametrize(("label", "percent"), [(2, 100), (1, 0), (1, 50)])
def test_no_rows(label, percent):
    assert compare(sample_of([1, 2, 3], [0, 0, 1]), label, percent, 5, 1) == 0


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        (sample_of([1]), "1 neighbour needs 2 rows of class 'p', which has only 1"),
        (sample_of([0, 1], column=Column("note", "string")), "string column 'note'"),
        (sample_of([np.nan] * 2, column=Column("x", "nominal")), "'x', which has no labels"),
    ],
)
def test_data_that_is_refused(sample, message):
    with pytest.raises(DataError, match=message):
        synthetic_rows(sample, 0, 100, 1, 1)


@pytest.mark.parametrize(
    "options", [(-1, 1, 1), (np.nan, 1, 1), (np.inf, 1, 1), (1e12, 1, 1), (1, 0, 1), (1, 1, 2**31)]
)
def test_options_that_are_refused(options):
    with pytest.raises(UsageError):
        synthetic_rows(sample_of([1, 2]), 0, *options)


def test_threads_share_a_table():
    sample = sample_of(np.random.default_rng(0).normal(size=(4, 300)))
    make = functools.partial(synthetic_rows, sample, 0, 250, 5)
    with ThreadPoolExecutor(4) as pool:
        for seed, rows in enumerate(pool.map(make, range(8))):
            assert_same_bits(rows, make(seed))


def test_weka_36_gives_the_same_rows_and_a_large_class_fits_a_small_heap(tmp_path):
    cases = [case for case in map(made_up_case, range(30)) if compare(*case)]
    many = np.arange(20_000)
    large = sample_of(many, column=Column("id", "nominal", tuple(map(str, many))))
    path = tmp_path / "cases.pickle"
    path.write_bytes(pickle.dumps([*cases, (large, 0, 10, 5, 1)]))
    source = f"""
import pathlib, pickle, wekacs
from wekacs.bridge.synthesis import synthetic_rows
wekacs.configure(weka_jar={str(weka_jar("3.6.14"))!r}, max_heap="64m")
path = pathlib.Path({str(path)!r})
path.write_bytes(pickle.dumps([synthetic_rows(*case) for case in pickle.loads(path.read_bytes())]))
"""
    done = python(source, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    *results, of_large = pickle.loads(path.read_bytes())
    assert of_large.shape == (2, 2000)
    for case, rows in zip(cases, results, strict=True):
        assert_same_bits(rows, package_rows(*case))
