"""What pip installs does the main job, in another folder, on a machine without Java."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support import ROOT, missing, run


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(folder):
    # By way of the source distribution, as `python -m build` does by default.
    succeed(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT)
    return next((folder / "dist").glob("*.whl"))


def git_address(_):
    if not shutil.which("git") or not (ROOT / ".git").exists():
        missing("needs git and a clone")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_address])
def test_installed_copy_runs_compare(tmp_path, source):
    home = tmp_path / "venv"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    scripts = Path(paths["scripts"])
    pip = [sys.executable, "-m", "pip", "--python", home, "install", "--quiet", "--no-compile"]
    if source is wheel:
        # With only what the wheel declares, so that a missing dependency shows.
        succeed(*pip, source(tmp_path))
    else:
        succeed(*pip, "--no-deps", source(tmp_path))
        (Path(paths["purelib"]) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    bare = {name: value for name, value in os.environ.items() if name in ("HOME", "SYSTEMROOT")}
    done = subprocess.run(
        [scripts / "wekacs", "compare", "django-4.2", "--runs", "1", "--folds", "2"],
        cwd=tmp_path,
        env={**bare, "PATH": str(scripts)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert "inspect everything" in done.stdout
    assert (tmp_path / "results" / "folds.csv").read_text().count("\ndjango-4.2,") == 9 * 3 * 2
    assert (tmp_path / "results" / "report.html").exists()
