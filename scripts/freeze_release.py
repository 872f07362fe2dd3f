"""Write the files that tests/released holds every later wekacs to, for the latest release.

    git worktree add ../released 460f229
    PYTHONPATH=../released python scripts/freeze_release.py

It refuses any other wekacs than that release, and to replace files that exist: they stand for what
users have stored, so a test that fails on them is never mended by making them again. For a new
release, add it to RELEASES, and what it stores anew to the lists here. It needs git, and the
catalogue set kc3.
"""

import contextlib
import gzip
import json
import os
import pickle
import pickletools
import platform
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any
from unittest import mock

import imblearn
import joblib
import numpy as np
import pandas as pd
import sklearn
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import wekacs

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests import manual  # noqa: E402
from tests.released import facts, interface, own_code, support  # noqa: E402
from tests.released.support import command, content  # noqa: E402

RELEASE = support.RELEASES[-1]
FOLDER = support.HERE / RELEASE
CHECKOUT = Path(wekacs.__file__).parent.parent

OWN = "tests.released.own_code"
ONE_RUN = "--runs 1 --folds 2"
BY_AUC = "--learners NaiveBayes,j48 --techniques none --measure auc"
BAYES = "--learners NaiveBayes --techniques none,rus --cost-ratio 5"
PROJECTS = "compare train.arff new.arff"
# By name: the command, and what its report must mention.
STORES = {
    "folds": (
        "compare train.arff --learners 'tree=j48 -M 5,J48 -M 5,log+infogain:2+NaiveBayes' "
        "--techniques 'none,mine=rus+balanced,weighting,ros,smote,rusboost+rounds=2,"
        "smoteboost+rounds=2,underbagging+bags=2,csb2+rated+rounds=2,adac2+rounds=2' "
        f"--cost-ratios 2.5,25 --effort loc {ONE_RUN}",
        ["j48 -M 5", "rus+balanced"],
    ),
    "format-1": (f"compare train.arff --learners 'rf100 -I 3' {ONE_RUN} --seed 7", ["adacost"]),
    "matrix": (
        f"{PROJECTS} --learners tree=j48 --techniques none,threshold,metacost+bags=2 "
        f"--cost-matrix '[0 2; 15 0]' --drop-duplicates {ONE_RUN}",
        ["[0 2; 15 0]"],
    ),
    "test-file": (
        "compare train.arff --test new.arff --effort loc --runs 2 --learners 'few=rf100 -I 3' "
        "--techniques none,rus --cost-ratio 10 --seed 7",
        ["few"],
    ),
    "no-costs": (f"compare train.arff {BY_AUC} --by learner {ONE_RUN}", ["AUC"]),
    "three-classes": (
        "compare train.arff --target team --keep class --learners NaiveBayes,j48 "
        f"--techniques none --measure accuracy {ONE_RUN}",
        ["team"],
    ),
    "counts": (f"compare counts.csv --ignore opened --effort loc {BAYES} {ONE_RUN}", ["bugs"]),
    "any-faulty": (f"compare issues.csv --faulty-if-any 'ISSUE-*' {BAYES} {ONE_RUN}", ["faulty"]),
    "findings": (f"compare leaky.csv {BAYES} {ONE_RUN}", ["was_faulty", "change_id"]),
    "failures": (
        f"compare train.arff --techniques none,rus,{OWN}:Broken --cost-ratio 5 {ONE_RUN}",
        ["not written yet"],
    ),
    "split": (f"compare train.arff --validation split:70 --runs 2 {BAYES}", ["70"]),
    "bootstrap": (
        "compare train.arff --validation bootstrap:3 --learners NaiveBayes --techniques rus "
        "--cost-ratio 5",
        ["bootstrap"],
    ),
    "splitter": (
        "compare train.arff --validation sklearn.model_selection:GroupKFold+n_splits=3 "
        f"--groups team {BAYES}",
        ["GroupKFold"],
    ),
    "time": (f"compare counts.csv --time opened --validation time:3+gap=5d {BAYES}", ["opened"]),
    "next-release": (
        f"compare releases --validation next-release {BAYES}",
        ["shop", "no labels: HEAD"],
    ),
    "all-releases": (f"compare releases --validation next-release:all {BY_AUC}", ["shop"]),
    "cross-project": (f"{PROJECTS} other.csv --validation cross-project {BAYES}", ["other"]),
    "pairs": (f"{PROJECTS} other.csv --validation cross-project:pairs {BY_AUC}", ["other"]),
    "own-code": ("compare own.toml", ["Share inspected", "Cleaned"]),
    "scikit-learn": (
        "compare train.arff --ignore team,churn --learners near=sklearn.neighbors:"
        f"KNeighborsClassifier+n_neighbors=3 --techniques none,rus --cost-ratio 5 {ONE_RUN}",
        ["KNeighborsClassifier"],
    ),
    "renamed": (f"compare train.arff --learners 'tree=j48 -M 9' --techniques rus {ONE_RUN}", []),
    "resumed": (
        "compare django-4.2 --learners 'j48,bayes=NaiveBayes' --techniques none,rus,metacost,ros "
        f"--cost-ratios 2.5,25 {ONE_RUN}",
        ["metacost"],
    ),
    "seliya2011": ("reproduce seliya2011 --datasets kc3 --runs 1", []),
}
# What ran in the same folder first, and is now set aside there.
EARLIER = {
    "cross-project": f"{PROJECTS} --validation cross-project {BAYES}",
    "renamed": f"compare train.arff --learners 'tree=j48 -M 2' --techniques rus {ONE_RUN}",
}
# The first release's stores that this one goes on with.
RESUMED = {"resumed": "folds", "seliya2011": "seliya2011"}
KEYED_BY = {"own-code": ["python"], "scikit-learn": ["sklearn"], "splitter": ["sklearn"]}
PAPER_TABLES = {"seliya2011": ["tables/table5.csv", "tables/table9.csv", "tables/verdicts.csv"]}
OWN_STUDY = f"""data = "train.arff"
runs = 1
folds = 2
cost_ratios = [5]
measures = ["{OWN}:INSPECTED"]

[learners]
tree = "j48"
clipped = {{ class = "{OWN}:clipped" }}

[techniques]
cleaned = {{ class = "{OWN}:Cleaned", limit = 0.3 }}
halves = {{ class = "{OWN}:Halves" }}
"""

