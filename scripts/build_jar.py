"""Build wekacs/bridge/wekacs.jar from java/. Needs Maven and JDK 17 or later.

The build checks the format, treats warnings as errors and runs the Java tests. Arguments go to
Maven: `python scripts/build_jar.py -DskipTests`.

Users have no JDK, so the jar is committed. Its manifest holds a hash of the sources, by which a
test notices a stale one.
"""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "java"
JAR = ROOT / "wekacs" / "bridge" / "wekacs.jar"


def sources_hash(project: Path = PROJECT) -> str:
    """A hash of what goes into the jar, whatever the checkout's line ends and path separator."""
    files = [project / "pom.xml", *(project / "src" / "main").rglob("*.java")]
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(project).as_posix() for file in files):
        text = (project / name).read_bytes().replace(b"\r\n", b"\n")
        digest.update(b"%s\0%s\0" % (name.encode(), text))
    # Short enough for one line of a manifest.
    return digest.hexdigest()[:32]


def main() -> int:
    maven = shutil.which("mvn")
    if maven is None:
        print("Building the jar needs Maven: mvn is not on PATH.", file=sys.stderr)
        return 2
    stamp = f"-Dsources.hash={sources_hash()}"
    command = [maven, "--batch-mode", "--no-transfer-progress", stamp, *sys.argv[1:]]
    status = subprocess.run([*command, "clean", "package"], cwd=PROJECT, check=False).returncode
    if status == 0:
        # A rename, so that a running JVM keeps the jar that it opened.
        (PROJECT / "target" / "wekacs.jar").replace(JAR)
        print(f"Wrote {JAR.relative_to(ROOT)}")
    return status


if __name__ == "__main__":
    sys.exit(main())
