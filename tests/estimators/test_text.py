"""A learner that is made for text gets the text of a file, however reading took it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import FunctionTransformer

import wekacs
from wekacs import WekaClassifier

WORDS = "StringToWordVector+j48"


def reports(path, distinct=60):
    is_bug = np.arange(60) % 3 == 0
    pd.DataFrame(
        {
            "file": [f"src/f{at}.py" for at in range(60)],
            "summary": [
                f"{'crash' if is_bug[at] else 'wish'} in p{at % distinct}" for at in range(60)
            ],
            "team": np.random.default_rng(0).choice(["web", "core"], 60),
            "bug": np.where(is_bug, "yes", "no"),
        }
    ).to_csv(path, index=False)
    return wekacs.read(path)


@pytest.mark.parametrize("distinct", [60, 6], ids=["an identifier", "labels"])
@pytest.mark.parametrize(
    "model",
    [
        WekaClassifier(WORDS),
        WekaClassifier("NaiveBayesMultinomialText"),
        wekacs.Weighting(WekaClassifier(WORDS), 2),
        wekacs.Preprocessed(WORDS, [FunctionTransformer()]),
    ],
    ids=repr,
)
def test_it_learns_from_the_words_and_not_from_the_names(model, distinct, tmp_path):
    data = reports(tmp_path / "reports.csv", distinct)
    before = data.fingerprint()
    assert model.fit(data).feature_names_in_.tolist() == ["summary", "team"]
    new = pd.DataFrame({"summary": ["a crash at start", "a wish for more"], "team": "web"})
    assert model.predict(new).tolist() == ["yes", "no"]
    assert model.predict(data).tolist() == data.y.tolist()
    assert data.fingerprint() == before


def test_so_do_evaluate_and_a_filter(tmp_path):
    data = reports(path := tmp_path / "reports.csv")
    for learner, filters in ((WORDS, []), ("j48", ["StringToWordVector", "ClassAssigner -C 2"])):
        result = wekacs.evaluate(learner, path, filters=filters, folds=2)
        assert result.confusion.to_numpy().tolist() == [[20, 0], [0, 40]]
    assert "crash" in wekacs.WekaFilter("StringToWordVector").fit_transform(data).X


def test_what_the_user_has_settled_stays(tmp_path):
    reports(path := tmp_path / "reports.csv")
    for settled in ({"nominal": "summary", "ignore": "file"}, {"ignore": "summary,file"}):
        with pytest.warns(wekacs.ColumnWarning):
            model = WekaClassifier(WORDS).fit(wekacs.read(path, **settled))
        assert "@attribute crash" not in model.to_text()
