"""The two papers as studies, with their published figures and a verdict on each claim."""

from wekacs.papers.output import summary_of, write_report

__all__ = ["summary_of", "write_report"]
