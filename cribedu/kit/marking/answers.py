"""Step four, answers: what each student was asked, and what they answered.

The file has the data that this step gives, then the reading of a whole table, and then the reading
of one cell: a question in columns, a question in words, or an answer. A cell that cannot be read
becomes a problem, and the rest of the table is still read.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple, Self, TypeAlias

from cribedu.cards import Card, parse_card, split_starter
from cribedu.display.words import listed, quoted
from cribedu.explanation import Explanation, explain
from cribedu.kit.marking.class_list import Person
from cribedu.kit.marking.columns import (
    ANSWER_BOX,
    CARD,
    CARD_COLUMNS,
    CRIB,
    LABEL,
    NAME_THE_MODE,
    HeadedGrid,
    Ids,
    Submitted,
    label_of,
)
from cribedu.kit.marking.files import Fix, Fixable, Problem
from cribedu.kit.marking.layouts import (
    AnswerColumn,
    AnswerTable,
    InAnotherColumn,
    InTheHeading,
    InTheKey,
    InTheRow,
    StudentRow,
)
from cribedu.kit.marking.papers import ANY_STUDENT
from cribedu.kit.marking.rows import A_DATE, Row
from cribedu.kit.names import Register
from cribedu.kit.numbers import Number, is_number, readings
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.question import Columns, DealtQuestion
from cribedu.kit.questions.task_codes import TASK_TOPICS, from_columns
from cribedu.notation import CribbageError

_MOST_LABELS_SHOWN = 12

_Questions: TypeAlias = dict[str, DealtQuestion | None]
"""Questions by their labels. None stands for a question that could not be read."""


class Response(NamedTuple):
    """One student's answer to one question, not yet marked."""

    row: int
    """The row's number, or 0 in a hand-in."""
    column: str
    student: str
    label: str
    question: DealtQuestion | None
    """None if the question could not be read."""
    answer: Number | None
    """None if the answer is blank, or could not be read."""
    blank: bool
    source: str = ""
    """The file's name, if several files are being marked."""
    submitted: Submitted | None = None
    ids: Ids | None = None


class AnswerSet(NamedTuple):
    """The answers in one table, or all that were handed in for one link."""

    name: str
    """The file's name, or the link's title."""
    responses: list[Response]
    link: str = ""
    """The link that sets these papers, if that is known."""
    set_for: tuple[str, ...] = ()
    """The students in the table's key, if it has one."""
    absent: tuple[str, ...] = ()
    """The students whom the table lists as having made no attempt."""
    people: Sequence[Person] = ()
    """The name and the IDs in each row."""
    reading: str = ""
    """How the table was read, in words for the report."""
    notes: Sequence[str] = ()
    problems: Sequence[Problem] = ()

    @property
    def is_blank(self) -> bool:
        return not self.problems and all(response.blank for response in self.responses)

    def among_others(self, name: str) -> Self:
        """Label every response with its file's name, so that a message can say where it is."""
        responses = [response._replace(source=name) for response in self.responses]
        return self._replace(name=name, responses=responses)

    def respelled(self, spellings: Mapping[str, str]) -> Self:
        """Replace each name as it was typed with the name that the report uses."""
        return self._replace(
            responses=[r._replace(student=spellings[r.student]) for r in self.responses],
            absent=tuple(spellings[name] for name in self.absent),
            people=[Person(spellings.get(name, name), ids) for name, ids in self.people],
        )


class Key(NamedTuple):
    """Each student's questions, for a gradebook that only numbers them."""

    papers: dict[str, _Questions]
    register: Register
    link: str
    """The link that sets the same papers, if the key gives it."""

    @classmethod
    def of(cls, responses: Iterable[Response], link: str = "") -> Self:
        papers: dict[str, _Questions] = {}
        for response in responses:
            papers.setdefault(response.student, {})[response.label] = response.question
        return cls(papers, Register(papers), link)

    @property
    def is_shared(self) -> bool:
        """Whether the worksheet was made with no class list, so that one paper serves everyone."""
        return list(self.papers) == [ANY_STUDENT]

    def paper(self, name: str) -> _Questions | None:
        return self.papers.get(ANY_STUDENT if self.is_shared else self.register.find(name) or "")


# A whole table.


