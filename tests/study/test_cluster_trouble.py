"""What a study says when its Dask cluster has no fit worker, or loses its scheduler."""

import contextlib
import signal
import sys

import pytest

import wekacs
from tests.cluster import scheduler_process, workers
from tests.study.processes import ARGUMENTS, running, stored_cells, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@contextlib.contextmanager
def study_on(address, folder):
    """The process of a long study, and a function that gives what it has said so far."""
    log = folder / "said.txt"
    command = ["wekacs", "compare", *ARGUMENTS, "--runs", 100, "--scheduler", address]
    with log.open("w") as file, running(*command, "--out", folder, stderr=file) as process:
        yield process, log.read_text


def assert_one_message(process, said, address):
    assert process.wait(timeout=300) == 2
    *notes, last = said().splitlines()
    assert last.startswith(f"Error: Lost the Dask scheduler at {address}.")
    assert [line for line in notes if "Traceback" in line or "distributed" in line] == []


def test_it_says_that_it_waits_and_then_that_the_scheduler_was_killed(tmp_path):
    with (
        scheduler_process(tmp_path) as (address, scheduler),
        study_on(address, tmp_path) as (study, said),
    ):
        wait_until(lambda: "no worker yet. Waiting" in said(), study)
        with workers(address, tmp_path, {}):
            wait_until(lambda: stored_cells(tmp_path), study)
        wait_until(lambda: "No Dask worker is left. Waiting" in said(), study)
        scheduler.kill()
        assert_one_message(study, said, address)
    assert said().count("Waiting") == 2


def test_a_scheduler_that_is_shut_down_before_any_worker_comes(tmp_path):
    with (
        scheduler_process(tmp_path) as (address, scheduler),
        study_on(address, tmp_path) as (study, said),
    ):
        wait_until(lambda: "Waiting" in said(), study)
        scheduler.send_signal(signal.SIGTERM)
        assert_one_message(study, said, address)


def test_a_worker_of_another_version_is_refused(tmp_path):
    (tmp_path / "older.py").write_text("import wekacs\nwekacs.__version__ = '0.1.0'\n")
    older = {"DASK_DISTRIBUTED__WORKER__PRELOAD": repr([str(tmp_path / "older.py")])}
    with (
        scheduler_process(tmp_path) as (address, _),
        workers(address, tmp_path, older),
        study_on(address, tmp_path) as (study, said),
    ):
        assert study.wait(timeout=300) == 2
    assert "has wekacs 0.1.0 and" in said()
    assert f"needs wekacs {wekacs.__version__} and" in said()
