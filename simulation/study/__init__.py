"""Runs a whole config here and now, with no database."""

from simulation.study.folder import FolderError
from simulation.study.runs import StudyRun
from simulation.study.study import Progress, Study, run_plans, run_study

__all__ = ["FolderError", "Progress", "Study", "StudyRun", "run_plans", "run_study"]
