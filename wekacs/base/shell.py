"""Commands: finding their programs, and printing them for the user to paste."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

# PowerShell splits at a comma, and at the dot of a word such as -Dname.part.
_PLAIN_ON_WINDOWS = re.compile(r"(?!-.*[.:])[\w+=:./\\-]+")


def installed_program(name: str) -> Path | None:
    """The program on PATH, and never one in the current folder, which may be a stranger's.

    On Windows, `shutil.which` looks there first, and takes a .bat file too.
    """
    file = f"{name}.exe" if sys.platform == "win32" else name
    paths = (Path(folder, file) for folder in os.get_exec_path() if Path(folder).is_absolute())
    return next((path for path in paths if os.access(path, os.X_OK) and path.is_file()), None)


def shell_command(words: Iterable[str]) -> str:
    """`words` as one line, quoted for cmd and PowerShell on Windows and for sh elsewhere."""
    if sys.platform == "win32":
        return " ".join(map(_for_windows, words))
    return shlex.join(words)


def _for_windows(word: str) -> str:
    # subprocess.list2cmdline is not for a shell: it leaves & ; ( and the comma bare.
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes escape only before a quote, and both shells take "" for a quote.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
