"""Step five, marks: what each answer earned, and the sums by student and by piece of work.

The file has what a report is made of, then the sorting of answers into worksheets, then the
marking of one student's paper, and last what the class as a whole found hardest.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, count
from math import inf
from typing import Any, NamedTuple, Self, TypeAlias

from cribedu.display.words import listed, quoted
from cribedu.kit.marking.answers import AnswerSet, Response
from cribedu.kit.marking.columns import clashing_id, latest
from cribedu.kit.marking.files import Problem
from cribedu.kit.marking.papers import link_title
from cribedu.kit.names import Register
from cribedu.kit.numbers import Number
from cribedu.kit.questions.mistakes import KnownMistake
from cribedu.kit.questions.question import LIKE_A_PERCENTAGE, Columns, DealtQuestion
from cribedu.notation import CribbageError, Keyword

# What a report is made of.


class Outcome(Keyword):
    """What became of one answer when it was marked."""

    RIGHT = "right"
    WRONG = "wrong"
    TOO_FEW_DIGITS = "too-few-digits"
    UNREADABLE = "unreadable"
    UNANSWERED = "unanswered"
    NOT_MARKED = "not-marked"
    """The question is unreadable, its answers conflict, or the answer is code."""
    PASSED_UNSEEN = "passed-unseen"
    """Code that passed on the learner's own device. It is never run here, so it earns nothing."""


class Work(Keyword):
    """The kinds of work that have a section in a report."""

    WORKSHEET = "worksheet"
    LESSONS = "lessons"
    PRACTICE = "practice"


def _for_json(value: object) -> object:
    return float(value) if isinstance(value, Fraction) else value


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    """One student's answer to one question, with its mark and any mistakes that explain it."""

    question: str
    """The question's label, which is unique among one student's answers."""
    outcome: Outcome
    answer: Number | str | None = None
    """None if the answer was blank or could not be marked. An exercise's answer is text."""
    right: Number | str | None = None
    mistakes: tuple[KnownMistake, ...] = ()
    group: str = ""
    """The answer's column in the grid, such as its lesson's, if that is not its label."""
    nearly: str = ""
    """What is amiss, if the answer is right but for its digits or its scale."""

    @classmethod
    def of(cls, label: str, question: DealtQuestion, answer: Number) -> Self:
        """Mark an answer that could be read."""
        if answer == question.right:
            return cls(label, Outcome.RIGHT, answer, question.right)
        mistakes = question.judge(answer).mistakes
        nearly = "" if mistakes else question.nearly(answer)
        outcome = Outcome.WRONG if nearly in ("", LIKE_A_PERCENTAGE) else Outcome.TOO_FEW_DIGITS
        return cls(label, outcome, answer, question.right, mistakes, nearly=nearly)

    def within(self, group: str) -> Self:
        """Put the answer in a lesson, a topic or a worksheet, and start its label with that."""
        return replace(self, question=f"{group}: {self.question}", group=group)

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": _for_json(self.answer),
            "right": _for_json(self.right),
            "mistakes": list(self.mistakes),
            "correct": self.correct,
            "outcome": self.outcome,
        }

    @property
    def correct(self) -> bool:
        return self.outcome is Outcome.RIGHT


@dataclass(frozen=True, slots=True, repr=False)
class StudentMarks:
    """One student's marked answers, and their sums."""

    name: str
    answers: tuple[MarkedAnswer, ...]

    @property
    def correct(self) -> int:
        return sum(marked.correct for marked in self.answers)

    @property
    def answered(self) -> int:
        return sum(marked.answer is not None for marked in self.answers)

    @property
    def questions(self) -> int:
        return len(self.answers)

    @property
    def took_part(self) -> bool:
        """Whether the student wrote anything, even if none of it could be marked."""
        return any(marked.outcome is not Outcome.UNANSWERED for marked in self.answers)

    def by_column(self) -> dict[str, list[MarkedAnswer]]:
        cells = defaultdict(list)
        for marked in self.answers:
            cells[marked.group or marked.question].append(marked)
        return dict(cells)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "correct": self.correct,
            "answered": self.answered,
            "questions": self.questions,
            "answers": [marked.to_dict() for marked in self.answers],
        }

    def __repr__(self) -> str:
        return f"<StudentMarks: {self.name}, {self.correct} of {self.questions}>"


class Column(NamedTuple):
    """A column of a section's grid: one question, one lesson or one topic."""

    heading: str
    """The short name, for the grid."""
    title: str
    """The full name, for a spreadsheet."""
    is_complete: bool = True
    """False if the column holds just the exercises that were tried, and more may have been set."""

    def out_of(self, questions: int) -> str:
        return f"of {questions}" if self.is_complete else f"of at least {questions}"


