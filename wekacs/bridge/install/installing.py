"""Installing and removing packages: all that was asked for, or nothing."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import filelock

from wekacs.base.errors import SetupWarning, UsageError, unknown_name, warn
from wekacs.bridge.families import SCHEME_PACKAGES
from wekacs.bridge.install import versions
from wekacs.bridge.install.package_sources import by_name, unpack
from wekacs.bridge.install.packages import Package, classes_of, installed
from wekacs.bridge.install.poms import meets


def install(sources: Sequence[str], home: Path) -> list[Package]:
    """Install these, and the packages that they need. Each replaces another version of itself."""
    with _changing(home) as scratch:
        there = {each.name.casefold(): each for each in installed(home)}
        staged = [unpack(source, scratch / f"new-{at}") for at, source in enumerate(sources)]
        for package in staged:
            for name, bound in package.needs:
                have = _by_name(staged).get(name.casefold())
                if have and not meets(have.version, bound):
                    raise UsageError(f"{package.name} needs {name} {bound}, not {have.version}.")
                have = have or there.get(name.casefold())
                if not (have and meets(have.version, bound)):
                    staged.append(_needed(package, name, bound, scratch / f"new-{len(staged)}"))
        new = _by_name(staged)
        staying = [each for key, each in there.items() if key not in new]
        _check_still_served(new, staying)
        _check_no_class_twice(list(new.values()), staying)
        old = [there[name] for name in new if name in there]
        moves = [(each.folder, scratch / f"old-{at}") for at, each in enumerate(old)]
        _move(moves + [(each.folder, home / "packages" / each.name) for each in new.values()])
    return [Package.read(home / "packages" / each.name) for each in new.values()]


def remove(names: Sequence[str], home: Path) -> list[Package]:
    there = _by_name(installed(home))
    for name in names:
        if not there:
            raise UsageError(f"{name} is not installed: {home} holds no package.")
        if name.casefold() not in there:
            raise unknown_name("installed package", name, [each.name for each in there.values()])
    going = _by_name([there[name.casefold()] for name in names])
    for key, package in there.items():
        if key not in going and (needed := [n for n, _ in package.needs if n.casefold() in going]):
            raise UsageError(f"{package.name} needs {needed[0]}. Remove both, or neither.")
    with _changing(home) as scratch:
        _move([(each.folder, scratch / f"old-{at}") for at, each in enumerate(going.values())])
    return list(going.values())


def _needed(package: Package, name: str, bound: str, folder: Path) -> Package:
    try:
        return by_name(name, bound, folder)
    except UsageError as error:
        raise UsageError(f"{package.name} needs the package {name}. {error}") from None


def _check_still_served(new: dict[str, Package], staying: Sequence[Package]) -> None:
    for package in staying:
        for name, bound in package.needs:
            if (given := new.get(name.casefold())) and not meets(given.version, bound):
                raise UsageError(
                    f"{package.name} needs {name} {bound}, not {given.version}. Remove it first."
                )


def _check_no_class_twice(new: Sequence[Package], staying: Sequence[Package]) -> None:
    """Java would run the first one on the class path, whichever the user meant."""
    bundled = classes_of(versions.jar_of(versions.BUNDLED))
    for at, package in enumerate(new):
        schemes = {name for name in package.classes if name.startswith(SCHEME_PACKAGES)}
        for other in (*staying, *new[:at]):
            if shared := schemes.intersection(other.classes):
                raise UsageError(
                    f"Both {package.name} and {other.name} hold {min(shared)}, and only one of "
                    f"them could run. Remove {other.name} first, or leave it out."
                )
        # No error, since an older Weka may lack the class.
        if shared := schemes.intersection(bundled):
            warn(
                SetupWarning,
                f"Weka {versions.BUNDLED} runs its own {min(shared)}, not that of {package.name}.",
            )


def _by_name(packages: Sequence[Package]) -> dict[str, Package]:
    # Without regard to case, as on the file systems of Windows and macOS.
    return {package.name.casefold(): package for package in packages}


@contextlib.contextmanager
def _changing(home: Path) -> Iterator[Path]:
    """One process at a time. Gives a folder on the same disk, from which a move is one step."""
    (home / "packages").mkdir(parents=True, exist_ok=True)
    with (
        filelock.FileLock(home / ".wekacs-lock"),
        tempfile.TemporaryDirectory(prefix=".wekacs-", dir=home) as scratch,
    ):
        yield Path(scratch)
        # Weka would go on believing its own list of what is installed.
        (home / "packages" / "installedPackageCache.ser").unlink(missing_ok=True)


def _move(moves: Sequence[tuple[Path, Path]]) -> None:
    with contextlib.ExitStack() as undoing:
        for source, target in moves:
            if target.exists():
                raise UsageError(f"{target} is in the way, and is not that package. Move it.")
            source.rename(target)
            undoing.callback(target.rename, source)
        undoing.pop_all()
