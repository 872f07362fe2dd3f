"""Commands that are printed for the user to paste."""

import re
import shlex
import sys
from collections.abc import Iterable

# PowerShell splits at a comma, and at the dot of a word such as -Dname.part.
_PLAIN_ON_WINDOWS = re.compile(r"(?!-.*[.:])[\w+=:./\\-]+")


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
