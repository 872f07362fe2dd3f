"""The out-of-sample bootstrap: train on rows drawn with replacement, and score those not drawn.

Run r draws the rows that Weka's unsupervised filter `Resample -S r` draws.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from wekacs.base.arguments import check_count
from wekacs.bridge.draws import Random
from wekacs.data.kinds import Ints
from wekacs.data.sample import Sample
from wekacs.validation.resampling import APART, AUTO, Resampling


@dataclass(frozen=True)
class Bootstrap(Resampling):
    # Only the default number of runs, so a folder takes another.
    samples: int = field(default=100, compare=False)
    twins: str = APART

    name = "bootstrap"
    typed_defaults: ClassVar[Mapping[str, object]] = {"twins": AUTO}
    valid_test = (
        "Bootstrap samples share rows, so a test that takes them as independent finds any "
        "difference significant, given enough runs. The corrected resampled t-test is used, with "
        "the ratio of test rows to distinct training rows; it is approximate here."
    )

    def __post_init__(self) -> None:
        check_count("bootstrap samples", self.samples, least=1)
        super().__post_init__()

    def __str__(self) -> str:
        return f"the out-of-sample bootstrap{self.twins_in_words}"

    @property
    def default_runs(self) -> int:
        return self.samples

    def positions(self, sample: Sample, seed: int) -> list[tuple[Ints, Ints]]:
        count = len(sample)
        drawn = Random(seed).below(count, count)
        return [(drawn, np.setdiff1d(np.arange(count, dtype=np.int32), drawn))]