def read_answers(laid_out: AnswerTable, key: Key | None) -> AnswerSet:
    """Read every question and answer in a table. A key in its own workbook wins over `key`."""
    table = laid_out.table
    key = read_key(laid_out.own_key) if laid_out.own_key else key
    link = ""
    if laid_out.has_questions(InTheKey):
        if not key:
            cause = "The questions are only numbered, so their cards are not known."
            raise Fixable(cause, Fix.GIVE_THE_KEY)
        laid_out, link = _matched_to_key(laid_out, key), key.link
    present, absent = [], []
    for student in laid_out.students:
        if _made_no_attempt(student.row, laid_out.answer_columns):
            absent.append(student.person.name)
        else:
            present.append(student)
    if laid_out.has_questions(InTheRow):
        responses = _one_answer_a_row(table, present, laid_out.answer_columns[0])
    else:
        responses = list(_one_attempt_a_row(table, present, laid_out.answer_columns, key))
    if not (responses or absent or table.problems):
        raise CribbageError("The file has a header, but no answers under it.")
    return AnswerSet(
        laid_out.name,
        responses,
        link,
        set_for=tuple(key.papers) if key and not key.is_shared else (),
        absent=tuple(absent),
        people=[student.person for student in laid_out.students],
        reading=_how_it_was_read(laid_out, responses),
        notes=table.notes,
        problems=table.problems,
    )


def read_key(laid_out: AnswerTable) -> Key:
    """Read the questions in a key's sheet or a blank answers.csv. Each must be readable."""
    sheet = read_answers(laid_out, None)
    if any(response.question is None for response in sheet.responses):
        raise CribbageError(f"The key in {sheet.name} is damaged. {sheet.problems[0]}")
    return Key.of(sheet.responses, laid_out.link)


def key_from_blank_sheets(answer_sets: Iterable[AnswerSet]) -> Key | None:
    """Make a key of a worksheet's blank sheets, provided that they all have the same papers."""
    keys = [Key.of(sheet.responses) for sheet in answer_sets if sheet.is_blank]
    return keys[0] if keys and all(key.papers == keys[0].papers for key in keys) else None


def read_hands(table: HeadedGrid) -> dict[int, Explanation]:
    """Count the hand in each readable row, and give the counts by their rows' numbers."""
    counts = {}
    for row in table.rows:
        with _reporting(table, row):
            if not isinstance(question := _question_in_row(table, row), HandQuestion):
                raise _CellError(table.heading("mode"), "This question is not a hand to score.")
            counts[row.number] = question.count
    if not counts and not table.problems:
        raise CribbageError("The file has a header, but no hands under it.")
    return counts


def _matched_to_key(gradebook: AnswerTable, key: Key) -> AnswerTable:
    """Leave out the numbered columns that the key lacks, and report any difference."""
    in_key = {label for paper in key.papers.values() for label in paper}
    in_header = {answers.label for answers in gradebook.answer_columns}
    if differences := in_header ^ in_key:
        which = listed(sorted(differences, key=lambda label: label.zfill(4)))
        message = f"The key and this header do not have the same questions: see {which}."
        gradebook.table.report(gradebook.table.header, "", message)
    matched = [answers for answers in gradebook.answer_columns if answers.label in in_key]
    used = {*gradebook.name_columns, *(answers.column for answers in matched)}
    return gradebook._replace(answer_columns=matched, used_columns=used)


def _made_no_attempt(row: Row, answer_columns: Sequence[AnswerColumn]) -> bool:
    """Whether a row lacks even its questions, which is how Moodle lists an absent student."""
    return all(
        isinstance(answers.question, InAnotherColumn)
        and {row.cells[answers.column], row.cells[answers.question.column]}
        <= {"", answers.no_answer}
        for answers in answer_columns
    )


def _how_it_was_read(laid_out: AnswerTable, responses: Iterable[Response]) -> str:
    table = laid_out.table
    names = [quoted(table.headings[column]) for column in laid_out.name_columns]
    labels = list(dict.fromkeys(response.label for response in responses))
    questions = ", ".join(labels[:_MOST_LABELS_SHOWN])
    if len(labels) > _MOST_LABELS_SHOWN:
        questions += f" and {len(labels) - _MOST_LABELS_SHOWN} more"
    left_out = [
        quoted(heading)
        for column, heading in enumerate(table.headings)
        if heading and column not in laid_out.used_columns
    ]
    return (
        f"Read as {table.grid.how}, with its header in row {table.header.number}. "
        f"Layout: {laid_out.layout}. Names: {listed(names) if names else 'none'}. "
        f"Questions: {questions or 'none'}. Columns left out: {', '.join(left_out) or 'none'}."
    )


