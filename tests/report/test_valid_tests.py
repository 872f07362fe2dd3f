"""Each validation scheme's lead is tested by the test that holds for it, and by no other."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import KFold

import wekacs
from tests.report.views import contents, document, summary, without
from wekacs import analysis
from wekacs.documents.blocks import TableBlock
from wekacs.documents.wording import p_clause

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

OVER_FOLDS = {"win-tie-loss", "t-tests", "anova", "anova-multiway", "tukey", "groups"}
LEARNERS = {"learners": "NaiveBayes,DecisionStump", "techniques": "none", "report": False}


def made_up(seed, rows=80):
    random = np.random.default_rng(seed)
    faulty = random.random(rows) < 0.35
    columns = {name: random.normal(faulty, 1) for name in "abc"}
    return pd.DataFrame({**columns, "class": np.where(faulty, "fp", "nfp")})


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    """Seven projects, of which the first has four releases."""
    folder, lines = tmp_path_factory.mktemp("projects"), []
    for at, project in enumerate("aaaabcdefg"):
        made_up(at).to_csv(folder / f"{project}{at}.csv", index=False)
        lines.append(f'{{file = "{project}{at}.csv", project = "{project}", release = {at}}}')
    (folder / "study.toml").write_text(f"data = [{', '.join(lines)}]\n")
    return wekacs.compare(
        folder / "study.toml", validation="cross-project", cost_ratios=3, **LEARNERS
    )


def test_projects_count_once_in_wilcoxons_test(projects):
    by_set = projects.folds.pivot(index="dataset", columns="learner", values="auc")
    by_project = by_set.groupby(by_set.index.str[0]).mean()
    p = stats.wilcoxon(by_project["NaiveBayes"], by_project["DecisionStump"]).pvalue
    page = document(projects, "auc")
    assert f"is significant by Wilcoxon's test over 7 projects ({p_clause(p)})" in page.answer
    assert contents(page)["wilcoxon"].frame[["n", "p"]].to_numpy().tolist() == [[7, p]]
    assert "over 7 projects" in contents(page)["critical-difference"].caption
    assert "applied twice" in contents(page)["scott-knott"].caption
    assert projects.validation.valid_test in " ".join(summary(projects).split())


@pytest.mark.parametrize("measure", ["auc", "cost"])
def test_no_test_over_folds_is_shown_across_projects(projects, measure):
    tables = contents(document(projects, measure), TableBlock)
    assert not OVER_FOLDS & {name.removeprefix("learner-") for name in tables}
    assert tables["ranking"].frame.get("low", pd.Series()).isna().all()


def test_five_projects_are_too_few(projects, tmp_path):
    fewer = without(projects, "dataset IN ('f8', 'g9')", tmp_path)
    page = document(fewer, "auc")
    assert "cannot be tested on 5 projects" in page.answer
    assert "p" not in contents(page)["wilcoxon"].frame


def test_periods_are_the_sample_in_time_order():
    study = wekacs.compare(
        made_up(0, 400).assign(day=range(400)),
        validation="time:8",
        time="day",
        target="class",
        measure="auc",
        runs=2,
        **LEARNERS,
    )
    periods = study.folds.pivot_table("auc", "fold", "learner")
    p = stats.wilcoxon(periods["NaiveBayes"], periods["DecisionStump"]).pvalue
    page = document(study)
    assert f"by Wilcoxon's test over {len(periods)} periods ({p_clause(p)})" in page.answer
    assert not OVER_FOLDS & set(contents(page))


def test_a_test_file_tests_accuracy_by_its_rows_and_auc_not_at_all():
    study = wekacs.compare(made_up(0), test=made_up(1, 300), measure="accuracy", **LEARNERS)
    (dataset,) = study.datasets["dataset"]
    scores = (study.scores(dataset, name, "none") for name in ("NaiveBayes", "DecisionStump"))
    p = stats.ttest_rel(*((each.positive == each.flagged) * 1.0 for each in scores)).pvalue
    assert f"significant ({p_clause(p)})" in document(study).answer
    page = document(study, "auc")
    assert "cannot be tested on a test file" in page.answer
    assert not {*OVER_FOLDS, "scott-knott"} & set(contents(page))


def test_runs_that_repeat_a_splitters_folds_add_no_confidence():
    asked = {"validation": KFold(4), "measure": "auc", **LEARNERS}
    studies = [wekacs.compare(made_up(0), runs=runs, cost_ratios=3, **asked) for runs in (1, 6)]
    single, repeated = (pd.read_csv(each.folder / "folds.csv") for each in studies)
    of_auc = {"measure": "auc", "by": "learner"}
    for test in (
        partial(analysis.corrected_ttest, **of_auc),
        partial(analysis.pooled_ttest, first="NaiveBayes", second="DecisionStump", **of_auc),
        partial(analysis.tukey_pairs, **of_auc),
        partial(analysis.scott_knott, **of_auc),
        partial(analysis.anova, factors="learner", measure="auc"),
        analysis.rank_techniques,
    ):
        pd.testing.assert_frame_equal(test(repeated), test(single))
    once, often = map(document, studies)
    assert often.answer.partition(";")[2] == once.answer.partition(";")[2]
    for table, columns in (("t-tests", ["n", "t", "p"]), ("ranking", ["auc", "low", "high"])):
        frames = (contents(page, TableBlock)[table].frame[columns] for page in (once, often))
        pd.testing.assert_frame_equal(*frames)
