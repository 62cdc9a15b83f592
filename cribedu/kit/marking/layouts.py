"""Steps three and four, layout and answers: how a table is arranged, and what was answered."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from cribedu.cards import Card, parse_card, split_starter
from cribedu.display.files import File, PathLike, to_path
from cribedu.display.words import listed, quoted
from cribedu.explanation import Explanation, explain
from cribedu.kit.marking import columns
from cribedu.kit.marking.class_list import Person, Roster
from cribedu.kit.marking.columns import (
    CARD_COLUMNS,
    LABEL,
    CellError,
    HeadedGrid,
    Ids,
    Names,
    Problem,
    Submitted,
    blame,
    find_columns,
    has_cards,
    id_columns,
    ids_in,
    mentions_cards,
    require_header,
    times_in,
)
from cribedu.kit.marking.files import A_DATE, Fix, Fixable, Grid, ReadOptions, Row, load
from cribedu.kit.marking.marks import TOTALS
from cribedu.kit.marking.rows import Source, one_source
from cribedu.kit.marking.spreadsheets import unguarded
from cribedu.kit.names import Register
from cribedu.kit.numbers import Number, is_number, readings
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.question import Columns, DealtQuestion
from cribedu.kit.questions.task_codes import TASK_TOPICS, from_columns
from cribedu.notation import CribbageError

# What a table or a hand-in gives to be marked: answers, and the questions behind them.


class Response(NamedTuple):
    row: int
    """0 in a hand-in."""
    column: str
    student: str
    label: str
    question: DealtQuestion | None
    """None if it could not be read."""
    answer: Number | None
    """None if it is blank, or could not be read."""
    blank: bool
    source: str = ""
    """The file's name, if it is one of several."""
    submitted: Submitted | None = None
    ids: Ids | None = None
    """Those in its row."""


class Key:
    """Each student's questions, by their labels. One paper alone serves everyone."""

    def __init__(self, responses: Iterable[Response], link: str = "") -> None:
        self.link = link
        """The link that sets the same papers, if the key says what it is."""
        self.papers: dict[str, dict[str, DealtQuestion | None]] = {}
        for each in responses:
            self.papers.setdefault(each.student, {})[each.label] = each.question
        self.shared = list(self.papers) == ["Student 1"]
        self._register = Register(self.papers)

    def paper(self, name: str) -> Mapping[str, DealtQuestion | None] | None:
        return self.papers.get("Student 1" if self.shared else self._register.find(name) or "")


class AnswerSet(NamedTuple):
    """The answers in one table, or all that were handed in for one link."""

    name: str
    """The file's, or the link's title."""
    responses: list[Response]
    link: str = ""
    """The link that sets these papers, if that is known."""
    set_for: tuple[str, ...] = ()
    """Those in its key, if it has one."""
    absent: tuple[str, ...] = ()
    """Those whom it lists as having made no attempt."""


# The third step: what a cell or a heading says, by the package's own card and number readers.

_MODES = {"": "", "hand": "hand", "h": "hand"} | dict.fromkeys(
    ("crib", "c", "box", "kitty"), "crib"
)
_YES_OR_NO = (
    _MODES
    | dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "1,0", "x", "✓"), "crib")
    | dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "0,0"), "hand")
)
_NAME_THE_MODE = "If it tells hands from cribs, call the column 'mode' or 'is_crib'."
_CRIB = r"(?<![a-z])(?:cribs?|box|kitty)(?![a-z])"
_JUST_CRIB = re.compile(rf"(?:(?:in|as|the|a|my|dealer'?s) )*{_CRIB}(?: hand)?\W*")
_ANSWER_BOX = (
    r"(?:type|write|enter|put|answer)\b[^:]*?\bbox|(?:text|tick) ?box|box (?:below|provided)"
)
_THE_GAME = (
    r"crib(?= (?:quiz|test|homework|practice|worksheet|exam|lesson|class|club|week|game|revision))"
)
_CARD = re.compile(r"(?<![A-Za-z])(?:(?:10|[2-9])[CDHScdhs?]|[AJQKT][CDHS?])(?![A-Za-z])|[♠-♧]")
_DATE_IN_WORDS = re.compile(r"(?i)\d+[-. ][a-z]{3}\.?|[a-z]{3}[-. ]\d+")
_DATE_IN_DIGITS = re.compile(r"\d\d?([-/.])\d\d?\1\d{2,4}( \d+:.*)?|\d{4}-\d\d-\d\d( \d+:.*)?")
_MAX_WORDS = 60


