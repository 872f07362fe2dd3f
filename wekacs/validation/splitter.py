"""Any scikit-learn splitter, or a list of its pairs of training and test positions."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from wekacs.base.errors import UsageError, WekacsError, describe_error
from wekacs.base.option_names import option
from wekacs.data import as_nominal, kind_of
from wekacs.data.kinds import Ints
from wekacs.user_code import one_line
from wekacs.validation.validation import Fold, Subject, signature_of
from wekacs.validation.within_set import Parts, WithinSet


@dataclass(frozen=True)
class Splitter(WithinSet):
    """A stored study keeps only the `description`. Each fold's signature tells splitters apart."""

    description: str = field(compare=False)
    splitter: Any = field(default=None, compare=False)
    group_column: str | None = field(default=None, compare=False)

    name = "splitter"
    tested_over = "folds"
    valid_test = (
        "A splitter's folds share training rows, so the corrected resampled t-test is used, with "
        "their ratio of test rows to training rows. It is made for splits drawn at random, and is "
        "only a guide for ordered or grouped ones."
    )

    @classmethod
    def of(cls, given: Any, group_column: str | None, seed: int) -> Self:
        """A splitter with no seed of its own gets the study's, so that it can be resumed."""
        if not hasattr(given, "split"):
            from sklearn.model_selection import check_cv

            return cls("the splits given", check_cv(given))
        if getattr(given, "random_state", 0) is None and getattr(given, "shuffle", True):
            given = copy.copy(given)
            given.random_state = seed
        description = one_line(given)
        is_short = len(description) < 100 and not description.startswith("<")
        return cls(description if is_short else type(given).__name__, given, group_column)

    def __str__(self) -> str:
        return self.description

    @property
    def key(self) -> str:
        return f"{self.name}:{self.description}"

    def parts(self, subject: Subject, run: int) -> Iterator[Parts]:
        return (Parts.of(subject.sample, *pair) for pair in self._positions(subject))

    def folds(self, group: Sequence[Subject]) -> list[Fold]:
        return [
            Fold(group[0].name, number, signature=signature_of(number, *pair))
            for number, pair in enumerate(self._positions(group[0]), 1)
        ]

    def check_set(self, subject: Subject) -> None:
        if not (folds := self.folds([subject])):
            raise UsageError(f"{self} gives no split of {subject.name}.")
        if folds != self.folds([subject]):
            raise UsageError(
                f"{self} gives other splits each time, so a study could not be repeated or "
                "resumed. Give it a seed."
            )

    def _positions(self, subject: Subject) -> Iterator[tuple[Ints, Ints]]:
        rows, groups = subject.sample.rows, self._groups(subject)
        # A copy, since splitting moves on a RandomState that it holds.
        splitter = copy.deepcopy(self.splitter)
        try:
            for pair in splitter.split(subject.data.X, subject.sample.targets, *groups):
                training, test = (rows[np.asarray(each)] for each in pair)
                if np.isin(test, training).any():
                    raise UsageError(f"{self} would score rows of {subject.name} that also train.")
                yield training, test
        except WekacsError:
            raise
        except Exception as error:
            hint = f" Name their column with {option('groups')}." * (
                not groups and _takes_groups(splitter)
            )
            raise UsageError(
                f"{self} cannot split {subject.name}. {describe_error(error)}{hint}"
            ) from error

    def _groups(self, subject: Subject) -> list[Any]:
        if self.group_column is None:
            return []
        column = subject.data.frame[self.group_column]
        if column.isna().any():
            raise UsageError(f"{subject.name}: some rows have no group in {self.group_column!r}.")
        return [np.asarray(column if kind_of(column) == "numeric" else as_nominal(column))]


def _takes_groups(splitter: Any) -> bool:
    from sklearn.utils.metadata_routing import get_routing_for_object

    return bool(get_routing_for_object(splitter).consumes("split", ["groups"]))
