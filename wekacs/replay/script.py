"""The Python that does what a replay did. Whatever came from a paste is a string literal in it."""

from collections.abc import Mapping, Sequence
from typing import Any

from wekacs.bridge.install.settings import Settings

_INDENT = "    "


def script(
    function: str,
    given: Sequence[Any],
    named: Mapping[str, Any],
    shown: str,
    weka: Mapping[str, str],
) -> list[str]:
    """The lines of a program that calls `wekacs.function` and prints `shown` of its result."""
    lines = ["import wekacs", ""]
    if weka:
        lines += [f"wekacs.configure({name}={_literal(value)})" for name, value in weka.items()]
    lines.append(f"result = wekacs.{function}(")
    for name, value in [*(("", each) for each in given), *((f"{k}=", v) for k, v in named.items())]:
        if isinstance(value, list) and len(_literal(value)) > 60:
            items = [f"{_INDENT * 2}{_literal(each)}," for each in value]
            lines += [f"{_INDENT}{name}[", *items, f"{_INDENT}],"]
        else:
            lines.append(f"{_INDENT}{name}{_literal(value)},")
    return [*lines, ")", f"print(result.{shown})"]


def chosen_weka(settings: Settings) -> dict[str, str]:
    """The arguments of `wekacs.configure` for a Weka that the user has fixed."""
    chosen = {"weka": settings.release, "weka_jar": settings.weka_jar}
    return {name: value for name, value in chosen.items() if value}


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        pairs = (f"{_literal(name)}: {_literal(each)}" for name, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    # repr escapes every character that a terminal would act on.
    text = repr(value)
    return f'"{text[1:-1]}"' if text.startswith("'") and '"' not in text else text
