import re

import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.support import weka


@pytest.fixture(scope="module")
def baskets(old):
    X = old.X[["loc", "functions", "classes", "comment_lines"]]
    return (X.median() < X).assign(state=old.y)


@pytest.mark.parametrize(
    "options", ["Apriori -N 15", "Apriori -T 1 -C 1.2", "Apriori -A -C 0.6", "FPGrowth -C 0.5 -N 7"]
)
def test_the_rules_are_those_that_weka_prints(options, baskets, tmp_path):
    name, *flags = options.split()
    wekacs.write(baskets, tmp_path / "baskets.arff")
    printed = weka(f"weka.associations.{name}", "-t", tmp_path / "baskets.arff", *flags)
    lines = [line for line in printed.splitlines() if "==>" in line]
    rules = wekacs.association_rules(baskets, options)
    assert len(rules) == len(lines) > 5
    for rule, line in zip(rules.itertuples(), lines, strict=True):
        sides = line.split("==>")
        assert [tuple(re.findall(r"\w+=\w+", side)) for side in sides] == [*rule[1:3]]
        counts = [int(re.search(r" (\d+) ", side.partition("=")[2])[1]) for side in sides]
        assert counts == [rule.premise_count, rule.both_count]
        ours = {"conf": rule.confidence, "lift": rule.lift, "lev": rule.leverage}
        for measure, figure in re.findall(r"(\w+):\((.*?)\)", line):
            assert ours.get(measure, rule.conviction) == pytest.approx(float(figure), abs=0.00501)
        has = baskets.astype(str).apply(lambda column: column.name + "=" + column)
        with_all = has.isin(rule.consequence).sum(axis=1) == len(rule.consequence)
        assert with_all.sum() == rule.consequence_count
        assert rule.support == rule.both_count / len(baskets)


def test_a_file_a_dataset_and_instances_give_the_same(baskets, tmp_path):
    wekacs.write(baskets, tmp_path / "baskets.arff")
    data, expected = wekacs.read(tmp_path / "baskets.arff"), wekacs.association_rules(baskets)
    for given in (tmp_path / "baskets.arff", data, wekacs.to_instances(data)):
        pd.testing.assert_frame_equal(wekacs.association_rules(given), expected)


@pytest.mark.parametrize("scheme", ["Apriori", "FPGrowth"])
def test_no_rules_are_an_empty_table(scheme, baskets):
    unrelated = pd.DataFrame({"a": [True, True, False, False], "b": [True, False, True, False]})
    found = wekacs.association_rules(unrelated, scheme)
    assert found.empty and found.dtypes.equals(wekacs.association_rules(baskets).dtypes)


def test_numbers_and_weights_are_pointed_out(baskets):
    with pytest.raises(wekacs.DataError, match=r"column 'loc', which is numeric.*Discretize"):
        wekacs.association_rules(baskets.astype({"loc": int}))
    with pytest.raises(wekacs.DataError, match=r"astype\(bool\)"):
        wekacs.association_rules(baskets.astype({"loc": int}), "FPGrowth")
    with pytest.raises(wekacs.DataError, match="Apriori takes no row weights"):
        wekacs.association_rules(wekacs.Dataset(baskets, 1 + np.arange(len(baskets)) % 2))


def test_lists_of_items_get_a_recipe_that_works():
    data = [["milk", "bread"], ["tea"], ["milk", "bread", "tea"]]
    with pytest.raises(wekacs.DataError, match="a column for each item") as refusal:
        wekacs.association_rules(data)
    table = eval(str(refusal.value).partition("each item: ")[2], {"pandas": pd, "data": data})
    rules = wekacs.association_rules(table, "FPGrowth")
    assert (("milk=True",), ("bread=True",), 2) in rules.iloc[:, :3].itertuples(index=False)
