"""No files import each other in a circle, not even inside a function or for type checking."""

import graphlib

import grimp
import pytest


def test_there_is_none():
    graph = grimp.build_graph("wekacs", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))
