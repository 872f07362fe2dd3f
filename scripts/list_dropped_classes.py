"""List the schemes that an older Weka has and the bundled one lacks, from the real jars.

    python scripts/list_dropped_classes.py

The jars are fetched unless the folder that WEKACS_JARS names holds them.
"""

import os
import subprocess
import sys

from wekacs.bridge.install.missing_classes import DROPPED
from wekacs.bridge.install.packages import classes_of
from wekacs.bridge.install.versions import BUNDLED, LAST_OF_LINE, jar_of

LISTING = """
from wekacs.bridge.families import FAMILIES
from wekacs.bridge.schemes import members
print(*(name for family in FAMILIES for name in members(family)))
"""


def schemes_of(version: str) -> list[str]:
    settings = {"WEKACS_WEKA": version, "WEKACS_WEKA_JAR": "", "WEKACS_PACKAGES": "false"}
    command = [sys.executable, "-c", LISTING]
    listed = subprocess.check_output(command, env=os.environ | settings, text=True).split()
    return sorted(set(listed) & set(classes_of(jar_of(version))))


def table() -> str:
    kept = set(classes_of(jar_of(BUNDLED)))
    older = [version for version in LAST_OF_LINE.values() if version != BUNDLED]
    last = {name: version for version in older for name in schemes_of(version) if name not in kept}
    return "".join(f"{name}\t{at}\n" for name, at in [("class", "weka"), *sorted(last.items())])


if __name__ == "__main__":
    DROPPED.write_text(table(), encoding="utf-8", newline="\n")
