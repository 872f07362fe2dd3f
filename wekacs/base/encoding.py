"""From the bytes of a user's file to text: the one place where that happens."""

import io
import re
from typing import IO

from wekacs.base.errors import DataWarning, UsageError, warn
from wekacs.base.option_names import option

# UTF-16 and UTF-32 count only with their mark. Latin-1 has the five bytes that cp1252 lacks.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# A byte order mark, also as cp1252 shows UTF-8's.
_MARK = re.compile("^(\ufeff|ï»¿)")


def text_stream(binary: IO[bytes], encoding: str | None = None) -> io.TextIOWrapper:
    """A whole file as text, with its own line ends. `encoding` overrules the choice."""
    if encoding is None:
        import charset_normalizer  # Starting Java needs this module, and mostly reads no text.

        # With no chunk to judge by, the first encoding that decodes every byte wins. Statistics on
        # a table's few words take Western names for other scripts, and sound UTF-8 for cp1252.
        encoding = charset_normalizer.from_bytes(
            binary.read(),
            cp_isolation=_ENCODINGS,
            steps=1,
            chunk_size=0,
            preemptive_behaviour=False,
        )[0].encoding
        binary.seek(0)
    try:
        return io.TextIOWrapper(binary, encoding, newline="")
    except LookupError:
        raise UsageError(f"Unknown encoding {encoding!r}.") from None


def decode(raw: bytes, name: str | None = None) -> str:
    """A small file as text whose lines end in \\n. Give its `name` if its letters matter."""
    stream = text_stream(io.BytesIO(raw))
    stream.reconfigure(newline=None)
    if name is not None:
        warn_unless_unicode(name, stream.encoding)
    return without_mark(stream.read())


def without_mark(start: str) -> str:
    return _MARK.sub("", start)


def warn_unless_unicode(name: str, encoding: str) -> None:
    if not encoding.startswith("utf"):
        warn(
            DataWarning,
            f"{name}: the text is not Unicode and was read as {encoding}. If that is wrong, save "
            f"it as UTF-8, or name a table's encoding with {option('encoding')}.",
        )
