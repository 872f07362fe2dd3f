"""The classes that users import from `wekacs` itself."""

from typing import TypeVar

Class = TypeVar("Class", bound=type)


def public(kind: Class) -> Class:
    """Pickles then name it as `wekacs.Name`, so the file that defines it is free to move."""
    kind.__module__ = "wekacs"
    return kind


def is_ours(given: object) -> bool:
    """Whether its own class is one of wekacs's. A user's subclass may do anything."""
    return type(given).__module__.partition(".")[0] == "wekacs"
