"""A program or a shell line that follows a release's manual still means the same."""

import copy

import pytest

import wekacs
from tests.released import interface
from tests.released.support import FROZEN, RELEASES, command, differences, frozen

NAMES, COMMANDS = (
    {
        (release, name): described
        for release in RELEASES
        for name, described in frozen(release, "interface")[part].items()
    }
    for part in ("names", "commands")
)
# CHANGELOG.md has the argument that gives the old result.
CHANGED_DEFAULTS = {"wekacs.AdaC2": "start", "wekacs.CSB2": "start", "wekacs.save_model": "format"}


@pytest.fixture(scope="module")
def names():
    return interface.public_names()


@pytest.fixture(scope="module")
def commands():
    return interface.commands()


@pytest.mark.parametrize(("release", "name"), NAMES)
def test_a_public_name_takes_what_it_took(release, name, names):
    found = interface.breaks(NAMES[release, name], names.get(name))
    changed = CHANGED_DEFAULTS.get(name)
    assert found == ([f"changed the default of {changed}"] if changed else [])


@pytest.mark.parametrize(("release", "line"), COMMANDS)
def test_a_command_takes_what_it_took(release, line, commands):
    assert interface.command_breaks(COMMANDS[release, line], commands.get(line)) == []


def test_the_defaults_that_no_signature_shows(tmp_path):
    (tmp_path / "train.arff").write_bytes((FROZEN / "data" / "train.arff").read_bytes())
    command("wekacs compare train.arff --technique none --no-report", tmp_path)
    by_function = wekacs.compare(tmp_path / "train.arff", techniques="none")
    for study in (wekacs.open_study(tmp_path / "results"), by_function):
        assert (study.fold_count, study.folds["run"].max()) == (10, 10)
        assert list(study.folds["cost_ratio"].unique()) == [10, 25, 50]
        assert set(study.folds["learner"]) == {"j48"}
        assert study.provenance["seed"] == "1"


@pytest.mark.parametrize(
    ("changed", "why"),
    [
        (lambda a, b=1, new=0, *, c=2, newer=0, **more: 0, []),
        (lambda a=0, b=1, c=2: 0, []),
        (lambda a, *, c=2: 0, ["lost b"]),
        (lambda a, b=1, *, d=2: 0, ["lost c"]),
        (lambda a, new=0, b=1, *, c=2: 0, ["moved b"]),
        (lambda a, *, b=1, c=2: 0, ["made b KEYWORD_ONLY"]),
        (lambda a, b=1, *, c=3: 0, ["changed the default of c"]),
        (lambda a, b=1, *, c=2, new: 0, ["requires new"]),
    ],
)
def test_only_additions_to_a_signature_pass(changed, why):
    old = interface.describe(lambda a, b=1, *, c=2: 0)
    assert interface.breaks(old, interface.describe(changed)) == why


def test_an_argument_that_was_shown_only_by_position_may_be_renamed():
    old = interface.describe(lambda a, /: 0)
    assert interface.breaks(old, interface.describe(lambda b, c=0: 0)) == []
    assert interface.breaks(old, interface.describe(lambda *, a=0: 0)) == ["lost a"]


def test_only_additions_to_a_command_pass():
    old = COMMANDS["52f0edb", "wekacs predict"]
    new = copy.deepcopy(old)
    new["flags"]["--new"] = {**new["flags"]["--out"], "names": ["--new"]}
    assert interface.command_breaks(old, new) == []
    new["arguments"].reverse()
    del new["flags"]["--rules"]
    assert interface.command_breaks(old, new) == ["changed MODEL", "changed DATA", "lost --rules"]


def test_only_additions_to_a_result_pass():
    old = {"a": [0.5, "fp"], "b": None}
    assert differences(old, {**old, "c": 1}) == []
    for new in ({"a": [0.5, "fp"]}, {**old, "a": [0.5]}, {**old, "a": [0.5001, "fp"]}):
        assert len(differences(old, new)) == 1
