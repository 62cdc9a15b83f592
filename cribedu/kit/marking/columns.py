"""Find a grid's header, and what each column holds: names, IDs, times or answers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, count, islice
from typing import NamedTuple, TypeAlias

from cribedu.display.words import listed, quoted
from cribedu.kit.marking.files import Fix, Fixable, Grid, Row, tidy
from cribedu.kit.marking.rows import Source
from cribedu.kit.marking.spreadsheets import unguarded
from cribedu.notation import CribbageError

# What a column's heading means.

CARD_COLUMNS = ("card1", "card2", "card3", "card4")
# Beside one of these, a plain "answer" may well be the teacher's key.
_STUDENTS_OWN = "student answer, student's answer, student total, student score, your answer"
# A role's own name wins over these other headings for it.
_SYNONYMS = {
    "student": "name, names, students, student name, student names, pupil names, "
    "pupil, pupils, pupil name, learner, "
    "learner name, full name, your name, what is your name",
    "first name": "forename, given name, first",
    "last name": "surname, family name, last",
    "question": "q, question number, question no, q no, q number, item, problem, hand number",
    "hand": "hands, cards, hand cards, held, held cards, four cards",
    "starter": "starter card, start, cut, cut card, turn-up, turn-up card, flip, flip card",
    "mode": "type, kind, hand or crib, hand/crib, crib or hand, crib/hand, hand type, "
    "count as, counted as, scored as",
    "is_crib": "crib, box, is box, in crib, is it a crib, crib y/n, crib flag, crib hand",
    "answer": f"{_STUDENTS_OWN}, answers, response, total, points, score, count, guess",
} | {f"card{n}": f"c{n}, hand{n}, h{n}, hand card {n}" for n in range(1, 6)}
_SUIT = re.compile("[♠-♧\U0001f0a0-\U0001f0ff]|club|diamond|heart|spade", re.IGNORECASE)
_THREE_CODES = re.compile(
    r"(?:(?:10|[0-9ajqkt]) ?[cdhs?]\W{0,3}){3}|(?:\b[cdhs](?:10|[0-9ajqkt])\W{1,3}){3}",
    re.IGNORECASE,
)

LABEL = re.compile(
    r"(?:q|question)[\s_.]*{0}[\s_]*[.):-]?|{0}\s*[.):]".format(
        r"(\d{1,4}(?:\.\d{1,2}(?=[\s:)])|[a-z](?=[:)]))?)(?!\d)"  # 1, 1.2 or 1b
    ),
    re.IGNORECASE,
)
# Quiz forms add these beside each question, even the one that asks for a name.
MARKS_BESIDE = re.compile(r"^(points|feedback) - |\[(score|feedback)\]$", re.IGNORECASE)
NAME_ROLES = ("student", "first name", "last name")
# A longer heading is known by its words, unless it is about someone or something else.
_NAME_WORDS = {
    "student": r"\b(full ?name|(first|fore)\w* (name )?(and|&) (last|sur)|last,? first)",
    "last name": r"\b(surname|last ?name|family name)s?\d?\b",
    "first name": r"\b(forename|first ?name|given name)s?\d?\b",
    "": r"\bnames?\d?\b",
}
_NOT_THE_STUDENTS = re.compile(
    r"\b(teacher|tutor|parent|guardian|contact|partner|class|school|course|section|group|team|"
    r"quiz|test|file|user|login|middle|former|hand|card)",
    re.IGNORECASE,
)


def _plain(heading: str) -> str:
    """Without case, spaces, punctuation, or a remark in brackets that changes nothing."""
    heading = unicodedata.normalize("NFKC", heading).casefold().replace("#", " number")
    if not re.search(r"\b(id|no|number|correct|right|key|expected)\b", heading):
        heading = re.sub(r"(?<=.)[(\[][^()\[\]]*[)\]]", "", heading)
    return re.sub(r"[\W_]", "", heading)


_ROLES = {
    _plain(heading): role
    for role, synonyms in _SYNONYMS.items()
    for heading in (role, *synonyms.split(","))
}


def role_of(heading: str) -> str | None:
    if len(heading) >= 100 or MARKS_BESIDE.search(heading):
        return None
    label = LABEL.match(heading)  # A form may number every question, as in "1. Name".
    unnumbered = _ROLES.get(_plain(heading[label.end() :])) if label else None
    return _ROLES.get(_plain(heading)) or (unnumbered if unnumbered in NAME_ROLES else None)


def name_role_of(heading: str) -> str | None:
    """As `role_of`, but "Legal Surname" and "Please type your name" count too."""
    if role := role_of(heading):
        return role if role in NAME_ROLES else None
    if MARKS_BESIDE.search(heading) or _NOT_THE_STUDENTS.search(heading) or mentions_cards(heading):
        return None
    words = heading[:200].casefold().replace("_", " ")
    return next(
        (role or "student" for role, said in _NAME_WORDS.items() if re.search(said, words)), None
    )


def find_columns(headings: list[str]) -> dict[str, list[int]]:
    """The columns that could play each role."""
    found = defaultdict(list)
    for index, heading in enumerate(headings):
        if role := role_of(heading):
            found[role].append(index)
    return dict(found)


def preferred(role: str, headings: list[str], indexes: list[int]) -> list[int]:
    """Of several columns for a role, those that have the best claim to it."""
    plain = {index: _plain(headings[index]) for index in indexes}
    if set(plain.values()) & set(map(_plain, _STUDENTS_OWN.split(","))):
        return indexes
    return [index for index in indexes if plain[index] == _plain(role)] or indexes


def ambiguous(role: str, headings: list[str]) -> CribbageError:
    cause = f"The columns {listed(map(quoted, headings))} could each be the {role}."
    if role in NAME_ROLES:
        return Fixable(cause, Fix.NAME_THE_COLUMN)
    return CribbageError(f"{cause} Call just one of them '{role}'.")


def mentions_cards(text: str) -> bool:
    """Whether there seem to be three or more cards here, in any notation."""
    return len(_SUIT.findall(text)) >= 3 or bool(_THREE_CODES.search(text))


def has_cards(roles: set[str]) -> bool:
    return "hand" in roles or roles.issuperset(CARD_COLUMNS)


def has_column(headings: list[str], chosen: str | None) -> bool:
    """Whether the heading that a teacher typed is one of these."""
    return bool(chosen and tidy(chosen).casefold() in map(str.casefold, headings))


# Find the header in a grid, hand out the rows under it, and note which columns were used.

_HEADER_ROWS = 50
"""The header is looked for among this many rows that are not blank."""


class Problem(NamedTuple):
    """Something in a file that could not be used as it stands."""

    row: int
    """0 if it is about a whole file."""
    column: str
    message: str

    def __str__(self) -> str:
        column = f", column {quoted(self.column, 60)}" if self.column else ""
        return f"Row {self.row}{column}: {self.message}" if self.row else self.message


class CellError(CribbageError):
    def __init__(self, column: str, message: str) -> None:
        super().__init__(message)
        self.column = column


@contextmanager
def blame(column: str) -> Iterator[None]:
    """Lay any error about input at this column's door."""
    try:
        yield
    except CribbageError as error:
        raise CellError(column, str(error)) from error


