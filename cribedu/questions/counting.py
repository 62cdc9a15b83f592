"""An attempt at a hand, which may also be counted by its cards or by its subtotals."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from cribedu.cards import Card, Cards, toggled
from cribedu.display.words import listed, plural
from cribedu.explanation import Explanation, NearMiss, reason, why_not
from cribedu.kit.numbers import read_points
from cribedu.notation import CribbageError
from cribedu.questions.attempt import Attempt
from cribedu.questions.feedback import Feedback
from cribedu.questions.hands import HandQuestion
from cribedu.questions.miscounts import of_kind, recount
from cribedu.questions.mistakes import Mistake
from cribedu.questions.moves import Claim, Complete, GiveSubtotals, Move, Style
from cribedu.questions.question import DealtQuestion
from cribedu.scoring import PARTS, Combination, Kind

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
