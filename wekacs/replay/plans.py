"""The calls of `wekacs.evaluate` that a paste could stand for, the likeliest first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from wekacs.base.errors import WekacsError
from wekacs.bridge.schemes import Scheme
from wekacs.data import Dataset, as_dataset, kind_of
from wekacs.explorer.tables import Tables, filtered
from wekacs.replay import fitting
from wekacs.replay.paste import Run
from wekacs.replay.pasted_costs import inline_matrix
from wekacs.replay.relation import Mention, filters_of, split_relation
from wekacs.replay.sources import Source

CLASS_ASSIGNER = "weka.filters.unsupervised.attribute.ClassAssigner"
_MOST_CLASSES = 4


@dataclass(frozen=True)
class Plan:
    arguments: dict[str, Any]
    # The paste's filters that the data has been through already, and the others.
    done: list[Mention]
    to_do: list[Mention]


def plans_for(
    run: Run, source: Source, test: Source | None, check: Callable[[Scheme], None]
) -> Iterator[Plan]:
    """At least one. Otherwise it raises what stood in the way of the likeliest."""
    # The figures count the test file's classes, if there is one.
    favoured = fitting.likely_classes(run, test.data) if test else []
    mentions = split_relation(run.relation)[1]
    errors: list[WekacsError] = []
    seen = set()
    for count in _counts_done(mentions, source):
        filters = filters_of(mentions[count:], check)
        for chain, table, target in _tables(run, source, filters, favoured, errors):
            content = pd.util.hash_pandas_object(table.frame).to_numpy().tobytes()
            if (key := (target, content, table.weights.tobytes())) not in seen:
                seen.add(key)
                arguments = _arguments(run, source.data, chain, table, target)
                yield Plan(arguments, mentions[:count], mentions[count:])
    if not seen:
        raise errors[0]


def _counts_done(mentions: list[Mention], source: Source) -> list[int]:
    """How many of the filters the data may have been through. Only its relation's name can tell."""
    own = list(map(str, split_relation(source.data.relation)[1]))
    if source.keeps_relation and own == list(map(str, mentions[: len(own)])):
        return [len(own)]
    return [0, *range(len(mentions), 0, -1)]


def _tables(
    run: Run, source: Source, filters: list[Scheme], favoured: list[str], errors: list[WekacsError]
) -> Iterator[tuple[list[Scheme], Dataset, str]]:
    """Each chain of filters that gives the paste's rows and columns, its table, and a class."""
    data = source.data
    name = source.name + (", after the paste's filters," if filters else "")
    for chain, first in _filterings(run, source, filters):
        try:
            start = as_dataset(data, target=first)
            table = filtered(Tables(start, None), chain, None, False).data if chain else start
            fitting.check_shape(run, table, name)
            targets = [source.target] if source.target else fitting.likely_classes(run, table)
            if not targets:
                raise fitting.no_class(run, table, name)
            likeliest = as_dataset(table, target=targets[0])
            if run.figures.labels and not fitting.has_labels(run, likeliest, targets[0]):
                raise fitting.no_class(run, likeliest, name)
        except WekacsError as error:
            errors.append(error)
            continue
        for target in sorted(targets, key=lambda each: each not in favoured)[:_MOST_CLASSES]:
            # `evaluate` makes a target that the data has the class of the filters too.
            is_overruled = chain is filters and chain and target != first and target in data.frame
            assigned = (
                [_assigner(fitting.columns_of(data).index(first) + 1)] if is_overruled else []
            )
            yield [*assigned, *chain] if is_overruled else chain, table, target


def _filterings(
    run: Run, source: Source, filters: list[Scheme]
) -> Iterator[tuple[list[Scheme], str]]:
    """The Preprocess tab has a class of its own, which no paste tells: any column, or none."""
    data = source.data
    if not filters:
        yield filters, data.target
        return
    likely = fitting.likely_classes(run, data)[:_MOST_CLASSES]
    for first in dict.fromkeys([*likely[:1], data.target, *likely]):
        yield filters, first
    yield [each for scheme in filters for each in (_assigner("last"), scheme)], data.target
    yield [_assigner(0), *filters], data.target


def _assigner(column: int | str) -> Scheme:
    return Scheme(CLASS_ASSIGNER, ("-C", str(column)))


def _arguments(
    run: Run, data: Dataset, chain: list[Scheme], table: Dataset, target: str
) -> dict[str, Any]:
    arguments: dict[str, Any] = {"filters": list(map(str, chain))} if chain else {}
    if target != data.target or target != table.target:
        arguments["target"] = target
    labels = []
    if kind_of(table.frame[target]) == "nominal":
        labels = table.frame[target].cat.categories.tolist()
    elif run.is_regression:
        arguments["regression"] = True
    elif run.figures.labels:
        is_count = fitting.is_count(run, as_dataset(table, target=target))
        arguments |= {"regression": False} if is_count or chain else {"nominal": target}
    if run.costs and (matrix := inline_matrix(run, labels)):
        arguments["cost_matrix"] = matrix
    return arguments | run.mode
