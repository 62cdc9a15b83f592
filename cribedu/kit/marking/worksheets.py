"""Write a worksheet, its key, and two ways to enter the answers."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from cribedu.display.files import PathLike, refuse_existing, to_path, write_new
from cribedu.kit.marking.class_list import class_list
from cribedu.kit.marking.files import ReadOptions
from cribedu.kit.marking.layouts import KEY_TITLE
from cribedu.kit.marking.papers import Worksheet, deal_paper, key_page, worksheet_page
from cribedu.kit.marking.spreadsheets import to_csv
from cribedu.notation import CribbageError

FILES = ("worksheet.html", "key.html", "answers.csv", "answers.xlsx")
_MAX_QUESTIONS = 10_000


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
    list's file, or the names. Each gets a paper of their own, as hard as the others'. With no
    `seed`, one is drawn and printed on the pages. `difficulty` may be "easier" or "harder". No
    file is ever overwritten.
    """
    paths = [to_path(out) / name for name in FILES]
    refuse_existing(paths)
    sheet = Worksheet.read(topic, hands, seed, difficulty)
    names, notes = (
        ([], []) if students is None else class_list(students, ReadOptions(encoding, name_column))
    )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    write_new(dict(zip(paths, worksheet_files(sheet, names).values(), strict=True)))
    return tuple(paths[:3])


def worksheet_files(sheet: Worksheet, names: Sequence[str]) -> dict[str, bytes]:
    from cribedu.kit.marking.spreadsheets import to_xlsx  # Late: openpyxl is slow to load.

    if sheet.hands * len(names) > _MAX_QUESTIONS:
        raise CribbageError(
            f"{len(names):,} students with {sheet.hands} hands each is over {_MAX_QUESTIONS:,} "
            "questions. Split the class list."
        )
    papers = {name: deal_paper(sheet, name) for name in names or [""]}
    header = ("student", "question", "hand", "starter", "mode", "answer")
    rows = [
        (name or "Student 1", number, *question.columns, "")
        for name, paper in papers.items()
        for number, question in enumerate(paper, 1)
    ]
    grid = [
        ["Name", *(f"Q{n + 1}" for n in range(sheet.hands))],
        *([name or "Student 1", *[""] * sheet.hands] for name in papers),
    ]
    workbook = to_xlsx({"Answers": grid, "Key": [[KEY_TITLE, sheet.link], header, *rows]})
    pages = (worksheet_page(papers, str(sheet)), key_page(papers, str(sheet)))
    return dict(zip(FILES, (*pages, to_csv([header, *rows]), workbook), strict=True))