@dataclass(frozen=True, slots=True, repr=False)
class Section:
    """The marks for one piece of work: a worksheet, the lessons, or practice."""

    kind: Work
    title: str
    columns: tuple[Column, ...]
    students: tuple[StudentMarks, ...]
    missing: tuple[str, ...]
    link: str = ""
    label: str = ""
    """A prefix for the questions' labels, if they must be told from another worksheet's."""
    code: str = ""
    """A few characters that stand for a worksheet's questions, whatever its file is called."""

    @property
    def took_part(self) -> int:
        """How many students wrote anything."""
        return sum(student.took_part for student in self.students)

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "title": self.title,
            "link": self.link,
            "label": self.label,
            "students": [student.to_dict() for student in self.students],
            "missing": list(self.missing),
        }

    def __repr__(self) -> str:
        return f"<Section: {self.title}>"


def in_class_order(sections: Iterable[Section], class_list: Sequence[str]) -> tuple[Section, ...]:
    """Sort each section's students as the class list has them, with any others at the end."""
    places = {name: place for place, name in enumerate(class_list)}

    def place(student: StudentMarks) -> int:
        return places.get(student.name, len(places))

    return tuple(
        replace(section, students=tuple(sorted(section.students, key=place)))
        for section in sections
    )


def missing_from(
    students: Iterable[StudentMarks], expected: Iterable[str], in_a_file: Iterable[str]
) -> tuple[str, ...]:
    """Name everyone who wrote nothing, of those who are expected or are named in a file.

    A file may spell an expected name in its own way.
    """
    register = Register(expected)

    def as_expected(name: str) -> str:
        return register.find(name) or name

    present = {as_expected(student.name) for student in students if student.took_part}
    names = dict.fromkeys([*register.names, *map(as_expected, in_a_file)])
    return tuple(name for name in names if name not in present)


def unused_title(title: str, taken: Container[str]) -> str:
    """Number a title if it is taken, as when two files or worksheets are called the same."""
    numbered = (f"{title}, no. {number}" for number in count(2))
    return next(candidate for candidate in chain([title], numbered) if candidate not in taken)


# Sorting tables and hand-ins into the worksheets that they answer.

_Paper: TypeAlias = frozenset[tuple[str, Columns]]
"""One student's questions, with their labels."""
_CODE_LENGTH = 6


@dataclass
class _AnsweredSheet:
    """All of the answers to one worksheet. If any set of them has a link, that set is first."""

    answer_sets: list[AnswerSet] = field(default_factory=list)
    papers: dict[str, _Paper] = field(default_factory=dict)

    def agrees_with(self, papers: dict[str, _Paper]) -> bool:
        """Whether most students have the same papers here. A mistyped name is dealt another."""
        same = Counter(self.papers[name] == papers[name] for name in papers if name in self.papers)
        return same[True] >= same[False]

    @property
    def link(self) -> str:
        return self.answer_sets[0].link

    @property
    def title(self) -> str:
        if self.link:
            return link_title(self.link)
        first, *others = (answers.name for answers in self.answer_sets)
        return f"{first} and {len(others)} more" if len(others) > 1 else listed([first, *others])

    @property
    def code(self) -> str:
        """Sum up the questions, whatever the order of the rows and whoever has answered so far.

        The code comes from the paper that most students have. If each student has their own, it
        comes from the paper of the first name in the alphabet.
        """
        papers = Counter(self.papers[name] for name in sorted(self.papers))
        usual = max(papers, key=papers.__getitem__, default=())
        return hashlib.sha256(json.dumps(sorted(usual)).encode()).hexdigest()[:_CODE_LENGTH]


def worksheet_sections(
    links: Sequence[AnswerSet],
    tables: Sequence[AnswerSet],
    class_list: Sequence[str],
    everyone: Sequence[str],
    problems: list[Problem],
) -> list[Section]:
    """Mark every worksheet, giving a section for each. Repeated answers are added to `problems`.

    With no class list, a table's key says whom it was set for, and a link was set for everyone.
    """
    sections: dict[str, Section] = {}
    linked_first = sorted([*links, *tables], key=lambda answers: not answers.link)
    for sheet in _by_worksheet(linked_first):
        set_for = [name for answers in sheet.answer_sets for name in answers.set_for]
        expected = class_list or set_for or (everyone if sheet.link else ())
        title = unused_title(sheet.title, sections)
        sections[title] = _section(sheet, title, expected, problems)
    return _labelled(list(sections.values()))


