"""Step three, layout: which columns of a table hold the answers, and where their questions are.

A layout is one function, from a row of headings to the columns of answers among them. It gives an
empty list if the headings are not of its kind. To read a new kind of export, write such a function
under `@_layout`, beside the four that are here. The first layout that fits is used.

The file has what a layout gives, the layouts, and then `find_layout`, which applies them.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

from cribedu.display.words import listed, quoted
from cribedu.kit.marking.class_list import Person, Roster
from cribedu.kit.marking.columns import (
    ANSWER_BOX,
    CARD_COLUMNS,
    CRIB,
    LABEL,
    MARKS_BESIDE,
    NAME_ROLES,
    NAME_THE_MODE,
    HeadedGrid,
    Submitted,
    asks_about_cards,
    columns_by_role,
    has_cards,
    has_column,
    has_header,
    id_columns,
    ids_in,
    label_of,
    name_columns,
    name_role_of,
    named_rows,
    require_header,
    times_in,
)
from cribedu.kit.marking.files import ReadOptions
from cribedu.kit.marking.rows import KEY_TITLE, KEY_TITLE_START, TOTALS, Grid, Row, Source
from cribedu.notation import CribbageError

# What a layout gives.


@dataclass(frozen=True)
class InTheRow:
    """The question is in the answer's own row, under headings such as "hand" and "starter"."""


@dataclass(frozen=True)
class InTheHeading:
    """The question is in words above the answers, and is the same for everyone."""

    wording: str


@dataclass(frozen=True)
class InAnotherColumn:
    """The question is in words, in another cell of each student's row."""

    column: int


@dataclass(frozen=True)
class InTheKey:
    """The question is only numbered, and the worksheet's key has it."""


class AnswerColumn(NamedTuple):
    """A column that holds answers, and where to find the question that each one answers."""

    column: int
    question: InTheRow | InTheHeading | InAnotherColumn | InTheKey
    label: str = ""
    """The question's number. A question with no number goes by its cards."""
    no_answer: str = ""
    """What the export writes in a cell that the student left blank."""


# The layouts.

_Layout: TypeAlias = Callable[[list[str]], list[AnswerColumn]]
_LAYOUTS: dict[str, _Layout] = {}


def _layout(description: str) -> Callable[[_Layout], _Layout]:
    """Add a function to the layouts that are tried. The report gives its description."""
    return partial(_LAYOUTS.setdefault, description)


@_layout("a row for each answer")
def _row_for_each_answer(headings: list[str]) -> list[AnswerColumn]:
    """Recognise a worksheet's answers.csv, or any table like it."""
    roles = columns_by_role(headings)
    if has_cards(roles) and "answer" in roles:
        return [AnswerColumn(roles["answer"][0], InTheRow())]
    return []


@_layout("a column for each question, headed by its cards")
def _form(headings: list[str]) -> list[AnswerColumn]:
    """Recognise the exports of Google Forms, Microsoft Forms and Canvas's quizzes."""
    is_canvas = "n correct" in headings  # Canvas starts each heading with an ID of its own.
    answers = []
    for column, heading in enumerate(headings):
        if asks_about_cards(heading) and not MARKS_BESIDE.search(heading):
            wording = re.sub(r"^\d+: ", "", heading) if is_canvas else heading
            number = LABEL.match(wording)
            label = label_of(number[1] or number[2]) if number else ""
            answers.append(AnswerColumn(column, InTheHeading(wording), label))
    return answers


@_layout("Moodle's responses, each beside its question")
def _moodle(headings: list[str]) -> list[AnswerColumn]:
    """Recognise "Response 1" beside "Question 1"."""
    answers = []
    for column, heading in enumerate(headings):
        partner = heading.replace("Response ", "Question ", 1)
        if heading.startswith("Response ") and partner in headings:
            question = InAnotherColumn(headings.index(partner))
            answers.append(AnswerColumn(column, question, label_of(partner), no_answer="-"))
    return answers


_NUMBERED = re.compile(r"(?:q|question|response|answer)?[ ._]*(\d{1,3})[.):]?", re.IGNORECASE)


