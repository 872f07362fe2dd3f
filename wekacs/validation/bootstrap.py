"""The out-of-sample bootstrap: train on rows drawn with replacement, and score those not drawn.

Run r draws the rows that Weka's unsupervised filter `Resample -S r` draws.
"""

from dataclasses import dataclass, field

import numpy as np

from wekacs.base.arguments import check_count
from wekacs.bridge.draws import Random
from wekacs.validation.validation import Subject
from wekacs.validation.within_set import Parts, WithinSet


@dataclass(frozen=True)
class Bootstrap(WithinSet):
    # Only the default number of runs, so a folder takes another.
    samples: int = field(default=100, compare=False)

    name = "bootstrap"
    redraws = True
    tested_over = "folds"
    valid_test = (
        "Bootstrap samples share rows, so a test that takes them as independent finds any "
        "difference significant, given enough runs. The corrected resampled t-test is used, with "
        "the ratio of test rows to distinct training rows; it is approximate here."
    )

    def __post_init__(self) -> None:
        check_count("bootstrap samples", self.samples, least=1)

    def __str__(self) -> str:
        return "the out-of-sample bootstrap"

    @property
    def default_runs(self) -> int:
        return self.samples

    def parts(self, subject: Subject, run: int) -> list[Parts]:
        count = len(subject.sample)
        drawn = Random(run).below(count, count)
        return [Parts.of(subject.sample, drawn, np.setdiff1d(subject.sample.rows, drawn))]
