"""A learner's work on one question, as immutable state, and the moves that change it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from cribedu.cards import Card, Cards, toggled
from cribedu.display.words import listed, plural
from cribedu.explanation import Explanation, NearMiss, reason, why_not
from cribedu.kit.numbers import read_points
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.miscounts import of_kind, recount
from cribedu.kit.questions.mistakes import KnownMistake, Mistake
from cribedu.kit.questions.question import DealtQuestion, Feedback
from cribedu.notation import CribbageError, Keyword
from cribedu.scoring import PARTS, Combination, Kind

# What a learner can do with a question, in a drill or in a game.


class Style(Keyword):
    """A way to count a hand."""

    TAP = "tap"
    TOTAL = "total"
    SUBTOTALS = "subtotals"


@dataclass(frozen=True)
class GiveAnswer:
    typed: str


@dataclass(frozen=True)
class GiveSubtotals:
    typed: Mapping[str, str]
    """For each part of a count, such as "runs"."""


@dataclass(frozen=True)
class Claim:
    """These cards score in this way."""

    kind: Kind
    cards: Cards


@dataclass(frozen=True)
class Complete:
    """Nothing more scores."""


@dataclass(frozen=True)
class TakeHint:
    pass


@dataclass(frozen=True)
class Reveal:
    """Give up, and see the working."""


Move: TypeAlias = GiveAnswer | GiveSubtotals | Claim | Complete | TakeHint | Reveal


# A learner's work on one question, as immutable state.


@dataclass(frozen=True)
class Attempt:
    """Any question can be answered by typing. `Counting` adds the other ways to count a hand."""

    question: DealtQuestion
    style: Style
    hint: str = ""
    clean: bool = True
    """No wrong answer so far, and no hint."""
    done: bool = False
    feedback: Feedback | None = None
    typed: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The wrong answer that the feedback is about: its `total`, or each of its subtotals."""
    diagnoses: tuple[tuple[KnownMistake, ...], ...] = ()
    """For each wrong answer, the mistakes that would explain it."""

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        return tuple(dict.fromkeys(mistake for each in self.diagnoses for mistake in each))

    def restyled(self, style: Style) -> Self:
        return replace(self, style=style)

    def after(self, move: Move) -> Self:
        match move:
            case GiveAnswer(typed):
                return self._answered(typed)
            case TakeHint():
                return self._hinted()
            case Reveal():
                return replace(self._finished(None), clean=False)
        raise CribbageError("This question is not a hand to count. Type its answer.")

    def _answered(self, typed: str) -> Self:
        if not typed.strip():
            raise CribbageError("Type your answer in the box first.")
        feedback = self.question.mark(typed)
        if feedback.correct:
            return self._right()
        return replace(self._wrong(feedback, feedback.mistakes), typed={"total": typed})

    def _hinted(self) -> Self:
        return replace(self, clean=False, hint=self.question.hint)

    def _wrong(self, feedback: Feedback, mistakes: Iterable[KnownMistake]) -> Self:
        diagnoses = (*self.diagnoses, tuple(mistakes))
        return replace(self, clean=False, feedback=feedback, typed={}, diagnoses=diagnoses)

    def _right(self) -> Self:
        return self._finished(Feedback(True, self.question.praise))

    def _finished(self, feedback: Feedback | None) -> Self:
        return replace(self, done=True, hint="", feedback=feedback)


# An attempt at a hand, which may also be counted by its cards or by its subtotals.

_PART_OF = {kind: part for part, kind in PARTS.items()}


def begin(question: DealtQuestion, style: Style) -> Attempt:
    if isinstance(question, HandQuestion):
        return Counting(question, style)
    return Attempt(question, style)


