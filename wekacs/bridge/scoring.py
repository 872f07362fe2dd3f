"""Weka's own Evaluation: it takes predictions in bulk, and gives its text and its figures."""

from typing import Any

import numpy as np
import pandas as pd

from wekacs.bridge.calls import java_doubles, java_errors, long_call
from wekacs.bridge.classifiers import WekaModel, java_cost_matrix
from wekacs.bridge.instances import from_instances
from wekacs.bridge.jvm import java_class
from wekacs.data.kinds import Floats

_SCORING = "wekacs.bridge.Scoring"

# Our name of each figure, and its method in weka.classifiers.Evaluation.
_OF_LABELS = {
    "correct": "correct",
    "percent_correct": "pctCorrect",
    "incorrect": "incorrect",
    "percent_incorrect": "pctIncorrect",
    "kappa": "kappa",
}
_OF_NUMBERS = {"correlation": "correlationCoefficient"}
_OF_COSTS = {"total_cost": "totalCost", "average_cost": "avgCost"}
_OF_BOTH = {
    "mean_absolute_error": "meanAbsoluteError",
    "root_mean_squared_error": "rootMeanSquaredError",
    "relative_absolute_error": "relativeAbsoluteError",
    "root_relative_squared_error": "rootRelativeSquaredError",
    "unclassified": "unclassified",
    "instances": "numInstances",
}
# The method for one class, and that for the weighted average. Weka 3.6 lacks two of them.
_BY_CLASS = {
    "tp_rate": ("truePositiveRate", "weightedTruePositiveRate"),
    "fp_rate": ("falsePositiveRate", "weightedFalsePositiveRate"),
    "precision": ("precision", "weightedPrecision"),
    "recall": ("recall", "weightedRecall"),
    "f_measure": ("fMeasure", "weightedFMeasure"),
    "mcc": ("matthewsCorrelationCoefficient", "weightedMatthewsCorrelation"),
    "roc_area": ("areaUnderROC", "weightedAreaUnderROC"),
    "prc_area": ("areaUnderPRC", "weightedAreaUnderPRC"),
}


class Scoring:
    """Starts from the priors of the Instances `training`. `matrix` prices the errors."""

    def __init__(self, training: Any, matrix: Floats | None = None) -> None:
        self.is_nominal = bool(training.classAttribute().isNominal())
        self._classes = int(training.numClasses())
        self._has_costs, self._has_priors = matrix is not None, True
        costs = [] if matrix is None else [java_cost_matrix(matrix)]
        with java_errors("set up the evaluation"):
            self._java = java_class("weka.classifiers.Evaluation")(training, *costs)

    def set_priors(self, training: Any) -> None:
        with java_errors("set up the evaluation"):
            self._java.setPriors(training)

    def drop_relative_errors(self) -> None:
        self._java.useNoPriors()
        self._has_priors = False

    def score(self, model: WekaModel, test: Any) -> Floats:
        """Have Weka score `test`. Gives each row's number, or its label's position, or NaN."""
        return long_call(
            "predict", lambda: np.array(self._java.evaluateModel(model.classifier, test))
        )

    def record(self, test: Any, predictions: Floats) -> None:
        """Count predictions for `test`: a number a row, or a probability for each class."""
        with java_errors("score the predictions"):
            java_class(_SCORING).record(self._java, test, java_doubles(predictions.ravel()))

    def probabilities(self) -> Floats:
        """Of every row so far, for a nominal class."""
        with java_errors("hand over the predictions"):
            made = self._java.predictions().toArray()
            flat = java_class(_SCORING).probabilities(made, self._classes)
        return np.array(flat).reshape(-1, self._classes)

    def summary_text(self, with_entropy: bool = False) -> str:
        with java_errors("describe the evaluation"):
            # Asked for the entropies without priors, Weka complains on the terminal.
            return str(self._java.toSummaryString(with_entropy and self._has_priors))

    def text(self) -> str:
        """What the Explorer prints from the summary on."""
        parts = [self.summary_text()]
        with java_errors("describe the evaluation"):
            if self.is_nominal:
                parts += [self._java.toClassDetailsString(), self._java.toMatrixString()]
        return "\n".join(map(str, parts))

    def summary(self) -> dict[str, float]:
        methods = _OF_LABELS if self.is_nominal else _OF_NUMBERS
        methods = methods | (_OF_COSTS if self._has_costs else {}) | _OF_BOTH
        methods |= {f"weighted_{name}": mean for name, (_, mean) in self._by_class().items()}
        with java_errors("work out the figures"):
            return {name: float(getattr(self._java, each)()) for name, each in methods.items()}

    def by_class(self) -> dict[str, list[float]]:
        with java_errors("work out the figures"):
            return {
                name: [float(getattr(self._java, method)(at)) for at in range(self._classes)]
                for name, (method, _) in self._by_class().items()
            }

    def confusion(self) -> Floats:
        return np.array(self._java.confusionMatrix())

    def threshold_curve(self, label: int) -> pd.DataFrame:
        with java_errors("work out the curve"):
            curves = java_class("weka.classifiers.evaluation.ThresholdCurve")()
            return from_instances(curves.getCurve(self._java.predictions(), label)).frame

    def _by_class(self) -> dict[str, tuple[str, str]]:
        known = _BY_CLASS.items() if self.is_nominal else ()
        return {name: methods for name, methods in known if hasattr(self._java, methods[0])}
