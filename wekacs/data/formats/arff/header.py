"""An ARFF header: the relation, its columns, and how each column's values are read."""

import contextlib
import json
import math
import re
from dataclasses import dataclass, field

from wekacs.base.option_names import option
from wekacs.base.words import first_few
from wekacs.data.formats.arff.dates import DEFAULT_PATTERN, DatePattern
from wekacs.data.formats.arff.tokens import BadValue, is_mark, java_number, split_weight, tokens
from wekacs.data.formats.text import Text, shown
from wekacs.data.kinds import Kind
from wekacs.data.mined import Mined

# A comment that holds what ARFF has no words for, such as the target and the identifiers.
ROLES_COMMENT = "% wekacs: "
_LABELS_LISTED = 8


@dataclass
class Attribute:
    name: str
    kind: Kind
    # A nominal column's labels, or the strings met so far, each with its position.
    labels: dict[str, int] = field(default_factory=dict)
    dates: DatePattern | None = None
    weight: float | None = None

    def value(self, token: str) -> float:
        """Weka's number for `token`: itself, a position in `labels`, or milliseconds."""
        if is_mark(token, "?"):
            return math.nan
        if self.kind == "numeric":
            number = java_number(token)
            if number is None:
                raise self._refusal(token, "a number")
            return number
        if self.dates:
            try:
                return self.dates.parse(token)
            except ValueError:
                raise self._refusal(token, f"a date like {self.dates.pattern}") from None
        if self.kind == "string":
            return self.labels.setdefault(str(token), len(self.labels))
        if token not in self.labels:
            listed = first_few([shown(label) for label in self.labels], _LABELS_LISTED)
            raise self._refusal(token, f"one of its declared labels ({listed})")
        return self.labels[token]

    def _refusal(self, token: str, wanted: str) -> BadValue:
        return BadValue(f"{shown(token)} in column {shown(self.name)} is not {wanted}.")


@dataclass
class ArffHeader:
    relation: str
    attributes: list[Attribute]
    target: str | None = None
    identifiers: list[str] | None = None
    kept: tuple[str, ...] = ()
    class_numbers: list[float] | None = None
    mined: Mined | None = None
    # A column of numbers that is declared nominal, so that Weka's classifiers take it.
    numeric: Attribute | None = None
    # Whether it has the @inputs or @outputs lines of KEEL's dialect.
    is_keel: bool = False


def read_header(text: Text) -> ArffHeader:
    """Read up to and including the @data line."""
    relation: str | None = None
    attributes: dict[str, Attribute] = {}
    roles: object = None
    inputs: list[str] = []
    outputs: list[str] = []
    for line in text.lines():
        if line.startswith(ROLES_COMMENT):
            with contextlib.suppress(ValueError, RecursionError):
                roles = json.loads(line.removeprefix(ROLES_COMMENT))
        try:
            words = tokens(line.rstrip("\r\n"))
            if not words:
                continue
            keyword = words[0].lower()
            if relation is None:
                if keyword != "@relation" or len(words) < 2:
                    raise BadValue(f"expected @relation and a name, not {shown(line.strip())}.")
                relation = " ".join(words[1:])
            elif keyword == "@attribute":
                attribute = _attribute(words[1:])
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise BadValue(f"two columns are called {shown(attribute.name)}.")
                text.check_columns(len(attributes), text.line)
            elif keyword in ("@inputs", "@input") and attributes:
                inputs += _declared(words, attributes)
            elif keyword in ("@outputs", "@output") and attributes:
                outputs += _declared(words, attributes)
            elif keyword != "@data" or not attributes:
                wanted = "@attribute or @data" if attributes else "@attribute"
                raise BadValue(f"expected {wanted}, not {shown(line.strip())}.")
            elif len(words) > 1:
                raise BadValue(f"{shown(words[1])} follows @data; rows start on the next line.")
            else:
                header = ArffHeader(relation, list(attributes.values()))
                if inputs or outputs:
                    return _with_keel_roles(header, inputs, outputs, text)
                return _with_roles(header, roles)
        except BadValue as problem:
            raise text.error(str(problem), text.line) from None
    if relation is None:
        raise text.error("the file is empty, or holds only comments.")
    raise text.error("the file ends before its @data line.", text.line)


