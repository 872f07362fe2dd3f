"""The KC1 grid under this checkout and under an earlier commit, in turns, with the same results."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pandas as pd
from bench_studies import GRID

ROOT = Path(__file__).absolute().parent.parent


def unpacked(commit: str, folder: Path) -> Path:
    archive = folder / "earlier.zip"
    subprocess.run(["git", "archive", "-o", archive, commit, "wekacs"], cwd=ROOT, check=True)
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder / "earlier")
    return folder / "earlier"


def grid(source: Path) -> tuple[float, pd.DataFrame]:
    """The seconds of one whole command on one thread, and its folds."""
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in GRID.items()]
    environment = {**os.environ, "PYTHONPATH": str(source)}
    subprocess.run([sys.executable, "-m", "compileall", "-q", source / "wekacs"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "wekacs", "compare", "kc1", *flags, "--runs=1", "--jobs=1"],
            cwd=folder,
            env=environment,
            capture_output=True,
            check=True,
        )
        seconds = time.perf_counter() - started
        folds = pd.read_csv(Path(folder, "results", "folds.csv"))
    # Where that was the default, the name leaves it out.
    return seconds, folds.assign(technique=folds["technique"].str.removesuffix("+uniform-start"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--turns", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        earlier = unpacked(options.commit, Path(folder))
        turns = [(grid(earlier), grid(ROOT)) for _ in range(options.turns)]
    for (before, old), (now, new) in turns:
        pd.testing.assert_frame_equal(new[old.columns], old, check_exact=True)
        print(f"{options.commit}: {before:.1f} s, now: {now:.1f} s ({now / before:.2f}x)")


if __name__ == "__main__":
    main()
