import pandas as pd
import pytest

from tests.support import EXPECTED


@pytest.fixture(scope="session")
def folds():
    """Real J48 results on four data sets, with the costs that the counts imply."""
    rows = pd.read_csv(EXPECTED / "j48.csv")
    size = rows[["tp", "fn", "fp", "tn"]].sum(axis="columns")
    total = rows["fp"] + rows["cost_ratio"] * rows["fn"]
    return rows.assign(
        tc=total,
        pec=total / size,
        tpr=rows["tp"] / (rows["tp"] + rows["fn"]),
        pec_inspect_everything=(rows["fp"] + rows["tn"]) / size,
        pec_inspect_nothing=rows["cost_ratio"] * (rows["tp"] + rows["fn"]) / size,
    )


@pytest.fixture(scope="session")
def unbalanced(folds):
    return folds.sample(frac=0.55, random_state=1)
