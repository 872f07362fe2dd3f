"""From a path or a stream to the bytes of one file, out of any gzip, bzip2, xz or zip around it."""

import bz2
import contextlib
import errno
import gzip
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from wekacs.base.errors import WekacsError
from wekacs.base.words import first_few
from wekacs.data.formats.input_file import InputFile
from wekacs.data.formats.suffixes import DOCUMENTS, TABLES, suffix_of

_CHUNK = 1 << 20
_MOST_LAYERS = 4
_MEMBERS_LISTED = 8
_COMPRESSIONS: dict[str, tuple[bytes, Callable[..., Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ\0", lzma.open),
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# A workbook is a zip too, with one of these in it: .xlsx, .xlsb and .ods.
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
# What macOS, Windows and an open Excel leave in a folder.
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")
_PAPERWORK = re.compile(
    r"(?i)(read[-_ ]?me|licen[sc]e|copying|copyright|notice|citation|authors|changelog)(?![a-z])"
)
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    NotImplementedError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


@dataclass
class Unpacked:
    stream: IO[bytes]
    # The suffix of the innermost name, in lower case: ".csv" for a.CSV.gz.
    suffix: str
    is_text_stream: bool = False
    is_zipped_workbook: bool = False

    def start(self) -> bytes:
        """Enough of the first bytes to tell the format by."""
        self.stream.seek(0)
        start = self.stream.read(512)
        self.stream.seek(0)
        return start


@contextlib.contextmanager
def unpacked(source: Path | IO[Any], input_file: InputFile) -> Iterator[Unpacked]:
    """Open `source`. A stream is read from where it stands, and is left open."""
    with contextlib.ExitStack() as stack:
        file = _opened(source, input_file, stack)
        for _ in range(_MOST_LAYERS):
            inner = _inside(file, input_file, stack)
            if inner is None:
                input_file.check_bytes(file.stream.seek(0, os.SEEK_END))
                file.stream.seek(0)
                yield file
                return
            file = inner
        raise input_file.error("it is packed many times over. Unpack it first.")


def _opened(source: Path | IO[Any], input_file: InputFile, stack: contextlib.ExitStack) -> Unpacked:
    suffix = suffix_of(input_file.name)
    if not isinstance(source, Path):
        return _copied(source, suffix, input_file, stack)
    try:
        stream = stack.enter_context(source.open("rb"))
    except OSError as error:
        raise input_file.error(f"{error.strerror}.") from None
    return (
        Unpacked(stream, suffix) if source.is_file() else _copied(stream, suffix, input_file, stack)
    )


def _copied(
    stream: IO[Any], suffix: str, input_file: InputFile, stack: contextlib.ExitStack
) -> Unpacked:
    """The rest of `stream` in a file that can be read twice. Stops at the limit."""
    copy = Unpacked(stack.enter_context(tempfile.SpooledTemporaryFile(32 * _CHUNK)), suffix)  # noqa: SIM115
    try:
        while chunk := stream.read(_CHUNK):
            if isinstance(chunk, str):
                chunk, copy.is_text_stream = chunk.encode(errors="surrogateescape"), True
            input_file.check_bytes(copy.stream.tell() + len(chunk))
            copy.stream.write(chunk)
    except UnicodeError as error:
        raise input_file.error(f"the text is damaged or in another encoding ({error}).") from None
    return copy


def _inside(file: Unpacked, input_file: InputFile, stack: contextlib.ExitStack) -> Unpacked | None:
    """What `file` has packed in it, or None if it is no package."""
    start = file.start()
    for kind, (signature, decompress) in _COMPRESSIONS.items():
        if re.match(signature, start):
            with _reporting_damage(input_file, f"{kind} file"), decompress(file.stream) as stream:
                return _copied(stream, file.suffix, input_file, stack)
    if not start.startswith(_ZIP):
        return None
    with (
        _reporting_damage(input_file, "zip archive or Excel workbook"),
        zipfile.ZipFile(file.stream) as archive,
    ):
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            input_file.check_bytes(sum(member.file_size for member in archive.infolist()))
            file.is_zipped_workbook = True
            return None
        member = _only_table(archive, input_file)
        input_file.check_bytes(member.file_size)
        if member.flag_bits & 1:
            raise input_file.error("the zip archive has a password. Unpack it first.")
        try:
            stream = archive.open(member)
        except NotImplementedError:
            raise input_file.error(
                "the zip archive is packed in a rare way. Unpack it first."
            ) from None
        with stream:
            return _copied(stream, suffix_of(member.filename), input_file, stack)


@contextlib.contextmanager
def _reporting_damage(input_file: InputFile, what: str) -> Iterator[None]:
    try:
        yield
    except WekacsError:
        raise
    except _DAMAGE as error:
        # A full disk has an error number. Bad bytes have none, or lead to an impossible seek.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise input_file.error(f"it could not be unpacked: {error.strerror}.") from None
        raise input_file.error(f"the {what} is damaged or cut off ({error}).") from None


def _only_table(archive: zipfile.ZipFile, input_file: InputFile) -> zipfile.ZipInfo:
    files = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/") and not _LITTER.search(member.filename)
    ]
    if not files:
        raise input_file.error("the zip archive is empty.")
    files = [member for member in files if not _is_paperwork(member.filename)]
    if not files:
        raise input_file.error("the zip archive holds only documents, and no table.")
    if len(files) > 1:
        names = first_few([repr(member.filename) for member in files], _MEMBERS_LISTED)
        raise input_file.error(
            f"the zip archive holds {len(files)} files that could be the table ({names}). "
            "Unpack it and name one."
        )
    return files[0]


def _is_paperwork(name: str) -> bool:
    """Whether a member is plainly no table. Any other may be one, whatever its suffix."""
    path, suffix = PurePosixPath(name), suffix_of(name)
    if suffix in TABLES:
        return path.stem.lower() == "readme"
    return suffix in DOCUMENTS or bool(_PAPERWORK.match(path.name))
