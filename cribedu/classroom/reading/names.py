"""Which columns of a table hold the names, and which of its rows are students."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import chain, count

from cribedu.classroom._csv import unguarded
from cribedu.classroom.reading import _columns as columns
from cribedu.classroom.reading.grid import Row, tidy
from cribedu.classroom.reading.headed import HeadedGrid, Problem
from cribedu.classroom.reading.ids import id_columns, ids_in
from cribedu.classroom.reading.options import Fix, Fixable
from cribedu.display.words import listed, quoted
from cribedu.notation import CribbageError

_NOBODY = {"", "anonymous"}
# The labels of rows that gradebooks and teachers put among the students.
SUMMARY = re.compile(
    r"((grand|class|overall|group|sub) ?-?)?(totals?|averages?|avg\.?)( (students|pupils|marks?))?"
    r"( ?[:=(]? ?[\d.]*\)?)|\d+ (students|pupils)|(class|overall|group) mean|median|m(ax|in)imum|"
    r"points possible|(max\.?|maximum|total) (points|marks?)|out of|due date",
    re.IGNORECASE,
)
# These labels are surnames too, so a row that has an ID beside one of them is a student's.
_SUMMARY_OR_SURNAME = {"date", "points", "mean", "count"}
# Where a student has just one name, a school's system has a sign in place of the other half.
_NO_SUCH_HALF = re.compile(r"^[_.-],? |,? [_.-]$")
_EMAIL = re.compile(r"e-?mail( address)?|username", re.IGNORECASE)
_FORMS_OWN = re.compile(
    r"id|timestamp|.* time|(total )?(score|points)|quiz feedback", re.IGNORECASE
)


class Names:
    """The names in a table. With no columns, the form was anonymous."""

    def __init__(self, table: HeadedGrid, chosen: str | None) -> None:
        self._table, self._rows = table, list(table.rows())
        self.columns = [self._named(chosen)] if chosen else self._found()
        table.used.update(self.columns)

    def __str__(self) -> str:
        return (
            listed(quoted(self._table.header.cells[n]) for n in self.columns)
            if self.columns
            else "none"
        )

    def rows(self) -> Iterator[tuple[str, Row]]:
        named = [(self._name(row), row) for row in self._rows]
        table, heading = self._table, max(self._headings(self.columns), default="")
        first = next((n for n, (name, _) in enumerate(named) if name), 0)
        if named and named[first][0].casefold() == "points possible":
            del named[:first]  # Canvas puts its own settings above that.
        known = id_columns(table)
        for name, row in named:
            is_a_label = name.casefold() in _SUMMARY_OR_SURNAME and not ids_in(row, known)
            if is_a_label or SUMMARY.fullmatch(name):
                table.notes.append(f"Row {row.number}, {quoted(name)}, is not a student.")
            elif name:
                yield name, row
            else:
                table.problems.append(Problem(row.number, heading, "There is no name."))

    def _name(self, row: Row) -> str:
        if not self.columns:
            return f"Row {row.number}"
        halves = (unguarded(row.cells[column]) for column in self.columns)
        return _NO_SUCH_HALF.sub("", " ".join(filter(None, halves)))

    def _headings(self, indexes: Iterable[int]) -> list[str]:
        return [self._table.header.cells[index] for index in indexes]

    def _named(self, chosen: str) -> int:
        headings = self._table.header.cells
        found = [n for n, text in enumerate(headings) if text.casefold() == tidy(chosen).casefold()]
        if len(found) != 1:
            known = listed(map(quoted, filter(None, headings)))
            raise CribbageError(
                f"There is not just one column {quoted(chosen)}. There are {known}."
            )
        return found[0]

    def _filled(self, column: int) -> bool:
        return any(row.cells[column].casefold() not in _NOBODY for row in self._rows)

    def _found(self) -> list[int]:
        headings = self._table.header.cells
        roles = defaultdict(list)
        for index, heading in enumerate(headings):
            if role := columns.name_role_of(heading):
                roles[role].append(index)
        filled = {
            role: with_names
            for role, each in roles.items()
            if (with_names := list(filter(self._filled, each)))
        }
        if not filled:
            return self._without_names(roles)
        halves = ["first name", "last name"]
        if "student" in filled and not filled.keys() >= set(halves):
            whole = self._best("student", filled["student"])
            if headings[whole].casefold() != "name" or filled.keys().isdisjoint(halves):
                return [whole]
            filled = {half: [whole] for half in halves} | filled  # "Name" beside "Surname".
        return [self._best(half, filled[half]) for half in halves if half in filled]

    def _best(self, role: str, indexes: list[int]) -> int:
        headings = self._table.header.cells
        known = [index for index in indexes if columns.role_of(headings[index])] or indexes
        best = columns.preferred(role, headings, known)
        legal = [index for index in best if "legal" in headings[index].casefold()]
        first, *others = legal or best
        if any(row.cells[first] != row.cells[other] for row in self._rows for other in others):
            raise columns.ambiguous(role, self._headings(best))
        return first

    def _without_names(self, roles: dict[str, list[int]]) -> list[int]:
        """Only if nothing else in it could be a name is a form taken as anonymous."""
        table, headings = self._table, self._table.header.cells
        spare = [n for n, text in enumerate(headings) if n not in table.used and self._filled(n)]
        unknown = [
            headings[n]
            for n in spare
            if not any(p.fullmatch(headings[n]) for p in (_EMAIL, _FORMS_OWN))
            and not columns.MARKS_BESIDE.search(headings[n])
        ]
        is_form = any(map(_FORMS_OWN.fullmatch, headings))
        if roles and not any(map(_EMAIL.fullmatch, headings)):
            return next(iter(roles.values()))[:1]  # Each row is then reported as having no name.
        if unknown or not is_form:
            maybe = f" Is it {listed(map(quoted, unknown), 'or')}?" if unknown else ""
            raise Fixable(f"No column is headed as the names.{maybe}", Fix.NAME_THE_COLUMN)
        emails = [n for n in spare if _EMAIL.fullmatch(headings[n])][:1]
        table.notes.append(
            f"There are no names, so students go by their {'address' if emails else 'row'}."
        )
        return emails


def unused(title: str, taken: Container[str]) -> str:
    """For the second of two files, or worksheets, that are called the same."""
    numbered = (f"{title}, no. {number}" for number in count(2))
    return next(each for each in chain([title], numbered) if each not in taken)
