"""The advice as figures, and in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass

from wekacs.advice.candidates import BLEND, EVERYTHING, NOTHING
from wekacs.advice.quotes import Quote

_DOING = {EVERYTHING: "inspecting everything", NOTHING: "inspecting nothing"}
_BLEND_IN_WORDS = "a forest, undersampled trees and a logistic model, merged into one risk"


@dataclass(frozen=True)
class Advice:
    """What to use and what to expect of it. docs/advice.md describes each field."""

    choice: str
    ratio: float | None
    positive: str
    modules: float
    faulty: float
    inspected: float | None
    found: float | None
    quotes: tuple[Quote, ...]
    worst_regret: float
    holds: tuple[float, float] | None
    tree: str | None
    tree_ratio: float | None
    tree_leaves: int | None

    def __str__(self) -> str:
        return "\n".join([*self._verdict(), "", *self._figures(), *self._reach(), *self._tree()])

    @property
    def _is_trivial(self) -> bool:
        return self.choice in _DOING

    def _verdict(self) -> Iterator[str]:
        if self.tree is None:
            yield (
                f"{self.choice.capitalize()}. A class has too few rows to try any model, "
                "so this is only the cheaper trivial policy."
            )
        elif self._is_trivial:
            yield f"{self.choice.capitalize()}. No model beats {_DOING[self.choice]} on this data."
        elif self.choice == BLEND:
            yield f"Use the blend: {_BLEND_IN_WORDS}."
            if self.ratio is not None:
                yield (
                    f"Inspect a module when its risk is above {1 / (1 + self.ratio):.1%}, "
                    f"the threshold for a cost ratio of {self.ratio:g}."
                )
        else:
            yield f"Use {self.choice}{_trained_for(self.ratio)}."

    def _figures(self) -> Iterator[str]:
        if self.inspected is None or self.found is None:
            yield "No cost is quoted, since there was no outer cross-validation."
            return
        yield (
            f"Of {self.modules:,.0f} modules, {self.inspected:,.0f} get inspected "
            f"({self.inspected / self.modules:.0%}), which finds {self.found:,.0f} of the "
            f"{self.faulty:,.0f} in class {self.positive!r} ({self.found / self.faulty:.0%})."
        )
        for quote in self.quotes:
            low, high = quote.cost_interval
            lead = "The" if quote.ratio is None else f"At a cost ratio of {quote.ratio:g}, the"
            yield (
                f"{lead} expected cost is {quote.cost:.3f} a module "
                f"(95% interval {low:.3f} to {high:.3f})."
            )
            yield f"  {self._saving(quote)}"

    def _saving(self, quote: Quote) -> str:
        if quote.policy == self.choice:
            return "No saving: this is the better trivial policy."
        low, high = quote.saving_interval
        policy = f"{_DOING[quote.policy]}, which costs {quote.policy_cost:.3f}"
        size = f"{quote.saving:.0%} ({low:.0%} to {high:.0%})"
        if low > 0:
            return f"That saves {size} over {policy}."
        if quote.saving > 0:
            return f"That saves {size} over {policy}: no clear saving, as it may be chance."
        if self._is_trivial:
            return f"No saving: at this ratio the better trivial policy is {policy}."
        return f"No saving, {size}: on held-out rows no model beats {policy}."

    def _reach(self) -> Iterator[str]:
        if len(self.quotes) > 1:
            yield (
                f"Its worst regret over the range is {self.worst_regret:.3f} a module: the most "
                "that it cost above the cheapest candidate at any one ratio."
            )
        if self.holds is not None:
            low, high = self.holds
            where = f"ratios from {low:g} to {high:g}" if low < high else f"a ratio of {low:g}"
            yield f"The choice holds for {where}: there no other candidate is clearly cheaper."
        elif self.tree is not None and any(quote.ratio for quote in self.quotes):
            yield "The choice is a compromise: at every ratio some candidate is clearly cheaper."

    def _tree(self) -> Iterator[str]:
        if self.tree is None:
            return
        size = "a single leaf" if self.tree_leaves == 1 else f"{self.tree_leaves:,} leaves"
        yield ""
        if (self.tree, self.tree_ratio) == (self.choice, self.ratio):
            yield f"The choice is itself a single readable tree, with {size}."
            return
        yield f"The best single tree is {self.tree}{_trained_for(self.tree_ratio)}, with {size}."
        for quote in self.quotes:
            if quote.tree_cost is not None:
                lead = "It" if len(self.quotes) == 1 else f"At {quote.ratio:g} it"
                extra = quote.tree_cost - quote.cost
                gap = "more than the choice" if extra >= 0 else "less, which may be chance"
                yield f"  {lead} would cost {quote.tree_cost:.3f}: {abs(extra):.3f} {gap}."


def _trained_for(ratio: float | None) -> str:
    return "" if ratio is None else f", trained for a cost ratio of {ratio:g}"