def question_in_row(table: HeadedGrid, row: Row) -> DealtQuestion:
    roles = CARD_COLUMNS if table.roles.issuperset(CARD_COLUMNS) else ("hand",)
    cells = {role: (table.heading(role), table.cell(row, role)) for role in (*roles, "starter")}
    starter_column, starter = cells.pop("starter")
    mode = mode_in_row(table, row) or "hand"
    try:
        return from_columns(Columns(" ".join(text for _, text in cells.values()), starter, mode))
    except CribbageError as error:
        # Only now is it worth reading the cells one at a time, to find the column at fault.
        held = 0
        for column, text in cells.values() if mode not in TASK_TOPICS else ():
            with blame(column):
                held += len(split_starter(text)[0] if len(cells) == 1 else [parse_card(text)])
        if starter or (starter_column and held == 4):
            with blame(starter_column):
                parse_card(starter, "one card as the starter")
        raise CellError(cells[roles[0]][0], str(error)) from error


def mode_in_row(table: HeadedGrid, row: Row) -> str:
    """A hand, a crib, one of the other topics, or nothing if the row does not say."""
    if table.roles.isdisjoint({"mode", "is_crib"}):
        for index in table.spare:
            if _JUST_CRIB.fullmatch(row.cells[index].casefold()):
                raise CellError(table.header.cells[index], f"This says crib. {_NAME_THE_MODE}")
    said = set()
    for role, meanings, wanted in (
        ("mode", _MODES | {str(topic): str(topic) for topic in TASK_TOPICS}, "hand or crib"),
        ("is_crib", _YES_OR_NO, "yes or no"),
    ):
        text = table.cell(row, role)
        if text.casefold() not in meanings:
            raise CellError(table.heading(role), f"{quoted(text)} should be {wanted}.")
        said.add(meanings[text.casefold()])
    if len(said - {""}) > 1:
        raise CellError(table.heading("is_crib"), "This disagrees with the mode column.")
    return max(said)


def refuse_doubtful_columns(table: HeadedGrid) -> None:
    """Ignoring one of these as an extra column would give wrong scores in silence."""
    if table.roles.isdisjoint({"mode", "is_crib"}):
        for index in table.spare:
            heading, rows = table.header.cells[index], table.grid.rows()
            below = (
                row.cells[index : index + 1] for row in rows if row.number > table.header.number
            )
            initials = {cell.casefold() for cells in below for cell in cells if cell} == {"c", "h"}
            if initials or re.search(
                rf"crib(?!bage)|{_CRIB}", re.sub(_ANSWER_BOX, "", heading.lower())
            ):
                raise CribbageError(f"What is the column {quoted(heading)}? {_NAME_THE_MODE}")
    if "card5" in table.roles:
        raise CribbageError(
            f"There is a column {quoted(table.heading('card5'))}, but a hand is four cards. "
            "If it is the starter, call it 'starter'."
        )


def asks_about_cards(text: str) -> bool:
    return mentions_cards(text) or ("|" in text and bool(_CARD.search(text)))


@lru_cache(maxsize=1024)
def question_in_words(text: str) -> HandQuestion:
    """Read such as "Q2 (crib): what does A♥ 2♥ 6♥ 9♥ | K♣ score?"."""
    if re.search(r"\w\? ", text) and len(re.findall(r"\b(?:10|[2-9AJQK])\?", text)) > 2:
        raise CribbageError(
            "Its suits have turned into question marks. Save the original as CSV UTF-8."
        )
    label = LABEL.match(text)
    count, wording = _cards_among(text[label.end() if label else 0 :])
    as_crib = explain(count.hand, count.starter, crib=True)
    crib = _says_crib(wording.casefold())
    if crib is None and as_crib.total != count.total:
        raise CribbageError("Is this a hand or a crib? Put (hand) or (crib) in it.")
    return HandQuestion(as_crib if crib else count)


