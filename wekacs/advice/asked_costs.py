"""The costs that advice is asked for: a ratio, a range of ratios, or a matrix."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekacs.base.errors import UsageError
from wekacs.costs import checked_ratio, cost_values
from wekacs.data.kinds import Floats
from wekacs.techniques import Costs

_STEPS_A_DECADE = 20


@dataclass(frozen=True, eq=False)
class AskedCosts:
    """`span` is the lowest and highest ratio. With a `matrix` instead, the only ratio is None."""

    labels: tuple[str, ...]
    positive: int
    span: tuple[float, float] | None = None
    matrix: Floats | None = None

    def costs(self, ratio: float | None) -> Costs:
        if ratio is not None:
            return Costs(cost_values(ratio, self.labels, self.positive), self.positive)
        assert self.matrix is not None
        return Costs(self.matrix, self.positive)

    @property
    def ends(self) -> list[float | None]:
        """A model's cost is linear in the ratio, so its regret is worst at one of these."""
        return list(dict.fromkeys(self.span or [None]))

    @property
    def middle(self) -> float | None:
        if self.span is None:
            return None
        low, high = self.span
        return min(max(_rounded(math.sqrt(low) * math.sqrt(high)), low), high)

    @property
    def landmarks(self) -> list[float | None]:
        """The ends and the middle: where techniques are trained and costs are quoted."""
        return list(dict.fromkeys([self.ends[0], self.middle, self.ends[-1]]))

    def grid(self, reach: float = 1) -> list[float | None]:
        """Round ratios from the lowest over `reach` to the highest times `reach`."""
        if self.span is None:
            return [None]
        low, high = self.span[0] / reach, self.span[1] * reach
        decades = min(math.log10(high) - math.log10(low), 5)
        steps = np.geomspace(low, high, math.ceil(_STEPS_A_DECADE * decades) + 1).tolist()
        inside = {ratio for ratio in map(_rounded, steps) if low <= ratio <= high}
        return [*sorted(inside | {ratio for ratio in self.landmarks if ratio is not None})]


def ratio_span(cost: object) -> tuple[float, float] | None:
    """The ends of 25, (10, 50) or "10..50". None if `cost` is not written as ratios."""
    if isinstance(cost, str):
        ends: Sequence[object] = cost.split("..")
        if not all(_reads_as_number(end) for end in cost.split("..")):
            return None
    elif isinstance(cost, tuple | list) and _are_numbers(cost):
        ends = cost
    elif isinstance(cost, numbers.Real):
        ends = [cost]
    else:
        return None
    ratios = [checked_ratio(end) for end in ends]
    if len(ratios) not in (1, 2) or ratios[0] > ratios[-1]:
        raise UsageError(f"A range of cost ratios is two numbers, the lower first, not {cost!r}.")
    return ratios[0], ratios[-1]


def _are_numbers(items: Sequence[object]) -> bool:
    return all(isinstance(item, numbers.Real) for item in items)


def _reads_as_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _rounded(ratio: float) -> float:
    return float(f"{ratio:.2g}")
