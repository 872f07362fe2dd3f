"""What the schemes share that split each data set on its own."""

import abc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.validation.twin_counts import count_twins, row_hashes
from wekacs.validation.validation import Fold, Split, Subject, Test, Validation


class Parts(NamedTuple):
    training: Sample
    test: Sample

    @classmethod
    def of(cls, sample: Sample, training: Ints, test: Ints) -> Self:
        """From positions. A row with no class may train, and is never scored."""
        return cls(sample.take(training), sample.take(test).labelled())


@dataclass(frozen=True)
class WithinSet(Validation):
    @abc.abstractmethod
    def parts(self, subject: Subject, run: int) -> Iterable[Parts]:
        """One run's folds, in order."""

    def check_set(self, subject: Subject) -> None:
        """Refuse or warn of a data set that suits this scheme badly."""

    def check(self, sets: Sequence[Subject]) -> list[str]:
        for subject in sets:
            self.check_set(subject)
        return []

    def groups(self, sets: Sequence[Subject]) -> list[list[Subject]]:
        return [[subject] for subject in sets]

    def folds(self, group: Sequence[Subject]) -> list[Fold]:
        return [Fold(group[0].name, number + 1) for number in range(self.fold_count or 1)]

    def twin_counts(self, group: Sequence[Subject]) -> Iterator[tuple[str, int, int]]:
        (subject,) = group
        own = row_hashes(subject.sample, subject.positive)
        scored = own if subject.test is None else row_hashes(subject.test, subject.positive)
        for training, test in self.parts(subject, 1):
            yield subject.name, *count_twins(own[training.rows], scored[test.rows])

    def splits(self, group: Sequence[Subject], run: int) -> Iterator[Split]:
        (subject,) = group
        places = tuple(range(len(subject.labels)))
        for fold, (training, test) in enumerate(self.parts(subject, run), 1):
            yield Split(training, [Test(subject.name, fold, test, places)])
