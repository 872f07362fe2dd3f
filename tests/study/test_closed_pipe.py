"""`wekacs compare | head` leaves no earlier report beside its results."""

import os
import subprocess
import sys

import wekacs
from tests.made_up import write_arff


def test_the_files_are_written_before_the_summary(tmp_path):
    data, out = write_arff(tmp_path / "data.arff", rows=60), tmp_path / "out"
    wekacs.compare(data, techniques="none,rus", cost_ratios=5, runs=1, folds=2, out=out)
    options = ["--techniques", "threshold", "--cost-ratios", "5", "--runs", "1", "--folds", "2"]
    reading, writing = os.pipe()
    os.close(reading)
    line = [sys.executable, "-m", "wekacs", "compare", data, *options, "--out", out]
    done = subprocess.run(line, stdout=writing, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writing)
    assert "Traceback" not in done.stderr
    for name in ("folds.csv", "report.html", "experiment.arff"):
        assert "threshold" in (out / name).read_text("utf-8")
    assert "rus" not in (out / "tables" / "ranking.csv").read_text("utf-8")
