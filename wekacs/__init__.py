"""Cost-sensitive learning on Weka, driven from Python.

The names in `__all__` here and in `wekacs.analysis` are public. Every other module is internal.
"""

import importlib
from typing import Any

from wekacs.upgrade import moved_classes as _moved_classes

__version__ = "0.2.0"

# Loaded on first use, so that `import wekacs` and `--help` do not wait for scikit-learn.
_HOMES = {
    "wekacs.errors": ["WekacsError", "UsageError", "DataError", "JavaError", "WekacsWarning"],
    "wekacs.data": ["Dataset", "read", "write", "from_liac", "to_liac"],
    "wekacs.costs": ["CostMatrix"],
    "wekacs.measures": ["Measure"],
    "wekacs.learners": ["Step"],
    "wekacs.techniques": ["Technique"],
    "wekacs.bridge.jvm": ["configure"],
    "wekacs.bridge.instances": ["to_instances", "from_instances"],
    "wekacs.estimators": [
        *("J48", "RandomForest", "WekaClassifier", "WekaFilter", "WekaKFold", "cost_scorer"),
        *("Weighting", "Threshold", "RUS", "MetaCost", "AdaCost", "AdaC2", "CSB2"),
        *("save_model", "load_model", "CostSensitive", "Preprocessed"),
        *("WekaRegressor", "WekaClusterer", "WekaSelector", "association_rules"),
        *("TrainedModel", "CostScorer"),
    ],
    "wekacs.study": ["Study", "open_study"],
    "wekacs.explorer": ["evaluate", "Evaluation"],
    "wekacs.advice": ["Advisor"],
    "wekacs.review.in_python": ["review_list"],
    "wekacs.comparison": ["compare"],
    "wekacs.papers": ["write_report"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}

__all__ = list(_HOME_OF)

_moved_classes.let_pickles_find_moved_classes()


def __getattr__(name: str) -> Any:
    if name == "analysis":
        return importlib.import_module("wekacs.analysis")
    if name not in _HOME_OF:
        raise AttributeError(f"module 'wekacs' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOME_OF[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "analysis"]
