"""A study without a folder of the user's lives on in its pickle."""

import gc
import pickle

import wekacs
from tests.made_up import write_arff


def test_a_pickle_keeps_the_scores_after_the_study_has_gone(tmp_path):
    data = write_arff(tmp_path / "data.arff", rows=60)
    study = wekacs.compare(data, techniques="rus", cost_ratios=5, runs=1, folds=2)
    folds, scores = study.folds, study.scores("data", "j48", "rus")
    for _ in range(2):
        pickled, folder = pickle.dumps(study), study.folder
        del study
        gc.collect()
        assert not folder.exists()
        study = pickle.loads(pickled)
        assert study.scores("data", "j48", "rus").equals(scores)
        assert study.folds.equals(folds)