def _by_worksheet(answer_sets: Iterable[AnswerSet]) -> list[_AnsweredSheet]:
    """Group answers by their link. A table with no link joins a group that has the same papers."""
    sheets: list[_AnsweredSheet] = []
    sheet_of: dict[_Paper, _AnsweredSheet] = {}
    for answers in answer_sets:
        papers = _papers_in(answers)
        if answers.link:
            sheet = next((sheet for sheet in sheets if sheet.link == answers.link), None)
        else:
            alike = (sheet_of[paper] for paper in papers.values() if paper in sheet_of)
            sheet = next((sheet for sheet in alike if sheet.agrees_with(papers)), None)
        if sheet is None:
            sheets.append(sheet := _AnsweredSheet())
        sheet.answer_sets.append(answers)
        sheet.papers |= papers
        sheet_of |= dict.fromkeys(papers.values(), sheet)
    return sheets


def _papers_in(answers: AnswerSet) -> dict[str, _Paper]:
    asked = defaultdict(list)
    for response in answers.responses:
        if response.question:
            asked[response.student].append((response.label, response.question.columns))
    return {name: frozenset(questions) for name, questions in asked.items()}


def _section(
    sheet: _AnsweredSheet, title: str, expected: Iterable[str], problems: list[Problem]
) -> Section:
    by_student = defaultdict(list)
    for answers in sheet.answer_sets:
        for response in answers.responses:
            by_student[response.student].append(response)
    students = _lined_up(
        [StudentMarks(name, _marked_paper(paper, problems)) for name, paper in by_student.items()]
    )
    absent = [name for answers in sheet.answer_sets for name in answers.absent]
    missing = missing_from(students, expected, [*by_student, *absent])
    columns = tuple(_columns(students))
    return Section(Work.WORKSHEET, title, columns, students, missing, sheet.link, code=sheet.code)


def _lined_up(students: list[StudentMarks]) -> tuple[StudentMarks, ...]:
    """Put answers in columns by their place in the paper, if few students share a label.

    A column for each label would make the grid grow as the square of the class.
    """
    labels = {marked.question for student in students for marked in student.answers}
    longest_paper = max((student.questions for student in students), default=0)
    if len(labels) <= 2 * longest_paper:
        return tuple(students)

    def by_place(answers: Sequence[MarkedAnswer]) -> tuple[MarkedAnswer, ...]:
        return tuple(replace(marked, group=f"#{n}") for n, marked in enumerate(answers, 1))

    return tuple(StudentMarks(student.name, by_place(student.answers)) for student in students)


def _columns(students: Iterable[StudentMarks]) -> Iterator[Column]:
    headings = list(dict.fromkeys(chain.from_iterable(map(StudentMarks.by_column, students))))
    if all(heading.isdecimal() for heading in headings):
        headings.sort(key=lambda heading: (len(heading), heading))
    for heading in headings:
        yield Column(heading, f"Q{heading}" if heading[:1].isdecimal() else heading)


def _labelled(sections: list[Section]) -> list[Section]:
    """Number the worksheets, if anyone did two of them or if there are two links."""
    names = [student.name for section in sections for student in section.students]
    links = sum(bool(section.link) for section in sections)
    if len(set(names)) == len(names) and links < 2:
        return sections
    return [replace(section, label=f"Worksheet {n}") for n, section in enumerate(sections, 1)]


# Marking one student's paper, however many times they gave its answers.

_Submission: TypeAlias = list[Response]
"""One row of a form, or all that a student has in any other file."""


def _marked_paper(
    responses: Iterable[Response], problems: list[Problem]
) -> tuple[MarkedAnswer, ...]:
    submissions = _submissions(responses)
    if len(submissions) > 1:
        firsts = [submission[0] for submission in submissions]
        submissions, reason = _submissions_that_count(submissions)
        places = listed(map(_place, firsts))
        message = f"{quoted(firsts[0].student)} has answers in {places}. {reason}"
        problems.append(Problem(firsts[-1].row, "", message))
    by_label = defaultdict(list)
    for response in chain.from_iterable(submissions):
        by_label[response.label].append(response)
    return tuple(_marked(_one_response(repeats, problems)) for repeats in by_label.values())


def _submissions(responses: Iterable[Response]) -> list[_Submission]:
    """Group a student's responses as they were sent. An empty submission replaces nothing."""
    by_place = defaultdict(list)
    for response in responses:
        by_place[response.source, response.row if response.submitted else 0].append(response)
    submissions = list(by_place.values())
    filled = [sent for sent in submissions if not all(response.blank for response in sent)]
    return filled or submissions[:1]


