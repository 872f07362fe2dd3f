"""`wekacs schemes`, the answers to unknown names, and the exit status of `wekacs weka`."""

import re

import pytest
from typer.testing import CliRunner

import wekacs
from tests.support import WRAPPER_JARS, cli, raw_file, run, weka_jar
from wekacs import UsageError
from wekacs.bridge.command import Complaints, weka_command
from wekacs.bridge.install.missing_classes import DROPPED, whereabouts
from wekacs.bridge.install.packages import classes_of
from wekacs.bridge.install.settings import Settings
from wekacs.bridge.nested_names import spelt_out
from wekacs.bridge.schemes import Scheme
from wekacs.cli.main import app
from wekacs.learners.spelling import parse_learner


def schemes(*words):
    return CliRunner().invoke(app, ["schemes", *words], catch_exceptions=False).stdout


def names_in(listing):
    return set(re.findall(r"(?m)^  (\S+) ", listing))


def test_every_kind_is_listed_and_only_what_can_be_run():
    listing = schemes()
    kinds = "Learners,Regressors,Filters,Clusterers,Attribute evaluators,Searches,Associators"
    assert re.findall(r"(?m)^(\w[\w ]*) \(\d+\)$", listing) == kinds.split(",")
    assert {"J48", "AdaCost", "EM", "Ranker", "Apriori", "Remove"} <= names_in(listing)
    assert not {"Evaluation", "Sourcable", "AbstractClassifier", "Filter"} & names_in(listing)


def test_a_word_is_a_kind_or_part_of_a_name():
    learners, regressors = names_in(schemes("classifiers")), names_in(schemes("Regressors"))
    assert {"J48", "Logistic"} <= learners - regressors
    assert {"LinearRegression", "M5P"} <= regressors - learners
    assert {"RandomForest", "Bagging"} <= regressors & learners
    assert names_in(schemes("forest")) == {"RandomForest", "RandomForestFast"}
    both = {"supervised.attribute.Discretize", "unsupervised.attribute.Discretize"}
    assert both <= names_in(schemes("Discretize"))


def test_one_scheme_shows_wekas_own_help():
    shown = " ".join(schemes("j48").split())
    theirs = run(*weka_command("J48", ["-h"])).stderr.partition("trees.J48:")[2]
    assert "-C <pruning confidence>" in theirs
    assert " ".join(theirs.split()) in shown
    assert "Defaults: weka.classifiers.trees.J48 -C 0.25 -M 2" in shown


@pytest.mark.parametrize(
    ("learner", "said"),
    [
        ("ADTree", r"`wekacs packages install alternatingDecisionTrees`.*weka=.3\.6\.14."),
        ("weka.classifiers.meta.MetaCost", "`wekacs packages install metaCost`"),
        ("SMOTE+j48", "`wekacs packages install SMOTE`"),
        ("FilteredClassifier -F SMOTE", "`wekacs packages install SMOTE`"),
        ("Bagging -W weka.classifiers.trees.ADTree", "install alternatingDecisionTrees"),
        ("SimpleKMeans", "one of Weka's clusterers"),
        ("NaiveBays", r"Did you mean 'NaiveBayes'\?"),
    ],
)
def test_an_unknown_class_is_answered_with_where_it_is(learner, said):
    with pytest.raises(UsageError, match=said):
        parse_learner(learner)


@pytest.mark.parametrize("name", ["Evaluatio", "Sourceable", "AbstractClassifer", "CostMatrx"])
def test_only_learners_are_suggested(name):
    with pytest.raises(UsageError) as refused:
        wekacs.WekaClassifier(name).fit([[0], [1]], ["a", "b"])
    offered = set(re.findall(r"\w+", str(refused.value).partition(".")[2]))
    assert not offered & {"Evaluation", "Sourcable", "AbstractClassifier", "CostMatrix"}


@pytest.mark.parametrize(
    ("kind", "typed", "right", "wrong"),
    [
        ("WekaRegressor", "LinearRegresion", "LinearRegression", "NaiveBayes"),
        ("WekaRegressor", "Logisti", "", "Logistic"),
        ("WekaRegressor", "J4", "", "j48"),
        ("WekaClassifier", "Logisti", "Logistic", "M5P"),
        ("WekaClassifier", "LinearRegresion", "", "LinearRegression"),
    ],
)
def test_regressors_and_classifiers_are_not_suggested_for_each_other(kind, typed, right, wrong):
    with pytest.raises(UsageError, match=f"Unknown learner.*{right}") as refused:
        getattr(wekacs, kind)(typed).fit([[0], [1]], [0, 1])
    assert wrong.lower() not in re.findall(r"\w+", str(refused.value).lower())


