"""Everything that a fitted estimator knows, in one value that a model file can hold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from wekacs.bridge.schemes import Scheme
from wekacs.costs import Cost
from wekacs.costs.by_row import miss_factors
from wekacs.costs.stated import stated_costs
from wekacs.data.header import Header
from wekacs.data.kinds import Floats, label_text
from wekacs.data.roles import NAMES_ROWS, Roles
from wekacs.data.schema import Schema
from wekacs.data.table import Table
from wekacs.errors import UsageError
from wekacs.models.profile import DeferredProfile, Profile
from wekacs.models.recipe import Recipe
from wekacs.models.software import ChecksPackages
from wekacs.techniques import Prediction, Predictor
from wekacs.techniques.predictors import LeastCost


@dataclass(frozen=True)
class Columns:
    """The columns that were fitted on. Without `named` they came as an array and go by position."""

    header: Header
    named: bool = True

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.header.features]

    def schema(self, provenance: dict[str, Any]) -> Schema:
        bare = Schema.of_header(self.header, self.named)
        target = replace(bare.roles.target, joined_from=tuple(provenance.get("faulty_if_any", ())))
        roles = Roles(target).using(provenance.get("identifiers", ()), NAMES_ROWS)
        return replace(bare, roles=roles)


@dataclass(frozen=True, eq=False)
class Fitted(ChecksPackages):
    """A trained model. Its labels, weights, costs and `positive` are in Weka's order of labels.

    `present` marks the labels that occurred in training. `recipe` is how Weka would put the model
    together, where it can. `miss_cost` is the column of per-row costs, or True for an array.
    `effort` is the training data's column of sizes. The first release recorded no profile.
    """

    columns: Columns
    labels: npt.NDArray[Any]
    present: npt.NDArray[np.bool_]
    predictor: Predictor
    provenance: dict[str, Any]
    class_weights: Floats | None = None
    matrix: Floats | None = None
    positive: int | None = None
    recipe: Recipe | None = None
    miss_cost: str | bool = False
    effort: str | None = None
    kept_profile: Profile | DeferredProfile | None = None

    @property
    def profile(self) -> Profile | None:
        kept = self.kept_profile
        return kept.made() if isinstance(kept, DeferredProfile) else kept

    @property
    def releases(self) -> list[str]:
        """The names of those that the advice trained on, if it was given several."""
        return list(self.provenance.get("advice", {}).get("trained_on", ()))

    @property
    def schema(self) -> Schema:
        return self.columns.schema(self.provenance)

    @property
    def header(self) -> Header:
        return self.columns.header

    @property
    def cost_column(self) -> str | None:
        return self.miss_cost if isinstance(self.miss_cost, str) else None

    @property
    def class_order(self) -> npt.NDArray[np.intp]:
        """The position in `labels` of each of scikit-learn's `classes_`."""
        present = np.flatnonzero(self.present)
        try:
            return present[np.argsort(self.labels[present], kind="stable")]
        except TypeError:
            return present

    def scheme(self) -> Scheme | None:
        """The Weka class and options that train this model."""
        return None if self.recipe is None or self.miss_cost else self.recipe.scheme()

    def scored_by(self, cost: Cost | None, positive: object) -> "Fitted":
        """This model with other costs to be scored by. Its predictions stay as they are."""
        labels = self.labels
        if tuple(map(label_text, labels)) != self.header.target.labels:
            labels = label_array(self.header.target.labels)  # They were renumbered for training.
        named = (
            labels[self.positive] if positive is None and self.positive is not None else positive
        )
        weights = np.ones(len(labels)) if self.class_weights is None else self.class_weights
        matrix, at = stated_costs(1 if cost is None else cost, named, labels, weights)
        return replace(self, matrix=self.matrix if cost is None else matrix, positive=at)

    def text(self) -> str:
        return predictor_text(self.predictor)

    def predict(self, table: Table, X: Any, miss_cost: Any = None) -> Prediction:
        """Weka's labels and probabilities for the `table` made from X."""
        if not isinstance(self.predictor, LeastCost) or not (
            self.miss_cost or miss_cost is not None
        ):
            return self.predictor.predict(table, table.all_rows)
        factors = miss_factors(self.cost_column, miss_cost, X, np.ones(len(table), dtype=bool))
        if factors is None:
            raise UsageError(
                "This model decides by each row's own cost. Pass predict(X, miss_cost=...), "
                "or fit it with miss_cost naming a column."
            )
        if self.positive is None:
            raise UsageError("Costs by row need a positive class. Fit with pos_label=.")
        return self.predictor.predict(table, table.all_rows, factors)


def predictor_text(predictor: Predictor) -> str:
    """Weka's own description of the model, or of each model in an ensemble."""
    models = predictor.models
    if len(models) == 1:
        return str(models[0])
    votes = [f", vote {vote:.4g}" for vote in getattr(predictor, "votes", ())]
    return "\n".join(
        f"Model {at + 1}{votes[at] if votes else ''}\n\n{model}" for at, model in enumerate(models)
    )


def label_array(labels: Any) -> npt.NDArray[Any]:
    """Labels as scikit-learn holds them: numbers and booleans as such, text as objects."""
    array: npt.NDArray[Any] = pd.Index(list(labels)).to_numpy()
    return array
