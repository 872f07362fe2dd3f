"""A study as the user asks for it, in arguments or a TOML file, and the plan that it comes to."""

import dataclasses
import itertools
import os
import re
import shlex
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd

from wekacs.bridge.settings import Settings
from wekacs.bridge.stock import ALIASES
from wekacs.costs import Cost, CostMatrix, checked_ratio
from wekacs.data import Dataset, as_dataset, kind_of
from wekacs.errors import UsageError, unknown_name
from wekacs.study.plan import Entry, Plan

DEFAULT_TECHNIQUES = "none,weighting,balanced,threshold,rus,metacost,adacost,adac2,csb2"
DEFAULT_RATIOS = "10,25,50"
DEFAULT_RUNS = 10
DEFAULT_FOLDS = 10

_TEXT_OPTIONS = ("target", "decimal", "encoding")
_LIST_OPTIONS = ("ignore", "nominal", "keep", "missing")
_FLAGS = ("drop_duplicates", "drop_conflicts")
_READING = (*_TEXT_OPTIONS, *_LIST_OPTIONS, *_FLAGS)
_PATHS = ("data", "test", "cost_matrix")


@dataclass(frozen=True)
class Request:
    """The arguments of `wekacs.compare` that decide its results. None means the default."""

    data: Any
    learners: Any = None
    techniques: Any = None
    cost_ratios: Any = None
    cost_matrix: Cost | None = None
    runs: int | None = None
    folds: int | None = None
    test: Any = None
    positive: object = None
    effort: str | None = None
    seed: int | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Any, **given: Any) -> Self:
        """`data` may be one TOML file, whose settings the `given` ones then override."""
        sources = _as_list(data)
        settings = {"data": sources}
        if any(_is_path(each) and str(each).lower().endswith(".toml") for each in sources):
            if len(sources) > 1:
                raise UsageError("A TOML study names its own data, so give it alone.")
            settings = _read_toml(Path(sources[0]), _option_names())
        given = {name: value for name, value in given.items() if value is not None}
        for one, other in itertools.permutations(("cost_ratios", "cost_matrix")):
            if one in given:
                settings.pop(other, None)
        settings |= given
        for name in settings:
            if name not in _option_names():
                raise unknown_name("argument", name, _option_names())
        reading = {name: settings.pop(name) for name in _READING if name in settings}
        return cls(**settings, reading=reading)

    def plan(self, out: str) -> Plan:
        if self.cost_ratios is not None and self.cost_matrix is not None:
            raise UsageError("Give cost ratios or a cost matrix, not both.")
        if self.test is not None and self.folds is not None:
            raise UsageError("A test file replaces the folds: give --test or --folds, not both.")
        methods = list(itertools.product(self._learners(), self._techniques()))
        costs: list[Cost] = [*self._ratios()] if self.cost_matrix is None else [self.cost_matrix]
        entries: dict[object, Entry] = {}
        for source in _as_list(self.data):
            data = as_dataset(source, **self.reading)
            origin = _origin(source)
            entries[origin or id(source)] = Entry(data, origin, methods, costs, self._test(data))
        return Plan(
            entries=list(entries.values()),
            runs=self._runs(),
            folds=self._folds(),
            command=self._command(out),
            positive=self.positive,
            seed=1 if self.seed is None else self.seed,
            effort=self.effort,
        )

    def _learners(self) -> list[str]:
        texts = _as_list("j48" if self.learners is None else self.learners)
        for text in texts:
            if not isinstance(text, str):
                raise UsageError(
                    f"A study's learner is text, such as 'j48' or 'NaiveBayes -K', not {text!r}."
                )
        learners = [learner for text in texts for learner in _split_learners(text)]
        return [each.lower() if each.lower() in ALIASES else each for each in learners]

    def _techniques(self) -> list[str]:
        return _split(DEFAULT_TECHNIQUES if self.techniques is None else self.techniques)

    def _ratios(self) -> list[float]:
        words = _split(DEFAULT_RATIOS if self.cost_ratios is None else self.cost_ratios)
        return [ratio for word in words for ratio in _ratio_range(word)]

    def _runs(self) -> int:
        return (DEFAULT_RUNS if self.test is None else 1) if self.runs is None else self.runs

    def _folds(self) -> int | None:
        return DEFAULT_FOLDS if self.folds is None and self.test is None else self.folds

    def _test(self, training: Dataset) -> Dataset | None:
        if self.test is None:
            return None
        text_options = {name: self.reading.get(name) for name in ("missing", "decimal", "encoding")}
        test = as_dataset(self.test, target=training.target, **text_options)
        # A label such as 007 must not be read as the number 7.
        nominal = [
            name
            for name, column in test.frame.items()
            if name in training.frame and kind_of(training.frame[name]) != kind_of(column)
            if kind_of(training.frame[name]) == "nominal" and name not in training.identifiers
        ]
        if not nominal:
            return test
        return as_dataset(self.test, target=training.target, nominal=nominal, **text_options)

    def _command(self, out: str) -> str:
        words = ["wekacs", "compare", *map(_spoken, _as_list(self.data))]
        ratios = _split(DEFAULT_RATIOS if self.cost_ratios is None else self.cost_ratios)
        options = {
            "learners": ",".join(self._learners()),
            "techniques": ",".join(self._techniques()),
            "cost_ratios": ",".join(ratios) if self.cost_matrix is None else None,
            "cost_matrix": _spoken_costs(self.cost_matrix),
            "runs": self._runs(),
            "folds": self._folds(),
            "test": None if self.test is None else _spoken(self.test),
            **{name: getattr(self, name) for name in ("positive", "effort", "seed")},
            **self.reading,
            "weka_jar": Settings.from_environment().weka_jar or None,
            "out": out,
        }
        for name, value in options.items():
            flag = "--" + name.replace("_", "-")
            if name in _FLAGS:
                words += [flag] if value else []
            elif value is not None:
                words += [word for each in _as_list(value) for word in (flag, str(each))]
        return shlex.join(words)


