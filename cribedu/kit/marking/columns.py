"""What each column of a table holds. Both the layouts and the class list are read with this.

In order: what a heading means, finding the header, and the columns of IDs, of times and of names.
A column's role is the heading that it would have in a tidy file, such as "hand" or "last name".
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from cribedu.display.words import listed, quoted
from cribedu.kit.marking.files import Fix, Fixable, Problem, tidy
from cribedu.kit.marking.rows import Grid, Row, Source, unguarded
from cribedu.notation import CribbageError

# What a heading means.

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

CARD = re.compile(r"(?<![A-Za-z])(?:(?:10|[2-9])[CDHScdhs?]|[AJQKT][CDHS?])(?![A-Za-z])|[♠-♧]")
CRIB = r"(?<![a-z])(?:cribs?|box|kitty)(?![a-z])"
# Wordings in which a box is where the answer goes, and is not the crib.
ANSWER_BOX = (
    r"(?:type|write|enter|put|answer)\b[^:]*?\bbox|(?:text|tick) ?box|box (?:below|provided)"
)
NAME_THE_MODE = "If it tells hands from cribs, call the column 'mode' or 'is_crib'."
# A question's number at the start of a heading, as in "Q1:" or "1.".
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
_NAME_WORDS = (
    ("student", r"\b(full ?name|(first|fore)\w* (name )?(and|&) (last|sur)|last,? first)"),
    ("last name", r"\b(surname|last ?name|family name)s?\d?\b"),
    ("first name", r"\b(forename|first ?name|given name)s?\d?\b"),
    ("student", r"\bnames?\d?\b"),
)
_NOT_THE_STUDENTS = re.compile(
    r"\b(teacher|tutor|parent|guardian|contact|partner|class|school|course|section|group|team|"
    r"quiz|test|file|user|login|middle|former|hand|card)",
    re.IGNORECASE,
)


def _plain(heading: str) -> str:
    """Strip a heading of case, spaces, punctuation, and any harmless remark in brackets."""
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
    """Return the role of a column whose heading is one of the known ones."""
    if len(heading) >= 100 or MARKS_BESIDE.search(heading):
        return None
    label = LABEL.match(heading)  # A form may number every question, as in "1. Name".
    unnumbered = _ROLES.get(_plain(heading[label.end() :])) if label else None
    return _ROLES.get(_plain(heading)) or (unnumbered if unnumbered in NAME_ROLES else None)


def name_role_of(heading: str) -> str | None:
    """Return the role of a column of names, even one headed "Legal Surname" or "Type your name"."""
    if role := role_of(heading):
        return role if role in NAME_ROLES else None
    is_about_another = MARKS_BESIDE.search(heading) or _NOT_THE_STUDENTS.search(heading)
    if is_about_another or _mentions_cards(heading):
        return None
    words = heading[:200].casefold().replace("_", " ")
    return next((role for role, pattern in _NAME_WORDS if re.search(pattern, words)), None)


def columns_by_role(headings: Sequence[str]) -> dict[str, list[int]]:
    """Give the columns that have the best claim to each role. More than one leaves it in doubt."""
    claimants = defaultdict(list)
    for column, heading in enumerate(headings):
        if role := role_of(heading):
            claimants[role].append(column)
    return {role: _preferred(role, headings, columns) for role, columns in claimants.items()}


def _preferred(role: str, headings: Sequence[str], columns: list[int]) -> list[int]:
    """Narrow the columns for a role to those that are headed by the role's own name, if any are."""
    plain = {column: _plain(headings[column]) for column in columns}
    if set(plain.values()) & set(map(_plain, _STUDENTS_OWN.split(","))):
        return columns
    return [column for column in columns if plain[column] == _plain(role)] or columns


def _ambiguous(role: str, headings: list[str]) -> CribbageError:
    cause = f"The columns {listed(map(quoted, headings))} could each be the {role}."
    if role in NAME_ROLES:
        return Fixable(cause, Fix.NAME_THE_COLUMN)
    return CribbageError(f"{cause} Call just one of them '{role}'.")


