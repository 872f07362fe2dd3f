"""Choosing a predictor for a data set, and saying what it will cost."""

from wekacs.advice.advisor import Advisor

__all__ = ["Advisor"]
