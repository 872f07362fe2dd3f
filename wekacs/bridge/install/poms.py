"""What Maven knows of a package: its versions, and the packages and libraries that it needs."""

import functools
import re
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jgo.maven

from wekacs.base.errors import UsageError
from wekacs.bridge.install import maven

_WEKA_ITSELF = ("weka-dev", "weka-stable")
_AT_RUN_TIME = (None, "compile", "runtime")
_RANGES = {">=": "[{},)", ">": "({},)", "<=": "(,{}]", "<": "(,{})", "=": "[{}]"}


def meets(version: str, bound: str) -> bool:
    """`bound` is Weka's, such as ">=1.0.2|=0.9", or Maven's, such as "[1.0.2,)"."""
    if bound.startswith(("[", "(")):
        return jgo.maven.version_in_range(version, bound)
    choices = re.findall(r"([<>]?=?)([\w.-]+)", bound)
    return not choices or any(meets(version, _RANGES[op or "="].format(at)) for op, at in choices)


def newest(group: str, name: str, bound: str = "") -> str:
    """The newest release that meets `bound`. With no network, the newest that is cached."""
    folder = "/".join([*group.split("."), name])
    try:
        listed = _parsed(maven.read(f"{folder}/maven-metadata.xml"), f"The list of {name}")
        versions = [each.text or "" for each in listed.iterfind(".//{*}versions/{*}version")]
    except maven.FetchError as error:
        cached = maven.cache_folder().glob(f"{name}-[0-9]*.jar")
        versions = [jar.stem.removeprefix(f"{name}-") for jar in cached]
        if not any(meets(version, bound) for version in versions):
            raise maven.FetchError(
                f"Could not fetch {name}: {error.reason}. Download the newest {name}-VERSION.jar "
                f"from {maven.address(folder)}/ and save it in {maven.cache_folder()} "
                "(WEKACS_JARS names the folder, and WEKACS_MAVEN another repository)."
            ) from None
    fitting = [each for each in versions if "SNAPSHOT" not in each and meets(each, bound)]
    if not fitting:
        raise maven.NotInRepositoryError(f"The Maven repository has no {name} {bound}.")
    return max(fitting, key=functools.cmp_to_key(jgo.maven.compare_versions))


def needs_of(jar: Path, name: str, version: str) -> tuple[list[tuple[str, str]], list[Path]]:
    """The other packages that a package's jar needs, each with its bound, and its libraries."""
    packages: dict[str, str] = {}
    libraries: dict[tuple[str, str, str], Path] = {}
    waiting = [(_pom_of(jar, name, version), frozenset[tuple[str, str]]())]
    # Breadth first, so that the nearest version wins, as in Maven.
    for pom, excluded in waiting:
        for need in _dependencies(pom):
            group, artifact, wanted = need.groupId, need.artifactId, need.artifact.component.version
            if excluded & {(group, artifact), (group, "*"), ("*", "*")}:
                continue
            if group == maven.WEKA_GROUP:
                packages.setdefault(artifact, _as_wekas_bound(wanted))
            elif (group, artifact, need.classifier) not in libraries:
                exact = newest(group, artifact, wanted) if wanted[0] in "[(" else wanted
                library = maven.Artifact(group, artifact, exact, need.type, need.classifier)
                libraries[group, artifact, need.classifier] = maven.fetch(library)
                its_pom = maven.fetch(maven.Artifact(group, artifact, exact, "pom")).read_bytes()
                more = {(each.groupId, each.artifactId) for each in need.exclusions}
                waiting.append((its_pom, excluded | more))
    return list(packages.items()), [path for path in libraries.values() if path.suffix == ".jar"]


def _pom_of(jar: Path, name: str, version: str) -> bytes:
    """The copy inside the jar, so that a package that needs nothing installs with no network."""
    with zipfile.ZipFile(jar) as archive:
        inside = f"META-INF/maven/{maven.WEKA_GROUP}/{name}/pom.xml"
        if inside in archive.namelist():
            return archive.read(inside)
    return maven.fetch(maven.Artifact(maven.WEKA_GROUP, name, version, "pom")).read_bytes()


def _dependencies(pom: bytes) -> list[Any]:
    project = _parsed(pom, "A POM")
    declared = [
        (each.findtext("{*}artifactId"), each.findtext("{*}scope"))
        for each in project.iterfind("{*}dependencies/{*}dependency")
    ]
    # Weka's packages inherit no dependency, so a parent is fetched only to complete one.
    if project.findtext("{*}groupId") == maven.WEKA_GROUP and not any(
        _is_needed(*each) for each in declared
    ):
        return []
    # Nothing is ever in this local repository, so every file comes through our resolver.
    unused = maven.cache_folder() / "unused"
    context = jgo.maven.MavenContext(_Resolver(), unused, local_repos=[], remote_repos={})
    text = ElementTree.tostring(project, encoding="unicode")
    try:
        needs = jgo.maven.Model(jgo.maven.POM(text), context).deps.values()
    except UsageError:
        raise
    except (ValueError, ElementTree.ParseError) as error:
        name = project.findtext("{*}artifactId")
        raise UsageError(f"Cannot tell what {name} needs: {error}. Install its zip.") from None
    return [each for each in needs if _is_needed(each.artifactId, each.scope) and not each.optional]


def _is_needed(name: str | None, scope: str | None) -> bool:
    return name not in _WEKA_ITSELF and scope in _AT_RUN_TIME


def _as_wekas_bound(wanted: str) -> str:
    least = re.match(r"[\[(]?([\w.-]*)", wanted)
    return f">={least[1] if least and least[1] else '0.0.0'}"


def _parsed(xml: bytes, what: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(xml)
    except ElementTree.ParseError:
        raise maven.FetchError(f"{what} is not XML.", "the answer is not Maven's XML") from None


class _Resolver(jgo.maven.PythonResolver):
    def download(self, artifact: jgo.maven.Artifact) -> Path:
        coordinates = (artifact.groupId, artifact.artifactId, artifact.version, artifact.packaging)
        return maven.fetch(maven.Artifact(*coordinates))