@dataclass
class HeadedGrid:
    """A grid, and the row of it that is the header."""

    grid: Grid
    header: Row
    notes: list[str]
    problems: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        headings = self.header.cells
        self._columns = find_columns(headings)
        self.roles = set(self._columns)
        self.spare = [i for i in range(len(headings)) if not role_of(headings[i])]
        """The columns that have no role."""
        self.used: set[int] = set()
        for role, indexes in self._columns.items():
            best = self._columns[role] = preferred(role, headings, indexes)
            if len(best) == 1 < len(indexes) and role not in NAME_ROLES:
                others = listed((quoted(headings[i]) for i in indexes if i not in best), "or")
                self.notes.append(
                    f"The {role} is read from {quoted(headings[best[0]])}, not {others}."
                )

    def column(self, role: str) -> int | None:
        indexes = self._columns.get(role, [])
        if len(indexes) > 1:
            raise ambiguous(role, [self.header.cells[index] for index in indexes])
        self.used.update(indexes)
        return indexes[0] if indexes else None

    def left_out(self) -> list[str]:
        return [text for n, text in enumerate(self.header.cells) if text and n not in self.used]

    def heading(self, role: str) -> str:
        index = self.column(role)
        return "" if index is None else self.header.cells[index]

    def cell(self, row: Row, role: str) -> str:
        index = self.column(role)
        return "" if index is None else row.cells[index]

    def rows(self) -> Iterator[Row]:
        """The rows under the header, padded to its width. Broken ones become problems."""
        width = len(self.header.cells)
        for row in self.grid.rows():
            if row.number == self.header.number or not any(row.cells):
                continue
            if row.number < self.header.number:
                if _looks_like_data(row, self.header):
                    message = (
                        f"It is above the header, in row {self.header.number}, so was not read."
                    )
                    self.problems.append(Problem(row.number, "", message))
            elif row.fault:
                self.problems.append(Problem(row.number, "", row.fault))
            elif row.cells == self.header.cells:
                self.notes.append(f"Row {row.number} repeats the header, and was passed over.")
            elif self.grid.separator and any(row.cells[width:]):
                message = (
                    f"It has more cells than the header's {width}. Put quotation marks round "
                    f"any cell that contains {self.grid.separator!r}."
                )
                self.problems.append(Problem(row.number, str(width + 1), message))
            else:
                yield row._replace(cells=row.cells + [""] * (width - len(row.cells)))

    @contextmanager
    def reporting(self, row: Row) -> Iterator[None]:
        """Turn an unreadable cell into a problem, and carry on."""
        try:
            yield
        except CellError as error:
            self.problems.append(Problem(row.number, error.column, str(error)))


