"""A message spells an option as the user would type it."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from wekacs.base.option_names import on_the_command_line, option, set_in_toml


@pytest.mark.parametrize(
    ("given", "python", "shell", "toml"),
    [
        (["target"], "target=", "--target", "the setting target"),
        (["target", "größe"], 'target="größe"', "--target 'größe'", 'target = "größe"'),
        (["keep", 'a "b"'], r'keep="a \"b\""', "--keep 'a \"b\"'", r'keep = "a \"b\""'),
        (["min_per_class", 0], "min_per_class=0", "--min-per-class 0", "min_per_class = 0"),
        (["report", True], "report=True", "--report", "report = true"),
        (["report", False], "report=False", "--no-report", "report = false"),
    ],
)
def test_each_spelling(given, python, shell, toml, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    with on_the_command_line():
        assert option(*given) == shell
        with set_in_toml({given[0]}):
            assert (option(*given), option("seed")) == (toml, "--seed")
    assert option(*given) == python


def test_a_commands_threads_name_flags_too():
    with on_the_command_line(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(option, "engine", "weka").result() == "--engine weka"
