"""The `python` and `sh` blocks of a page of the manual, and running them as a reader would."""

import re

from tests.support import ROOT, python

_RUNNER = """
import subprocess
names = {"__name__": "__main__"}
for language, code in %r:
    print(code, flush=True)
    if language == "python":
        exec(code, names)
    else:
        subprocess.run(["sh", "-ec", code], check=True)
"""


def pages(root=ROOT):
    return [root / "README.md", *sorted((root / "docs").glob("*.md"))]


def examples(page):
    text = page.read_text("utf-8")
    return re.findall(r"^```(python|sh)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def assert_they_run(blocks, folder):
    done = python(_RUNNER % (blocks,), cwd=folder, env={"WEKA_HOME": folder / "wekafiles"})
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-3000:]