def test_an_old_weka_lists_its_schemes_without_stack_traces():
    done = cli("schemes", "--weka-jar", weka_jar("3.6.14"))
    assert ("ADTree" in done.stdout, done.stderr) == (True, "")


def test_an_old_weka_is_told_of_the_bundled_one():
    old = Settings(weka_jar=str(weka_jar("3.6.14")))
    assert "The bundled Weka 3.9.7 has it" in whereabouts("HoeffdingTree", old)
    assert whereabouts("ADTree", old) is None


def test_each_dropped_class_is_in_the_weka_that_is_named():
    rows = [line.split("\t") for line in DROPPED.read_text().splitlines()[1:]]
    held = {version: set(classes_of(weka_jar(version))) for version in {row[1] for row in rows}}
    assert [name for name, version in rows if name not in held[version]] == []
    assert not {name for name, _ in rows} & set(classes_of(WRAPPER_JARS / "weka.jar"))


@pytest.mark.parametrize(
    ("name", "full"),
    [
        ("NaiveBayes", "weka.classifiers.bayes.NaiveBayes"),
        ("LinearRegression", "weka.classifiers.functions.LinearRegression"),
        (".J48", "weka.classifiers.trees.J48"),
        ("Instances", "weka.core.Instances"),
    ],
)
def test_wekacs_weka_takes_the_class_that_can_be_run(name, full):
    assert weka_command(name, [])[-1] == full


def test_wekacs_weka_does_not_choose_between_two_filters():
    with pytest.raises(UsageError, match=r"could be .*\.supervised\..* or .*\.unsupervised\."):
        weka_command("Discretize", [])


def test_short_names_are_spelt_out_for_an_old_weka():
    old = Settings(weka_jar=str(weka_jar("3.6.14")))
    words = ["-t", "J48", "-F", "SMOTE -S 1", "-B", "Bagging -W NaiveBayes", "-W", ".ADTree"]
    assert spelt_out(words, old) == [
        *("-t", "J48", "-F", "weka.filters.supervised.instance.SMOTE -S 1"),
        *("-B", "weka.classifiers.meta.Bagging -W weka.classifiers.bayes.NaiveBayes"),
        *("-W", "weka.classifiers.trees.ADTree"),
    ]


@pytest.mark.parametrize(
    ("learner", "full"),
    [
        ("Bagging -W Logistic", "-W weka.classifiers.functions.Logistic "),
        ("Stacking -M LinearRegression", '-M "weka.classifiers.functions.LinearRegression '),
        ("FilteredClassifier -F supervised.instance.Resample", "weka.filters.supervised.instance."),
    ],
)
def test_a_nested_name_is_not_taken_for_the_end_of_a_longer_one(learner, full):
    assert full in str(Scheme.of(parse_learner(learner).create()))


def test_wekacs_weka_spells_out_only_what_weka_would_not_find():
    words = weka_command("Vote", ["-B", "Logistic -R 1", "-B", "J48"])[-4:]
    assert words == ["-B", "weka.classifiers.functions.Logistic -R 1", "-B", "J48"]


def test_a_nested_name_of_two_filters_is_answered_with_both():
    with pytest.raises(UsageError, match=r"could be .*\.supervised\..* or .*\.unsupervised\."):
        parse_learner("FilteredClassifier -F Discretize")


@pytest.mark.parametrize(
    ("words", "has_failed"),
    [
        ("J48 -t IRIS -c 1", True),
        ("Remove -Z -i IRIS", True),
        ("Instances a b c d", True),
        ("Experiment -r -l gone.exp", True),
        ("Instances help", False),
        ("Remove -i IRIS -h", False),
    ],
)
def test_a_failure_is_read_from_what_weka_prints(words, has_failed):
    name, *arguments = (str(raw_file("iris.arff")) if w == "IRIS" else w for w in words.split())
    done = run(*weka_command(name, arguments))
    complaints = Complaints(arguments)
    for line in done.stderr.splitlines():
        complaints.note(line)
    assert (done.returncode, complaints.has_failed) == (0, has_failed)


def test_a_failing_wekacs_weka_does_not_exit_with_0():
    failed = CliRunner().invoke(app, ["weka", "J48", "-t", "gone.arff"], catch_exceptions=False)
    assert (failed.exit_code, "gone.arff" in failed.output) == (1, True)
    done = cli("weka", "FilteredClassifier", "-t", raw_file("iris.arff"), "-F", "SMOTE")
    assert (done.returncode, done.stderr.strip().count("\n")) == (2, 0)
    assert "`wekacs packages install SMOTE`" in done.stderr
