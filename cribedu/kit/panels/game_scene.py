"""What a learner sees of a game: the table, the news, and the buttons for their move."""

from collections.abc import Collection, Iterable

from markupsafe import Markup

from cribedu.cards import Card
from cribedu.deal import Deal, LedgerEntry, Phase, Seat
from cribedu.display import faces
from cribedu.display.faces import board
from cribedu.display.html import NOTHING, Content, aside, headline, joined, line, row, tag, verdict
from cribedu.display.words import listed, plural
from cribedu.explanation import Explanation, running_totals
from cribedu.game.players import Level
from cribedu.kit.coach.coached_game import Check, CoachedGame, PeggedCount, Stage
from cribedu.kit.panels import answers
from cribedu.kit.panels import answers as _answering
from cribedu.kit.panels import controls as ui
from cribedu.kit.progress.entries import GAME_STYLES, TARGETS
from cribedu.kit.questions.attempts import Style
from cribedu.kit.questions.hands import shortfall
from cribedu.kit.questions.question import draw_clues, draw_feedback
from cribedu.pegging import LIMIT, count_of
from cribedu.scoring import Combination, Kind

# When the game moves on by itself, and how long it leaves for reading what is on the screen.

# In seconds.
_GLANCE = 1.2
_SENTENCE = 2.5
_EACH_COMBINATION = 0.8


def pause(game: CoachedGame) -> float | None:
    """None if it waits for the learner, as it always does after a mistake has been explained."""
    if game.options.stepping or game.stage not in (Stage.REPLY, Stage.SHOW):
        return None
    if not game.deal.entries:
        return _SENTENCE
    latest = game.deal.turns_taken[-1]
    if count := latest.explanation:
        checked = game.checks[-1] if game.checks and game.checks[-1].count == count else None
        if latest.points != count.total or (checked and checked.error):
            return None
        seen = checked or (latest.player is game.seat and not game.options.count_for_me)
        return _SENTENCE if seen else _SENTENCE + _EACH_COMBINATION * len(count.combinations)
    if latest.play and latest.points != latest.play.points:
        return None
    return _SENTENCE if latest.points or game.deal.passes(latest.player.other) else _GLANCE


# What is said once a learner's count or call, or their check of the computer, has been pegged.


def on_a_count(game: CoachedGame, entry: LedgerEntry, said: str) -> Markup:
    pegged = game.counts[-1]
    total = pegged.attempt.count.total
    if entry.points == total:
        return verdict(True, f"Right: you peg {total}. {said}")
    fate = _fate(game, pegged.missed)
    return verdict(
        False,
        f"Your {entry.phase} scores {total}. You counted {entry.points}. {fate}",
        _diagnosis(pegged, entry.points),
    )


def on_a_short_call(game: CoachedGame) -> Markup:
    attempt, called, missed = game.calls[-1]
    words = f"You called {called}. {_fate(game, missed)}"
    return verdict(
        False, words, draw_clues(attempt.feedback.clues if attempt.feedback is not None else ())
    )


def on_a_check(game: CoachedGame, check: Check, said: str) -> Markup:
    truth = f"{check.count.mode} scores {check.count.total}"
    if not check.error:
        return verdict(True, f"The computer was right: its {truth}. {said}")
    mistake = check.announced.mistake
    how = line(f"It {mistake.wording}. {mistake.rule}") if mistake else ""
    if not check.caught:
        return verdict(False, f"The computer's {truth}, but it pegs {check.pegged}.", how)
    taken = f" You call muggins, and peg {-check.error}." if _was_muggins(game) else ""
    return verdict(True, f"Caught! Its {truth}, and it pegs {check.pegged}.{taken}", how)


def _was_muggins(game: CoachedGame) -> bool:
    return game.deal.entries[-1].phase is Phase.MUGGINS


