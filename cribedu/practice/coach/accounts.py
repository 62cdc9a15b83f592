"""After a deal, what each choice cost. After a game: choices, counting and luck, set apart."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cribedu.deal import Ledger, Phase
from cribedu.odds import kept_hands
from cribedu.practice.coach import laying, throwing
from cribedu.practice.coach.remark import Remark
from cribedu.practice.coach.sitting import Choice, Sitting
from cribedu.practice.questions import Fault
from cribedu.seats import Seat

AVERAGE_CRIB = 4.7
"""Between good players. docs/performance.md has ours beside the published figure."""
_AVERAGE_HEELS = 2 / 13


class Accounts(NamedTuple):
    """In points. All but luck are what the learner lost."""

    throwing: float
    laying: float
    counting: int
    muggins: int
    """What the computer took, of the points that were missed."""
    luck: float
    """The learner's, less the computer's."""
    mistake: Fault | None
    """The one that would explain most of the miscounts."""


def opponent_model(sitting: Sitting) -> str:
    return "random" if sitting.level == "random" else "skilled"


def hint(sitting: Sitting) -> str:
    if sitting.stage == "throw":
        return throwing.hint(sitting.view, opponent_model(sitting))
    return laying.hint(sitting.view) if sitting.stage == "lay" else ""


def remark(choice: Choice, opponent: str) -> Remark:
    if choice.view.starter:
        return laying.review(choice.view, choice.cards[0])
    return throwing.review(choice.view, choice.cards, opponent)


def deal_review(sitting: Sitting) -> list[str]:
    """The coach's words on the latest deal, if there are any to say."""
    latest = (choice for choice in sitting.choices if choice.deal == len(sitting.game.ledgers))
    return [words for choice in latest if (words := remark(choice, opponent_model(sitting)).words)]


def accounts(sitting: Sitting) -> Accounts:
    costs = [
        (bool(c.view.starter), remark(c, opponent_model(sitting)).cost) for c in sitting.choices
    ]
    faults = Counter(fault for count in sitting.counts for fault in count.attempt.faults)
    return Accounts(
        sum(cost for laid, cost in costs if not laid),
        sum(cost for laid, cost in costs if laid),
        sum(count.missed for count in sitting.counts),
        sum(
            e.points
            for ledger in sitting.ledgers
            for e in ledger.entries
            if e.phase is Phase.MUGGINS
        ),
        sum(_luck(sitting)),
        max(faults, key=faults.__getitem__, default=None),
    )


def _luck(sitting: Sitting) -> Iterator[float]:
    throws = (choice for choice in sitting.choices if not choice.view.starter)
    for ledger, mine, theirs in zip(sitting.ledgers, throws, sitting.their_throws, strict=True):
        dealer, pone = (mine, theirs) if mine.view.dealer else (theirs, mine)
        luck = _dealers_luck(
            ledger, {Seat.DEALER: dealer, Seat.PONE: pone}, opponent_model(sitting)
        )
        yield luck if mine.view.dealer else -luck


def _dealers_luck(ledger: Ledger, throws: dict[Seat, Choice], opponent: str) -> float:
    """How far heels and each count beat the average, once the cost of the throws is put back."""
    given_up = {who: _given_up(choice, opponent) for who, choice in throws.items()}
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


def _given_up(throw: Choice, opponent: str) -> tuple[float, float]:
    """How much higher the means of the hand and the crib are with the best throw."""
    choices = throwing.ranking(throw.view, opponent)
    best, chosen = choices[0], choices.throwing(throw.cards)
    crib = throwing.crib_mean(best) - throwing.crib_mean(chosen)
    return float(best.hand.mean - chosen.hand.mean), float(crib)


def _average_hand(seat: Seat) -> float:
    return float(kept_hands(dealer=seat is Seat.DEALER).mean)