def find_header(source: Source, is_header: Callable[[list[str]], bool]) -> HeadedGrid | None:
    found = [
        HeadedGrid(grid, header, list(source.notes))
        for grid in source.grids
        if (header := _best_header(grid, is_header))
    ]
    if not found:
        return None
    if found[0].grid.separator:  # The right separator splits the header into the most.
        return max(found, key=lambda table: (_fullness(table.header), -table.header.number))
    found[0].problems += [
        Problem(
            other.header.number,
            "",
            f"The sheet {quoted(other.grid.sheet)} has a table too, which was not read. "
            f"Only {quoted(found[0].grid.sheet)} was. Save the other as a file of its own.",
        )
        for other in found[1:]
    ]
    with_tables = [table.grid for table in found]
    found[0].notes += [
        f"The sheet {quoted(grid.sheet)} has no header row, and was not read."
        for grid in source.grids
        if grid not in with_tables and any(_top(grid))
    ]
    return found[0]


def require_header(
    source: Source, is_header: Callable[[list[str]], bool], wanted: str
) -> HeadedGrid:
    if table := find_header(source, is_header):
        return table
    tops = [row.cells for grid in source.grids for row in _top(grid)]
    if not tops:
        raise CribbageError(f"{source.name} is empty.")
    nearest = max(tops, key=lambda cells: len(find_columns(cells)))
    raise CribbageError(
        f"Found no header row in {source.name}. It needs {wanted} "
        f"The nearest row has {quoted(', '.join(nearest), 120)}."
    )


def _best_header(grid: Grid, is_header: Callable[[list[str]], bool]) -> Row | None:
    """A title such as "Hands" can pass for a header, so the first match is not always right."""
    headers = {row.number: row for row in _top(grid) if is_header(row.cells)}

    def merit(row: Row) -> tuple[int, bool, bool]:
        roles, cells = _fullness(row)
        below = headers.get(row.number + 1)
        return roles, cells > 1, below is None or below.cells == row.cells

    return max(headers.values(), key=merit, default=None)


def _looks_like_data(row: Row, header: Row) -> bool:
    """Tell a title from a row that was sorted above the header."""
    as_full = _fullness(row)[1] >= max(_fullness(header)[1] - 1, 3)
    return (as_full and any(map(str.isdigit, row.cells))) or any(map(mentions_cards, row.cells))


def _fullness(row: Row) -> tuple[int, int]:
    roles = {role_of(cell) or name_role_of(cell) for cell in row.cells} - {None}
    return len(roles), sum(map(bool, row.cells))


def _top(grid: Grid) -> Iterator[Row]:
    return islice((row for row in grid.rows() if any(row.cells)), _HEADER_ROWS)


# The columns by which a school's own systems know a student.

Ids: TypeAlias = dict[str, str]
"""One student's, by their headings."""

ID, SIS_USER, SIS_LOGIN, SECTION, EMAIL = "ID", "SIS User ID", "SIS Login ID", "Section", "Email"
# Exports name these in several ways. They are kept under the headings of Canvas's gradebook.
_USUAL = {
    "id": ID,
    "sis user id": SIS_USER,
    "sis id": SIS_USER,
    "sis login id": SIS_LOGIN,
    "section": SECTION,
} | dict.fromkeys(("email", "e mail", "email address", "e mail address"), EMAIL)
_OTHERS = re.compile(
    r"(student|pupil|learner|user|candidate|admission|integration) ?(id|number|no|#)\.?|"
    r"id number|username|upn|org ?defined ?id"
)
_NO_VALUE = {"", "-", "anonymous"}


def id_columns(table: HeadedGrid) -> dict[int, str]:
    """Of those that have no other use."""
    plain = [re.sub("[-_]", " ", text.casefold()) for text in table.header.cells]
    counts_rows = "start time" in plain  # That is all that Microsoft Forms' own ID does.
    return {
        index: _USUAL.get(words, table.header.cells[index])
        for index, words in enumerate(plain)
        if words in _USUAL or _OTHERS.fullmatch(words)
        if index not in table.used and not (counts_rows and words == "id")
    }


