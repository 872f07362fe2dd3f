"""The Explorer's four test options: which rows train, and which are scored."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wekacs.base.arguments import check_count
from wekacs.base.errors import UsageError
from wekacs.base.option_names import option
from wekacs.base.words import in_words
from wekacs.bridge import draws
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.validation.percentage_split import PercentageSplit

_USUAL_FOLDS = 10


@dataclass(frozen=True)
class Mode:
    """With none of `folds`, `split` and `has_test`, the training rows are scored.

    Unless it `is_chosen` by the user, this is ten folds, and a tab may have another default.
    """

    folds: int | None
    split: PercentageSplit | None
    preserve_order: bool
    has_test: bool
    seed: int
    is_chosen: bool = True

    @classmethod
    def of(
        cls,
        folds: int | None,
        split: float | None,
        preserve_order: bool,
        has_test: bool,
        on_training: bool,
        seed: int,
    ) -> Self:
        asked = {
            "folds": folds is not None,
            "a split": split is not None,
            "a test file": has_test,
            "the training set": on_training,
        }
        if len(given := [name for name, is_given in asked.items() if is_given]) > 1:
            raise UsageError(f"Choose one way to test, not {in_words(given)}.")
        if preserve_order and split is None:
            raise UsageError(
                f"Only a split can preserve the order of the rows. Give {option('split')}."
            )
        if folds is not None:
            check_count("folds", folds, 2)
        return cls(
            folds if given else _USUAL_FOLDS,
            None if split is None else PercentageSplit(split),
            preserve_order,
            has_test,
            draws.checked_seed(seed),
            bool(given),
        )

    @property
    def holds_rows_out(self) -> bool:
        """Whether the data itself is divided into training rows and test rows."""
        return self.folds is not None or self.split is not None

    def parts(self, name: str, data: Sample, scored: Sample) -> list[tuple[Ints, Ints]]:
        """For each model, its positions in `data` and those in `scored`."""
        if self.folds is not None:
            if data.has_target.any() and not data.table.predicts_number:
                return draws.folds(data.labels, int(self.folds), self.seed)
            return draws.unstratified_folds(len(data), int(self.folds), self.seed)
        order = data.table.all_rows
        if self.split is None:
            return [(order, scored.table.all_rows)]
        self.split.check_rows(name, len(data))
        if not self.preserve_order:
            order = draws.Random(self.seed).shuffled(len(data))
        training, test = np.split(order, [self.split.training_rows(len(data))])
        return [(training, test)]

    def describe(self, scored: Sample) -> str:
        """The "Test mode" of the run information."""
        if self.folds is not None:
            return f"{self.folds}-fold cross-validation"
        if self.split is not None:
            return f"split {float(self.split.percent)}% train, remainder test"
        if self.has_test:
            return f"user supplied test set: {len(scored)} instances"
        return "evaluate on training data"

    def heading(self, data: Sample) -> str:
        if self.folds is not None:
            return (
                "Cross-validation" if data.table.predicts_number else "Stratified cross-validation"
            )
        if self.split is not None:
            return "Evaluation on test split"
        return f"Evaluation on {'test' if self.has_test else 'training'} set"


TEST_FILE = Mode(folds=None, split=None, preserve_order=False, has_test=True, seed=1)
