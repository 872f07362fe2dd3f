"""Which commits are fixes: by their messages, or by the user's list."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from wekacs.base.errors import DataError, DataWarning, UsageError, warn
from wekacs.base.words import in_words
from wekacs.data.formats.input_file import Limits
from wekacs.data.formats.text import open_text, shown
from wekacs.mining.commits import Change, Commit
from wekacs.mining.git import Repository
from wekacs.mining.messages import names_a_fix, own_words
from wekacs.mining.request import MiningRequest

_HASH = re.compile(r"(?<![\w.-])[0-9a-f]{7,64}(?![\w.-])", re.IGNORECASE)
_OTHER_WAYS = (
    "Say how this project marks its fixes, as in --fix-pattern 'BUG-[0-9]+', or list their "
    "hashes in a file for --fix-commits."
)


class FixRule:
    def __init__(self, request: MiningRequest, repository: Repository) -> None:
        self._request = request
        self._says_fix = _test_of_messages(request.fix_pattern)
        self.listed = _listed(request.fix_commits, repository) if request.fix_commits else set()

    def __str__(self) -> str:
        request = self._request
        if request.fix_commits:
            return f"one of the {len(self.listed)} commits listed in {request.fix_commits.name}"
        says = "matches --fix-pattern" if request.fix_pattern else "says that it fixes a fault"
        return (
            f"a commit whose message {says}, and that edits at most {request.max_fix_files} "
            "source files"
        )

    def apply(
        self, commits: Sequence[Commit], changes: Sequence[Sequence[Change]]
    ) -> tuple[set[int], int]:
        """The positions of the fixes, and how many more were passed over as sweeping."""
        edits = {
            at: sum(change.is_edit for change in changes[at])
            for at, commit in enumerate(commits)
            if self._marks(commit)
        }
        named = {at for at, count in edits.items() if count}
        fixes = {at for at in named if self.listed or edits[at] <= self._request.max_fix_files}
        if fixes:
            return fixes, len(named - fixes)
        if named:
            raise DataError(
                f"No fix was found that edits at most {self._request.max_fix_files} source files. "
                f"The smallest edits {min(edits[at] for at in named)}: raise --max-fix-files."
            )
        if self.listed:
            raise DataError(f"No commit in {self._request.fix_commits} edits a source file.")
        says = "matches --fix-pattern" if self._request.fix_pattern else "speaks of a fix or a bug"
        raise DataError(
            f"No fix was found: no commit that edits a source file {says}. {_OTHER_WAYS}"
        )

    def _marks(self, commit: Commit) -> bool:
        if self.listed:
            return commit.hash in self.listed
        return bool(
            self._says_fix(own_words(commit.message) if commit.is_merge else commit.message)
        )


def _test_of_messages(pattern: str | None) -> Callable[[str], object]:
    if pattern is None:
        return names_a_fix
    try:
        compiled = re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise UsageError(f"--fix-pattern {pattern!r} is no regular expression: {error}.") from None
    if not pattern or (compiled.search("") and compiled.search("?")):
        raise UsageError(f"--fix-pattern {pattern!r} matches every message.")
    return compiled.search


def _listed(path: Path, repository: Repository) -> set[str]:
    """On each line, the first word that names a commit. Lines above the first hash are titles."""
    rows: list[list[str]] = []
    titles: list[str] = []
    with open_text(path, str(path), Limits.chosen()) as text:
        for line in map(str.strip, text.lines()):
            if line.startswith("#") or not re.search(r"\w", line):
                continue
            if words := _HASH.findall(line):
                rows.append(words)
            elif rows:
                raise text.error(
                    f"{shown(line)} has no commit's hash of 7 digits or more.", text.line
                )
            else:
                titles.append(line)
    words = [word for row in rows for word in row]
    named = dict(zip(words, repository.commits_named(words), strict=True))
    found = [next(filter(None, map(named.get, row)), None) for row in rows]
    if not any(found):
        raise DataError(f"{path} names no commit of {repository.given}. Give one hash a line.")
    # Anything but one plain heading may be a hash that was mistyped.
    unknown = [shown(line) for at, line in enumerate(titles) if at or re.search(r"\d", line)]
    unknown += [row[0] for row, commit in zip(rows, found, strict=True) if commit is None]
    if unknown:
        warn(
            DataWarning,
            f"{path}: left out, as {repository.given} has no such commit: {in_words(unknown)}.",
        )
    return set(filter(None, found))
