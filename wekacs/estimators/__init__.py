"""The scikit-learn face of Weka and the techniques; saved models."""

from wekacs.estimators.boosting import CSB2, AdaC2, AdaCost
from wekacs.estimators.files import load_model, save_model
from wekacs.estimators.filtering import WekaFilter
from wekacs.estimators.learners import J48, RandomForest, WekaClassifier
from wekacs.estimators.selection import WekaKFold, cost_scorer
from wekacs.estimators.techniques import RUS, MetaCost, Threshold, Weighting

__all__ = [
    "CSB2",
    "J48",
    "RUS",
    "AdaC2",
    "AdaCost",
    "MetaCost",
    "RandomForest",
    "Threshold",
    "Weighting",
    "WekaClassifier",
    "WekaFilter",
    "WekaKFold",
    "cost_scorer",
    "load_model",
    "save_model",
]
