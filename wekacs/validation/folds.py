"""Weka's cross-validation, stratified for labels. Run r is `-x count -s r` on its command line."""

from dataclasses import dataclass

from wekacs.base.arguments import check_count
from wekacs.base.errors import UsageError, ValidationWarning, warn
from wekacs.bridge import draws
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.validation.resampling import APART, Resampling
from wekacs.validation.validation import Subject


@dataclass(frozen=True)
class Folds(Resampling):
    count: int = 10
    twins: str = APART

    name = "folds"
    valid_test = (
        "Folds share training rows, so the valid test is Nadeau and Bengio's corrected resampled "
        "t-test, as in Weka's Experimenter."
    )

    def __post_init__(self) -> None:
        check_count("folds", self.count, least=2)
        super().__post_init__()

    def __str__(self) -> str:
        return f"{self.count} folds{self.twins_in_words}"

    @property
    def fold_count(self) -> int:
        return int(self.count)

    def positions(self, sample: Sample, seed: int) -> list[tuple[Ints, Ints]]:
        if sample.table.predicts_number:
            return draws.unstratified_folds(len(sample), self.count, seed)
        return draws.folds(sample.labels, self.count, seed)

    def check_set(self, subject: Subject) -> None:
        name, (sample, distinct) = subject.name, self.drawn_from(subject)
        if self.count > len(sample):
            raise UsageError(
                f"There are more folds ({self.count}) than {distinct}rows in {name} "
                f"({len(sample)})."
            )
        positives = int((sample.labels == subject.positive).sum())
        if subject.positive is not None and positives < self.count:
            warn(
                ValidationWarning,
                f"{name} has fewer {distinct}positives ({positives}) than folds ({self.count}), so "
                "some test folds have none, and measures such as TPR are missing there.",
            )
