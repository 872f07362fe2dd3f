"""Costs by class name, and the one rule for the positive class. No Java."""

from wekacs.costs.matrix import Cost, CostMatrix, checked_ratio, cost_values
from wekacs.data.positive import positive_class

__all__ = ["Cost", "CostMatrix", "checked_ratio", "cost_values", "positive_class"]
