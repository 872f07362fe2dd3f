"""The two papers as studies, with their published figures and a verdict on each claim."""

from wekacs.papers.output import print_summary, write_report

__all__ = ["print_summary", "write_report"]
