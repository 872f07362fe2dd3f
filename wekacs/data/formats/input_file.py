"""An input as messages name it, and how large it may be before it is refused."""

import os
from dataclasses import dataclass

from wekacs.base.errors import DataError, DataWarning, UsageError, warn
from wekacs.base.option_names import worded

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
            f"To raise it, set {worded(command_line=_variable(name), python=name + '=')}."
        )


class InputFile:
    """An input's name and limits. It words the errors, which point to a line or a sheet's row."""

    def __init__(self, name: str, limits: Limits, unit: str = "line") -> None:
        self.name = name
        self.limits = limits
        self.unit = unit

    def error(self, message: str, line: int | None = None) -> DataError:
        where = self.name if line is None else f"{self.name}, {self.unit} {line}"
        return DataError(f"{where}: {message}", line)

    def warn(self, message: str) -> None:
        warn(DataWarning, f"{self.name}: {message}")

    def check_columns(self, count: int, line: int | None = None) -> None:
        if count > self.limits.max_columns:
            what = "there are more than {} columns"
            raise self.error(self.limits.exceeded("max_columns", what), line)

    def check_bytes(self, count: int, what: str = "it holds more than {} bytes") -> None:
        if count > self.limits.max_bytes:
            raise self.error(self.limits.exceeded("max_bytes", what))


def _variable(name: str) -> str:
    return f"WEKACS_{name.upper()}"


def _setting(name: str, given: int | None) -> int:
    value = given if given is not None else os.environ.get(_variable(name)) or _DEFAULTS[name]
    if not str(value).isdecimal() or int(value) < 1:
        setting = name if given is not None else _variable(name)
        raise UsageError(f"{setting} must be a whole number above 0, not {value!r}.")
    return int(value)
