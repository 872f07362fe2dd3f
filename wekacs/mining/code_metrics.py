"""The size and complexity of each version of a file, by lizard."""

import contextlib
import importlib.metadata
import json
import math
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from wekacs.base.encoding import decode
from wekacs.base.errors import UsageError, WekacsError
from wekacs.mining.git import Repository
from wekacs.mining.parallel import Workers
from wekacs.mining.sources import looks_generated

SECONDS_A_FILE = 30.0
_FILES_A_BATCH = 40
_PROGRAM = Path(__file__).with_name("lizard_process.py")
_LFS_POINTER = "version https://git-lfs."


class FileVersion(NamedTuple):
    """What decides a file's figures. Releases share most of these."""

    blob: str
    suffix: str
    may_be_generated: bool


class CodeMetrics(NamedTuple):
    loc: float
    tokens: float = math.nan
    functions: float = math.nan
    total_complexity: float = math.nan
    max_complexity: float = math.nan
    max_function_loc: float = math.nan
    max_parameters: float = math.nan

    @property
    def has_failed(self) -> bool:
        return math.isnan(self.tokens)


class Measured(NamedTuple):
    """`code` is None for a file that is binary, has no code, or is left out as generated."""

    code: CodeMetrics | None = None
    is_generated: bool = False


def source_suffixes() -> frozenset[str]:
    try:
        # Importing lizard itself would put the running program's folder on sys.path.
        from lizard_languages import languages
    except ImportError:
        raise UsageError(
            'Mining needs lizard. In the wekacs folder: pip install ".[mine]"'
        ) from None
    return frozenset(f".{suffix.lower()}" for language in languages() for suffix in language.ext)


def lizard_version() -> str:
    return importlib.metadata.version("lizard")


def measure(
    repository: Repository, versions: Iterable[FileVersion], workers: Workers
) -> dict[FileVersion, Measured]:
    distinct = list(dict.fromkeys(versions))
    with contextlib.closing(_Lizards(repository.scratch)) as lizards:

        def work(batch: Sequence[FileVersion]) -> list[Measured]:
            contents = repository.contents(each.blob for each in batch)
            return [_measured(*pair, lizards) for pair in zip(batch, contents, strict=True)]

        found = workers.run("Versions of files", work, distinct, _FILES_A_BATCH)
    return dict(zip(distinct, found, strict=True))


def _measured(version: FileVersion, raw: bytes, lizards: "_Lizards") -> Measured:
    source = decode(raw)
    lines = [line for line in source.split("\n") if line.strip()]
    if not lines or "\0" in source or source.startswith(_LFS_POINTER):
        return Measured()
    if version.may_be_generated and looks_generated(lines):
        return Measured(is_generated=True)
    code = CodeMetrics(*(lizards.ask(version.suffix, source) or [len(lines)]))
    return Measured(code if code.loc > 0 else None)


class _Lizards:
    """A process for each thread that asks. One that fails or hangs is replaced."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def ask(self, suffix: str, source: str) -> list[float] | None:
        thread = threading.get_ident()
        process = self._processes.get(thread) or self._start(thread)
        assert process.stdin and process.stdout
        # A huge file may cost the process its life before it has read all.
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(json.dumps([suffix, source]).encode() + b"\n")
            process.stdin.flush()
        if answer := process.stdout.readline():
            figures: list[float] | None = json.loads(answer)
            return figures
        self._end(thread)
        return None

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for thread in list(self._processes):
            self._end(thread)

    def _start(self, thread: int) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._is_closed:
                raise WekacsError("Mining has stopped.")
            # In the scratch folder, so that no module of the repository can be imported.
            process = self._processes[thread] = subprocess.Popen(
                [sys.executable, "-P", _PROGRAM, str(SECONDS_A_FILE)],
                cwd=self._folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        assert process.stdout
        if process.stdout.readline().strip() != b"ready":
            raise WekacsError(f"lizard does not start. See why with: {sys.executable} -m lizard")
        return process

    def _end(self, thread: int) -> None:
        if process := self._processes.pop(thread, None):
            with contextlib.suppress(BrokenPipeError), process:
                process.kill()