def _cards_among(text: str) -> tuple[Explanation, str]:
    """The longest stretch of words that is a hand and starter, and the words around it."""
    words = re.findall(r"[^\s:?()]+|[:?()]", text)[-_MAX_WORDS:]
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            around = " ".join([*words[:start], "…", *words[end:]])
            if not _CARD.search(around):
                with suppress(CribbageError):
                    return explain(" ".join(words[start:end])), around
    explain(re.sub(rf"(?i){_CRIB}|\bhand\b", "", text.rpartition(":")[2]).rstrip("? "))
    raise CribbageError("It has more cards than one hand and its starter.")


def _says_crib(wording: str) -> bool | None:
    """None if it could be either."""
    if marked := re.search(rf"[(\[] ?(?:(hand)|{_CRIB}) ?[)\]]", wording):
        return not marked[1]
    wording = re.sub(_ANSWER_BOX, "", wording)
    wording, of_the_game = re.subn(_THE_GAME, "", wording)
    crib, hand = re.search(_CRIB, wording), re.search(r"\bhand\b", wording)
    if not crib:
        return None if of_the_game and not hand else False
    denied = re.search(r"\b(not|non|or)\b|n['’]t\b", wording)
    plainly = re.search(
        rf"{_CRIB} hand(?! \d)|\b(as|in|is|for) (\S+ ){{0,2}}{_CRIB}|{_CRIB}\W*…", wording
    )
    return None if denied or (hand and not plainly) else True


def label_of(text: str) -> str:
    """So that "Q1", "1" and "1.0" are one question."""
    number = re.fullmatch(r"(?:q|question)?\s*(\d{1,6})(?:[.,]0*)?", text, re.IGNORECASE)
    return str(int(number[1])) if number else unguarded(text)


def answer_in(text: str, question: DealtQuestion | None) -> Number | None:
    """With no question it cannot be marked, but it still shows that the cell was filled in."""
    if not text:
        return None
    if _is_a_date(text):
        raise CribbageError(
            "The spreadsheet has made this a date. Type it as a decimal, or with ' before it."
        )
    return question.read(text) if question else min(readings(text))


def _is_a_date(text: str) -> bool:
    """Months have other names in other languages, so "15-Okt" is one, though "4 pts" is not."""
    in_words = _DATE_IN_WORDS.fullmatch(text) and not is_number(text)
    return text == A_DATE or bool(in_words or _DATE_IN_DIGITS.fullmatch(text))


# The second step: which of a few layouts a grid has, and the answers that it then holds.

_NUMBERED = re.compile(r"(?:q|question|response|answer)?[ ._]*(\d{1,3})[.):]?", re.IGNORECASE)
_ROLES_OF_A_QUESTION = ["hand", *columns.CARD_COLUMNS, "starter", "mode", "is_crib"]
_CANVAS_ID = re.compile(r"^\d+: ")


class NeedsKey(Fixable):
    def __init__(self) -> None:
        cause = "The questions are only numbered, so their cards are not known."
        super().__init__(cause, Fix.GIVE_THE_KEY)


