"""A student's own paper, from a link. It is handed in unmarked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from markupsafe import Markup

from cribedu.display.files import File
from cribedu.display.html import aside, div, headline, joined, line, tag
from cribedu.display.words import listed, plural
from cribedu.kit.marking.papers import Worksheet, deal_paper
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.answers import AnswerBox, Gaps
from cribedu.kit.panels.controls import Host
from cribedu.kit.progress import format as form
from cribedu.kit.progress import log
from cribedu.kit.progress.copies import file_name, read_name
from cribedu.kit.progress.entries import LogEntry, PaperEntry, Working, standing_answers
from cribedu.kit.questions.question import DealtQuestion
from cribedu.notation import CribbageError

_MAX_ANSWER = 200
_ABOUT_THE_GAPS = "The diagram is for your working. Only the answer is marked."
_OFFER_TO_CLEAR = line(
    "On a shared computer, anyone who types your name will see your answers. "
    "Once you have the file, you can clear your answers."
) + ui.box("row", ui.button("Clear this paper", "clear"))


@dataclass(frozen=True)
class PaperPanel(Panel):
    """A student's paper for the worksheet that the page's address names."""

    declaration = Declaration(
        "Paper",
        only_in=Host.SITE,
        can_be_enlarged=False,
        answering_action="save",
        takes_the_address=True,
    )

    link: str
    name: str = ""
    questions: tuple[DealtQuestion, ...] = ()
    answers: tuple[str, ...] = ()
    in_the_gaps: tuple[Working, ...] = ()
    """For each question, what has been typed in its diagram."""
    news: str = ""
    handed_in: bool = False
    overtaken: bool = False
    """Whether another tab has just changed or cleared this paper."""

    @classmethod
    def start(cls, address: str = "") -> Self:
        return cls(address.partition("#")[2])

    def numbered(self) -> Iterator[tuple[int, DealtQuestion, str]]:
        """Return each question's number, the question, and the answer that is in its box."""
        return zip(range(1, len(self.answers) + 1), self.questions, self.answers, strict=True)

    def gaps(self, number: int) -> Gaps:
        return Gaps(self.questions[number - 1], f"q{number}", self.in_the_gaps[number - 1])

    def apply(self, event: Event) -> Self:
        match event.action:
            case "begin":
                return self._begun(read_name(event.fields["name"]))
            case "leave":
                return type(self)(self.link)
            case "save":  # A save left over from an earlier visit finds no paper begun.
                paper = self if self.name else self._begun(read_name(event.fields["student"]))
                return paper.with_box_left(event)
            case "hand-in" if self.name:
                return replace(self, news=self._handing_in(), handed_in=True)
            case "clear" if self.handed_in:
                if current := log.current():
                    current.remove({entry.id for entry in _entries(self.link, self.name)})
                return type(self)(self.link, news="That paper has been cleared from this browser.")
            case "hand-in" | "clear":
                return self
        raise unknown_action(event)

    def caught_up(self) -> Self:
        if not self.name:
            return self
        if not _saved_answers(self.link, self.name):
            return type(self)(self.link, overtaken=True)
        now = self._begun(self.name)
        same = (now.answers, now.in_the_gaps) == (self.answers, self.in_the_gaps)
        return self if same else replace(now, overtaken=True)

    def was_overtaken(self, before: Self) -> bool:
        """Only a change of student counts, since an answer concerns just its own question."""
        return self.name != before.name

    def _begun(self, name: str) -> Self:
        """Deal the paper for a name, with any answers that the log already has."""
        sheet = Worksheet.from_link(self.link)
        saved = _saved_answers(sheet.link, name)
        numbers, typed = range(1, sheet.hands + 1), _saved_gaps(sheet.link, name)
        answers = tuple(saved[n].answer if n in saved else "" for n in numbers)
        in_the_gaps = tuple(typed.get(n, {}) for n in numbers)
        return type(self)(sheet.link, name, tuple(deal_paper(sheet, name)), answers, in_the_gaps)

    def with_box_left(self, event: Event) -> Self:
        """Take the text of the box that was just left: an answer, or a gap in a diagram."""
        new = event.fields[event.value].strip()[:_MAX_ANSWER]
        answers = tuple(new if event.value == f"q{n}" else old for n, _, old in self.numbered())
        in_the_gaps = tuple(self.gaps(n).after(event) for n, _, _ in self.numbered())
        if (answers, in_the_gaps) == (self.answers, self.in_the_gaps):
            return self
        return type(self)(self.link, self.name, self.questions, answers, in_the_gaps)

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        """Log what has changed. Blanks are logged too, so that a hand-in has every question."""
        saved, typed = _saved_answers(self.link, self.name), _saved_gaps(self.link, self.name)
        entries = []
        for n, question, answer in self.numbered():
            entry = partial(PaperEntry, self.link, self.name, n, question.columns)
            if n not in saved or answer != saved[n].answer:
                entries.append(entry(answer, erased=n in saved and not answer))
            if (working := self.gaps(n).typed) != typed.get(n, {}):
                entries.append(entry("", working=working))
        return entries

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action != "hand-in" or not self.name:
            return ()
        records = map(form.Record.of, _saved_answers(self.link, self.name).values())
        return [File(self._file_name(), (form.header(self.name) + form.lines(records)).encode())]

    def _file_name(self) -> str:
        sheet = Worksheet.from_link(self.link)
        return file_name(self.name, f"worksheet {' '.join(sheet.topics[:3])} {sheet.seed}")

    def _handing_in(self) -> str:
        """Say what to do with the file, or refuse to hand in while an answer is unreadable."""
        unreadable = [n for n, question, text in self.numbered() if not _can_read(question, text)]
        if unreadable:
            raise CribbageError(f"Look again at how you wrote your answer to {listed(unreadable)}.")
        blanks = self.answers.count("")
        warning = f" It has {plural(blanks, 'blank answer')}." if blanks else ""
        return f"Send your teacher {self._file_name()}, from your downloads.{warning}"

    def draw(self) -> Markup:
        ending = (
            ui.alert(),
            ui.status(line(self.news), _OFFER_TO_CLEAR if self.handed_in else ""),
            ui.log_trouble(),
        )
        overtaken = ui.catching_up("This paper", self.overtaken)
        if not self.name:
            name = ui.field("Your name", "name", "begin", example="")
            ask = "Type your name as your teacher writes it. Each name gets its own questions."
            begin = ui.box("row", name, ui.main_button("Begin", "begin"))
            return ui.box("page", line(ask), overtaken, begin, ending)
        top = div(
            headline(self.name)
            + aside(f"Your answers are kept in this browser as you go. {ui.MAY_BE_CLEARED}")
            + tag("input", type="hidden", name="student", value=self.name)
        )
        questions = (_question(n, answer, self.gaps(n)) for n, _, answer in self.numbered())
        paper = tag("div", questions, data_home="", data_key=self.name)
        finish = ui.box(
            "row", ui.main_button("Hand in", "hand-in"), ui.quiet_button("This is not me", "leave")
        )
        return ui.box("page", top, overtaken, paper, finish, ending)

    def picture(self) -> Markup:
        return line("Your questions will be here.")


