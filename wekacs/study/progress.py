"""A study's notes and progress, on standard error."""

import contextlib
from collections.abc import Iterator

from wekacs.base.progress import ProgressBars
from wekacs.documents.text import Terminal
from wekacs.study.announcing import Watcher


class _TerminalWatcher(Watcher):
    def __init__(self) -> None:
        self._terminal = Terminal(stderr=True)
        self.bars = ProgressBars(self._terminal.console)

    def note(self, text: str) -> None:
        self._terminal.print(text)

    def progress(self, done: int, total: int) -> None:
        self.bars.update("Evaluations", done, total)


@contextlib.contextmanager
def watching(shown: bool = True) -> Iterator[Watcher]:
    """A watcher for one study."""
    if not shown:
        yield Watcher()
        return
    watcher = _TerminalWatcher()
    with watcher.bars:
        yield watcher
