"""One whole deal between two players: whose turn it is, the order of scoring, and who wins.

The players and the end of the game come first, then the ledger of points, and then `Deal`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import combinations

from cribedu.cards import Card, Cards, CardsLike, Shown, in_order, parse_card, parse_exactly
from cribedu.display.words import listed
from cribedu.explanation import Explanation, explain
from cribedu.notation import JACK, CribbageError, Keyword, whole_number
from cribedu.pegging import LIMIT, Play, count_of, lay


class Seat(Keyword):
    """A player's part in one deal. The players change seats after each deal."""

    PONE = "pone"
    DEALER = "dealer"

    @staticmethod
    def of(dealer: bool) -> "Seat":
        return Seat.DEALER if dealer else Seat.PONE

    @property
    def other(self) -> "Seat":
        return Seat.DEALER if self is Seat.PONE else Seat.PONE

    @property
    def place(self) -> int:
        """The seat's index in a pair of values that has pone's first and the dealer's second."""
        return 0 if self is Seat.PONE else 1


class Side(IntEnum):
    """A player for a whole game. A side is also an index into a pair, such as the two scores."""

    FIRST = 0
    """This side deals first."""
    SECOND = 1

    @property
    def other(self) -> "Side":
        return Side.SECOND if self is Side.FIRST else Side.FIRST

    def seat_in(self, deal: int) -> Seat:
        """Return this side's seat in a deal. Deals are numbered from 0."""
        return Seat.of(deal % 2 == self)


GAME = 121
SHORT_GAME = 61
_STREET = 30
"""The number of holes along one side of a board."""


