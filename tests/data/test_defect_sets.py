"""The catalogue's table of sets, and reading them with the user's options on top."""

import csv
import dataclasses
import hashlib
import warnings

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import wekacs
from tests.support import raw_file
from wekacs.cli.main import app
from wekacs.costs import positive_class
from wekacs.data import as_dataset, catalogue
from wekacs.data.catalogue import ENTRIES
from wekacs.data.catalogue.downloads import raw_files
from wekacs.data.checks import findings_of, ready_to_learn
from wekacs.data.reading import read_with_labels

# Kept for checking the catalogue from outside, so no test may read or fetch them.
HELD_BACK = {f"jira-{name}" for name in ("camel", "derby", "hbase", "lucene", "wicket")}
JIRA = "jira-groovy-1_5_7"
JIRA_RECORDS = {"RealBug", "RealBugCount", "HeuBug", "HeuBugCount"}


def read_set(name, **options):
    entry = ENTRIES[name]
    for file in entry.files if entry.group != "samples" else ():
        raw_file(file)
    assert entry.is_at_hand(), "reading it would download it"
    return wekacs.read(name, **options)


def shared_table(name):
    path = raw_file("ant-1.7.csv").parents[1] / name
    if not path.exists():
        pytest.skip(f"needs {name} beside the folder that WEKACS_DATA names")
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


@pytest.mark.parametrize(
    "name", [name for name in ENTRIES if ENTRIES[name].project not in HELD_BACK]
)
def test_a_set_is_read_as_the_table_says(name):
    entry = ENTRIES[name]
    with warnings.catch_warnings():
        warnings.simplefilter("error" if entry.target else "ignore", wekacs.WekacsWarning)
        data = read_set(name)
        if entry.target:
            ready_to_learn(data)
    counts = (len(data), data.is_positive.sum(), data.X.shape[1])
    assert counts == (entry.rows, entry.positives, entry.attributes)
    assert (data.name, data.project, data.release) == (name, entry.project, entry.release)
    assert (data.effort, data.time) == (entry.effort, entry.time)
    if not entry.target:
        return
    assert data.target == entry.target
    assert set(data.identifiers) == {*entry.outcomes, *entry.identifiers}
    assert entry.effort is None or entry.effort in data.X
    labels = data.y.cat.categories
    for sizes in ([1, 9], [9, 1]):
        assert labels[positive_class(labels, sizes).at] == entry.positive
    if entry.counts:
        np.testing.assert_array_equal(data.defect_counts() > 0, data.is_positive)
    else:
        assert data.defect_counts() is None


def test_the_table_agrees_with_an_independent_one():
    rows = shared_table("defect-sets.tsv")
    assert {row["name"] for row in rows} == {name for name in ENTRIES if ENTRIES[name].target}
    for row in rows:
        entry = ENTRIES[row["name"]]
        ours = dataclasses.asdict(entry) | {"group": entry.group, "file": entry.files[0]}
        if entry.counts == entry.target:
            ours["positive"] = "count"
        not_learned = set(filter(None, row.pop("not_learned").split(",")))
        assert {*entry.identifiers, *entry.outcomes} == not_learned
        assert {column: str(ours[column] or "") for column in row} == row


def test_the_sources_agree_with_an_independent_table():
    theirs = {
        row["file"]: (row["file"], row["sha256"], int(row["bytes"]), row["url"], row["credit"])
        for row in shared_table("sources.tsv")
    }
    used = {file for entry in ENTRIES.values() if entry.group != "samples" for file in entry.files}
    assert set(raw_files()) == used | {f"{name}.arff" for name in catalogue.WEKA_EXAMPLES}
    for file in raw_files().values():
        assert dataclasses.astuple(file) == theirs[file.name]


