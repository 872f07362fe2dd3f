"""Checks of what the columns mean, one kind a file: they act where it is plain, or else stop."""

from wekacs.data.checks.settling import (
    doubts_about,
    fill_blanks,
    findings_of,
    overruled,
    overruling,
    ready_to_learn,
    settle,
    settle_alike,
)

__all__ = [
    "doubts_about",
    "fill_blanks",
    "findings_of",
    "overruled",
    "overruling",
    "ready_to_learn",
    "settle",
    "settle_alike",
]