def _one_answer_a_row(
    table: HeadedGrid, students: Sequence[StudentRow], answers: AnswerColumn
) -> list[Response]:
    """Read a table in which each row has one question and its answer."""
    responses, modes = [], []
    for student in students:
        row, question, mode = student.row, None, ""
        with _reporting(table, row):
            question, mode = _question_in_row(table, row), _mode_in_row(table, row)
        label = label_of(table.cell(row, "question")) or _label_by_cards(question, row.number)
        shifted = _is_shifted(table, row, [answers])
        response = _response(table, student, answers, label, question)
        responses.append(response._replace(blank=False) if shifted else response)
        modes.append(mode)
    rows = [student.row for student in students]
    if not any(row.cells[answers.column] for row in rows):
        _report_numbers_in(table, answers.column + 1, rows)
    return list(_without_lost_merges(table, responses, modes))


def _report_numbers_in(table: HeadedGrid, column: int, rows: Sequence[Row]) -> None:
    """Ask whether a spare column, beside an empty column of answers, holds the answers."""
    heading = table.header.cell(column)
    is_spare = heading and column in table.spare_columns
    if is_spare and any(is_number(row.cells[column]) for row in rows):
        message = "No answer is filled in, but this column has numbers. Are they the answers?"
        table.report(table.header, heading, message)


def _without_lost_merges(
    table: HeadedGrid, responses: Sequence[Response], modes: Sequence[str]
) -> Iterator[Response]:
    """Leave a question unmarked if its mode is blank, and it is a crib in another row.

    When a sheet is saved as text, a merged "crib" stays in its first row alone. The other rows
    then look like hands.
    """

    def cards_of(response: Response) -> tuple[str, frozenset[Card], str]:
        if not (question := response.question):
            return response.label, frozenset(), ""
        return response.label, frozenset(question.cards), question.columns.starter

    with_modes = list(zip(responses, modes, strict=True))
    cribs = {cards_of(response) for response, mode in with_modes if mode == "crib"}
    for response, mode in with_modes:
        if cribs and not mode and response.question and cards_of(response) in cribs:
            message = "This is blank, but the same question is a crib in another row. Fill it in."
            heading = table.heading("mode") or table.heading("is_crib")
            table.problems.append(Problem(response.row, heading, message))
            response = response._replace(question=None)
        yield response


def _one_attempt_a_row(
    table: HeadedGrid,
    students: Sequence[StudentRow],
    answer_columns: Sequence[AnswerColumn],
    key: Key | None,
) -> Iterator[Response]:
    """Read a table in which each row has all of one student's answers."""
    in_headings = {
        answers: _question_in_cell(table, table.header, answers.column, answers.question.wording)
        for answers in answer_columns
        if isinstance(answers.question, InTheHeading)
    }
    for student in students:
        name, row = student.person.name, student.row
        paper = key.paper(name) if key else None
        questions: dict[AnswerColumn, DealtQuestion | None] = {}
        for answers in answer_columns:
            match answers.question:
                case InTheHeading():
                    questions[answers] = in_headings[answers]
                case InAnotherColumn(column):
                    questions[answers] = _question_in_cell(table, row, column, row.cells[column])
                case InTheKey() if paper is not None:
                    questions[answers] = paper.get(answers.label)
        if not questions:
            table.report(row, "", f"The key has no paper for {quoted(name)}. Check the spelling.")
            continue
        shifted = _is_shifted(table, row, answer_columns)
        for answers, question in questions.items():
            label = answers.label or _label_by_cards(question, answers.column + 1)
            yield _response(table, student, answers, label, None if shifted else question)


