"""Studies: plan them, run what is missing, keep the results."""

from wekacs.study.announcing import Watcher
from wekacs.study.plan import StudyPlan
from wekacs.study.run import run_study
from wekacs.study.study_results import StudyResults
from wekacs.study.study_set import StudySet

__all__ = ["StudyPlan", "StudyResults", "StudySet", "Watcher", "run_study"]