def _submissions_that_count(submissions: list[_Submission]) -> tuple[list[_Submission], str]:
    """Choose one submission if it is clear which counts, or else keep all. Give the reason too."""
    firsts = [submission[0] for submission in submissions]
    if heading := clashing_id(response.ids or {} for response in firsts):
        return submissions, f"They differ in {quoted(heading)}. If they are two people, rename one."
    contents = [[(r.label, r.question, r.answer) for r in sent] for sent in submissions]
    if all(content == contents[0] for content in contents):
        return submissions[:1], "They are the same, and are marked once."
    times = [response.submitted for response in firsts if response.submitted]
    if len(times) < len(firsts):
        return submissions, "No times show which is later, so they are taken together."
    try:
        last = submissions[times.index(latest(times))]
    except CribbageError as error:
        return submissions, f"{error} So they are taken together."
    return [last], f"The later attempt counts, which is that in {_place(last[0])}."


def _place(response: Response) -> str:
    """Say where a response is, as in "row 3 of quiz.csv"."""
    if not response.row:
        return "a hand-in"
    return f"row {response.row}" + (f" of {response.source}" if response.source else "")


def _one_response(responses: Sequence[Response], problems: list[Problem]) -> Response:
    """Merge a student's responses to one question. If they conflict, the question is dropped."""
    first, *repeats = responses
    answers = {response.answer for response in responses if response.answer is not None}
    conflict = len(answers) > 1 or any(repeat.question != first.question for repeat in repeats)
    outcome = (
        "They conflict, so the question is not marked. Delete the wrong one."
        if conflict
        else "It is marked once."
    )
    for repeat in repeats:
        # A repeat in another submission has already been reported, with the whole submission.
        in_one_submission = repeat.source == first.source and not repeat.submitted
        if conflict or in_one_submission:
            where = f"In {repeat.source}: " if repeat.source else ""
            message = (
                f"{where}{quoted(first.student)} has question {quoted(first.label)} "
                f"in {_place(first)} as well. {outcome}"
            )
            problems.append(Problem(repeat.row, repeat.column, message))
    return first._replace(
        question=None if conflict else first.question,
        answer=max(answers, default=None),
        blank=all(response.blank for response in responses),
    )


def _marked(response: Response) -> MarkedAnswer:
    label, question, answer = response.label, response.question, response.answer
    if question is None:
        return MarkedAnswer(label, Outcome.UNANSWERED if response.blank else Outcome.NOT_MARKED)
    if answer is None:
        outcome = Outcome.UNANSWERED if response.blank else Outcome.UNREADABLE
        return MarkedAnswer(label, outcome, None, question.right)
    return MarkedAnswer.of(label, question, answer)


# What a class found hardest, and the mistakes that would explain it.


class QuestionMarks(NamedTuple):
    """How many students answered one question, and how many were right."""

    question: str
    correct: int
    answered: int


class MistakeTally(NamedTuple):
    """How much of a class's work one mistake would explain."""

    mistake: KnownMistake
    answers: int
    """The wrong answers that this mistake would explain."""
    only: int
    """The wrong answers that only this mistake explains."""
    students: int


def hardest_first(students: Sequence[StudentMarks]) -> tuple[QuestionMarks, ...]:
    """Rank the questions by the share of their answers that were correct."""
    correct: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    for student in students:
        for marked in student.answers:
            correct[marked.question] += marked.correct
            answered[marked.question] += marked.answer is not None

    def share_correct(label: str) -> float:
        # A question that nobody answered says nothing of its difficulty, so it comes last.
        return correct[label] / answered[label] if answered[label] else inf

    ranked = sorted(answered, key=share_correct)
    return tuple(QuestionMarks(label, correct[label], answered[label]) for label in ranked)


def likeliest_first(students: Sequence[StudentMarks]) -> tuple[MistakeTally, ...]:
    """Rank the mistakes. A wrong answer that fits several is shared equally among them."""
    # For each mistake, how many wrong answers fit just it, how many fit two mistakes, and so on.
    rivals: dict[KnownMistake, Counter[int]] = defaultdict(Counter)
    names = defaultdict(set)
    for student in students:
        for marked in student.answers:
            for mistake in marked.mistakes:
                rivals[mistake][len(marked.mistakes)] += 1
                names[mistake].add(student.name)

    def weight(mistake: KnownMistake) -> Fraction | int:
        return sum(Fraction(answers, shares) for shares, answers in rivals[mistake].items())

    return tuple(
        MistakeTally(mistake, rivals[mistake].total(), rivals[mistake][1], len(names[mistake]))
        for mistake in sorted(rivals, key=lambda mistake: (-weight(mistake), mistake))
    )


def who_made(mistake: KnownMistake, students: Sequence[StudentMarks]) -> list[str]:
    return [
        student.name
        for student in students
        if any(mistake in marked.mistakes for marked in student.answers)
    ]