def test_groups_come_in_project_and_release_order():
    assert not any(group in ENTRIES for group in catalogue.groups())
    for group in set(catalogue.groups()) - {"raw", "seliya2011", "liu2006"}:
        places = [(ENTRIES[name].project, ENTRIES[name].release) for name in catalogue.names(group)]
        assert places == sorted(set(places))
    xerces = [name for name in catalogue.names("Jureczko") if name.startswith("xerces")]
    assert xerces == ["xerces-init", "xerces-1.2", "xerces-1.3", "xerces-1.4"]


@pytest.mark.parametrize("name", ["ant-1.6", "ant-1.7", "camel-1.6"])
def test_a_set_released_as_raw_is_still_its_file(name):
    assert name in catalogue.names("raw")
    data, file = read_set(name), wekacs.read(raw_file(f"{name}.csv"))
    assert data.fingerprint() == file.fingerprint()
    pd.testing.assert_frame_equal(data.frame, file.frame)


def test_a_group_is_not_one_set():
    with pytest.raises(wekacs.DataError, match=r"a group of 65 data sets.*`wekacs compare`"):
        wekacs.read("jureczko")
    with pytest.raises(wekacs.DataError, match="Did you mean 'jureczko'"):
        wekacs.read("jurezko")


def test_a_name_is_found_in_any_case():
    assert read_set("JIRA-groovy-1_6_beta_1").name == "jira-groovy-1_6_BETA_1"


def test_a_file_of_the_same_name_takes_nothing_from_the_catalogue(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / JIRA).write_text("a,b\n1,0\n2,1\n")
    data = wekacs.read(JIRA)
    assert (data.target, data.project, data.effort) == ("b", None, None)


@pytest.mark.parametrize(
    ("options", "target"),
    [
        ({"target": "RealBugCount"}, "RealBugCount"),
        ({"target": "HeuBug"}, "HeuBug"),
        ({"ignore": "RealBug"}, "RealBugCount"),
        ({"nominal": "HeuBug,RealBugCount"}, "RealBug"),
        ({"target": "HeuBugCount", "nominal": "RealBug"}, "HeuBugCount"),
        ({"faulty_if_any": "Heu*"}, "faulty"),
    ],
)
def test_options_bring_no_leak_back(options, target):
    plain = read_set(JIRA)
    for data in (read_set(JIRA, **options), as_dataset(plain, **options)):
        assert data.target == target
        assert list(data.X) == list(plain.X)
        assert JIRA_RECORDS.isdisjoint(data.X)


def test_a_later_release_read_with_labels_has_no_leak_and_its_time():
    read_set("jit-columba"), read_set(JIRA)
    assert JIRA_RECORDS.isdisjoint(read_with_labels(JIRA, sorted(JIRA_RECORDS)).X)
    data = read_with_labels("jit-columba", ["commitdate"])
    assert data.time == "commitdate"
    assert "commitdate" not in data.X


def test_keep_and_ignore_apply_on_top():
    data = read_set(JIRA, keep="HeuBug", ignore="CountLineCode")
    for each in (data, as_dataset(data)):
        assert set(each.identifiers) == {"File", "CountLineCode", "HeuBugCount", "RealBugCount"}
        assert each.effort == "CountLineCode"


def test_another_class_is_checked_afresh_and_has_no_borrowed_counts():
    plain = read_set(JIRA)
    for data in (read_set(JIRA, target="CountLineCode"), as_dataset(plain, target="CountLineCode")):
        assert data.effort is None
    findings = findings_of(as_dataset(plain, target="SumCyclomatic"))
    assert [each.kind for each in findings] == ["quantity"]
    assert read_set(JIRA, target="HeuBug").defect_counts() is None
    counts = read_set(JIRA, nominal="RealBugCount").defect_counts()
    np.testing.assert_array_equal(counts, plain.frame["RealBugCount"])