def _fate(game: CoachedGame, missed: int) -> str:
    if not missed:
        return "That is enough to win."
    if _was_muggins(game):
        return f"The computer calls muggins, and pegs the {missed} that you missed."
    return f"You lose the {plural(missed, 'point')} that you missed."


def _diagnosis(count: PeggedCount, points: int) -> Markup:
    attempt = count.attempt
    if count.overlooked:
        return joined(map(_overlooked, count.overlooked))
    if clues := attempt.question.mark(points).clues:
        return draw_clues(clues)
    return line(shortfall(attempt.count.combinations, attempt.count.total - points))


def _overlooked(found: Combination) -> Markup:
    name = "nobs" if found.kind is Kind.NOBS else f"a {found.kind}"
    return line(f"You missed {name}: {found.cards}, for {found.points}.")


# What has just happened in a game, and what to do next.

_SKUNKS = ("", " That is a skunk.", " That is a double skunk.")
_GO = "1 for the last card."


def news(game: CoachedGame) -> Markup:
    deal = game.shown.deal
    if attempt := game.counting or game.calling:
        return answers.verdict(attempt)
    if check := game.checking:
        claim = line(f"The computer counts its {check.count.mode}: “{check.announced.total}.”")
        return claim + ui.about(["really"], draw_feedback(check.feedback))
    if deal is None:
        return line(_before_the_throw(game))
    entries = [entry for entry in deal.entries if entry.play or entry.explanation]
    if not entries:
        return line(_the_starter(game, deal))
    if play := entries[-1].play:
        short = entries[-1].points < play.points
        return line(_the_play(game, deal)) + (on_a_short_call(game) if short else "")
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
        return on_a_count(game, entry, said)
    if game.checks and game.checks[-1].count == count:
        return on_a_check(game, game.checks[-1], said)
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
            press = "" if pause(game) else " Press Next."
            return f"{_new_count(game)}The computer's {_turn(game)}.{press}"
        case Stage.COUNT if attempt := game.counting:
            how = answers.prompt(attempt) if attempt.style is Style.TAP else "Type its total."
            return f"Count your {attempt.count.mode}. {how}"
        case Stage.SHOW:
            deal = game.deal
            over = "The play is over. " if deal.turns_taken[-1].play else ""
            then = "Next comes" if pause(game) else "Press Next to count"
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


# What a learner can see of a game: the board, and the cards that are face up.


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
    return board(pegs, game.state.rules.target)


def scene(game: CoachedGame, picked: Collection[Card], *, helping: bool = False) -> Markup:
    """Unless it is `helping`, a learner who is to call their points adds up the count too."""
    if game.counting:
        return answers.cards(game.counting)
    if check := game.checking:
        return _shown(check.count, "the computer's")
    if game.stage is Stage.CUT:
        cut = list(map(ui.still_card, game.cut)) if game.cut else [faces.back()] * 2
        return row([faces.labelled("You", cut[:1]), faces.labelled("Computer", cut[1:])], "1.1em")
    if not (deal := game.shown.deal):
        six = game.view.cards
        return _mine(ui.card_button(c, "pick", c.name, pressed=c in picked) for c in six)
    if (entry := _on_show(deal)) and entry.explanation:
        return _shown(entry.explanation, whose(game, entry.player))
    return _play(game, deal, hide_count=bool(game.calling) and not helping)


def _shown(count: Explanation, whose: str) -> Markup:
    return faces.spread(
        map(ui.still_card, count.hand), ui.still_card(count.starter), count.crib, whose
    )


