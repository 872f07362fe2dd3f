"""A study as the user asks for it, in arguments or a TOML file, and the plan that it comes to."""

import dataclasses
import itertools
import numbers
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from wekacs.arguments import check_count
from wekacs.bridge.draws import checked_seed
from wekacs.costs import Cost, CostMatrix, checked_ratio, positive_class
from wekacs.costs.matrix import parsed_cost
from wekacs.data import Dataset, as_dataset
from wekacs.data.checks import check_columns
from wekacs.data.roles import By
from wekacs.data.schema import Schema, as_saved
from wekacs.errors import DataError, UsageError, unknown_name
from wekacs.measures import BUILT_IN, NEED_COSTS, NEED_EFFORT, NEED_POSITIVE, Measure, measure_named
from wekacs.study.announcing import Watcher, announce_roles
from wekacs.study.plan import StudyPlan
from wekacs.study.rerun_command import compare_command, spoken_costs, spoken_source
from wekacs.study.sources import (
    READING,
    ListedSet,
    as_list,
    is_path,
    smallest_class,
    sources_of,
    with_two_classes,
)
from wekacs.study.store.records import NO_COST
from wekacs.study.study_set import StudySet
from wekacs.study.toml_file import read_toml
from wekacs.techniques import Technique
from wekacs.techniques.user_lists import Named, named_learners, named_techniques, own_measures
from wekacs.user_code import looking_in
from wekacs.validation import Validation, chosen_validation

DEFAULT_TECHNIQUES = "none,weighting,balanced,threshold,rus,metacost,adacost,adac2,csb2"
DEFAULT_RATIOS = "10,25,50"

_ALTERNATIVES = (
    {"cost_ratios", "cost_matrix"},
    {"folds", "test", "validation"},
    {"target", "faulty_if_any"},
)


