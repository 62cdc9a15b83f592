"""Exercises, the diagnosis of miscounts, and a check for a student's own scorer."""

from cribedu.progress.checking import check
from cribedu.questions.feedback import Feedback
from cribedu.questions.hands import diagnose
from cribedu.questions.mistakes import Mistake
from cribedu.questions.scorer import ScorerReport, check_scorer

__all__ = ["Feedback", "Mistake", "ScorerReport", "check", "check_scorer", "diagnose"]