@dataclass(frozen=True, slots=True)
class Rules:
    """What ends a game, and what makes a defeat a heavy one."""

    target: int = GAME
    """The first player to reach this score wins at once, and nothing more is counted."""

    @classmethod
    def read(cls, target: int) -> "Rules":
        if not 0 < whole_number("target", target) <= GAME:
            raise CribbageError(
                f"target is the score that wins, from 1 to {GAME}, like {SHORT_GAME}, not {target}."
            )
        return cls(int(target))

    def read_scores(self, scores: object, called: str) -> tuple[int, int]:
        """Read two scores, and refuse any that would already have ended the game."""
        if not isinstance(scores, tuple | list) or len(scores) != 2:
            raise CribbageError(f"{called} must be two scores, like (35, 42), not {scores!r}.")
        first, second = (whole_number("A score", score) for score in scores)
        if min(first, second) < 0 or max(first, second) >= self.target:
            raise CribbageError(
                f"{called} cannot be {first} and {second}. A score runs from 0 to "
                f"{self.target - 1}, since {self.target} ends the game."
            )
        return first, second

    def on_the_board(self, score: int) -> int:
        """Return the hole that a score's peg is in. A peg stops at the last hole."""
        return min(score, self.target)

    def skunks(self, losers_score: int) -> int:
        """Return 1 if the loser is a whole street behind, 2 if two streets, and otherwise 0."""
        return min((self.target - 1 - losers_score) // _STREET, 2)


class Phase(Keyword):
    """The parts of a deal, in the order that they are scored."""

    HEELS = "heels"
    PLAY = "play"
    HAND = "hand"
    CRIB = "crib"
    MUGGINS = "muggins"
    """The opponent takes the points by which a count, or a call in the play, fell short."""


POINTS_FOR_HEELS = 2
_THE_SHOW = (Phase.HAND, Phase.HAND, Phase.CRIB)


@dataclass(frozen=True, slots=True, repr=False)
class LedgerEntry:
    """One line of a ledger. Every card that is laid has an entry, even if it scored nothing."""

    player: Seat
    phase: Phase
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

    entries: tuple[LedgerEntry, ...]
    starter: Card

    @property
    def pone(self) -> int:
        return sum(entry.points for entry in self.entries if entry.player is Seat.PONE)

    @property
    def dealer(self) -> int:
        return sum(entry.points for entry in self.entries if entry.player is Seat.DEALER)

    def __repr__(self) -> str:
        return f"<Ledger: pone {self.pone}, dealer {self.dealer}>"


@dataclass(frozen=True)
class Deal:
    """A deal from the cut onward. `lay` and `take_points` each give the deal one entry later."""

    hands: tuple[Cards, Cards]
    """The four cards that pone kept, and the four that the dealer kept."""
    crib: Cards
    starter: Card
    start: tuple[int, int] = (0, 0)
    """Pone's score and the dealer's score before the deal."""
    entries: tuple[LedgerEntry, ...] = ()
    rules: Rules = field(default_factory=Rules)

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.entries, self.starter)

    @cached_property
    def scores(self) -> tuple[int, int]:
        return self.start[0] + self.ledger.pone, self.start[1] + self.ledger.dealer

    @cached_property
    def winner(self) -> Seat | None:
        return next((seat for seat in Seat if self.scores[seat.place] >= self.rules.target), None)

    @cached_property
    def phase(self) -> Phase | None:
        """The phase of the next entry, or None when the deal is over."""
        if self.winner:
            return None
        if not self.entries and self.starter.rank == JACK:
            return Phase.HEELS
        if any(self._held):
            return Phase.PLAY
        counted = len([entry for entry in self.entries if entry.explanation])
        return _THE_SHOW[counted] if counted < len(_THE_SHOW) else None

    def held(self, player: Seat) -> Cards:
        return self._held[player.place]

    @cached_property
    def _held(self) -> list[Cards]:
        laid = {entry.cards[0].bit for entry in self.entries if entry.play}
        return [Cards(card for card in hand if card.bit not in laid) for hand in self.hands]

    def laid(self, player: Seat) -> Cards:
        return Cards(e.cards[0] for e in self.entries if e.play and e.player == player)

    @cached_property
    def turns_taken(self) -> tuple[LedgerEntry, ...]:
        """The entries apart from muggins, which is nobody's turn."""
        return tuple(entry for entry in self.entries if entry.phase is not Phase.MUGGINS)

    @cached_property
    def last_count(self) -> Cards:
        """The cards of the latest count, even if it has just ended."""
        laid: list[Card] = []
        for entry in self.entries:
            if entry.play:
                restarted = entry.play.count == entry.play.card.value
                laid = [*entry.cards] if restarted else [*laid, *entry.cards]
        return Cards(laid)

    @cached_property
    def pile(self) -> Cards:
        """The cards that the next card joins. The pile is empty when a new count starts."""
        laid = self.last_count
        return laid if any(_fitting(held, laid) for held in self._held) else Cards()

    @cached_property
    def turn(self) -> Seat:
        """Whose turn it is. Pone leads and shows first. A player who cannot go is passed over."""
        last = self.turns_taken[-1] if self.entries else None
        if self.phase is not Phase.PLAY:
            return Seat.PONE if last and last.play else Seat.DEALER
        due = last.player.other if last else Seat.PONE
        return due if _fitting(self.held(due), self.pile) else due.other

    @cached_property
    def legal(self) -> Cards:
        """The cards that may be laid next."""
        return _fitting(self.held(self.turn), self.pile) if self.phase is Phase.PLAY else Cards()

    @property
    def before_the_go(self) -> "Deal":
        """The deal as it stood when the latest card went down, before anyone had said go."""
        play, latest = lay(self.last_count, last=False), self.turns_taken[-1]
        go = latest.play.points - play.points if latest.play else 0
        early = replace(latest, points=latest.points - go, reason=play.reason, play=play)
        return replace(self, entries=tuple(early if e is latest else e for e in self.entries))

    def passes(self, player: Seat) -> bool:
        """Whether the player has to say go to the latest card. A player says go once in a count."""
        count, held, turns = self.last_count, self.held(player), self.turns_taken
        if len(count) < 2 or count_of(count) == LIMIT or not turns[-1].play:
            return False
        their_turn = turns[-2].player == player != turns[-1].player
        return their_turn and bool(held) and not _fitting(held, count)

    def lay(self, card: Card) -> "Deal":
        if card not in self.legal:
            raise CribbageError(self._why_not(card))
        pile = (*self.pile, card)
        left = [other for held in self._held for other in held if other != card]
        play = lay(pile, last=not _fitting(left, pile))
        return self._add(
            LedgerEntry(self.turn, Phase.PLAY, Cards((card,)), play.points, play.reason, play)
        )

    def take_points(self) -> "Deal":
        """Score what needs no choice: heels, or the next count of the show."""
        phase, who = self.phase, self.turn
        if phase is Phase.HEELS:
            jack = Cards((self.starter,))
            return self._add(LedgerEntry(who, phase, jack, POINTS_FOR_HEELS, "two for his heels"))
        if phase is None or phase is Phase.PLAY:
            raise CribbageError("A card must be laid next." if phase else "The deal is over.")
        cards = self.crib if phase is Phase.CRIB else self.hands[who.place]
        count = explain(cards, self.starter, crib=phase is Phase.CRIB)
        return self._add(
            LedgerEntry(who, phase, cards, count.total, count.spoken, explanation=count)
        )

    def claim(self, points: int, *, muggins: bool) -> "Deal":
        """Peg the next count at the points that its player claims, even if the claim is wrong."""
        counted = self.take_points()
        return counted.missing(counted.entries[-1].points - points, muggins=muggins)

    def missing(self, missed: int, *, muggins: bool) -> "Deal":
        """Take points off the latest entry. They are lost, or go to the opponent by muggins."""
        *earlier, full = self.entries
        short = replace(full, points=full.points - missed)
        pegged = replace(self, entries=(*earlier, short))
        if not muggins or missed <= 0 or pegged.winner:
            return pegged
        taken = LedgerEntry(full.player.other, Phase.MUGGINS, full.cards, missed, "muggins")
        return replace(self, entries=(*earlier, short, taken))

    def _add(self, entry: LedgerEntry) -> "Deal":
        return replace(self, entries=(*self.entries, entry))

    def _why_not(self, card: Card) -> str:
        refusal = f"{self.turn.capitalize()} cannot lay {card} next"
        if card not in self.held(self.turn) or not self.legal:
            return f"{refusal}. They may lay {listed(self.legal or ['nothing'], 'or')}."
        return (
            f"{refusal}: the count is {count_of(self.pile)}, and it would pass {LIMIT}. A player "
            f"who can lay a card must, so {listed(self.legal, 'or')} has to come first."
        )


