"""The kinds of question that lessons set. None of them ever shows its answer."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from cribedu.cards import DECK, Cards, codes, parse_cards, parse_exactly, parse_ranks_or_cards
from cribedu.display.chances import rounded
from cribedu.explanation import Explanation, explain
from cribedu.kit.numbers import Number
from cribedu.kit.typed import typed_cards, typed_show
from cribedu.notation import CribbageError
from cribedu.odds.discarding import discards
from cribedu.odds.distributions import Distribution
from cribedu.questions.exercises.as_text import as_text
from cribedu.questions.feedback import Feedback
from cribedu.questions.hands import HandQuestion
from cribedu.questions.question import NumberQuestion, Question, WrongAnswer
from cribedu.questions.scorer import check_scorer


def right_or_hint(correct: bool, hint: str) -> Feedback:
    return Feedback(correct, "Right." if correct else f"Not yet. {hint}")


def _with_notes(feedback: Feedback, notes: Iterable[str]) -> Feedback:
    return replace(feedback, message=" ".join([feedback.message, *notes]))


class OneNumber(NumberQuestion):
    """`slips` has the answers that likely slips give, each with its own hint."""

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
        return super().read(answer)


class HandTotal(NumberQuestion):
    """A wrong total is diagnosed, but the cards to look at and the subtotals are held back."""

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
    """Any hand and starter that pass a test. The messages may use {total} and {spoken}."""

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
    solve: Callable[[], int]
    hint: str
    slips: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def right(self) -> int:
        return self.solve()

    def mark(self, answer: Any) -> Feedback:
        given = parse_ranks_or_cards([answer])
        if len(given) != 1:
            raise CribbageError("Give just one rank, as its number or its letter.")
        return right_or_hint(given[0].rank == self.right, self.slips.get(given[0].rank, self.hint))


@dataclass
class BestThrow(Question):
    """The best two cards to throw, or any that tie with them."""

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
        """A rank alone stands for a card of that rank that was dealt."""
        dealt, given = parse_cards(self.deal), parse_ranks_or_cards(text)
        ranks = [card.rank for card in dealt]
        if all(given.count(card) <= ranks.count(card.rank) for card in given):
            typed = typed_cards(text, taken=[card for card in DECK if card not in dealt])
            if set(toss := parse_exactly(typed.cards, 2, "A throw")) <= set(dealt):
                return Cards(sorted(toss)), typed.notes
        raise CribbageError(f"Throw two of the cards that were dealt: {self.deal}.")


@dataclass
class OwnScorer(Question):
    part: str | None

    def mark(self, answer: object) -> Feedback:
        if not callable(answer):
            raise CribbageError("Give the name of your function, with no brackets or quotes.")
        report = check_scorer(answer, part=self.part)
        return Feedback(report.passed, report.message)
