"""What every candidate says of some rows that it never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wekacs.advice.candidates import Candidate
from wekacs.advice.trials import joined
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample


@dataclass(frozen=True, eq=False)
class HeldOutAnswers:
    """The blends and size give `probabilities`, by method, which any ratio turns into labels."""

    sample: Sample
    probabilities: Mapping[str, Floats]
    labels: Mapping[Candidate, Ints]

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        first = parts[0]
        return cls(
            joined([part.sample for part in parts]),
            {
                method: np.concatenate([part.probabilities[method] for part in parts])
                for method in first.probabilities
            },
            {one: np.concatenate([part.labels[one] for part in parts]) for one in first.labels},
        )
