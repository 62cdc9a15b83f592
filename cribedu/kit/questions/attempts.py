"""The moves that a learner can make on a question, and then the attempts that they change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Annotated, ClassVar, Self

from cribedu.cards import Card, Cards, toggled
from cribedu.display.words import listed, plural
from cribedu.explanation import Explanation, NearMiss, reason, why_not
from cribedu.kit.numbers import read_points
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.mistakes import KnownMistake, Mistake, of_kind, recount
from cribedu.kit.questions.question import DealtQuestion, Feedback
from cribedu.kit.storing import StoredWith
from cribedu.notation import CribbageError, Keyword
from cribedu.scoring import PARTS, Combination, Kind

_PART_OF = {kind: part for part, kind in PARTS.items()}


class Style(Keyword):
    """A way to count a hand."""

    TAP = "tap"
    TOTAL = "total"
    SUBTOTALS = "subtotals"


class Move:
    """Something that a learner can do with a question, in a drill or in a game.

    Each kind of move is a dataclass directly under this class.
    """

    stored_as: ClassVar[str]
    """The move's name in the progress log."""


@dataclass(frozen=True)
class GiveAnswer(Move):
    """The learner types the answer."""

    stored_as = "total"
    typed: Annotated[str, StoredWith(key="total", if_absent="")]


@dataclass(frozen=True)
class GiveSubtotals(Move):
    """The learner types the points for each part of a count, such as "runs"."""

    stored_as = "subtotals"
    typed: Mapping[str, str]


@dataclass(frozen=True)
class Claim(Move):
    """The learner says that some cards score in a certain way."""

    stored_as = "claim"
    kind: Kind
    cards: Cards


@dataclass(frozen=True)
class Complete(Move):
    """The learner says that nothing more scores."""

    stored_as = "complete"


@dataclass(frozen=True)
class TakeHint(Move):
    """The learner asks for a hint."""

    stored_as = "hint"


@dataclass(frozen=True)
class Reveal(Move):
    """The learner gives up, and sees the working."""

    stored_as = "reveal"


@dataclass(frozen=True)
class Attempt:
    """A learner's work on a question that is answered by typing, as immutable state."""

    question: DealtQuestion
    style: Style
    hint: str = ""
    clean: bool = True
    """Whether there has been no wrong answer so far, and no hint."""
    done: bool = False
    feedback: Feedback | None = None
    typed: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The wrong answer that the feedback is about: its `total`, or each of its subtotals."""
    diagnoses: tuple[tuple[KnownMistake, ...], ...] = ()
    """For each wrong answer, the mistakes that would explain it."""

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        """Every mistake that would explain any of the wrong answers, each named once."""
        return tuple(dict.fromkeys(chain.from_iterable(self.diagnoses)))

    def restyled(self, style: Style) -> Self:
        """Carry on with the same question in another way of answering."""
        return replace(self, style=style)

    def after(self, move: Move) -> Self:
        """Make a move. An answer that cannot be read raises CribbageError, and is not a try."""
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


@dataclass(frozen=True)
class Counting(Attempt):
    """An attempt at a hand, which may also be counted by its cards or by its subtotals."""

    question: HandQuestion
    tapped: tuple[Card, ...] = ()
    claimed: tuple[Combination, ...] = ()
    hints: int = 0
    """How many hints have been taken since the last claim."""

    @property
    def count(self) -> Explanation:
        return self.question.count

    @property
    def unclaimed(self) -> list[Combination]:
        return [c for c in self.count.combinations if c not in self.claimed]

    def restyled(self, style: Style) -> Self:
        return self if style is self.style else replace(self, style=style, tapped=())

    def tap(self, card: Card) -> Self:
        """Pick a card for the next claim, or put it back if it was picked."""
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
        combination = next((c for c in of_kind(count, kind) if set(c.cards) == meant), None)
        if combination is None:
            return self._refused(why_not(kind, cards, count.hand, count.starter, count.crib))
        if combination in self.claimed:
            return self._refused(NearMiss(cards, "You have counted that set already."))
        praise = Feedback(True, f"Yes: {kind}, {reason(combination)}, for {combination.points}.")
        claimed = (*self.claimed, combination)
        return replace(
            self, claimed=claimed, tapped=(), hints=0, hint="", feedback=praise, typed={}
        )

    def _refused(self, miss: NearMiss) -> Self:
        mistakes = [Mistake(miss.trap)] if miss.trap else []
        return replace(self._wrong(Feedback(False, miss.reason), mistakes), tapped=())

    def _completed(self) -> Self:
        if not self.unclaimed:
            return self._right()
        more = Feedback(False, "There is more to find. Try a hint.")
        return self._wrong(more, self._mistakes_leaving_the_claims() or self._oversights())

    def _mistakes_leaving_the_claims(self) -> list[Mistake]:
        """List the mistakes that would find exactly the combinations that were claimed."""
        catching = filter(self.question.catches, Mistake)
        return [m for m in catching if set(recount(m, self.count)) == set(self.claimed)]

    def _oversights(self) -> list[Mistake]:
        """Name a mistake for each combination that was not claimed."""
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
        points = {part: _subtotal(part, typed.get(part, "")) for part in PARTS}
        wrong = [part for part in PARTS if points[part] != getattr(self.count, part)]
        if not wrong:
            return self._right()
        clues = tuple(
            clue
            for clue in self.question.mark(sum(points.values())).clues
            if _subtotals(recount(Mistake(clue.mistake), self.count)) == points
        )
        feedback = Feedback(False, f"Look again at the {listed(wrong)}.", clues=clues)
        return replace(self._wrong(feedback, feedback.mistakes), typed=typed)

    def _hinted(self) -> Self:
        """Hint at a kind of combination, then at how many are left, and then show one."""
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


def begin(question: DealtQuestion, style: Style) -> Attempt:
    """Start the kind of attempt that suits a question."""
    if isinstance(question, HandQuestion):
        return Counting(question, style)
    return Attempt(question, style)


def _subtotal(part: str, typed: str) -> int:
    if not typed.strip():
        raise CribbageError(f"Fill in the box for {part}. Put 0 if there are no points.")
    return read_points(typed)


def _subtotals(combinations: Iterable[Combination]) -> dict[str, int]:
    points = dict.fromkeys(PARTS, 0)
    for combination in combinations:
        points[_PART_OF[combination.kind]] += combination.points
    return points
