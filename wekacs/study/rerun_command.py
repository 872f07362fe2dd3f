"""The shell command that runs a study again."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from wekacs.base.option_names import flag_of
from wekacs.base.shell import shell_command
from wekacs.bridge.install.settings import Settings
from wekacs.costs import Cost, CostMatrix, cost_values
from wekacs.costs.matrix import parsed_cost
from wekacs.data import Dataset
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


def spoken_costs(cost: Cost | None, sets: Sequence[Dataset]) -> str | None:
    if cost is None or isinstance(cost, str | os.PathLike):
        return None if cost is None else os.fspath(cost)
    cost = parsed_cost(cost)
    if isinstance(cost, Mapping):
        return ",".join(f"{label}={value}" for label, value in cost.items())
    if not isinstance(cost, CostMatrix) or cost.labels is None:
        return str(cost)
    # The inline form has no names, so its rows must be in the order of the data's labels.
    inline = {str(CostMatrix(cost.for_labels(data.y.cat.categories))) for data in sets}
    if len(inline) == 1:
        return inline.pop()
    by_name = dict(zip(cost.labels, cost.values.max(axis=1).tolist(), strict=True))
    if (cost_values(by_name, cost.labels, None) == cost.values).all():
        return spoken_costs(by_name, sets)
    # No option can say this, and a command that is refused is better than one with other costs.
    return repr(cost)
