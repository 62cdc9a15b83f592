"""What has just happened in a game, and what to do next."""

from markupsafe import Markup

from cribedu.deal import GAME, Deal, LedgerEntry, Phase
from cribedu.display import counts
from cribedu.display.html import NOTHING, joined, line, verdict
from cribedu.notation.words import listed, plural
from cribedu.panels import _controls as ui
from cribedu.panels import _counting
from cribedu.pegging import LIMIT
from cribedu.practice.coach.sitting import Count, Sitting
from cribedu.practice.diagnosis import diagnose_count
from cribedu.scoring import Kind
from cribedu.seats import Seat

_SKUNK_LINE = 91
_GO = "1 for the last card."


def moment(sitting: Sitting) -> str:
    """A name for this point in the game, which a press of Next carries back."""
    entries = sitting.game.deal.entries if sitting.game.deal else ()
    return f"{sitting.stage}/{sitting.cuts}/{len(sitting.game.ledgers)}/{len(entries)}"


def news(sitting: Sitting) -> Markup:
    deal = sitting.shown.deal
    if attempt := sitting.counting:
        return counts.feedback(attempt.feedback) if attempt.feedback is not None else NOTHING
    if deal is None:
        return line(_before_the_throw(sitting))
    entries = [entry for entry in deal.entries if entry.play or entry.explanation]
    if not entries:
        return line(_the_starter(sitting, deal))
    if entries[-1].play:
        return line(_the_play(sitting, deal))
    return _the_show(sitting, entries[-1])


def prompt(sitting: Sitting) -> Markup:
    return ui.box("prompt", _next_step(sitting))


def _does(sitting: Sitting, player: Seat, verb: str) -> str:
    return f"You {verb}" if player == sitting.seat else f"The computer {verb}s"


def whose(sitting: Sitting, player: Seat) -> str:
    return "your" if player == sitting.seat else "the computer's"


def _before_the_throw(sitting: Sitting) -> str:
    if sitting.cut is None:
        return "You each cut a card. The lower one deals first, and an ace is low."
    dealer = f"{_does(sitting, Seat.DEALER, 'deal')}."
    if sitting.game.ledgers:
        return dealer
    cut = "You cut {}, and the computer cut {}.".format(*sitting.cut)
    return f"{cut} {'Those are equal.' if sitting.stage == 'cut' else dealer}"


def _the_starter(sitting: Sitting, deal: Deal) -> str:
    words = f"You threw {listed(sitting.view.thrown)}. The starter is {deal.starter}."
    heels = (f"{_does(sitting, entry.player, 'peg')} {entry.reason}." for entry in deal.entries)
    return " ".join([words, *heels])


def _the_play(sitting: Sitting, deal: Deal) -> str:
    entry = deal.entries[-1]
    assert entry.play
    if sitting.said_go:
        words = "You say go."
        return f"{words} The computer pegs {_GO}" if _has_go(deal) else words
    early = deal.before_the_go.entries[-1]
    words = f"{_does(sitting, entry.player, 'lay')} {entry.cards}, making {entry.play.count}"
    words += f": {early.reason}." if early.points else "."
    if deal.before_the_go.winner:
        return words
    if deal.passes(other := entry.player.other) and other != sitting.seat:
        words += " The computer says go."
    pegs = "You peg" if entry.player == sitting.seat else "It pegs"
    return f"{words} {pegs} {_GO}" if _has_go(deal) else words


def _has_go(deal: Deal) -> bool:
    return deal.scores != deal.before_the_go.scores


def _the_show(sitting: Sitting, entry: LedgerEntry) -> Markup:
    count = entry.explanation
    assert count
    said = f"“{count.spoken.capitalize()}.”"
    if not sitting.counts or sitting.counts[-1].attempt.count != count:
        owner = whose(sitting, entry.player).capitalize()
        return line(f"{owner} {entry.phase} scores {count.total}. {said}")
    missed = count.total - entry.points
    if not missed:
        return verdict(True, f"Right: you peg {count.total}. {said}")
    lost = f"You lose the {plural(missed, 'point')} that you missed."
    fate = lost if sitting.counts[-1].missed else "That is enough."
    if sitting.deal.entries[-1].phase is Phase.MUGGINS:
        fate = f"The computer calls muggins, and pegs the {missed} that you missed."
    return verdict(
        False,
        f"Your {entry.phase} scores {count.total}. You counted {entry.points}. {fate}",
        _diagnosis(sitting.counts[-1], entry.points),
    )


def _diagnosis(count: Count, points: int) -> Markup:
    if not count.overlooked:
        return counts.clues(diagnose_count(count.attempt.count, points).clues)
    return joined(
        line(f"You missed {'a ' * (c.kind is not Kind.NOBS)}{c.kind}: {c.cards}, for {c.points}.")
        for c in count.overlooked
    )


def _next_step(sitting: Sitting) -> str:
    match sitting.stage:
        case "cut":
            return "Press Cut."
        case "throw":
            return f"Your turn. Tap two cards for {whose(sitting, Seat.DEALER)} crib, then Throw."
        case "go":
            return f"Your turn, but every card of yours would pass {LIMIT}. Say go."
        case "lay":
            return f"{_new_count(sitting)}Your {_turn(sitting)}. Tap a card to lay it."
        case "reply":
            return f"{_new_count(sitting)}The computer's {_turn(sitting)}. Press Next."
        case "count" if attempt := sitting.counting:
            how = _counting.prompt(attempt) if attempt.style == "tap" else "Type its total."
            return f"Count your {attempt.count.mode}. {how}"
        case "show":
            deal = sitting.deal
            over = "The play is over. " if deal.entries[-1].play else ""
            return f"{over}Press Next to count {whose(sitting, deal.turn)} {deal.phase}."
        case "deal":
            return f"That is the end of the deal. {_does(sitting, Seat.PONE, 'deal')} next."
    low, high = sorted(sitting.scores)
    winner = sitting.seat if sitting.scores[0] == high else sitting.seat.other
    skunk = " That is a skunk." if low < _SKUNK_LINE else ""
    return f"{_does(sitting, winner, 'win')}, by {min(high, GAME)} to {low}.{skunk}"


def _new_count(sitting: Sitting) -> str:
    return "A new count starts. " if sitting.deal.last_count and not sitting.deal.pile else ""


def _turn(sitting: Sitting) -> str:
    deal = sitting.deal
    if not deal.pile:
        return "lead"
    return "turn again" if deal.entries[-1].player == deal.turn else "turn"
