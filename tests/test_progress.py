"""The one progress bar, on a terminal and in a log."""

import io
import re

from rich.console import Console

from wekacs.base.progress import ProgressBars


def shown(steps, **console):
    file = io.StringIO()
    with ProgressBars(Console(file=file, width=100, **console)) as bars:
        for step in steps:
            bars.update(*step)
    return file.getvalue()


def test_a_log_gets_the_start_and_the_end_of_each_stage():
    steps = [*(("Files", done, 2000) for done in range(2001)), ("Tags", 0, 0)]
    assert re.sub(r"\d:\d\d:\d\d", "TIME", shown(steps, force_terminal=False)).splitlines() == [
        "Files: 0 of 2,000 (0%)",
        "Files: 2,000 of 2,000 (100%) in TIME",
        "Tags: 0 of 0 (100%) in TIME",
    ]


def test_a_terminal_gets_a_bar_for_each_stage_and_its_cursor_back(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    text = shown([("Files", 0, 2), ("Files", 2, 2), ("Tags", 1, 3)], force_terminal=True)
    assert re.search(r"Files .*2/2.*\nTags .*1/3", text)
    assert text.rindex("\x1b[?25h") > text.rindex("\x1b[?25l")
    assert shown([], force_terminal=True) == ""
