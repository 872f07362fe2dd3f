"""scikit-learn's own checks."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import wekacs

ROWS_ARE_DRAWN = "Folds and undersamples draw rows, so a weight of 2 is not a repeated row."
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": ROWS_ARE_DRAWN,
    "check_sample_weight_equivalence_on_sparse_data": ROWS_ARE_DRAWN,
}


@pytest.mark.filterwarnings("ignore::wekacs.WekacsWarning")
@parametrize_with_checks(
    [wekacs.Advisor(folds=2, outer_folds=None, n_jobs=1)],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_scikit_learn_check(estimator, check):
    check(estimator)
