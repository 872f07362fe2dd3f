"""All that maps what release 52f0edb stored onto today's code: its pickles and its studies."""

import abc
import importlib
import importlib.abc
import importlib.machinery
import re
import sys
import types
from pathlib import Path
from typing import Any

# By module that is gone, the classes that pickles name in it and the modules that hold them now.
_MOVED = {
    "wekacs.bridge.header": dict.fromkeys(("Column", "Header"), "wekacs.data.header"),
    "wekacs.bridge.packaged": {"Recipe": "wekacs.models.recipe"},
    "wekacs.bridge.stock": {
        "WekaLearner": "wekacs.learners.stock",
        "WekaModel": "wekacs.bridge.classifiers",
    },
    "wekacs.estimators.blend": dict.fromkeys(
        ("Blend", "Calibration", "Members"), "wekacs.techniques.blend"
    ),
    "wekacs.estimators.blend_ranks": dict.fromkeys(
        ("RankModel", "Term"), "wekacs.techniques.blend_ranks"
    ),
    "wekacs.estimators.fitted": {"Fitted": "wekacs.models.fitted"},
    "wekacs.estimators.foreign": {"ScikitModel": "wekacs.learners.scikit"},
    "wekacs.estimators.inputs": {"Columns": "wekacs.models.fitted"},
    "wekacs.estimators.selection": {
        "CostScorer": "wekacs.estimators.scorer",
        "WekaKFold": "wekacs.estimators.folds",
    },
    "wekacs.techniques.base": {"Likeliest": "wekacs.techniques.predictors"},
    "wekacs.techniques.registry": {"Technique": __name__},
}
# Pickles also name LeastCost in wekacs.techniques.threshold, which still imports it.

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


class Technique(abc.ABC):  # noqa: B024
    """A pickled technique, which was a name with options. It becomes today's object.

    Python lets it change its class only because both derive from ABC.
    """

    def __setstate__(self, state: dict[str, Any]) -> None:
        spelling = importlib.import_module("wekacs.techniques.spelling")
        technique = spelling.built_in_technique(state["base"], state["balance"], state["options"])
        vars(self).update(vars(technique))
        self.__class__ = type(technique)


class _MovedModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.ModuleSpec(name, self) if name in _MOVED else None

    def exec_module(self, module: types.ModuleType) -> None:
        for name, home in _MOVED[module.__name__].items():
            setattr(module, name, getattr(importlib.import_module(home), name))


def let_pickles_find_moved_classes() -> None:
    sys.meta_path.append(_MovedModules())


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
