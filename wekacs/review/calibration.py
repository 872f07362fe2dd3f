"""Whether files were faulty as often as their risks said."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wekacs.data.kinds import Floats, Mask

_EDGES = (0.0, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0)
# In standard deviations. The bands get more room, since there are six chances to be off.
_OFF_IN_ALL, _OFF_IN_A_BAND = 2, 3


class Band(NamedTuple):
    """The labelled files whose risk is from `lowest` to below `highest`, or to 1."""

    lowest: float
    highest: float
    files: int
    expected: float
    found: int
    # How many standard deviations `found` is above `expected`.
    surprise: float


class RiskCheck(NamedTuple):
    whole: Band
    bands: list[Band]

    @property
    def verdict(self) -> str:
        if abs(self.whole.surprise) > _OFF_IN_ALL:
            return "too low" if self.whole.surprise > 0 else "too high"
        return "uneven" if abs(self.worst.surprise) > _OFF_IN_A_BAND else "within chance"

    @property
    def worst(self) -> Band:
        return max(self.bands, key=lambda band: abs(band.surprise))


def calibration_of(risks: Floats, is_faulty: Mask) -> RiskCheck:
    places = np.searchsorted(_EDGES[1:-1], risks, side="right")
    bands = [
        _band(lowest, highest, risks[places == at], is_faulty[places == at])
        for at, (lowest, highest) in enumerate(pairwise(_EDGES))
    ]
    return RiskCheck(_band(0, 1, risks, is_faulty), [band for band in bands[::-1] if band.files])


def _band(lowest: float, highest: float, risks: Floats, is_faulty: Mask) -> Band:
    expected, found = float(risks.sum()), int(is_faulty.sum())
    # One fault where none was expected is not yet proof.
    deviation = math.sqrt(max(1.0, float(risks @ (1 - risks))))
    return Band(lowest, highest, len(risks), expected, found, (found - expected) / deviation)
