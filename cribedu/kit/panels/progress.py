"""The course's contents with a learner's progress, and Hand in, Restore and Start again.

The progress itself is in the log. A panel holds only what it is saying or asking about that.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from markupsafe import Markup

from cribedu.display.colours import ORANGE
from cribedu.display.files import File
from cribedu.display.html import NOTHING, aside, callout, div, joined, line, tag, verdict
from cribedu.display.words import plural
from cribedu.kit import drill
from cribedu.kit.lessons import FOR_TEACHERS, PARTS, Lesson, outline, syllabus
from cribedu.kit.panels import Declaration, Event, Panel, answers, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.controls import Host
from cribedu.kit.progress import log
from cribedu.kit.progress.copies import (
    Copy,
    file_name,
    hand_in,
    note_a_copy,
    others_papers,
    read_name,
)
from cribedu.kit.progress.entries import ExerciseEntry, PaperEntry
from cribedu.kit.progress.format import MAX_BYTES
from cribedu.notation import CribbageError

_NOT_KEPT = (
    "Your progress is not being kept, because this notebook is not in a folder of lessons. "
    "To make such a folder, run this in a terminal: cribedu lessons FOLDER"
)


@dataclass(frozen=True)
class MyProgressPanel(Panel):
    """What a learner has done in Jupyter, with Hand in, Restore and Start again."""

    declaration = Declaration("MyProgress", only_in=Host.JUPYTER)

    lessons: tuple[Lesson, ...]
    on_site: bool
    news: str = ""
    asking: bool = False
    """Whether the learner is being asked to confirm Start again."""
    offered: Copy | None = None
    """A file to restore, once the learner has said what to do with the work that is here."""
    name: str = ""
    """What the box for the learner's name starts with."""
    changes_of_learner: int = 0
    """How often the work here may have become another learner's. Each time, that box is renewed."""

    @classmethod
    def start(cls) -> Self:
        current = log.current()
        beside_the_log = outline(current.folder) if current and current.folder else []
        return cls(tuple(beside_the_log or outline()), on_site=False)

    def apply(self, event: Event) -> Self:
        cleared = replace(self, news="", asking=False, offered=None)
        match event.action:
            case "hand-in":
                news = _handing_in(read_name(event.fields["name"]))
                note_a_copy(_current_log())
                return replace(cleared, news=news)
            case "restore":
                copy = Copy.read(event.files[0])
                if copy.would_mix_with(_current_log()):
                    return replace(cleared, offered=copy)
                return cleared.restored(copy, replacing=False)
            case "add" | "replace" if self.offered:
                return cleared.restored(self.offered, replacing=event.action == "replace")
            case "ask" | "keep":
                return replace(cleared, asking=event.action == "ask")
            case "clear" if self.asking:
                news = f"You are starting again. {_current_log().start_again()}"
                return replace(
                    cleared, news=news, name="", changes_of_learner=self.changes_of_learner + 1
                )
            case "add" | "replace" | "clear":
                return self
        raise unknown_action(event)

    def restored(self, copy: Copy, *, replacing: bool) -> Self:
        """Restore a file, and put its owner's name in the box in place of the last learner's."""
        news = copy.restore(_current_log(), replacing=replacing)
        return replace(
            self, news=news, name=copy.name, changes_of_learner=self.changes_of_learner + 1
        )

    def caught_up(self) -> Self:
        return replace(self)  # A new panel, so that it is drawn again.

    def downloads(self, event: Event) -> Sequence[File]:
        if event.action != "hand-in":
            return ()
        name = read_name(event.fields["name"])
        text = hand_in(_current_log(), name, syllabus(self.lessons))
        return [File(_file_for(name), text.encode())]

    def draw(self) -> Markup:
        tried = log.entries(ExerciseEntry)
        passed = {entry.name for entry in tried if entry.correct}
        practice = answers.mastery_table(drill.mastery())
        lead = div(self._next_up(passed, tried[-1].name) if tried else "")
        record = div(self._heading("Your practice") + practice if practice else "")
        return ui.box("page", lead, self._contents(passed), record, self._keeping())

    def picture(self) -> Markup:
        return self._contents(None) if self.on_site else line("Your progress will be listed here.")

    def _heading(self, text: str, level: int = 2) -> Markup:
        return tag(f"h{level}", text) if self.on_site else ui.box("heading", text)

    def _link(self, lesson: Lesson, text: str, kind: str | None = None) -> Markup:
        if self.on_site:
            return tag("a", text, href=f"{lesson.name}.html", kind=kind)
        return tag("b", text)

    def _next_up(self, passed: set[str], latest: str) -> Markup:
        """Link to the first unfinished lesson, looking onward from the latest exercise's lesson."""
        doable = [
            lesson
            for lesson in self.lessons
            if not lesson.needs_python or latest in lesson.exercises
        ]
        place = next((n for n, lesson in enumerate(doable) if latest in lesson.exercises), 0)
        in_turn = [*doable[place:], *doable[:place], *self.lessons]
        unfinished = [lesson for lesson in in_turn if set(lesson.exercises) - passed]
        if not unfinished:
            return verdict(True, "You have done every exercise.") if passed else NOTHING
        lesson = unfinished[0]
        onward = self._link(lesson, f"Go on with {lesson.title}", "cb-button cb-main")
        return ui.box("row", onward)

    def _contents(self, passed: set[str] | None) -> Markup:
        """List the lessons by part. `passed` is None in a picture, which shows no progress."""

        def item(lesson: Lesson) -> Markup:
            link = self._link(lesson, lesson.title)
            return tag("li", self._picture(lesson), link, self._state_and_question(lesson, passed))

        def part(title: str, lessons: list[Lesson]) -> Markup:
            items = [item(lesson) for lesson in lessons if self.on_site or lesson.exercises]
            heading = self._heading(title, level=3) if title else NOTHING
            return heading + tag("ul", items, kind="cb-contents") if items else NOTHING

        return div(joined(part(*each) for each in _by_part(self.lessons).items()))

    def _picture(self, lesson: Lesson) -> Markup:
        return tag("img", src=f"pictures/{lesson.name}.svg", alt="") if self.on_site else NOTHING

    def _state_and_question(self, lesson: Lesson, passed: set[str] | None) -> Markup:
        done = len(set(lesson.exercises).intersection(passed or ()))
        total = len(lesson.exercises)
        state = f"{done} of {plural(total, 'exercise')}" if total and passed is not None else ""
        if self.on_site and lesson.needs_python and total and not done:
            state = "Needs Python"
        if total and done == total:
            state = "✓ Done"
        question = div(lesson.question) if self.on_site and lesson.question else ""
        return tag("span", state, kind="cb-done") + question

    def _keeping(self) -> Markup:
        """Draw Hand in, Restore and Start again."""
        if not (self.on_site or log.current()):
            return callout(line(_NOT_KEPT), ORANGE)
        where = "in this browser, and is sent nowhere" if self.on_site else "beside the lessons"
        return div(
            self._heading("Keep your work")
            + aside(
                f"Your progress is kept {where}. Hand in saves it as a file, for your teacher "
                "or for another device. Restore reads that file back."
            )
            + (aside(ui.MAY_BE_CLEARED) if self.on_site else "")
            + ui.box(
                "row",
                ui.field(
                    "Your name",
                    "name",
                    "hand-in",
                    example="",
                    key=self.changes_of_learner,
                    value=self.name,
                ),
                ui.button("Hand in", "hand-in"),
            )
            + ui.alert("hand-in")
            + ui.box(
                "row",
                ui.upload("Restore", "restore", MAX_BYTES),
                ui.quiet_button("Start again", "ask"),
            )
            + ui.alert("restore", "add", "replace", "clear")
            + ui.status(
                self._confirmation() or line(self.news), ui.log_trouble(), _note_on_damage()
            )
        )

    def _confirmation(self) -> Markup:
        """Ask before any work is mixed with another's, replaced or cleared."""
        loss = "removes {} from this browser" if self.on_site else "moves {} to another file"
        if self.offered:
            return line(
                f"There is other work here, which may be someone else's. Add {self.offered.title} "
                f"only if both are yours. Replace {loss.format('the other work')}. "
                "Neither choice can be undone."
            ) + ui.box(
                "row",
                ui.main_button("Cancel", "keep"),
                ui.button("Add", "add"),
                ui.button("Replace", "replace"),
            )
        if self.asking:
            return line(
                f"Start again, with no progress? This {loss.format('your work')}. "
                "Press Hand in first, if you want a copy."
            ) + ui.box(
                "row", ui.main_button("No, keep it", "keep"), ui.button("Yes, start again", "clear")
            )
        return NOTHING


