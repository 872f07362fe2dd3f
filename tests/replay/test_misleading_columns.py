"""A replay does as Weka did, whatever the checks make of the columns."""

import pytest

from tests.data.test_checks import CASES
from tests.replay.explorer import pastes
from tests.replay.support import BAYES, LINEAR, SAME, replay
from wekacs.bridge.install.settings import Settings

RUNS = [
    {"scheme": BAYES, "data": CASES / "count_beside_label.arff", "folds": 3},
    {"scheme": BAYES, "data": CASES / "label_variants_in_feature.csv", "folds": 3},
    {"scheme": LINEAR, "data": CASES / "counts_by_severity.csv", "folds": 3},
]


@pytest.mark.filterwarnings("ignore::wekacs.WekacsWarning")
def test_they_replay_and_so_does_their_python():
    for paste, run in zip(pastes(Settings().class_path(), RUNS), RUNS, strict=True):
        done = replay(paste, run["data"])
        assert (done.status, SAME in done.text) == (0, True), done.text
        exec(done.python, {})
