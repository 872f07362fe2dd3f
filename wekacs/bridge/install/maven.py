"""Files by their Maven coordinates: fetched once, checked, and kept in one folder."""

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import platformdirs

from wekacs.base.errors import UsageError
from wekacs.base.files import replacing

WEKA_GROUP = "nz.ac.waikato.cms.weka"


class Artifact(NamedTuple):
    group: str
    name: str
    version: str
    extension: str = "jar"
    classifier: str = ""

    @property
    def file_name(self) -> str:
        stem = "-".join(filter(None, [self.name, self.version, self.classifier]))
        return f"{stem}.{self.extension}"

    @property
    def path(self) -> str:
        """Its place in a repository."""
        return "/".join([*self.group.split("."), self.name, self.version, self.file_name])

    @property
    def cached(self) -> Path:
        if not re.fullmatch(r"[\w+][\w.+-]*", self.file_name):
            raise UsageError(f"{self.file_name!r} is not the name of a file that Maven can have.")
        return cache_folder() / self.file_name


class NotInRepositoryError(UsageError):
    """The repository answered, and has no such file."""


class FetchError(UsageError):
    """A file did not arrive whole. `reason` completes "Could not fetch it: ..."."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason or message


def cache_folder() -> Path:
    if folder := os.environ.get("WEKACS_JARS", "").strip():
        return Path(folder).expanduser().absolute()
    return platformdirs.user_cache_path("wekacs") / "jars"


def repository() -> str:
    if chosen := address_in("WEKACS_MAVEN"):
        return chosen
    from jgo.constants import MAVEN_CENTRAL_URL

    return str(MAVEN_CENTRAL_URL)


def address_in(variable: str) -> str:
    """A repository's address from the environment, or "". No error shows a part of it."""
    chosen = os.environ.get(variable, "").strip()
    if chosen and not re.match("(?i)https?://", chosen):
        raise UsageError(f"{variable} must be an http or https address.")
    # Such a password would pass for a host and a path, and be shown and sent as those.
    if re.match(r"\w+://[^/?#\\]*:.*[][/?#\\].*@", chosen) or re.match(
        r"\w+://[^/]*[?#].*@", chosen
    ):
        raise UsageError(
            f"{variable} does not tell where its password ends. In a name or a password, write / "
            "as %2F, # as %23, ? as %3F, \\ as %5C, [ as %5B and ] as %5D. In a path, write @ as "
            "%40."
        )
    return chosen.rstrip("/")


def address(path: str) -> str:
    """The address of a file in the repository, to be shown."""
    return without_password(f"{repository()}/{path}")


def without_password(url: str) -> str:
    return url.replace(_credentials(url), "", 1)


def _credentials(url: str) -> str:
    return "".join(urlsplit(url).netloc.rpartition("@")[:2])


def fetch(artifact: Artifact, sha256: str | None = None) -> Path:
    """The cached file, which is downloaded unless it is there.

    jgo's own download writes in place and only logs a wrong checksum, so it is not used.
    """
    target = artifact.cached
    if target.is_file():
        return target
    try:
        content = _checked(artifact.path, sha256)
    except FetchError as error:
        raise FetchError(
            f"Could not fetch {artifact.file_name}: {error.reason}. Download "
            f"{address(artifact.path)} and save it as {target} (WEKACS_JARS names the folder, and "
            "WEKACS_MAVEN another repository).",
            error.reason,
        ) from None
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as draft:
            draft.write_bytes(content)
    except OSError as error:
        # Windows will not replace the copy that another process has just fetched and opened.
        if not target.is_file():
            raise UsageError(
                f"Cannot write {target}: {error.strerror}. WEKACS_JARS can name another folder."
            ) from None
    return target


def read(path: str) -> bytes:
    """A file of the repository, as it is now."""
    return download(f"{repository()}/{path}")


def download(url: str) -> bytes:
    from wekacs.data.catalogue.transfer import TransferError, content_of

    try:
        return content_of(url)
    except TransferError as error:
        if error.status == 404:
            raise NotInRepositoryError(f"There is no {without_password(url)}.") from None
        raise FetchError(str(error).replace(_credentials(url), "")) from None


def _checked(path: str, sha256: str | None) -> bytes:
    """By the checksum that we know, or else by the one that the repository publishes."""
    content = read(path)
    if sha256:
        right = hashlib.sha256(content).hexdigest() == sha256
    else:
        try:
            published = read(f"{path}.sha1").lower().split()
        except NotInRepositoryError:
            raise FetchError("the repository has no checksum to check it by") from None
        right = hashlib.sha1(content).hexdigest().encode() in published
    if not right:
        raise FetchError("what was downloaded has the wrong checksum")
    return content