def _mentions_cards(text: str) -> bool:
    """Whether there seem to be three or more cards here, in any notation."""
    return len(_SUIT.findall(text)) >= 3 or bool(_THREE_CODES.search(text))


def asks_about_cards(text: str) -> bool:
    """Whether text seems meant as a question about a hand, even if the hand is mistyped."""
    return _mentions_cards(text) or ("|" in text and bool(CARD.search(text)))


def label_of(text: str) -> str:
    """Return a question's label, such that "Q1", "1" and "1.0" are one question."""
    number = re.fullmatch(r"(?:q|question)?\s*(\d{1,6})(?:[.,]0*)?", text, re.IGNORECASE)
    return str(int(number[1])) if number else unguarded(text)


def has_cards(roles: Container[str]) -> bool:
    """Whether there is a column for the hand, or one for each of its cards."""
    return "hand" in roles or all(role in roles for role in CARD_COLUMNS)


def has_column(headings: list[str], chosen: str | None) -> bool:
    """Whether the heading that a teacher typed is among these headings."""
    return bool(chosen and tidy(chosen).casefold() in map(str.casefold, headings))


# Finding the header.

_HEADER_ROWS = 50
"""The header is looked for among this many rows that are not blank."""

_HeaderTest: TypeAlias = Callable[[list[str]], bool]


@dataclass(frozen=True)
class HeadedGrid:
    """A grid whose header has been found. Its notes and problems grow as it is read."""

    grid: Grid
    header: Row
    roles: Mapping[str, list[int]]
    """The columns that have the best claim to each role."""
    rows: list[Row]
    """The usable rows under the header, each at least as wide as the header."""
    notes: list[str]
    problems: list[Problem]

    @property
    def headings(self) -> list[str]:
        return self.header.cells

    @cached_property
    def spare_columns(self) -> list[int]:
        """The columns that have no role."""
        return [column for column, heading in enumerate(self.headings) if not role_of(heading)]

    @property
    def has_a_mode(self) -> bool:
        """Whether a column tells hands from cribs."""
        return "mode" in self.roles or "is_crib" in self.roles

    def column(self, role: str) -> int:
        """Return the column for a role that the table has, and refuse the table if two claim it."""
        columns = self.roles[role]
        if len(columns) > 1:
            raise _ambiguous(role, [self.headings[column] for column in columns])
        return columns[0]

    def heading(self, role: str) -> str:
        return self.cell(self.header, role)

    def cell(self, row: Row, role: str) -> str:
        """Return a row's text for a role, which is empty if the table has no such column."""
        return row.cells[self.column(role)] if role in self.roles else ""

    def report(self, row: Row, heading: str, message: str) -> None:
        self.problems.append(Problem(row.number, heading, message))


def has_header(source: Source, is_header: _HeaderTest) -> bool:
    return any(is_header(row.cells) for grid in source.grids for row in _top_rows(grid))


def find_header(source: Source, is_header: _HeaderTest) -> HeadedGrid | None:
    """Find a file's table: the first sheet with a header, or the text split in the best way."""
    headed = [(grid, header) for grid in source.grids if (header := _best_header(grid, is_header))]
    if not headed:
        return None
    if not source.sheets:  # The right separator splits the header into the most cells.
        grid, header = max(headed, key=lambda pair: (_fullness(pair[1]), -pair[1].number))
    else:
        grid, header = headed[0]
    table = HeadedGrid(grid, header, columns_by_role(header.cells), [], list(source.notes), [])
    table.notes.extend(_choices_of_column(table))
    _report_other_sheets(table, source, dict(headed))
    table.rows.extend(_rows_under_header(table))
    return table


def require_header(source: Source, is_header: _HeaderTest, wanted: str) -> HeadedGrid:
    """Find a file's table, or refuse the file. `wanted` says what a header needs."""
    if table := find_header(source, is_header):
        return table
    top_rows = [row.cells for grid in source.grids for row in _top_rows(grid)]
    if not top_rows:
        raise CribbageError(f"{source.name} is empty.")
    nearest = max(top_rows, key=lambda cells: len(columns_by_role(cells)))
    raise CribbageError(
        f"Found no header row in {source.name}. It needs {wanted} "
        f"The nearest row has {quoted(', '.join(nearest), 120)}."
    )