@dataclass(frozen=True)
class StudyRequest:
    """The arguments of `wekacs.compare` that decide its results. None means the default."""

    data: Any
    learners: Any = None
    techniques: Any = None
    cost_ratios: Any = None
    cost_matrix: Cost | None = None
    validation: Any = None
    runs: int | None = None
    folds: int | None = None
    test: Any = None
    groups: str | None = None
    min_per_class: int | None = None
    positive: object = None
    effort: str | None = None
    seed: int | None = None
    measures: Any = None
    measure: str | Measure | None = None
    by: str | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    # A TOML study, and the names of those of its settings that were not overridden.
    toml: Path | None = None
    from_toml: frozenset[str] = frozenset()

    @classmethod
    def of(cls, data: Any, **given: Any) -> Self:
        """`data` may be one TOML file, whose settings the `given` ones then override."""
        sources = as_list(data)
        settings: dict[str, Any] = {"data": sources}
        toml = None
        given = {name: _rereadable(value) for name, value in given.items() if value is not None}
        if any(is_path(each) and str(each).lower().endswith(".toml") for each in sources):
            if len(sources) > 1:
                raise UsageError("A TOML study names its own data, so give it alone.")
            overridden = set(given).union(*(each for each in _ALTERNATIVES if each & set(given)))
            settings = read_toml(toml := Path(sources[0]), _option_names(), overridden)
        from_toml = frozenset(settings if toml else ())
        settings |= given
        for name in settings:
            if name not in _option_names():
                raise unknown_name("argument", name, _option_names())
        reading = {name: settings.pop(name) for name in READING if name in settings}
        return cls(**settings, reading=reading, toml=toml, from_toml=from_toml)

    def plan(self, out: str, watcher: Watcher | None = None) -> StudyPlan:
        if self.cost_ratios is not None and self.cost_matrix is not None:
            raise UsageError("Give cost ratios or a cost matrix, not both.")
        if isinstance(self.cost_matrix, numbers.Real):
            raise UsageError(f"{self.cost_matrix} is not a cost matrix. Give it as a cost ratio.")
        seed = 1 if self.seed is None else self.seed
        with looking_in(self.toml and self.toml.parent):
            validation = chosen_validation(
                self.validation, self.folds, self.test is not None, self.groups, seed
            )
            learners = named_learners("j48" if self.learners is None else self.learners)
            measures, measure = self._measures()
            techniques = named_techniques(self._techniques(measure))
        costs = self._costs()
        sets, cautions = self._sets(validation.name == "next-release")
        if not self._needs_costs([each.part for each in techniques], measure, sets):
            costs = []
        methods = list(itertools.product(learners, techniques))
        read = [(check_columns(data), self._test_for(source, data)) for source, data in sets]
        runs = validation.default_runs if self.runs is None else self.runs
        if not sets:
            raise UsageError("Name at least one data set.")
        check_count("runs", runs, least=1)
        checked_seed(seed)
        checked_seed(validation.seed_of(seed, runs))
        announce_roles([data for _, data in sets], watcher or Watcher())
        needs_positive = (
            bool(costs or measures or self.effort)
            or any(source.options.get("effort") for source, _ in sets)
            or any(each.part.spelling != "none" for each in techniques)
            or measure in NEED_POSITIVE
        )
        study_sets = [
            StudySet.of(
                data,
                source.origin,
                methods,
                costs,
                test_data=test,
                findings=findings,
                positive=self._setting_for(source, "positive"),
                needs_positive=needs_positive,
                effort=self._setting_for(source, "effort"),
                needs_effort=measure in NEED_EFFORT,
            )
            for (source, data), (findings, test) in zip(sets, read, strict=True)
        ]
        plan = StudyPlan(
            sets=study_sets,
            methods=methods,
            runs=runs,
            validation=validation,
            command="",
            seed=seed,
            measures=measures,
            measure=measure,
            by=self.by,
            cautions=cautions,
            inputs=[
                *(each.given for each in sources_of(self.data)),
                self.test,
                self.cost_matrix,
                self.toml,
            ],
        )
        return self._with_command(plan, {"learners": learners, "techniques": techniques}, out)

    @property
    def _states_costs(self) -> bool:
        return self.cost_ratios is not None or self.cost_matrix is not None

    def _techniques(self, measure: str | None) -> Any:
        if self.techniques is not None:
            return self.techniques
        # A measure of the user's own may read the costs.
        if not self._states_costs and measure in BUILT_IN.keys() - NEED_COSTS:
            return "none"
        cost = None if self.cost_matrix is None else parsed_cost(self.cost_matrix)
        # Balancing such a matrix mostly makes an error cheaper than the correct prediction.
        has_diagonal = isinstance(cost, CostMatrix) and cost.values.diagonal().any()
        defaults = _split_commas(DEFAULT_TECHNIQUES)
        return [name for name in defaults if not (has_diagonal and name == "balanced")]

    def _measures(self) -> tuple[list[Measure], str | None]:
        """The user's own measures, and the name of the one to rank by."""
        own = own_measures(self.measures)
        if isinstance(self.measure, Measure):
            own = own if self.measure in own else own_measures([*own, self.measure])
            return own, self.measure.name
        if not isinstance(self.measure, str | None):
            raise UsageError(f"measure is the name of the one to rank by, not {self.measure!r}.")
        names = [each.name for each in own]
        return own, None if self.measure is None else measure_named(self.measure, names)

    def _ratio_words(self) -> list[str]:
        return _split_commas(DEFAULT_RATIOS if self.cost_ratios is None else self.cost_ratios)

    def _costs(self) -> list[Cost]:
        if self.cost_matrix is not None:
            return [self.cost_matrix]
        if not self._ratio_words():
            raise UsageError("A study needs at least one learner, one technique and one cost.")
        return [ratio for word in self._ratio_words() for ratio in _ratio_range(word)]

    def _needs_costs(
        self,
        techniques: Sequence[Technique],
        measure: str | None,
        sets: Sequence[tuple[ListedSet, Dataset]],
    ) -> bool:
        if (
            self._states_costs
            or measure in NEED_COSTS
            or any(each.uses_costs for each in techniques)
        ):
            return True
        # Cost is the default measure wherever a ratio has a class to apply to.
        return measure is None and all(
            source.options.get("positive", self.positive) is not None or _has_positive(data)
            for source, data in sets
        )

    def _sets(self, are_releases: bool) -> tuple[list[tuple[ListedSet, Dataset]], list[str]]:
        """Each set once, and a sentence on those that are left out."""
        distinct: dict[object, ListedSet] = {}
        for source in sources_of(self.data):
            known = distinct.setdefault(key := source.origin or id(source.given), source)
            if known.options and source.options and known.options != source.options:
                raise UsageError(
                    f"{spoken_source(source.given)} is listed twice, with other options."
                )
            distinct[key] = source if source.options else known
        read = [(source, self._read(source)) for source in distinct.values()]
        sets, notes = with_two_classes(read, are_releases)
        if (least := self.min_per_class) is None:
            return sets, notes
        check_count("rows in each class", least, least=0)
        kept = [(source, data) for source, data in sets if smallest_class(data) >= least]
        if sets and not kept:
            raise DataError(f"No data set has {least} rows in each class.")
        names = ", ".join(data.name for _, data in sets if smallest_class(data) < least)
        notes += [f"Left out, with fewer than {least} rows in a class: {names}."] * bool(names)
        return kept, notes

    def _read(self, source: ListedSet) -> Dataset:
        data = source.read(self.reading)
        if self.groups is None or self.groups in data.roles.vouched_for(By.USER):
            return data
        if self.groups not in data.frame.columns:
            raise UsageError(f"{data.name}: {unknown_name('column', self.groups, data.frame)}")
        if self.groups == data.target:
            raise UsageError(
                f"{data.name}: column {self.groups!r} cannot be both the class and the groups. "
                "Name the class with --target."
            )
        data = as_dataset(data, ignore=self.groups)
        data.roles = dataclasses.replace(data.roles, group=self.groups)
        return data

    def _setting_for(self, source: ListedSet, name: str) -> Any:
        own = source.options.get(name)
        return getattr(self, name) if own is None else own

    def _test_for(self, source: ListedSet, data: Dataset) -> Dataset | None:
        if self.test is None:
            return None
        effort = self._setting_for(source, "effort") or data.effort
        saved = as_saved(source.reading(self.reading))
        return Schema.of(data).conform(self.test, labelled=True, numbers=[effort], **saved)

    def _with_command(
        self, plan: StudyPlan, listed: Mapping[str, Sequence[Named[Any]]], out: str
    ) -> StudyPlan:
        # What is not plain text can only be repeated by the TOML file or the Python that gave it.
        is_untypable = {
            **{name: not all(one.is_typable for one in each) for name, each in listed.items()},
            "measures": bool(plan.measures),
            "validation": not isinstance(self.validation, str | None),
            "data": any(source.options or _has_history(source) for source in sources_of(self.data)),
        }
        untypable = {name for name, it_is in is_untypable.items() if it_is}
        unplain = {name for name, each in listed.items() if not all(one.is_plain for one in each)}
        in_file = (untypable | unplain) & self.from_toml
        options = {
            **{name: ",".join(one.spoken for one in each) for name, each in listed.items()},
            **self._spoken_costs(plan.sets),
            "runs": plan.runs,
            **self._spoken_validation(plan.validation),
            **{name: getattr(self, name) for name in ("groups", "min_per_class")},
            **{name: getattr(self, name) for name in ("positive", "effort", "seed")},
            "measure": plan.measure,
            "by": self.by,
            **self.reading,
        }
        # Typed again, a setting of the file would override those of its single sets.
        said = self.from_toml if "data" in in_file else in_file
        options = {name: value for name, value in options.items() if name not in said}
        command = compare_command(self.toml if in_file else self.data, options, out)
        return dataclasses.replace(plan, command=command, needs_python=bool(untypable - in_file))

    def _spoken_validation(self, validation: Validation) -> dict[str, object]:
        if self.test is not None:
            return {"test": spoken_source(self.test)}
        if validation.fold_count:
            return {"folds": validation.fold_count}
        is_path = validation.name == "splitter" and isinstance(self.validation, str)
        return {"validation": self.validation if is_path else validation.key}

    def _spoken_costs(self, sets: Sequence[StudySet]) -> dict[str, str | None]:
        if self.cost_matrix is not None:
            return {"cost_matrix": spoken_costs(self.cost_matrix, [each.data for each in sets])}
        return {
            "cost_ratios": None if NO_COST in sets[0].matrices else ",".join(self._ratio_words())
        }


