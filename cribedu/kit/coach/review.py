"""The coach's review: what each choice cost, and how the chance of winning moved in a game."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import zip_longest
from typing import NamedTuple

from cribedu.cards import Cards
from cribedu.deal import Deal, Ledger, Phase, Seat, Side
from cribedu.game.analysis import analyse
from cribedu.game.winning import before_a_deal
from cribedu.kit.coach import advice
from cribedu.kit.coach.advice import Remark
from cribedu.kit.coach.coached_game import CoachedGame, Decision, Stage
from cribedu.kit.questions.mistakes import KnownMistake

# What each choice cost.


class GameReview(NamedTuple):
    """The points that the learner lost in a game, by where they were lost."""

    throwing: float
    laying: float
    counting: int
    muggins: int
    """What the computer took, of the points that were missed."""
    mistake: KnownMistake | None
    """The mistake that would explain most of the miscounts."""
    their_counting: int
    """What the computer's miscounts cost the learner. It is negative if the learner gained."""


def hint(game: CoachedGame) -> str:
    """Return the coach's hint on the throw or the card that is due, or "" if neither is."""
    if game.stage is Stage.THROW:
        return advice.throw_hint(game.view)
    return advice.card_hint(game.view) if game.stage is Stage.LAY else ""


def _remark_on(decision: Decision) -> Remark:
    if decision.view.starter:
        return advice.review_card(decision.view, decision.cards[0])
    return advice.review_throw(decision.view, decision.cards)


def deal_review(game: CoachedGame) -> list[tuple[Decision, str]]:
    """List the choices in the latest deal that the coach has words on, each with its words."""
    latest = (decision for decision in game.decisions if decision.deal == len(game.state.ledgers))
    return [(decision, words) for decision in latest if (words := _remark_on(decision).words)]


def game_review(game: CoachedGame) -> GameReview:
    """Add up what the learner lost by throwing, by laying and by counting."""
    costs = [(bool(choice.view.starter), _remark_on(choice).points) for choice in game.decisions]
    attempts = (*(count.attempt for count in game.counts), *(call.attempt for call in game.calls))
    mistakes = Counter(mistake for attempt in attempts for mistake in attempt.mistakes)
    missed = sum(count.missed for count in game.counts) + sum(call.missed for call in game.calls)
    pegged_too_many = sum(check.pegged - check.count.total for check in game.checks)
    return GameReview(
        throwing=sum(cost for laid, cost in costs if not laid),
        laying=sum(cost for laid, cost in costs if laid),
        counting=missed,
        muggins=_taken_by_muggins(game, game.side.other),
        mistake=max(mistakes, key=mistakes.__getitem__, default=None),
        their_counting=pegged_too_many - _taken_by_muggins(game, game.side),
    )


def _taken_by_muggins(game: CoachedGame, side: Side) -> int:
    return sum(
        entry.points
        for number, ledger in enumerate(game.ledgers)
        for entry in ledger.entries
        if entry.phase is Phase.MUGGINS and entry.player is side.seat_in(number)
    )


# How the chance of winning moved.


class Cause(Enum):
    """What moved the learner's chance of winning."""

    THROW = auto()
    LAY = auto()
    COUNTING = auto()
    """The learner's own counts and calls, with whatever the computer took by muggins."""
    THEIR_COUNTING = auto()
    """The computer's counts, with whatever the learner took by muggins."""
    LUCK = auto()
    """The cards, and how the computer played them."""


class StoryStep(NamedTuple):
    """One change in the learner's chance of winning."""

    deal: int
    cause: Cause
    before: float
    after: float
    decision: Decision | None = None

    @property
    def change(self) -> float:
        return self.after - self.before


def story(game: CoachedGame) -> list[StoryStep]:
    """Tell a finished game as the learner's chance of winning, step by step from the first deal.

    Each step starts where the last ended, so their changes add up to the result.
    """
    first = game.decisions[0].view
    chance, steps = before_a_deal(first.seat, first.needs), []
    for number, ledger in enumerate(game.ledgers):
        for cause, after, decision in _one_deal(game, number, ledger):
            steps.append(StoryStep(number, cause, chance, after, decision))
            chance = after
    return steps


def _one_deal(
    game: CoachedGame, number: int, ledger: Ledger
) -> Iterator[tuple[Cause, float, Decision | None]]:
    """Return each step of one deal: its cause, the chance after it, and any decision behind it."""
    decisions = [decision for decision in game.decisions if decision.deal == number]
    for decision in decisions:
        if len(decision.view.legal) > 1:
            choices = analyse(decision.view)
            cause = Cause.LAY if decision.view.starter else Cause.THROW
            yield Cause.LUCK, choices[0].win, None
            yield cause, choices.choosing(decision.cards).win, decision
    seat, as_played = decisions[0].view.seat, _deal(game, decisions[0], ledger)
    yield Cause.LUCK, _standing(_replayed(as_played, with_slips_of=None), seat), None
    yield Cause.COUNTING, _standing(_replayed(as_played, with_slips_of=seat), seat), None
    yield Cause.THEIR_COUNTING, _standing(as_played, seat), None


def _deal(game: CoachedGame, mine: Decision, ledger: Ledger) -> Deal:
    """Put a finished deal together again, from the two throws and its ledger."""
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


def _replayed(as_played: Deal, with_slips_of: Seat | None) -> Deal:
    """Play the same cards again, with every count right but for one player's slips.

    If a miscount ended the game early, the cards that were never laid go down as they fit.
    """
    deal, entries = replace(as_played, entries=()), as_played.entries
    for entry, following in zip_longest(entries, entries[1:]):
        if entry.phase is Phase.MUGGINS or deal.winner:
            continue
        deal = deal.lay(entry.cards[0]) if entry.play else deal.take_points()
        if entry.player is with_slips_of:
            muggins = following is not None and following.phase is Phase.MUGGINS
            deal = deal.missing(deal.entries[-1].points - entry.points, muggins=muggins)
    while deal.phase:
        deal = deal.lay(deal.legal[0]) if deal.legal else deal.take_points()
    return deal


def _standing(deal: Deal, seat: Seat) -> float:
    """Return the chance of winning for the player in this seat, once this deal is over."""
    if deal.winner:
        return float(deal.winner is seat)
    mine, theirs = (deal.rules.target - deal.scores[player.place] for player in (seat, seat.other))
    return before_a_deal(seat.other, (mine, theirs))