def test_a_jira_file_is_read_alike_whatever_its_rows_hold(tmp_path, monkeypatch):
    """A faulty first row, few distinct file names, and a metric that follows the class."""
    rows = [f"{at % 2}.java,{at},{at % 3 == 0:d},FALSE,0" for at in range(90)]
    rows = [row + (",FALSE,0" if at % 3 else ",TRUE,2") for at, row in enumerate(rows)]
    header = "File,CountLineCode,ADEV,HeuBug,HeuBugCount,RealBug,RealBugCount"
    body = "\n".join([header, *rows]).encode()
    file = dataclasses.replace(raw_files()[f"{JIRA}.csv"], sha256=hashlib.sha256(body).hexdigest())
    (tmp_path / file.name).write_bytes(body)
    monkeypatch.setenv("WEKACS_DATA", str(tmp_path))
    monkeypatch.setitem(raw_files(), file.name, file)
    data = read_set(JIRA)
    assert list(data.X) == ["CountLineCode", "ADEV"]
    assert data.y.value_counts(sort=False).to_dict() == {"FALSE": 60, "TRUE": 30}
    assert list(data.y.cat.categories) == ["FALSE", "TRUE"]
    assert findings_of(data) == []


@pytest.mark.parametrize("options", [{}, {"ignore": "commitdate"}])
def test_commits_sort_by_time(options):
    data = read_set("jit-columba", **options)
    text = pd.read_csv(raw_file("jit-columba.csv"))["commitdate"]
    assert (data.frame[data.time] == pd.to_datetime(text, format="%Y/%m/%d %H:%M")).all()


def run_data(*words, folder):
    result = CliRunner().invoke(app, ["data", *words], env={"WEKACS_DATA": str(folder)})
    if result.exception:
        raise result.exception
    return result.output


def listed(*words, folder):
    table = run_data("list", *words, folder=folder).split("\n\n")[0]
    return [line.split() for line in table.splitlines()[1:]]


def test_the_list_is_narrowed(tmp_path):
    assert len(listed(folder=tmp_path)) == len(ENTRIES)
    assert [row[0] for row in listed("jureczko", folder=tmp_path)] == catalogue.names("jureczko")
    assert listed("IVY-2", "pbeans", folder=tmp_path) == [
        ["ivy-2.0", "jureczko", "no", "ivy", "3", "352", "40"],
        ["pbeans1", "jureczko", "no", "pbeans", "1", "26", "20"],
        ["pbeans2", "jureczko", "no", "pbeans", "2", "51", "10"],
    ]
    with pytest.raises(wekacs.UsageError, match="Did you mean 'xerces'"):
        listed("ant", "xerxes", folder=tmp_path)


def test_the_list_of_sets_at_hand_passes_over_a_cut_file(tmp_path):
    assert "None of these" in run_data("list", "ivy", "--at-hand", folder=tmp_path)
    (tmp_path / "ivy-1.1.csv").write_bytes(raw_file("ivy-1.1.csv").read_bytes())
    (tmp_path / "ivy-1.4.csv").write_bytes(raw_file("ivy-1.4.csv").read_bytes()[:-9])
    names = [row[0] for row in listed("--at-hand", folder=tmp_path)]
    assert names == ["django-4.2", "django-5.0", "ivy-1.1"]


def test_fetch_takes_groups():
    names = catalogue.names("relink") + catalogue.names("raw")
    folder = raw_file("ant-1.7.csv").parent
    assert all(ENTRIES[name].is_at_hand() for name in names)
    lines = run_data("fetch", "relink", "RAW", "ant-1.7", folder=folder).splitlines()
    assert [line.split(":")[0] for line in lines[::2]] == names
    with pytest.raises(wekacs.UsageError, match="Did you mean 'relink'"):
        run_data("fetch", "relinq", folder=folder)


def test_info_shows_what_the_catalogue_knows():
    read_set("ant-1.7"), read_set("jit-columba")
    folder = raw_file("ant-1.7.csv").parent
    printed = run_data("info", "ant-1.7", folder=folder)
    for words in ("Project: ant\n", "order: 5\n", "Effort column: loc\n", "Marian Jureczko"):
        assert words in printed
    assert "Time column: commitdate" in run_data("info", "jit-columba", folder=folder)
