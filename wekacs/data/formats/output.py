"""Where a table's text goes: into a stream or a file, packed if its name says so."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from wekacs.base.errors import UsageError
from wekacs.base.files import StrPath, replacing
from wekacs.base.words import without_controls
from wekacs.data.formats.suffixes import NOT_WRITTEN, suffix_of


@contextlib.contextmanager
def text_output(
    destination: StrPath | IO[str] | IO[bytes], holds: str | None = None
) -> Iterator[IO[str]]:
    """UTF-8 text into a stream, or in place of a file, packed if its name says so.

    A name that promises another format is refused, unless the text `holds` that one.
    A terminal gets no control characters, while a file or a pipe gets the text as it is.
    """
    with _text_stream(destination, holds) as stream:
        if hasattr(stream, "isatty") and stream.isatty():
            yield (whole := io.StringIO(newline=""))
            stream.write(without_controls(whole.getvalue()))
        else:
            yield stream


@contextlib.contextmanager
def _text_stream(
    destination: StrPath | IO[str] | IO[bytes], holds: str | None
) -> Iterator[IO[str]]:
    with contextlib.ExitStack() as stack:
        binary: IO[bytes]
        if isinstance(destination, str | os.PathLike):
            refuse_other_formats(destination, tuple(set(NOT_WRITTEN) - {holds}))
            binary = stack.enter_context(stack.enter_context(replacing(destination)).open("wb"))
            binary = _packing(binary, Path(destination), stack)
        elif isinstance(destination, io.BufferedIOBase | io.RawIOBase) or "b" in str(
            getattr(destination, "mode", "")
        ):
            binary = destination  # type: ignore[assignment]
        else:
            yield destination  # type: ignore[misc]
            return
        text = io.TextIOWrapper(binary, encoding="utf-8", newline="")
        stack.callback(text.detach)
        yield text


def refuse_other_formats(path: StrPath, others: tuple[str, ...] = NOT_WRITTEN) -> None:
    """Raise if the name of `path` promises a format that will not be written."""
    name = os.fspath(path)
    if (suffix := suffix_of(name)) in others:
        raise UsageError(f"{name}: this table cannot be written as {suffix}. End the name in .csv.")


def _packing(binary: IO[bytes], name: Path, stack: contextlib.ExitStack) -> Any:
    """A stream that packs into `binary` as `name` says, with no date to make equal data differ."""
    match name.suffix.lower():
        case ".gz":
            return stack.enter_context(gzip.GzipFile("", "wb", 6, binary, mtime=0))
        case ".bz2":
            return stack.enter_context(bz2.BZ2File(binary, "wb"))
        case ".xz":
            return stack.enter_context(lzma.LZMAFile(binary, "wb"))
        case ".zip":
            member = zipfile.ZipInfo(name.stem)
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            archive = stack.enter_context(zipfile.ZipFile(binary, "w"))
            return stack.enter_context(archive.open(member, "w", force_zip64=True))
    return binary
