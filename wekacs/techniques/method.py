"""A technique over a learner: what studies, estimators, `train` and the advice all fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wekacs.base.errors import UsageError
from wekacs.data.sample import Sample
from wekacs.learners import Learner
from wekacs.learners.deferred import deferring
from wekacs.learners.engines import EngineUse, engine_around, using
from wekacs.techniques.costs import Costs
from wekacs.techniques.predictors import Average, Likeliest, Numbers, Predictor
from wekacs.techniques.spelling import describe_technique, technique_key
from wekacs.techniques.technique import Technique


@dataclass(frozen=True, eq=False)
class Method:
    learner: Learner
    technique: Technique

    @property
    def key(self) -> str:
        return f"{self.learner.key} {technique_key(self.technique)}"

    def check(self, sample: Sample, costs: Costs) -> None:
        """Refuse, ahead of any training, what the technique cannot work with."""
        self.technique.check_costs(costs, sample.labelled())
        if self.technique.needs_probabilities and not self.learner.gives_probabilities:
            raise UsageError(
                f"{describe_technique(self.technique).capitalize()} needs probabilities, and "
                f"{self.learner.description} gives none."
            )

    def fit(self, sample: Sample, costs: Costs, seed: int = 1) -> Predictor:
        rows = sample if self.technique.takes_unlabelled_rows else sample.labelled()
        trained = self.technique.train(self.learner, rows, costs, seed)
        if isinstance(trained, list | tuple) and trained and all(map(_is_model, trained)):
            return Likeliest(Average(tuple(trained)))
        if _is_model(trained):
            return (
                Numbers(trained)
                if sample.table.predicts_number
                else Likeliest(trained, defers=True)
            )
        if not (hasattr(trained, "predict") and hasattr(trained, "models")):
            raise UsageError(
                f"{describe_technique(self.technique)} must return a model from learner.fit, a "
                f"list of them or costs.cheapest(model), not {type(trained).__name__}."
            )
        predictor: Predictor = trained
        return predictor

    def fit_by(self, engine: str, sample: Sample, costs: Costs, seed: int = 1) -> Predictor:
        """`fit` outside a study. Under "auto", Weka's own models are built when asked for."""
        with using(engine_around() if engine == "auto" else EngineUse(engine)):
            return self.replacing_learners(deferring).fit(sample, costs, seed)

    def replacing_learners(self, replace: Callable[[Learner], Learner]) -> "Method":
        return Method(replace(self.learner), self.technique.replacing_learners(replace))


def _is_model(trained: Any) -> bool:
    return hasattr(trained, "probabilities")