def _best_header(grid: Grid, is_header: _HeaderTest) -> Row | None:
    """Choose the fullest row that could be the header. A title such as "Hands" could be too."""
    headers = {row.number: row for row in _top_rows(grid) if is_header(row.cells)}

    def merit(row: Row) -> tuple[int, bool, bool]:
        roles, cells = _fullness(row)
        below = headers.get(row.number + 1)
        return roles, cells > 1, below is None or below.cells == row.cells

    return max(headers.values(), key=merit, default=None)


def _choices_of_column(table: HeadedGrid) -> Iterator[str]:
    """Note each role for which one column was preferred to others."""
    for role, (best, *tied) in table.roles.items():
        others = [
            quoted(heading)
            for column, heading in enumerate(table.headings)
            if column != best and role_of(heading) == role
        ]
        if others and not tied and role not in NAME_ROLES:
            chosen = quoted(table.headings[best])
            yield f"The {role} is read from {chosen}, not {listed(others, 'or')}."


def _report_other_sheets(table: HeadedGrid, source: Source, headers: Mapping[Grid, Row]) -> None:
    """Say which sheets of a workbook have something in them, but are not read."""
    for other in source.sheets:
        if other is table.grid:
            continue
        if other in headers:
            message = (
                f"The sheet {quoted(other.sheet)} has a table too, which was not read. "
                f"Only {quoted(table.grid.sheet)} was. Save the other as a file of its own."
            )
            table.report(headers[other], "", message)
        elif any(_top_rows(other)):
            note = f"The sheet {quoted(other.sheet)} has no header row, and was not read."
            table.notes.append(note)


def _rows_under_header(table: HeadedGrid) -> Iterator[Row]:
    """Return the usable rows, padded to the header's width, and report the broken rows."""
    header, separator, width = table.header, table.grid.separator, len(table.headings)
    for row in table.grid.rows():
        if row.number == header.number or not any(row.cells):
            continue
        if row.number < header.number:
            if _looks_like_data(row, header):
                message = f"It is above the header, in row {header.number}, so was not read."
                table.report(row, "", message)
        elif row.fault:
            table.report(row, "", row.fault)
        elif row.cells == header.cells:
            table.notes.append(f"Row {row.number} repeats the header, and was passed over.")
        elif separator and any(row.cells[width:]):
            message = (
                f"It has more cells than the header's {width}. Put quotation marks round "
                f"any cell that contains {separator!r}."
            )
            table.report(row, str(width + 1), message)
        else:
            yield row._replace(cells=row.cells + [""] * (width - len(row.cells)))


def _looks_like_data(row: Row, header: Row) -> bool:
    """Tell a row that was sorted above the header from a title."""
    (_, cells), (_, headings) = _fullness(row), _fullness(header)
    is_as_full = cells >= max(headings - 1, 3)
    has_a_number = any(map(str.isdigit, row.cells))
    return (is_as_full and has_a_number) or any(map(_mentions_cards, row.cells))


def _fullness(row: Row) -> tuple[int, int]:
    """Count the roles that a row's cells would head, and the cells that are filled."""
    roles = {role_of(cell) or name_role_of(cell) for cell in row.cells} - {None}
    return len(roles), sum(map(bool, row.cells))


def _top_rows(grid: Grid) -> Iterator[Row]:
    return islice((row for row in grid.rows() if any(row.cells)), _HEADER_ROWS)


# The IDs by which a school's own systems know a student.

Ids: TypeAlias = dict[str, str]
"""One student's IDs, by their headings."""

ID, SIS_USER, SIS_LOGIN, SECTION, EMAIL = "ID", "SIS User ID", "SIS Login ID", "Section", "Email"
# Exports name these in several ways. They are kept under the headings of Canvas's gradebook.
_USUAL_IDS = {
    "id": ID,
    "sis user id": SIS_USER,
    "sis id": SIS_USER,
    "sis login id": SIS_LOGIN,
    "section": SECTION,
} | dict.fromkeys(("email", "e mail", "email address", "e mail address"), EMAIL)
_OTHER_IDS = re.compile(
    r"(student|pupil|learner|user|candidate|admission|integration) ?(id|number|no|#)\.?|"
    r"id number|username|upn|org ?defined ?id"
)
_NO_VALUE = {"", "-", "anonymous"}


