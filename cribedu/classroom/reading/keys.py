"""The questions behind a gradebook's numbered columns."""

import os

from cribedu.classroom.reading.grid import Grid
from cribedu.classroom.reading.layouts import Reader
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.responses import Key
from cribedu.classroom.reading.roster import Roster
from cribedu.classroom.reading.sources import Source, one_source
from cribedu.classroom.reading.stored import load
from cribedu.display.files import File, PathLike, to_path
from cribedu.notation import CribbageError

_KEY_MARK = "cribedu key, version "
KEY_TITLE = f"{_KEY_MARK}1"
"""The first cell of the sheet that a marks workbook carries its key in. Its link is beside it."""


def own_key(source: Source) -> tuple[Source, Key | None]:
    """A workbook without its key's sheet, and that key."""
    for grid in (grid for grid in source.grids if grid.sheet):
        title, link, *_ = *next((row.cells for row in grid.rows()), []), "", ""
        if title.startswith(_KEY_MARK):
            if title != KEY_TITLE:
                raise CribbageError("The workbook is from a later version of cribedu.")
            others = [other for other in source.grids if other is not grid]
            return source._replace(grids=others), _key_in(source, [grid], link)
    return source, None


def key_file(where: PathLike) -> File:
    """From a worksheet's folder, or from either of its sheets for answers."""
    path = to_path(where)
    if not os.path.isdir(path):
        return load(path)
    for name in ("answers.xlsx", "answers.csv"):
        if (path / name).is_file():
            return load(path / name)
    raise CribbageError(f"{path} has no answers.csv or answers.xlsx, so it is not a worksheet's.")


def read_key(file: File, options: ReadOptions) -> Key:
    source, key = own_key(one_source(file, options))
    return key or _key_in(source, source.grids)


def _key_in(source: Source, grids: list[Grid], link: str = "") -> Key:
    reader = Reader(source._replace(grids=grids), ReadOptions(), None, Roster())
    if any(response.question is None for response in reader.responses):
        raise CribbageError(f"The key in {source.name} is damaged. {reader.table.problems[0]}")
    return Key(reader.responses, link)
