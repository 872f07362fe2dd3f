"""Which tests are slow, as slow.txt says."""

import fnmatch
from pathlib import Path

_LINES = Path(__file__).with_name("slow.txt").read_text("utf-8").splitlines()
SLOW = [line for line in _LINES if line and not line.startswith("#")]


def names(line, test):
    """`test` is spelt as pytest does, from tests/ on."""
    return fnmatch.fnmatchcase(test, f"tests/{line}*")
