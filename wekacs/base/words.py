"""Lists as a message words them."""

from collections.abc import Iterable, Sequence

_MOST_NAMED = 8


def named(names: Iterable[str]) -> str:
    """`column 'a'`, or `columns 'a' and 'b'`."""
    quoted = [repr(name) for name in names]
    return f"column{'s' * (len(quoted) > 1)} {in_words(quoted)}"


def in_words(items: Iterable[object]) -> str:
    """`a, b and c`, cut short when there are many."""
    words = [str(item) for item in items]
    if len(words) > _MOST_NAMED:
        words[_MOST_NAMED - 1 :] = [f"{len(words) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def first_few(items: Sequence[str], most: int) -> str:
    """For a message: `a, b, c`, or `a, b, ...` where there are more than `most`."""
    return ", ".join(items[:most]) + (", ..." if len(items) > most else "")
