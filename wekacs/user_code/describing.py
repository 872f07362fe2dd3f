"""Words for a user's object and its errors, which are the same in every process."""

import copy
import dataclasses
import re
import traceback
from pathlib import Path
from typing import Any, TypeVar

from wekacs.base.errors import WekacsError, describe_error
from wekacs.user_code.fingerprint import is_installed

T = TypeVar("T")

_ADDRESS = re.compile(r" at 0x[0-9a-f]+", re.IGNORECASE)


def parameters(value: Any) -> dict[str, Any]:
    """A dataclass's fields, or another object's attributes."""
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return {name: own for name, own in vars(value).items() if not name.startswith("_")}


def describe_object(value: Any) -> str:
    """Such as "MyTechnique(k=3)"."""
    given = ", ".join(f"{name}={one_line(own)}" for name, own in parameters(value).items())
    return f"{type(value).__name__}({given})".removesuffix("()")


def one_line(value: object) -> str:
    return _ADDRESS.sub("", " ".join(repr(value).split()))


def own_copy(value: T) -> T:
    """A copy that can keep state of its own while other threads use the original."""
    try:
        return copy.deepcopy(value)
    except TypeError:  # It holds a lock, a connection or the like.
        return copy.copy(value)


def describe_failure(error: Exception) -> str:
    """With no traceback shown, the author still needs the line."""
    places = [
        f" (in {Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not is_installed(frame.f_globals.get("__name__"))
    ]
    return describe_error(error) + (
        "" if isinstance(error, WekacsError) or not places else places[-1]
    )
