"""A place for a guess, before a lesson shows its answer. It is kept, and is never marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.html import NOTHING, joined, tag
from cribedu.kit.numbers import readings
from cribedu.notation import CribbageError
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.progress import log
from cribedu.progress.entries import GuessEntry, LogEntry


@dataclass(frozen=True)
class PredictionPanel(Panel):
    name: str
    choices: tuple[str, ...]
    """With none, the guess is a number."""
    guess: str = ""

    @classmethod
    def start(cls, name: str, choices: Sequence[str] = ()) -> Self:
        return cls(name, tuple(choices)).caught_up()

    def caught_up(self) -> Self:
        last = log.latest(GuessEntry, self.name)
        return replace(self, guess=last.answer if last else "")

    def apply(self, event: Event) -> Self:
        if event.action != "guess":
            raise unknown(event)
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
            asking = ui.switch("Your guess", "guess", {c: c for c in self.choices}, self.guess)
        else:
            box = ui.field("Your guess", "guess", "guess", example="", value=self.guess)
            asking = box + ui.main_button("Guess", "guess")
        # The page opens the answer when it sees this.
        guessed = tag("div", "You guessed: ", tag("b", self.guess), data_guessed="")
        return ui.box("row", asking) + ui.alert() + ui.status(guessed if self.guess else NOTHING)

    def picture(self) -> Markup:
        return joined("Your guess: ", " / ".join(self.choices) or "_" * 16)
