"""A student's own paper, from a link. It is handed in unmarked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.classroom.papers import Worksheet, deal_paper
from cribedu.display.html import BLUE, NOTHING, aside, callout, headline, joined, line, tag, verdict
from cribedu.errors import CribbageError
from cribedu.files import File
from cribedu.notation.words import listed, plural
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.panels.progress import file_name, read_name
from cribedu.progress import format as form
from cribedu.progress import log
from cribedu.progress.entries import LogEntry, PaperEntry, standing_answers
from cribedu.questions.question import DealtQuestion


@dataclass(frozen=True)
class PaperPanel(Panel):
    link: str
    name: str = ""
    questions: tuple[DealtQuestion, ...] = ()
    answers: tuple[str, ...] = ()
    news: str = ""

    @classmethod
    def start(cls, address: str = "") -> Self:
        return cls(address.partition("#")[2])

    def numbered(self) -> Iterator[tuple[int, DealtQuestion, str]]:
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
        sheet = Worksheet.from_link(self.link)
        saved = _saved(sheet.link, name)
        answers = (saved[n].answer if n in saved else "" for n in range(1, sheet.hands + 1))
        return type(self)(sheet.link, name, tuple(deal_paper(sheet, name)), tuple(answers))

    def _with(self, fields: Mapping[str, str]) -> Self:
        answers = (fields.get(f"q{n}", old).strip()[:200] for n, old in enumerate(self.answers, 1))
        return replace(self, answers=tuple(answers), news="")

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        """Blanks too, so that a hand-in has every question."""
        saved = _saved(self.link, self.name)
        return [
            PaperEntry(
                self.link,
                self.name,
                number,
                question.columns,
                answer,
                erased=number in saved and not answer,
            )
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


def _saved(link: str, name: str) -> dict[int, PaperEntry]:
    mine = (link, name.casefold())
    own = (e for e in log.entries(PaperEntry) if (e.link, e.student.casefold()) == mine)
    return {entry.number: entry for entry in standing_answers(own).values()}


def _handing_in(paper: PaperPanel) -> str:
    if unreadable := [n for n, question, answer in paper.numbered() if _fault(question, answer)]:
        raise CribbageError(f"Look again at how you wrote your answer to {listed(unreadable)}.")
    blank = f" It has {plural(n, 'blank answer')}." if (n := paper.answers.count("")) else ""
    return f"Send your teacher {file_name(paper.name)}, from your downloads.{blank}"


def _fault(question: DealtQuestion, answer: str) -> str:
    try:
        question.read(answer or "0")
    except CribbageError as error:
        return str(error)
    return ""


def _warning(question: DealtQuestion, answer: str) -> Markup:
    """Only about its form: a paper is handed in unmarked."""
    if fault := _fault(question, answer):
        return verdict(False, fault)
    doubt = question.doubt_about(question.read(answer)) if answer else ""
    return callout(line(doubt), BLUE) if doubt else NOTHING


def _question(number: int, question: DealtQuestion, answer: str) -> Markup:
    example = None if question.whole else ""
    box = ui.field(
        f"Answer {number}", f"q{number}", "save", example=example, value=answer, keep=True
    )
    return joined(
        tag("h2", f"Question {number}"),
        question.picture(),
        line(question.prompt),
        ui.box("row", box),
        ui.status(_warning(question, answer)),
    )
