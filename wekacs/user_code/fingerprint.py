"""A hash of a Python object that changes with its settings and with the user's code behind it.

A library's class or function counts by its name and the library's version. The user's own counts
by its bytecode, which is what runs even if the file has been edited since, and by every function,
class and value that it refers to. Files that the code reads are not seen.
"""

import dis
import functools
import hashlib
import inspect
import site
import sys
import sysconfig
import types
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

_PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic, np.dtype)


def fingerprint(value: object, *, own: object = None) -> str:
    """The package that defines `own` counts as the user's, even where it is installed."""
    describer = _Describer(_package(getattr(own, "__module__", None)))
    return hashlib.sha256(describer.describe(value).encode()).hexdigest()[:16]


def is_installed(module: str | None) -> bool:
    """Whether a module is part of Python, of wekacs or of an installed library."""
    package = _package(module)
    if package == "wekacs" or package in sys.builtin_module_names:
        return True
    if package == "__main__":
        return False
    file = getattr(sys.modules.get(module or ""), "__file__", None)
    return file is not None and any(map(Path(file).resolve().is_relative_to, _library_folders()))


@functools.cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    return [Path(folder).resolve() for folder in folders]


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


class _Describer:
    def __init__(self, own_package: str) -> None:
        self._own_package = own_package
        # Each object is held, so that no later one gets its id.
        self._described: dict[int, tuple[object, str]] = {}

    def describe(self, value: Any) -> str:
        if isinstance(value, _PLAIN):
            return repr(value)
        if id(value) not in self._described:
            self._described[id(value)] = value, "itself"
            text = "\0".join(self._parts(value)).encode(errors="backslashreplace")
            self._described[id(value)] = value, hashlib.sha256(text).hexdigest()
        return self._described[id(value)][1]

    def _parts(self, value: Any) -> Iterator[str]:
        if isinstance(value, types.ModuleType):
            yield self._library_name(value.__name__, "")
            if self._is_own(value.__name__):
                members = (each for each in vars(value).items() if not each[0].startswith("__"))
                yield from map(self.describe, sorted(members))
        elif inspect.isclass(value) or inspect.isfunction(value):
            yield from self._definition(value)
        elif isinstance(value, types.CodeType):
            constants = map(self.describe, value.co_consts)
            arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
            yield from (value.co_code.hex(), *value.co_names, *arguments, *constants)
        else:
            yield self.describe(type(value))
            yield from self._contents(value)

    def _contents(self, value: Any) -> Iterator[str]:
        if isinstance(value, list | tuple):
            yield from map(self.describe, value)
        elif isinstance(value, Set):
            yield from sorted(map(self.describe, value))
        elif isinstance(value, Mapping):
            yield from map(self.describe, value.items())
        elif isinstance(value, np.ndarray):
            held = value.tolist() if value.dtype.hasobject else value.tobytes()
            yield self.describe((value.shape, value.dtype, held))
        elif isinstance(value, pd.DataFrame | pd.Series):
            yield value.to_csv()
        else:
            yield self.describe(_state(value))

    def _definition(self, value: Any) -> Iterator[str]:
        if inspect.isfunction(value):
            # A library's decorator holds the user's function in its closure.
            cells = [cell.cell_contents for cell in value.__closure__ or () if _is_filled(cell)]
            own = self._is_own(value.__globals__.get("__name__", value.__module__))
            if own or "<locals>" in value.__qualname__ or self._is_own(value.__module__):
                yield self.describe(cells)
            if own:
                yield self.describe((value.__code__, value.__defaults__, value.__kwdefaults__))
                yield self.describe(vars(value))
                yield from self._referred(value)
                return
        elif self._is_own(value.__module__):
            yield from map(self.describe, value.__bases__)
            for name, member in sorted(vars(value).items()):
                if _is_written(name, member):
                    yield from (name, self.describe(member))
            return
        yield self._library_name(value.__module__, value.__qualname__)

    def _referred(self, function: types.FunctionType) -> Iterator[str]:
        """The globals that it reads, and the user's modules that it imports for itself."""
        codes = list(_with_nested(function.__code__))
        names = {name for code in codes for name in code.co_names}
        steps = [step for code in codes for step in dis.get_instructions(code)]
        scope = function.__globals__
        read = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        if "globals" in read:
            read |= {name for name, value in scope.items() if inspect.isfunction(value)}
        found = {name: scope[name] for name in read if name in scope and name[:2] != "__"}
        imports = {step.argval for step in steps if step.opname == "IMPORT_NAME"}
        found |= {
            name: sys.modules[name] for name in imports & sys.modules.keys() if self._is_own(name)
        }
        for name, value in sorted(found.items()):
            if inspect.ismodule(value) and self._is_own(value.__name__) and "getattr" not in read:
                yield from self._members(value, names)
            else:
                yield from (name, self.describe(value))

    def _members(self, module: types.ModuleType, names: set[str]) -> Iterator[str]:
        """What `names` mean in one of the user's modules, and in those that it holds."""
        for name in sorted(names & vars(module).keys()):
            value = vars(module)[name]
            if inspect.ismodule(value) and self._is_own(value.__name__):
                yield from self._members(value, names - {name})
            elif not name.startswith("__"):
                yield from (name, self.describe(value))

    def _is_own(self, module: str | None) -> bool:
        package = _package(module)
        return (package == self._own_package != "wekacs") or not is_installed(module)

    def _library_name(self, module: str, name: str) -> str:
        if _package(module) == "wekacs":
            return name  # Our results do not change from release to release.
        return f"{module}.{name} {getattr(sys.modules.get(_package(module)), '__version__', '')}"


def _state(value: Any) -> Any:
    """What pickle would keep of an object. Of a lock or an open file, there is nothing to keep."""
    if isinstance(value, property):
        return value.fget
    if isinstance(value, functools.cached_property):
        return value.func
    if isinstance(value, types.MethodType):
        return value.__func__, value.__self__
    if hasattr(value, "__wrapped__"):
        return value.__wrapped__
    try:
        reduced = value.__reduce_ex__(2)
    except Exception:
        return None
    if isinstance(reduced, str):
        return reduced
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _is_written(name: str, member: object) -> bool:
    """Whether the user wrote this member of a class, rather than Python or a decorator."""
    if inspect.isfunction(member):
        return inspect.unwrap(member).__code__.co_filename != "<string>" or name[:2] != "__"
    return not name.startswith(("__", "_abc_"))


def _with_nested(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _with_nested(constant)


def _is_filled(cell: types.CellType) -> bool:
    return cell != types.CellType()
