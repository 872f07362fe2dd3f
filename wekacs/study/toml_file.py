"""A study kept as a TOML file."""

import os
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from wekacs.base.encoding import decode
from wekacs.base.errors import UsageError, unknown_name
from wekacs.data.formats.suffixes import PACKINGS, TABLES
from wekacs.options.compare import StudyOptions
from wekacs.options.declaring import Option, declared
from wekacs.options.read import StudyReadOptions
from wekacs.study.sources import OWN_OPTIONS, as_list

SETTINGS = {"data": Option(), **declared(StudyOptions), **declared(StudyReadOptions)}


def read_toml(path: Path, overridden: Collection[str]) -> dict[str, Any]:
    """Its settings, without those `overridden`: neither the study's nor a single set's."""
    try:
        table = tomllib.loads(decode(path.read_bytes(), str(path)))
    except OSError as error:
        raise UsageError(f"Cannot read the study {path}: {error.strerror}.") from None
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    settings = _checked(table, SETTINGS, overridden, str(path))
    if "data" not in settings:
        raise UsageError(f'{path} names no data. Add a line such as: data = ["cm1", "kc1"]')
    for name in settings.keys() & {"test", "cost_matrix"}:
        settings[name] = _beside(path, settings[name])
    return settings | {
        "data": [_source(path, each, overridden) for each in as_list(settings["data"])]
    }


def _source(path: Path, given: Any, overridden: Collection[str]) -> Any:
    if isinstance(given, str):
        return _beside(path, given)
    if not isinstance(given, dict):
        raise UsageError(f"{path}: data must be text, or tables with a file, not {given!r}.")
    if "file" not in given:
        raise UsageError(f'{path}: each table of data needs a line such as: file = "ant-1.7.csv"')
    options = _checked(given, OWN_OPTIONS, overridden, f"{path}, {given['file']}")
    return options | {"file": _beside(path, options["file"])}


def _checked(
    table: dict[str, Any], known: Mapping[str, Option], overridden: Collection[str], where: str
) -> dict[str, Any]:
    settings = {name.replace("-", "_"): value for name, value in table.items()}
    for name, value in settings.items():
        if name not in known:
            hint = " The study's own settings go above the first [[data]]." * ("file" in known)
            raise UsageError(f"{where}: {unknown_name('setting', name, known)}{hint}")
        kind = known[name].kind
        values = as_list(value) if kind == "texts" else [value]
        if kind in ("text", "texts") and not all(isinstance(each, str) for each in values):
            raise UsageError(f"{where}: {name} must be text, not {value!r}.")
        if kind == "switch" and not isinstance(value, bool):
            raise UsageError(f"{where}: {name} must be true or false, not {value!r}.")
        if name == "release" and isinstance(value, float):
            raise UsageError(
                f"{where}: number the releases 1, 2, 3. As a number, version 1.10 would be 1.1."
            )
    return {name: value for name, value in settings.items() if name not in overridden}


def _beside(study: Path, value: Any) -> Any:
    """A file in a TOML study is found from the study's folder. Other text stays as it is."""
    if not isinstance(value, str):
        return value
    # Path's own methods raise for an unknown user, and for text as long as a large inline matrix.
    path = study.parent / os.path.expanduser(value)  # noqa: PTH111
    is_file = path.suffix.lower() in (*TABLES, *PACKINGS, ".cost") or os.path.isfile(path)  # noqa: PTH113
    return str(path) if is_file else value