class Reader:
    """One table, with its layout and its names worked out."""

    def __init__(
        self, source: Source, options: ReadOptions, key: Key | None, roster: Roster
    ) -> None:
        self.table = table = require_header(
            source,
            lambda headings: _is_header(headings, options.name_column),
            "the columns 'student', 'hand', 'starter' and 'answer', or else 'name' and a column "
            "for each question, headed like 'Q1: 5C 5D 5H JS | 5S'.",
        )
        if tuple(table.header.cells[: len(TOTALS)]) == TOTALS:
            raise CribbageError("It holds marks that were saved, and not answers.")
        self.absent: list[str] = []
        self.link = ""
        """The link that sets the same papers, if they come from a key that says so."""
        self.key, self._name_column, self._roster = key, options.name_column, roster
        if options.column_is_optional and not columns.has_column(
            table.header.cells, options.name_column
        ):
            self._name_column = None
        self._has_a_row_for_each_answer = _is_long(table.header.cells)
        self.layout = next(layout for layout in _LAYOUTS if layout.fits(table.header.cells))
        self.responses = self._with_times_and_ids(list(self.layout.read(self)))
        if not (self.responses or self.absent or table.problems):
            raise CribbageError("The file has a header, but no answers under it.")

    def students(self) -> list[tuple[str, Row]]:
        """Called once the layout has taken its own columns."""
        self._names = Names(self.table, self._name_column)
        named, known = list(self._names.rows()), id_columns(self.table)
        people = [Person(name, ids_in(row, known)) for name, row in named]
        rows = [row for _, row in named]
        names = self._roster.told_apart(people, [self._answered_in(row) for row in rows])
        changed = {new for new, (old, _) in zip(names, people, strict=True) if new != old}
        if apart := sorted(changed - self._roster.students.keys()):
            self.table.notes.append(
                f"Rows with one name and different IDs are marked apart, as {listed(apart)}."
            )
        self.ids = [(name, person.ids) for name, person in zip(names, people, strict=True)]
        self._named_rows = list(zip(names, rows, strict=True))
        return self._named_rows

    def _answered_in(self, row: Row) -> tuple[str, ...]:
        """The cells that say which question a row answers. A whole attempt has no such cells."""
        if not self._has_a_row_for_each_answer:
            return ()
        roles = ["question"] if "question" in self.table.roles else _ROLES_OF_A_QUESTION
        return tuple(self.table.cell(row, role) for role in roles)

    def _with_times_and_ids(self, responses: list[Response]) -> list[Response]:
        """Only where a row is a whole attempt is its time that of the attempt."""
        rows = [row for _, row in self._named_rows]
        times = {} if self._has_a_row_for_each_answer else times_in(self.table, rows)
        ids = {row.number: own for row, (_, own) in zip(rows, self.ids, strict=True)}
        return [
            each._replace(submitted=times.get(each.row), ids=ids[each.row]) for each in responses
        ]

    def account(self) -> str:
        labels = list(dict.fromkeys(response.label for response in self.responses))
        left_out = ", ".join(map(quoted, self.table.left_out())) or "none"
        return (
            f"Read as {self.table.grid.how}, with its header in row {self.table.header.number}. "
            f"Layout: {self.layout.name}. Names: {self._names}. "
            f"Questions: {_some(labels)}. Columns left out: {left_out}."
        )

    def respond(
        self, row: Row, column: int, name: str, label: str, asked: DealtQuestion | None
    ) -> Response:
        heading, answer = self.table.header.cells[column], None
        # Moodle writes a dash for no answer.
        text = (
            ""
            if row.cells[column] == "-" and heading.startswith("Response ")
            else row.cells[column]
        )
        with self.table.reporting(row), blame(heading):
            answer = answer_in(text, asked)
        return Response(row.number, heading, name, label, asked, answer, blank=not text)

    def is_shifted(self, row: Row, first: int, last: int) -> bool:
        """Whether answers start a column late, and so spill into one that is not for them."""
        spill = row.cells[last + 1 : last + 2]
        heading = "".join(self.table.header.cells[last + 1 : last + 2])
        if row.cells[first] or heading or not spill or not is_number(spill[0]):
            return False
        message = (
            f"This is blank, but the column after the answers has {quoted(spill[0])} and no "
            "heading. Were they typed one column to the right? The row is not marked."
        )
        self.table.problems.append(Problem(row.number, self.table.header.cells[first], message))
        return True


def _some(labels: list[str]) -> str:
    return (
        ", ".join(labels[:12]) + (f" and {len(labels) - 12} more" if labels[12:] else "") or "none"
    )


def _describe(question: DealtQuestion | None, place: int) -> str:
    """The label of a question that has no number."""
    return question.description if question else f"unreadable ({place})"


