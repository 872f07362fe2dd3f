import numpy as np
import pandas as pd
import pytest

import wekacs


@pytest.fixture(scope="session")
def old():
    return wekacs.read("django-4.2")


@pytest.fixture(scope="session")
def new():
    return wekacs.read("django-5.0")


@pytest.fixture(scope="session")
def mixed():
    """Every kind of column, missing values, and labels that are not in sorted order."""
    random = np.random.default_rng(3)
    size = random.gamma(2, 50, 300).round(3)
    owner = random.choice(["web", "db", "core"], 300)
    tested = random.random(300) < 0.5
    risk = size / 150 + (owner == "db") - tested + random.normal(0, 0.4, 300)
    X = pd.DataFrame(
        {
            "size": np.where(random.random(300) < 0.05, np.nan, size),
            "owner": pd.Categorical(owner, ["web", "db", "core"]),
            "language": random.choice(["py", "c"], 300),
            "tested": tested,
            "changed": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(300) % 90, "D"),
        }
    )
    y = pd.Categorical(np.where(risk > 1.1, "faulty", "sound"), ["sound", "faulty"])
    return X, pd.Series(y, name="state")
