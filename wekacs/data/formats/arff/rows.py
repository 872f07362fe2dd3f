"""ARFF rows, one at a time: every form of row, and every error message."""

import math
from array import array

from wekacs.data.formats.arff.header import Attribute
from wekacs.data.formats.arff.tokens import BadValue, is_mark, split_weight, tokens
from wekacs.data.formats.text import shown


class RowReader:
    """The rows of a run of lines, as Weka's numbers."""

    def __init__(self, attributes: list[Attribute]) -> None:
        self._attributes = attributes
        self.weights = array("d")
        self.is_sparse = array("b")
        self.dense_values = array("d")
        # The cells that sparse rows list.
        self.cell_rows = array("q")
        self.cell_columns = array("q")
        self.cell_values = array("d")

    def add(self, line: str) -> None:
        words = tokens(line)
        if not words:
            if "," not in line or len(_fields(line)) != len(self._attributes):
                return
            words = ["?"] * len(self._attributes)
        sparse = is_mark(words[0], "{")
        weight = self._add_sparse(words) if sparse else self._add_dense(words, line)
        self.weights.append(1.0 if weight is None else weight)
        self.is_sparse.append(sparse)

    def _add_dense(self, words: list[str], line: str) -> float | None:
        words, weight = split_weight(words)
        if "{" in line or "}" in line:
            _refuse_braces(words)
        if len(words) != len(self._attributes):
            words = self._with_empty_fields(words, line, weighted=weight is not None)
        self.dense_values.extend(map(Attribute.value, self._attributes, words))
        return weight

    def _with_empty_fields(self, words: list[str], line: str, *, weighted: bool) -> list[str]:
        """Commas are only separators while the count is right; else an empty field is missing."""
        wanted = len(self._attributes)
        fields = _fields(line)
        if weighted:
            last = max(at for at, field in enumerate(fields) if field)
            fields = [*fields[:last], fields[last][:-3]]
        if len(fields) == wanted + 1 and not fields[-1]:
            fields.pop()
        if len(fields) == wanted and all(len(field) <= 1 for field in fields):
            return [field[0] if field else "?" for field in fields]
        count = f"the row has {len(words)} values for {wanted} columns"
        if len(words) > wanted:
            raise BadValue(
                f"{count}; {shown(words[wanted])} is left over after column "
                f"{shown(self._attributes[-1].name)}. Look for a decimal comma, or for text "
                "with a space or a comma that is not in quotes."
            )
        raise BadValue(
            f"{count}; it ends with {shown(words[-1]) if words else 'its weight'}, "
            f"before column {shown(self._attributes[len(words)].name)}."
        )

    def _add_sparse(self, words: list[str]) -> float | None:
        end = next((at for at, word in enumerate(words) if is_mark(word, "}")), None)
        if end is None:
            raise BadValue("the sparse row has no closing brace.")
        rest, weight = split_weight(words[end + 1 :])
        if rest:
            raise BadValue(f"{shown(rest[0])} follows the end of the sparse row.")
        cells = words[1:end]
        _refuse_braces(cells)
        if len(cells) % 2:
            raise BadValue(f"the sparse row's last index or value, {shown(cells[-1])}, is alone.")
        previous = -1
        for word, token in zip(cells[::2], cells[1::2], strict=True):
            digits = word.removeprefix("+")
            index = int(digits) if digits.isdecimal() and len(digits) < 20 else math.inf
            if not isinstance(index, int) or index >= len(self._attributes):
                last = len(self._attributes) - 1
                raise BadValue(f"the sparse index {shown(word)} is not a number from 0 to {last}.")
            if index <= previous:
                raise BadValue(f"the sparse index {index} follows {previous}; they must rise.")
            previous = index
            self.cell_rows.append(len(self.weights))
            self.cell_columns.append(index)
            self.cell_values.append(self._attributes[index].value(token))
        return weight


def _fields(line: str) -> list[list[str]]:
    fields: list[list[str]] = [[]]
    for token in tokens(line, commas=True):
        if is_mark(token, ","):
            fields.append([])
        else:
            fields[-1].append(token)
    return fields


def _refuse_braces(words: list[str]) -> None:
    for word in words:
        if is_mark(word, "{") or is_mark(word, "}"):
            raise BadValue(f"the {word!r} is out of place. Text with a brace needs quotes.")
