"""One try at a paste, under the Weka of this process."""

import itertools
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wekacs.base.errors import UsageError, WekacsError, WekacsWarning
from wekacs.bridge.families import CLASSIFIERS
from wekacs.bridge.jvm import weka_version
from wekacs.bridge.option_lists import split_options
from wekacs.bridge.schemes import Scheme
from wekacs.data.schema import as_saved
from wekacs.explorer import evaluate
from wekacs.replay.comparing import Comparison, compare
from wekacs.replay.paste import Run
from wekacs.replay.plans import CLASS_ASSIGNER, Plan, plans_for
from wekacs.replay.relation import Mention, split_relation
from wekacs.replay.sources import Source
from wekacs.replay.trust import check_harmless

_MOST_EVALUATIONS = 8


@dataclass(frozen=True)
class Replayable:
    """A run, its data, and what the user has added to the paste."""

    run: Run
    source: Source
    test: str | None = None
    seed: int | None = None
    is_trusted: bool = False


@dataclass
class Attempt:
    weka: str
    scheme: str
    plan: Plan
    # Those of `wekacs.evaluate`, after the learner and the data.
    arguments: dict[str, Any]
    comparison: Comparison
    text: str
    labels: list[str]
    # The filters that ran, as this Weka names them.
    filters: list[Mention]
    warnings: list[str]

    @property
    def distance(self) -> int:
        return len(self.comparison.differences)

    def is_much_nearer_than(self, other: "Attempt") -> bool:
        """By chance, a wrong guess may get a few more figures right than the likeliest one."""
        return 2 * self.distance < other.distance


def attempt(task: Replayable) -> Attempt:
    """The first plan that agrees with the paste, or else the one that comes nearest."""
    check = (lambda _: None) if task.is_trusted else check_harmless
    class_name, *options = split_options(task.run.scheme)
    check(Scheme(class_name, tuple(options)))
    best, first_error = None, None
    with warnings.catch_warnings(action="ignore"):
        test = Source.of(task.test, as_saved(task.source.reading)) if task.test else None
        calls = _calls(task, test, plans_for(task.run, task.source, test, check))
        for plan, arguments in itertools.islice(calls, _MOST_EVALUATIONS):
            # After the plan, so that the wrong data is refused whichever Weka the scheme needs.
            scheme = str(Scheme.parse(task.run.scheme, CLASSIFIERS))
            try:
                tried = _evaluated(task, scheme, plan, arguments)
            except WekacsError as error:
                first_error = first_error or error
                continue
            if not tried.comparison.differences:
                return tried
            if not best or tried.is_much_nearer_than(best):
                best = tried
    if best is None:
        assert first_error
        raise first_error
    return best


def _calls(
    task: Replayable, test: Source | None, plans: Iterator[Plan]
) -> Iterator[tuple[Plan, dict[str, Any]]]:
    added = {name: it for name, it in (("test", task.test), ("seed", task.seed)) if it is not None}
    for plan in plans:
        if test and plan.to_do:
            _check_unfiltered(test, plan)
        yield plan, plan.arguments | added
        if "split" in plan.arguments and task.seed is None:
            yield plan, plan.arguments | {"preserve_order": True}


def _check_unfiltered(test: Source, plan: Plan) -> None:
    if len(split_relation(test.data.relation)[1]) > len(plan.done):
        raise UsageError(
            f"{test.name} has been through filters that the data has not. Give both files as "
            "they were before the filters, or both as they were after them."
        )


def _evaluated(task: Replayable, scheme: str, plan: Plan, arguments: dict[str, Any]) -> Attempt:
    source = task.source
    arguments = source.as_in_weka(arguments)
    with warnings.catch_warnings(record=True, action="always", category=WekacsWarning) as caught:
        result = evaluate(scheme, source.data, **as_saved(source.reading), **arguments)
        comparison = compare(task.run, result)
    ran = split_relation(result.relation)[1][len(split_relation(source.data.relation)[1]) :]
    return Attempt(
        weka_version(),
        scheme,
        plan,
        arguments,
        comparison,
        result.to_text(),
        [] if result.confusion is None else result.confusion.index.tolist(),
        [each for each in ran if each.class_name != CLASS_ASSIGNER],
        list(dict.fromkeys(str(each.message) for each in caught or ())),
    )