TRAINED = {
    "default": "train train.arff",
    "default-with-costs": "train train.arff --cost-ratio 3",
    "default-by-row": "train train.arff --cost-ratio 0.05 --miss-cost loc",
    "steps": "train train.arff --learner log+cfs+NaiveBayes --technique weighting --cost-ratio 5",
    "forest": "train train.arff --technique none --learner 'rf100 -I 3' --cost-ratio 5 --seed 7",
    "balanced": "train train.arff --technique balanced --cost-matrix '[0 2; 15 0]'",
    "smote": "train train.arff --technique smote+percent=200+neighbours=3",
    "underbagging": "train train.arff --technique underbagging+bags=2+by-cost --cost-ratio 2",
    "csb2-rated": "train train.arff --technique csb2+rated+rounds=3 --cost-ratio 2 --positive nfp",
    "own-technique": f"train train.arff --technique {OWN}:Halves+parts=3",
    "any-faulty": "train issues.csv --faulty-if-any 'ISSUE-*' --cost-ratio 3",
    "mined": "train releases/002-v2.0.arff --cost-ratio 2",
    "count": "train counts.csv --ignore opened --cost-ratio 3",
    "advised-blend": "advise train.arff --cost-ratio 2..8",
    "advised-blend-policy": "advise train.arff --cost-ratio 0.01",
    "advised-blend-releases": "advise train.arff other.csv --effort loc --cost-ratio 4",
}
# What `wekacs predict` is given, where that is not new.arff.
PREDICTED = {"any-faulty": "issues.csv", "count": "counts.csv", "mined": "releases/HEAD.arff"}
EXPORTED = ("steps", "csb2-rated")
# The parts of a model file and the kinds of scheme, all of which must occur.
PARTS = {
    *("weka", "likeliest", "least-cost", "ranked", "average", "committee", "blend", "sized-blend"),
    *("blend-members", "calibration", "rank-model", "rank-term"),
    *("regressor", "clusterer", "selector"),
}


