"""Which cards to throw to the crib, and what each throw is worth there."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement
from typing import TYPE_CHECKING

from cribedu.cards import (
    DECK,
    Card,
    Cards,
    CardsLike,
    Shown,
    ShownTuple,
    parse_cards,
    parse_exactly,
)
from cribedu.deal import Seat
from cribedu.display.words import plural
from cribedu.notation import RANKS, CribbageError, Keyword, flag, whole_number
from cribedu.odds.conditions import Conditions, Subject
from cribedu.odds.counting import mean_score
from cribedu.odds.distributions import Distribution, count_scores, from_counts
from cribedu.odds.quick_score import score
from cribedu.odds.skilled import Skilled

if TYPE_CHECKING:
    import pandas

CARDS_DEALT = {2: 6, 3: 5, 4: 5}
"""How many cards each player is dealt, by the number of players."""


class Opponent(Keyword):
    """How the other cards in the crib are taken to be chosen."""

    RANDOM = "random"
    SKILLED = "skilled"


@dataclass(frozen=True, repr=False)
class Discard(Shown):
    """One way to split a deal, and what it is worth. Its distributions are counted on use."""

    keep: Cards
    toss: Cards
    net: Fraction
    """The hand's mean, plus the crib's for the dealer, or minus it for pone."""
    dealer: bool
    players: int
    _skilled: Skilled | None = field(compare=False)

    @cached_property
    def hand_mean(self) -> Fraction:
        """The mean of the kept hand. This is quicker than `hand.mean`, since nothing is counted."""
        unseen = Conditions(holding=self.keep, excluding=self.toss).unseen()
        return mean_score(self.keep, unseen, crib=False)

    @property
    def crib_mean(self) -> Fraction:
        return abs(self.net - self.hand_mean)

    @cached_property
    def hand(self) -> Distribution:
        """What the kept cards score, over every starter."""
        return count_scores(Conditions(holding=self.keep, excluding=self.toss))

    @cached_property
    def crib(self) -> Distribution:
        """What the crib scores, over every way to complete it."""
        if not self._skilled:
            return count_scores(Conditions(True, self.toss, excluding=self.keep))
        return self._over_starters(f"cribs holding {self.toss}", hand=0, crib=1)

    @cached_property
    def total(self) -> Distribution:
        """The hand plus the crib, or minus it for pone, both on the same starter."""
        label = f"hand {'+' if self.dealer else '−'} crib, throwing {self.toss}"
        return self._over_starters(label, hand=1, crib=1 if self.dealer else -1)

    @property
    def assumptions(self) -> str:
        if self._skilled:
            others = "the opponent as skilled, making the best throw from their own six cards"
        elif self.players == 2:
            others = "the opponent's two crib cards as random"
        else:
            others = f"the other three crib cards, with {self.players} players, as random"
        return f"This takes {others}, and leaves out pegging and the position on the board."

    def _over_starters(self, label: str, hand: int, crib: int) -> Distribution:
        """Count `hand` times the hand's score plus `crib` times the crib's, over every starter."""
        counts: Counter[int] = Counter()
        for starter in Conditions(holding=self.keep, excluding=self.toss).unseen():
            in_hand = hand * score(self.keep, starter)
            for points, ways in self._crib_with(starter).items():
                counts[in_hand + crib * points] += ways
        if self._skilled:
            return from_counts(
                counts, Subject(f"{label}, against a skilled opponent", weighted=True)
            )
        return from_counts(counts, Subject(label, exhaustive=True))

    def _crib_with(self, starter: Card) -> Mapping[int, int]:
        if self._skilled:
            return self._skilled.crib(self.toss, starter)
        return count_scores(Conditions(True, self.toss, starter, self.keep))

    def __repr__(self) -> str:
        return f"<Discard: keep {self.keep}, throw {self.toss}, net {float(self.net):.3f}>"


class Discards(ShownTuple[Discard]):
    """The ways to split one deal, best first."""

    __slots__ = ()

    def throwing(self, toss: Cards) -> Discard:
        return next(choice for choice in self if set(choice.toss) == set(toss))

    def cost(self, choice: Discard) -> Fraction:
        """Return the points that a choice loses on average, against the best choice."""
        return max(other.net for other in self) - choice.net

    def to_pandas(self) -> "pandas.DataFrame":
        """Make a DataFrame with `toss` and `keep` as text, and `hand`, `crib`, `net` and `cost`."""
        import pandas

        rows = [
            (str(c.toss), str(c.keep), *map(float, (c.hand_mean, c.crib_mean, c.net, self.cost(c))))
            for c in self
        ]
        return pandas.DataFrame(rows, columns=["toss", "keep", "hand", "crib", "net", "cost"])

    def __repr__(self) -> str:
        best = next((f", the best throwing {c.toss}" for c in self if not self.cost(c)), "")
        return f"<{plural(len(self), 'discard')}{best}>"


def discards(
    deal: CardsLike, *, dealer: bool, opponent: str = "random", players: int = 2
) -> Discards:
    """Rank the ways to throw two of six cards, best first. With 3 or 4 `players`, one of five.

    `opponent` is "random" or "skilled". Pegging and board position are left out. Of throws that
    tie, the one with the lowest cards comes first.

    >>> discards("2C 3D 7H 8S 8C KD", dealer=True)[0]
    <Discard: keep 7♥ 8♠ 8♣ K♦, throw 2♣ 3♦, net 15.151>
    """
    dealer, opponent = flag("dealer", dealer), read_opponent(opponent, players)
    cards = parse_cards(deal)
    if len(cards) == 5 and players == 2:
        raise CribbageError("A deal for two needs 6 cards, but got 5. Say players=3, or 4.")
    cards = parse_exactly(cards, CARDS_DEALT[players], f"A deal for {players} players")
    unseen = Conditions(excluding=cards).unseen()
    skilled = Skilled(cards, unseen, Seat.of(dealer)) if opponent is Opponent.SKILLED else None
    choices = []
    for toss in map(Cards, combinations(cards, len(cards) - 4)):
        keep = Cards(card for card in cards if card not in toss)
        crib = skilled.mean(toss) if skilled else mean_score(toss, unseen, crib=True)
        net = mean_score(keep, unseen, crib=False) + (crib if dealer else -crib)
        choices.append(Discard(keep, toss, net, dealer, players, skilled))
    return Discards(sorted(choices, key=lambda choice: (-choice.net, sorted(choice.toss))))


def read_opponent(opponent: str, players: int) -> Opponent:
    """Read the kind of opponent, and refuse one that is not modelled for this many players."""
    if whole_number("players", players) not in CARDS_DEALT:
        raise CribbageError(f"players must be 2, 3 or 4, not {players}.")
    opponent = Opponent.read(opponent)
    if opponent is Opponent.SKILLED and players != 2:
        raise CribbageError(
            "A skilled opponent is modelled only for two players. Use a random one."
        )
    return opponent


# The mean crib for each throw by its ranks, which is the table that club players learn.

_SUITED = Fraction(1, 4)
"""Of the 16 ways to give two ranks their suits, 4 match."""


class CribMeans(Shown, dict[tuple[int, int], Fraction]):
    """A mapping from the low rank and the high rank of a throw to the mean of the crib."""

    def __init__(
        self, means: Mapping[tuple[int, int], Fraction], dealer: bool, opponent: Opponent
    ) -> None:
        super().__init__(means)
        self.dealer, self.opponent = dealer, opponent

    @property
    def caption(self) -> str:
        whose = "your own crib" if self.dealer else "the dealer's crib"
        return f"Mean of {whose} by your throw, against a {self.opponent} opponent"

    def __repr__(self) -> str:
        return f"<{self.caption}>"


def crib_means(*, dealer: bool, opponent: str = "random") -> CribMeans:
    """Return the mean crib for each of the 91 throws.

    Every way to give a throw its suits counts equally. Nothing is assumed about the four cards
    kept, so any of the other 50 may join the crib.

    >>> round(float(crib_means(dealer=True)[5, 5]), 2)
    8.99
    """
    dealer, modelled = flag("dealer", dealer), Opponent.read(opponent)
    seat = Seat.of(dealer) if modelled is Opponent.SKILLED else None
    throws = combinations_with_replacement(RANKS, 2)
    return CribMeans({ranks: _mean(*ranks, seat) for ranks in throws}, dealer, modelled)


@cache  # There are only 273.
def _mean(low: int, high: int, seat: Seat | None) -> Fraction:
    """Find one throw's mean crib. Against a random opponent the seat makes no difference."""

    def throwing(first_suit: str, second_suit: str) -> Fraction:
        toss = Card(low, first_suit), Card(high, second_suit)
        unseen = [card for card in DECK if card not in toss]
        return Skilled(toss, unseen, seat).mean(toss) if seat else mean_score(toss, unseen, True)

    if low == high:
        return throwing("C", "D")
    return _SUITED * throwing("C", "C") + (1 - _SUITED) * throwing("C", "D")
