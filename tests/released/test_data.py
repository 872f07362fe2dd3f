"""The header of a file that a release mined still tells all that it told."""

import pytest

import wekacs
from tests.released import facts
from tests.released.support import cases, differences, unpack_data

MINED = cases("mined")


@pytest.mark.parametrize("name", MINED)
def test_a_mined_folder_reads_the_same(name, tmp_path):
    case = MINED[name]
    found = facts.of_mined(unpack_data(tmp_path) / case["folder"])
    assert differences(case["facts"], found) == []


@pytest.mark.parametrize("name", MINED)
def test_it_can_be_written_again(name, tmp_path):
    case, again = MINED[name], tmp_path / "again"
    again.mkdir()
    for path in (unpack_data(tmp_path) / case["folder"]).glob("*.arff"):
        wekacs.write(wekacs.read(path), again / path.name)
    assert differences(case["facts"], facts.of_mined(again)) == []