def write_json(name: str, value: dict[str, Any]) -> None:
    def spelt(item: Any, depth: int) -> str:
        line = json.dumps(item, allow_nan=False)
        if not isinstance(item, dict) or (depth and len(line) < 80):
            return line
        rows = [f"{' ' * (depth + 1)}{json.dumps(k)}: {spelt(item[k], depth + 1)}" for k in item]
        return "{\n" + ",\n".join(rows) + f"\n{' ' * depth}}}"

    keep(f"{name}.json", f"{spelt(value, 0)}\n".encode())


def keep(name: str, data: bytes) -> None:
    path = FOLDER / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def modules(rows: int, seed: int) -> pd.DataFrame:
    """Made-up modules, with a nominal column and missing values."""
    random = np.random.default_rng(seed)
    size, knots, churn = random.normal(size=(3, rows))
    team = random.choice(["web", "core", "tools"], rows)
    risk = 1.4 * size + knots + 0.6 * churn + (team == "core") + random.normal(size=rows)
    return pd.DataFrame(
        {
            "module": [f"src/m{seed}_{row}.py" for row in range(rows)],
            "loc": np.ceil(80 * np.exp(0.7 * size)),
            "complexity": np.ceil(6 * np.exp(0.5 * knots)),
            "churn": np.where(random.random(rows) < 0.15, np.nan, np.exp(churn).round(2)),
            "team": pd.Categorical(team, ["web", "core", "tools"]),
            "class": pd.Categorical(np.where(risk > 1.6, "fp", "nfp"), ["nfp", "fp"]),
        }
    )


