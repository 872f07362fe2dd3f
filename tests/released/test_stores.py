"""Each release's stores open whole, report, resume and grow, and its commands give them again."""

import csv
import platform
import re

import numpy as np
import pandas as pd
import pytest
import sklearn

import wekacs
from tests.released import facts
from tests.released.support import (
    cases,
    command,
    differences,
    frozen,
    unpack,
    unpack_data,
    without,
)
from tests.support import raw_file

STORES = cases("stores")
COMPARISONS = [name for name, case in STORES.items() if " compare " in case["command"]]
PAPERS = {
    "52f0edb/liu2006": ("haberman.arff", "A reproduction of Liu and Zhou", "Quick version."),
    "52f0edb/seliya2011": ("mdp-kc3.arff", "A reproduction of Seliya", "Not the full protocol."),
    "460f229/seliya2011": ("mdp-kc3.arff", "A reproduction of Seliya", "Not the full protocol."),
}
# Later releases' cases say for themselves what their reports mention.
_MENTIONED = ("django-4.2", "metacost")
_VERSIONS = {"python": platform.python_version().rpartition(".")[0], "sklearn": sklearn.__version__}


def copy_of(name, folder):
    """The store, beside the data that its command reads."""
    path = STORES[name]["path"]
    return unpack(path, unpack_data(folder) / path.name)


def run(name, folder, line=None):
    case = STORES[name]
    line = (line or case["command"]).replace("leaky.csv", "leaky.csv --keep was_faulty,change_id")
    line = re.sub(r"--validation next-release\S*", r"\g<0>+windows=any", line)
    line += " --effort-order mixed" * (" compare " in line)
    command(with_the_boosters_of_then(line), folder, case.get("status", 0))


def with_the_boosters_of_then(line):
    if " compare " in line and not re.search(r"--technique|\.toml", line):
        line += " --techniques none,weighting,balanced,threshold,rus,metacost,adacost,adac2,csb2"
    line = re.sub(r",(ada?c2|csb2)(?!\+cost-start)[\w+=-]*", r"\g<0>+uniform-start", line)
    return re.sub(r",(rus|smote)boost[\w+=-]*", r"\g<0>+m1", line)


def as_named_then(text):
    return text.replace("+uniform-start", "").replace("+m1", "")


def needs_the_same_keys(name):
    """The key of a user's method holds its bytecode, and the version of its library."""
    case = STORES[name]
    for each in case.get("keyed_by", ()):
        if (made_with := frozen(case["release"], "made-with")[each]) != _VERSIONS[each]:
            pytest.skip(f"its methods are other ones without {each} {made_with}")


def computed_by(folder):
    """The versions of wekacs whose results the study shows."""
    return set(wekacs.open_study(folder).provenance["wekacs"].split(", "))


def released_versions(name):
    versions = set(STORES[name]["facts"]["provenance"]["wekacs"].split(", "))
    # Or else a result that was computed again would pass for a stored one.
    assert wekacs.__version__ not in versions
    return versions