def _is_shifted(table: HeadedGrid, row: Row, answer_columns: Sequence[AnswerColumn]) -> bool:
    """Report answers that start a column late, and so spill into a column with no heading."""
    first, beyond = answer_columns[0].column, answer_columns[-1].column + 1
    spill = row.cell(beyond)
    if row.cells[first] or table.header.cell(beyond) or not (spill and is_number(spill)):
        return False
    message = (
        f"This is blank, but the column after the answers has {quoted(spill)} and no "
        "heading. Were they typed one column to the right? The row is not marked."
    )
    table.report(row, table.headings[first], message)
    return True


def _label_by_cards(question: DealtQuestion | None, place: int) -> str:
    """Make a label for a question that has no number."""
    return question.description if question else f"unreadable ({place})"


def _response(
    table: HeadedGrid,
    student: StudentRow,
    answers: AnswerColumn,
    label: str,
    question: DealtQuestion | None,
) -> Response:
    """Read the answer in one cell."""
    (name, ids), row, submitted = student
    heading, text = table.headings[answers.column], row.cells[answers.column]
    is_blank = text in ("", answers.no_answer)
    answer = None
    if not is_blank:
        with _reporting(table, row), _blaming(heading):
            answer = _answer_in(text, question)
    return Response(
        row.number, heading, name, label, question, answer, is_blank, submitted=submitted, ids=ids
    )


# A cell that cannot be read.


class _CellError(CribbageError):
    """An error that knows the heading of the column at fault."""

    def __init__(self, heading: str, message: str) -> None:
        super().__init__(message)
        self.heading = heading


@contextmanager
def _blaming(heading: str) -> Iterator[None]:
    """Blame any error about input on the column that has this heading."""
    try:
        yield
    except CribbageError as error:
        raise _CellError(heading, str(error)) from error


@contextmanager
def _reporting(table: HeadedGrid, row: Row) -> Iterator[None]:
    """Turn an unreadable cell into one of the table's problems, and carry on."""
    try:
        yield
    except _CellError as error:
        table.report(row, error.heading, str(error))


# A question in columns.

_HAND_OR_CRIB = {"": "", "hand": "hand", "h": "hand"} | dict.fromkeys(
    ("crib", "c", "box", "kitty"), "crib"
)
_MODES = _HAND_OR_CRIB | {str(topic): str(topic) for topic in TASK_TOPICS}
_YES_OR_NO = (
    _HAND_OR_CRIB
    | dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "1,0", "x", "✓"), "crib")
    | dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "0,0"), "hand")
)
_JUST_CRIB = re.compile(rf"(?:(?:in|as|the|a|my|dealer'?s) )*{CRIB}(?: hand)?\W*")


def _question_in_row(table: HeadedGrid, row: Row) -> DealtQuestion:
    in_four_columns = all(role in table.roles for role in CARD_COLUMNS)
    roles = CARD_COLUMNS if in_four_columns else ("hand",)
    hand_cells = [(table.heading(role), table.cell(row, role)) for role in roles]
    starter_heading, starter = table.heading("starter"), table.cell(row, "starter")
    mode = _mode_in_row(table, row) or "hand"
    try:
        return from_columns(Columns(" ".join(text for _, text in hand_cells), starter, mode))
    except CribbageError as error:
        # Only now is it worth reading the cells one at a time, to find the column at fault.
        held = 0
        if mode not in TASK_TOPICS:
            for heading, text in hand_cells:
                with _blaming(heading):
                    held += len([parse_card(text)] if in_four_columns else split_starter(text)[0])
        if starter or (starter_heading and held == 4):
            with _blaming(starter_heading):
                parse_card(starter, "one card as the starter")
        raise _CellError(table.heading(roles[0]), str(error)) from error


def _mode_in_row(table: HeadedGrid, row: Row) -> str:
    """Give "hand", "crib" or another topic, as answers.csv has it, or "" if the row has no mode."""
    if not table.has_a_mode:
        for column in table.spare_columns:
            if _JUST_CRIB.fullmatch(row.cells[column].casefold()):
                raise _CellError(table.headings[column], f"This says crib. {NAME_THE_MODE}")
    modes = set()
    for role, meanings, wanted in (
        ("mode", _MODES, "hand or crib"),
        ("is_crib", _YES_OR_NO, "yes or no"),
    ):
        text = table.cell(row, role)
        if text.casefold() not in meanings:
            raise _CellError(table.heading(role), f"{quoted(text)} should be {wanted}.")
        modes.add(meanings[text.casefold()])
    modes.discard("")
    if len(modes) > 1:
        raise _CellError(table.heading("is_crib"), "This disagrees with the mode column.")
    return modes.pop() if modes else ""


