"""The kinds of question that lessons set. No kind ever shows its answer.

The kinds come first, then a teacher's own question, and last the small race that the lesson on
winning solves by hand.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NamedTuple

from cribedu.cards import DECK, Cards, codes, parse_cards, parse_exactly, parse_ranks_or_cards
from cribedu.display.words import listed, quoted, rounded
from cribedu.explanation import Explanation, explain
from cribedu.kit.numbers import Number, readings
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.question import (
    LIKE_A_PERCENTAGE,
    Feedback,
    NumberQuestion,
    Question,
    WrongAnswer,
)
from cribedu.kit.questions.scorer import check_scorer
from cribedu.kit.typed import typed_cards, typed_show
from cribedu.notation import CribbageError
from cribedu.odds.discarding import discards
from cribedu.odds.distributions import Distribution
from cribedu.odds.spaces import Joint, SampleSpace


def as_text(answer: object) -> str:
    """Write a notebook's answer as it would be typed in a box. A function can only be named."""
    if callable(answer):
        return f"<function {getattr(answer, '__name__', '')}>"
    if isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[0], tuple | list):
        return " | ".join(map(as_text, answer))  # A hand and its starter, from `find_hands`.
    if isinstance(answer, tuple | list | set):
        return ", ".join(map(as_text, answer))
    try:
        return str(answer).encode(errors="replace").decode()
    except ValueError:  # Python will not write out a number that has thousands of digits.
        return "a huge number"


def right_or_hint(correct: bool, hint: str) -> Feedback:
    """Return a plain verdict, with the hint only if the answer is wrong."""
    return Feedback(correct, "Right." if correct else f"Not yet. {hint}")


def _with_notes(feedback: Feedback, notes: Iterable[str]) -> Feedback:
    return replace(feedback, message=" ".join([feedback.message, *notes]))


class OneNumber(NumberQuestion):
    """Asks for a number. `solve` finds the right number, and is called only when it is needed.

    `slips` has the answers that likely slips give, each with its own hint.
    """

    def __init__(
        self, solve: Callable[[], Number], hint: str, slips: Mapping[Any, str] | None = None
    ) -> None:
        self._solve, self.hint, self._slips = solve, hint, slips or {}

    @cached_property
    def right(self) -> Number:
        return self._solve()

    def wrong_answers(self) -> Iterable[WrongAnswer]:
        return (WrongAnswer(number, advice) for number, advice in self._slips.items())

    def read(self, answer: object) -> Number:
        if isinstance(answer, Distribution):
            raise CribbageError(
                "That is a whole distribution. Ask it for one number, with .mean or .at_least(...)."
            )
        if isinstance(answer, SampleSpace):
            raise CribbageError(
                "That is a whole sample space. Ask it for one number, with .probability(...)."
            )
        if isinstance(answer, Joint):
            raise CribbageError(
                "That is a whole table. Ask it for one number, with [a, b] or .correlation."
            )
        return super().read(answer)


class HandTotal(NumberQuestion):
    """Asks what a hand scores. A wrong total is diagnosed, but no cards or subtotals are shown."""

    def __init__(self, show: str, hint: str, *, crib: bool = False) -> None:
        self._hand = HandQuestion(explain(show, crib=crib))
        self.hint = hint

    @property
    def right(self) -> Number:
        return self._hand.right

    @property
    def praise(self) -> str:
        return self._hand.praise

    def wrong_answers(self) -> Iterable[WrongAnswer]:
        return self._hand.wrong_answers()


@dataclass
class AnyHand(Question):
    """Asks for any hand and starter that pass a test. A hint may use {total}, praise {spoken}."""

    test: Callable[[Explanation], bool]
    hint: str
    praise: str = "{spoken}."

    def mark(self, answer: object) -> Feedback:
        typed = typed_show(as_text(answer))
        count = explain(typed.cards, typed.starter)
        if self.test(count):
            feedback = Feedback(True, f"Right: {self.praise.format(spoken=count.spoken)}")
        else:
            feedback = right_or_hint(False, self.hint.format(total=count.total))
        return _with_notes(feedback, typed.notes)


@dataclass
class OneRank(Question):
    """Asks for a rank. `slips` has a hint for each likely wrong rank."""

    solve: Callable[[], int]
    hint: str
    slips: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def right(self) -> int:
        return self.solve()

    def mark(self, answer: Any) -> Feedback:
        cards = parse_ranks_or_cards([answer])
        if len(cards) != 1:
            raise CribbageError("Give just one rank, as its number or its letter.")
        rank = cards[0].rank
        return right_or_hint(rank == self.right, self.slips.get(rank, self.hint))


