"""Whole processes on KC1: wekacs's commands in turns with Weka's command line doing the same.

Run: python scripts/bench_startup.py [--data KC1.arff] [--repeats 5]

Weka runs on the same Java, as it comes. A first round is not timed: it fills the caches.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

import wekacs
from wekacs.bridge.install.settings import Settings

TARGET, AIM = 2.5, 1.5
J48, FOREST = "weka.classifiers.trees.J48", "weka.classifiers.trees.RandomForest"
# Each is the arguments of wekacs, and of Weka. -v leaves out Weka's scores on the training rows.
WORK = {
    "train, J48": ("train kc1.arff --out tree", f"{J48} -t kc1.arff -no-cv -v -d tree.model"),
    "train, forest": (
        "train kc1.arff --learner rf100 --out forest",
        f"{FOREST} -t kc1.arff -no-cv -v -d forest.model",
    ),
    "evaluate, J48": ("evaluate kc1.arff", f"{J48} -t kc1.arff -v"),
    "predict, J48": ("predict tree kc1.arff", f"{J48} -l tree.model -T kc1.arff -p 0"),
    "--help": ("--help", f"{J48} -h"),
}


def seconds(command: list[str], folder: str) -> tuple[float, float]:
    """By the clock, and of processor time, which Windows does not report."""
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    clock, after = time.perf_counter() - start, os.times()
    # Weka exits with 0 even when it fails.
    if done.returncode or ("Weka exception" in done.stderr and "-h" not in command):
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    used = after.children_user + after.children_system
    return clock, used - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="kc1", help="a file or a catalogue name")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    programs = [sys.executable, "-m", "wekacs"], Settings.from_environment().java_command()
    print(f"Medians of {given.repeats}, in seconds. For train: target {TARGET}x, aim {AIM}x.")
    print(f"{'':14}{'By the clock':>24}{'Processor time':>24}")
    print(f"{'':14}" + f"{'wekacs':>10}{'Weka':>7}{'ratio':>7}" * 2)
    with tempfile.TemporaryDirectory() as folder:
        wekacs.write(wekacs.read(given.data), f"{folder}/kc1.arff")
        # Java's archive of classes is made at the second start.
        seconds([*programs[0], "schemes", "J48"], folder)
        for name, lines in WORK.items():
            pair = [[*start, *line.split()] for start, line in zip(programs, lines, strict=True)]
            rounds = [[seconds(each, folder) for each in pair] for _ in range(given.repeats + 1)]
            row = f"{name:14}"
            for kind in (0, 1):
                ours, wekas = (
                    statistics.median(each[side][kind] for each in rounds[1:]) for side in (0, 1)
                )
                row += f"{ours:10.2f}{wekas:7.2f}{ours / wekas if wekas else float('nan'):6.1f}x"
            print(row, flush=True)


if __name__ == "__main__":
    main()
