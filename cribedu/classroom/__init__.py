"""For teachers: print worksheets, mark a class's answers, and score a table of hands."""

from cribedu.classroom._report import ClassReport
from cribedu.classroom._scored_file import ScoredFile, score_file
from cribedu.classroom.marking import mark
from cribedu.classroom.worksheets import worksheet

__all__ = ["ClassReport", "ScoredFile", "mark", "score_file", "worksheet"]