def id_columns(table: HeadedGrid, used: Container[int]) -> dict[int, str]:
    """Find the IDs among the columns that have no other use, and give each its usual heading."""
    plain = [re.sub("[-_]", " ", heading.casefold()) for heading in table.headings]
    id_counts_rows = "start time" in plain  # That is all that Microsoft Forms' own ID does.
    return {
        column: _USUAL_IDS.get(words, table.headings[column])
        for column, words in enumerate(plain)
        if words in _USUAL_IDS or _OTHER_IDS.fullmatch(words)
        if column not in used and not (id_counts_rows and words == "id")
    }


def ids_in(row: Row, columns: Mapping[int, str]) -> Ids:
    cells = {heading: row.cells[column] for column, heading in columns.items()}
    return {heading: unguarded(text) for heading, text in cells.items() if text not in _NO_VALUE}


def agreed_ids(rows: Iterable[Ids]) -> Ids:
    """Give the IDs on which one student's rows agree. A value that varies is not the student's."""
    return {heading: min(values) for heading, values in _values(rows).items() if len(values) == 1}


def clashing_id(rows: Iterable[Ids]) -> str | None:
    """Find a heading by which rows with one name seem to be two people's."""
    for heading, values in _values(rows).items():
        if len(set(map(str.casefold, values))) > 1:
            return heading
    return None


def _values(rows: Iterable[Ids]) -> dict[str, set[str]]:
    """Gather the different values that these rows have under each heading."""
    values = defaultdict(set)
    for ids in rows:
        for heading, value in ids.items():
            values[heading].add(value)
    return values


# The time at which each row of a form was submitted.

# Google's, Microsoft's, Moodle's and Canvas's. An attempt's end says more than its start.
_TIME_HEADINGS = ("timestamp", "completion time", "completed", "submitted", "start time", "started")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_DATE_OR_TIME = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d")
_MONTHS = 12


class Submitted(NamedTuple):
    """A time as it was written. It is read only if someone has submitted twice."""

    text: str
    day_first: bool | None
    """None unless some date in its column shows the order."""


def times_in(table: HeadedGrid, rows: Sequence[Row]) -> dict[int, Submitted]:
    """Return the time of each row by the row's number, if the table has a column of times."""
    headings = [heading.casefold() for heading in table.headings]
    column = next((headings.index(known) for known in _TIME_HEADINGS if known in headings), None)
    if column is None:
        return {}
    texts = {row.number: row.cells[column] for row in rows}
    dates = [date for text in texts.values() if (date := _DAY_AND_MONTH.match(text))]
    first_is_a_day = any(int(date[1]) > _MONTHS for date in dates)
    second_is_a_day = any(int(date[2]) > _MONTHS for date in dates)
    day_first = None if first_is_a_day == second_is_a_day else first_is_a_day
    return {number: Submitted(text, day_first) for number, text in texts.items()}


def latest(times: Sequence[Submitted]) -> Submitted:
    """Return the latest of these times, or raise an error that says why that cannot be told."""
    either_way = {_latest(times, day_first) for day_first in (True, False)}
    if len(either_way) > 1:
        dates = listed(quoted(time.text) for time in times)
        raise CribbageError(f"Nothing shows whether {dates} have the day or the month first.")
    return either_way.pop()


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


# The columns of names, and the rows that are students.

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


