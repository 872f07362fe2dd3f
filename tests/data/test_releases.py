"""The one order of releases."""

import itertools

import pytest

from tests.support import python
from wekacs.data.releases import AmbiguousDatesError, is_pre_release, release_ranks

EARLY = "2.0.dev1 2.0.0-alpha 2.0a2 2.0-beta 2_0_BETA_2 2.0-M1 2.0-pre2 2.0.0-rc2 2.0.0-rc10"
EARLY += " 2.0-SNAPSHOT"
LATER = "2.0 2.0a 2.0b 2.0.0-predictions 2.0-sp1 2.0.post2 2.0.1 2.9 2.10 v3"


@pytest.mark.parametrize(
    "names",
    [
        f"1.9 {EARLY} {LATER}",
        "1 1.1 2 10",
        "r2 r10",
        "1.9.2010 2.0.1950",
        "0.9.2010 0.10.1950",
        "1.2.10 2.1.10 2.6.32 3.2.14",
        "31.12.2023 15.06.2024",
        "app-2023-12-31 app-2024-06-15",
        "31/12/2023 15/06/2024",
        "2024-01-15-0900 2024-01-15-1300",
        "2024.01.15-rc1 2024.01.15 2024.02.01",
        "15.01.20 16.02.21",
    ],
)
def test_oldest_first(names):
    names = names.split()
    assert release_ranks(names[::-1]) == list(range(len(names)))[::-1]
    for older, newer in itertools.combinations(names, 2):
        assert release_ranks([newer, older]) == [1, 0], (older, newer)


def test_mining_and_studies_agree_on_what_comes_before_a_release():
    assert all(map(is_pre_release, EARLY.split()))
    assert not any(map(is_pre_release, LATER.split()))


def test_the_values_of_a_column():
    assert release_ranks(["1.10", "1.9", " 1.10", "1.9.0", "1.9.Final"]) == [1, 0, 1, 0, 0]
    assert release_ranks([1.9, 1.25, 1.9, 10]) == [1, 0, 1, 2]


@pytest.mark.parametrize("names", ["spring autumn", "a1 b2", "1.0 final"])
def test_nothing_tells(names):
    assert release_ranks(names.split()) is None


@pytest.mark.parametrize(
    "names",
    [
        "01.02.2020 02.01.2020",
        "a-01-02-2020 a-02-01-2020",
        "31.12.23 15.06.24",
        "31.12.23 1.6.24",
        "9.6.24 10.11.10",
        "31.01.2020 01.31.2021",
    ],
)
def test_day_and_month_are_not_guessed(names):
    with pytest.raises(AmbiguousDatesError, match="Write the year first"):
        release_ranks(names.split())


def test_jgo_is_imported_only_to_compare_versions():
    done = python("import sys, wekacs.data.releases; print('jgo' in sys.modules)")
    assert done.stdout.strip() == "False"
