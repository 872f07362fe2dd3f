"""A technique as Weka knows it: its class and options, and a model put together from our fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import jpype

from wekacs.bridge.fast import FastModel
from wekacs.bridge.jvm import java_class, java_doubles, java_errors, weka_version
from wekacs.bridge.learner import Model
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.stock import RANDOM_FOREST, WekaLearner, WekaModel
from wekacs.bridge.table import Table
from wekacs.costs.matrix import CostMatrix
from wekacs.data.kinds import Floats
from wekacs.errors import UsageError

_META = "weka.classifiers.meta."
_COST_SENSITIVE = "CostSensitiveClassifier"
_BALANCED = "ClassBalancedWeighting"

# By technique: the class in weka.classifiers.meta, and the flags that make it that technique.
_STOCK = {
    "weighting": (_COST_SENSITIVE,),
    "threshold": (_COST_SENSITIVE, "-M"),
    "metacost": ("MetaCost",),
}
_PACKAGED = {
    "rus": ("CostRatioUndersampling",),
    "adac2": ("AdaC2",),
    "csb2": ("CSB2",),
    "adacost": ("AdaCost",),
    "adacost-signed": ("AdaCost", "-signed"),
}
_VALUED_OPTIONS = {"rounds": "-I", "bags": "-I", "start": "-start"}
_FLAGS = {"signed": "-signed", "confidence": "-confidence", "least_cost": "-M"}


class NamedTechnique(Protocol):
    """What is needed here of wekacs.techniques.Technique."""

    @property
    def base(self) -> str: ...

    @property
    def balance(self) -> bool: ...

    @property
    def options(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a model was trained. `matrix` is as given, `training_matrix` after any balancing."""

    technique: NamedTechnique
    learner: WekaLearner
    matrix: Floats
    training_matrix: Floats
    seed: int = 1

    @property
    def needs_package(self) -> bool:
        """Whether the technique's class comes from the wekacs package."""
        base = self.technique.base
        return base in _PACKAGED or (base == "weighting" and self.technique.balance)

    def scheme(self) -> Scheme | None:
        """What trains the same model on Weka's command line, or None if nothing does."""
        base = _with_seed(self.learner)
        if self.technique.base == "none":
            return base
        wrapper = self._wrapper()
        if wrapper is None:
            return None
        nested = ("--", *base.options) if base.options else ()
        return Scheme(wrapper.class_name, (*wrapper.options, "-W", base.class_name, *nested))

    def assemble(
        self, table: Table, models: Sequence[Model], votes: Sequence[float] = ()
    ) -> WekaModel:
        """One Weka classifier that predicts as the technique does with these fitted `models`."""
        with java_errors("assemble the model"):
            parts = [self._classifier(model) for model in models]
            # What MetaCost leaves is one model of the learner, and its own class is not bundled.
            if self.technique.base in ("none", "metacost"):
                return WekaModel(parts[0])
            wrapper = self._wrapper()
            if wrapper is None:
                raise UsageError(f"Weka {weka_version()} has no class for {self.technique.base}.")
            whole = wrapper.create()
            if self.needs_package:
                whole.setClassifier(self.learner.create())
                costs = jpype.JArray(jpype.JDouble, 2)(self.training_matrix.tolist())
                whole.assemble(table.java().header(), costs, parts, java_doubles(votes))
            else:
                whole.setClassifier(parts[0])
        return WekaModel(whole)

    def _wrapper(self) -> Scheme | None:
        """The technique's class and options, without the learner."""
        technique = self.technique
        if not self.needs_package:
            # Stock classes cannot balance, so they get this training set's balanced matrix.
            words, matrix = _STOCK.get(technique.base), self.training_matrix
        elif weka_version().startswith("3.6."):
            return None
        elif technique.base == "weighting":
            words, matrix = (_BALANCED,), self.matrix
        else:
            balance = ("-balance",) if technique.balance else ()
            words, matrix = (*_PACKAGED[technique.base], *balance), self.matrix
        if words is None:
            return None
        name, *options = words
        for option, value in technique.options.items():
            if option in _VALUED_OPTIONS:
                options += [_VALUED_OPTIONS[option], str(value)]
            elif value and _FLAGS[option] not in options:
                options.append(_FLAGS[option])
        costs = ("-cost-matrix", str(CostMatrix(matrix)))
        return Scheme(_META + name, (*costs, *options, "-S", str(self.seed)))

    def _classifier(self, model: Model) -> Any:
        if isinstance(model, FastModel):
            return self._fast_classifier(model)
        if not isinstance(model, WekaModel):
            raise UsageError("Only models of Weka's learners can be exported to Weka.")
        # Over a stock learner, weighting has already put a CostSensitiveClassifier around it.
        wrapped = self.technique.base == "weighting" and isinstance(
            model.classifier, java_class(_META + _COST_SENSITIVE)
        )
        return model.classifier.getClassifier() if wrapped else model.classifier

    def _fast_classifier(self, model: FastModel) -> Any:
        name = self.learner.scheme.class_name
        fast = java_class(f"{name}Fast")()
        if name == RANDOM_FOREST:
            forest = self.learner.create()
            fast.setNumIterations(forest.getNumIterations())
            fast.setSeed(forest.getSeed())
        fast.assemble(model.trees)
        return fast


def _with_seed(learner: WekaLearner) -> Scheme:
    """The learner's scheme in the user's own words, unless those leave out its seed."""
    options = tuple(learner.create().getOptions())
    if options == tuple(learner.scheme.create().getOptions()):
        return learner.scheme
    return Scheme(learner.scheme.class_name, tuple(word for word in options if word))
