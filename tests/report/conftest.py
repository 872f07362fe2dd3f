import pytest

import wekacs
from wekacs.report import write_report

# Markup in HTML, LaTeX and matplotlib, a formula in a spreadsheet, and a legal file name.
AWKWARD = "=$a_b$ & {100%}"


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    copy = folder / f"{AWKWARD}.arff"
    wekacs.write(wekacs.read("django-5.0"), copy)
    return wekacs.compare(
        ["django-4.2", copy],
        techniques=["none", "weighting", "balanced", "rus+balanced"],
        cost_ratios=[2, 10, 30],
        runs=2,
        folds=5,
        effort="loc",
        out=folder / "results",
        report=False,
    )


@pytest.fixture(scope="session")
def report(study):
    return write_report(study)
