"""Whether data sets are alike enough for a model of some to score the others."""

from collections.abc import Sequence

from wekacs.base.errors import DataError, UsageError
from wekacs.base.option_names import option
from wekacs.base.words import in_words, named
from wekacs.validation.validation import Subject

_MOST_KINDS_NAMED = 4


def shared_columns(sets: Sequence[Subject]) -> list[str]:
    """The columns that every set learns from, in the first one's order."""
    kinds = [_kinds(each) for each in sets]
    return [name for name in kinds[0] if all(name in own for own in kinds)]


def check_columns_match(sets: Sequence[Subject], only_shared: bool, how: str) -> None:
    """Refuse a column that only some sets have, unless `only_shared` leaves those out.

    `how` tells the user how to leave them out.
    """
    shared = shared_columns(sets)
    alike: dict[frozenset[str], list[Subject]] = {}
    for each in sets:
        alike.setdefault(frozenset(_kinds(each)), []).append(each)
    if not shared or (len(alike) > 1 and not only_shared):
        usual, *others = sorted(alike.values(), key=len, reverse=True)
        differences = [_difference(each, usual[0]) for each in others[:_MOST_KINDS_NAMED]]
        more = " Others differ too." * (len(others) > _MOST_KINDS_NAMED)
        remedy = f"To learn from the {len(shared)} that all have: {how}"
        raise DataError(
            f"The columns do not match. Compared with {_names(usual)}: {'; '.join(differences)}."
            f"{more} {remedy if shared else 'No column is in all of them.'}"
        )
    kinds = _kinds(sets[0])
    for each in sets:
        own = _kinds(each)
        if unlike := [name for name in shared if own[name] != kinds[name]]:
            raise DataError(
                f"The columns do not match: {unlike[0]!r} is {kinds[unlike[0]]} in {sets[0].name} "
                f"but {own[unlike[0]]} in {each.name}. {option('ignore')} leaves a column out, and "
                f"{option('nominal')} reads it as labels."
            )


def check_classes_match(sets: Sequence[Subject]) -> None:
    """Sets need the same labels and positive one, or else two classes of which one is positive."""
    positives: dict[frozenset[str], Subject] = {}
    for each in sets:
        like = positives.setdefault(frozenset(each.labels), each)
        if _positive(each) != _positive(like):
            raise UsageError(
                f"The positive class would be {_positive(like)!r} in {like.name} but "
                f"{_positive(each)!r} in {each.name}. Name it with {option('positive')}."
            )
    kinds = list(positives.values())
    if len(kinds) > 1 and any(len(each.labels) != 2 or each.positive is None for each in kinds):
        said = (f"{each.name} has {in_words(list(map(repr, each.labels)))}" for each in kinds)
        raise DataError(f"The classes do not match: {'; '.join(said)}.")


def _kinds(subject: Subject) -> dict[str, str]:
    return {column.name: column.kind for column in subject.sample.table.header.features}


def _positive(subject: Subject) -> str | None:
    return None if subject.positive is None else subject.labels[subject.positive]


def _difference(sets: Sequence[Subject], usual: Subject) -> str:
    own, theirs, is_one = _kinds(sets[0]), _kinds(usual), len(sets) == 1
    clauses = {
        "lacks" if is_one else "lack": [name for name in theirs if name not in own],
        "adds" if is_one else "add": [name for name in own if name not in theirs],
    }
    said = " and ".join(f"{verb} {named(names)}" for verb, names in clauses.items() if names)
    return f"{_names(sets)} {said}"


def _names(sets: Sequence[Subject]) -> str:
    return in_words([each.name for each in sets])