def _option_names() -> list[str]:
    internal = ("reading", "toml", "from_toml")
    return [
        *(each.name for each in dataclasses.fields(StudyRequest) if each.name not in internal),
        *READING,
    ]


def _split_commas(value: Any) -> list[str]:
    words = (word.strip() for each in as_list(value) for word in str(each).split(","))
    return [word for word in words if word]


def _ratio_range(word: str) -> list[float]:
    """One ratio, or every whole one of a range such as 1..30."""
    first, dots, last = word.partition("..")
    if not dots:
        return [checked_ratio(word)]
    low, high = checked_ratio(first), checked_ratio(last)
    if not (low.is_integer() and high.is_integer() and 0 <= high - low < 10_000):
        raise UsageError(
            f"A range of cost ratios is two whole numbers, the lower first and less than 10,000 "
            f"apart, not {word!r}."
        )
    return [float(ratio) for ratio in range(int(low), int(high) + 1)]


def _rereadable(value: Any) -> Any:
    return as_list(value) if isinstance(value, Iterator) and not hasattr(value, "read") else value


def _has_history(source: ListedSet) -> bool:
    return isinstance(source.given, Dataset) and source.given.project is not None


def _has_positive(data: Dataset) -> bool:
    y = data.y
    weights = [data.weights[y.cat.codes == at].sum() for at in range(len(y.cat.categories))]
    try:
        positive_class(y.cat.categories, weights)
    except (UsageError, DataError):
        return False
    return True
