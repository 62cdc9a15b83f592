"""Events about one card, and the chances for two cards drawn in turn."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple, Self

from cribedu.cards import Card
from cribedu.notation import JACK, Keyword


class CardEvent(Keyword):
    FIVE = "five"
    JACK = "jack"
    PICTURE = "picture"
    WORTH_TEN = "worth-ten"
    UNDER_FIVE = "under-five"
    HEART = "heart"
    RED = "red"

    def holds_for(self, card: Card) -> bool:
        return _EVENTS[self][2](card)

    def name_when(self, happens: bool = True) -> str:
        """Label the event or its opposite for a diagram, such as "five" or "not five"."""
        return f"{'' if happens else 'not '}{_EVENTS[self][0]}"

    def phrase(self, happens: bool = True) -> str:
        """Return the words that follow "the card is", such as "a five" or "not a five"."""
        return f"{'' if happens else 'not '}{_EVENTS[self][1]}"


_EVENTS: dict[CardEvent, tuple[str, str, Callable[[Card], bool]]] = {
    CardEvent.FIVE: ("five", "a five", lambda card: card.rank == 5),
    CardEvent.JACK: ("jack", "a jack", lambda card: card.rank == JACK),
    CardEvent.PICTURE: ("picture", "a picture card", lambda card: card.rank >= JACK),
    CardEvent.WORTH_TEN: ("worth 10", "worth 10", lambda card: card.value == 10),
    CardEvent.UNDER_FIVE: ("under 5", "worth less than 5", lambda card: card.value < 5),
    CardEvent.HEART: ("heart", "a heart", lambda card: card.suit == "H"),
    CardEvent.RED: ("red", "red", lambda card: card.suit in "DH"),
}
PATHS = ((True, True), (True, False), (False, True), (False, False))
"""Whether each of two things happens, in the order that a tree lists them."""


class Ratio(NamedTuple):
    """A chance that has not been cancelled, so that its cards can still be seen in it."""

    ways: int
    out_of: int

    @property
    def chance(self) -> Fraction:
        return Fraction(self.ways, self.out_of)

    def __str__(self) -> str:
        return f"{self.ways:,}/{self.out_of:,}"


class Regions(NamedTuple):
    """The number of cards in each region of a Venn diagram, in the order of `PATHS`."""

    both: int
    only_a: int
    only_b: int
    neither: int

    @classmethod
    def of(cls, cards: Iterable[Card], a: CardEvent, b: CardEvent) -> Self:
        outcomes = [(a.holds_for(card), b.holds_for(card)) for card in cards]
        return cls(*map(outcomes.count, PATHS))

    @property
    def a(self) -> int:
        return self.both + self.only_a

    @property
    def b(self) -> int:
        return self.both + self.only_b

    @property
    def either(self) -> int:
        return self.both + self.only_a + self.only_b

    @property
    def total(self) -> int:
        return sum(self)


class TwoDraws(NamedTuple):
    """Two cards drawn in turn from a pile of `size` cards, of which `wanted` are hits."""

    size: int
    wanted: int
    put_back: bool

    def first(self, hit: bool) -> Ratio:
        return Ratio(self.wanted if hit else self.size - self.wanted, self.size)

    def second(self, after: bool, hit: bool) -> Ratio:
        """Return the chance that the second card is a hit or a miss, after a hit or a miss."""
        ways, size = self.first(hit)
        return Ratio(ways, size) if self.put_back else Ratio(ways - (after == hit), size - 1)

    def path(self, first: bool, second: bool) -> Ratio:
        one, two = self.first(first), self.second(first, second)
        return Ratio(one.ways * two.ways, one.out_of * two.out_of)

    @property
    def the_other_way(self) -> "TwoDraws":
        return self._replace(put_back=not self.put_back)