def _fitting(cards: Sequence[Card], pile: Sequence[Card]) -> Cards:
    room = LIMIT - count_of(pile)
    return Cards(card for card in cards if card.value <= room)


def score_deal(
    *, pone: CardsLike, dealer: CardsLike, crib: CardsLike, starter: CardsLike
) -> Ledger:
    """Score a whole deal. Give each player's four cards in the order that they laid them.

    >>> score_deal(pone="4C 5D KH QS", dealer="6H 7S 9D 9C", crib="AC 2D 8H KS", starter="JH")
    <Ledger: pone 15, dealer 14>
    """
    return replay(read_deal(pone, dealer, crib, starter))[-1].ledger


def read_deal(pone: CardsLike, dealer: CardsLike, crib: CardsLike, starter: CardsLike) -> Deal:
    places = {
        "pone": parse_exactly(in_order(pone), 4, "Pone's hand"),
        "dealer": parse_exactly(in_order(dealer), 4, "The dealer's hand"),
        "crib": parse_exactly(crib, 4, "The crib"),
        "starter": Cards((parse_card(starter, "one card as the starter"),)),
    }
    for (first, cards), (second, others) in combinations(places.items(), 2):
        if card := next((card for card in others if card in cards), None):
            raise CribbageError(f"{card} ({card.code}) is used twice: in {first} and in {second}.")
    return Deal((places["pone"], places["dealer"]), places["crib"], places["starter"][0])


def replay(deal: Deal) -> tuple[Deal, ...]:
    """List every state from here to the end, with each player laying their cards in order."""
    if deal.phase is None:
        return (deal,)
    following = deal.lay(deal.held(deal.turn)[0]) if deal.legal else deal.take_points()
    return (deal, *replay(following))
