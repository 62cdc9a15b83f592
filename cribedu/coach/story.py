"""A finished game as the learner's chance of winning, step by step from the first deal."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from cribedu.cards import Cards
from cribedu.coach.coached_game import CoachedGame, Decision
from cribedu.deal import Deal, Ledger
from cribedu.game.analysis import analyse
from cribedu.game.winning import before_a_deal
from cribedu.seats import Seat


class Cause(Enum):
    THROW = auto()
    LAY = auto()
    COUNTING = auto()
    LUCK = auto()
    """All that the learner did not control: the cards, and how the computer played them."""


class Step(NamedTuple):
    deal: int
    cause: Cause
    before: float
    after: float
    decision: Decision | None = None

    @property
    def change(self) -> float:
        return self.after - self.before


def story(game: CoachedGame) -> list[Step]:
    """Each step starts where the last ended, so their changes add up to the result."""
    first = game.decisions[0].view
    chance, steps = before_a_deal(first.seat, first.needs), []
    for number, ledger in enumerate(game.ledgers):
        for cause, after, decision in _one_deal(game, number, ledger):
            steps.append(Step(number, cause, chance, after, decision))
            chance = after
    return steps


def _one_deal(
    game: CoachedGame, number: int, ledger: Ledger
) -> Iterator[tuple[Cause, float, Decision | None]]:
    decisions = [decision for decision in game.decisions if decision.deal == number]
    for decision in decisions:
        if len(decision.view.legal) > 1:
            choices, cause = (
                analyse(decision.view),
                Cause.LAY if decision.view.starter else Cause.THROW,
            )
            yield Cause.LUCK, choices[0].win, None
            yield cause, choices.choosing(decision.cards).win, decision
    seat, as_played = decisions[0].view.seat, _deal(game, decisions[0], ledger)
    yield Cause.LUCK, _standing(_truly_counted(as_played), seat), None
    yield Cause.COUNTING, _standing(as_played, seat), None


def _deal(game: CoachedGame, mine: Decision, ledger: Ledger) -> Deal:
    theirs = game.their_throws[mine.deal]
    pone, dealer = (theirs, mine) if mine.view.dealer else (mine, theirs)
    return Deal(
        hands=(_kept(pone), _kept(dealer)),
        crib=Cards(sorted((*mine.cards, *theirs.cards))),
        starter=ledger.starter,
        start=pone.view.scores,
        entries=ledger.entries,
        rules=game.state.rules,
    )


def _kept(throw: Decision) -> Cards:
    return Cards(card for card in throw.view.cards if card not in throw.cards)


def _truly_counted(as_played: Deal) -> Deal:
    """With the same cards laid. If a miscount ended it early, the rest go down as they fit."""
    deal, laid = replace(as_played, entries=()), [e.cards[0] for e in as_played.entries if e.play]
    while deal.phase:
        deal = (
            deal.lay(laid.pop(0) if laid else deal.legal[0]) if deal.legal else deal.take_points()
        )
    return deal


def _standing(deal: Deal, seat: Seat) -> float:
    """The chance of the player in that seat, once this deal is over."""
    if deal.winner:
        return float(deal.winner is seat)
    mine, theirs = (deal.rules.target - deal.scores[each.place] for each in (seat, seat.other))
    return before_a_deal(seat.other, (mine, theirs))
