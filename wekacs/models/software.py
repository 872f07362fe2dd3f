"""The software that trained a model, and whether its packages are still the same."""

from typing import Any, Protocol

import wekacs
from wekacs.base.errors import SetupWarning, warn
from wekacs.bridge.jvm import java_version, packages_named_in, start, weka_version


class Keyed(Protocol):
    """What trains a model. Its key names each Weka class that it uses."""

    @property
    def key(self) -> str: ...


def software_of(*trainers: Keyed) -> dict[str, Any]:
    """The versions for a model's provenance, with those of any packages that were used."""
    versions = {"wekacs": wekacs.__version__, "weka": weka_version(), "java": java_version()}
    packages = packages_named_in(each.key for each in trainers)
    return {**versions, **({"packages": packages} if packages else {})}


def check_same_packages(provenance: dict[str, Any], name: str) -> None:
    """Java reports a class that is absent, but reads a model into another build without a word."""
    for package, build in provenance.get("packages", {}).items():
        for there in start().usable_packages:
            if there.name == package and there.build != build:
                warn(
                    SetupWarning,
                    f"{name} was trained with the package {package} {build}, and {there.build} is "
                    "installed. Its predictions may differ.",
                )
