"""Writing a file whole or not at all."""

import contextlib
import errno
import os
import platform
import re
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]

# A draft's name tells the machine and the process that write it. Earlier releases' names do not.
_DRAFT = re.compile(
    r"\.(?:(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,9})-)?[0-9a-f]{12}\.part(\.[^.]*)?"
)
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextlib.contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block ends well."""
    given = Path(path)
    if given.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(given))
    if given.exists() and not given.is_file():
        # A device or a pipe, such as /dev/stdout, can be written to but not replaced.
        with _naming(given, given):
            yield given
        return
    final = given.resolve()
    if final.exists() and not os.access(final, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(given))
    _clear_abandoned_drafts(final.parent)
    writer = f"{_machine()}-{os.getpid()}"
    draft = final.with_name(f".{writer}-{secrets.token_hex(6)}.part{given.suffix}")
    with _naming(given, draft):
        draft.touch(exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if final.exists():
                shutil.copymode(final, draft)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)


@contextlib.contextmanager
def _naming(given: Path, draft: Path) -> Iterator[None]:
    """A failed write names no file, and the user does not know the draft's name."""
    try:
        yield
    except OSError as error:
        if error.filename == str(draft) or (error.filename is None and error.errno in _NO_ROOM):
            raise OSError(error.errno, error.strerror, str(given)) from None
        raise


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _clear_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed. Another may be writing into the same folder just now."""
    for path in folder.glob(".*.part*"):
        if name := _DRAFT.fullmatch(path.name):
            with contextlib.suppress(OSError):
                is_old = time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS
                if is_old or (name["machine"] == _machine() and _has_ended(int(name["process"]))):
                    path.unlink()


def _has_ended(process: int) -> bool:
    if sys.platform == "win32":
        return False  # There, os.kill cannot merely ask.
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return True
    return False
