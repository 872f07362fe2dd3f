"""How large an input may be before it is refused."""

import os
from dataclasses import dataclass

from wekacs.errors import UsageError

_DEFAULTS = {"max_line_length": 16_000_000, "max_columns": 200_000, "max_bytes": 2**30}


@dataclass(frozen=True)
class Limits:
    max_line_length: int
    max_columns: int
    max_bytes: int

    @classmethod
    def chosen(cls, **given: int | None) -> "Limits":
        """Each limit as given, else from its environment variable, else its default."""
        return cls(**{name: _setting(name, given.get(name)) for name in _DEFAULTS})

    def exceeded(self, name: str, what: str) -> str:
        """The message for passing a limit. `what` has a {} for the limit's value."""
        return (
            f"{what.format(f'{getattr(self, name):,}')}, which is the limit. "
            f"To raise it, set {_variable(name)} ({name}= in Python)."
        )


def _variable(name: str) -> str:
    return f"WEKACS_{name.upper()}"


def _setting(name: str, given: int | None) -> int:
    value = given if given is not None else os.environ.get(_variable(name)) or _DEFAULTS[name]
    if not str(value).isdecimal() or int(value) < 1:
        setting = name if given is not None else _variable(name)
        raise UsageError(f"{setting} must be a whole number above 0, not {value!r}.")
    return int(value)
