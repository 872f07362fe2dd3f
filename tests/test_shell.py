"""Printed commands can be pasted into the user's shell."""

import json
import sys

import pytest

from tests.support import run
from wekacs.base.shell import shell_command


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_sh_gives_back_the_words():
    words = ["my data.arff", "10,25", "[0 1; 5 0]", "it's", 'a "b"', "$HOME", "a\\", "", "Łódź"]
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    assert json.loads(run("sh", "-c", shell_command([*echo, *words])).stdout) == words


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("--cost-ratios", "--cost-ratios"),
        (r"C:\data\Łódź.arff", r"C:\data\Łódź.arff"),
        (r"C:\my data\cm1.arff", r'"C:\my data\cm1.arff"'),
        ("my results\\", r'"my results\\"'),
        ("10,25", '"10,25"'),
        ("R&D.csv", '"R&D.csv"'),
        ("-Dweka.x", '"-Dweka.x"'),
        ('Vote -B "J48 -U"', '"Vote -B ""J48 -U"""'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes(word, quoted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = shell_command(["wekacs", word])
    assert line == f"wekacs {quoted}"
