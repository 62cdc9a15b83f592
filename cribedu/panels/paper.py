"""A student's own paper, from a link. It is handed in unmarked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display import counts, faces
from cribedu.display.html import aside, headline, joined, line, tag, verdict
from cribedu.errors import CribbageError
from cribedu.files import File
from cribedu.notation.words import listed, plural
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.panels.progress import file_name, read_name
from cribedu.practice import log
from cribedu.practice.log import entries as form
from cribedu.practice.log.entries import Entry
from cribedu.practice.papers import Sheet, deal_paper
from cribedu.practice.questions import Question, as_columns, read_answer
from cribedu.practice.tasks.task import Task


@dataclass(frozen=True)
class PaperPanel(Panel):
    link: str
    name: str = ""
    questions: tuple[Question, ...] = ()
    answers: tuple[str, ...] = ()
    news: str = ""

    @classmethod
    def start(cls, address: str = "") -> Self:
        return cls(address.partition("#")[2])

    def numbered(self) -> Iterator[tuple[int, Question, str]]:
        return zip(range(1, len(self.answers) + 1), self.questions, self.answers, strict=True)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "begin":
                return self._begun(read_name(event.fields["name"]))
            case "leave":
                return type(self)(self.link)
            case "save":
                return self._with(event.fields)
            case "hand-in":
                filled = self._with(event.fields)
                return replace(filled, news=_handing_in(filled))
        raise unknown(event)

    def _begun(self, name: str) -> Self:
        sheet = Sheet.from_link(self.link)
        saved = _saved(sheet.link, name)
        answers = (saved[n]["answer"] if n in saved else "" for n in range(1, sheet.hands + 1))
        return type(self)(sheet.link, name, tuple(deal_paper(sheet, name)), tuple(answers))

    def _with(self, fields: Mapping[str, str]) -> Self:
        answers = (fields.get(f"q{n}", old).strip()[:200] for n, old in enumerate(self.answers, 1))
        return replace(self, answers=tuple(answers), news="")

    def entries_since(self, before: Self) -> Sequence[Entry]:
        """Blanks too, so that a hand-in has every question."""
        saved = _saved(self.link, self.name)
        whose = {"kind": "paper", "sheet": self.link, "student": self.name}
        return [
            whose | {"question": number, **as_columns(question), "answer": answer}
            for number, question, answer in self.numbered()
            if number not in saved or (before.name and answer != before.answers[number - 1])
        ]

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action != "hand-in" or not self.name:
            return ()
        text = form.header(self.name) + form.lines(_saved(self.link, self.name).values())
        return [File(file_name(self.name), text.encode())]

    def draw(self) -> Markup:
        if not self.name:
            name = ui.field("Your name", "name", "begin", example="")
            ask = line(
                "Type your name as your teacher writes it. Each name gets its own questions."
            )
            return ui.box(
                "page", ask, ui.box("row", name, ui.main_button("Begin", "begin")), ui.alert()
            )
        paper = joined(_question(*each) for each in self.numbered())
        finish = ui.box(
            "row", ui.main_button("Hand in", "hand-in"), ui.button("This is not me", "leave")
        )
        top = headline(self.name) + aside("Your answers are kept in this browser as you go.")
        paper = tag("div", paper, data_home="", data_key=self.name)
        return ui.box("page", top, paper, finish, ui.alert(), ui.status(line(self.news)))

    def picture(self) -> Markup:
        return line("Your questions will be here.")


def _saved(link: str, name: str) -> dict[int, Entry]:
    entries = kept.entries("paper") if (kept := log.current()) else []
    mine = (link, name.casefold())
    return {e["question"]: e for e in entries if (e["sheet"], e["student"].casefold()) == mine}


def _handing_in(paper: PaperPanel) -> str:
    if unreadable := [n for n, question, answer in paper.numbered() if _fault(question, answer)]:
        raise CribbageError(f"Look again at how you wrote your answer to {listed(unreadable)}.")
    blank = f" It has {plural(n, 'blank answer')}." if (n := paper.answers.count("")) else ""
    return f"Send your teacher {file_name(paper.name)}, from your downloads.{blank}"


def _fault(question: Question, answer: str) -> str:
    try:
        read_answer(question, answer or "0")
    except CribbageError as error:
        return str(error)
    return ""


def _question(number: int, question: Question, answer: str) -> Markup:
    if isinstance(question, Task):
        asked = counts.task(question)
    else:
        cards = faces.show(question.hand, question.starter, question.crib)
        asked = cards + line(f"What does this {question.mode} score?")
    example = "" if isinstance(question, Task) else None
    box = ui.field(
        f"Answer {number}", f"q{number}", "save", example=example, value=answer, keep=True
    )
    fault = _fault(question, answer)
    warning = ui.status(fault and verdict(False, fault))
    return tag("h2", f"Question {number}") + asked + ui.box("row", box) + warning
