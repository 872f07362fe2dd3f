"""Weka's cross-validation, stratified for labels. Run r is `-x count -s r` on its command line."""

from dataclasses import dataclass

from wekacs.base.arguments import check_count
from wekacs.base.errors import UsageError, ValidationWarning, warn
from wekacs.bridge import draws
from wekacs.data.sample import Sample
from wekacs.validation.validation import Subject
from wekacs.validation.within_set import Parts, WithinSet


@dataclass(frozen=True)
class Folds(WithinSet):
    count: int = 10

    name = "folds"
    redraws = True
    tested_over = "folds"
    valid_test = (
        "Folds share training rows, so the valid test is Nadeau and Bengio's corrected resampled "
        "t-test, as in Weka's Experimenter."
    )

    def __post_init__(self) -> None:
        check_count("folds", self.count, least=2)

    def __str__(self) -> str:
        return f"{self.count} folds"

    @property
    def fold_count(self) -> int:
        return int(self.count)

    def parts(self, subject: Subject, run: int) -> list[Parts]:
        return self.of(subject.sample, run)

    def of(self, sample: Sample, seed: int) -> list[Parts]:
        if sample.table.predicts_number:
            folds = draws.unstratified_folds(len(sample), self.count, seed)
        else:
            folds = draws.folds(sample.labels, self.count, seed)
        return [Parts.of(sample, *fold) for fold in folds]

    def check_set(self, subject: Subject) -> None:
        name, sample = subject.name, subject.sample
        if self.count > len(sample):
            raise UsageError(
                f"There are more folds ({self.count}) than rows in {name} ({len(sample)})."
            )
        positives = int((sample.labels == subject.positive).sum())
        if subject.positive is not None and positives < self.count:
            warn(
                ValidationWarning,
                f"{name} has fewer positives ({positives}) than folds ({self.count}), so some test "
                "folds have none, and measures such as TPR are missing there.",
            )
