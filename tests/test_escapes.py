"""An escape sequence in a label or a name never reaches a terminal."""

import io

import pytest

import wekacs
from tests.support import python
from wekacs.base.errors import DataWarning, warn

ESCAPE = "\x1b[2J\x9b"
ROWS = (f"f{ESCAPE}{at},{at % 10},{f'bad{ESCAPE}' if at % 10 > 6 else 'ok'}" for at in range(40))
TABLE = "\n".join([f"file{ESCAPE},size{ESCAPE},state", *ROWS])
COMMANDS = [
    "data info t.csv",
    "data info t.csv --target nothing",
    "convert t.csv t.arff",
    "evaluate t.arff --folds 2 --model",
    "replay printed.txt t.arff",
    "evaluate t.arff --folds 3",
    "replay printed.txt t.arff --target nothing",
    "train t.csv --out model",
    "predict model t.csv --rules",
    "predict model t.csv --budget 5 --reasons",
    "predict model t.csv --budget 5 --format md",
    "convert t.csv -",
    "compare t.csv --runs 1 --folds 2 --techniques none --cost-ratio 5 --no-report",
]
ON_A_TERMINAL = f"""
import io, sys
from wekacs.cli.main import main

class Screen(io.BytesIO):
    def isatty(self):
        return True

for line in {COMMANDS}:
    sys.argv[1:] = line.split()
    sys.stdout = sys.stderr = io.TextIOWrapper(screen := Screen(), "utf-8", write_through=True)
    try:
        main()
    except SystemExit as done:
        text = screen.getvalue().decode()
        print(done.code, "[2J" in text, "\\x1b[2J" in text or "\\x9b" in text, file=sys.__stdout__)
        open("printed.txt", "wb").write(screen.getvalue().replace(b" [2J ", {ESCAPE.encode()}))
"""


def test_no_command_prints_one(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE, "utf-8")
    seen = dict(zip(COMMANDS, python(ON_A_TERMINAL, cwd=tmp_path).stdout.splitlines(), strict=True))
    expected = {line: f"{2 * ('nothing' in line)} True False" for line in COMMANDS}
    # A replay that agrees names no label or column.
    assert seen == expected | {"replay printed.txt t.arff": "0 False False"}


def test_nor_does_an_error_or_a_warning_in_python():
    with pytest.raises(wekacs.UsageError, match=r"Choose from: file \[2J , size"):
        wekacs.read(io.StringIO(TABLE), target="nothing")
    with pytest.warns(DataWarning, match=r"^a \[2J $"):
        warn(DataWarning, f"a{ESCAPE}")


def test_a_file_keeps_it():
    wekacs.write(wekacs.read(io.StringIO(TABLE)), written := io.StringIO(), format="csv")
    assert written.getvalue() == TABLE + "\n"
