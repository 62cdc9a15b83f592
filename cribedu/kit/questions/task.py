"""A task, which is any dealt question but the count of a hand, and the gaps in its diagram."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from markupsafe import Markup

from cribedu.cards import Cards
from cribedu.display import faces
from cribedu.display.colours import WHITE
from cribedu.display.html import NOTHING, div, headline, line, span, tag
from cribedu.display.words import plural
from cribedu.kit.numbers import FIGURES, Number, figures_in, read_points, readings, written
from cribedu.kit.questions.mistakes import Slip, Topic
from cribedu.kit.questions.question import LIKE_A_PERCENTAGE, Columns, DealtQuestion, WrongAnswer
from cribedu.notation import CribbageError
from cribedu.odds.events import Ratio

Gap: TypeAlias = Callable[[str, int | Ratio], Markup]
"""A way to draw one gap in a diagram, given the gap's label and its value."""
Diagram: TypeAlias = Callable[[Gap], Markup]
"""A way to draw a whole diagram, given a way to draw its gaps."""


_NO_CARDS = Cards()
_RULE_ON_DIGITS = f"Give a fraction, or a decimal to {FIGURES} significant figures, like 0.0123."
_OF_CHANCES = (Topic.EVENTS, Topic.TWO_CARDS, Topic.PROBABILITY)


@dataclass(frozen=True, slots=True)
class Task(DealtQuestion):
    """A question with its answer, its hint, its method and the slips that it invites."""

    prompt: str = field(compare=True)
    right: Number = field(compare=True)
    hint: str = field(compare=False)
    method: str = field(compare=False)
    slips: Mapping[Slip, Number] = field(compare=False)
    """The answer that each slip would give."""
    cards: Cards = _NO_CARDS
    rules: Mapping[Slip, str] = field(default_factory=dict, compare=False)
    """What to say instead, where a slip's own rule would not put this question right."""
    difficulty: int = 1
    diagram: Diagram | None = field(default=None, compare=False)
    is_a_frequency: bool = False
    """Whether the task asks how many times, in a topic whose other answers are chances."""
    why_no_more: str = field(default="", compare=False)
    """What to say of an answer that is too high, if there is a plain reason."""
    topic: Topic | None = None
    code: str = ""
    """A kind and its numbers or cards, such as "choose 9 4". It is all that files hold."""

    size = 1
    whole = False
    instruction = _RULE_ON_DIGITS
    boxes = ("Answer",)

    @property
    def praise(self) -> str:
        return f"Right: {written(self.right)}."

    @property
    def columns(self) -> Columns:
        return Columns(self.code, "", str(self.topic))

    @property
    def description(self) -> str:
        return self.code

    def wrong_answers(self) -> Iterator[WrongAnswer]:
        for slip, number in self.slips.items():
            yield WrongAnswer(number, self.rules.get(slip, slip.rule), slip)

    def when_nothing_fits(self, number: Number) -> str:
        return self.why_no_more if number > self.right and self.why_no_more else "Try a hint."

    @property
    def rule_on_digits(self) -> str:
        rounds = self.topic in (*_OF_CHANCES, Topic.EXPECTATION) and not self.is_a_frequency
        return _RULE_ON_DIGITS if rounds else ""

    @property
    def is_a_chance(self) -> bool:
        """Whether the answer is a probability, and so lies from 0 to 1."""
        return self.topic in _OF_CHANCES and not self.is_a_frequency

    def nearly(self, number: Number) -> str:
        is_certain = self.is_a_chance and self.right == 1
        if is_certain and number == 100:
            return LIKE_A_PERCENTAGE
        return DealtQuestion.nearly(self, number)  # A dataclass with slots has no bare super().

    def doubt_about(self, typed: str) -> str:
        numbers = readings(typed)
        if self.topic is Topic.PEGGING:
            try:
                read_points(typed)
            except CribbageError as error:
                return str(error)
        if self.topic is Topic.COUNTING and not any(n.denominator == 1 and n >= 0 for n in numbers):
            return "This question asks for a count. Write one whole number."
        if self.is_a_chance and not 0 <= min(numbers) <= 1:
            return LIKE_A_PERCENTAGE if 2 <= min(numbers) <= 100 else "A chance is from 0 to 1."
        if self.rule_on_digits and 0 < (figures := figures_in(typed)) < FIGURES:
            has = plural(figures, "significant figure")
            return f"That has {has}. Unless it is exact, give {FIGURES}, or a fraction."
        return ""

    def picture(self) -> Markup:
        return faces.many(self.cards) if self.cards else NOTHING

    @property
    def gaps(self) -> tuple[DealtQuestion, ...]:
        values = _gap_values(self.diagram) if self.diagram else {}
        return tuple(_step_for_gap(words, value) for words, value in values.items())

    def to_fill_in(self, boxes: Mapping[str, Markup]) -> Markup:
        return self.diagram(lambda words, _: boxes[words]) if self.diagram else NOTHING

    def printed(self) -> Markup:
        cards = tag("p", map(faces.chip, self.cards)) if self.cards else NOTHING
        diagram = div(self.diagram(_empty_gap), "font-size:8.5pt") if self.diagram else ""
        return div([self.prompt, cards, diagram], "font-size:9.5pt")

    def solution(self) -> Markup:
        diagram = self.diagram(_filled_gap) if self.diagram else NOTHING
        return diagram + line(self.method) + headline(written(self.right))

    def working(self) -> str:
        return f"{self.cards}. {self.method}" if self.cards else self.method


@dataclass(frozen=True, slots=True)
class DiagramStep(Task):
    """One place in a diagram. It has no Hint button, so a wrong answer gets the hint at once."""

    topic: Topic | None = Topic.PROBABILITY

    @property
    def praise(self) -> str:
        return self.method

    def when_nothing_fits(self, number: Number) -> str:
        return self.hint


def _step_for_gap(words: str, value: int | Ratio) -> DiagramStep:
    """Make the small question that marks one gap."""
    if isinstance(value, Ratio):
        hint = "Count the cards that would do, and divide by all the cards that could come."
        return DiagramStep(words, value.chance, hint, "Right.", {})
    hint = "This gap takes a whole number. Work it out from the numbers in the question."
    return DiagramStep(words, value, hint, "Right.", {}, is_a_frequency=True)


def _gap_values(diagram: Diagram) -> dict[str, int | Ratio]:
    """Return the value of each gap in a diagram, by the gap's label."""
    values = {}

    def note(words: str, value: int | Ratio) -> Markup:
        values[words] = value
        return NOTHING

    diagram(note)
    return values


def _empty_gap(_words: str, _: object) -> Markup:
    """Draw a gap as a box to write in, for a printed paper."""
    size = "display:inline-block;width:3.2em;height:2.1em;vertical-align:middle"
    return span("", f"{size};border:1px solid;background:{WHITE}")


def _filled_gap(_: str, value: object) -> Markup:
    """Draw a gap with its value, for a solution."""
    return tag("b", str(value))
