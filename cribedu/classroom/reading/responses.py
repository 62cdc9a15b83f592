"""What a table or a hand-in gives to be marked: answers, and the questions behind them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cribedu.classroom.reading.ids import Ids
from cribedu.classroom.reading.times import Submitted
from cribedu.kit.names import Register
from cribedu.kit.numbers import Number
from cribedu.questions.question import DealtQuestion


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
