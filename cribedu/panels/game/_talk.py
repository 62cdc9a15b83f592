"""What has just happened in a game, and what to do next."""

from markupsafe import Markup

from cribedu.coach.coached_game import CoachedGame, Stage
from cribedu.deal import Deal, LedgerEntry, Seat
from cribedu.display.html import line
from cribedu.display.words import listed
from cribedu.panels import _answering
from cribedu.panels import _controls as ui
from cribedu.panels.game import _pace, _verdicts
from cribedu.pegging import LIMIT
from cribedu.questions.feedback import draw_feedback
from cribedu.questions.moves import Style

_SKUNKS = ("", " That is a skunk.", " That is a double skunk.")
_GO = "1 for the last card."


def news(game: CoachedGame) -> Markup:
    deal = game.shown.deal
    if attempt := game.counting or game.calling:
        return _answering.verdict(attempt)
    if check := game.checking:
        claim = line(f"The computer counts its {check.count.mode}: “{check.said.total}.”")
        return claim + ui.about(["really"], draw_feedback(check.feedback))
    if deal is None:
        return line(_before_the_throw(game))
    entries = [entry for entry in deal.entries if entry.play or entry.explanation]
    if not entries:
        return line(_the_starter(game, deal))
    if play := entries[-1].play:
        short = entries[-1].points < play.points
        return line(_the_play(game, deal)) + (_verdicts.on_a_short_call(game) if short else "")
    return _the_show(game, entries[-1])


def prompt(game: CoachedGame) -> Markup:
    return ui.box("prompt", _next_step(game))


def _does(game: CoachedGame, player: Seat, verb: str) -> str:
    return f"You {verb}" if player is game.seat else f"The computer {verb}s"


def whose(game: CoachedGame, player: Seat) -> str:
    return "your" if player is game.seat else "the computer's"


def _before_the_throw(game: CoachedGame) -> str:
    if game.cut is None:
        return "You each cut a card. The lower one deals first, and an ace is low."
    dealer = f"{_does(game, Seat.DEALER, 'deal')}."
    if game.state.ledgers:
        return dealer
    cut = "You cut {}, and the computer cut {}.".format(*game.cut)
    return f"{cut} {'Those are equal.' if game.stage is Stage.CUT else dealer}"


def _the_starter(game: CoachedGame, deal: Deal) -> str:
    words = f"You threw {listed(game.view.thrown)}. The starter is {deal.starter}."
    heels = (f"{_does(game, entry.player, 'peg')} {entry.reason}." for entry in deal.entries)
    return " ".join([words, *heels])


def _the_play(game: CoachedGame, deal: Deal) -> str:
    entry = deal.turns_taken[-1]
    assert entry.play
    if game.said_go:
        words = "You say go."
        return f"{words} The computer pegs {_GO}" if _has_go(deal) else words
    early = deal.before_the_go.turns_taken[-1]
    words = f"{_does(game, entry.player, 'lay')} {entry.cards}, making {entry.play.count}"
    words += f": {early.reason}." if early.play and early.play.points else "."
    if deal.before_the_go.winner:
        return words
    if deal.passes(other := entry.player.other) and other is not game.seat:
        words += " The computer says go."
    pegs = "You peg" if entry.player is game.seat else "It pegs"
    return f"{words} {pegs} {_GO}" if _has_go(deal) else words


def _has_go(deal: Deal) -> bool:
    return deal.scores != deal.before_the_go.scores


def _the_show(game: CoachedGame, entry: LedgerEntry) -> Markup:
    count = entry.explanation
    assert count
    said = f"“{count.spoken.capitalize()}.”"
    if game.counts and game.counts[-1].attempt.count == count:
        return _verdicts.on_a_count(game, entry, said)
    if game.checks and game.checks[-1].count == count:
        return _verdicts.on_a_check(game, game.checks[-1], said)
    owner = whose(game, entry.player).capitalize()
    return line(f"{owner} {entry.phase} scores {count.total}. {said}")


def _next_step(game: CoachedGame) -> str:
    match game.stage:
        case Stage.CUT:
            return "Press Cut."
        case Stage.THROW:
            return f"Your turn. Tap two cards for {whose(game, Seat.DEALER)} crib, then Throw."
        case Stage.GO:
            return f"Your turn, but every card of yours would pass {LIMIT}. Say go."
        case Stage.LAY:
            return f"{_new_count(game)}Your {_turn(game)}. Tap a card to lay it."
        case Stage.CALL:
            card = game.deal.last_count[-1]
            return f"Call your points. What does your {card} peg, leaving out any go?"
        case Stage.CHECK:
            return "Is it right? Agree, or give the true total and challenge."
        case Stage.REPLY:
            press = "" if _pace.pause(game) else " Press Next."
            return f"{_new_count(game)}The computer's {_turn(game)}.{press}"
        case Stage.COUNT if attempt := game.counting:
            how = _answering.prompt(attempt) if attempt.style is Style.TAP else "Type its total."
            return f"Count your {attempt.count.mode}. {how}"
        case Stage.SHOW:
            deal = game.deal
            over = "The play is over. " if deal.turns_taken[-1].play else ""
            then = "Next comes" if _pace.pause(game) else "Press Next to count"
            return f"{over}{then} {whose(game, deal.turn)} {deal.phase}."
        case Stage.DEAL:
            return f"That is the end of the deal. {_does(game, Seat.PONE, 'deal')} next."
    low, high = sorted(game.scores)
    winner = game.seat if game.scores[0] == high else game.seat.other
    rules = game.state.rules
    skunk = _SKUNKS[rules.skunks(low)]
    return f"{_does(game, winner, 'win')}, by {rules.target} to {low}.{skunk}"


def _new_count(game: CoachedGame) -> str:
    return "A new count starts. " if game.deal.last_count and not game.deal.pile else ""


def _turn(game: CoachedGame) -> str:
    deal = game.deal
    if not deal.pile:
        return "lead"
    return "turn again" if deal.turns_taken[-1].player == deal.turn else "turn"
