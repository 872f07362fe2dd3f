"""What the advice chooses among."""

from typing import NamedTuple

import numpy as np

from wekacs.advice.stakes import Stakes
from wekacs.errors import UsageError
from wekacs.estimators.blend import FOREST, TREE
from wekacs.techniques import Technique

BLEND, EVERYTHING, NOTHING = "blend", "inspect everything", "inspect nothing"

# Neighbours share fits. Of the boosters, which take ten fits each, only the cheapest in SK2011.
_TECHNIQUES = {
    FOREST: ("none", "threshold", "weighting", "balanced", "rus"),
    TREE: ("none", "threshold", "csb2", "weighting", "balanced", "rus", "rus+balanced", "metacost"),
}


class Candidate(NamedTuple):
    """A technique over a learner, or the blend or a trivial policy, set for the cost `ratio`."""

    method: str
    learner: str | None = None
    ratio: float | None = None

    @property
    def name(self) -> str:
        if self.learner is None:
            return self.method
        return self.learner if self.method == "none" else f"{self.method} over {self.learner}"

    @property
    def is_trivial(self) -> bool:
        return self.method in (EVERYTHING, NOTHING)

    @property
    def is_single_tree(self) -> bool:
        return self.learner == TREE and self.method != "csb2"


POLICIES = (Candidate(EVERYTHING), Candidate(NOTHING))


def trained_candidates(stakes: Stakes) -> list[Candidate]:
    """The techniques over learners that can work with these costs."""
    return [
        Candidate(technique, learner, ratio)
        for learner, techniques in _TECHNIQUES.items()
        for technique in techniques
        for ratio in ([None] if technique == "none" else stakes.landmarks)
        if _can_take(Technique.parse(technique), stakes)
    ]


def _can_take(technique: Technique, stakes: Stakes) -> bool:
    costs = stakes.costs(stakes.middle)
    try:
        technique.check(costs)
    except UsageError:
        return False
    # Balancing rescales rows, and could make an error cheaper than a right answer with a price.
    return not (technique.balance and np.diag(costs.matrix).any())
