"""After a deal, what each choice cost. After a game: choices, counting and luck, set apart."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cribedu.coach import laying, throwing
from cribedu.coach.coached_game import CoachedGame, Decision, Stage
from cribedu.coach.remark import Remark
from cribedu.deal import Ledger, Phase
from cribedu.game.levels import Level
from cribedu.odds import kept_hands
from cribedu.odds.discarding import Opponent
from cribedu.questions.mistakes import KnownMistake
from cribedu.seats import Seat

AVERAGE_CRIB = 4.7
"""Between good players. docs/performance.md has ours beside the published figure."""
_AVERAGE_HEELS = 2 / 13


class GameReview(NamedTuple):
    """In points. All but luck are what the learner lost."""

    throwing: float
    laying: float
    counting: int
    muggins: int
    """What the computer took, of the points that were missed."""
    luck: float
    """The learner's, less the computer's."""
    mistake: KnownMistake | None
    """The one that would explain most of the miscounts."""
    let_pass: int
    """What the computer pegged and did not have."""


def opponent_model(game: CoachedGame) -> Opponent:
    return Opponent.RANDOM if game.options.level is Level.RANDOM else Opponent.SKILLED


def hint(game: CoachedGame) -> str:
    if game.stage is Stage.THROW:
        return throwing.hint(game.view, opponent_model(game))
    return laying.hint(game.view) if game.stage is Stage.LAY else ""


def remark(decision: Decision, opponent: Opponent) -> Remark:
    if decision.view.starter:
        return laying.review(decision.view, decision.cards[0])
    return throwing.review(decision.view, decision.cards, opponent)


def deal_review(game: CoachedGame) -> list[str]:
    """The coach's words on the latest deal, if there are any to say."""
    latest = (decision for decision in game.decisions if decision.deal == len(game.state.ledgers))
    return [words for decision in latest if (words := remark(decision, opponent_model(game)).words)]


def game_review(game: CoachedGame) -> GameReview:
    costs = [(bool(c.view.starter), remark(c, opponent_model(game)).cost) for c in game.decisions]
    attempts = (*(count.attempt for count in game.counts), *(call.attempt for call in game.calls))
    mistakes = Counter(each for attempt in attempts for each in attempt.mistakes)
    return GameReview(
        sum(cost for laid, cost in costs if not laid),
        sum(cost for laid, cost in costs if laid),
        sum(count.missed for count in game.counts) + sum(call.missed for call in game.calls),
        sum(_taken_by_muggins(game)),
        sum(_luck(game)),
        max(mistakes, key=mistakes.__getitem__, default=None),
        sum(max(check.pegged - check.count.total, 0) for check in game.checks),
    )


def _taken_by_muggins(game: CoachedGame) -> Iterator[int]:
    for number, ledger in enumerate(game.ledgers):
        for entry in ledger.entries:
            if entry.phase is Phase.MUGGINS and entry.player is not game.side.seat_in(number):
                yield entry.points


def _luck(game: CoachedGame) -> Iterator[float]:
    throws = (decision for decision in game.decisions if not decision.view.starter)
    for ledger, mine, theirs in zip(game.ledgers, throws, game.their_throws, strict=True):
        dealer, pone = (mine, theirs) if mine.view.dealer else (theirs, mine)
        luck = _dealers_luck(ledger, {Seat.DEALER: dealer, Seat.PONE: pone}, opponent_model(game))
        yield luck if mine.view.dealer else -luck


def _dealers_luck(ledger: Ledger, throws: dict[Seat, Decision], opponent: Opponent) -> float:
    """How far heels and each count beat the average, once the cost of the throws is put back."""
    given_up = {who: _given_up(decision, opponent) for who, decision in throws.items()}
    luck = (
        sum(entry.points for entry in ledger.entries if entry.phase is Phase.HEELS) - _AVERAGE_HEELS
    )
    for entry in ledger.entries:
        if (count := entry.explanation) and count.crib:
            luck += count.total + sum(crib for _, crib in given_up.values()) - AVERAGE_CRIB
        elif count:
            hand = count.total + given_up[entry.player][0] - _average_hand(entry.player)
            luck += hand if entry.player is Seat.DEALER else -hand
    return luck


def _given_up(throw: Decision, opponent: Opponent) -> tuple[float, float]:
    """How much higher the means of the hand and the crib are with the best throw."""
    choices = throwing.ranking(throw.view, opponent)
    best, chosen = choices[0], choices.throwing(throw.cards)
    crib = throwing.crib_mean(best) - throwing.crib_mean(chosen)
    return float(best.hand.mean - chosen.hand.mean), float(crib)


def _average_hand(seat: Seat) -> float:
    return float(kept_hands(dealer=seat is Seat.DEALER).mean)
