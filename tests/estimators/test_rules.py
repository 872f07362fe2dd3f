import re

import numpy as np
import pytest

import wekacs
from wekacs import J48, UsageError, WekaClassifier

TREES = [
    J48(unpruned=True),
    J48(binary_splits=True, laplace=True),
    WekaClassifier("REPTree"),
    WekaClassifier("RandomTree -depth 5"),
    wekacs.Weighting(cost=6),
    wekacs.Threshold(cost=9),
    wekacs.RUS(cost=3),
]


@pytest.mark.parametrize("model", TREES, ids=str)
def test_each_rows_rule_is_the_leaf_that_weka_sends_it_to(model, mixed):
    X, y = mixed
    model.fit(X, y)
    # A hair above a threshold is where a rounded or inexact rule would go astray.
    for rows in (X.dropna(), X.dropna().eval("size = size + 1e-9")):
        leaves = model.rules().set_index("rule").loc[model.explain(rows)]
        assert leaves.index.nunique() > 2
        assert leaves["predicted"].tolist() == model.predict(rows).tolist()
        assert leaves["probability"].tolist() == model.predict_proba(rows)[:, 0].tolist()


def test_rules_agree_with_wekas_text(old):
    model = J48().fit(old)
    printed = re.findall(r": (n?fp) \(([\d.]+)(?:/([\d.]+))?\)", model.to_text())
    rules = model.rules()
    assert [(label, float(weight), float(wrong or 0)) for label, weight, wrong in printed] == list(
        rules[["predicted", "weight", "errors"]].itertuples(index=False, name=None)
    )
    for rule in rules.itertuples():
        assert len(old.X.query(rule.rule)) == rule.weight
    assert model.to_graphviz().startswith("digraph J48Tree")
    assert model.to_graphviz().count("shape=box") == len(rules)


def test_a_missing_value_ends_the_rule(old):
    model = J48().fit(old)
    root = model.rules()["rule"][0].split()[0]
    assert set(model.explain(old.X.assign(**{root: np.nan}))) == {f"{root} is missing"}


def test_a_tree_of_one_leaf_has_one_rule(old):
    assert J48(min_leaf=700).fit(old).rules()["rule"].tolist() == ["always"]


def test_a_forest_has_no_rules_or_drawing(old):
    forest = wekacs.RandomForest(2).fit(old)
    for ask in (forest.rules, forest.to_graphviz):
        with pytest.raises(UsageError, match="Only a single"):
            ask()
