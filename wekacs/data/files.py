"""Writing a file whole or not at all."""

import contextlib
import errno
import gzip
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


@contextlib.contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block ends well."""
    given = Path(path)
    if given.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(given))
    if given.exists() and not given.is_file():
        # A device or a pipe, such as /dev/stdout, can be written to but not replaced.
        yield given
        return
    final = given.resolve()
    if final.exists() and not os.access(final, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(given))
    temporary = final.with_name(f".{secrets.token_hex(6)}.part{given.suffix}")
    try:
        temporary.touch(exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(given)) from None
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if final.exists():
            shutil.copymode(final, temporary)
        temporary.replace(final)
    finally:
        temporary.unlink(missing_ok=True)


@contextlib.contextmanager
def text_output(destination: StrPath | IO[str] | IO[bytes]) -> Iterator[IO[str]]:
    """UTF-8 text into a stream, or in place of a file, compressed if its name ends in .gz."""
    with contextlib.ExitStack() as stack:
        binary: IO[bytes] | gzip.GzipFile
        if isinstance(destination, str | os.PathLike):
            binary = stack.enter_context(stack.enter_context(replacing(destination)).open("wb"))
            if Path(destination).suffix.lower() == ".gz":
                binary = stack.enter_context(gzip.GzipFile("", "wb", 6, binary, mtime=0))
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
