"""slow.txt keeps up with the tests, and leaves a part of each folder in the quick tier."""

import re
from pathlib import PurePath

from tests.support import ROOT
from tests.tiers import SLOW, names

TESTS = [
    f"{path.relative_to(ROOT).as_posix()}::{name}"
    for path in (ROOT / "tests").rglob("test_*.py")
    for name in re.findall(r"(?m)^def (test_\w+)", path.read_text("utf-8"))
]


def test_each_line_names_a_test():
    assert [line for line in SLOW if not any(names(line, test) for test in TESTS)] == []


def test_each_folder_has_quick_tests():
    quick = [test for test in TESTS if not any(names(line, test) for line in SLOW)]
    assert {PurePath(test).parent for test in quick} == {PurePath(test).parent for test in TESTS}
