"""Objects named by import path, in text or in a TOML table. Importing runs the module's code."""

import contextlib
import contextvars
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from wekacs.base.errors import UsageError, describe_error
from wekacs.base.grammar import parse_options
from wekacs.user_code.fingerprint import is_installed

_folders: contextvars.ContextVar[tuple[Path, ...]] = contextvars.ContextVar("folders", default=())
# For each of the user's modules that was imported here, its file and what it held then.
_loaded: dict[str, tuple[Path, bytes]] = {}


@contextlib.contextmanager
def looking_in(folder: Path | None) -> Iterator[None]:
    """Look for the user's modules in `folder` before the working folder."""
    token = _folders.set(() if folder is None else (folder.absolute(),))
    try:
        yield
    finally:
        _folders.reset(token)


def imported(path: str) -> Any:
    """What "module:Name" or "module.Name" names. The module may be a file in the working folder."""
    path = path.replace(".py:", ":")
    try:
        _forget_if_edited()
        _put_on_path(path.partition(":")[0].partition(".")[0])
        before = set(sys.modules)
        try:
            return pkgutil.resolve_name(path)
        finally:
            _note_loaded(sys.modules.keys() - before)
    except Exception as error:
        raise UsageError(f"Cannot import {path}: {describe_error(error)}") from error


def imported_files() -> list[Path]:
    return [file for file, _ in _loaded.values()]


def built(described: Any) -> Any:
    """`described`, with each table that has a `class` replaced by that class's object."""
    if isinstance(described, list):
        return [built(each) for each in described]
    if not isinstance(described, Mapping):
        return described
    arguments = {name: built(value) for name, value in described.items()}
    if "class" not in arguments:
        return arguments
    path = str(arguments.pop("class"))
    found = imported(path)
    if not callable(found) and not arguments:
        return found
    try:
        return found(**arguments)
    except Exception as error:
        raise UsageError(f"Cannot create {path}: {describe_error(error)}") from error


def built_from_words(path: str, words: Iterable[str]) -> Any:
    """The object that "module:Class+k=3" stands for, from its path and the words after that."""
    parameters = _signature(path)
    takes_any = parameters is None or any(each.kind is each.VAR_KEYWORD for each in parameters)
    known = None if takes_any else argument_names(path)
    return built({"class": path, **parse_options(path, words, known)})


def argument_names(path: str) -> list[str]:
    """The arguments that the class or function at `path` names."""
    return [
        each.name
        for each in _signature(path) or ()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    ]


def _signature(path: str) -> list[inspect.Parameter] | None:
    found = imported(path)
    try:
        return list(inspect.signature(found).parameters.values())
    except (TypeError, ValueError):  # It cannot be called, or is written in C.
        return None


def _put_on_path(module: str) -> None:
    importlib.invalidate_caches()
    for folder in map(str, (*_folders.get(), Path.cwd())):
        if (spec := PathFinder.find_spec(module, [folder])) is None:
            continue
        if spec.origin is not None:
            _make_way_for(module, Path(spec.origin).resolve())
        # It stays there, as a script's folder does, for what the module imports later.
        if sys.path[:1] != [folder]:
            sys.path.insert(0, folder)
        return


def _note_loaded(modules: set[str]) -> None:
    for name in modules:
        file = getattr(sys.modules[name], "__file__", None)
        if str(file).endswith(".py") and not is_installed(name):
            _loaded[name] = Path(str(file)).resolve(), Path(str(file)).read_bytes()


def _forget_if_edited() -> None:
    """Python would otherwise give an edited module as it first read it."""
    if any(not file.is_file() or file.read_bytes() != held for file, held in _loaded.values()):
        _forget_loaded()


def _make_way_for(module: str, file: Path) -> None:
    """A module of the same name may have come from another folder."""
    if module in _loaded and _loaded[module][0] != file:
        _forget_loaded()
    held = getattr(sys.modules.get(module), "__file__", None)
    if module in sys.modules and (held is None or Path(held).resolve() != file):
        raise UsageError(f"Python has another module called {module}. Rename {file}.")


def _forget_loaded() -> None:
    for name in _loaded:
        sys.modules.pop(name, None)
    _loaded.clear()