class ContentsPanel(MyProgressPanel):
    """The site's contents: a link to each lesson, beside all that `MyProgress` shows."""

    declaration = Declaration("MyProgress", only_in=Host.SITE, can_be_enlarged=False)

    @classmethod
    def start(cls, lessons: Iterable[Sequence[Any]] = ()) -> Self:
        return cls(tuple(Lesson(*lesson) for lesson in lessons), on_site=True)


def _by_part(lessons: Iterable[Lesson]) -> dict[str, list[Lesson]]:
    """Group lessons by the title of their part. The teachers' page is not a lesson.

    A teacher's own notebook joins the part of the lesson before it. Any that come before all of
    our lessons are in a first group, whose title is empty.
    """
    part_of = {name: title for title, names in PARTS.items() for name in names}
    parts: dict[str, list[Lesson]] = {title: [] for title in ("", *PARTS)}
    title = ""
    for lesson in lessons:
        title = part_of.get(lesson.name, title)
        if lesson.name != FOR_TEACHERS:
            parts[title].append(lesson)
    return parts


def _file_for(name: str) -> str:
    return file_name(name, f"progress {date.today()}")


def _handing_in(name: str) -> str:
    """Say where the hand-in is, and whether anyone else's worksheets were left out of it."""
    news = f"Look for {_file_for(name)} among your downloads."
    others = others_papers(log.entries(PaperEntry), name)
    if papers := {(entry.link, entry.student.casefold()) for entry in others}:
        news += f" It leaves out {plural(len(papers), 'worksheet')} done here under another name."
    return news


def _note_on_damage() -> Markup:
    damaged = current.damaged if (current := log.current()) else 0
    words = f"Damage made {plural(damaged, 'saved line')} unreadable. Your other work is kept."
    return aside(words) if damaged else NOTHING


def _current_log() -> log.Log:
    if current := log.current():
        return current
    raise CribbageError(_NOT_KEPT)
