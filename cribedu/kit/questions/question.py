"""What a learner is told about an answer, and then what every question has.

Question             marks an answer: any exercise in a lesson
  NumberQuestion     has a right number, and known wrong ones
    DealtQuestion    is drawn for a drill or a paper, and stored in files: a hand, or a task
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from cribedu.cards import Cards
from cribedu.display.colours import GREY
from cribedu.display.faces import chips
from cribedu.display.html import NOTHING, callout, framed, joined, line, row, tag, verdict
from cribedu.display.words import plural
from cribedu.kit.numbers import (
    FIGURES,
    Number,
    briefly,
    cut_to,
    decimal_places,
    last_place,
    readings,
    rounded_to,
    stands_for,
)
from cribedu.kit.questions.mistakes import KnownMistake

LIKE_A_PERCENTAGE = "That looks like a percentage. Divide it by 100 to get a decimal."
TRIVIAL = 0
"""The `difficulty` of a question that is too easy to set on a levelled paper."""


class Clue(NamedTuple):
    """A mistake that would give the learner's answer."""

    mistake: KnownMistake
    rule: str
    """The mistake's own rule, or a rule that fits this question better."""
    groups: tuple[Cards, ...] = ()
    """The sets of cards that the mistake would concern."""

    @property
    def words(self) -> str:
        return f"Perhaps you {self.mistake.wording}. {self.rule}"

    def __str__(self) -> str:
        where = "; ".join(map(str, self.groups))
        return f"{self.words} Look at {where}." if where else self.words


def draw_clues(clues: Iterable[Clue]) -> Markup:
    """Draw each clue as a sentence, with the cards that it concerns."""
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
        failure = "not right" if self.tried else "not tried"
        result = "correct" if self.correct else failure
        return f"<Feedback: {', '.join([result, *self.mistakes])}>"

    def _repr_html_(self) -> str:
        return framed(draw_feedback(self))


def draw_feedback(feedback: Feedback | None) -> Markup:
    """Draw a verdict with its clues, and with any subtotals folded away."""
    if feedback is None:
        return Markup()
    if not feedback.tried:
        return callout(line(feedback.message), GREY)
    details = draw_clues(feedback.clues)
    if feedback.subtotals:
        details += tag("details", tag("summary", "Show the subtotals"), line(feedback.subtotals))
    return verdict(feedback.correct, feedback.message, details)


class Question(ABC):
    """Anything that can mark an answer."""

    @abstractmethod
    def mark(self, answer: object) -> Feedback:
        """Mark an answer. An answer that cannot be read raises CribbageError, and is not a try."""


class WrongAnswer(NamedTuple):
    """What a likely slip would give, and what to say to someone who gives it."""

    number: Number
    advice: str
    mistake: KnownMistake | None = None
    """The mistake's name, or None for a slip that is peculiar to one exercise."""


