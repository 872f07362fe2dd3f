"""Techniques by name. A new technique is one file and one line in TECHNIQUES."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from wekacs.bridge.learner import Learner
from wekacs.bridge.table import Sample
from wekacs.errors import UsageError, unknown_name
from wekacs.techniques.adac2 import train_adac2
from wekacs.techniques.adacost import train_adacost
from wekacs.techniques.base import Costs, Predictor, train_without_costs
from wekacs.techniques.csb2 import train_csb2
from wekacs.techniques.metacost import train_metacost
from wekacs.techniques.threshold import train_threshold
from wekacs.techniques.undersampling import train_undersampling
from wekacs.techniques.weighting import train_weighting

# Each takes (learner, sample, costs, seed) and its options. Those that share fits are neighbours.
TECHNIQUES: dict[str, Callable[..., Predictor]] = {
    "none": train_without_costs,
    "threshold": train_threshold,
    "adac2": train_adac2,
    "csb2": train_csb2,
    "adacost": train_adacost,
    "adacost-signed": partial(train_adacost, signed=True),
    "weighting": train_weighting,
    "rus": train_undersampling,
    "metacost": train_metacost,
}

_TAKE_ANY_MATRIX = ("none", "threshold", "metacost")
_SPELLINGS = {"adc2": "adac2"}
_OPTIONS: dict[str, tuple[str, Any]] = {
    "uniform-start": ("start", "uniform"),
    "cost-start": ("start", "cost"),
    "confidence": ("confidence", True),
    "least-cost": ("least_cost", True),
}


@dataclass(frozen=True)
class Technique:
    """An entry of TECHNIQUES with its options. `name` is what results call it."""

    name: str
    base: str
    balance: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> Self:
        """From a name such as "rus", "rus+balanced" or "csb2+cost-start+confidence"."""
        first, *words = (word.strip() for word in text.lower().split("+"))
        first = _SPELLINGS.get(first, first)
        name = "+".join([first, *words])
        base, words = ("weighting", [*words, "balanced"]) if first == "balanced" else (first, words)
        if base not in TECHNIQUES:
            raise unknown_name("technique", first, [*TECHNIQUES, "balanced"])
        taken = inspect.signature(TECHNIQUES[base]).parameters
        offered = {word: option for word, option in _OPTIONS.items() if option[0] in taken}
        for word in words:
            if word != "balanced" and word not in offered:
                raise unknown_name(f"{base} option", word, ["balanced", *offered])
        chosen = [offered[word] for word in dict.fromkeys(words) if word != "balanced"]
        if len(dict(chosen)) < len(chosen):
            raise UsageError(f"The options of {name!r} contradict each other.")
        return cls(name, base, "balanced" in words, dict(chosen))

    def check(self, costs: Costs, sample: Sample | None = None) -> None:
        """Refuse, ahead of any training, costs that this technique cannot work with."""
        if self.base in _TAKE_ANY_MATRIX:
            return
        costs.per_class()
        if self.balance and sample is not None:
            try:
                costs.balanced(sample.labelled()).per_class()
            except UsageError:
                raise UsageError(
                    f"{self.name} cannot take this cost matrix: with each row divided by the size "
                    "of its class, an error costs less than the correct prediction. Do without "
                    "balancing, or subtract each column's diagonal entry from that column."
                ) from None

    def train(self, learner: Learner, sample: Sample, costs: Costs, seed: int = 1) -> Predictor:
        """Train on `sample`, whose rows without a class are left out as Weka leaves them out."""
        if self.base == "none":
            # The learner alone gets every row: Weka's forest draws its bags from all of them.
            return train_without_costs(learner, sample, costs, seed)
        sample = sample.labelled()
        if self.balance:
            self.check(costs, sample)
            costs = costs.balanced(sample)
        return TECHNIQUES[self.base](learner, sample, costs, seed, **self.options)
