"""The zip that Weka's package manager installs: our jar and a description of it."""

import dataclasses
import importlib.metadata
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from wekacs.base.errors import JavaError, UsageError
from wekacs.base.files import replacing
from wekacs.bridge.install.packages import DESCRIPTION, weka_home
from wekacs.bridge.install.settings import OWN_JAR, Settings, locale_for_java

_NAME = "wekacs"
_PROPERTIES = """\
PackageName={name}
Version={version}
Title=Cost-sensitive boosting, undersampling and weighting
Category=Classification, Ensemble learning, Preprocessing
Author=The wekacs project
Maintainer=The wekacs project
License=GPL 3.0 or later
Description=AdaCost, AdaC2, CSB2, cost-ratio undersampling and class-balanced weighting, with \
faster equivalents of J48, RandomForest and RandomTree. The source is in java/ of the wekacs \
project.
Depends=weka (>=3.8.0)
"""


def write_package(path: Path) -> None:
    """Write the package. The same wekacs always writes the same bytes."""
    if path.suffix.lower() != ".zip":
        raise UsageError(f"Weka installs only files whose name ends in .zip, unlike {str(path)!r}.")
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in _contents().items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _contents() -> dict[str, bytes]:
    distribution = importlib.metadata.distribution(_NAME)
    description = _PROPERTIES.format(name=_NAME, version=distribution.version)
    contents = {DESCRIPTION: description.encode(), OWN_JAR.name: OWN_JAR.read_bytes()}
    if licence := distribution.read_text("licenses/LICENSE"):
        contents["LICENSE"] = licence.encode()
    return contents


def install_package() -> Path:
    """Install through Weka's own package manager, offline. Returns the package's folder."""
    home = weka_home()
    (home / "packages").mkdir(parents=True, exist_ok=True)
    # Always the bundled Weka: 3.6 has no package manager, and later ones share one layout.
    bundled = dataclasses.replace(
        Settings.from_environment(), weka_jar="", release="", packages="false"
    )
    manager = ["-Dweka.packageManager.offline=true", "weka.core.WekaPackageManager", "-offline"]
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / f"{_NAME}.zip"
        write_package(archive)
        done = subprocess.run(
            [*bundled.java_command(), *manager, "-install-package", str(archive)],
            env={**os.environ, **locale_for_java(), "WEKA_HOME": str(home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    # The package manager exits with 0 even when it fails, so look at what it left.
    installed = home / "packages" / _NAME
    for name, content in _contents().items():
        if not (installed / name).is_file() or (installed / name).read_bytes() != content:
            raise JavaError(f"Weka could not install into {installed}: {_complaint(done)}")
    return installed


def _complaint(done: subprocess.CompletedProcess[str]) -> str:
    lines = (done.stderr + done.stdout).strip().splitlines()
    thrown = [line.partition("Exception: ")[2] for line in lines if "Exception: " in line]
    return (thrown or lines or ["it gave no reason"])[0]
