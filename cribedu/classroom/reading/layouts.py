"""The second step: which of a few layouts a grid has, and the answers that it then holds."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from cribedu.cards import Card
from cribedu.classroom._marks import TOTALS
from cribedu.classroom.reading import _columns as columns
from cribedu.classroom.reading import cells
from cribedu.classroom.reading.grid import Row
from cribedu.classroom.reading.headed import CellError, HeadedGrid, Problem, blame, require_header
from cribedu.classroom.reading.ids import id_columns, ids_in
from cribedu.classroom.reading.names import Names
from cribedu.classroom.reading.options import Fix, Fixable, ReadOptions
from cribedu.classroom.reading.responses import Key, Response
from cribedu.classroom.reading.roster import Person, Roster
from cribedu.classroom.reading.sources import Source
from cribedu.classroom.reading.times import times_in
from cribedu.display.words import listed, quoted
from cribedu.kit.numbers import is_number
from cribedu.notation import CribbageError
from cribedu.questions.question import DealtQuestion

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
            answer = cells.answer_in(text, asked)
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
    cells.refuse_doubtful_columns(table)
    for role in table.roles - set(columns.NAME_ROLES):
        table.column(role)
    column = table.column("answer") or 0
    for student, row in reader.students():
        question, said = None, ""
        with table.reporting(row):
            question, said = cells.question_in_row(table, row), cells.mode_in_row(table, row)
        label = cells.label_of(table.cell(row, "question")) or _describe(question, row.number)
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
    asks = (n for n, text in enumerate(headings) if cells.asks_about_cards(text))
    return [n for n in asks if not columns.MARKS_BESIDE.search(headings[n])]


def _column_for_each_question(reader: Reader) -> Iterator[Response]:
    table, questions = reader.table, {}
    is_canvas = "n correct" in table.header.cells  # It starts each heading with its own number.
    for index in _asked_in(table.header.cells):
        heading, question = table.header.cells[index], None
        text = _CANVAS_ID.sub("", heading) if is_canvas else heading
        with table.reporting(table.header), blame(heading):
            question = cells.question_in_words(text)
        number = columns.LABEL.match(text)
        label = cells.label_of(number[1] or number[2]) if number else _describe(question, index + 1)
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
    pairs = {a: q for a, q in pairs.items() if any(cells.asks_about_cards(row[q]) for row in rows)}
    table.used.update(pairs, pairs.values())

    def asked(name: str, row: Row) -> dict[int, tuple[str, DealtQuestion | None]]:
        if all(row.cells[column] in ("-", "") for pair in pairs.items() for column in pair):
            reader.absent.append(name)
            return {}
        questions: dict[int, tuple[str, DealtQuestion | None]] = {}
        for answer, text in pairs.items():
            question = None
            with table.reporting(row), blame(table.header.cells[text]):
                question = cells.question_in_words(row.cells[text])
            questions[answer] = (cells.label_of(table.header.cells[text]), question)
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
