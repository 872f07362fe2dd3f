"""Weka's attribute selection: an evaluator and a search, as in the Select attributes tab."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from wekacs.base.errors import UsageError
from wekacs.bridge.calls import java_errors, long_call
from wekacs.bridge.families import EVALUATORS, SEARCHES
from wekacs.bridge.instances import from_instances
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.trained import Trained, copy_of, refuses_weights
from wekacs.bridge.transfer import instances_of
from wekacs.data.sample import Sample
from wekacs.data.table import Table

SELECTION = f"{EVALUATORS.package}AttributeSelection"

# These count row weights throughout, although no evaluator of Weka's declares that it takes them.
_COUNT_WEIGHTS = ("InfoGainAttributeEval", "GainRatioAttributeEval", "ChiSquaredAttributeEval")


@dataclass(frozen=True)
class Selection:
    """What was found. Positions count the candidates: the columns, or the new ones that were made.

    `ranked` and `merits` are best first, and empty if the search does not rank.
    """

    candidates: int
    chosen: Sequence[int]
    ranked: Sequence[int]
    merits: Sequence[float]
    text: str


@dataclass(frozen=True)
class Selector:
    evaluator: Scheme
    search: Scheme

    @classmethod
    def parse(cls, evaluator: str, search: str | None, keep: int | None) -> Self:
        """With no `search`, the usual one for that kind of evaluator."""
        scheme = Scheme.parse(evaluator, EVALUATORS)
        scores_each = _is(scheme.create(), "AttributeEvaluator")
        if search is None:
            search = "Ranker" if scores_each else "BestFirst" if keep is None else "GreedyStepwise"
        way = Scheme.parse(search, SEARCHES)
        if scores_each != _is(way.create(), "Ranker"):
            needs = (
                "each column alone, so its search is Ranker"
                if scores_each
                else "sets of columns, so its search is one such as BestFirst or GreedyStepwise"
            )
            raise UsageError(f"{scheme.short_name} scores {needs}, not {way.short_name}.")
        return cls(scheme, way if keep is None else _keeping(way, keep))

    @property
    def is_supervised(self) -> bool:
        kinds = ("UnsupervisedAttributeEvaluator", "UnsupervisedSubsetEvaluator")
        return not any(_is(self.evaluator.create(), kind) for kind in kinds)

    @property
    def counts_weights(self) -> bool:
        return self.evaluator.short_name in _COUNT_WEIGHTS

    def run(self, sample: Sample) -> tuple[Selection, Trained | None]:
        """What was found and, if the evaluator makes new columns, the object that makes them."""
        evaluator, search = self.evaluator.create(), self.search.create()
        if self.counts_weights and refuses_weights(evaluator, sample):
            evaluator.setDoNotCheckCapabilities(True)
        selection = java_class(SELECTION)()
        selection.setEvaluator(evaluator)
        selection.setSearch(search)
        doing = f"select columns with {self.evaluator.short_name}"
        long_call(doing, lambda: selection.SelectAttributes(instances_of(sample)))
        count, class_index = len(sample.table.header.columns), sample.table.header.class_index
        transforms = _is(evaluator, "AttributeTransformer")
        with java_errors(doing):
            if transforms:
                made = evaluator.transformedHeader()
                count, class_index = int(made.numAttributes()), int(made.classIndex())
            ranks = _is(search, "RankedOutputSearch") and search.getGenerateRanking()
            ranking = np.array(selection.rankedAttributes() if ranks else []).reshape(-1, 2)
            chosen = np.array(selection.selectedAttributes()).tolist()
            text = str(selection.toResultsString())
        candidates = [at for at in range(count) if at != class_index]
        position = {at: place for place, at in enumerate(candidates)}
        found = Selection(
            len(candidates),
            [position[at] for at in chosen if at in position],
            [position[int(at)] for at in ranking[:, 0]],
            ranking[:, 1].tolist(),
            text,
        )
        return found, Trained(selection) if transforms else None

    @property
    def key(self) -> str:
        """As on Weka's command line, where -s must come before any options of a nested scheme."""
        options = ("-s", str(self.search), *self.evaluator.options)
        return str(Scheme(self.evaluator.class_name, options))


def new_columns(model: Trained, table: Table) -> pd.DataFrame:
    """The chosen ones of the columns that an evaluator such as PrincipalComponents makes."""
    instances = instances_of(Sample.whole(table))
    made = long_call(
        "transform the data", lambda: copy_of(model.made).reduceDimensionality(instances)
    )
    frame = from_instances(made).frame
    return frame if made.classIndex() < 0 else frame.drop(columns=frame.columns[made.classIndex()])


def _keeping(search: Scheme, keep: int) -> Scheme:
    made = search.create()
    if not _is(made, "RankedOutputSearch"):
        raise UsageError(
            f"{search.short_name} decides for itself how many columns to keep, so it takes no k. "
            "GreedyStepwise does."
        )
    # Given a number to keep, Weka ignores a threshold.
    if limit := next((flag for flag in ("-N", "-T") if flag in search.options), None):
        raise UsageError(
            f"Both k and {search.short_name}'s {limit} say how many to keep. Give one."
        )
    made.setGenerateRanking(True)
    made.setNumToSelect(keep)
    return Scheme.of(made)


def _is(made: Any, kind: str) -> bool:
    return isinstance(made, java_class(EVALUATORS.package + kind))
