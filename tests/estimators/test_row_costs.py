import numpy as np
import pytest

import wekacs
from wekacs import J48, DataError, UsageError

TRAINING = [wekacs.Weighting, wekacs.AdaCost, wekacs.AdaC2]


@pytest.mark.parametrize("technique", TRAINING)
def test_a_column_equals_an_array_and_a_constant_equals_a_ratio(technique, old):
    def probabilities(model, **arguments):
        return model.fit(old.X, old.y, **arguments).predict_proba(old.X)

    by_size = probabilities(technique(cost=0.02, miss_cost="loc"))
    assert (by_size == probabilities(technique(cost=0.02), miss_cost=old.X["loc"])).all()
    flat = probabilities(technique(cost=4))
    assert probabilities(technique(), miss_cost=np.full(len(old), 4)) == pytest.approx(flat)
    assert by_size != pytest.approx(flat)


def test_weighting_weighs_each_positive_by_its_own_cost(old):
    weights = np.where(old.y == "fp", old.X["loc"], 1)
    by_hand = J48().fit(old.X, old.y, sample_weight=weights / weights.mean())
    model = wekacs.Weighting(miss_cost="loc").fit(old.X, old.y)
    assert model.predict_proba(old.X) == pytest.approx(by_hand.predict_proba(old.X))
    assert model.command_line() is None


def test_threshold_decides_by_the_cost_of_the_row_being_predicted(old, new, tmp_path):
    wekacs.save_model(wekacs.Threshold(cost=0.1, miss_cost="loc").fit(old), tmp_path / "m")
    model = wekacs.load_model(tmp_path / "m")
    fp, nfp = model.predict_proba(new.X).T
    expected = np.where(fp * new.X["loc"] * 0.1 > nfp, "fp", "nfp")
    assert (model.predict(new.X) == expected).all()
    by_array = wekacs.Threshold(cost=0.1).fit(old.X, old.y, miss_cost=old.X["loc"])
    assert (by_array.predict(new.X, miss_cost=new.X["loc"]) == expected).all()
    with pytest.raises(UsageError, match="each row's own cost"):
        by_array.predict(new.X)


def test_a_severity_column_can_be_kept_from_the_learner(old):
    X = old.X.assign(severity=np.where(old.y == "fp", 5, np.nan))
    with pytest.raises(wekacs.DataError, match="'severity' is learned from and reveals the class"):
        wekacs.Weighting(miss_cost="severity").fit(X, old.y)
    model = wekacs.Weighting(miss_cost="severity", drop_miss_cost=True).fit(X, old.y)
    flat = wekacs.Weighting(cost=5).fit(old.X, old.y)
    assert (model.predict(old.X) == flat.predict(old.X)).all()


def test_bad_costs_are_refused(old):
    with pytest.raises(DataError, match=r"miss_cost is -1 in row \d+"):
        wekacs.Weighting().fit(old.X, old.y, miss_cost=np.full(len(old), -1))
    with pytest.raises(DataError, match="3 values for 728 rows"):
        wekacs.Weighting().fit(old.X, old.y, miss_cost=[1, 2, 3])
