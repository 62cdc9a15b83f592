"""Boxes for a lesson's exercises and predictions, where there is no cell to type in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from markupsafe import Markup

from cribedu.display.faces import in_colour
from cribedu.display.html import NOTHING, div, joined, tag
from cribedu.kit.lessons import own_name
from cribedu.kit.numbers import readings
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.answers import AnswerBox
from cribedu.kit.panels.controls import Host
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import ExerciseEntry, GuessEntry, LogEntry
from cribedu.kit.questions.exercise_kinds import own_question
from cribedu.kit.questions.exercises import EXERCISES, exercise_entry
from cribedu.kit.questions.question import NumberQuestion, Question
from cribedu.notation import CribbageError

_EMPTY_BOX = AnswerBox("Your answer", "answer")


@dataclass(frozen=True)
class LessonExercisePanel(Panel):
    """A box for the answer to one of our lessons' exercises, where there is no cell to type in."""

    declaration = Declaration(
        "Exercise", only_in=Host.SITE, can_be_enlarged=False, answering_action="check"
    )

    name: str
    question: Question = field(compare=False)
    wording: str = ""
    """The question, if it is a teacher's own. Our questions are in the lessons' prose."""
    box: AnswerBox = _EMPTY_BOX

    @classmethod
    def start(cls, name: str) -> Self:
        return cls(name, EXERCISES[name]).caught_up()

    @property
    def correct(self) -> bool:
        return bool(self.box.feedback)

    def caught_up(self) -> Self:
        last = log.latest(ExerciseEntry, self.name)
        if (typed := last.answer if last else "") == self.box.typed:
            return self
        return replace(self, box=self.box.judged(typed, self.question))

    def apply(self, event: Event) -> Self:
        if event.action != "check":
            raise unknown_action(event)
        return replace(self, box=self.box.checked(event, self.question))

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        if self.box.feedback is None or self.box.typed == before.box.typed:
            return ()
        entry = exercise_entry(self.name, self.box.typed, self.box.feedback)
        if self.wording and isinstance(self.question, NumberQuestion):
            return [replace(entry, question=self.wording, right=str(self.question.right))]
        return [entry]

    def draw(self) -> Markup:
        if self.wording:
            return ui.box("question", self._question(), self.box.draw())
        return self.box.draw()  # The page puts this in a box with the lesson's words.

    def picture(self) -> Markup:
        return joined(self._question(), "Your answer: ", "_" * 16)

    def _question(self) -> Markup:
        return div(in_colour(self.wording), "margin:0.4em 0") if self.wording else NOTHING


class ExercisePanel(LessonExercisePanel):
    """A question of your own, whose answer is a number. It is marked as ours are.

    `slips` has a hint for each likely wrong answer, and `hint` is for any other. Whether the
    latest answer is `correct` can be read and observed.
    """

    declaration = Declaration(
        "Exercise",
        read_only=("correct",),
        alias="OwnExercise",
        can_be_enlarged=False,
        answering_action="check",
    )

    @classmethod
    def start(  # type: ignore[override]
        cls,
        question: str,
        answer: object,
        *,
        hint: str = "",
        slips: Mapping[Any, str] | None = None,
    ) -> Self:
        if not isinstance(question, str) or not question.strip():
            raise CribbageError('The question comes first, in words: Exercise("How many...?", 12).')
        return cls(own_name(question), own_question(answer, hint, slips), question).caught_up()


@dataclass(frozen=True)
class PredictionPanel(Panel):
    """A place for a guess, before a lesson shows its answer. A guess is logged but not marked."""

    declaration = Declaration(
        "Prediction", only_in=Host.SITE, can_be_enlarged=False, answering_action="guess"
    )

    name: str
    choices: tuple[str, ...]
    """The guesses to choose from. If there are none, the guess is a number."""
    guess: str = ""

    @classmethod
    def start(cls, name: str, choices: Sequence[str] = ()) -> Self:
        return cls(name, tuple(choices)).caught_up()

    def caught_up(self) -> Self:
        last = log.latest(GuessEntry, self.name)
        return replace(self, guess=last.answer if last else "")

    def apply(self, event: Event) -> Self:
        if event.action != "guess":
            raise unknown_action(event)
        if self.choices:
            return replace(self, guess=event.value)
        if not (typed := event.fields["guess"].strip()):
            raise CribbageError("Type a number first. A rough guess will do.")
        readings(typed)  # Raises if it is not a number.
        return replace(self, guess=typed)

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        return () if self.guess == before.guess else [GuessEntry(self.name, self.guess)]

    def draw(self) -> Markup:
        if self.choices:
            controls = ui.switch(
                "Your guess", "guess", {choice: choice for choice in self.choices}, self.guess
            )
        else:
            box = ui.field("Your guess", "guess", "guess", example="", value=self.guess)
            controls = box + ui.main_button("Guess", "guess")
        # page.js opens the answer when it sees data-guessed.
        guessed = tag("div", "You guessed: ", tag("b", self.guess), data_guessed="")
        return ui.box("row", controls) + ui.alert() + ui.status(guessed if self.guess else NOTHING)

    def picture(self) -> Markup:
        return joined("Your guess: ", " / ".join(self.choices) or "_" * 16)
