"""The cost-sensitive techniques: NumPy over the bridge's Learner."""

from wekacs.techniques.base import Costs, Prediction, Predictor
from wekacs.techniques.registry import TECHNIQUES, Technique

__all__ = ["TECHNIQUES", "Costs", "Prediction", "Predictor", "Technique"]