@_layout("a gradebook, marked against its key")
def _gradebook(headings: list[str]) -> list[AnswerColumn]:
    """Recognise headings that only number the questions, such as "Q1" and "Q2"."""
    return [
        AnswerColumn(column, InTheKey(), label_of(number[1]), "-" if "Response " in heading else "")
        for column, heading in enumerate(headings)
        if (number := _NUMBERED.fullmatch(heading))
    ]


# Applying the layouts to a file.

_HEADER_WANTED = (
    "the columns 'student', 'hand', 'starter' and 'answer', or else 'name' and a column "
    "for each question, headed like 'Q1: 5C 5D 5H JS | 5S'."
)
_ROLES_OF_A_QUESTION = ["hand", *CARD_COLUMNS, "starter", "mode", "is_crib"]


class StudentRow(NamedTuple):
    """A row of a table, and whose it is."""

    person: Person
    row: Row
    submitted: Submitted | None


class AnswerTable(NamedTuple):
    """A table whose layout is known. None of its questions or answers has been read yet."""

    name: str
    table: HeadedGrid
    layout: str
    answer_columns: list[AnswerColumn]
    name_columns: list[int]
    used_columns: set[int]
    """Every column that holds names, questions or answers."""
    students: list[StudentRow]
    own_key: "AnswerTable | None" = None
    """The key's sheet, if this table is in a worksheet's workbook."""
    link: str = ""
    """The link that sets the same papers. Only a key's sheet has one."""

    def has_questions(self, place: type) -> bool:
        """Whether the questions are in this kind of place, such as `InTheRow`."""
        return any(isinstance(answers.question, place) for answers in self.answer_columns)

    @property
    def needs_a_key(self) -> bool:
        return self.has_questions(InTheKey) and not self.own_key


def with_its_name_column(source: Source) -> Source:
    """Of the headings that were typed for a file's names, keep the first that the file has."""
    if source.name_columns:
        answer_sheets, _ = _key_sheet_apart(source)
        for heading in source.name_columns:
            if has_header(answer_sheets, partial(has_column, chosen=heading)):
                return source._replace(name_columns=[heading])
    return source._replace(name_columns=[])


def find_layout(source: Source, options: ReadOptions, roster: Roster) -> AnswerTable:
    """Find the table of answers in a file, and the key too if the file carries one."""
    if source.name_columns:
        options = options._replace(name_column=source.name_columns[0])
    answer_sheets, key_sheet = _key_sheet_apart(source)
    own_key = find_key(source) if key_sheet else None
    return _answer_table(answer_sheets, options, roster)._replace(own_key=own_key)


def find_key(source: Source) -> AnswerTable:
    """Find the table that has every student's questions: a key's sheet, or else the whole file."""
    _, key_sheet = _key_sheet_apart(source)
    if not key_sheet:
        return _answer_table(source, ReadOptions(), Roster())
    key = _answer_table(source._replace(grids=[key_sheet]), ReadOptions(), Roster())
    return key._replace(link=_title_and_link(key_sheet)[1])


def find_hands(source: Source) -> HeadedGrid:
    """Find a table that has a hand in each row. It needs no names and no answers."""
    table = require_header(
        source,
        lambda headings: has_cards(columns_by_role(headings)),
        "a column 'hand' (or 'card1' to 'card4'), and usually 'starter' and 'mode'.",
    )
    _refuse_doubtful_columns(table)
    return table


def _key_sheet_apart(source: Source) -> tuple[Source, Grid | None]:
    """Return a file without its key's sheet, and that sheet if there is one."""
    for sheet in source.sheets:
        title, _ = _title_and_link(sheet)
        if title.startswith(KEY_TITLE_START):
            if title != KEY_TITLE:
                raise CribbageError("The workbook is from a later version of cribedu.")
            others = [other for other in source.grids if other is not sheet]
            return source._replace(grids=others), sheet
    return source, None


def _title_and_link(sheet: Grid) -> tuple[str, str]:
    """Return a sheet's first two cells, which in a key are its title and its worksheet's link."""
    first_row = next(sheet.rows(), Row(0, []))
    return first_row.cell(0), first_row.cell(1)


