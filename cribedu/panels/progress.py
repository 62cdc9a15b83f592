"""The contents, with what is done, and ways to hand it in, restore it and start again."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from markupsafe import Markup

from cribedu.display.html import aside, div, line, tag, verdict
from cribedu.drill.saved import replay
from cribedu.errors import CribbageError
from cribedu.files import File
from cribedu.lessons import Lesson
from cribedu.notation.words import plural, quoted
from cribedu.panels import Event, Panel, _mastery, unknown
from cribedu.panels import _controls as ui
from cribedu.progress import log
from cribedu.progress.entries import ExerciseEntry, LogEntry
from cribedu.progress.format import MAX_BYTES, SUFFIX

_MAX_NAME = 80


@dataclass(frozen=True)
class ProgressPanel(Panel):
    """The log is the state. This holds only what is being said about it."""

    lessons: tuple[Lesson, ...]
    on_site: bool
    news: str = ""
    asking: bool = False
    restarts: int = 0

    @classmethod
    def start(cls, lessons: Iterable[Sequence[Any]], on_site: bool = False) -> Self:
        return cls(tuple(Lesson(*lesson) for lesson in lessons), on_site)

    def apply(self, event: Event) -> Self:
        calm = replace(self, news="", asking=False)
        match event.action:
            case "hand-in":
                name = file_name(read_name(event.fields["name"]))
                return replace(calm, news=f"Look for {name} among your downloads.")
            case "restore":
                return replace(calm, news=" ".join(map(_restore, event.files)))
            case "ask" | "keep":
                return replace(calm, asking=event.action == "ask")
            case "clear" if self.asking:
                _current_log().clear()
                return replace(calm, news="You are starting again.", restarts=self.restarts + 1)
            case "clear":
                return self
        raise unknown(event)

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action != "hand-in":
            return ()
        name = read_name(event.fields["name"])
        return [File(file_name(name), _current_log().hand_in(name).encode())]

    def draw(self) -> Markup:
        tried = log.entries(ExerciseEntry)
        passed = {entry.name for entry in tried if entry.correct}
        practice = _mastery.table(replay(log.entries(LogEntry)).mastery)
        lead = self._next_up(passed, tried[-1].name if tried else "")
        record = div(self._heading("Your practice") + practice if practice else "")
        return ui.box("page", lead, self._contents(passed), record, self._keeping())

    def picture(self) -> Markup:
        return self._contents(None) if self.on_site else line("Your progress will be listed here.")

    def _heading(self, text: str) -> Markup:
        return tag("h2", text) if self.on_site else line(text, "font-weight:bold")

    def _link(self, lesson: Lesson, text: str, kind: str | None = None) -> Markup:
        if self.on_site:
            return tag("a", text, href=f"{lesson.name}.html", kind=kind)
        return tag("b", text)

    def _next_up(self, passed: set[str], latest: str) -> Markup:
        """The first unfinished lesson, from the one that was last worked on."""
        doable = [each for each in self.lessons if not (self.on_site and each.needs_python)]
        place = next((n for n, each in enumerate(doable) if latest in each.exercises), 0)
        left = [each for each in doable[place:] + doable[:place] if set(each.exercises) - passed]
        if not left:
            return div(verdict(True, "You have done every exercise that can be done here."))
        text = f"Go on with {left[0].title}" if latest else left[0].title
        return ui.box("row", self._link(left[0], text, "cb-button cb-main"))

    def _contents(self, passed: set[str] | None) -> Markup:
        listed = [lesson for lesson in self.lessons if self.on_site or lesson.exercises]
        items = (
            tag("li", self._link(each, each.title) + self._about(each, passed)) for each in listed
        )
        return tag("ul", items, kind="cb-contents")

    def _about(self, lesson: Lesson, passed: set[str] | None) -> Markup:
        done, total = len((passed or set()) & set(lesson.exercises)), len(lesson.exercises)
        state = f"{done} of {plural(total, 'exercise')}" if total and passed is not None else ""
        if self.on_site and lesson.needs_python and total and not done:
            state = "Needs Python"
        if total and done == total:
            state = "✓ Done"
        question = div(lesson.question) if self.on_site and lesson.question else ""
        return tag("span", state, kind="cb-done") + question

    def _keeping(self) -> Markup:
        where = "in this browser, and is sent nowhere" if self.on_site else "beside the lessons"
        return div(
            self._heading("Keep your work")
            + aside(
                f"Your progress is kept {where}. Hand in saves it as a file, for your teacher "
                "or for another device. Restore reads that file back."
            )
            + ui.box(
                "row",
                ui.field("Your name", "name", "hand-in", example="", key=self.restarts),
                ui.main_button("Hand in", "hand-in"),
            )
            + ui.alert("hand-in")
            + ui.box(
                "row", ui.upload("Restore", "restore", MAX_BYTES), ui.button("Start again", "ask")
            )
            + ui.alert("restore", "clear")
            + ui.status(self._question() if self.asking else line(self.news), ui.log_trouble())
        )

    def _question(self) -> Markup:
        loss = (
            "removes all progress from this browser" if self.on_site else "puts your progress away"
        )
        return line(f"Start again? This {loss}. Hand in first, if you want a copy.") + ui.box(
            "row", ui.main_button("No, keep it", "keep"), ui.button("Yes, start again", "clear")
        )


def read_name(typed: str) -> str:
    name = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    if not 0 < len(name) <= _MAX_NAME:
        raise CribbageError(f"Type your name first, in at most {_MAX_NAME} letters.")
    return name


def file_name(name: str) -> str:
    """The name as it was typed is inside the file. This has only what every system allows."""
    words = "".join(c if _is_part_of_a_word(c) else " " for c in name).split()
    return "-".join(["cribedu", *words]) + SUFFIX


def _is_part_of_a_word(character: str) -> bool:
    """Many scripts write their vowels as marks, which are not letters to Python."""
    return character.isalnum() or character == "_" or unicodedata.category(character)[0] == "M"


def _current_log() -> log.Log:
    if current := log.current():
        return current
    raise CribbageError("Progress is kept only in lessons that were opened with cribedu lab.")


def _restore(file: File) -> str:
    name, added = _current_log().restore(*file)
    whose = f"the work of {quoted(name, _MAX_NAME)}" if name else quoted(file.name)
    return f"Restored {whose}: {plural(added, 'new record')}."