def _entries(link: str, name: str) -> list[PaperEntry]:
    return [e for e in log.entries(PaperEntry, link) if e.student.casefold() == name.casefold()]


def _saved_answers(link: str, name: str) -> dict[int, PaperEntry]:
    """Return the answer that stands in the log for each question, by the question's number."""
    return {entry.number: entry for entry in standing_answers(_entries(link, name)).values()}


def _saved_gaps(link: str, name: str) -> dict[int, Working]:
    return {e.number: e.working for e in _entries(link, name) if e.working is not None}


def _can_read(question: DealtQuestion, answer: str) -> bool:
    """Whether an answer is blank or is written in a way that can be marked."""
    try:
        question.read(answer or "0")
    except CribbageError:
        return False
    return True


def _question(number: int, answer: str, gaps: Gaps) -> Markup:
    """Draw a question. A paper is handed in unmarked, so remarks are only on a number's form."""
    question = gaps.question
    box = AnswerBox(f"Answer {number}", f"q{number}").queried(answer, question)
    example = None if question.whole else ""
    return joined(
        tag("h2", f"Question {number}"),
        question.picture(),
        line(question.prompt),
        gaps.diagram("save", _ABOUT_THE_GAPS),
        aside(question.rule_on_digits) if question.rule_on_digits else "",
        ui.box(
            "row", ui.field(box.label, box.name, "save", example=example, value=answer, keep=True)
        ),
        box.remark(),
        gaps.remarks(judging=False),
    )
