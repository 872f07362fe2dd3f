"""Make the sample data in arff/: one row for each module of a Django release.

Run `python scripts/make_samples.py`. It needs radon, and has pip download four wheels.
"""

import argparse
import ast
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from pathlib import Path

import pandas as pd
import radon
from radon.metrics import h_visit_ast
from radon.raw import analyze
from radon.visitors import ComplexityVisitor

import wekacs

# Each first release, and the last patch release of its series.
RELEASES = {"4.2": "4.2.30", "5.0": "5.0.14"}

HEADER = """\
Django {release}: one row for each Python module of its wheel that is not empty.

Made by scripts/make_samples.py in wekacs, from the wheels on PyPI. Size, McCabe and Halstead \
counts are radon {radon}'s. Radon's Halstead counts cover only arithmetic, comparison and boolean \
operators.

The label is a proxy, not a record of reported defects. A module is fp if its syntax tree differs \
in Django {patched}, since patch releases carry only fixes. A fix may touch a sound module, \
django/__init__.py changes with every version number, and a defect that was not fixed in this \
series leaves its module nfp.

Django is by the Django Software Foundation and contributors. This file holds none of its code."""


def download_modules(version: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        wanted = ["--only-binary=:all:", "--dest", folder, f"Django=={version}"]
        subprocess.run([*pip, *wanted], check=True)
        return read_modules(next(Path(folder).glob("*.whl")))


def read_modules(wheel: Path) -> dict[str, str]:
    with zipfile.ZipFile(wheel) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".py"))
        return {name: archive.read(name).decode() for name in names}


def measure(source: str) -> dict[str, float]:
    tree = ast.parse(source)
    size = analyze(source)
    mccabe = ComplexityVisitor.from_ast(tree)
    halstead = h_visit_ast(tree).total
    methods = [method for each in mccabe.classes for method in each.methods]
    complexities = [function.complexity for function in mccabe.functions + methods]
    return {
        "loc": size.loc,
        "source_lines": size.sloc,
        "logical_lines": size.lloc,
        "comment_lines": size.comments,
        "blank_lines": size.blank,
        "classes": len(mccabe.classes),
        "functions": len(complexities),
        "total_complexity": mccabe.total_complexity,
        "max_complexity": max(complexities, default=0),
        "unique_operators": halstead.h1,
        "unique_operands": halstead.h2,
        "operators": halstead.N1,
        "operands": halstead.N2,
        "halstead_volume": round(halstead.volume, 2),
        "halstead_difficulty": round(halstead.difficulty, 2),
        "halstead_effort": round(halstead.effort, 2),
    }


def was_fixed(source: str, patched: str | None) -> bool:
    """Comments and layout are not in the syntax tree, so a change to them is no fix."""
    if patched is None:
        return True
    return source != patched and ast.dump(ast.parse(source)) != ast.dump(ast.parse(patched))


def tabulate(modules: dict[str, str], patched: dict[str, str]) -> pd.DataFrame:
    sources = {name: source for name, source in modules.items() if source.strip()}
    table = pd.DataFrame([{"module": name, **measure(source)} for name, source in sources.items()])
    fixed = [int(was_fixed(source, patched.get(name))) for name, source in sources.items()]
    table["class"] = pd.Categorical.from_codes(fixed, ["nfp", "fp"])
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "arff")
    folder = parser.parse_args().out
    for release, patched in RELEASES.items():
        table = tabulate(download_modules(release), download_modules(patched))
        header = HEADER.format(release=release, patched=patched, radon=radon.__version__)
        comment = "\n".join(textwrap.fill(line, 96) for line in header.splitlines())
        path = folder / f"django-{release}.arff"
        wekacs.write(table, path, comment=comment)
        print(f"{path.name}: {len(table)} modules, {(table['class'] == 'fp').sum()} fp")


if __name__ == "__main__":
    main()
