"""From bytes to lines of text, within the limits."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from wekacs.base.encoding import text_stream, warn_unless_unicode, without_mark
from wekacs.base.option_names import option
from wekacs.data.formats.input_file import InputFile, Limits
from wekacs.data.formats.unpacking import Unpacked, unpacked

_CHUNK = 1 << 20
_LONGEST_SHOWN = 60


def shown(value: str) -> str:
    """A value from a file, quoted and cut short, for a message."""
    return repr(value if len(value) <= _LONGEST_SHOWN else value[:_LONGEST_SHOWN] + "...")


class Text(InputFile):
    """An open text file. It counts lines and enforces the limits."""

    def __init__(self, stream: IO[str], name: str, limits: Limits) -> None:
        super().__init__(name, limits)
        self.line = 0
        self._stream = stream

    def rewind(self) -> None:
        self._stream.seek(0)
        self.line = 0

    def lines(self) -> Iterator[str]:
        """The remaining lines, with their ends. `self.line` is the number of the latest."""
        while line := self._stream.readline(self.limits.max_line_length + 2):
            self.line += 1
            if len(line) > self.limits.max_line_length or "\0" in line:
                self._check(line.rstrip("\r\n"), self.line)
            yield without_mark(line) if self.line == 1 else line

    def blocks(self) -> Iterator[tuple[int, str]]:
        """The remaining text in runs of whole lines, each with the number of its first line."""
        while block := self._stream.read(_CHUNK):
            if not block.endswith("\n"):
                block += self._stream.readline(self.limits.max_line_length + 2)
            if "\r" in block:
                block = block.replace("\r\n", "\n").replace("\r", "\n")
            if not block.endswith("\n"):
                block += "\n"
            first = self.line + 1
            if len(block) > self.limits.max_line_length or "\0" in block:
                for number, line in enumerate(block.split("\n"), first):
                    self._check(line, number)
            self.line += block.count("\n")
            yield first, block

    def _check(self, line: str, number: int) -> None:
        if len(line) > self.limits.max_line_length:
            what = "the line is longer than {} characters"
            raise self.error(self.limits.exceeded("max_line_length", what), number)
        if "\0" in line:
            raise self.error(
                "there is a zero byte, so the file is damaged or not text. If it is UTF-16 with "
                f"no mark, give {option('encoding', 'utf-16-le')} or utf-16-be.",
                number,
            )


@contextlib.contextmanager
def open_text(source: Path | IO[Any], name: str, limits: Limits) -> Iterator[Text]:
    """Open a file that is known to hold text."""
    input_file = InputFile(name, limits)
    with unpacked(source, input_file) as file, decoded(file, input_file) as text:
        yield text


@contextlib.contextmanager
def decoded(file: Unpacked, input_file: InputFile, encoding: str | None = None) -> Iterator[Text]:
    """The text of `file`, in `encoding`, or else in Unicode or the Western code page."""
    given = None if file.is_text_stream else encoding
    try:
        with text_stream(file.stream, given) as stream:
            yield Text(stream, input_file.name, input_file.limits)
    except UnicodeError as error:
        raise input_file.error(
            f"the text is damaged or in another encoding ({error}). Name it with "
            f"{option('encoding')}."
        ) from None
    if given is None:
        warn_unless_unicode(input_file.name, stream.encoding)
