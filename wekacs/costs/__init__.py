"""Costs by class name, and the measures of a prediction. No Java."""

from wekacs.costs.matrix import Cost, CostMatrix, checked_ratio, cost_values

__all__ = ["Cost", "CostMatrix", "checked_ratio", "cost_values"]
