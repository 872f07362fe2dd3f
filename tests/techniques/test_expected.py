"""Every per-fold count of an independent reference that ran on stock Weka 3.9.7."""

import pandas as pd
import pytest

import wekacs
from tests.support import EXPECTED, built_set, raw_file

KEY = ["dataset", "learner", "technique", "cost_ratio", "run", "fold"]


@pytest.mark.parametrize(
    ("learner", "engine", "only"),
    [("j48", "auto", None), ("rf100", "auto", None), ("j48", "weka", "hepatitis")],
)
def test_reference_counts(learner, engine, only):
    expected = pd.read_csv(EXPECTED / f"{learner}.csv")
    expected = expected[expected["dataset"] == only] if only else expected
    files = [
        built_set(name) if name in ("cm1", "kc3") else raw_file(f"{name}.arff")
        for name in expected["dataset"].unique()
    ]
    study = wekacs.compare(
        files,
        learners=learner,
        techniques={
            name: f"{name}+uniform-start" if name in ("adac2", "csb2") else name
            for name in expected["technique"].unique()
        },
        cost_ratios=expected["cost_ratio"].unique(),
        runs=expected["run"].max(),
        folds=expected["fold"].max(),
        engine=engine,
    )
    ours = pd.read_csv(study.folder / "folds.csv").iloc[:, : len(expected.columns)]
    pd.testing.assert_frame_equal(
        ours.sort_values(KEY, ignore_index=True), expected.sort_values(KEY, ignore_index=True)
    )
