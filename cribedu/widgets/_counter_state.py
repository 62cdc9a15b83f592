"""What the hand counter holds, and how clicks change it."""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from cribedu._words import plural
from cribedu.cards import DECK, Card, Cards, toggled
from cribedu.errors import CribbageError, _flag
from cribedu.explanation import Explanation, explain
from cribedu.notation import CardsLike, parse_card, parse_show, split_starter

_EMPTY = Cards()


@dataclass(frozen=True)
class CounterState:
    hand: Cards = _EMPTY
    starter: Card | None = None
    crib: bool = False
    revealed: int | None = None
    """How many steps of the count are on show, or None for all at once."""

    @cached_property
    def explanation(self) -> Explanation | None:
        if len(self.hand) < 4 or self.starter is None:
            return None
        return explain(self.hand, self.starter, crib=self.crib)

    @property
    def total(self) -> int | None:
        count = self.explanation
        return count.total if count else None

    @property
    def missing(self) -> str:
        wanted = 4 - len(self.hand)
        if not wanted:
            return "Now pick the starter."
        cards = plural(wanted, "more card" if self.hand else "card")
        then = "." if self.starter else ", then the starter."
        return f"Pick {cards} for the {'crib' if self.crib else 'hand'}{then}"

    def pick(self, card: Card) -> "CounterState":
        """Clear a picked card. Otherwise fill the hand, then the starter."""
        if card == self.starter:
            return self._holding(self.hand, None)
        if card in self.hand or len(self.hand) < 4:
            return self._holding(toggled(self.hand, card), self.starter)
        if self.starter is None:
            return self._holding(self.hand, card)
        raise CribbageError("All five cards are chosen. Click one to put it back, or press Clear.")

    def swap(self, card: Card) -> "CounterState":
        if self.starter is None or card not in self.hand:
            return self
        return self._holding(Cards(self.starter if c == card else c for c in self.hand), card)

    def clear(self) -> "CounterState":
        return self._holding(_EMPTY, None)

    def deal(self, rng: Random) -> "CounterState":
        *hand, starter = rng.sample(DECK, 5)
        return self._holding(Cards(hand), starter)

    def typed(self, text: str) -> "CounterState":
        if not text.strip():
            raise CribbageError("Type some cards first, like 5C 5D 5H JS | 5S.")
        return self.clear().with_hand(text)

    def with_hand(self, cards: CardsLike | None) -> "CounterState":
        """Up to four cards. The starter stays, unless the text marks a new one."""
        hand, marked = split_starter(() if cards is None else cards)
        if len(hand) > 4:
            parse_show(hand, marked)  # Raises, showing how to mark a starter.
        return self._holding(hand, marked or self.starter)

    def with_starter(self, card: CardsLike | None) -> "CounterState":
        return self._holding(self.hand, None if card is None else parse_card(card))

    def with_crib(self, crib: bool) -> "CounterState":
        return replace(self, crib=_flag("crib", crib))._holding(self.hand, self.starter)

    def toggle_steps(self) -> "CounterState":
        return replace(self, revealed=0 if self.revealed is None else None)

    def reveal(self, more: int) -> "CounterState":
        """The step after the last combination shows the total."""
        count = self.explanation
        if count is None or self.revealed is None:
            return self
        return replace(
            self, revealed=max(0, min(self.revealed + more, len(count.combinations) + 1))
        )

    def _holding(self, hand: Cards, starter: Card | None) -> "CounterState":
        if starter in hand:
            raise CribbageError(f"{starter} cannot be both in the hand and the starter.")
        revealed = None if self.revealed is None else 0
        return replace(self, hand=hand, starter=starter, revealed=revealed)
