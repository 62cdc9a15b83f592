"""A class list: one name a line, or a table with the names in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile
from os import PathLike as OsPathLike

from cribedu.classroom.reading._columns import has_column, name_role_of, role_of
from cribedu.classroom.reading._name_lines import ADDRESS, lines_of_names, names_in_cells
from cribedu.classroom.reading.grid import tidy
from cribedu.classroom.reading.headed import HeadedGrid, find_header
from cribedu.classroom.reading.ids import Ids, id_columns, ids_in
from cribedu.classroom.reading.names import Names
from cribedu.classroom.reading.options import ReadOptions
from cribedu.classroom.reading.roster import Person, Roster, telling_heading
from cribedu.classroom.reading.sources import one_source
from cribedu.classroom.reading.stored import load
from cribedu.display.files import File, PathLike
from cribedu.display.words import listed, quoted
from cribedu.notation import CribbageError

_LONGEST_NAME = 120
_ALSO_NAMES = {"first", "last", "student", "pupil"}
_OTHER_HEADINGS = {"", "#", "class", "email", "form", "grade", "group", "id", "name", "year"}


class _NoSuchColumn(CribbageError):
    pass


def names_for_marking(
    students: File | PathLike | Iterable[str], options: ReadOptions
) -> tuple[Roster, ReadOptions]:
    """The class, and how to read its answers. The named column may be in either, or in both."""
    if not isinstance(students, File | str | OsPathLike):
        return _roster(students, options), options
    try:
        return _roster(students, options), options._replace(column_is_optional=True)
    except _NoSuchColumn:
        return _roster(students, options._replace(name_column=None)), options


def class_list(
    students: File | PathLike | Iterable[str], options: ReadOptions
) -> tuple[list[str], list[str]]:
    """Distinct names, and notes on what was passed over."""
    roster = _roster(students, options)
    return list(roster.students), roster.notes


def _roster(students: File | PathLike | Iterable[str], options: ReadOptions) -> Roster:
    notes: list[str] = []
    if isinstance(students, File | str | OsPathLike):
        source = one_source(students if isinstance(students, File) else load(students), options)
        column = options.name_column
        table = find_header(source, lambda cells: _is_header(cells, column))
        if column and not table:
            raise _NoSuchColumn(f"{source.name} has no column {quoted(column)}.")
        found = _column_of_names(table, column) if table else lines_of_names(source)
        notes = table.notes if table else source.notes
    else:
        given = list(students)
        if hasattr(students, "columns") or not all(isinstance(name, str) for name in given):
            raise CribbageError("students must be a file, or a list of names with none missing.")
        found = [(tidy(name), {}) for name in given]
    return _with_namesakes_apart([Person(*each) for each in found], notes)


def _with_namesakes_apart(people: list[Person], notes: list[str]) -> Roster:
    """Add an ID to the name of each student who shares that name with another."""
    rows = defaultdict(list)
    for person in people:
        rows[person.name].append(person.ids)
    headings = {name: heading for name, ids in rows.items() if (heading := telling_heading(ids))}
    names = [p.named_with(headings[p.name]) if p.name in headings else p.name for p in people]
    _refuse_blanks_and_repeats(names)
    namesakes = {
        shared: [name for name, person in zip(names, people, strict=True) if person.name == shared]
        for shared in headings
    }
    notes += [
        f"{len(apart)} students are called {quoted(shared)}, so they go by "
        f"{listed(quoted(name, _LONGEST_NAME) for name in apart)}. "
        "At a worksheet's link, they must type those names."
        for shared, apart in namesakes.items()
    ]
    return Roster(dict(zip(names, (each.ids for each in people), strict=True)), notes, namesakes)


def _refuse_blanks_and_repeats(names: list[str]) -> None:
    if not names or not all(names):
        raise CribbageError("The class list is empty, or has a blank name.")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise CribbageError(
            f"{quoted(name)} is on the class list {times} times. Their marks would be mixed up, "
            "so make each name different, for example with an initial."
        )


def _is_header(cells: list[str], column: str | None) -> bool:
    """A list may have no header, so take care not to mistake "Last, Sam" for one."""
    words = {cell.casefold().strip("()") for cell in cells}
    if column:
        return has_column(cells, column)
    if any(map(ADDRESS.search, cells)):
        return False
    # By its words alone, "Full name" is a heading, but "Name Student" could be a person.
    named = [c for c in cells if name_role_of(c) and (role_of(c) or len(cells) > 1)]
    might_be_a_name = len(cells) == 2 and words & _ALSO_NAMES and words != {"first", "last"}
    return bool(named) and not (might_be_a_name and words.isdisjoint(_OTHER_HEADINGS))


def _column_of_names(table: HeadedGrid, column: str | None) -> list[tuple[str, Ids]]:
    above = takewhile(lambda row: row.number < table.header.number, table.grid.rows())
    if titles := [quoted(" ".join(row.cells).strip()) for row in above if any(row.cells)]:
        table.notes.append(f"Taken as a title, being above the header: {listed(titles)}.")
    rows = Names(table, column).rows()
    known = id_columns(table)
    names = names_in_cells([(name, ids_in(row, known)) for name, row in rows], table.notes)
    if table.problems:
        raise CribbageError(f"Cannot use the class list. {table.problems[0]}")
    return names
