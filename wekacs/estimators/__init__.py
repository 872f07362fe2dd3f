"""The scikit-learn face of Weka and the techniques."""

from wekacs.estimators.association import association_rules
from wekacs.estimators.base import TrainedModel
from wekacs.estimators.boosting import CSB2, AdaC2, AdaCost
from wekacs.estimators.clustering import WekaClusterer
from wekacs.estimators.files import load_model, save_model
from wekacs.estimators.filtering import WekaFilter
from wekacs.estimators.folds import WekaKFold
from wekacs.estimators.learners import J48, Preprocessed, RandomForest, WekaClassifier
from wekacs.estimators.regression import WekaRegressor
from wekacs.estimators.scorer import CostScorer, cost_scorer
from wekacs.estimators.selector import WekaSelector
from wekacs.estimators.techniques import RUS, CostSensitive, MetaCost, Threshold, Weighting

__all__ = [
    "CSB2",
    "J48",
    "RUS",
    "AdaC2",
    "AdaCost",
    "CostScorer",
    "CostSensitive",
    "MetaCost",
    "Preprocessed",
    "RandomForest",
    "Threshold",
    "TrainedModel",
    "Weighting",
    "WekaClassifier",
    "WekaClusterer",
    "WekaFilter",
    "WekaKFold",
    "WekaRegressor",
    "WekaSelector",
    "association_rules",
    "cost_scorer",
    "load_model",
    "save_model",
]
