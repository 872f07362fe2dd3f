"""A Study as a notebook shows it: the terminal's ranking and answer, with their cautions."""

from typing import TYPE_CHECKING

from wekacs.documents import notebook
from wekacs.report.summary import study_summary

if TYPE_CHECKING:
    from wekacs.study import StudyResults


def overview(study: "StudyResults") -> str:
    return notebook.display(repr(study).strip("<>"), study_summary(study))
