"""A class list: one name a line, or a table with the names in it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from os import PathLike as OsPathLike

from cribedu.classroom._csv import unguarded
from cribedu.classroom.reading._columns import has_column, name_role_of, role_of
from cribedu.classroom.reading.grid import tidy
from cribedu.classroom.reading.headed import HeadedGrid, find_header
from cribedu.classroom.reading.names import Names
from cribedu.classroom.reading.options import Fix, Fixable, ReadOptions
from cribedu.classroom.reading.sources import Source, load, one_source
from cribedu.errors import CribbageError
from cribedu.files import File, PathLike
from cribedu.notation.words import listed, quoted

_ALSO_NAMES = {"first", "last", "student", "pupil"}
_OTHER_HEADINGS = {"", "#", "class", "email", "form", "grade", "group", "id", "name", "year"}
_TITLE = re.compile(
    r"\b(names|list|roster|register|students|pupils|learners)\b|"
    r"^(class|year|grade|period|form|group|set) ?\d",
    re.IGNORECASE,
)


class _NoSuchColumn(CribbageError):
    pass


def names_for_marking(
    students: File | PathLike | Iterable[str], options: ReadOptions
) -> tuple[list[str], ReadOptions]:
    """The class, and how to read its answers. The named column may be in either, or in both."""
    if not isinstance(students, File | str | OsPathLike):
        return class_list(students, options)[0], options
    try:
        return class_list(students, options)[0], options._replace(column_is_optional=True)
    except _NoSuchColumn:
        return class_list(students, options._replace(name_column=None))[0], options


def class_list(
    students: File | PathLike | Iterable[str], options: ReadOptions
) -> tuple[list[str], list[str]]:
    """Distinct names, and notes on what was passed over."""
    notes: list[str] = []
    if isinstance(students, File | str | OsPathLike):
        source = one_source(students if isinstance(students, File) else load(students), options)
        column = options.name_column
        table = find_header(source, lambda cells: _is_header(cells, column))
        if column and not table:
            raise _NoSuchColumn(f"{source.name} has no column {quoted(column)}.")
        names = _column_of_names(table, column) if table else _lines_of_names(source)
        notes = table.notes if table else source.notes
    else:
        given = list(students)
        if hasattr(students, "columns") or not all(isinstance(name, str) for name in given):
            raise CribbageError("students must be a file, or a list of names with none missing.")
        names = [tidy(name) for name in given]
    if not names or not all(names):
        raise CribbageError("The class list is empty, or has a blank name.")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise CribbageError(
            f"{quoted(name)} is on the class list {times} times. Their marks would be mixed up, "
            "so make each name different, for example with an initial."
        )
    return names, notes


def _is_header(cells: list[str], column: str | None) -> bool:
    """A list may have no header, so take care not to mistake "Last, Sam" for one."""
    words = {cell.casefold().strip("()") for cell in cells}
    if column:
        return has_column(cells, column)
    # By its words alone, "Full name" is a heading, but "Name Student" could be a person.
    named = [c for c in cells if name_role_of(c) and (role_of(c) or len(cells) > 1)]
    might_be_a_name = len(cells) == 2 and words & _ALSO_NAMES and words != {"first", "last"}
    return bool(named) and not (might_be_a_name and words.isdisjoint(_OTHER_HEADINGS))


def _column_of_names(table: HeadedGrid, column: str | None) -> list[str]:
    above = takewhile(lambda row: row.number < table.header.number, table.grid.rows())
    if titles := [quoted(" ".join(row.cells).strip()) for row in above if any(row.cells)]:
        table.notes.append(f"Taken as a title, being above the header: {listed(titles)}.")
    names = [name for name, _ in Names(table, column).rows()]
    if table.problems:
        raise CribbageError(f"Cannot use the class list. {table.problems[0]}")
    return names


def _lines_of_names(source: Source) -> list[str]:
    """With no header there must be just one column, though "Last, First" is one name."""
    sheets = [grid for grid in source.grids if grid.sheet and any(grid.rows())]
    if len(sheets) > 1:
        raise CribbageError(f"{source.name} has several sheets. Put 'name' above the names.")
    names: list[str] = []
    for grid in sheets or [grid for grid in source.grids if grid.separator == "\t"]:
        for row in grid.rows():
            cells = [text for cell in row.cells if (text := cell.strip(",; "))]
            if len(cells) > 1 or (cells and not sheets and re.search(r";|,\S", cells[0])):
                cause = f"Row {row.number} of {source.name} has several columns."
                raise Fixable(cause, Fix.TIDY_THE_CLASS_LIST)
            names += map(unguarded, cells)
    while names[1:] and (_TITLE.search(names[0]) or name_role_of(names[0])):
        source.notes.append(f"Taken as a title, and not a name: {quoted(names.pop(0))}.")
    return names