def _is_long(headings: list[str]) -> bool:
    roles = set(columns.find_columns(headings))
    return columns.has_cards(roles) and "answer" in roles


def _row_for_each_answer(reader: Reader) -> Iterator[Response]:
    table, found = reader.table, []
    refuse_doubtful_columns(table)
    for role in table.roles - set(columns.NAME_ROLES):
        table.column(role)
    column = table.column("answer") or 0
    for student, row in reader.students():
        question, said = None, ""
        with table.reporting(row):
            question, said = question_in_row(table, row), mode_in_row(table, row)
        label = label_of(table.cell(row, "question")) or _describe(question, row.number)
        shifted = reader.is_shifted(row, column, column)
        response = reader.respond(row, column, student, label, question)
        found.append((response._replace(blank=False) if shifted else response, said, row))
    if not any(row.cells[column] for *_, row in found):
        _report_numbers_beside(table, column + 1, [row for *_, row in found])
    yield from _without_lost_merges(table, [(response, said) for response, said, _ in found])


def _report_numbers_beside(table: HeadedGrid, column: int, rows: list[Row]) -> None:
    heading = "".join(table.header.cells[column : column + 1])
    if heading and column in table.spare and any(is_number(row.cells[column]) for row in rows):
        message = "No answer is filled in, but this column has numbers. Are they the answers?"
        table.problems.append(Problem(table.header.number, heading, message))


def _without_lost_merges(
    table: HeadedGrid, found: list[tuple[Response, str]]
) -> Iterator[Response]:
    """Saved as text, a merged "crib" is in its first row alone, and the rest look like hands."""

    def cards(response: Response) -> tuple[str, frozenset[Card], str]:
        """The same for a hand and a crib."""
        if not (question := response.question):
            return response.label, frozenset(), ""
        return response.label, frozenset(question.cards), question.columns.starter

    cribs = {cards(response) for response, said in found if said == "crib"}
    for response, said in found:
        if cribs and not said and response.question and cards(response) in cribs:
            message = "This is blank, but the same question is a crib in another row. Fill it in."
            heading = table.heading("mode") or table.heading("is_crib")
            table.problems.append(Problem(response.row, heading, message))
            response = response._replace(question=None)
        yield response


def _asked_in(headings: list[str]) -> list[int]:
    asks = (n for n, text in enumerate(headings) if asks_about_cards(text))
    return [n for n in asks if not columns.MARKS_BESIDE.search(headings[n])]


def _column_for_each_question(reader: Reader) -> Iterator[Response]:
    table, questions = reader.table, {}
    is_canvas = "n correct" in table.header.cells  # It starts each heading with its own number.
    for index in _asked_in(table.header.cells):
        heading, question = table.header.cells[index], None
        text = _CANVAS_ID.sub("", heading) if is_canvas else heading
        with table.reporting(table.header), blame(heading):
            question = question_in_words(text)
        number = columns.LABEL.match(text)
        label = label_of(number[1] or number[2]) if number else _describe(question, index + 1)
        questions[index] = (label, question)
    table.used.update(questions)
    yield from _across(reader, lambda _name, _row: questions)


def _across(
    reader: Reader, asked: Callable[[str, Row], Mapping[int, tuple[str, DealtQuestion | None]]]
) -> Iterator[Response]:
    for student, row in reader.students():
        questions = asked(student, row)
        shifted = questions and reader.is_shifted(row, min(questions), max(questions))
        for index, (label, question) in questions.items():
            yield reader.respond(row, index, student, label, None if shifted else question)


def _moodle_pairs(headings: list[str]) -> dict[int, int]:
    """The column of each response, and that of its question's text."""
    return {
        index: headings.index(text)
        for index, heading in enumerate(headings)
        if heading.startswith("Response ") and (text := f"Question {heading[9:]}") in headings
    }


