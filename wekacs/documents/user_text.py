"""Keeping text from the user's files as text, whatever it holds and wherever it is written."""

import re
from collections.abc import Callable

# `printable` leaves no control character in marked text, so these cannot come from it.
_OPEN, _CLOSE = "\x02", "\x03"
_MARKED = re.compile(f"{_OPEN}(.*?){_CLOSE}")


def printable(text: object, width: int | None = None) -> str:
    """A name on one line, without control characters, its middle cut out to fit `width`."""
    if not (line := str(text)).isprintable():
        line = "".join(letter if letter.isprintable() else " " for letter in line)
    if width is None or len(line) <= width:
        return line
    tail = (width - 3) // 2
    return f"{line[: width - 3 - tail]}...{line[-tail:]}"


def verbatim(text: object, width: int | None = None) -> str:
    """A name or a value, marked so that a writer sets it as code and does not break it."""
    return f"{_OPEN}{printable(text, width)}{_CLOSE}"


def has_verbatim(sentence: str) -> bool:
    return _MARKED.search(sentence) is not None


def rendered(
    sentence: str, words: Callable[[str], str] = str, code: Callable[[str], str] = str
) -> str:
    """On one printable line, with `code` applied to what is `verbatim` and `words` to the rest."""
    parts = map(printable, _MARKED.split(sentence))
    return "".join((code if at % 2 else words)(part) for at, part in enumerate(parts))


def clauses(sentence: str) -> list[str]:
    """Split after each semicolon that is not `verbatim`. The parts are still marked."""
    return rendered(sentence, lambda words: words.replace("; ", ";\n"), verbatim).split("\n")