def working(game: CoachedGame) -> Markup:
    """The lines of the count that is being made, or has just been."""
    if attempt := game.counting:
        return answers.figure(attempt.count, running_totals(attempt.claimed))
    entry = _on_show(game.shown.deal) if game.shown.deal and not game.checking else None
    count = entry.explanation if entry else None
    return (
        answers.figure(count, count.steps) + joined(map(aside, count.shapes)) if count else NOTHING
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


# A game's buttons: those for the move that is due, and those for its options.

TOGGLES = {
    "muggins": "Muggins",
    "count_for_me": "Count for me",
    "calling": "Call my points",
    "miscounts": "Computer miscounts",
    "stepping": "Step by step",
}
"""The options that are on or off, and their labels."""
CALLS = (0, 2, 3, 4, 5, 6, 7, 8, 9, 12, 14)
"""All that one card can peg, apart from the go."""


def step_id(game: CoachedGame) -> str:
    """It differs at every step of a game. Next carries it back, to show which step it was for."""
    entries = game.state.deal.entries if game.state.deal else ()
    return f"{game.stage.name.lower()}/{game.cuts}/{len(game.state.ledgers)}/{len(entries)}"


def due(game: CoachedGame, buttons: Content) -> Markup:
    """They are replaced at each stage, and so the focus goes to whatever is wanted next."""
    moving = pause(game) is not None
    return tag("div", buttons, data_key=game.stage.name, data_home=None if moving else "")


def by_itself(game: CoachedGame, seconds: float) -> Markup:
    return tag("span", data_auto="next", data_value=step_id(game), data_seconds=seconds, hidden="")


def calls(points: Iterable[int]) -> Markup:
    return ui.group("row", "Points", (ui.button(str(each), "call", each) for each in points))


def for_the_move(game: CoachedGame, cards_picked: int) -> Markup:
    if counting := game.counting:
        styles = _answering.style_switch(GAME_STYLES, game.options.style)
        return _answering.counting_controls(counting) + ui.box("row", styles)
    if seconds := pause(game):
        return ui.box("row", by_itself(game, seconds), ui.button("Pause", "stepping"))
    hint = ui.button("Hint", "hint")
    match game.stage:
        case Stage.CALL:
            return calls(CALLS) + ui.box("row", hint)
        case Stage.CHECK:
            typed = game.checking.typed if game.checking else ""
            box = ui.field("I make it", "really", "challenge", key=step_id(game), value=typed)
            agree = ui.main_button("Agree", "agree")
            return ui.box("row", agree) + ui.box("row", box, ui.button("Challenge", "challenge"))
        case Stage.THROW:
            return ui.box("row", ui.main_button("Throw", "throw", enabled=cards_picked == 2), hint)
        case Stage.LAY:
            return ui.box("row", ui.button("Go", "go"), hint)
        case Stage.GO:
            return ui.box("row", ui.main_button("Go", "go"))
        case Stage.OVER:
            return ui.box("row", ui.main_button("Play again", "new"))
    label = {Stage.CUT: "Cut", Stage.DEAL: "Next deal"}.get(game.stage, "Next")
    paused = game.options.stepping and game.stage in (Stage.REPLY, Stage.SHOW)
    resume = ui.button("Move by itself", "stepping") if paused else ""
    return ui.box("row", ui.main_button(label, "next", step_id(game)), resume)


def for_the_options(game: CoachedGame, quitting: bool) -> Markup:
    options = game.options
    toggles = ui.box(
        "row",
        (
            ui.button(text, name, aria_pressed=getattr(options, name))
            for name, text in TOGGLES.items()
        ),
    )
    if game.stage is Stage.CUT:
        levels = ui.switch("Opponent", "level", {each: each.label for each in Level}, options.level)
        labels = {str(target): str(target) for target in TARGETS}
        targets = ui.switch("Play to", "target", labels, str(options.target))
        return ui.box("row", "Opponent", levels) + ui.box("row", "Play to", targets) + toggles
    if quitting:
        answers = ui.button("No, play on", "stay"), ui.button("Yes, give up", "new")
        giving_up = line("Give up this game?") + ui.box("row", answers)
    else:
        giving_up = ui.box("row", ui.button("New game", "quit"))
    return tag("details", tag("summary", f"Options ({options.level} opponent)"), toggles, giving_up)
