"""After a deal, what each choice cost. After a game: choices, counting and luck, set apart."""

from collections import Counter
from typing import NamedTuple

from cribedu.coach import laying, throwing
from cribedu.coach.coached_game import CoachedGame, Decision, Stage
from cribedu.coach.remark import Remark
from cribedu.deal import Phase, Side
from cribedu.questions.mistakes import KnownMistake


class GameReview(NamedTuple):
    """The points that the learner lost."""

    throwing: float
    laying: float
    counting: int
    muggins: int
    """What the computer took, of the points that were missed."""
    mistake: KnownMistake | None
    """The one that would explain most of the miscounts."""
    their_counting: int
    """What the computer's miscounts cost the learner. It is negative if the learner gained."""


def hint(game: CoachedGame) -> str:
    if game.stage is Stage.THROW:
        return throwing.hint(game.view)
    return laying.hint(game.view) if game.stage is Stage.LAY else ""


def remark(decision: Decision) -> Remark:
    if decision.view.starter:
        return laying.review(decision.view, decision.cards[0])
    return throwing.review(decision.view, decision.cards)


def deal_review(game: CoachedGame) -> list[tuple[Decision, str]]:
    """The coach's words on the latest deal, if there are any to say."""
    latest = (decision for decision in game.decisions if decision.deal == len(game.state.ledgers))
    return [(decision, words) for decision in latest if (words := remark(decision).words)]


def game_review(game: CoachedGame) -> GameReview:
    costs = [(bool(choice.view.starter), remark(choice).points) for choice in game.decisions]
    attempts = (*(count.attempt for count in game.counts), *(call.attempt for call in game.calls))
    mistakes = Counter(each for attempt in attempts for each in attempt.mistakes)
    pegged_too_many = sum(check.pegged - check.count.total for check in game.checks)
    return GameReview(
        sum(cost for laid, cost in costs if not laid),
        sum(cost for laid, cost in costs if laid),
        sum(count.missed for count in game.counts) + sum(call.missed for call in game.calls),
        _taken_by_muggins(game, game.side.other),
        max(mistakes, key=mistakes.__getitem__, default=None),
        pegged_too_many - _taken_by_muggins(game, game.side),
    )


def _taken_by_muggins(game: CoachedGame, side: Side) -> int:
    return sum(
        entry.points
        for number, ledger in enumerate(game.ledgers)
        for entry in ledger.entries
        if entry.phase is Phase.MUGGINS and entry.player is side.seat_in(number)
    )
