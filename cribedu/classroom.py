"""For teachers: print worksheets, mark a class's answers, and score a table of hands."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from cribedu.display.files import PathLike, refuse_existing, to_path, write_new
from cribedu.kit.marking.class_list import Roster, read_class_list
from cribedu.kit.marking.files import ReadOptions
from cribedu.kit.marking.papers import Worksheet
from cribedu.kit.marking.pipeline import mark, score_file
from cribedu.kit.marking.report import WORKSHEET_FILES, ClassReport, ScoredFile, worksheet_files

__all__ = ["ClassReport", "ScoredFile", "mark", "score_file", "worksheet"]


def worksheet(
    out: PathLike,
    *,
    topic: str | Iterable[str] = "mixed",
    hands: int = 8,
    seed: int | None = None,
    students: PathLike | Iterable[str] | None = None,
    encoding: str | None = None,
    name_column: str | None = None,
    difficulty: str = "standard",
) -> tuple[Path, ...]:
    """Write worksheet.html, key.html and answers.csv in the folder `out`, and return their paths.

    answers.xlsx, with a row for each student, is written beside them. `students` is a class
    list's file, or the names. Each student gets a paper of their own, as hard as the others'.
    With no `seed`, one is drawn and printed on the pages. `difficulty` may be "easier" or "harder".
    No file is ever overwritten.
    """
    paths = [to_path(out) / name for name in WORKSHEET_FILES]
    refuse_existing(paths)
    sheet = Worksheet.read(topic, hands, seed, difficulty)
    options = ReadOptions(encoding, name_column)
    roster = Roster() if students is None else read_class_list(students, options)
    for note in roster.notes:
        warnings.warn(note, stacklevel=2)
    files = worksheet_files(sheet, list(roster.students))
    write_new({path: files[path.name] for path in paths})
    return tuple(paths[:3])
