"""What a learner can see of a game: the board, and the cards that are face up."""

from collections.abc import Collection, Iterable

from markupsafe import Markup

from cribedu.cards import Card
from cribedu.coach.coached_game import CoachedGame, Stage
from cribedu.deal import Deal, LedgerEntry
from cribedu.display import faces
from cribedu.display.faces import board
from cribedu.display.html import NOTHING, aside, headline, joined, row, tag
from cribedu.display.words import plural
from cribedu.explanation import Explanation, running_totals
from cribedu.panels import _answering, _count
from cribedu.panels import _controls as ui
from cribedu.panels.game import _talk
from cribedu.pegging import count_of


def score(game: CoachedGame) -> Markup:
    drawn = tag("div", _board(game), kind="cb-board", aria_hidden=True)
    return _headline(game) + drawn


def picture(game: CoachedGame) -> Markup:
    held = game.view.cards if game.stage is not Stage.CUT else ()
    cards = faces.many(held) if held else row([faces.back()] * 2)
    return _headline(game) + _board(game) + cards


def _headline(game: CoachedGame) -> Markup:
    mine, theirs = map(game.state.rules.on_the_board, game.scores)
    return headline(f"You {mine} · Computer {theirs}")


def _board(game: CoachedGame) -> Markup:
    """The back peg leaps over the front one, so the gap between them is the latest score."""
    my_latest = their_latest = 0
    for number, ledger in enumerate(game.ledgers):
        for entry in (entry for entry in ledger.entries if entry.points):
            if entry.player is game.side.seat_in(number):
                my_latest = entry.points
            else:
                their_latest = entry.points
    mine, theirs = game.scores
    pegs = {"you": (mine - my_latest, mine), "computer": (theirs - their_latest, theirs)}
    return board(pegs, game.state.rules)


def scene(game: CoachedGame, picked: Collection[Card], *, helping: bool = False) -> Markup:
    """Unless it is `helping`, a learner who is to call their points adds up the count too."""
    if game.counting:
        return _answering.cards(game.counting)
    if check := game.checking:
        return _shown(check.count, "the computer's")
    if game.stage is Stage.CUT:
        cut = list(map(ui.still_card, game.cut)) if game.cut else [faces.back()] * 2
        return row([faces.labelled("You", cut[:1]), faces.labelled("Computer", cut[1:])], "1.1em")
    if not (deal := game.shown.deal):
        six = game.view.cards
        return _mine(ui.card_button(c, "pick", c.name, pressed=c in picked) for c in six)
    if (entry := _on_show(deal)) and entry.explanation:
        return _shown(entry.explanation, _talk.whose(game, entry.player))
    return _play(game, deal, hide_count=bool(game.calling) and not helping)


def _shown(count: Explanation, whose: str) -> Markup:
    return faces.spread(
        map(ui.still_card, count.hand), ui.still_card(count.starter), count.crib, whose
    )


def working(game: CoachedGame) -> Markup:
    """The lines of the count that is being made, or has just been."""
    if attempt := game.counting:
        return _count.figure(attempt.count, running_totals(attempt.claimed))
    entry = _on_show(game.shown.deal) if game.shown.deal and not game.checking else None
    count = entry.explanation if entry else None
    return (
        _count.figure(count, count.steps) + joined(map(aside, count.shapes)) if count else NOTHING
    )


def _on_show(deal: Deal) -> LedgerEntry | None:
    return next((e for e in reversed(deal.entries) if e.explanation), None)


def _mine(cards: Iterable[Markup], home: bool = True) -> Markup:
    drawn = faces.labelled("Your cards", faces.in_slots(cards, 4))
    return tag("div", drawn, kind="cb-mine", data_home="" if home else None)


def _play(game: CoachedGame, deal: Deal, hide_count: bool) -> Markup:
    view, laid = game.view, deal.last_count
    ended = laid and not deal.pile and not game.owes_go
    pile = (
        tag("span", ui.still_card(card), kind="cb-theirs" if card in view.laid[1] else "cb-yours")
        for card in laid
    )
    label = f"{'That count ended at' if ended else 'The count is'} {count_of(laid)}"
    middle = [
        faces.labelled("Starter", [ui.still_card(deal.starter)]),
        faces.labelled("Add up the count" if hide_count else label, [ui.box("pile", *pile)]),
    ]
    my_turn = game.stage in (Stage.LAY, Stage.GO)
    held = (
        ui.card_button(c, "lay", f"Lay the {c.name}") if my_turn else ui.still_card(c)
        for c in view.cards
    )
    crib = "yours" if view.dealer else "the computer's"
    theirs = aside(
        f"The computer holds {plural(4 - len(view.laid[1]), 'card')}. The crib is {crib}."
    )
    return theirs + row(middle, "1.1em") + _mine(held, home=game.stage is Stage.LAY)