def _answer_table(source: Source, options: ReadOptions, roster: Roster) -> AnswerTable:
    chosen = options.name_column
    table = require_header(source, partial(_is_header, name_column=chosen), _HEADER_WANTED)
    headings = table.headings
    if tuple(headings[: len(TOTALS)]) == TOTALS:
        raise CribbageError("It holds marks that were saved, and not answers.")
    layout = next(name for name, answers_in in _LAYOUTS.items() if answers_in(headings))
    answer_columns = [c for c in _LAYOUTS[layout](headings) if not _is_a_survey(c, table)]
    used = _columns_used_by(answer_columns, table)
    if options.column_is_optional and not has_column(headings, chosen):
        chosen = None
    names = name_columns(table, chosen, used)
    used.update(names)
    students = _student_rows(table, names, used, roster)
    return AnswerTable(source.name, table, layout, answer_columns, names, used, students)


def _is_header(headings: list[str], name_column: str | None) -> bool:
    """Tell a header from a row of answers, which has cards or numbers too and may fit a layout."""
    if not any(answers_in(headings) for answers_in in _LAYOUTS.values()):
        return False
    has_names = has_column(headings, name_column) or any(map(name_role_of, headings))
    is_a_form = "Timestamp" in headings or "Start time" in headings
    has_labels = sum(bool(LABEL.fullmatch(heading)) for heading in headings) > 1
    has_a_labelled_question = len(headings) > 1 and any(
        LABEL.match(headings[answers.column]) for answers in _form(headings)
    )
    is_like_ours = bool(_row_for_each_answer(headings))
    return has_names or is_a_form or has_labels or has_a_labelled_question or is_like_ours


def _is_a_survey(answers: AnswerColumn, table: HeadedGrid) -> bool:
    """Whether a question that is written in each student's row never has any cards in it."""
    if not isinstance(question := answers.question, InAnotherColumn):
        return False
    return not any(asks_about_cards(row.cell(question.column)) for row in table.grid.rows())


def _columns_used_by(answer_columns: Sequence[AnswerColumn], table: HeadedGrid) -> set[int]:
    """Return the columns of the answers and of their questions. Refuse any that are in doubt."""
    used = {answers.column for answers in answer_columns}
    for answers in answer_columns:
        match answers.question:
            case InAnotherColumn(column):
                used.add(column)
            case InTheRow():
                _refuse_doubtful_columns(table)
                used.update(table.column(role) for role in table.roles if role not in NAME_ROLES)
    return used


def _refuse_doubtful_columns(table: HeadedGrid) -> None:
    """Refuse a column that may mark cribs or hold a card. To ignore it could give wrong scores."""
    if not table.has_a_mode:
        for column in table.spare_columns:
            heading = table.headings[column]
            values = {row.cells[column].casefold() for row in table.rows} - {""}
            words = re.sub(ANSWER_BOX, "", heading.lower())
            if values == {"c", "h"} or re.search(rf"crib(?!bage)|{CRIB}", words):
                raise CribbageError(f"What is the column {quoted(heading)}? {NAME_THE_MODE}")
    if "card5" in table.roles:
        raise CribbageError(
            f"There is a column {quoted(table.heading('card5'))}, but a hand is four cards. "
            "If it is the starter, call it 'starter'."
        )


def _student_rows(
    table: HeadedGrid, names: Sequence[int], used: set[int], roster: Roster
) -> list[StudentRow]:
    """Say whose each row is, with two students of one name told apart by their IDs."""
    with_ids = id_columns(table, used)
    named = named_rows(table, names, with_ids)
    people = [Person(name, ids_in(row, with_ids)) for name, row in named]
    rows = [row for _, row in named]
    if _row_for_each_answer(table.headings):
        roles = ["question"] if "question" in table.roles else _ROLES_OF_A_QUESTION
        times = {}  # A time in such a row is that of one answer, and not of an attempt.
    else:
        roles, times = [], times_in(table, rows)
    questions = [tuple(table.cell(row, role) for role in roles) for row in rows]
    apart = roster.told_apart(people, questions)
    new_names = {new.name for new, old in zip(apart, people, strict=True) if new != old}
    if unlisted := sorted(new_names - roster.students.keys()):
        table.notes.append(
            f"Rows with one name and different IDs are marked apart, as {listed(unlisted)}."
        )
    return [
        StudentRow(person, row, times.get(row.number))
        for person, row in zip(apart, rows, strict=True)
    ]
