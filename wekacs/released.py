"""All that maps the studies that release 52f0edb stored onto today's code."""

import re
from pathlib import Path
from typing import Any

_TECHNIQUES = (
    *("none", "weighting", "balanced", "threshold", "rus", "metacost"),
    *("adac2", "csb2", "adacost", "adacost-signed"),
)
_OTHER_LEARNERS_REMARK = "  # its other learners"
# How each of the files that it wrote beside a store begins.
_BEGINNINGS = {
    "folds.csv": r"dataset,learner,technique,cost_ratio,run,fold,tp,",
    "table2.csv": r"dataset,c45,c45cs,",
    "experiment.arff": r"@relation wekacs\n",
    "report.html": r"(?s)<!DOCTYPE html>.*<h2>How to rerun it</h2>",
}
_LINKED_FILE = re.compile(r'<a href="((?:figures|tables)/[\w-]+\.\w+)"')


def had_technique(name: str) -> bool:
    """Whether the release knew this name. Any other in its stores was registered by a user."""
    return name.partition("+")[0] in _TECHNIQUES


def plan_details(command: str, folds: int | None) -> dict[str, Any]:
    """The details of a plan that was stored without any. Only its command told of a paper."""
    details: dict[str, Any] = {"validation": f"folds:{folds}" if folds else "test"}
    words = command.split()
    if words[:2] == ["wekacs", "reproduce"]:
        details["paper"] = {
            "name": words[2],
            "is_quick": words[3:4] == ["--quick"],
            "of_other_learners": command.endswith(_OTHER_LEARNERS_REMARK),
        }
    return details


def files_written(folder: Path) -> list[str]:
    """The files of a study that the release wrote. It kept no list, so their text must tell."""
    names = []
    for name, beginning in _BEGINNINGS.items():
        text = (folder / name).read_text("utf-8", "replace") if (folder / name).is_file() else ""
        if re.match(beginning, text):
            names += [name, *_LINKED_FILE.findall(text)]
    return [name for name in names if (folder / name).is_file()]
