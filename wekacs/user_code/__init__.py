"""The user's own Python: finding it by import path, naming it, and telling when it has changed."""

from wekacs.user_code.describing import (
    describe_failure,
    describe_object,
    one_line,
    own_copy,
    parameters,
)
from wekacs.user_code.fingerprint import fingerprint, is_installed
from wekacs.user_code.importing import (
    argument_names,
    built,
    built_from_words,
    imported,
    imported_files,
    looking_in,
)

__all__ = [
    "argument_names",
    "built",
    "built_from_words",
    "describe_failure",
    "describe_object",
    "fingerprint",
    "imported",
    "imported_files",
    "is_installed",
    "looking_in",
    "one_line",
    "own_copy",
    "parameters",
]
