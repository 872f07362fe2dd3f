"""The shell command that runs a study again."""

import os
from collections.abc import Mapping
from typing import Any

from wekacs.base.option_names import flag_of
from wekacs.base.shell import shell_command
from wekacs.bridge.install.settings import Settings
from wekacs.costs import Cost, CostMatrix
from wekacs.costs.matrix import parsed_cost
from wekacs.study.sources import as_list, is_path
from wekacs.study.toml_file import SETTINGS


def compare_command(data: Any, options: Mapping[str, Any], out: str) -> str:
    """An option that is None is left out."""
    words = ["wekacs", "compare", *map(spoken_source, as_list(data))]
    settings = Settings.from_environment()
    weka = {"weka": settings.release or None, "weka_jar": settings.weka_jar or None}
    for name, value in {**options, **weka, "out": out}.items():
        flag = flag_of(name)
        if name in SETTINGS and SETTINGS[name].kind == "switch":
            words += [flag] if value else []
        elif value is not None:
            words += [word for each in as_list(value) for word in (flag, str(each))]
    return shell_command(words)


def spoken_source(source: Any) -> str:
    """What to type for a source. Data in memory has to be written to a file first."""
    source = source["file"] if isinstance(source, Mapping) else source
    return os.fspath(source) if is_path(source) else f"{getattr(source, 'relation', 'data')}.arff"


def spoken_costs(cost: Cost | None) -> str | None:
    if cost is None or isinstance(cost, str | os.PathLike):
        return None if cost is None else os.fspath(cost)
    cost = parsed_cost(cost)
    if isinstance(cost, Mapping):
        return ",".join(f"{label}={value}" for label, value in cost.items())
    return cost.to_text() if isinstance(cost, CostMatrix) else str(cost)
