"""Arguments as the shells of Windows hand them over: with their patterns unexpanded."""

import os
import sys
import types
from typing import Annotated

import pytest
import typer

from wekacs.cli import command, main


@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_only_a_list_of_files_is_expanded(platform, tmp_path, monkeypatch):
    seen, app = [], typer.Typer()

    @app.command(cls=command.Command)
    def take(data: list[str], paths: Annotated[str, typer.Option()]):
        seen.extend([data, paths])

    for name in ("b.csv", "a.csv", "main.c", "v1.arff", "v[1].arff"):
        (tmp_path / name).touch()
    typed = ["*.csv", "v[1].arff", "kc1", "~/x"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(main, "app", app)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(sys, "argv", ["wekacs", *typed, "--paths", "*.c"])
    monkeypatch.setattr(command, "sys", types.SimpleNamespace(platform=platform, argv=sys.argv))
    if platform == "win32":
        monkeypatch.setattr(typer.core, "os", types.SimpleNamespace(**vars(os) | {"name": "nt"}))
        typed = ["a.csv", "b.csv", "v[1].arff", "kc1", os.path.expanduser("~/x")]  # noqa: PTH111
    assert main._run() == 0
    assert seen == [typed, "*.c"]