@dataclass
class BestThrow(Question):
    """Asks for the best two cards to throw from a deal. A throw that ties is right too."""

    deal: str
    hint: str
    slips: Mapping[str, str]
    dealer: bool

    def mark(self, answer: object) -> Feedback:
        toss, notes = self._read(as_text(answer))
        choices = discards(self.deal, dealer=self.dealer)
        cost = choices.cost(choices.throwing(toss))
        advice = "That is very close." if cost < 0.1 else self.slips.get(codes(toss), self.hint)
        loss = f"On this lesson's assumptions, it costs {rounded(cost, 2, 0)} points on average."
        return _with_notes(right_or_hint(not cost, f"{loss} {advice}"), notes)

    def _read(self, text: str) -> tuple[Cards, tuple[str, ...]]:
        """Read a throw, with notes. A rank alone stands for a dealt card of that rank."""
        dealt, named = parse_cards(self.deal), parse_ranks_or_cards(text)
        ranks = [card.rank for card in dealt]
        if all(named.count(card) <= ranks.count(card.rank) for card in named):
            typed = typed_cards(text, taken=[card for card in DECK if card not in dealt])
            toss = parse_exactly(typed.cards, 2, "A throw")
            if set(toss) <= set(dealt):
                return Cards(sorted(toss)), typed.notes
        raise CribbageError(f"Throw two of the cards that were dealt: {self.deal}.")


@dataclass
class OwnScorer(Question):
    """Asks for a function that scores one part of a hand, or the whole hand if `part` is None."""

    part: str | None

    def mark(self, answer: object) -> Feedback:
        if not callable(answer):
            raise CribbageError("Give the name of your function, with no brackets or quotes.")
        report = check_scorer(answer, part=self.part)
        return Feedback(report.passed, report.message)


# A teacher's own question.

_LARGEST_DENOMINATOR = 10**7


def own_question(
    answer: object, hint: str = "", slips: Mapping[object, str] | None = None
) -> OneNumber:
    """Check a teacher's answer and slips, and make a question that is marked as ours are."""
    if not isinstance(slips, Mapping | None):
        raise CribbageError('slips gives a hint for each wrong answer, like {"1/13": "..."}.')
    right = _one_number("The answer", answer)
    wrong = {_one_number("A slip", slip): str(words) for slip, words in (slips or {}).items()}
    if right in wrong:
        raise CribbageError(f"One of the slips is the right answer, {right}.")
    return OneNumber(lambda: right, str(hint) or "Try again.", wrong)


def _one_number(role: str, value: object) -> Number:
    """Read a teacher's number, and refuse it if it could mean two things."""
    try:
        number, *others = sorted(readings(value))
    except CribbageError as error:
        raise CribbageError(f'{role} must be a number, like 12 or "1/26". {error}') from None
    if others:
        could_be = listed((f"{float(reading):g}" for reading in (number, *others)), "or")
        raise CribbageError(
            f"{role}, {quoted(str(value))}, could be {could_be}. Write it with no comma."
        )
    # Python's 1 / 26 is only nearly the fraction that was meant.
    meant = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return meant if number.denominator > 1 and float(meant) == float(number) else number


# A race that is small enough to solve by hand.

TOSSES = {"Heads": 2, "Tails": 1}
"""A turn is one toss of a coin, and scores these points."""


class Square(NamedTuple):
    """A position in the race: the points that the player to move and the other player need."""

    mover: int
    other: int

    def after(self, points: int) -> "Square | None":
        """Give the square once the mover scores and the turn passes, or None if the mover wins."""
        return Square(self.other, self.mover - points) if points < self.mover else None


@cache
def mover_wins(square: Square) -> Fraction:
    """Find the chance that the player to move wins the race."""
    return sum((chance_after(square, points) for points in TOSSES.values()), Fraction()) / 2


def chance_after(square: Square, points: int) -> Fraction:
    """Find the mover's chance of winning, once they have scored these points."""
    following = square.after(points)
    return 1 - mover_wins(following) if following else Fraction(1)


def square_question(square: Square) -> OneNumber:
    """Ask for the mover's chance of winning from this square."""
    following = [square.after(points) for points in TOSSES.values()]
    others_chances = (mover_wins(next_square) if next_square else 1 for next_square in following)
    not_turned = sum(others_chances, Fraction()) / 2
    slips = {
        100 * mover_wins(square): LIKE_A_PERCENTAGE,
        2 * mover_wins(square): "Heads and tails each have a chance of 1/2, so halve that sum.",
        not_turned: (
            "A lit square gives the chance of the other player, who is next. Subtract that "
            "chance from 1."
        ),
    }
    hint = "Find your chance after heads, and after tails. Then take the mean of the two."
    return OneNumber(lambda: mover_wins(square), hint, slips)
