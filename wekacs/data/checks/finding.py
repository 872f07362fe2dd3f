"""What a check found, as plain data that a study's store can keep."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wekacs.base.option_names import worded
from wekacs.base.shell import shell_command

_MOST_CLAIMS = 2
_OF_ONE = ("target", "effort", "time")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Finding(NamedTuple):
    """`claim` is a clause and `reason` the sentences after it.

    Each of `remedies` is a purpose and the options to paste for it, the advised one first.
    """

    kind: str
    dataset: str
    columns: Sequence[str]
    claim: str
    reason: str
    remedies: Sequence[tuple[str, str]]

    @property
    def leads(self) -> bool:
        """Whether it makes the whole result doubtful."""
        return self.kind in ("leak", "class", "quantity")

    def __str__(self) -> str:
        remedies = (f"  {purpose}: {options}" for purpose, options in self.remedies)
        return "\n".join([f"{self.dataset}: {self.claim}. {self.reason}", *remedies])


def options(**columns: Sequence[str]) -> str:
    """Options that name these columns, as the user would type them. An empty one is left out."""
    values = {
        name: list(names) if name not in _OF_ONE else names[0]
        for name, names in columns.items()
        if names
    }
    in_python = ", ".join(f"{name}={value!r}" for name, value in values.items())
    return worded(command_line=_flags(columns), python=in_python)


def _flags(columns: Mapping[str, Sequence[str]]) -> str:
    words = []
    for option, names in columns.items():
        # A list is split at commas and stripped, unless it is the whole name of a column.
        is_plain = all("," not in name and name == name.strip() for name in names)
        for value in [",".join(names)] if names and is_plain else names:
            words += ["--" + option.replace("_", "-"), _CONTROLS.sub("?", value)]
    return shell_command(words)


def headline(findings: Iterable[Finding]) -> list[str]:
    """The sentence that goes before an answer which these findings put in doubt, if they do."""
    grave = [f"in {each.dataset}, {each.claim}" for each in findings if each.leads]
    more = "; and more" if len(grave) > _MOST_CLAIMS else ""
    return [f"Do not rely on this yet: {'; '.join(grave[:_MOST_CLAIMS])}{more}."] if grave else []
