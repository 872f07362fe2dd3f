"""What 52f0edb and 460f229 meant by a booster's name, in today's words.

Their AdaC2 and CSB2 kept a uniform start, and their RUSBoost and SMOTEBoost ran AdaBoostM1's loop.
"""

import re
from typing import Any

from wekacs.base.errors import UsageError
from wekacs.base.grammar import split_words
from wekacs.techniques.spelling import describe_technique, parse_technique

_UNIFORM = ("adac2", "adc2", "csb2")
_ON_M1 = ("rusboost", "smoteboost")
_CLASS_WITHOUT_START = re.compile(r"\A\s*(\S*\.)?(AdaC2|CSB2)(?!\S)(?!.*-start )")


def current_technique(text: str) -> str:
    """The text of any other technique stays as it is."""
    name, *words = split_words(text.lower())
    if name in _ON_M1:
        words.append("m1")
    elif name in _UNIFORM and not any("start" in word for word in words):
        words.append("uniform-start")
    elif name not in _UNIFORM:
        return text
    try:
        return describe_technique(parse_technique("+".join([name, *words])))
    except UsageError:  # It was the user's own.
        return text


def current_parameters(spelling: str) -> dict[str, Any]:
    """What a recipe of this technique lacks."""
    return {"m1": True} if spelling in _ON_M1 else {}


def current_options(class_name: str, options: tuple[str, ...]) -> tuple[str, ...]:
    """For a class of the Weka package that was given as the learner."""
    lacks_start = _CLASS_WITHOUT_START.match(" ".join([class_name, *options]))
    return ("-start", "uniform", *options) if lacks_start else options


def current_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of an estimator or of `wekacs train`, or a model's provenance."""
    current = dict(arguments)
    if isinstance(text := arguments.get("technique"), str):
        current["technique"] = current_technique(text)
    for name in ("scheme", "learner"):
        if isinstance(text := arguments.get(name), str):
            current[name] = _CLASS_WITHOUT_START.sub(r"\g<0> -start uniform", text)
    return current
