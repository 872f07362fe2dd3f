"""ARFF's words: splitting a line as Weka does, numbers as Java reads them, and quoting."""

import re

from wekacs.data.formats.text import shown


class BadValue(Exception):
    """What is wrong with a line or a value. The reader adds the file and the line number."""


class Quoted(str):
    """A token that stood in quotes, so that '?' and '{' are only text."""

    __slots__ = ()


SINGLE_QUOTED = r"'(?:[^'\\]++|\\.)*+'"
_QUOTED = SINGLE_QUOTED + "|" + SINGLE_QUOTED.replace("'", '"')
_WORD = r"""[^\x00-\x20,%'"{}]+"""
_TOKEN = re.compile(rf"""{_WORD}|{_QUOTED}|[{{}}'"]|%.*""")
_TOKEN_OR_COMMA = re.compile(f",|{_TOKEN.pattern}")
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)")
_ESCAPED = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?[dDfF]?")
_HEXADECIMAL = re.compile(r"[+-]?0x(?:[0-9a-f]+\.?[0-9a-f]*|\.[0-9a-f]+)p[+-]?[0-9]+[df]?", re.I)
_NOT_FINITE = re.compile(r"[+-]?(?:nan|inf|infinity)", re.I | re.A)
_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x20,%'"{}\\\ufeff]|^\??$|^@""")
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | str.maketrans(
    {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def tokens(line: str, *, commas: bool = False) -> list[str]:
    """The words, quoted texts and braces of `line`, up to any comment."""
    found: list[str] = (_TOKEN_OR_COMMA if commas else _TOKEN).findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in line or '"' in line:
        for at, token in enumerate(found):
            if token in ("'", '"'):
                rest = " ".join(found[at + 1 : at + 4])
                raise BadValue(f"the quote before {shown(rest)} is never closed.")
            if token[0] in "'\"":
                found[at] = Quoted(_ESCAPE.sub(_unescape, token[1:-1]))
    return found


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)


def is_mark(token: str, mark: str) -> bool:
    """Whether `token` is the unquoted `mark`."""
    return token == mark and not isinstance(token, Quoted)


def java_number(text: str) -> float | None:
    """`text` as Java's Double reads it, or None."""
    text = text.strip()
    if _DECIMAL.fullmatch(text):
        return float(text.rstrip("dDfF"))
    if _NOT_FINITE.fullmatch(text):
        return float(text)
    if _HEXADECIMAL.fullmatch(text):
        try:
            return float.fromhex(text.rstrip("dDfF"))
        except OverflowError:
            return float("-inf" if text[0] == "-" else "inf")
    return None


def split_weight(words: list[str]) -> tuple[list[str], float | None]:
    """`words` without the `{weight}` at their end, and that weight if there is one."""
    if len(words) < 3 or not (is_mark(words[-1], "}") and is_mark(words[-3], "{")):
        return words, None
    weight = java_number(words[-2])
    if weight is None or not 0 <= weight < float("inf"):
        raise BadValue(f"the weight {shown(words[-2])} is not a finite number of 0 or more.")
    return words[:-3], weight


def quote(text: str) -> str:
    """`text` as one token, with as few escapes as can be: liac-arff keeps those in a name."""
    if not _NEEDS_QUOTES.search(text):
        return text
    mark = '"' if "'" in text and '"' not in text else "'"
    return mark + text.translate(_ESCAPES).replace(mark, "\\" + mark) + mark