def _option_names() -> list[str]:
    return [each.name for each in dataclasses.fields(Request) if each.name != "reading"] + [
        *_READING
    ]


def _read_toml(path: Path, known: list[str]) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read the study {path}: {error.strerror}.") from None
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    settings = {name.replace("-", "_"): value for name, value in table.items()}
    for name, value in settings.items():
        if name not in known:
            raise UsageError(f"{path}: {unknown_name('setting', name, known)}")
        if name in (*_TEXT_OPTIONS, *_LIST_OPTIONS, "effort", "data", "test"):
            values = _as_list(value) if name in (*_LIST_OPTIONS, "data") else [value]
            if not all(isinstance(each, str) for each in values):
                raise UsageError(f"{path}: {name} must be text, not {value!r}.")
        if name in _FLAGS and not isinstance(value, bool):
            raise UsageError(f"{path}: {name} must be true or false, not {value!r}.")
    if "data" not in settings:
        raise UsageError(f'{path} names no data. Add a line such as: data = ["cm1", "kc1"]')
    for name in settings.keys() & _PATHS:
        value = settings[name]
        many = name == "data"
        settings[name] = (
            [_beside(path, each) for each in _as_list(value)] if many else _beside(path, value)
        )
    return settings


def _beside(study: Path, value: Any) -> Any:
    """A file in a TOML study is found from the study's folder. Other text stays as it is."""
    if not isinstance(value, str):
        return value
    path = study.parent / value
    return (
        str(path) if path.is_file() or path.suffix.lower() in (".arff", ".csv", ".cost") else value
    )


def _as_list(value: Any) -> list[Any]:
    single = isinstance(value, str | bytes | Mapping | pd.DataFrame) or hasattr(value, "read")
    return [value] if single or not isinstance(value, Iterable) else list(value)


def _split(value: Any) -> list[str]:
    words = (word.strip() for each in _as_list(value) for word in str(each).split(","))
    return [word for word in words if word]


def _split_learners(text: str) -> list[str]:
    """At commas, except those inside quotes or an option's value, as in "-H 5,3"."""
    aliases = "|".join(ALIASES)
    learners: list[str] = []
    for piece in re.findall(r'(?:"(?:\\.|[^"\\])*"|[^,])+', text):
        starts_one = re.match(rf"\s*((?i:{aliases})\b|[A-Z]\w|[a-z]+\.[A-Za-z])", piece)
        if learners and " " in learners[-1].strip() and not starts_one:
            learners[-1] += f",{piece}"
        else:
            learners.append(piece)
    return [learner.strip() for learner in learners if learner.strip()]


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


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _origin(source: Any) -> str | None:
    if not _is_path(source):
        return None
    path = Path(source)
    return str(path.resolve()) if path.is_file() else str(source)


def _spoken(source: Any) -> str:
    """What to type for a source. Data in memory has to be written to a file first."""
    return os.fspath(source) if _is_path(source) else f"{getattr(source, 'relation', 'data')}.arff"


def _spoken_costs(cost: Cost | None) -> str | None:
    if isinstance(cost, Mapping):
        return ",".join(f"{label}={value}" for label, value in cost.items())
    if isinstance(cost, list | tuple):
        return str(CostMatrix(cost))
    return None if cost is None else str(cost)
