import io

import pandas as pd
import pytest
from typer.testing import CliRunner

import wekacs
from tests.support import cli, raw_file, weka
from wekacs import DataError, UsageError, WekacsWarning
from wekacs.cli.main import app


def run(*arguments, **options):
    """In this process, whose Java is already running."""
    words = [str(word) for word in arguments]
    return CliRunner().invoke(app, words, catch_exceptions=False, **options)


def listing(*arguments, **options):
    return pd.read_csv(io.StringIO(run("predict", *arguments, **options).stdout), dtype=str)


@pytest.fixture
def model(tmp_path):
    run("train", "django-4.2", "--cost-ratio", 10, "--out", tmp_path / "m")
    return tmp_path / "m"


def test_the_next_ant_release_in_any_column_order(tmp_path):
    old, new = raw_file("ant-1.6.csv"), raw_file("ant-1.7.csv")
    trained = run("train", old, "--technique", "rus", "--cost-ratio", 10, "--out", tmp_path / "m")
    assert "Positive class: fp" in trained.stdout
    assert "Rules" in trained.stdout
    done = cli("predict", tmp_path / "m", new)
    assert done.returncode == 0, done.stderr
    rows, given = pd.read_csv(io.StringIO(done.stdout), dtype=str), pd.read_csv(new, dtype=str)
    assert rows["name.1"].equals(given["name.1"])
    data = wekacs.read(old)
    expected = wekacs.RUS(wekacs.J48(), 10).fit(data.X, data.y).predict(pd.read_csv(new))
    assert rows["predicted"].tolist() == expected.tolist()
    faulty, flagged = given["bug"] != "0", rows["predicted"] == "fp"
    cost = 10 * (faulty & ~flagged).sum() + (~faulty & flagged).sum()
    assert f"Total cost {cost}," in done.stderr

    shuffled = given.drop(columns="bug").sample(frac=1, axis="columns", random_state=1)
    shuffled = shuffled[[*shuffled.columns.drop("name.1"), "name.1"]]
    shuffled.to_csv(tmp_path / "shuffled.csv", index=False)
    assert listing(tmp_path / "m", tmp_path / "shuffled.csv").equals(rows.drop(columns="actual"))


def test_riskiest_first_with_rules(model, new):
    rows = listing(model, "django-5.0", "--riskiest-first", "--rules")
    assert rows["probability"].astype(float).is_monotonic_decreasing
    assert sorted(rows["module"]) == sorted(new.frame["module"])
    top = rows.iloc[0]
    assert top["module"] in new.frame.query(top["rule"])["module"].tolist()


def test_labels_are_matched_by_text_between_arff_and_csv(tmp_path):
    body = "01,yes\n2,no\n" * 5
    header = "@relation r\n@attribute team {2,01}\n@attribute late {no,yes}\n@data\n"
    (tmp_path / "old.arff").write_text(header + body)
    run("train", tmp_path / "old.arff", "--out", tmp_path / "m")
    with pytest.warns(WekacsWarning, match="'team'.*'3'"):
        rows = listing(tmp_path / "m", "-", input="late,x,team\nyes,5,01\nno,5,2\nno,5,3\n")
    assert rows.to_numpy().tolist() == [
        ["1", "yes", "1", "yes"],
        ["2", "no", "0", "no"],
        ["3", "no", "0.5", "no"],
    ]


@pytest.mark.parametrize("option", ["--nominal", "--ignore"])
def test_a_stray_word_stops_predict_only_among_learned_numbers(option, tmp_path):
    frame = pd.DataFrame({"team": ["x", *"1212121"], "loc": range(8), "bug": [*"nnnnyyyy"]})
    frame.to_csv(tmp_path / "old.csv", index=False)
    run("train", tmp_path / "old.csv", option, "team", "--out", tmp_path / "m")
    extras = frame.assign(cover="12 %", churn=["n/a", *"3333444"])
    rows = listing(tmp_path / "m", "-", input=extras.to_csv(index=False))
    assert rows["predicted"].tolist() == rows["actual"].tolist() == [*"nnnnyyyy"]
    with pytest.raises(DataError, match="line 2: 'x' in column 'loc'"):
        listing(tmp_path / "m", "-", input=frame.assign(loc=frame["team"]).to_csv(index=False))


