"""A frame of polars or PyArrow gives what the equal one of pandas gives."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone

import wekacs
from wekacs import J48, WekaFilter

pytestmark = pytest.mark.filterwarnings("error:.*by position")


@pytest.fixture(scope="module")
def table(mixed):
    X, y = mixed
    gaps = X.index % 17 == 0
    return X.assign(
        owner=X["owner"].cat.reorder_categories(["core", "db", "web"]).mask(gaps),
        language=X["language"].mask(gaps),
        tested=X["tested"].astype("boolean").mask(gaps),
        changed=X["changed"].mask(gaps),
        calls=pd.array(X.index % 7, "Int64"),
        state=y.astype(str),
    )


@pytest.fixture(params=["polars", "lazy", "arrow"])
def foreign(request):
    return {
        "polars": pl.from_pandas,
        "lazy": lambda frame: pl.from_pandas(frame).lazy(),
        "arrow": pa.Table.from_pandas,
    }[request.param]


def test_reading_keeps_names_kinds_and_missing_values(table, foreign):
    expected = wekacs.read(table).fingerprint()
    assert wekacs.read(foreign(table)).fingerprint() == expected
    assert wekacs.Dataset(foreign(table)).fingerprint() == wekacs.Dataset(table).fingerprint()


@pytest.mark.parametrize(
    "model",
    [J48(), wekacs.Threshold(cost=0.05, miss_cost="calls"), wekacs.WekaClusterer()],
    ids=repr,
)
def test_columns_are_found_by_name(model, table, foreign):
    X, y = table.drop(columns=["state", "changed"]), table["state"]
    expected, ours = clone(model).fit(X, y), clone(model).fit(foreign(X), pl.from_pandas(y))
    assert ours.to_text() == expected.to_text()
    assert ours.predict(foreign(X.iloc[:, ::-1])).tolist() == expected.predict(X).tolist()


def test_an_enum_declares_the_order_of_the_classes(mixed):
    X, y = mixed
    declared = pl.Series("state", y.tolist(), pl.Enum(["sound", "faulty"]))
    model = wekacs.Weighting(cost="[0 1; 5 0]").fit(X, declared)
    assert model.cost_matrix_.labels == ("sound", "faulty")


def test_regressors_and_transformers(table, foreign):
    X = table[["size", "owner", "calls"]]
    turned = foreign(X.iloc[:, ::-1])
    numbers = pl.Series("risk", X["size"].fillna(0).to_numpy())
    regressor = wekacs.WekaRegressor("REPTree").fit(foreign(X), numbers)
    assert regressor.predict(turned).tolist() == regressor.predict(X).tolist()
    for step in (WekaFilter("Standardize"), wekacs.WekaSelector("InfoGainAttributeEval", k=2)):
        expected = clone(step).fit(X, table["state"]).transform(X)
        found = step.fit(foreign(X), table["state"]).transform(turned)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


@pytest.mark.filterwarnings("ignore::wekacs.ValidationWarning")
def test_scoring_reviewing_and_comparing(table):
    table = table.drop(columns="changed")
    frame, X, y = pl.from_pandas(table.iloc[:, ::-1]), table.drop(columns="state"), table["state"]
    model, scorer = J48().fit(X, y), wekacs.cost_scorer(2, miss_cost="calls")
    assert model.evaluate(frame).confusion.equals(model.evaluate(table).confusion)
    assert scorer(model, frame, frame["state"]) == scorer(model, X, y)
    assert wekacs.review_list(model, frame).equals(wekacs.review_list(model, table))
    asked = {"techniques": "rus", "cost_ratios": 3, "runs": 1, "folds": 2, "target": "state"}
    ours, expected = (wekacs.compare(each, **asked) for each in (pl.from_pandas(table), table))
    assert ours.folds["pec"].tolist() == expected.folds["pec"].tolist()
    ours, expected = (wekacs.evaluate("j48", table, test=each) for each in (frame, table))
    assert ours.confusion.equals(expected.confusion)