@dataclass(frozen=True)
class Counting(Attempt):
    question: HandQuestion
    tapped: tuple[Card, ...] = ()
    claimed: tuple[Combination, ...] = ()
    hints: int = 0
    """How many have been taken since the last claim."""

    @property
    def count(self) -> Explanation:
        return self.question.count

    @property
    def unclaimed(self) -> list[Combination]:
        return [c for c in self.count.combinations if c not in self.claimed]

    def restyled(self, style: Style) -> Self:
        return self if style is self.style else replace(self, style=style, tapped=())

    def tap(self, card: Card) -> Self:
        if self.done or card not in self.question.cards:
            return self
        return replace(self, tapped=toggled(self.tapped, card))

    def after(self, move: Move) -> Self:
        match move:
            case Claim(kind, cards):
                return self._claiming(kind, cards)
            case Complete():
                return self._completed()
            case GiveSubtotals(typed):
                return self._with_subtotals(typed)
        return super().after(move)

    def _claiming(self, kind: Kind, cards: Cards) -> Self:
        if not cards:
            raise CribbageError("Tap the cards first, then say what they make.")
        count = self.count
        # Nobs may be tapped with the starter that makes it.
        meant = set(cards) - {count.starter} if kind is Kind.NOBS else set(cards)
        found = next((c for c in of_kind(count, kind) if set(c.cards) == meant), None)
        if found is None or found in self.claimed:
            again = NearMiss(cards, "You have counted that set already.")
            miss = again if found else why_not(kind, cards, count.hand, count.starter, count.crib)
            mistakes = [Mistake(miss.trap)] if miss.trap else []
            return replace(self._wrong(Feedback(False, miss.reason), mistakes), tapped=())
        praise = Feedback(True, f"Yes: {kind}, {reason(found)}, for {found.points}.")
        claimed = (*self.claimed, found)
        return replace(
            self, claimed=claimed, tapped=(), hints=0, hint="", feedback=praise, typed={}
        )

    def _completed(self) -> Self:
        if not self.unclaimed:
            return self._right()
        more = Feedback(False, "There is more to find. Try a hint.")
        return self._wrong(more, self._mistakes_leaving_the_claims() or self._oversights())

    def _mistakes_leaving_the_claims(self) -> list[Mistake]:
        """Those that would find exactly what was claimed."""
        catching = filter(self.question.catches, Mistake)
        return [m for m in catching if set(recount(m, self.count)) == set(self.claimed)]

    def _oversights(self) -> list[Mistake]:
        """One for each combination that was not claimed."""
        missing = {
            Kind.FIFTEEN: Mistake.MISSED_ONE_FIFTEEN,
            Kind.PAIR: Mistake.MISSED_ONE_PAIR,
            Kind.FLUSH: Mistake.MISSED_FLUSH,
            Kind.NOBS: Mistake.MISSED_NOBS,
        }
        if len(of_kind(self.count, Kind.RUN)) > 1:
            missing[Kind.RUN] = Mistake.MULTIPLE_RUN_COUNTED_ONCE
        return [missing[c.kind] for c in self.unclaimed if c.kind in missing]

    def _with_subtotals(self, typed: Mapping[str, str]) -> Self:
        given = {part: _subtotal(part, typed.get(part, "")) for part in PARTS}
        wrong = [part for part in PARTS if given[part] != getattr(self.count, part)]
        if not wrong:
            return self._right()
        clues = tuple(
            clue
            for clue in self.question.mark(sum(given.values())).clues
            if _subtotals(recount(Mistake(clue.mistake), self.count)) == given
        )
        feedback = Feedback(False, f"Look again at the {listed(wrong)}.", clues=clues)
        return replace(self._wrong(feedback, feedback.mistakes), typed=typed)

    def _hinted(self) -> Self:
        """First the category, then how many are left, then one of them."""
        if not self.unclaimed:
            return replace(self, clean=False, hint="There is nothing left to find.")
        first = self.unclaimed[0]
        left = sum(c.kind is first.kind for c in self.unclaimed)
        amount = "1 point for nobs" if first.kind is Kind.NOBS else plural(left, first.kind)
        steps = [
            f"Look at the {_PART_OF[first.kind]}.",
            f"You have {amount} left to find.",
            f"Here is one: {first.cards} ({reason(first)}).",
        ]
        # With no cards to tap, a combination that was shown is as good as found.
        if self.hints == len(steps) and self.style is not Style.TAP:
            return Counting._hinted(replace(self, claimed=(*self.claimed, first), hints=0))
        taken = min(self.hints + 1, len(steps))
        return replace(self, hints=taken, clean=False, hint=" ".join(steps[:taken]))

    def _right(self) -> Self:
        return self._finished(Feedback(True, f"Right: it scores {self.count.total}."))


def _subtotal(part: str, typed: str) -> int:
    if not typed.strip():
        raise CribbageError(f"Fill in the box for {part}. Put 0 if there are no points.")
    return read_points(typed)


def _subtotals(found: Iterable[Combination]) -> dict[str, int]:
    points = dict.fromkeys(PARTS, 0)
    for combination in found:
        points[_PART_OF[combination.kind]] += combination.points
    return points
