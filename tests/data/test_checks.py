"""The checks of what columns mean: what draws a finding, what does not, and what silences it."""

import pickle
import shlex
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekacs
from tests.data.helpers import read_text
from tests.support import raw_file
from wekacs.base.option_names import on_the_command_line
from wekacs.costs import positive_class
from wekacs.data import as_dataset, catalogue
from wekacs.data.checks import check_columns, findings_of

CASES = Path(__file__).parent / "meaning"
ROWS = 300


@pytest.fixture(autouse=True)
def _remedies_as_flags():
    with on_the_command_line():
        yield


def pasted(options):
    """Command-line options as the arguments of `read`."""
    words, given = shlex.split(options), {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        given.setdefault(flag[2:].replace("-", "_"), []).append(value)
    return given | ({"target": given["target"][0]} if "target" in given else {})


def advised(data):
    return [(each.kind, each.remedies[0][1]) for each in findings_of(data)]


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def bugs(random):
    return random.poisson(0.4, ROWS)


def table(**columns):
    """A CSV file with two metrics of no worth, and then these columns."""
    random, rows = np.random.default_rng(2), len(next(iter(columns.values())))
    metrics = {"wmc": random.integers(1, 500, rows), "fan_in": random.poisson(2, rows)}
    return pd.DataFrame(metrics | columns).to_csv(index=False)


def yes(mask, labels=("no", "yes")):
    return np.where(mask, labels[1], labels[0])


@pytest.mark.parametrize(
    ("file", "kind", "options"),
    [
        ("label_twice.csv", "leak", "--ignore was_faulty"),
        ("count_beside_label.arff", "leak", "--ignore defect_count"),
        ("counts_by_severity.csv", "class", "--target bugs --ignore seriousBugs,urgentBugs"),
        ("label_not_last.csv", "class", "--target buggy"),
        ("label_not_last_fraction.csv", "class", "--target buggy"),
        ("remarks_last.csv", "class", "--target defective --ignore remarks"),
        ("one_column_per_issue.csv", "class", "--faulty-if-any 'ISSUE-*'"),
        ("numbered_changes.csv", "identifier", "--ignore changeid"),
        ("repeated_hashes.csv", "identifier", "--ignore commit,path"),
        ("project_and_version.csv", "identifier", "--ignore project,version"),
        ("label_variants_in_feature.csv", "variants", "--ignore team"),
    ],
)
def test_a_misleading_file_draws_one_warning_which_its_options_end(file, kind, options):
    data = wekacs.read(CASES / file)
    with pytest.warns(wekacs.WekacsWarning) as caught:
        (finding,) = check_columns(data)
    assert (finding.kind, len(caught)) == (kind, 1)
    assert f": {options}\n" in str(caught[0].message)
    assert advised(wekacs.read(CASES / file, **pasted(options))) == []
    insisted = wekacs.read(CASES / file, **pasted(finding.remedies[-1][1]))
    assert kind not in dict(advised(insisted))
    assert list(insisted.X.columns) == list(data.X.columns)


def test_with_the_total_as_the_class_both_severities_leak():
    data = wekacs.read(CASES / "counts_by_severity.csv", target="bugs")
    assert advised(data) == [("leak", "--ignore seriousBugs,urgentBugs")]


LEAKS = {
    "flag": lambda bugs, random: yes(bugs > 0, ("A", "B")),
    "flag turned round": lambda bugs, random: (bugs == 0).astype(int),
    "flag with slips": lambda bugs, random: yes((bugs > 0) ^ (random.random(ROWS) < 0.05)),
    "count": lambda bugs, random: bugs,
    "density": lambda bugs, random: bugs / random.integers(10, 900, ROWS),
    "filled in afterwards": lambda bugs, random: np.where(bugs, random.random(ROWS), np.nan),
    "stand-in for never": lambda bugs, random: np.where(bugs, random.integers(1, 90, ROWS), 999),
    "grade": lambda bugs, random: np.where(bugs, random.choice(list("abc"), ROWS), "z"),
    "grades on both sides": lambda bugs, random: np.where(
        bugs, random.choice(list("ab"), ROWS), random.choice(list("yz"), ROWS)
    ),
    "some of the count": lambda bugs, random: random.binomial(bugs, 0.3),
}


@pytest.mark.parametrize("shape", LEAKS)
@pytest.mark.parametrize("as_label", [False, True])
def test_a_leak_is_found_without_help_from_its_name(shape, as_label, bugs, random):
    target = {"buggy": yes(bugs > 0)} if as_label else {"Fehler": bugs}
    assert advised(read_text(table(q=LEAKS[shape](bugs, random), **target))) == [
        ("leak", "--ignore q")
    ]


def test_other_shapes_of_leak(bugs, random):
    def leak(**columns):
        return advised(read_text(table(**columns))) == [("leak", "--ignore q")]

    many = random.poisson(0.6, ROWS)
    assert leak(q=many, outcome=yes(many > 1))
    codes = random.integers(0, 3, ROWS)
    assert leak(q=codes + 1, species=np.array(list("abc"))[codes])
    assert leak(q=bugs, buggy=np.where(random.random(ROWS) < 0.3, None, yes(bugs > 0)))
    score = random.random(ROWS)
    found = advised(read_text(table(defect_score=score, buggy=yes(score > 0.7))))
    assert found == [("leak", "--ignore defect_score")]


def test_a_leak_is_found_among_few_faulty_rows_of_many(random):
    bugs = (random.random(50_000) < 0.0005) * random.integers(1, 4, 50_000)
    frame = pd.DataFrame({"wmc": random.poisson(3, len(bugs)), "q": bugs, "y": bugs > 0})
    assert advised(wekacs.Dataset(frame)) == [("leak", "--ignore q")]


def test_an_amount_that_grows_with_the_defects_is_a_leak_though_never_0(bugs, random):
    hours = np.round(3 * bugs + random.random(ROWS), 2)
    assert advised(read_text(table(q=hours, bug=bugs))) == [("leak", "--ignore q")]
    found = advised(read_text(table(hours_fixing=hours, buggy=yes(bugs > 0))))
    assert found == [("leak", "--ignore hours_fixing")]
    assert advised(read_text(table(prior_bugs=hours, bug=bugs))) == []
    assert advised(read_text(table(q=hours + 4 * random.random(ROWS), bug=bugs))) == []


def test_honest_predictors_draw_nothing(bugs, random):
    size = random.integers(0, 60, ROWS)
    assert advised(read_text(table(branches=size, buggy=yes(size > 40)))) == []
    earlier = random.poisson(0.2 + bugs)
    for name in ("numberOfBugsFoundUntil", "prior_defects", "debug_calls", "DefaultMethods"):
        assert advised(read_text(table(**{name: earlier}, bug=bugs))) == []
    assert advised(read_text(table(heuristic_bugs=earlier, bug=bugs)))[0][0] == "leak"


def test_awkward_names_can_be_pasted(bugs):
    text = table(**{"it's, late": bugs, "$x `y`": bugs > 0}, bug=bugs)
    ((_, options),) = advised(read_text(text))
    assert read_text(text, **pasted(options)).identifiers == ("it's, late", "$x `y`")


def test_the_class_is_found_by_its_labels_or_as_the_only_flag(bugs, random):
    def advice(**columns):
        return dict(advised(read_text(table(**columns)))).get("class")

    other = random.poisson(1, ROWS)
    assert advice(q=yes(bugs > 0, ("clean", "buggy")), noc=other) == "--target q"
    assert advice(q=yes(bugs > 0), weight=random.random(ROWS)) == "--target q"
    assert advice(label=yes(bugs > 0, "ab"), noc=other) == "--target label"
    assert advice(pre=other, post=bugs, noc=other) == "--target post"
    assert advice(bug=bugs, reviewed=yes(other > 0)) == "--target bug"
    parts = {name: random.binomial(bugs, 0.3) for name in "ab"}
    assert advice(Fehler=bugs, **parts) == "--target Fehler --ignore a,b"
    assert advice(changes=bugs + random.poisson(0.2, ROWS), Fehler=bugs) is None
    often_empty = np.where(other > 1, None, yes(other > 0))
    assert advice(bug=bugs, reviewed=often_empty) == "--target bug"
    assert advice(is_test=yes(other > 0), Fehler=bugs) is None
    assert advice(**{"class": random.choice(list("abc"), ROWS)}, survived=yes(bugs > 0)) is None


def test_a_class_spread_over_columns(random):
    def advice(*names):
        text = table(**{name: random.binomial(1, 0.1, ROWS) for name in names})
        return dict(advised(read_text(text))).get("class")

    assert advice("IO-4_major", "IO-17_minor") == "--faulty-if-any 'IO-*'"
    assert advice("critical", "major", "minor") == "--faulty-if-any critical,major,minor"
    assert advice("ui_bug", "db_bug", "net_bug") == "--faulty-if-any ui_bug,db_bug,net_bug"
    assert advice("uses1", "uses2", "uses3", "bug") is None


def test_a_quantity_is_not_called_a_count_in_silence(random):
    text = table(tumour=random.integers(0, 11, ROWS) * 5)
    for options in ({}, {"target": "tumour"}):
        (finding,) = findings_of(read_text(text, **options))
        assert (finding.kind, finding.leads) == ("quantity", True)
        for _, remedy in finding.remedies:
            assert advised(read_text(text, **options | pasted(remedy))) == []
    codes = table(kind=random.integers(0, 4, ROWS))
    assert advised(read_text(codes)) == [("quantity", "--nominal kind")]
    assert advised(read_text(codes, target="kind")) == []


def repeated(random, spell):
    return [spell(int(each)) for each in random.integers(0, 25, ROWS)]


IDENTIFIERS = {
    "rising": lambda random: np.cumsum(random.integers(1, 9, ROWS)),
    "rising twice": lambda random: np.tile(np.arange(ROWS // 2), 2),
    "seconds": lambda random: random.integers(1_300_000_000, 1_400_000_000, ROWS),
    "dates": lambda random: repeated(random, lambda at: f"2020-01-{at + 1:02}"),
    "hashes": lambda random: repeated(random, lambda at: f"a{at * 2654435761 % 2**32:08x}f"),
    "paths": lambda random: repeated(random, lambda at: f"src/part{at}/main"),
    "classes": lambda random: repeated(random, lambda at: f"org.shop.Cart{at}"),
    "releases": lambda random: random.choice(["ant-1.6", "ant-1.7"], ROWS),
    "rising with repeats": lambda random: np.sort(random.integers(500, 580, ROWS)),
    "rising with a gap": lambda random: np.arange(ROWS) // 3 + 9000 * (np.arange(ROWS) > 200),
    "candidates": lambda random: random.choice(["1.2", "1.2.0-rc1", "1.3-beta", "v2"], ROWS),
    "builds": lambda random: random.choice(["v1.0-SNAPSHOT", "V2", "2.0.1+b7"], ROWS),
    "fractional seconds": lambda random: random.uniform(1.3e9, 1.4e9, ROWS),
    "microseconds": lambda random: random.integers(13 * 10**14, 14 * 10**14, ROWS),
    "nanoseconds": lambda random: random.integers(13 * 10**17, 14 * 10**17, ROWS),
    "months": lambda random: random.integers(2015, 2020, ROWS) * 100 + random.integers(1, 13, ROWS),
    "stamps": lambda random: repeated(random, lambda at: 20200301120000 + at * 10**6),
    "serial days": lambda random: random.uniform(42000, 44000, ROWS).round(2),
}


@pytest.mark.parametrize("shape", IDENTIFIERS)
def test_an_identifier_is_found_without_help_from_its_name(shape, bugs, random):
    data = read_text(table(q=IDENTIFIERS[shape](random), bug=bugs))
    assert advised(data) == [("identifier", "--ignore q")]


def test_stacked_files_are_known_by_their_blocks(bugs, random):
    frame = pd.DataFrame({"a": "shop", "b": np.repeat([1.5, 2, 3], ROWS // 3)})
    frame = frame.assign(wmc=random.poisson(9, ROWS), bug=bugs)
    assert advised(as_dataset(frame.astype({"a": "category"}))) == [("identifier", "--ignore a,b")]


def test_a_file_sorted_by_size_has_no_identifier(bugs):
    assert advised(read_text(table(loc=np.arange(ROWS) * 3, bug=bugs))) == []


def test_padded_labels_in_arff():
    head = "@relation r\n@attribute a {web,'web ',io}\n@attribute c {x,y}\n@data\n"
    (finding,) = findings_of(read_text(head + "web,x\n'web ',y\nio,x\n"))
    assert "'web' and 'web '" in finding.claim


@pytest.mark.parametrize("rows", [0, 1, 30])
def test_empty_and_odd_columns_are_checked_without_error(rows):
    frame = pd.DataFrame(index=range(rows)).assign(
        none=np.nan,
        bugs=np.nan,
        huge=np.inf,
        text=pd.Categorical([None] * rows, categories=pd.Index([], dtype="str")),
        sparse=pd.arrays.SparseArray(np.zeros(rows), fill_value=0.0),
        bug=np.arange(rows) % 2,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for last in frame.columns:
            ordered = frame[[*frame.columns.drop(last), last]]
            assert "leak" not in dict(advised(wekacs.Dataset(ordered)))


def test_what_was_settled_stays_with_the_dataset():
    for file, options in [
        ("label_twice.csv", {"keep": "was_faulty"}),
        ("label_not_last.csv", {"target": "files_deleted"}),
    ]:
        data = wekacs.read(CASES / file, **options)
        assert data.fingerprint() == wekacs.read(CASES / file).fingerprint()
        for passed in (as_dataset(data), data.take(slice(22)), pickle.loads(pickle.dumps(data))):
            assert advised(passed) == []


@pytest.mark.parametrize(
    ("positive", "other"),
    [
        *((word, "clean") for word in ("faulty", "Bug", "defect", "fault-prone", "has_bugs")),
        *(("faulty", word) for word in ("non-faulty", "not faulty", "fault_free")),
        *(("risky", word) for word in ("not_buggy", "bug-free", "NonDefective")),
    ],
)
def test_a_label_that_says_faulty_is_positive_however_common(positive, other):
    assert positive_class([other, positive], [1, 9]) == (1, "its label says so")


@pytest.mark.parametrize(
    ("file", "kind", "options"),
    [
        ("jira-groovy-1_5_7.csv", "leak", "--ignore HeuBug,HeuBugCount,RealBug"),
        ("jira-jruby-1.5.0.csv", "leak", "--ignore HeuBug,HeuBugCount,RealBug"),
        ("eclipse34-debug.arff", "leak", "--ignore defect_num"),
        ("jit-bugzilla.csv", "identifier", "--ignore transactionid,commitdate"),
        ("prop-6.csv", "identifier", "--ignore Name,version"),
        *(
            (
                f"aeeem-{name}.csv",
                "class",
                "--target bugs --ignore nonTrivialBugs,majorBugs,criticalBugs,highPriorityBugs",
            )
            for name in ("mylyn", "lucene")
        ),
    ],
)
def test_public_files_that_mislead(file, kind, options):
    assert advised(wekacs.read(raw_file(file))) == [(kind, options)]
    assert advised(wekacs.read(raw_file(file), **pasted(options))) == []


@pytest.mark.parametrize(
    "file", ["xerces-1.4.csv", "xalan-2.7.csv", "ckjm.csv", "ar5.arff", "iris.arff", "vote.arff"]
)
def test_public_files_that_come_close(file):
    assert advised(wekacs.read(raw_file(file))) == []


def test_the_papers_sets_draw_nothing():
    for name in [*catalogue.names("seliya2011"), *catalogue.names("liu2006")]:
        for file in catalogue.ENTRIES[name].files:
            raw_file(file)
        assert advised(wekacs.read(name)) == [], name


def advice_on(target=None, **columns):
    return advised(read_text(table(**columns), target=target))


def graded(count, cuts=(1, 3), labels=("none", "low", "high")):
    return np.array(labels)[np.digitize(count, cuts)]


ABOUT_DEFECTS = {
    "priority": lambda random: random.integers(1, 6, ROWS),
    "severity": lambda random: random.choice(["minor", "major", "blocker"], ROWS),
    "bug_fix": lambda random: random.integers(0, 2, ROWS),
    "bug_type": lambda random: random.choice(["ui", "db", "net"], ROWS),
    "issues": lambda random: random.poisson(1, ROWS),
    "class": lambda random: [f"Cart{at % 120}" for at in range(ROWS)],
    "Class": lambda random: [f"org.shop.Cart{at % 15}" for at in range(ROWS)],
}


@pytest.mark.parametrize("last", ABOUT_DEFECTS)
@pytest.mark.parametrize("name", ["bug", "label"])
def test_a_last_column_that_only_sounds_like_the_class(last, name, bugs, random):
    column = {last: ABOUT_DEFECTS[last](random)}
    assert advice_on(**{name: yes(bugs > 0)}, **column) == [("class", f"--target {name}")]


@pytest.mark.parametrize("last", ["severity", "priority", "bug_type", "bug_fix"])
def test_the_true_class_is_not_the_one_to_ignore(last, bugs, random):
    grades = np.where(bugs, random.integers(1, 4, ROWS), 0)
    for detail in (grades, graded(grades), yes(grades > 0)):
        found = advice_on(bug=yes(bugs > 0), **{last: detail})
        assert found == [("class", f"--target bug --ignore {last}")]


def test_a_last_column_with_no_rival(bugs, random):
    assert advice_on(severity=ABOUT_DEFECTS["severity"](random)) == []
    assert advice_on(**{"class": random.choice(list("abcdefghijklmnopqrstuvwxyz"), ROWS)}) == []
    listing = {"class": ABOUT_DEFECTS["class"](random)}
    assert advice_on(**listing) == [("class", "--target class")]
    assert advice_on("class", **listing) == []


@pytest.mark.parametrize("name", ["class", "label", "verdict"])
@pytest.mark.parametrize("parts", ["high,medium,low", "s1,s2,s3", "critical,major,minor"])
@pytest.mark.parametrize(("mean", "labels"), [(0.5, (0, 1)), (0.5, "AB"), (1.2, "AB")])
def test_counts_by_severity_whatever_the_class_is_called(name, parts, mean, labels, random):
    bugs = random.poisson(mean, ROWS)
    counts = dict(zip(parts.split(","), random.multinomial(bugs, [0.2, 0.4, 0.4]).T, strict=True))
    assert advice_on(**counts, **{name: yes(bugs > 0, labels)}) == [("leak", f"--ignore {parts}")]


@pytest.mark.parametrize("mean", [0.7, 2])
@pytest.mark.parametrize(
    ("cuts", "labels"),
    [((1, 3), ("none", "low", "high")), ((2, 4), "abc"), ((2,), ("low", "high")), ((3,), "ny")],
)
def test_a_count_beside_a_label_cut_from_it(mean, cuts, labels, random):
    count = random.poisson(mean, ROWS)
    label = graded(count, cuts, list(labels))
    assert advice_on(q=count, risk=label) == [("leak", "--ignore q")]
    assert advice_on(bugs=count, risk=label) == [("leak", "--ignore bugs")]
    assert advice_on(q=label, bugs=count) == [("leak", "--ignore q")]


def test_a_count_that_tells_none_from_any_grade(random):
    count = random.poisson(1.5, ROWS)
    label = np.where(count, random.choice(["low", "high"], ROWS), "none")
    assert advice_on(q=count, risk=label) == [("leak", "--ignore q")]


@pytest.mark.parametrize("name", ["tumour_size", "rainfall", "q"])
@pytest.mark.parametrize("zeros", [0.25, 0.7])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_quantity_that_is_often_zero(name, zeros, is_named, random):
    values = np.where(random.random(ROWS) < zeros, 0, random.integers(1, 60, ROWS))
    found = advice_on(name if is_named else None, **{name: values})
    assert found == [("quantity", f"--keep {name}")]


def test_a_small_quantity_is_known_by_its_name(random):
    values = random.poisson(0.8, ROWS)
    for name in ("rainfall", "days_to_failure"):
        assert advice_on(name, **{name: values}) == [("quantity", f"--nominal {name}")]
    assert advice_on("Fehler", Fehler=values) == []


def test_a_weak_link_is_not_said_to_give_the_class_away(random):
    bugs = random.poisson(0.4, 3000)
    weak = random.poisson(0.5 + 0.3 * (bugs > 0))
    assert advice_on(sonar_bugs=weak, bug=bugs) == []
    (finding,) = findings_of(read_text(table(tool_bugs=weak, bug=bugs)))
    assert (finding.kind, finding.leads, "away" in str(finding)) == ("related", False, False)
    (finding,) = findings_of(read_text(table(tool_bugs=weak, q=bugs > 0, bug=bugs)))
    assert finding.claim == "column 'q' gives the class 'bug' away"
    assert "'tool_bugs'" in finding.reason


@pytest.mark.parametrize("name", ["class", "y"])
@pytest.mark.parametrize("labels", [2, 3])
@pytest.mark.parametrize("at", [0, 2])
def test_a_trait_named_like_a_class_is_not_proposed(name, labels, at, bugs, random):
    for last in (yes(bugs > 0), random.choice(["oak", "elm", "ash"], ROWS)):
        frame = read_text(table(kind=last)).frame
        frame.insert(at, name, random.integers(1, labels + 1, ROWS))
        assert advised(wekacs.Dataset(frame)) == []


def test_a_class_that_comes_first_is_still_proposed(random):
    votes = {f"vote_{on}": random.choice(["y", "n"], ROWS) for on in "abcde"}
    for rest in (votes, {"alcohol": random.random(ROWS)}):
        frame = pd.DataFrame({"class": random.choice(["left", "right"], ROWS), **rest})
        assert advised(read_text(frame.to_csv(index=False))) == [("class", "--target class")]


@pytest.mark.parametrize(
    "family",
    ["team_1,team_2,team_3", "priority1,priority2,priority3", "sev_high,sev_medium,sev_low"],
)
@pytest.mark.parametrize("levels", [3, 4])
def test_a_one_hot_family_is_not_one_column_per_issue(family, levels, random):
    level = random.integers(0, levels, ROWS)
    flags = {name: (level == at).astype(int) for at, name in enumerate(family.split(","))}
    assert "class" not in dict(advice_on(**flags))


@pytest.mark.parametrize("name", ["nloc", "bytes", "q"])
@pytest.mark.parametrize("way", [1, -1])
def test_the_metric_that_a_table_is_sorted_by(name, way, bugs, random):
    for size in (2, 8):
        values = np.sort(random.lognormal(size, 1, ROWS).round())[::way]
        assert advice_on(**{name: values}, bug=bugs) == []


def test_names_that_only_sound_like_identifiers(bugs, random):
    for name, values in [
        ("system", random.choice(["linux", "mac"], ROWS)),
        ("system", random.random(ROWS)),
        ("release", yes(random.random(ROWS) < 0.5)),
        ("num_release", random.poisson(4, ROWS)),
        ("bytes", random.integers(700_000_000, 2_000_000_000, ROWS)),
        ("q", random.integers(200_000, 203_000, ROWS)),
        ("q", random.choice(["0.5-1.0", "1.0-1.5"], ROWS)),
    ]:
        assert advice_on(**{name: values}, bug=bugs) == [], name
    for name, values in [
        ("system", np.repeat(["ant", "ivy"], ROWS // 2)),
        ("release_num", random.poisson(4, ROWS)),
        ("app_version", random.choice([1.1, 1.2], ROWS)),
    ]:
        assert advice_on(**{name: values}, bug=bugs) == [("identifier", f"--ignore {name}")]


def test_a_trait_of_the_few_worst_files_is_no_cut_of_their_count(random):
    bugs = np.append(random.poisson(0.4, 3000), [20, 25])
    assert advice_on(q=(bugs > 10).astype(int), noc=random.poisson(1, len(bugs)), bug=bugs) == []


@pytest.mark.parametrize("length", [10, 12])
def test_a_short_cycle_is_no_running_number(length):
    frame = pd.DataFrame({"phase": np.arange(240) % length, "c": np.resize(list("aabbbab"), 240)})
    assert findings_of(wekacs.read(frame)) == []
