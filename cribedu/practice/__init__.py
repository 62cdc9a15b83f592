"""Exercises, the diagnosis of miscounts, and a check for a student's own scorer."""

from cribedu.practice._check import check
from cribedu.practice._diagnosis import Feedback, diagnose
from cribedu.practice._mistakes import Mistake
from cribedu.practice._scorer_check import ScorerReport, check_scorer

__all__ = ["Feedback", "Mistake", "ScorerReport", "check", "check_scorer", "diagnose"]