def _moodle(reader: Reader) -> Iterator[Response]:
    table, pairs = reader.table, _moodle_pairs(reader.table.header.cells)
    rows = [row.cells for row in table.grid.rows() if len(row.cells) > max(pairs.values())]
    pairs = {a: q for a, q in pairs.items() if any(asks_about_cards(row[q]) for row in rows)}
    table.used.update(pairs, pairs.values())

    def asked(name: str, row: Row) -> dict[int, tuple[str, DealtQuestion | None]]:
        if all(row.cells[column] in ("-", "") for pair in pairs.items() for column in pair):
            reader.absent.append(name)
            return {}
        questions: dict[int, tuple[str, DealtQuestion | None]] = {}
        for answer, text in pairs.items():
            question = None
            with table.reporting(row), blame(table.header.cells[text]):
                question = question_in_words(row.cells[text])
            questions[answer] = (label_of(table.header.cells[text]), question)
        return questions

    return _across(reader, asked)


def _numbered(headings: list[str]) -> dict[int, str]:
    return {
        n: str(int(m[1])) for n, text in enumerate(headings) if (m := _NUMBERED.fullmatch(text))
    }


def _gradebook(reader: Reader) -> Iterator[Response]:
    table, key = reader.table, reader.key
    if key is None:
        raise NeedsKey
    reader.link = key.link
    known = {label for paper in key.papers.values() for label in paper}
    labels = {n: label for n, label in _numbered(table.header.cells).items() if label in known}
    if strangers := set(_numbered(table.header.cells).values()) ^ known:
        which = listed(sorted(strangers, key=lambda label: label.zfill(4)))
        message = f"The key and this header do not have the same questions: see {which}."
        table.problems.append(Problem(table.header.number, "", message))
    table.used.update(labels)

    def asked(name: str, row: Row) -> dict[int, tuple[str, DealtQuestion | None]]:
        with table.reporting(row):
            if (paper := key.paper(name)) is None:
                raise CellError("", f"The key has no paper for {quoted(name)}. Check the spelling.")
            return {index: (label, paper.get(label)) for index, label in labels.items()}
        return {}

    return _across(reader, asked)


class Layout(NamedTuple):
    name: str
    fits: Callable[[list[str]], object]
    read: Callable[[Reader], Iterator[Response]]


_LAYOUTS = (
    Layout("a row for each answer", _is_long, _row_for_each_answer),
    Layout("a column for each question, headed by its cards", _asked_in, _column_for_each_question),
    Layout("Moodle's responses, each beside its question", _moodle_pairs, _moodle),
    Layout("a gradebook, marked against its key", _numbered, _gradebook),
)


def _is_header(headings: list[str], name_column: str | None) -> bool:
    """A row of answers has cards or numbers too, so a header must also have a heading we know."""
    chosen = columns.has_column(headings, name_column)
    known = chosen or any(map(columns.name_role_of, headings))
    labelled = any(columns.LABEL.match(headings[n]) for n in _asked_in(headings))
    is_form = "Timestamp" in headings or "Start time" in headings
    fits = any(layout.fits(headings) for layout in _LAYOUTS)
    numbered = sum(bool(columns.LABEL.fullmatch(text)) for text in headings) > 1
    return fits and bool(
        known or is_form or numbered or _is_long(headings) or (labelled and headings[1:])
    )


# The questions behind a gradebook's numbered columns.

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


# Read a table that has a hand in each row, and no answers.


def read_hands(file: PathLike, encoding: str | None) -> tuple[dict[int, Explanation], HeadedGrid]:
    table = require_header(
        one_source(load(file), ReadOptions(encoding)),
        lambda cells: has_cards(set(find_columns(cells))),
        "a column 'hand' (or 'card1' to 'card4'), and usually 'starter' and 'mode'.",
    )
    refuse_doubtful_columns(table)
    counts = {}
    for row in table.rows():
        with table.reporting(row):
            if not isinstance(question := question_in_row(table, row), HandQuestion):
                raise CellError(table.heading("mode"), "This question is not a hand to score.")
            counts[row.number] = question.count
    if not counts and not table.problems:
        raise CribbageError("The file has a header, but no hands under it.")
    return counts, table
