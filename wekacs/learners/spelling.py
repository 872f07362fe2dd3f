"""A learner from what the user gave: text such as "log+cfs+j48 -M 5", or an object."""

import importlib.util
import re
from collections.abc import Iterable
from typing import Any

from wekacs.bridge.families import CLASSIFIERS, FILTERS, Family
from wekacs.bridge.schemes import classes_called
from wekacs.errors import UsageError
from wekacs.learners.filter_steps import SHORT_STEPS, parse_weka_step
from wekacs.learners.from_estimators import learner_of, output_of, step_of
from wekacs.learners.learner import Learner
from wekacs.learners.steps import Step
from wekacs.learners.stock import ALIASES, WekaLearner
from wekacs.user_code import built, parse_value

_QUOTE_BRACKET_OR_JOIN = re.compile(r'"(?:\\.|[^"\\])*"|[()]|\+(?=\s*[A-Za-z_])')
_IMPORT_PATH = re.compile(r"\s*[A-Za-z_][\w.]*[:.][A-Za-z_]\w*(?=\s*(\+|$))")
_PARAMETER = re.compile(r"\s*\+\s*(\w+)=((?:\+(?=\d)|[^+])*)")
_OTHER_USES = {
    "numbers": "It predicts numbers, which wekacs.evaluate scores. WekaClassifier takes labels.",
    "clusters": "It predicts no class. Fit it, and compare its labels_ with the classes.",
    "columns": "It chooses columns for one: wekacs.Preprocessed(learner, [selector]).",
}


def parse_learner(text: str, seed: int | None = None, family: Family = CLASSIFIERS) -> WekaLearner:
    """Weka's steps and a Weka classifier. Unlike `as_learner`, this never imports anything."""
    stage, rest = _first_stage(text)
    if rest is None:
        return WekaLearner.parse(stage, seed, family)
    return parse_weka_step(stage).around(parse_learner(rest, seed, family), seed)


def as_learner(given: Any) -> Learner:
    """From text, which may name Python by import path, a wekacs estimator or scikit-learn's."""
    if isinstance(given, Learner):
        return given
    if isinstance(given, str):
        return _from_text(given)
    if (output := output_of(given)) == "labels":
        return learner_of(given)
    if output is not None:
        raise UsageError(f"A {type(given).__name__} is not a classifier. {_OTHER_USES[output]}")
    from wekacs.learners.scikit import ScikitLearner, is_scikit_classifier

    if is_scikit_classifier(given):
        return ScikitLearner(given)
    hint = f" Create it first: {given.__name__}()." if isinstance(given, type) else ""
    raise UsageError(
        "A learner is text such as 'j48' or 'NaiveBayes -K', a wekacs estimator or a scikit-learn "
        f"classifier, not {given!r}.{hint}"
    )


def as_regressor(given: Any) -> Learner | None:
    """From a WekaRegressor or one of scikit-learn's, or its import path. None from any other."""
    given = imported(given)
    if isinstance(given, str | Learner):
        return None
    if output_of(given) == "numbers":
        return learner_of(given)
    from wekacs.learners.scikit import ScikitLearner, is_scikit_regressor

    return ScikitLearner(given) if is_scikit_regressor(given) else None


def behind_steps(learner: Learner, steps: Iterable[Any]) -> Learner:
    for step in reversed(list(steps)):
        learner = _as_step(step)._before(learner)
    return learner


def names_python(text: str) -> bool:
    """Whether any part of a learner's text is an import path."""
    if _import_path(text):
        return True
    _, rest = _first_stage(text)
    return rest is not None and names_python(rest)


def imported(given: Any) -> Any:
    """The object that text names by its import path alone, or else `given`."""
    if isinstance(given, str) and (path := _import_path(given)):
        described, rest = _described(path, given)
        return given if rest else built(described)
    return given


def _from_text(text: str) -> Learner:
    if path := _import_path(text):
        described, rest = _described(path, text)
        made = built(described)
        return behind_steps(_from_text(rest), [made]) if rest else as_learner(made)
    stage, after = _first_stage(text)
    return WekaLearner.parse(stage) if after is None else behind_steps(_from_text(after), [stage])


def _described(path: str, text: str) -> tuple[dict[str, Any], str]:
    """The class and parameters in "module:Class+k=3", and the text after them."""
    described, rest = {"class": path.strip()}, text.removeprefix(path)
    while parameter := _PARAMETER.match(rest):
        described[parameter[1]], rest = parse_value(parameter[2].strip()), rest[parameter.end() :]
    return described, rest.strip().removeprefix("+")


def _as_step(given: Any) -> Step:
    if isinstance(given, str) and (path := _import_path(given)):
        described, rest = _described(path, given)
        given = built(described)
        if rest:
            raise UsageError(f"Give each step on its own, not {path}+{rest}.")
    if isinstance(given, Step):
        return given
    if isinstance(given, str):
        return parse_weka_step(given)
    if step := step_of(given):
        return step
    if (
        hasattr(given, "fit_transform")
        and hasattr(given, "transform")
        and not isinstance(given, type)
    ):
        from wekacs.learners.scikit_step import Transformer

        return Transformer(given)
    raise UsageError(
        "A step is text such as 'log' or a Weka filter, an object of a subclass of wekacs.Step, "
        f"or a scikit-learn transformer, not {given!r}."
    )


def _first_stage(text: str) -> tuple[str, str | None]:
    """A step and the rest; or the learner, whose options may hold a +, and None."""
    name = re.split(r"[\s+]", text.strip())[0]
    is_learner = name.lower() in ALIASES or bool(classes_called(name, CLASSIFIERS))
    split = _split_at_plus(text)
    if is_learner and split and split[0].strip() == name:
        raise UsageError(f"Steps go in front of the learner, as in log+j48, unlike {text!r}.")
    if not is_learner and not split and _is_weka_step(name):
        raise UsageError(f"{name} is a step. Put a learner after it, as in {text.strip()}+j48.")
    return (text, None) if is_learner or not split else split


def _split_at_plus(text: str) -> tuple[str, str] | None:
    """At the first + that is outside quotes and brackets, and that a word follows."""
    depth = 0
    for mark in _QUOTE_BRACKET_OR_JOIN.finditer(text):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] == "+" and not depth:
            return text[: mark.start()], text[mark.end() :]
    return None


def _is_weka_step(name: str) -> bool:
    return name.partition(":")[0] in SHORT_STEPS or bool(classes_called(name, FILTERS))


def _import_path(text: str) -> str | None:
    """The import path that `text` starts with. Without a colon, Weka's classes come first."""
    if not (match := _IMPORT_PATH.match(text)):
        return None
    path = match[0].strip()
    if ":" in path:
        return None if path.partition(":")[0] in SHORT_STEPS else match[0]
    package = path.partition(".")[0]
    is_java = package == "weka" or classes_called(path, CLASSIFIERS) or _is_weka_step(path)
    return None if is_java or not importlib.util.find_spec(package) else match[0]
