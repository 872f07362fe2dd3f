"""An estimator inside a pipeline or a search keeps its hash, so that stored studies resume."""

import pytest

import wekacs
from wekacs.user_code import fingerprint

# As 460f229 gave them.
HASHES = {
    "J48": "c0b3b6b0b9b103cd",
    "RandomForest": "ee390147b7365fcd",
    "WekaClassifier": "43a78ed5180efd0b",
    "Preprocessed": "bf3b7902ea9d5683",
    "Weighting": "6ec39b3a273234b3",
    "Threshold": "c12a40947ee9180e",
    "RUS": "2ff8b9ac07b4678a",
    "MetaCost": "e4e527d93fa4000a",
    "AdaCost": "8e9006cb207e6a1b",
    "AdaC2": "e0fca3fa8f5bd814",
    "CSB2": "f1bde5ba73ca0d31",
    "CostSensitive": "575e5ec821d60cf6",
    "WekaFilter": "9bd8f04535197641",
    "WekaRegressor": "778dfc1b97c37fe3",
    "WekaClusterer": "8cd03f51de9fdb76",
    "WekaSelector": "3ab52f7fb535f690",
    "Advisor": "07c9c29f979dff78",
    "WekaKFold": "e49c2deebfda5df3",
}


@pytest.mark.parametrize("name", HASHES)
def test_an_unchanged_estimator_has_the_same_hash(name):
    as_released = {"start": "uniform"} if name in ("AdaC2", "CSB2") else {}
    assert fingerprint(getattr(wekacs, name)(**as_released)) == HASHES[name]