def ids_in(row: Row, columns: dict[int, str]) -> Ids:
    cells = {heading: row.cells[index] for index, heading in columns.items()}
    return {heading: unguarded(text) for heading, text in cells.items() if text not in _NO_VALUE}


def agreed(each_rows: Iterable[Ids]) -> Ids:
    """What differs between one student's rows is not theirs."""
    return {heading: min(found) for heading, found in _values(each_rows).items() if len(found) == 1}


def clash(each_rows: Iterable[Ids]) -> str | None:
    """A heading by which rows with one name seem to be two people's."""
    values = _values(each_rows)
    spellings = {heading: set(map(str.casefold, found)) for heading, found in values.items()}
    return next((heading for heading, found in spellings.items() if len(found) > 1), None)


def _values(each_rows: Iterable[Ids]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for ids in each_rows:
        for heading, value in ids.items():
            values[heading].add(value)
    return values


# When each row of a form was submitted, and which of two came later.

# Google's, Microsoft's, Moodle's and Canvas's. An attempt's end says more than its start.
_HEADINGS = ("timestamp", "completion time", "completed", "submitted", "start time", "started")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_DATE_OR_TIME = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d")
_MONTHS = 12


class Submitted(NamedTuple):
    """A time as it was written. It is read only if someone has submitted twice."""

    text: str
    day_first: bool | None
    """None unless some date in its column shows the order."""


def times_in(table: HeadedGrid, rows: Sequence[Row]) -> dict[int, Submitted]:
    """By the row's number."""
    headings = [text.casefold() for text in table.header.cells]
    column = next((headings.index(known) for known in _HEADINGS if known in headings), None)
    if column is None:
        return {}
    texts = {row.number: row.cells[column] for row in rows}
    dates = [date for text in texts.values() if (date := _DAY_AND_MONTH.match(text))]
    first, second = (any(int(date[place]) > _MONTHS for date in dates) for place in (1, 2))
    day_first = None if first == second else first
    return {number: Submitted(text, day_first) for number, text in texts.items()}


def latest(times: Sequence[Submitted]) -> Submitted:
    """The error says why, if that cannot be told."""
    found = {_latest(times, day_first) for day_first in (True, False)}
    if len(found) > 1:
        dates = listed(quoted(time.text) for time in times)
        raise CribbageError(f"Nothing shows whether {dates} have the day or the month first.")
    return found.pop()


def _latest(times: Sequence[Submitted], day_first: bool) -> Submitted:
    moments = {time: _moment(time, day_first) for time in times}
    last, *tied = (time for time in times if moments[time] == max(moments.values()))
    if tied:
        raise CribbageError("The times are the same.")
    return last


def _moment(time: Submitted, day_first_if_in_doubt: bool) -> datetime:
    from dateutil.parser import parse  # Late: few classes need it.

    day_first = day_first_if_in_doubt if time.day_first is None else time.day_first
    unreadable = CribbageError(f"{quoted(time.text)} cannot be read as a time.")
    if not _DATE_OR_TIME.search(time.text):  # dateutil would take any number for a day.
        raise unreadable
    try:
        moment: datetime = parse(
            time.text,
            default=datetime(2000, 1, 1),
            dayfirst=day_first and bool(_DAY_AND_MONTH.match(time.text)),  # Never in 2026-09-03.
            ignoretz=True,  # One form keeps to one zone.
        )
    except (ValueError, ArithmeticError) as error:
        raise unreadable from error
    return moment


# Which columns of a table hold the names, and which of its rows are students.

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
            if role := name_role_of(heading):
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
        known = [index for index in indexes if role_of(headings[index])] or indexes
        best = preferred(role, headings, known)
        legal = [index for index in best if "legal" in headings[index].casefold()]
        first, *others = legal or best
        if any(row.cells[first] != row.cells[other] for row in self._rows for other in others):
            raise ambiguous(role, self._headings(best))
        return first

    def _without_names(self, roles: dict[str, list[int]]) -> list[int]:
        """Only if nothing else in it could be a name is a form taken as anonymous."""
        table, headings = self._table, self._table.header.cells
        spare = [n for n, text in enumerate(headings) if n not in table.used and self._filled(n)]
        unknown = [
            headings[n]
            for n in spare
            if not any(p.fullmatch(headings[n]) for p in (_EMAIL, _FORMS_OWN))
            and not MARKS_BESIDE.search(headings[n])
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
