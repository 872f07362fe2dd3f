"""How many processes mining starts."""

import os
import sys

import pytest

from wekacs.mining.parallel import Workers


@pytest.mark.skipif(sys.platform != "linux", reason="needs a process's affinity")
def test_only_the_cores_that_may_be_used_count(repo, monkeypatch):
    repo.start("a.py")
    repo.edit(10, "Fix a crash", "a.py")
    repo.finish()
    jobs, run = set(), Workers.run
    monkeypatch.setattr(
        Workers,
        "run",
        lambda self, *rest, **named: jobs.add(self.jobs) or run(self, *rest, **named),
    )
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        repo.mine(jobs=None)
    finally:
        os.sched_setaffinity(0, allowed)
    assert jobs == {1}
