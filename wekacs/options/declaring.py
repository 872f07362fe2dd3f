"""How options are declared: as the keys of a TypedDict, each annotated with an Option."""

import functools
import inspect
from collections.abc import Callable, Collection, Iterable
from typing import Any, ForwardRef, Literal, NamedTuple, ParamSpec, TypeVar, get_args

from wekacs.base.errors import UsageError, unknown_name

P = ParamSpec("P")
R = TypeVar("R")


class Option(NamedTuple):
    """What the command line and a TOML file need to know of a keyword. With `help`, it is a flag.

    `kind` is what they take. "text", "texts" and "switch" are checked in TOML, while "value" and
    "values" are text on the command line and anything in TOML. A flag of a plural kind may be
    repeated. `flags` replace the one that is made from the name.
    """

    kind: Literal["text", "texts", "value", "values", "whole", "switch"] = "value"
    metavar: str | None = None
    help: str | None = None
    default: object = None
    flags: tuple[str, ...] = ()


class UnknownKeywordError(UsageError, TypeError):
    """Also a TypeError, as Python's own would be."""


@functools.cache
def declared(declaration: type) -> dict[str, Option]:
    return {name: get_args(hint)[1] for name, hint in declaration.__annotations__.items()}


def takes_options(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that ends in `**options: Unpack[Declaration]`.

    It then refuses other keywords, and `help` and notebooks show each option, as editors do.
    """
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    (declaration,) = get_args(rest.annotation)
    parameters = [*own, *(_parameter(*each) for each in declaration.__annotations__.items())]
    known = [each.name for each in parameters]

    @functools.wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        _check_keywords(function.__name__, keywords, known)
        return function(*arguments, **keywords)

    checked.__signature__ = signature.replace(parameters=[*parameters, rest])  # type: ignore[attr-defined]
    return checked


def _parameter(name: str, hint: Any) -> inspect.Parameter:
    annotation, option = get_args(hint)
    shown = annotation.__forward_arg__ if isinstance(annotation, ForwardRef) else annotation
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=option.default, annotation=shown
    )


def _check_keywords(function: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            longer = " or ".join(repr(each) for each in known if each.startswith(name))
            problem = (
                f"Unknown argument {name!r}. Did you mean {longer}?"
                if longer
                else unknown_name("argument", name, known)
            )
            raise UnknownKeywordError(f"{function}(): {problem}")
