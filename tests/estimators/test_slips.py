"""Easy mistakes in X, y and the costs."""

import numpy as np
import pandas as pd
import pytest

import wekacs
from wekacs import DataError, UsageError, WekacsWarning

X = pd.DataFrame({"loc": np.arange(12.0)})
FAULTY = X["loc"].to_numpy() > 8


def test_a_count_of_defects_left_in_x_is_refused():
    data = wekacs.Dataset(X.assign(bug=[0] * 9 + [1, 2, 3]))
    with pytest.raises(DataError, match="still holds the class column 'bug'"):
        wekacs.J48().fit(data.frame, data.y)


def test_the_column_that_the_labels_were_worked_out_from_is_refused():
    frame = X.assign(large=FAULTY)
    with pytest.raises(DataError, match=r"'large'.*reveals the class"):
        wekacs.J48().fit(frame, frame["large"].map({True: "a", False: "b"}))


def test_numbers_that_pandas_left_as_text_get_a_warning():
    with pytest.warns(WekacsWarning, match=r"'loc' holds numbers as text beside '\?'"):
        wekacs.J48().fit(X.assign(loc=["?", *map(str, range(11))]), FAULTY)


@pytest.mark.parametrize(("y", "name"), [(FAULTY, 0), (FAULTY * 1, False)])
def test_booleans_and_numbers_name_each_other(y, name):
    for options in ({"cost": 3, "pos_label": name}, {"cost": {name: 3}}):
        model = wekacs.Weighting(**options).fit(X, y)
        assert model.cost_matrix_.values.tolist() == [[0, 3], [1, 0]]


def test_names_in_place_of_data_are_refused():
    with pytest.raises(UsageError, match=r"wekacs.read\('cm1.arff'\)"):
        wekacs.J48().fit("cm1.arff")
    with pytest.raises(UsageError, match="not a name such as 'bug'"):
        wekacs.J48().fit(X, "bug")
