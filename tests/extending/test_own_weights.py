"""The weights of a user's technique count, even for a learner that takes none."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

import wekacs


class ByCost(wekacs.Technique):
    def train(self, learner, sample, costs, seed):
        return learner.fit(sample.weighted(costs.per_row(sample)))


def test_they_become_a_resample_as_under_weighting():
    data = wekacs.read("django-4.2")
    own, built_in, alone = (
        wekacs.CostSensitive(KNeighborsClassifier(), 10, technique=each).fit(data).predict(data)
        for each in (ByCost(), "weighting", "none")
    )
    np.testing.assert_array_equal(own, built_in)
    assert (own == "fp").sum() > 2 * (alone == "fp").sum()
