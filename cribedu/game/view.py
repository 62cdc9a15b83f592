"""What a player is shown, and how to work out a position in the play from the cards laid."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Protocol

from cribedu.cards import Card, Cards, CardsLike, parse_exactly
from cribedu.deal import GAME, POINTS_FOR_HEELS, Rules, Seat
from cribedu.display.words import plural
from cribedu.notation import JACK, CribbageError, flag
from cribedu.pegging import LIMIT, count_of, lay


@dataclass(frozen=True, slots=True)
class View:
    """All that a player in one seat could know. Each pair has my value first, and then theirs."""

    cards: Cards
    """The cards still held: six before the throw, and then up to four."""
    dealer: bool
    scores: tuple[int, int]
    thrown: Cards
    starter: Card | None
    pile: Cards
    """The cards of this count."""
    laid: tuple[Cards, Cards]
    legal: Cards
    """The cards that may be thrown, or laid, now."""
    target: int = GAME
    """The score that wins."""

    @property
    def needs(self) -> tuple[int, int]:
        """The points that I still need to win, and the points that my opponent needs."""
        return self.target - self.scores[0], self.target - self.scores[1]

    @property
    def seat(self) -> Seat:
        return Seat.of(self.dealer)

    @classmethod
    def dealt(
        cls, cards: CardsLike, *, dealer: bool, scores: tuple[int, int] = (0, 0), target: int = GAME
    ) -> "View":
        """Make the view of six cards before the throw, for trying out a player's `discard`."""
        six, none = parse_exactly(cards, 6, "A deal"), Cards()
        mine, theirs = scores
        return cls(
            six, flag("dealer", dealer), (mine, theirs), none, None, none, (none, none), six, target
        )


class Player(Protocol):
    def discard(self, view: View) -> CardsLike:
        """Choose two cards for the crib."""

    def lay(self, view: View) -> CardsLike:
        """Choose one card to lay. A player who cannot go is not asked."""


# Working out how the play came to where it is, and refusing a position that could not arise.

_HIGHEST_VALUE = 10


class Turn(NamedTuple):
    """One player's turn in the play, with the pile that they faced."""

    mine: bool
    pile: Cards
    card: Card | None
    """The card that was laid, or None if the player could not lay one."""

    @property
    def room(self) -> int:
        return LIMIT - count_of(self.pile)

    @property
    def could_be_a_go(self) -> bool:
        return self.card is None and self.room < _HIGHEST_VALUE


def turns(view: View) -> Iterator[Turn]:
    """Yield every turn up to my present turn. The rules leave only one order for the cards."""
    mine, theirs = map(list, view.laid)
    pile, my_turn, passes = Cards(), not view.dealer, 0
    while True:
        to_lay, room = mine if my_turn else theirs, LIMIT - count_of(pile)
        card = to_lay.pop(0) if to_lay and to_lay[0].value <= room else None
        yield Turn(my_turn, pile, card)
        if card:
            pile, passes = Cards((*pile, card)), 0
        elif my_turn and not mine + theirs and any(held.value <= room for held in view.cards):
            return
        elif (passes := passes + 1) == 2:
            pile, passes = Cards(), 0
        my_turn = not my_turn


def in_the_play(view: View) -> View:
    """Check a view's cards, and work out its pile and its legal cards from them."""
    _refuse_wrong_numbers(view)
    _refuse_repeats(view)
    *past, now = turns(view)
    for number, turn in enumerate(past):
        if not turn.card:
            _refuse_false_go(view, turn, past[number:])
    legal = Cards(card for card in view.cards if card.value <= now.room)
    return replace(view, pile=now.pile, legal=legal)


def pegged_so_far(view: View) -> tuple[int, int]:
    """Return my points and the opponent's in this deal, from heels and from the cards laid."""
    points = {True: 0, False: 0}
    if view.starter and view.starter.rank == JACK:
        points[view.dealer] += POINTS_FOR_HEELS
    if any(view.laid):
        *past, now = turns(view)
        layings = [turn for turn in past if turn.card]
        for turn, following in pairwise([*layings, now]):
            assert turn.card
            points[turn.mine] += lay((*turn.pile, turn.card), last=not following.pile).points
    return points[True], points[False]


def refuse_impossible(view: View) -> None:
    Rules.read(view.target).read_scores(view.scores, "The scores")
    _refuse_repeats(view)
    if not view.legal:
        raise CribbageError("There is no choice to make: no card may be thrown or laid.")
    if view.starter and count_of(view.pile) + max(card.value for card in view.legal) > LIMIT:
        raise CribbageError(f"A card that would take the count past {LIMIT} is not legal.")
    if not view.starter and len(view.cards) != 6:
        raise CribbageError("Before the starter is cut, a player holds six cards.")


def _refuse_repeats(view: View) -> None:
    cards = (*view.cards, *view.thrown, *view.laid[0], *view.laid[1], view.starter)
    for card, times in Counter(filter(None, cards)).items():
        if times > 1:
            raise CribbageError(f"{card} is given twice, but a deck has one.")


def _refuse_wrong_numbers(view: View) -> None:
    held, laid = len(view.cards), len(view.laid[0])
    if not held or held + laid != 4:
        raise CribbageError(
            f"You hold {plural(held, 'card')} and have laid {laid}. In the play those make four, "
            "with at least one still to lay."
        )
    if len(view.laid[1]) > 4:
        raise CribbageError(f"Your opponent has four cards to lay, not {len(view.laid[1])}.")
    if len(view.thrown) not in (0, 2):
        raise CribbageError(f"A throw is two cards, not {len(view.thrown)}.")


def _refuse_false_go(view: View, turn: Turn, since: list[Turn]) -> None:
    """Refuse a go by a player who held a card that fitted, since such a card must be laid."""
    later = [each.card for each in since if each.card and each.mine == turn.mine]
    known = [*later, *view.cards] if turn.mine else later
    when = f"on a count of {count_of(turn.pile)}" if turn.pile else "to lead"
    if fits := next((card for card in known if card.value <= turn.room), None):
        whose = "your" if turn.mine else "your opponent's"
        raise CribbageError(
            f"It was {whose} turn {when}, and {fits} fitted, so a card had to be laid. "
            "Check who deals, and the order of the cards."
        )
    if not turn.mine and len(view.laid[1]) < 4 and not turn.could_be_a_go:
        raise CribbageError(
            f"It is your opponent's turn {when}, and any card would fit. "
            "Add the card that they laid, or check who deals."
        )
