"""Standard output and standard error."""

import io
import sys
from typing import IO, Any

from wekacs.documents.text import Terminal

out = Terminal()
err = Terminal(stderr=True)


def escape_what_cannot_be_shown() -> None:
    """A character that the output's encoding lacks is escaped, as on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def data_out() -> IO[Any]:
    """Standard output for a table, which is UTF-8 as in a file, so that no name is changed."""
    return getattr(sys.stdout, "buffer", sys.stdout)
