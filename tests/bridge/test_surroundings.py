"""Java gives the same, and says it once, whatever the user's language or Weka."""

import shutil
from pathlib import Path

import pytest

from tests.made_up import write_arff
from tests.support import cache_with_wekas, cli, missing, python

SWEDISH = {"JAVA_TOOL_OPTIONS": "-Duser.language=sv -Duser.country=SE"}
TREE = """
import wekacs
tree = wekacs.WekaClassifier("RandomTree -K 1", engine="weka")
print(tree.fit(wekacs.read({path!r})).to_text())
"""
REPEATS = """
from wekacs.bridge.jvm import java_class
for _ in range(5):
    for line in ("Warning: again", "  at its place", "Another"):
        java_class("java.lang.System").err.println(line)
"""


@pytest.fixture
def below_zero(tmp_path):
    rows = [
        f"-{at * 7 % 11}.5,-{at * 5 % 13}.5,-{at % 7}.5,{'pq'[at % 3 == 0]}" for at in range(40)
    ]
    columns = [f"@attribute {name} numeric" for name in "abc"]
    path = tmp_path / "negative.arff"
    path.write_text("\n".join(["@relation r", *columns, "@attribute y {p,q}", "@data", *rows]))
    return path


def test_a_swedish_java_grows_the_same_tree(below_zero):
    # The bundled Java knows no Swedish.
    java = shutil.which("java") or missing("needs a java on PATH")
    swedish = SWEDISH | {"WEKACS_JAVA_HOME": Path(java).resolve().parents[1]}
    code = TREE.format(path=str(below_zero))
    ours = python(code, env=swedish)
    wekas = cli("weka", "RandomTree", "-K", 1, "-t", below_zero, "-no-cv", env=swedish)
    plain = cli("weka", "RandomTree", "-K", 1, "-t", below_zero, "-no-cv")
    tree = ours.stdout.strip()
    assert "a < -" in tree, ours.stderr
    assert tree in wekas.stdout
    assert tree in plain.stdout


def test_a_line_that_weka_repeats_is_shown_once():
    assert python(REPEATS).stderr == "Warning: again\n  at its place\nAnother\n"


def test_nested_classes_under_weka_3_7_11(tmp_path):
    path, env = write_arff(tmp_path / "data.arff"), cache_with_wekas(tmp_path / "jars", ["3.7.11"])
    env["WEKACS_WEKA"] = "3.7.11"
    ours = cli("evaluate", path, "--folds", 2, "--learner", "Bagging -I 2 -W J48", env=env)
    wekas = cli("weka", "Bagging", "-t", path, "-x", 2, "-I", 2, "-W", "J48", env=env)
    assert (ours.returncode, wekas.returncode) == (0, 0), ours.stderr + wekas.stderr
    matrix = ours.stdout.rpartition("=== Confusion Matrix ===")[2].strip()
    assert "classified as" in matrix
    assert matrix in wekas.stdout
