"""Weka's releases: their names, their jars, and the libraries that those need."""

import functools
import importlib.util
import re
import zipfile
from pathlib import Path

import platformdirs

from wekacs.base.errors import JavaError, UsageError
from wekacs.base.files import replacing
from wekacs.base.option_names import weka_option
from wekacs.bridge.install import maven
from wekacs.bridge.install.packages import properties

BUNDLED = "3.9.7"
LAST_OF_LINE = {"3.6": "3.6.14", "3.7": "3.7.13", "3.8": "3.8.7", "3.9": BUNDLED}

# The releases that the tests run. Any other is checked by the repository's own checksum.
_SHA256 = {
    "3.6.14": "3d5655755da257ab93f6254f887129da23d8068ec1efda7d6b9da9ee84af4e2a",
    "3.7.10": "e1df7bcdde6acda4a1bf980015470dd1bf49a1b1e0a3eefd1a92e0d4b5669889",
    "3.7.13": "41ac002540c42e9d519f904ef13fb0f12e2b5313cdc31aa7e06de458176c88eb",
    "3.8.6": "932ea2f342b58fe45736389e9c426d5b5955e610d1f5f6485117f532068915e9",
    "3.8.7": "af190b26a22051aeafc0483772faebf4b378d0ebda7b338feb3c34206b812b24",
}
# Weka 3.7 cannot read its own properties without this, and Maven's jars leave it out.
_PACKAGE_MANAGER = maven.Artifact(
    "org.pentaho.pentaho-commons", "pentaho-package-manager", "1.0.11"
)
_PACKAGE_MANAGER_SHA256 = "96233a8ba685e42edd14837deee8d8f326448850863eac0ebc8c03a2ad24ba42"
_LINES = ", ".join(f"{line}.x" for line in LAST_OF_LINE)


def line_of(version: str) -> str:
    return ".".join(version.split(".")[:2])


def release_named(name: str) -> str:
    """The release that a user means: "3.6.14" by that, by "3-6-14" and by its line "3.6"."""
    version = re.sub(r"^(weka)?[ -]?v?", "", name.strip().lower()).replace("-", ".")
    version = LAST_OF_LINE.get(version.removesuffix(".x"), version)
    if not re.fullmatch(r"\d\.\d\.\d+", version) or line_of(version) not in LAST_OF_LINE:
        hint = (
            f" A jar is named with {weka_option('weka_jar')}."
            if name.lower().endswith(".jar")
            else ""
        )
        raise UsageError(
            f"{name!r} is not a supported version of Weka. Use one of {_LINES}, such as 3.6.14, or "
            f"a line such as 3.8 for its last release.{hint}"
        )
    return version


def jar_of(version: str) -> Path:
    """The jar of this release or line, fetched unless it is cached, with what it needs to run."""
    version = release_named(version)
    if version == BUNDLED:
        return wrapper_jars() / "weka.jar"
    try:
        jar = maven.fetch(_artifact(version), _SHA256.get(version))
    except maven.NotInRepositoryError as error:
        line = line_of(version)
        raise UsageError(
            f"The Maven repository has no Weka {version}. The last known release of {line} is "
            f"{LAST_OF_LINE[line]}, and {weka_option('weka_jar')} names a jar of your own. {error}"
        ) from None
    if not _holds(jar, version):
        raise UsageError(
            f"{jar} is damaged, or is not Weka {version}. Delete it, and it will be fetched again."
        )
    _package_manager_for(jar)
    return jar


def at_hand() -> list[str]:
    """The cached releases, oldest first. The bundled one is not among them."""
    jars = maven.cache_folder().glob("weka-*.jar")
    named = {jar.stem.rpartition("-")[2] for jar in jars}
    found = [
        version
        for version in named - {BUNDLED}
        if re.fullmatch(r"\d\.\d\.\d+", version) and _holds(_artifact(version).cached, version)
    ]
    return sorted(found, key=lambda version: [int(part) for part in version.split(".")])


def version_in(jar: Path) -> str:
    """The version of a jar, read without starting Java."""
    return _version_in(jar, jar.is_file() and jar.stat().st_mtime_ns)


@functools.cache
def _version_in(jar: Path, _changed: int) -> str:
    try:
        with zipfile.ZipFile(jar) as archive:
            archive.getinfo("weka/core/Instances.class")
            text = archive.read("weka/core/version.txt").decode(errors="replace")
            # Some of Maven's jars call themselves the next snapshot: 3.8.7 says 3-8-8-snapshot.
            for name in ("weka-stable", "weka-dev"):
                text = (published_as(archive, name) or ("", text))[1]
    except (zipfile.BadZipFile, KeyError):
        raise UsageError(f"{jar} is not a Weka jar.") from None
    except OSError as error:
        raise UsageError(f"Cannot read the Weka jar {jar}: {error.strerror}.") from None
    version = re.sub(r"(?<=\d)-(?=\d)", ".", text.strip())
    if line_of(version) not in LAST_OF_LINE:
        raise UsageError(f"{jar} is Weka {version}, which is not supported. Use one of {_LINES}.")
    return version


def published_as(archive: zipfile.ZipFile, name: str = "[^/]+") -> tuple[str, str] | None:
    """The name and version that Maven wrote into a jar of Weka's group, if it did."""
    pattern = re.compile(f"META-INF/maven/{maven.WEKA_GROUP}/({name})/pom.properties")
    for path in archive.namelist():
        if found := pattern.fullmatch(path):
            version = properties(archive.read(path), path).get("version")
            return (found[1], version) if version else None
    return None


def libraries_lacking(weka: Path) -> list[Path]:
    """Maven's Weka jars leave out the libraries that the bundled one holds, so lend them those.

    The bundled jar itself must stay off the class path: it would fill gaps with newer Weka classes.
    """
    if _has(weka, "org/bounce/"):
        return []
    bundled = wrapper_jars() / "weka.jar"
    libraries = platformdirs.user_cache_path("wekacs") / f"libraries-{bundled.stat().st_size}.jar"
    if not libraries.exists():
        libraries.parent.mkdir(parents=True, exist_ok=True)
        with (
            replacing(libraries) as draft,
            zipfile.ZipFile(bundled) as source,
            zipfile.ZipFile(draft, "w") as copy,
        ):
            for name in source.namelist():
                if "/" in name and not name.startswith(("weka/", "META-INF/")):
                    copy.writestr(name, source.read(name))
    return [libraries, *_package_manager_for(weka)]


def wrapper_jars() -> Path:
    wrapper = importlib.util.find_spec("weka")
    if wrapper is None or wrapper.origin is None:
        raise JavaError("python-weka-wrapper3 is not installed. Install wekacs again.")
    return Path(wrapper.origin).with_name("lib")


def _package_manager_for(weka: Path) -> list[Path]:
    if line_of(version_in(weka)) != "3.7" or _has(weka, "org/pentaho/"):
        return []
    return [maven.fetch(_PACKAGE_MANAGER, _PACKAGE_MANAGER_SHA256)]


def _artifact(version: str) -> maven.Artifact:
    name = "weka-stable" if line_of(version) in ("3.6", "3.8") else "weka-dev"
    return maven.Artifact(maven.WEKA_GROUP, name, version)


def _holds(jar: Path, version: str) -> bool:
    try:
        return version_in(jar) == version
    except UsageError:
        return False


def _has(jar: Path, folder: str) -> bool:
    with zipfile.ZipFile(jar) as archive:
        return any(name.startswith(folder) for name in archive.namelist())