def repository(folder: Path) -> None:
    """A made-up project. Its second and third releases are less than a window apart."""
    random, lengths = np.random.default_rng(5), {}

    def git(day: int, *words: str) -> None:
        who = {
            "NAME": "Ann",
            "EMAIL": "ann@example.org",
            "DATE": f"{1577880000 + day * 86400} +0000",
        }
        env = {f"GIT_{role}_{key}": who[key] for role in ("AUTHOR", "COMMITTER") for key in who}
        env |= {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", *words], cwd=folder, env=env, check=True, capture_output=True)

    def commit(day: int, message: str, grown: dict[int, int]) -> None:
        for file, more in grown.items():
            lengths[file] = lengths.get(file, 0) + more
            lines = [f"def f{file}_{at}(x):\n    return x or {at}\n" for at in range(lengths[file])]
            (folder / f"part{file}.py").write_text("".join(lines))
        git(day, "add", "--all")
        git(day, "commit", "-m", message)

    folder.mkdir()
    git(0, "init", "--initial-branch=main")
    commit(0, "Start", dict(enumerate(random.integers(1, 30, 24))))
    for number, day in enumerate((10, 300, 400, 700), 1):
        commit(day, "Add features", dict.fromkeys(random.choice(24, 8, replace=False), 2))
        git(day, "tag", f"v{number}.0")
        sizes = np.array(list(lengths.values()))
        faulty = random.choice(24, 6, replace=False, p=sizes / sizes.sum())
        commit(day + 20, "Fix a crash", dict.fromkeys(faulty, 1))
    commit(1000, "Add features", {0: 1})


def freeze_data() -> None:
    """Beside the first release's train.arff and new.arff."""
    support.unpack(support.FROZEN / "data", Path())
    frame = modules(60, 4)
    is_faulty, features = frame["class"] == "fp", frame.drop(columns="class")
    bugs = is_faulty * (1 + frame.index % 3)
    opened = pd.date_range("2020-01-01", periods=len(frame), freq="3D")
    tables = {
        "other.csv": modules(90, 5),
        "counts.csv": features.assign(opened=opened, bugs=bugs),
        "issues.csv": features.assign(**{"ISSUE-1": 1 * (bugs == 1), "ISSUE-2": 1 * (bugs > 1)}),
        "leaky.csv": features.assign(change_id=frame.index + 1, was_faulty=is_faulty, bugs=bugs),
    }
    for name, table in tables.items():
        table.to_csv(name, index=False)
    Path("own.toml").write_text(OWN_STUDY)
    repository(Path("shop"))
    command("wekacs mine shop --out releases")
    for path in map(Path, (*tables, "own.toml", *Path("releases").iterdir())):
        keep(f"data/{path.as_posix()}", path.read_bytes())
    write_json("mined", {"shop": {"folder": "releases", "facts": facts.of_mined(Path("releases"))}})


def forget_this_machine(path: Path) -> None:
    """A store records where its data was. Nothing else in it is changed."""
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as store:
        store.execute(
            "UPDATE datasets SET source = replace(source, ?, '/study')", [str(Path.cwd())]
        )
        store.execute("VACUUM")


def freeze_stores() -> None:
    expected = {}
    for name, (words, mentioned) in STORES.items():
        ending = f"--out {name}" if name in PAPER_TABLES else f"--no-report --out {name}"
        case: dict[str, Any] = {"command": f"wekacs {words} {ending}", "mentioned": mentioned}
        case |= {"keyed_by": KEYED_BY.get(name, []), "status": int(name == "failures")}
        if name in RESUMED:
            support.unpack(support.FROZEN / "stores" / RESUMED[name], Path(name))
        if name in EARLIER:
            command(line := f"wekacs {EARLIER[name]} {ending}")
            case["earlier"] = {"command": line, "folds": facts.plain(wekacs.open_study(name).folds)}
        command(case["command"], status=case["status"])
        forget_this_machine(Path(name, "study.sqlite"))
        for file in ("study.sqlite", "folds.csv", ".written"):
            keep(f"stores/{name}/{file}.gz", Path(name, file).read_bytes())
        expected[name] = case | {"facts": facts.of_study(wekacs.open_study(name))}
        if name in PAPER_TABLES:
            expected[name]["tables"] = {
                table: facts.plain(pd.read_csv(Path(name, table))) for table in PAPER_TABLES[name]
            }
    write_json("stores", expected)


def estimators() -> dict[str, tuple[Any, str]]:
    """Each with the form of its inputs."""
    matrix = wekacs.CostMatrix([[0, 6], [1, 0]], labels=["fp", "nfp"])
    stump, forest = wekacs.WekaClassifier("DecisionStump"), wekacs.RandomForest(2, max_depth=3)
    bins = wekacs.WekaFilter("supervised.attribute.Discretize")
    logistic = make_pipeline(StandardScaler(), LogisticRegression())
    tree = DecisionTreeClassifier(max_depth=2)
    words = "FilteredClassifier -F weka.filters.unsupervised.attribute.StringToWordVector"

    def by_name(technique: Any, learner: Any = None) -> Any:
        return wekacs.CostSensitive(learner, 3, technique=technique)

    by_form = {
        "frame": {
            "j48": wekacs.J48(confidence_factor=0.3, min_leaf=3, laplace=True),
            "j48-stock": wekacs.J48(engine="weka"),
            "forest": wekacs.RandomForest(3, max_depth=4, importance=True, random_state=7),
            "weka-classifier": wekacs.WekaClassifier(
                "Bagging -I 2 -W weka.classifiers.bayes.NaiveBayes -- -K", random_state=7
            ),
            "package-classes": wekacs.WekaClassifier(
                "CSB2 -I 2 -cost-ratio 3 -W weka.classifiers.trees.J48Fast"
            ),
            "package-forest": wekacs.WekaClassifier("RandomForestFast -I 2 -S 5"),
            "updateable": wekacs.WekaClassifier("NaiveBayesUpdateable"),
            "weighting": wekacs.Weighting(cost=5),
            "weighting-by-row": wekacs.Weighting(cost=0.05, miss_cost="loc", drop_miss_cost=True),
            "weighting-balanced": wekacs.Weighting(forest, {"fp": 2}, balance=True),
            "threshold": wekacs.Threshold(wekacs.J48(laplace=True), matrix),
            "threshold-by-row": wekacs.Threshold(cost=0.05, miss_cost="loc"),
            "rus": wekacs.RUS(wekacs.J48(), 3, random_state=7),
            "metacost": wekacs.MetaCost(cost=5, n_bags=3),
            "adacost": wekacs.AdaCost(cost=5, n_estimators=3),
            "adacost-signed": wekacs.AdaCost(stump, 2, n_estimators=4, signed=True),
            "adacost-rated": wekacs.AdaCost(stump, 2, n_estimators=3, rated=True),
            "adac2": wekacs.AdaC2(cost=2, n_estimators=3, start="cost"),
            "csb2": wekacs.CSB2(cost=2, n_estimators=3, confidence=True),
            "csb2-least-cost": wekacs.CSB2(stump, 2, n_estimators=3, least_cost=True, rated=True),
            "ros": by_name("ros"),
            "smote": by_name("smote+by-cost+balanced"),
            "rusboost": by_name("rusboost+rounds=3+share=40"),
            "smoteboost": by_name("smoteboost+rounds=2"),
            "underbagging": by_name("underbagging+bags=2", forest),
            "own-technique": by_name(own_code.Cleaned(0.3)),
            "own-average": by_name(own_code.Halves()),
            "steps": wekacs.Preprocessed("NaiveBayes -K", steps=["log", "infogain:2"]),
            "steps-fast": wekacs.Preprocessed(wekacs.J48(), steps=["discretise"]),
            "steps-under-rus": wekacs.RUS(wekacs.Preprocessed(forest, steps=["standardise"]), 2),
            "steps-selector": wekacs.Preprocessed(
                "NaiveBayes", steps=[wekacs.WekaSelector("InfoGainAttributeEval", k=2), bins]
            ),
            "own-step": own_code.clipped(),
            "own-step-boosted": wekacs.CSB2(own_code.clipped(), 2, n_estimators=2),
            "filter": bins,
            "selector": wekacs.WekaSelector("CfsSubsetEval", "GreedyStepwise -B"),
            "selector-ranking": wekacs.WekaSelector("InfoGainAttributeEval", k=2),
            "selector-components": wekacs.WekaSelector("PrincipalComponents", k=2),
            "advisor": wekacs.Advisor(4, folds=3, outer_folds=2),
            "advisor-range": wekacs.Advisor((2, 8), folds=2, outer_folds=None, effort="loc"),
            "pipeline": make_pipeline(
                clone(bins), wekacs.WekaSelector("InfoGainAttributeEval", k=3), wekacs.RUS(cost=3)
            ),
            "voting": VotingClassifier([("w", wekacs.Weighting(cost=5))], voting="soft"),
            "search": GridSearchCV(
                wekacs.Weighting(wekacs.J48(), 5),
                {"estimator__min_leaf": [2, 20]},
                cv=wekacs.WekaKFold(3),
                scoring=wekacs.cost_scorer(5),
            ),
        },
        "dataset": {"weighted-rows": wekacs.Threshold(forest, 4)},
        "costs by row": {"adac2-by-row": wekacs.AdaC2(cost=0.02, n_estimators=2)},
        "batches": {"batches": wekacs.WekaClassifier("NaiveBayesUpdateable")},
        "booleans": {"booleans": wekacs.RUS(cost=2)},
        "text": {"text": wekacs.WekaClassifier(words)},
        "dates": {"dates": wekacs.J48()},
        "three classes": {"three-classes": wekacs.Threshold(stump, {"core": 2})},
        "array": {
            "array": wekacs.RUS(forest, 3),
            "filter-unsupervised": wekacs.WekaFilter("unsupervised.attribute.Normalize"),
            "selector-array": wekacs.WekaSelector("InfoGainAttributeEval", k=1),
        },
        "resampled": {"filter-resampling": wekacs.WekaFilter("SpreadSubsample -M 1")},
        "numbers": {
            "over-logistic": wekacs.Weighting(logistic, 5),
            "threshold-over-tree": wekacs.Threshold(tree, 5),
            "boosted-tree": wekacs.AdaC2(tree, 2, n_estimators=2),
            "scaled": wekacs.Preprocessed("NaiveBayes", steps=[StandardScaler(), "discretise:3"]),
            "steps-before-tree": wekacs.Preprocessed(tree, steps=["log"]),
            "sampler": by_name(RandomUnderSampler()),
        },
        "quantity": {
            "regressor": wekacs.WekaRegressor("M5P -M 20"),
            "regressor-steps": wekacs.WekaRegressor("log+LinearRegression"),
            "regressor-forest": wekacs.WekaRegressor("RandomForest -I 2 -depth 3", random_state=7),
            "selector-regression": wekacs.WekaSelector("CfsSubsetEval", regression=True),
        },
        "quantity in batches": {"regressor-batches": wekacs.WekaRegressor("SGD -F 2 -L 0.00001")},
        "no class": {
            "clusterer": wekacs.WekaClusterer("SimpleKMeans -N 3", random_state=7),
            "clusterer-densities": wekacs.WekaClusterer("EM -N 2"),
        },
    }
    return {name: (each, form) for form, named in by_form.items() for name, each in named.items()}


def part_types(part: Any) -> set[str]:
    if isinstance(part, dict):
        return {part["type"]} | part_types(list(part.values()))
    return set().union(*map(part_types, part)) if isinstance(part, list) else set()


def freeze_models(fitted: dict[str, tuple[Any, str]]) -> None:
    expected: dict[str, dict[str, Any]] = {}
    for name, words in TRAINED.items():
        files = {"--out": f"{name}.wekacs"}
        files |= {"--weka-model": f"{name}.model"} if name in EXPORTED else {}
        for flag, file in files.items():
            line = f"wekacs {words} {flag} {file}"
            command(line)
            expected[file] = {"command": line, "form": "mined" if name == "mined" else "frame"}
            expected[file]["new"] = PREDICTED.get(name, "new.arff")
    for name, (model, form) in (fitted | {"size": (advised("size alone"), "frame")}).items():
        with contextlib.suppress(wekacs.UsageError):
            wekacs.save_model(model, f"saved-{name}.wekacs")
            expected[f"saved-{name}.wekacs"] = {"form": form}
    for name in ("regressor", "clusterer"):
        model, form = fitted[name]
        wekacs.save_model(model, f"saved-{name}.model", format="weka")
        for suffix in ("wekacs", "model"):
            expected[f"saved-{name}.{suffix}"] = {"form": form, "new": "new.arff"}
    parts: set[str] = set()
    for file, case in expected.items():
        keep(f"models/{file}", Path(file).read_bytes())
        model = wekacs.load_model(file)
        case["facts"] = facts.offered(facts.of_model(model, case["form"]))
        with contextlib.suppress(wekacs.UsageError):
            case["export"] = facts.of_export(model, "export.model", case["form"])
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                held = json.loads(archive.read("model.json"))
            parts |= {held["kind"]} if "kind" in held else part_types(held["predictor"])
        if "new" in case:
            command(f"wekacs predict {file} {case['new']} --out risks.csv")
            case["predict"] = facts.plain(pd.read_csv("risks.csv"))
    assert parts == PARTS, parts ^ PARTS
    write_json("models", expected)


def datasets() -> dict[str, Any]:
    """One for each way in which a column gets its role."""
    frame = modules(12, 3).assign(changed=pd.date_range("2020-01-30", periods=12))
    frame["class"] = pd.Categorical(["nfp", "fp"] * 6, ["nfp", "fp"])
    # As the catalogue makes its sets, whose own rows may not be kept here.
    listed = wekacs.read("leaky.csv", target="was_faulty", ignore="bugs")
    listed._target_is_named, listed.effort, listed.project, listed.release = False, "loc", "ant", 2
    listed._outcomes, listed._count_column = ("was_faulty", "bugs"), "bugs"
    listed._kept = listed._settled = frozenset(listed.X)
    mined = list(map(wekacs.read, sorted(Path("releases").glob("0*.arff"))))
    return {
        "dataset": wekacs.Dataset(
            frame,
            [1, 2, 1, 0.5, 1, 1] * 2,
            "twelve modules",
            "class",
            identifiers=["module", "changed"],
            date_formats={"changed": "yyyy-MM-dd"},
            sparse_rows=[True, False] * 6,
            credit="Made up.",
        ),
        "dataset-sample": wekacs.read("django-5.0").take(slice(0, 733, 25)),
        "dataset-catalogue": listed,
        "dataset-mined": mined[0],
        "dataset-releases": mined,
        "dataset-any-faulty": wekacs.read("issues.csv", faulty_if_any="ISSUE-*"),
        "dataset-kept": wekacs.read("leaky.csv", keep="was_faulty,change_id"),
        "dataset-part": wekacs.read(
            "counts.csv", effort="loc", time="opened", project="shop", release=1.5
        ).take(slice(40)),
    }


def advised(name: str) -> Any:
    """An advisor that chose this candidate, which on so few rows would lose to the blend."""
    chosen = property(lambda own: next(each for each in own.candidates if each.name == name))
    with mock.patch("wekacs.advice.choice.Choice.winner", chosen):
        return facts.fit(wekacs.Advisor(4, folds=2, outer_folds=None, effort="loc"))


def library_in(pickled: bytes) -> str:
    """The library whose objects it holds, NumPy aside. That names its folder."""
    texts = {text for _, text, _ in pickletools.genops(pickled) if isinstance(text, str)}
    held = {text.partition(".")[0] for text in texts}
    return next((each for each in ("imblearn", "sklearn", "pandas") if each in held), "wekacs")


def freeze_pickles(fitted: dict[str, tuple[Any, str]]) -> None:
    releases = [wekacs.read(name) for name in ("train.arff", "other.csv", "new.arff")]
    releases[-1].frame["class"] = pd.Categorical([None] * len(releases[-1]), ["nfp", "fp"])
    advisor = wekacs.Advisor(4, folds=2, effort="loc").fit(releases)
    assert advisor.advice_.size == "loc"
    continued = facts.fit(wekacs.WekaClassifier("NaiveBayesUpdateable"))
    as_they_are = {
        "advisor-releases": advisor,
        "advisor-size": advised("size alone"),
        "advisor-technique": advised("rus over rf100"),
        "advisor-tree": advisor.tree_,
        "advice": advisor.advice_,
        "fit-then-batch": continued.partial_fit(*facts.inputs("new")),
        "loaded": wekacs.load_model("csb2-rated.wekacs"),
        "loaded-own-technique": wekacs.load_model("own-technique.wekacs"),
        "loaded-any-faulty": wekacs.load_model("any-faulty.wekacs"),
        "loaded-policy": wekacs.load_model("advised-blend-policy.wekacs"),
        "loaded-weka-model": wekacs.load_model("steps.model"),
        "folds": wekacs.WekaKFold(2, n_repeats=2, random_state=7),
        "scorer": wekacs.cost_scorer(0.05, "fp", measure="tc", miss_cost="loc"),
        "cost-matrix": wekacs.CostMatrix([[0, 10], [1.5, 0]], labels=["fp", "nfp"]),
        "measure": own_code.INSPECTED,
        "error": wekacs.DataError("A bad row.", 12),
        **datasets(),
    }
    others = {name: (value, "frame") for name, value in as_they_are.items()}
    others["loaded-regressor"] = wekacs.load_model("saved-regressor.wekacs"), "quantity"
    unfitted = {type(each): each for each, _ in estimators().values()}
    for kind, each in unfitted.items():
        if kind.__name__ in wekacs.__all__ and library_in(pickle.dumps(each)) == "wekacs":
            others[f"unfitted-{kind.__name__}"] = each, "frame"
    expected = {}
    for name, (value, form) in (fitted | others).items():
        pickled = pickle.dumps(value)
        files = {f"{library_in(pickled)}/{name}.pkl.gz": pickled}
        if name in ("forest", "rusboost", "regressor"):
            joblib.dump(value, "dump.joblib")
            files[f"{library_in(pickled)}/{name}.joblib"] = Path("dump.joblib").read_bytes()
        case = {"form": form, "refit": name in fitted}
        case["facts"] = facts.offered(facts.of_object(pickle.loads(pickled), form))
        with contextlib.suppress(wekacs.UsageError):
            wekacs.save_model(value, "again.wekacs")
            asked = ("class", "labels", "probabilities", "transformed")
            case["saved"] = facts.offered(
                facts.of_model(wekacs.load_model("again.wekacs"), form, asked)
            )
        for file, held in files.items():
            keep(f"pickles/{file}", held)
            expected[file] = case
    write_json("pickles", expected)
    versions = {each.__name__: each.__version__ for each in (np, pd, sklearn, imblearn, joblib)}
    write_json("made-with", versions | {"python": platform.python_version().rpartition(".")[0]})


def manual_of(checkout: Path) -> list[str]:
    """The code on each page, in blocks and within lines. The architecture is no promise."""
    pages = [page for page in manual.pages(checkout) if page.name != "architecture.md"]
    code = re.compile(r"^```(?!text).*?^```|`[^`\n]+`", re.MULTILINE | re.DOTALL)
    return ["\n".join(code.findall(page.read_text("utf-8"))) for page in pages]


def shows(text: str, word: str) -> bool:
    """An argument is also shown by its flag, since `compare` takes the command's options."""
    spellings = re.escape(word), f"--{word.replace('_', '-')}"
    return bool(re.search(rf"(?<![\w-])({'|'.join(spellings)})(?![\w-])", text))


def shown_parameters(parameters: list[Any], text: str, reading: list[Any]) -> list[Any]:
    """One that is required or precedes a shown one keeps its position, though not its name."""
    kept: list[Any] = []
    for each in reversed(parameters):
        if each["kind"] == "VAR_KEYWORD":
            passed = [option["name"] for option in reading if each["name"] == "reading"]
            kept += [{"name": name, "kind": "PASSED_ON"} for name in reversed(passed)]
        elif each["kind"] == "VAR_POSITIONAL" or shows(text, each["name"]):
            kept.append(each)
        elif each["kind"] != "KEYWORD_ONLY" and (
            "default" not in each or any(later["kind"].startswith("POSITIONAL") for later in kept)
        ):
            kept.append({**each, "kind": "POSITIONAL_ONLY"})
    return kept[::-1]


def shown_interface(described: dict[str, Any], pages: list[str]) -> dict[str, Any]:
    """Every name in `__all__` stays, but only with the arguments and members that are shown."""
    everything, names = "\n".join(pages), {}
    reading = shown_parameters(described["names"]["wekacs.read"]["parameters"], everything, [])[1:]
    for name, about in described["names"].items():
        last = name.rpartition(".")[2]
        is_estimator = "get_params" in about.get("members", {})
        near = "\n".join(page for page in pages if shows(page, last) or shows(page, last.lower()))
        names[name] = kept = dict(about)
        if "parameters" in about:
            kept["parameters"] = shown_parameters(about["parameters"], near, reading)
            is_class = "members" in about or "bases" in about
            if is_class and not is_estimator and f"{name}(" not in everything:
                del kept["parameters"]
        if "members" in about:
            # scikit-learn's own interface needs no page.
            near += " fit predict score transform split get_n_splits get_params set_params X y "
            arguments = [each["name"] for each in about["parameters"]]
            kept["members"] = {
                member: how
                | ({"parameters": shown_parameters(given, near, [])} if given is not None else {})
                for member, how in about["members"].items()
                for given in [how.get("parameters")]
                if shows(near, member) and not (is_estimator and member in arguments)
            }
    commands = {}
    for line, about in described["commands"].items():
        if shows(everything, line.split()[-1]):
            flags = {flag: how for flag, how in about["flags"].items() if shows(everything, flag)}
            for how in flags.values():
                how["names"] = [each for each in how["names"] if each in flags]
            commands[line] = {**about, "flags": flags}
    return {"names": names, "commands": commands}


def freeze_manual() -> None:
    described = {"names": interface.public_names(), "commands": interface.commands()}
    write_json("interface", shown_interface(described, manual_of(CHECKOUT)))
    examples = {page.name: manual.examples(page) for page in manual.pages(CHECKOUT)}
    write_json("manual", {name: {"examples": each} for name, each in examples.items() if each})


def check_release() -> None:
    released = ("wekacs", "arff", "docs", "README.md")
    unchanged = ["git", "-C", str(CHECKOUT), "diff", "--quiet", RELEASE, "--", *released]
    if subprocess.run(unchanged, check=False).returncode:
        sys.exit(f"The wekacs in {CHECKOUT} is not release {RELEASE}. Put that on PYTHONPATH.")
    if FOLDER.exists():
        sys.exit(f"{FOLDER} exists, and released files are not made again.")


def check_no_paths(*folders: object) -> None:
    for path in filter(Path.is_file, FOLDER.rglob("*")):
        held = content(path)
        if path.suffix == ".wekacs":
            with zipfile.ZipFile(path) as archive:
                held = b"".join(map(archive.read, archive.namelist()))
        for folder in filter(None, folders):
            if f"{folder}{os.sep}".encode() in held:
                sys.exit(f"{path} holds the path {folder}.")


def main() -> None:
    check_release()
    try:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            os.environ["WEKA_HOME"] = str(Path(scratch, "wekafiles"))
            freeze_manual()
            freeze_data()
            fitted = {
                name: (facts.fit(clone(each), form), form)
                for name, (each, form) in estimators().items()
            }
            freeze_models(fitted)
            freeze_pickles(fitted)
            freeze_stores()
        data = os.environ.get("WEKACS_DATA")
        check_no_paths(tempfile.gettempdir(), ROOT, CHECKOUT, Path.home(), sys.prefix, data)
    except BaseException:
        shutil.rmtree(FOLDER, ignore_errors=True)
        raise


if __name__ == "__main__":
    main()
