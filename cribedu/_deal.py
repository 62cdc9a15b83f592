"""One whole deal between two players: whose turn it is, and the order of scoring."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cribedu._shown import Shown
from cribedu._words import listed, text_table
from cribedu.cards import JACK, Card, Cards
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation, explain
from cribedu.notation import CardsLike, parse_card, parse_exactly
from cribedu.pegging import LIMIT, Play, count_of, lay

_OTHER = {"pone": "dealer", "dealer": "pone"}


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    """One line of a ledger. Every card laid has one, even if it scored nothing."""

    player: str
    """Either "pone" or "dealer"."""
    phase: str
    """One of "heels", "play", "hand" and "crib"."""
    cards: Cards
    """The jack for heels, the card laid in the play, or the four cards shown."""
    points: int
    reason: str
    play: Play | None = None
    explanation: Explanation | None = None

    def __repr__(self) -> str:
        return f"<Entry: {self.player}, {self.phase}, {self.cards} for {self.points}>"


@dataclass(frozen=True, slots=True, repr=False)
class Ledger(Shown):
    """The points of a deal, in the order that they are scored."""

    entries: tuple[Entry, ...]
    starter: Card

    @property
    def pone(self) -> int:
        return sum(entry.points for entry in self.entries if entry.player == "pone")

    @property
    def dealer(self) -> int:
        return sum(entry.points for entry in self.entries if entry.player == "dealer")

    def _until(self, number: int) -> "Ledger":
        return Ledger(self.entries[:number], self.starter)

    @property
    def _table(self) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = [
            ("Stage", "Player", "Cards", "Why", "Count", "Points", "Pone", "Dealer")
        ]
        for number, entry in enumerate(self.entries, 1):
            so_far = self._until(number)
            who = (entry.phase.capitalize(), entry.player.capitalize())
            count = entry.play.count if entry.play else ""
            totals = (so_far.pone, so_far.dealer)
            rows.append((*who, entry.cards, entry.reason, count, entry.points, *totals))
        return rows

    def __str__(self) -> str:
        return f"Starter: {self.starter}\n{text_table(self._table, left=4)}"

    def __repr__(self) -> str:
        return f"<Ledger: pone {self.pone}, dealer {self.dealer}>"


def score_deal(
    *, pone: CardsLike, dealer: CardsLike, crib: CardsLike, starter: CardsLike
) -> Ledger:
    """Score a whole deal. Give each player's four cards in the order that they laid them.

    >>> score_deal(pone="4C 5D KH QS", dealer="6H 7S 9D 9C", crib="AC 2D 8H KS", starter="JH")
    <Ledger: pone 15, dealer 14>
    """
    hands = {
        "pone": parse_exactly(pone, 4, "Pone's hand"),
        "dealer": parse_exactly(dealer, 4, "The dealer's hand"),
    }
    box = parse_exactly(crib, 4, "The crib")
    cut = parse_card(starter, "one card as the starter")
    _refuse_repeats({**hands, "crib": box, "starter": Cards((cut,))})
    shows = [
        _shown("pone", explain(hands["pone"], cut)),
        _shown("dealer", explain(hands["dealer"], cut)),
        _shown("dealer", explain(box, cut, crib=True)),
    ]
    return Ledger((*_heels(cut), *_play(hands), *shows), cut)


def _refuse_repeats(places: Mapping[str, Cards]) -> None:
    seen: dict[Card, str] = {}
    for place, cards in places.items():
        for card in cards:
            if seen.setdefault(card, place) != place:
                raise CribbageError(
                    f"{card} ({card.code}) is used twice: in {seen[card]} and in {place}."
                )


def _heels(starter: Card) -> Iterator[Entry]:
    if starter.rank == JACK:
        yield Entry("dealer", "heels", Cards((starter,)), 2, "two for his heels")


def _play(hands: Mapping[str, Cards]) -> Iterator[Entry]:
    left = {player: list(cards) for player, cards in hands.items()}
    laid: tuple[Card, ...] = ()
    player = "pone"
    while any(left.values()):
        if not _playable(left[player], laid):
            player = _OTHER[player]
        _refuse_holding_back(player, left[player], laid)
        card = left[player].pop(0)
        laid += (card,)
        last = not any(_playable(cards, laid) for cards in left.values())
        play = lay(laid, last)
        yield Entry(player, "play", Cards((card,)), play.points, play.reason, play=play)
        if last:
            laid = ()
        player = _OTHER[player]


def _playable(cards: list[Card], laid: tuple[Card, ...]) -> list[Card]:
    return [card for card in cards if count_of(laid) + card.value <= LIMIT]


def _refuse_holding_back(player: str, cards: list[Card], laid: tuple[Card, ...]) -> None:
    playable = _playable(cards, laid)
    if cards[0] not in playable:
        raise CribbageError(
            f"{player.capitalize()} cannot lay {cards[0]} next: the count is {count_of(laid)}, "
            f"and it would pass {LIMIT}. A player who can lay a card must, "
            f"so {listed(playable, 'or')} has to come first."
        )


def _shown(player: str, count: Explanation) -> Entry:
    return Entry(player, count._mode, count.hand, count.total, count.spoken, explanation=count)
