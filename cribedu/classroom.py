"""For teachers: print worksheets, mark a class's answers, and score a table of hands."""

from cribedu.kit.marking.pipeline import mark
from cribedu.kit.marking.report import ClassReport, ScoredFile, score_file
from cribedu.kit.marking.worksheets import worksheet

__all__ = ["ClassReport", "ScoredFile", "mark", "score_file", "worksheet"]