class NumberQuestion(Question):
    """A question with one right number. Every number is marked in the way that is given here."""

    hint: str = ""

    @property
    @abstractmethod
    def right(self) -> Number:
        """The exact answer."""

    @property
    def praise(self) -> str:
        """What to say of a right answer."""
        return "Right."

    @abstractmethod
    def wrong_answers(self) -> Iterable[WrongAnswer]:
        """List the answers that likely slips would give."""

    def mark(self, answer: object) -> Feedback:
        return self.judge(self.read(answer))

    def read(self, answer: object) -> Number:
        """Read an answer. A decimal is taken as the right or known wrong answer that it rounds."""
        numbers = readings(answer)
        for exact in (self.right, *(wrong.number for wrong in self.wrong_answers())):
            if any(stands_for(number, exact) for number in numbers):
                return int(exact) if exact.denominator == 1 else exact
        return min(numbers)

    def judge(self, number: Number) -> Feedback:
        """Mark a number that has been read, and choose the advice for a wrong number."""
        if number == self.right:
            return Feedback(True, self.praise)
        fitting = [wrong for wrong in self.wrong_answers() if wrong.number == number]
        clues = tuple(Clue(wrong.mistake, wrong.advice) for wrong in fitting if wrong.mistake)
        if len(clues) > 1:
            advice = "More than one mistake would give that answer."
        elif clues:
            advice = "A common mistake would give that answer."
        elif fitting:
            advice = fitting[0].advice
        else:
            advice = self.nearly(number) or self._roughly_wrong(number)
            advice = advice or self.when_nothing_fits(number)
        refusal = f"Not {briefly(number)}." if number.denominator == 1 else "Not yet."
        return Feedback(False, f"{refusal} {advice}", clues=clues)

    def nearly(self, number: Number) -> str:
        """What to say of a number that is right but for its digits or its scale, if it is."""
        right = self.right
        if right.denominator == 1 or number == right:
            return ""
        if number in (rounded_to(right, 1), rounded_to(right, 2), cut_to(right, 2)):
            places = plural(decimal_places(right), "decimal place")
            needs = f"{FIGURES} significant figures, which here is {places}"
            return f"That is close, but it needs more digits: {needs}."
        if number == cut_to(right, FIGURES):
            return "That is close, but its last digit has been cut off. Round it instead."
        if right < 1 and abs(Fraction(number, 100) - right) < 10 * last_place(right):
            return LIKE_A_PERCENTAGE
        return ""

    def when_nothing_fits(self, number: Number) -> str:
        """What to say of a wrong answer that no known slip would give."""
        return self.hint

    def catches(self, mistake: KnownMistake) -> bool:
        """Whether someone who makes this mistake would get this question wrong."""
        return any(w.mistake is mistake and w.number != self.right for w in self.wrong_answers())

    def _roughly_wrong(self, number: Number) -> str:
        """Return the advice for a known wrong answer to two figures, which are too few to log."""
        for wrong in self.wrong_answers():
            if wrong.number.denominator != 1 and number == rounded_to(wrong.number, 2):
                return wrong.advice
        return ""


class Columns(NamedTuple):
    """A question as `answers.csv` and the log store it. It is ASCII, to survive any encoding."""

    hand: str
    starter: str
    mode: str


class DealtQuestion(NumberQuestion):
    """A question that a drill or a paper deals, and that files can store."""

    whole: bool
    """Whether every question of this sort has a small whole number for its answer."""
    instruction: str
    """What the top of a printed paper says about questions of this sort."""
    boxes: tuple[str, ...]
    """The labels of the question's boxes on a printed paper. The last box is for the answer."""
    difficulty: int = 1
    """A grade, perhaps `TRIVIAL`. Two questions of one sort and grade are about as hard."""

    @property
    @abstractmethod
    def prompt(self) -> str:
        """The question in words."""

    @property
    @abstractmethod
    def cards(self) -> Cards:
        """The cards that the question shows, if any."""

    @property
    @abstractmethod
    def columns(self) -> Columns:
        """The question as files store it."""

    @property
    @abstractmethod
    def description(self) -> str:
        """A short name for the question, for a report in which it has no number."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How much there is to find. Papers are made to add up alike."""

    @abstractmethod
    def picture(self) -> Markup:
        """Draw the question's cards."""

    @property
    def gaps(self) -> tuple["DealtQuestion", ...]:
        """A question for each gap in the diagram, if any. Each prompt is its gap's label."""
        return ()

    def to_fill_in(self, boxes: Mapping[str, Markup]) -> Markup:
        """Draw the diagram with a box in each gap. `boxes` has the boxes by their labels."""
        return NOTHING

    @abstractmethod
    def printed(self) -> Markup:
        """Draw the question small enough for eight to a page, or for six if it has a diagram."""

    @abstractmethod
    def solution(self) -> Markup:
        """Draw the working and the answer, for the screen."""

    @abstractmethod
    def working(self) -> str:
        """Write the working in a line or two, for a teacher's key."""

    @property
    def rule_on_digits(self) -> str:
        """How exact an answer must be, if questions of this sort can need rounding."""
        return ""

    def doubt_about(self, typed: str) -> str:
        """Query an answer's form, without showing whether the answer is right."""
        return ""
