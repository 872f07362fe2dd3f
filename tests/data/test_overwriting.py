"""Telling an output from an input."""

import os
from pathlib import Path

import pytest

import wekacs
from wekacs.data.overwriting import refuse_overwriting


def test_on_a_drive_that_numbers_no_file(tmp_path, monkeypatch):
    for name in ("in.csv", "out.csv"):
        (tmp_path / name).touch()
    (tmp_path / "link.csv").symlink_to("in.csv")
    real = Path.stat

    def unnumbered(path, **options):
        mode, _, *rest = real(path, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", unnumbered)
    refuse_overwriting([tmp_path / "in.csv"], [tmp_path / "out.csv"])
    for name in ("in.csv", "link.csv"):
        with pytest.raises(wekacs.UsageError, match="already an input"):
            refuse_overwriting([tmp_path / "in.csv"], [tmp_path / name])
