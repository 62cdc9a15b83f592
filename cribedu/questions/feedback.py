"""What a learner is told about an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from cribedu.cards import Cards
from cribedu.display.faces import chips
from cribedu.display.html import GREY, callout, framed, joined, line, row, tag, verdict
from cribedu.questions.mistakes import KnownMistake


class Clue(NamedTuple):
    """A mistake that would give the answer."""

    mistake: KnownMistake
    rule: str
    """The mistake's own, or one that fits this question better."""
    groups: tuple[Cards, ...] = ()
    """The sets of cards that it would concern."""

    @property
    def words(self) -> str:
        return f"Perhaps you {self.mistake.wording}. {self.rule}"

    def __str__(self) -> str:
        where = "; ".join(map(str, self.groups))
        return f"{self.words} Look at {where}." if where else self.words


def draw_clues(clues: Iterable[Clue]) -> Markup:
    return joined(line(clue.words) + row(map(chips, clue.groups), "0.2em 1em") for clue in clues)


@dataclass(frozen=True, slots=True, repr=False)
class Feedback:
    """The verdict on an answer. `str` gives all of it as text."""

    correct: bool
    message: str
    tried: bool = True
    """False for an exercise whose answer is still `...`."""
    clues: tuple[Clue, ...] = ()
    subtotals: str = ""

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        """Every known mistake that would give this answer. They are only possibilities."""
        return tuple(clue.mistake for clue in self.clues)

    def __bool__(self) -> bool:
        return self.correct

    def __str__(self) -> str:
        return "\n".join([self.message, *map(str, self.clues), self.subtotals]).strip()

    def __repr__(self) -> str:
        result = "correct" if self.correct else "not right" if self.tried else "not tried"
        return f"<Feedback: {', '.join([result, *self.mistakes])}>"

    def _repr_html_(self) -> str:
        return framed(draw_feedback(self))


def draw_feedback(feedback: Feedback | None) -> Markup:
    if feedback is None:
        return Markup()
    if not feedback.tried:
        return callout(line(feedback.message), GREY)
    details = draw_clues(feedback.clues)
    if feedback.subtotals:
        details += tag("details", tag("summary", "Show the subtotals"), line(feedback.subtotals))
    return verdict(feedback.correct, feedback.message, details)
