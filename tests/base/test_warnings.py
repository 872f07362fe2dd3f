"""Warnings have categories and point at the user's line, and messages speak the user's language."""

import io
import warnings

import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import wekacs
from tests.support import ROOT

TWO_SPELLINGS = "size,bug\n1,Yes\n2,yes\n3,no\n"


def test_a_warning_points_at_the_users_line_however_deep_it_arose():
    X = pd.DataFrame({"name": [f"file{at}" for at in range(30)]})
    with warnings.catch_warnings(record=True, action="always") as caught:
        wekacs.read(io.StringIO(TWO_SPELLINGS))
        make_pipeline(wekacs.J48()).fit(X, ["a", "b"] * 15)
    found = [(each.category, each.filename) for each in caught]
    assert found == [(wekacs.DataWarning, __file__), (wekacs.ColumnWarning, __file__)]


def test_one_category_can_be_silenced():
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", wekacs.DataWarning)
        data = wekacs.read(io.StringIO(TWO_SPELLINGS))
        with pytest.raises(wekacs.ValidationWarning):
            wekacs.J48().fit(data).evaluate(data)


def test_there_is_one_way_to_warn():
    files = [
        path for path in (ROOT / "wekacs").rglob("*.py") if "warnings.warn(" in path.read_text()
    ]
    assert [path.name for path in files] == ["errors.py"]


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: wekacs.J48().fit([[1], [2]], ["a", "a"]), "two are needed.$"),
        (lambda: wekacs.read(io.StringIO("a,b\n1,0.5\n2,1.5\n")).y, "with target="),
        (lambda: wekacs.evaluate("j48", "django-4.2", preserve_order=True), "Give split="),
        (lambda: wekacs.configure(weka="x.jar"), r"wekacs\.configure\(weka_jar="),
    ],
)
def test_an_error_in_python_names_no_flag(call, remedy):
    with pytest.raises(wekacs.WekacsError, match=remedy) as raised:
        call()
    assert "--" not in str(raised.value)
