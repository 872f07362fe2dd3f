"""From a path or a stream to lines of text: gzip, encodings and limits."""

import codecs
import contextlib
import gzip
import io
import os
import re
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from wekacs.data.limits import Limits
from wekacs.errors import DataError, UsageError, WekacsWarning

_CHUNK = 1 << 20
_BEST_GZIP_RATIO = 1032
_LONGEST_SHOWN = 60
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Excel workbook",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\xac\xed\x00\x05": "a Java object, such as a Weka model",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
    b"%PDF-": "a PDF document",
}
# Windows-1252, which has Latin-1's letters, with Latin-1 in its five gaps.
_WESTERN = [bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)]


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "".join(_WESTERN[byte] for byte in error.object[error.start : error.end]), error.end


codecs.register_error("wekacs.western", _as_western)


def shown(value: str) -> str:
    """A value from a file, quoted and cut short, for a message."""
    return repr(value if len(value) <= _LONGEST_SHOWN else value[:_LONGEST_SHOWN] + "...")


class Text:
    """An open input. It counts lines, enforces the limits and words the errors."""

    def __init__(self, stream: IO[str], name: str, limits: Limits) -> None:
        self.name = name
        self.limits = limits
        self.line = 0
        self._stream = stream

    def error(self, message: str, line: int | None = None) -> DataError:
        where = self.name if line is None else f"{self.name}, line {line}"
        return DataError(f"{where}: {message}", line)

    def warn(self, message: str) -> None:
        warnings.warn(f"{self.name}: {message}", WekacsWarning, stacklevel=2)

    def check_columns(self, count: int, line: int) -> None:
        if count > self.limits.max_columns:
            what = "there are more than {} columns"
            raise self.error(self.limits.exceeded("max_columns", what), line)

    def rewind(self) -> None:
        self._stream.seek(0)
        self.line = 0

    def lines(self) -> Iterator[str]:
        """The remaining lines, with their ends. `self.line` is the number of the latest."""
        while line := self._stream.readline(self.limits.max_line_length + 2):
            self.line += 1
            if len(line) > self.limits.max_line_length or "\0" in line:
                self._check(line.rstrip("\r\n"), self.line)
            yield line.removeprefix("\ufeff") if self.line == 1 else line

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
            raise self.error("there is a zero byte, so the file is damaged or not text.", number)


@contextlib.contextmanager
def open_text(
    source: Path | IO[Any], name: str, limits: Limits, encoding: str | None = None
) -> Iterator[Text]:
    """Open `source`. A stream is read from where it stands, and is left open."""
    with contextlib.ExitStack() as stack:
        try:
            raw: IO[Any] = source if not isinstance(source, Path) else _open(source, name, stack)
            if not (isinstance(source, Path) and source.is_file()):
                spool = stack.enter_context(tempfile.SpooledTemporaryFile(8 * _CHUNK))
                for chunk in _chunks(raw, name, limits):
                    if isinstance(chunk, str):
                        chunk, encoding = chunk.encode(errors="surrogateescape"), "utf-8"
                    spool.write(chunk)
                raw = spool
            binary = _unpacked(raw, name, limits)
            codec, errors = _choose_codec(_start(binary), name, encoding)
            stream = stack.enter_context(io.TextIOWrapper(binary, codec, errors, newline=""))
            yield Text(stream, name, limits)
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise DataError(f"{name}: the gzip file is damaged or cut off ({error}).") from None
        except UnicodeError as error:
            raise DataError(
                f"{name}: the text is damaged or in another encoding ({error})."
            ) from None


def _open(path: Path, name: str, stack: contextlib.ExitStack) -> IO[bytes]:
    try:
        return stack.enter_context(path.open("rb"))
    except OSError as error:
        raise DataError(f"{name}: {error.strerror}.") from None


def _too_large(name: str, limits: Limits) -> DataError:
    return DataError(f"{name}: " + limits.exceeded("max_bytes", "it holds more than {} bytes"))


def _chunks(stream: IO[Any], name: str, limits: Limits) -> Iterator[Any]:
    size = 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        if size > limits.max_bytes:
            raise _too_large(name, limits)
        yield chunk


def _start(binary: IO[bytes]) -> bytes:
    binary.seek(0)
    start = binary.read(_CHUNK)
    binary.seek(0)
    return start


def _unpacked(raw: IO[bytes], name: str, limits: Limits) -> Any:
    size = raw.seek(0, os.SEEK_END)
    if not _start(raw).startswith(b"\x1f\x8b"):
        if size > limits.max_bytes:
            raise _too_large(name, limits)
        return raw
    unpacked: Any = gzip.GzipFile(fileobj=raw, mode="rb")
    if size * _BEST_GZIP_RATIO > limits.max_bytes:
        # Measure first: parsing up to the limit would take far more time and memory.
        for _ in _chunks(unpacked, name, limits):
            pass
    return unpacked


def _choose_codec(start: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    for mark, what in _NOT_TEXT.items():
        if start.startswith(mark):
            raise DataError(f"{name}: this is {what}. Save or unpack it as ARFF or CSV first.")
    if encoding is not None:
        try:
            "".encode(encoding)
        except LookupError:
            raise UsageError(f"Unknown encoding {encoding!r}.") from None
        return encoding, "strict"
    codec = next((codec for mark, codec in _MARKS.items() if start.startswith(mark)), None)
    for order, high_bytes in (("le", start[1:200:2]), ("be", start[:200:2])):
        if not codec and high_bytes.count(0) > len(high_bytes) / 2 and any(start[:200]):
            codec = f"utf-16-{order}"
    codec = codec or _other_script(start, name) or "utf-8"
    return codec, "wekacs.western" if codec == "utf-8" else "strict"


def _other_script(start: bytes, name: str) -> str | None:
    """The encoding of text that is neither UTF-8 nor Western, whose accents come singly."""
    if start.isascii() or not re.search(
        "[\udc80-\udcff]{4}", start.decode(errors="surrogateescape")
    ):
        return None
    from charset_normalizer import from_bytes

    lines = [line for line in start.splitlines() if not line.isascii()]
    usual = ["cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5"]
    best = from_bytes(b"\n".join(lines[:200]), cp_isolation=usual).best()
    if best is None or "cp1252" in best.could_be_from_charset:
        return None
    message = f"{name} is not UTF-8 and was read as {best.encoding}. If not so, give --encoding."
    warnings.warn(message, WekacsWarning, stacklevel=2)
    return best.encoding