# A question in words.

_MAX_WORDS = 60
_CRIB_AS_THE_GAME = (
    r"crib(?= (?:quiz|test|homework|practice|worksheet|exam|lesson|class|club|week|game|revision))"
)


def _question_in_cell(table: HeadedGrid, row: Row, column: int, text: str) -> HandQuestion | None:
    """Read a question in words. If it is unreadable, report its cell and give None."""
    with _reporting(table, row), _blaming(table.headings[column]):
        return _question_in_words(text)
    return None


@lru_cache(maxsize=1024)
def _question_in_words(text: str) -> HandQuestion:
    """Read a question such as "Q2 (crib): what does A♥ 2♥ 6♥ 9♥ | K♣ score?"."""
    if re.search(r"\w\? ", text) and len(re.findall(r"\b(?:10|[2-9AJQK])\?", text)) > 2:
        raise CribbageError(
            "Its suits have turned into question marks. Save the original as CSV UTF-8."
        )
    label = LABEL.match(text)
    as_hand, wording = _cards_among(text[label.end() if label else 0 :])
    as_crib = explain(as_hand.hand, as_hand.starter, crib=True)
    is_crib = _says_crib(wording.casefold())
    if is_crib is None and as_crib.total != as_hand.total:
        raise CribbageError("Is this a hand or a crib? Put (hand) or (crib) in it.")
    return HandQuestion(as_crib if is_crib else as_hand)


def _cards_among(text: str) -> tuple[Explanation, str]:
    """Count the longest stretch of words that is a hand and starter. Give the other words too."""
    words = re.findall(r"[^\s:?()]+|[:?()]", text)[-_MAX_WORDS:]
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            around = " ".join([*words[:start], "…", *words[end:]])
            if not CARD.search(around):
                with suppress(CribbageError):
                    return explain(" ".join(words[start:end])), around
    # No stretch is a hand. Reading the likeliest one raises the error that says why.
    likeliest = re.sub(rf"(?i){CRIB}|\bhand\b", "", text.rpartition(":")[2])
    explain(likeliest.rstrip("? "))
    raise CribbageError("It has more cards than one hand and its starter.")


def _says_crib(wording: str) -> bool | None:
    """Whether the words round the cards make them a crib. Give None if they could mean either."""
    if in_brackets := re.search(rf"[(\[] ?(?:(hand)|{CRIB}) ?[)\]]", wording):
        return not in_brackets[1]
    wording = re.sub(ANSWER_BOX, "", wording)
    wording, names_the_game = re.subn(_CRIB_AS_THE_GAME, "", wording)
    has_crib, has_hand = re.search(CRIB, wording), re.search(r"\bhand\b", wording)
    if not has_crib:
        return None if names_the_game and not has_hand else False
    is_denied = re.search(r"\b(not|non|or)\b|n['’]t\b", wording)
    is_plain = re.search(
        rf"{CRIB} hand(?! \d)|\b(as|in|is|for) (\S+ ){{0,2}}{CRIB}|{CRIB}\W*…", wording
    )
    return None if is_denied or (has_hand and not is_plain) else True


# An answer.

_DATE_IN_WORDS = re.compile(r"(?i)\d+[-. ][a-z]{3}\.?|[a-z]{3}[-. ]\d+")
_DATE_IN_DIGITS = re.compile(r"\d\d?([-/.])\d\d?\1\d{2,4}( \d+:.*)?|\d{4}-\d\d-\d\d( \d+:.*)?")


def _answer_in(text: str, question: DealtQuestion | None) -> Number:
    """Read an answer. With no question it cannot be marked, but a repeat can still conflict."""
    if _is_a_date(text):
        raise CribbageError(
            "The spreadsheet has made this a date. Type it as a decimal, or with ' before it."
        )
    return question.read(text) if question else min(readings(text))


def _is_a_date(text: str) -> bool:
    """Whether a cell holds a date in any language: "15-Okt" is a date, though "4 pts" is not."""
    in_words = _DATE_IN_WORDS.fullmatch(text) and not is_number(text)
    return text == A_DATE or bool(in_words or _DATE_IN_DIGITS.fullmatch(text))
