"""Finding git and Java."""

import os
import sys

import pytest

from wekacs.base.shell import installed_program


@pytest.mark.parametrize(("platform", "file"), [("linux", "git"), ("win32", "git.exe")])
def test_a_program_in_the_current_folder_is_never_taken(platform, file, tmp_path, monkeypatch):
    (installed := tmp_path / "installed").mkdir()
    for path in (tmp_path / file, tmp_path / "git.bat", installed / "git.bat", installed / file):
        path.touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", str(installed)]))
    monkeypatch.setattr(sys, "platform", platform)
    assert installed_program("git") == installed / file
    (installed / file).unlink()
    assert installed_program("git") is None
