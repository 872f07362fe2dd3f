"""The examples of a release's manual keep running, however its pages are rewritten."""

import pytest

from tests.manual import assert_they_run, examples, pages
from tests.released.support import cases

RELEASED = {name: list(map(tuple, case["examples"])) for name, case in cases("manual").items()}
TODAYS = [examples(page) for page in pages()]
# test_docs.py runs the others: a page of today still starts with the same blocks.
REWRITTEN = [
    name
    for name, blocks in RELEASED.items()
    if not any(page[: len(blocks)] == blocks for page in TODAYS)
]


@pytest.mark.parametrize("name", REWRITTEN)
def test_its_examples_run(name, tmp_path):
    assert_they_run(RELEASED[name], tmp_path)