def name_columns(table: HeadedGrid, chosen: str | None, used: Container[int]) -> list[int]:
    """Find the column of whole names, or those of first and last names. `chosen` settles it.

    An anonymous form has none. `used` has the columns that hold questions or answers.
    """
    if chosen:
        return [_column_headed(table, chosen)]
    headed = defaultdict(list)
    for column, heading in enumerate(table.headings):
        if role := name_role_of(heading):
            headed[role].append(column)
    filled = {
        role: with_names
        for role, columns in headed.items()
        if (with_names := [column for column in columns if _is_filled(table, column)])
    }
    if not filled:
        if headed and not any(map(_EMAIL.fullmatch, table.headings)):
            return next(iter(headed.values()))[:1]  # Each row is then reported as having no name.
        return _in_place_of_names(table, used)
    halves = ["first name", "last name"]
    if "student" in filled and not filled.keys() >= set(halves):
        whole = _best_name_column(table, "student", filled["student"])
        if table.headings[whole].casefold() != "name" or filled.keys().isdisjoint(halves):
            return [whole]
        filled = {half: [whole] for half in halves} | filled  # "Name" beside "Surname".
    return [_best_name_column(table, half, filled[half]) for half in halves if half in filled]


def named_rows(
    table: HeadedGrid, columns: Sequence[int], with_ids: Mapping[int, str]
) -> list[tuple[str, Row]]:
    """Return each student's row with its name. Rows of totals, or with no name, are reported."""
    named = [(_name_in(row, columns), row) for row in table.rows]
    first = next((place for place, (name, _) in enumerate(named) if name), 0)
    if named and named[first][0].casefold() == "points possible":
        del named[:first]  # Canvas puts its own settings above that row.
    heading = max((table.headings[column] for column in columns), default="")
    students = []
    for name, row in named:
        is_a_label = name.casefold() in _SUMMARY_OR_SURNAME and not ids_in(row, with_ids)
        if is_a_label or SUMMARY.fullmatch(name):
            table.notes.append(f"Row {row.number}, {quoted(name)}, is not a student.")
        elif name:
            students.append((name, row))
        else:
            table.report(row, heading, "There is no name.")
    return students


def _name_in(row: Row, columns: Sequence[int]) -> str:
    if not columns:
        return f"Row {row.number}"
    halves = (unguarded(row.cells[column]) for column in columns)
    return _NO_SUCH_HALF.sub("", " ".join(filter(None, halves)))


def _column_headed(table: HeadedGrid, chosen: str) -> int:
    columns = [n for n, heading in enumerate(table.headings) if has_column([heading], chosen)]
    if len(columns) != 1:
        known = listed(map(quoted, filter(None, table.headings)))
        raise CribbageError(f"There is not just one column {quoted(chosen)}. There are {known}.")
    return columns[0]


def _is_filled(table: HeadedGrid, column: int) -> bool:
    return any(row.cells[column].casefold() not in _NOBODY for row in table.rows)


def _best_name_column(table: HeadedGrid, role: str, columns: list[int]) -> int:
    """Choose among the columns for a name. Equal claims are refused, unless their names agree."""
    headings = table.headings
    plainly_headed = [column for column in columns if role_of(headings[column])]
    best = _preferred(role, headings, plainly_headed or columns)
    legal = [column for column in best if "legal" in headings[column].casefold()]
    first, *others = legal or best
    if any(row.cells[first] != row.cells[other] for row in table.rows for other in others):
        raise _ambiguous(role, [headings[column] for column in best])
    return first


def _in_place_of_names(table: HeadedGrid, used: Container[int]) -> list[int]:
    """Give an anonymous form's column of addresses, if any. Refuse a table that may have names."""
    spare = {
        column: heading
        for column, heading in enumerate(table.headings)
        if column not in used and _is_filled(table, column)
    }
    unknown = [
        quoted(heading)
        for heading in spare.values()
        if not (_EMAIL.fullmatch(heading) or _FORMS_OWN.fullmatch(heading))
        if not MARKS_BESIDE.search(heading)
    ]
    is_a_form = any(map(_FORMS_OWN.fullmatch, table.headings))
    if unknown or not is_a_form:
        suggestion = f" Is it {listed(unknown, 'or')}?" if unknown else ""
        raise Fixable(f"No column is headed as the names.{suggestion}", Fix.NAME_THE_COLUMN)
    addresses = [column for column, heading in spare.items() if _EMAIL.fullmatch(heading)]
    table.notes.append(
        f"There are no names, so students go by their {'address' if addresses else 'row'}."
    )
    return addresses[:1]
