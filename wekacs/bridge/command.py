"""Weka's own command line, in a Java process of its own."""

import contextlib
import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from wekacs.base.errors import UsageError
from wekacs.bridge.install import class_archive
from wekacs.bridge.install.missing_classes import whereabouts
from wekacs.bridge.install.settings import Settings
from wekacs.bridge.nested_names import spelt_out
from wekacs.bridge.schemes import MISSING_CLASS, classes_in, unknown_scheme

_PACKAGE_MANAGER = "weka.core.WekaPackageManager"
# How a class file spells the name of a method called main.
_MAIN = b"\x01\x00\x04main"
_FAILURE = re.compile(
    r"\s*(Weka exception|(General|Filter) options:|Usage:|at [\w.$]+\.main\()|[\w.]+Exception: "
    r"|Can't find scheme |\S+ is not runnable!"
    r"|.* \((No such file or directory|Permission denied|The system cannot find the .*)\)\s*$"
)
_HELP = {"-h", "-help", "--help", "help"}
# What WithPackages prints before and after it loads a Weka home.
_LOADING, _LOADED = "wekacs: loading packages", "wekacs: loaded packages"


def weka_command(class_name: str, arguments: Sequence[str]) -> list[str]:
    """The command that runs a class, whose package may be left out, with these arguments."""
    settings = Settings.from_environment()
    settings.check()
    java = [*settings.java_command(), *class_archive.options(settings)]
    name = _full_name(class_name, settings)
    arguments = spelt_out(arguments, settings)
    if name != _PACKAGE_MANAGER:
        java.append("-Dweka.packageManager.offline=true")
    if not settings.loads_packages():
        java.append("-Dweka.packageManager.loadPackages=false")
    return [*java, *_launcher(name, settings), name, *arguments]


def _launcher(name: str, settings: Settings) -> list[str]:
    """What runs the class, where Java cannot do it alone."""
    jars = (jar for package in settings.usable_packages for jar in package.own_jars)
    packaged = _class_file(name, jars)
    # Weka's own classes do not load the packages whose classes their options name.
    needs_loading = settings.loads_packages() and name != _PACKAGE_MANAGER
    launcher = ["wekacs.bridge.WithPackages"] if needs_loading else []
    if settings.needs_class_index():
        launcher = ["wekacs.bridge.ClassPathIndex"]
    # weka.Run finds the classes of a Weka home, and runs a scheme that has no main method.
    if packaged and (settings.loads_packages() or _MAIN not in packaged):
        launcher += ["weka.Run", "-no-scan"]
    return launcher


class Complaints:
    """Reads Weka's standard error, since Weka exits with 0 even when it fails."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._has_failed = self._is_loading = False
        self._help_requested = bool(arguments) and arguments[0] in _HELP
        self.missing_class: UsageError | None = None

    @property
    def has_failed(self) -> bool:
        return self._has_failed and not self._help_requested

    def note(self, line: str) -> bool:
        """Whether to show the line. Our word on a missing class replaces Weka's usage text."""
        if line.strip() in (_LOADING, _LOADED):
            self._is_loading = line.strip() == _LOADING
            return False
        if self._is_loading:
            return True
        self._help_requested |= "Help requested" in line
        self._has_failed |= bool(_FAILURE.match(line))
        if not self.missing_class and (found := MISSING_CLASS.search(line)):
            name = found[1]
            if where := whereabouts(name, Settings.from_environment()):
                self.missing_class = UsageError(f"Unknown class {name!r}. {where}")
        return not self.missing_class


def _full_name(name: str, settings: Settings) -> str:
    known = classes_in(settings, "weka.")
    ending = "." + name.removeprefix(".")
    matches = [name] if name in known else [each for each in known if each.endswith(ending)]
    if len(matches) > 1:
        matches = _likeliest(matches, settings)
    if len(matches) > 1:
        raise UsageError(f"The class {name!r} could be {' or '.join(matches)}.")
    if not matches:
        raise unknown_scheme("class", name)
    return matches[0]


def _likeliest(names: list[str], settings: Settings) -> list[str]:
    """NaiveBayes is also a search of BayesNet's, and LinearRegression a helper: neither runs."""
    runnable = [name for name in names if _MAIN in (_class_file(name, [settings.weka()]) or _MAIN)]
    outside_core = [name for name in runnable if not name.startswith(("weka.core.", "weka.gui."))]
    return outside_core or runnable or names


def _class_file(name: str, jars: Iterable[Path]) -> bytes | None:
    for jar in jars:
        with zipfile.ZipFile(jar) as archive, contextlib.suppress(KeyError):
            return archive.read(name.replace(".", "/") + ".class")
    return None
