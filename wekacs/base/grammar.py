"""The one grammar of learners, steps, techniques and validations: `name+flag+option=value`."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from wekacs.base.errors import UsageError, unknown_name

# Nothing is split inside quotes or brackets. An apostrophe opens a quote only where a value starts.
_QUOTED = r""""(?:\\.|[^"\\])*"|(?<=[=(\[{])\s*'[^']*'|\\[][(){}]"""
_DEPTH = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
# A + that no word follows is part of a value, as in 1e+3.
_JOIN = r"\+(?=\s*[A-Za-z_])"
_OPTION = re.compile(r"\s*[A-Za-z_][\w-]*\s*=")
_IMPORT_PATH = re.compile(r"[A-Za-z_][\w.]*[:.][A-Za-z_]\w*")
_CONSTANTS = {"true": True, "false": False, "none": None}


def split_words(text: str) -> list[str]:
    """The name and what is joined to it: "metacost+bags=20" gives "metacost" and "bags=20"."""
    return [word.strip() for word in _split(text, _JOIN)]


def split_first(text: str) -> tuple[str, str | None]:
    """The first word, and the text after it as it was typed, if there is any."""
    first, *others = _split(text, _JOIN)
    return first.strip(), "+".join(others) if others else None


def split_list(text: str) -> list[str]:
    """What lies between the commas, with its spaces."""
    return [piece for piece in _split(text, ",") if piece.strip()]


def is_import_path(word: str) -> bool:
    """Whether it has the form of "module:Name" or "module.Name"."""
    return bool(_IMPORT_PATH.fullmatch(word))


def has_value(word: str) -> bool:
    """Whether it has the form of "option=value"."""
    return bool(_OPTION.match(word))


def option_named(typed: str, known: Collection[str]) -> str | None:
    """The one of `known` that is meant. A dash is an underscore, and case only breaks a tie."""
    name = _as_identifier(typed)
    alike = (each for each in known if each.casefold() == name.casefold())
    return name if name in known else next(alike, None)


def parse_value(text: str) -> Any:
    """A number or another Python literal, true, false or none; or else the text itself."""
    try:
        return ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError):
        return _CONSTANTS.get(text.strip().lower(), text.strip())


def parse_options(
    owner: str, words: Iterable[str], known: Collection[str] | None, also: Iterable[str] = ()
) -> dict[str, Any]:
    """Arguments from words such as "bags=20" and "by-cost". One without a value is True.

    If `known` is None, any name will do. `also` has other words to offer for an unknown one.
    """
    options: dict[str, Any] = {}
    for typed, equals, text in (word.partition("=") for word in words):
        name = _as_identifier(typed) if known is None else option_named(typed, known)
        if name is None:
            offered = [*also, *map(_as_typed, known or ())]
            raise unknown_name(f"option of {owner}", typed.strip(), offered)
        value = parse_value(text) if equals else True
        if options.setdefault(name, value) != value:
            raise UsageError(
                f"The options of {owner} contradict each other: {_as_typed(name)} is both "
                f"{options[name]!r} and {value!r}."
            )
    return options


def parse_settings(
    owner: str, words: Iterable[str], defaults: Mapping[str, object], also: Iterable[str] = ()
) -> dict[str, Any]:
    """`parse_options` for a built-in, whose defaults tell its flags and which ignores case."""
    options = parse_options(owner, map(str.lower, words), defaults, also)
    for name, value in options.items():
        said = f"The option {_as_typed(name)} of {owner}"
        if isinstance(defaults[name], bool) and not isinstance(value, bool):
            raise UsageError(f"{said} takes no value, or else must be True or False.")
        if isinstance(value, bool) and not isinstance(defaults[name], bool):
            example = "VALUE" if defaults[name] is None else _spoken(defaults[name])
            raise UsageError(f"{said} needs a value, as in {_as_typed(name)}={example}.")
    return options


def option_word(name: str, value: object) -> str:
    """What to type for a built-in's setting: "by-cost" or "bags=20"."""
    return _as_typed(name) + ("" if value is True else f"={_spoken(value)}")


def _split(text: str, separator: str) -> Iterator[str]:
    start = depth = 0
    for mark in re.finditer(rf"{_QUOTED}|[][(){{}}]|(?P<separator>{separator})", text):
        depth = max(depth + _DEPTH.get(mark[0], 0), 0)
        if mark["separator"] and not depth:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _as_identifier(typed: str) -> str:
    return typed.strip().replace("-", "_")


def _as_typed(name: str) -> str:
    return name.replace("_", "-")


def _spoken(value: object) -> str:
    return str(value).lower().removesuffix(".0")