def _declared(words: list[str], attributes: dict[str, Attribute]) -> list[str]:
    """The columns that an @inputs or @outputs line lists."""
    for word in words[1:]:
        if word not in attributes:
            raise BadValue(f"{words[0]} lists {shown(word)}, which no @attribute above declares.")
    return list(map(str, words[1:]))


def _with_keel_roles(
    header: ArffHeader, inputs: list[str], outputs: list[str], text: Text
) -> ArffHeader:
    """Either list may be left out, and is then the other columns. A column in neither is unused."""
    names = [attribute.name for attribute in header.attributes]
    learned = set(inputs) or set(names) - set(outputs)
    outputs = outputs or [name for name in names if name not in learned] or names[-1:]
    header.target, header.is_keel = outputs[-1], True
    unused = [name for name in names if name not in learned and name != header.target]
    header.identifiers = unused or None
    if len(outputs) > 1:
        text.warn(
            f"it has {len(outputs)} outputs. The last, {shown(header.target)}, is the class "
            f"unless {option('target')} names another; then leave it out with {option('ignore')}."
        )
    return header


def _with_roles(header: ArffHeader, roles: object) -> ArffHeader:
    """Take what still applies: the file may have been edited since the comment was written."""
    if not isinstance(roles, dict):
        return header
    names = [attribute.name for attribute in header.attributes]
    target, identifiers, numbers = map(roles.get, ["target", "identifiers", "classes"])
    header.mined = Mined.from_comment(roles.get("mined"))
    for each in header.attributes:
        if each.name == roles.get("numeric") and each.kind == "nominal":
            header.numeric = None if None in map(java_number, each.labels) else each
    if isinstance(identifiers, list):
        header.identifiers = [name for name in names if name in identifiers]
    if isinstance(kept := roles.get("keep"), list):
        header.kept = tuple(name for name in names if name in kept)
    if target in names:
        header.target = target
        if isinstance(numbers, list) and all(isinstance(number, float) for number in numbers):
            header.class_numbers = numbers
    return header


def _attribute(words: list[str]) -> Attribute:
    if len(words) < 2 or is_mark(words[0], "{"):
        raise BadValue(f"@attribute needs a name and a type, not {shown(' '.join(words))}.")
    name, declared, rest = str(words[0]), words[1], words[2:]
    column = f"column {shown(name)}"
    if is_mark(declared, "{"):
        end = next((at for at, word in enumerate(rest) if is_mark(word, "}")), None)
        if end is None:
            raise BadValue(f"the labels of {column} have no closing brace on this line.")
        attribute = Attribute(name, "nominal")
        for position, label in enumerate(rest[:end]):
            if is_mark(label, "{"):
                raise BadValue(f"the labels of {column} have a second opening brace.")
            if attribute.labels.setdefault(str(label), position) != position:
                raise BadValue(f"{column} declares the label {shown(label)} twice.")
        rest, attribute.weight = split_weight(rest[end + 1 :])
    else:
        rest, weight = split_weight(rest)
        attribute = _typed(name, declared, rest)
        attribute.weight = weight
        # Weka ignores whatever follows a number's or a string's type, such as a range.
        rest = rest[1:] if attribute.dates else []
    if rest:
        raise BadValue(f"{shown(rest[0])} follows the type of {column}. Is a quote missing?")
    return attribute


def _typed(name: str, declared: str, rest: list[str]) -> Attribute:
    column = f"column {shown(name)}"
    kind = declared.lower()
    if re.fullmatch(r"(numeric|real|integer)([\[(].*)?", kind):
        return Attribute(name, "numeric")
    if kind == "string":
        return Attribute(name, "string")
    if kind == "date":
        try:
            return Attribute(
                name, "date", dates=DatePattern(str(rest[0] if rest else DEFAULT_PATTERN))
            )
        except ValueError as error:
            raise BadValue(
                f"{column} has the date pattern {shown(rest[0])}, but {error}."
            ) from None
    if kind == "relational":
        raise BadValue(f"{column} is relational (multi-instance data), which is not supported.")
    raise BadValue(
        f"{column} has the type {shown(declared)}, which ARFF does not have. Use numeric, string, "
        "date or a list of labels such as {no,yes}, and put a name with spaces in quotes."
    )
