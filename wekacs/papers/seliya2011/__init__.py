"""Seliya and Khoshgoftaar (2011): six cost-sensitive techniques on defect data."""