def rows(folder):
    with (folder / "folds.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(map(as_named_then, file)))


def rows_like(old, folder):
    """The text of folds.csv, without any columns that were added after the old ones."""
    return [row[: len(old[0])] for row in rows(folder)]


@pytest.mark.parametrize("name", STORES)
def test_it_opens_whole(name, tmp_path):
    folder = copy_of(name, tmp_path)
    old = pd.read_csv(folder / "folds.csv")
    (folder / "folds.csv").unlink()
    study = wekacs.open_study(folder)
    found, expected = facts.of_study(study), STORES[name]["facts"]
    # A migration may raise the format.
    expected = {**expected, "provenance": without(expected["provenance"], "format")}
    assert differences(expected, found) == []
    assert study.folder == folder
    pd.testing.assert_frame_equal(
        study.folds.iloc[:, : old.shape[1]], old, check_dtype=False, rtol=1e-12, atol=1e-12
    )


@pytest.mark.parametrize("name", COMPARISONS)
def test_it_gets_a_report(name, tmp_path):
    folder = copy_of(name, tmp_path)
    old = rows(folder)
    (folder / "folds.csv").unlink()
    command(f"wekacs report {folder.name}", tmp_path)
    assert rows_like(old, folder) == old
    page = (folder / "report.html").read_text("utf-8")
    assert [text for text in STORES[name].get("mentioned", _MENTIONED) if text not in page] == []
    assert ("Popt" in page) == any(STORES[name]["facts"]["datasets"]["effort"])
    assert len(wekacs.read(folder / "experiment.arff")) == len(old) - 1


@pytest.mark.parametrize("name", PAPERS)
def test_a_reproduction_gets_its_papers_report(name, tmp_path):
    folder = copy_of(name, tmp_path)
    old = rows(folder)
    (folder / "folds.csv").unlink()
    printed = command(f"wekacs report {folder.name}", tmp_path)
    _, title, notice = PAPERS[name]
    page = (folder / "report.html").read_text("utf-8")
    assert title in page
    assert notice in page
    assert notice in " ".join(printed.split())
    assert rows_like(old, folder) == old
    for table, expected in STORES[name]["tables"].items():
        found = facts.plain(pd.read_csv(folder / table))
        assert differences(without(expected, "claim", "rule"), found, 1e-9, table) == []


@pytest.mark.parametrize("name", COMPARISONS)
def test_the_typed_and_the_stored_command_compute_nothing(name, tmp_path):
    needs_the_same_keys(name)
    folder, case = copy_of(name, tmp_path), STORES[name]
    old = rows(folder)
    for line in (case["command"], f"{case['facts']['commands'][0]} --no-report"):
        run(name, tmp_path, line)
        assert computed_by(folder) == released_versions(name)
        assert rows_like(old, folder) == old
        (folder / "folds.csv").unlink()


@pytest.mark.parametrize("name", [name for name in STORES if "earlier" in STORES[name]])
def test_the_results_of_an_earlier_command_come_back(name, tmp_path):
    folder, earlier = copy_of(name, tmp_path), STORES[name]["earlier"]
    run(name, tmp_path, earlier["command"])
    assert computed_by(folder) == released_versions(name)
    assert differences(earlier["folds"], facts.plain(wekacs.open_study(folder).folds)) == []


def test_a_boosters_results_are_not_taken_for_those_of_todays_default(tmp_path):
    name = "460f229/folds"
    folder = copy_of(name, tmp_path)
    command("wekacs report folds", tmp_path)
    assert "rusboost+rounds=2+m1" in (folder / "report.html").read_text("utf-8")
    old = rows(folder)
    line = "wekacs compare train.arff --learners 'tree=j48 -M 5' --cost-ratios 25 --effort loc"
    line += " --runs 1 --folds 2 --no-report --out folds --techniques "
    for technique in ("adac2+rounds=2", "csb2+rated+rounds=2", "rusboost+rounds=2"):
        command(line + technique, tmp_path)
        assert computed_by(folder) == {wekacs.__version__}
    run(name, tmp_path)
    assert computed_by(folder) == released_versions(name)
    assert rows_like(old, folder) == old


def test_results_that_learned_from_a_leak_keep_their_finding_and_are_not_resumed(tmp_path):
    folder = copy_of("460f229/findings", tmp_path)
    old = rows(folder)
    printed = " ".join(command(f"wekacs report {folder.name}", tmp_path).split())
    assert "column 'was_faulty' gives the class 'bugs' away" in printed
    assert "Do not rely" not in printed
    assert rows_like(old, folder) == old
    command(STORES["460f229/findings"]["command"], tmp_path)
    assert computed_by(folder) == {wekacs.__version__}


def test_a_file_that_was_edited_since_is_not_replaced(tmp_path):
    folder = copy_of("460f229/folds", tmp_path)
    edited = (folder / "folds.csv").read_bytes() + b"My own remark\n"
    (folder / "folds.csv").write_bytes(edited)
    command(STORES["460f229/folds"]["command"], tmp_path, status=2)
    assert (folder / "folds.csv").read_bytes() == edited


@pytest.mark.parametrize("name", PAPERS)
def test_a_reproduction_resumes_and_computes_nothing(name, tmp_path):
    raw_file(PAPERS[name][0])
    stores = [path.parent for path in copy_of(name, tmp_path).rglob("study.sqlite")]
    before = [rows(folder) for folder in stores]
    run(name, tmp_path)
    for folder, old in zip(stores, before, strict=True):
        assert computed_by(folder) == released_versions(name)
        assert rows_like(old, folder) == old


@pytest.mark.parametrize(
    ("name", "more", "added"),
    [
        ("52f0edb/folds", "--techniques threshold+balanced", 3 * 2 * 2),
        ("52f0edb/test-file", "--runs 3 --cost-ratio 25", 4 * (3 * 2 - 2)),
        ("52f0edb/matrix", "--runs 2", 2 * 9 * 2),
        ("460f229/folds", "--techniques threshold+balanced", 3 * 2 * 2),
        ("460f229/bootstrap", "--learners OneR", 3),
        ("460f229/next-release", "--runs 2", 2 * 3),
    ],
)
def test_it_can_be_extended(name, more, added, tmp_path):
    folder = copy_of(name, tmp_path)
    old = rows(folder)
    run(name, tmp_path, f"{STORES[name]['command']} {more}")
    assert computed_by(folder) == {*released_versions(name), wekacs.__version__}
    new = rows_like(old, folder)
    assert len(new) == len(old) + added
    assert [row for row in new if row in old] == old
    run(name, tmp_path)
    assert computed_by(folder) == released_versions(name)


@pytest.mark.parametrize("name", COMPARISONS)
def test_the_same_command_gives_the_same_results_afresh(name, tmp_path):
    released = copy_of(name, tmp_path / "released")
    run(name, unpack_data(tmp_path))
    old = rows(released)
    assert rows_like(old, tmp_path / released.name) == old
    was, now = (wekacs.open_study(folder) for folder in (released, tmp_path / released.name))
    # The frozen stores have this in place of the folder that they were made in.
    sources = [each and each.replace(str(tmp_path), "/study") for each in now.datasets["source"]]
    sets = now.datasets.assign(source=sources)
    assert differences(STORES[name]["facts"]["datasets"], facts.plain(sets)) == []
    scores = {as_named_then(key): each for key, each in facts.scores(now).items()}
    for key, expected in facts.scores(was).items():
        np.testing.assert_allclose(scores[key], expected, rtol=0, atol=1e-12, err_msg=key)