def test_predictions_in_a_tsv_file_have_tabs(model, tmp_path):
    run("predict", model, "django-5.0", "--out", tmp_path / "p.tsv")
    assert (tmp_path / "p.tsv").read_text().startswith("module\tpredicted\tprobability\t")


def test_counts_without_a_zero_are_still_counts(model, new, tmp_path):
    wekacs.write(new.X.head(2).assign(**{"class": [1, 3]}), tmp_path / "new.csv")
    assert listing(model, tmp_path / "new.csv")["actual"].tolist() == ["fp", "fp"]


def test_three_classes_need_no_positive_until_rows_are_ranked(tmp_path):
    data = raw_file("balance-scale.arff")
    run("train", data, "--learner", "NaiveBayes", "--weka-model", tmp_path / "m.model")
    assert "Accuracy 0.9" in run("predict", tmp_path / "m.model", data).stderr
    with pytest.raises(UsageError, match="--positive"):
        run("predict", tmp_path / "m.model", data, "--riskiest-first")
    ranked = listing(tmp_path / "m.model", data, "--riskiest-first", "--positive", "R")
    assert ranked["predicted"][0] == "R"


def test_costs_by_row_also_score(new, tmp_path):
    options = ("--technique", "threshold", "--miss-cost", "loc", "--ignore", "loc")
    run("train", "django-4.2", *options, "--out", tmp_path / "m")
    done = run("predict", tmp_path / "m", "django-5.0", "--out", tmp_path / "p.csv")
    flagged, faulty = pd.read_csv(tmp_path / "p.csv")["predicted"] == "fp", new.y == "fp"
    cost = new.X["loc"][faulty & ~flagged].sum() + (flagged & ~faulty).sum()
    assert f"Total cost {cost:g}," in done.stderr


@pytest.mark.parametrize("name", ["balanced", "adacost-signed", "csb2+cost-start+least-cost"])
def test_technique_names_reach_the_estimators(name):
    printed = run("train", "django-4.2", "--technique", name, "--cost-ratio", 2).stdout
    word = {"b": "ClassBalancedWeighting", "a": "-signed -S", "c": "-start cost -M"}[name[0]]
    assert word in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--technique", "rus"], "needs costs"),
        (["--cost-ratio", "2", "--cost-matrix", "[0 1; 2 0]"], "not both"),
        (["--technique", "rus", "--miss-cost", "loc"], "no costs by row"),
        (["--out", "nowhere/m"], "no folder"),
    ],
)
def test_bad_options_for_train(options, message):
    with pytest.raises(UsageError, match=message):
        run("train", "django-4.2", *options)


def test_bad_input_for_predict(model, new, tmp_path):
    wekacs.write(new.X.drop(columns="loc"), tmp_path / "new.csv")
    with pytest.raises(DataError, match="new: The data lacks columns that were trained on: 'loc'"):
        run("predict", model, tmp_path / "new.csv")
    with pytest.raises(UsageError, match="already an input"):
        run("predict", model, tmp_path / "new.csv", "--out", tmp_path / "new.csv")


def test_weka_runs_a_command_unchanged(old, tmp_path):
    wekacs.write(old.X.join(old.y), tmp_path / "a b.arff")
    words = ["weka.classifiers.meta.CostSensitiveClassifier", "-t", tmp_path / "a b.arff", "-x", 2]
    words += ["-cost-matrix", "[0 1; 9 0]", "-W", "weka.classifiers.trees.J48", "--", "-M", 30]
    done = cli("weka", *words, env={"PATH": "", "JAVA_HOME": ""})

    def untimed(text):
        return [line for line in text.splitlines() if not line.startswith("Time taken")]

    assert (done.returncode, done.stderr) == (0, "")
    assert untimed(done.stdout) == untimed(weka(*words))
    with pytest.raises(UsageError, match="Did you mean 'J48'"):
        run("weka", "J49", "-h")


def test_train_writes_wekas_own_format_under_its_name(tmp_path):
    run("train", "django-4.2", "--out", tmp_path / "a.model", "--weka-model", tmp_path / "b")
    assert (tmp_path / "a.model").read_bytes() == (tmp_path / "b").read_bytes()
