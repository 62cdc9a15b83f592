"""Draw what a learner sees of a game.

In order: the board and the cards, the news and the prompt, the verdicts on counting, the buttons,
and how long the game pauses before it moves by itself.
"""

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
from cribedu.kit.panels import controls as ui
from cribedu.kit.progress.entries import GAME_STYLES, TARGETS
from cribedu.kit.questions.attempts import Style
from cribedu.kit.questions.hands import shortfall
from cribedu.kit.questions.question import draw_clues, draw_feedback
from cribedu.pegging import LIMIT, count_of
from cribedu.scoring import Combination, Kind

# The board and the cards


def scoreboard(game: CoachedGame) -> Markup:
    """Draw both scores, and the board."""
    drawn = tag("div", _board(game), kind="cb-board", aria_hidden=True)
    return _headline(game) + drawn


def picture(game: CoachedGame) -> Markup:
    """Draw the scores, the board and the learner's cards, for a reader who has no Python."""
    held = game.view.cards if game.stage is not Stage.CUT else ()
    cards = faces.many(held) if held else row([faces.back()] * 2)
    return _headline(game) + _board(game) + cards


def _headline(game: CoachedGame) -> Markup:
    mine, theirs = map(game.state.rules.on_the_board, game.scores)
    return headline(f"You {mine} · Computer {theirs}")


def _board(game: CoachedGame) -> Markup:
    """Draw the board. The back peg leaps over the front one, so their gap is the latest score."""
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
    """Draw the cards that are face up.

    A learner who is to call their points must add up the count too, unless the game is `helping`.
    """
    if game.counting:
        return answers.cards_to_count(game.counting)
    if check := game.checking:
        return _hand_on_show(check.count, "the computer's")
    if game.stage is Stage.CUT:
        cut = list(map(ui.still_card, game.cut)) if game.cut else [faces.back()] * 2
        return row([faces.labelled("You", cut[:1]), faces.labelled("Computer", cut[1:])], "1.1em")
    if not (deal := game.shown.deal):
        six = game.view.cards
        return _learners_cards(ui.card_button(c, "pick", c.name, pressed=c in picked) for c in six)
    if (entry := _latest_show(deal)) and entry.explanation:
        return _hand_on_show(entry.explanation, _whose(game, entry.player))
    return _scene_of_the_play(game, deal, hide_count=bool(game.calling) and not helping)


def _hand_on_show(count: Explanation, owner: str) -> Markup:
    return faces.spread(
        map(ui.still_card, count.hand), ui.still_card(count.starter), count.crib, owner
    )


def count_so_far(game: CoachedGame) -> Markup:
    """Draw the combinations of the count that is being made, or that has just been made."""
    if attempt := game.counting:
        return answers.count_figure(attempt.count, running_totals(attempt.claimed))
    entry = _latest_show(game.shown.deal) if game.shown.deal and not game.checking else None
    count = entry.explanation if entry else None
    return (
        answers.count_figure(count, count.steps) + joined(map(aside, count.shapes))
        if count
        else NOTHING
    )


def _latest_show(deal: Deal) -> LedgerEntry | None:
    return next((e for e in reversed(deal.entries) if e.explanation), None)


def _learners_cards(cards: Iterable[Markup], home: bool = True) -> Markup:
    """Draw the learner's cards. With `home`, a focus that has lost its place comes here."""
    drawn = faces.labelled("Your cards", faces.in_slots(cards, 4))
    return tag("div", drawn, kind="cb-mine", data_home="" if home else None)


def _scene_of_the_play(game: CoachedGame, deal: Deal, hide_count: bool) -> Markup:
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
    return theirs + row(middle, "1.1em") + _learners_cards(held, home=game.stage is Stage.LAY)


# What has just happened, and what to do next

_SKUNKS = ("", " That is a skunk.", " That is a double skunk.")
_GO = "1 for the last card."


def news(game: CoachedGame) -> Markup:
    """Say what has just happened in the game."""
    deal = game.shown.deal
    if attempt := game.counting or game.calling:
        return answers.latest_verdict(attempt)
    if check := game.checking:
        claim = line(f"The computer counts its {check.count.mode}: “{check.announced.total}.”")
        return claim + ui.remark_on(["really"], draw_feedback(check.feedback))
    if deal is None:
        return line(_before_the_throw(game))
    entries = [entry for entry in deal.entries if entry.play or entry.explanation]
    if not entries:
        return line(_the_starter(game, deal))
    if play := entries[-1].play:
        short = entries[-1].points < play.points
        return line(_the_play(game, deal)) + (_verdict_on_a_short_call(game) if short else "")
    return _the_show(game, entries[-1])


def prompt(game: CoachedGame) -> Markup:
    """Say what the learner should do next."""
    return ui.box("prompt", _next_step(game))


def _does(game: CoachedGame, player: Seat, verb: str) -> str:
    """Start a sentence about a player, such as "You peg" or "The computer pegs"."""
    return f"You {verb}" if player is game.seat else f"The computer {verb}s"


def _whose(game: CoachedGame, player: Seat) -> str:
    return "your" if player is game.seat else "the computer's"


def _before_the_throw(game: CoachedGame) -> str:
    if game.cut is None:
        return "You each cut a card. Whoever cuts the lower card deals first. An ace is low."
    dealer = f"{_does(game, Seat.DEALER, 'deal')}."
    if game.state.ledgers:
        return dealer
    cut = "You cut {}, and the computer cut {}.".format(*game.cut)
    return f"{cut} {'The ranks are equal.' if game.stage is Stage.CUT else dealer}"


def _the_starter(game: CoachedGame, deal: Deal) -> str:
    words = f"You threw {listed(game.view.thrown)}. The starter is {deal.starter}."
    heels = (f"{_does(game, entry.player, 'peg')} {entry.reason}." for entry in deal.entries)
    return " ".join([words, *heels])


def _the_play(game: CoachedGame, deal: Deal) -> str:
    """Tell of the latest card or go."""
    entry = deal.turns_taken[-1]
    assert entry.play
    if game.said_go:
        words = "You say go."
        return f"{words} The computer pegs {_GO}" if _has_pegged_a_go(deal) else words
    early = deal.before_the_go.turns_taken[-1]
    words = f"{_does(game, entry.player, 'lay')} {entry.cards}, making {entry.play.count}"
    words += f": {early.reason}." if early.play and early.play.points else "."
    if deal.before_the_go.winner:
        return words
    if deal.passes(other := entry.player.other) and other is not game.seat:
        words += " The computer says go."
    pegs = "You peg" if entry.player is game.seat else "It pegs"
    return f"{words} {pegs} {_GO}" if _has_pegged_a_go(deal) else words


def _has_pegged_a_go(deal: Deal) -> bool:
    return deal.scores != deal.before_the_go.scores


def _the_show(game: CoachedGame, entry: LedgerEntry) -> Markup:
    """Tell of the hand or the crib that has just been counted."""
    count = entry.explanation
    assert count
    spoken = f"“{count.spoken.capitalize()}.”"
    if game.counts and game.counts[-1].attempt.count == count:
        return _verdict_on_a_count(game, entry, spoken)
    if game.checks and game.checks[-1].count == count:
        return _verdict_on_a_check(game, game.checks[-1], spoken)
    owner = _whose(game, entry.player).capitalize()
    return line(f"{owner} {entry.phase} scores {count.total}. {spoken}")


def _next_step(game: CoachedGame) -> str:
    match game.stage:
        case Stage.CUT:
            return "Press Cut."
        case Stage.THROW:
            return f"Your turn. Tap two cards for {_whose(game, Seat.DEALER)} crib, then Throw."
        case Stage.GO:
            return f"Your turn, but every card of yours would pass {LIMIT}. Say go."
        case Stage.LAY:
            return f"{_new_count(game)}Your {_turn(game)}. Tap a card to lay it."
        case Stage.CALL:
            card = game.deal.last_count[-1]
            return (
                f"Call your points. What does your {card} peg, apart from any 1 for the last card?"
            )
        case Stage.CHECK:
            return "Is that total right? Press Agree, or type the true total and press Challenge."
        case Stage.REPLY:
            press = "" if pause(game) else " Press Next."
            return f"{_new_count(game)}The computer's {_turn(game)}.{press}"
        case Stage.COUNT if attempt := game.counting:
            how = (
                answers.counting_prompt(attempt)
                if attempt.style is Style.TAP
                else "Type its total."
            )
            return f"Count your {attempt.count.mode}. {how}"
        case Stage.SHOW:
            deal = game.deal
            over = "The play is over. " if deal.turns_taken[-1].play else ""
            then = "Next comes" if pause(game) else "Press Next to count"
            return f"{over}{then} {_whose(game, deal.turn)} {deal.phase}."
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
    """Name the kind of turn that is due: a lead, a turn, or a turn again after a go."""
    deal = game.deal
    if not deal.pile:
        return "lead"
    return "turn again" if deal.turns_taken[-1].player == deal.turn else "turn"


# The verdict on a count, a call or a check, once it has been pegged


def _verdict_on_a_count(game: CoachedGame, entry: LedgerEntry, spoken: str) -> Markup:
    pegged = game.counts[-1]
    total = pegged.attempt.count.total
    if entry.points == total:
        return verdict(True, f"Right: you peg {total}. {spoken}")
    fate = _fate_of_missed_points(game, pegged.missed)
    return verdict(
        False,
        f"Your {entry.phase} scores {total}. You counted {entry.points}. {fate}",
        _diagnosis(pegged, entry.points),
    )


def _verdict_on_a_short_call(game: CoachedGame) -> Markup:
    attempt, called, missed = game.calls[-1]
    words = f"You called {called}. {_fate_of_missed_points(game, missed)}"
    return verdict(
        False, words, draw_clues(attempt.feedback.clues if attempt.feedback is not None else ())
    )


def _verdict_on_a_check(game: CoachedGame, check: Check, spoken: str) -> Markup:
    truth = f"{check.count.mode} scores {check.count.total}"
    if not check.error:
        return verdict(True, f"The computer was right: its {truth}. {spoken}")
    mistake = check.announced.mistake
    how = line(f"It {mistake.wording}. {mistake.rule}") if mistake else ""
    if not check.caught:
        return verdict(False, f"The computer's {truth}, but it pegs {check.pegged}.", how)
    taken = f" You call muggins, and peg {-check.error}." if _was_muggins(game) else ""
    return verdict(True, f"Caught! Its {truth}, and it pegs {check.pegged}.{taken}", how)


def _was_muggins(game: CoachedGame) -> bool:
    """Say whether the latest points were pegged by muggins."""
    return game.deal.entries[-1].phase is Phase.MUGGINS


def _fate_of_missed_points(game: CoachedGame, missed: int) -> str:
    if not missed:
        return "That is enough to win."
    if _was_muggins(game):
        return f"The computer calls muggins, and pegs the {missed} that you missed."
    return f"You lose the {plural(missed, 'point')} that you missed."


def _diagnosis(count: PeggedCount, points: int) -> Markup:
    """Say what the learner overlooked, or else which mistakes would explain their total."""
    attempt = count.attempt
    if count.overlooked:
        return joined(map(_overlooked, count.overlooked))
    if clues := attempt.question.mark(points).clues:
        return draw_clues(clues)
    return line(shortfall(attempt.count.combinations, attempt.count.total - points))


def _overlooked(combination: Combination) -> Markup:
    name = "nobs" if combination.kind is Kind.NOBS else f"a {combination.kind}"
    return line(f"You missed {name}: {combination.cards}, for {combination.points}.")


# The buttons

TOGGLES = {
    "muggins": "Muggins",
    "count_for_me": "Count for me",
    "calling": "Call my points",
    "miscounts": "Computer miscounts",
    "stepping": "Step by step",
}
"""The options that are on or off, and their labels."""
CALLS = (0, 2, 3, 4, 5, 6, 7, 8, 9, 12, 14)
"""Every number of points that one card can peg, apart from the go."""


def step_id(game: CoachedGame) -> str:
    """Name this step of the game. Next sends the name back, to show which step it was meant for."""
    entries = game.state.deal.entries if game.state.deal else ()
    return f"{game.stage.name.lower()}/{game.cuts}/{len(game.state.ledgers)}/{len(entries)}"


def replaced_each_stage(game: CoachedGame, buttons: Content) -> Markup:
    """Wrap the buttons so that each stage replaces them, and the focus moves to the new ones."""
    moving = pause(game) is not None
    return tag("div", buttons, data_key=game.stage.name, data_home=None if moving else "")


def automatic_next(game: CoachedGame, seconds: float) -> Markup:
    """Draw the hidden element that makes `panel.js` send Next after a pause."""
    return tag("span", data_auto="next", data_value=step_id(game), data_seconds=seconds, hidden="")


def call_buttons(points: Iterable[int]) -> Markup:
    """Draw a button for each number of points that the learner may call."""
    return ui.group("row", "Points", (ui.button(str(number), "call", number) for number in points))


def move_buttons(game: CoachedGame, cards_picked: int) -> Markup:
    """Draw the buttons for the move that is due."""
    if counting := game.counting:
        styles = answers.style_switch(GAME_STYLES, game.options.style)
        return answers.counting_controls(counting) + ui.box("row", styles)
    if seconds := pause(game):
        return ui.box("row", automatic_next(game, seconds), ui.button("Pause", "stepping"))
    hint = ui.button("Hint", "hint")
    match game.stage:
        case Stage.CALL:
            return call_buttons(CALLS) + ui.box("row", hint)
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


def option_buttons(game: CoachedGame, quitting: bool) -> Markup:
    """Draw the options. The opponent and the target can be chosen only before the cut."""
    options = game.options
    toggles = ui.box(
        "row",
        (
            ui.button(text, name, aria_pressed=getattr(options, name))
            for name, text in TOGGLES.items()
        ),
    )
    if game.stage is Stage.CUT:
        levels = ui.switch(
            "Opponent", "level", {level: level.label for level in Level}, options.level
        )
        labels = {str(target): str(target) for target in TARGETS}
        targets = ui.switch("Play to", "target", labels, str(options.target))
        choices = ui.box("row", "Opponent", levels) + ui.box("row", "Play to", targets)
        return choices + ui.fold("Options", toggles)
    if quitting:
        replies = ui.button("No, play on", "stay"), ui.button("Yes, give up", "new")
        giving_up = line("Give up this game?") + ui.box("row", replies)
    else:
        giving_up = ui.box("row", ui.button("New game", "quit"))
    return ui.fold(f"Options ({options.level} opponent)", toggles, giving_up)


# Moving on with no press

# The time that is left for reading, in seconds.
_GLANCE = 1.2
_SENTENCE = 2.5
_EACH_COMBINATION = 0.8


def pause(game: CoachedGame) -> float | None:
    """Return the seconds after which the game moves on by itself, or None if it waits for a press.

    The game always waits after a mistake has been explained.
    """
    if game.options.stepping or game.stage not in (Stage.REPLY, Stage.SHOW):
        return None
    if not game.deal.entries:
        return _SENTENCE
    latest = game.deal.turns_taken[-1]
    if count := latest.explanation:
        checked = game.checks[-1] if game.checks and game.checks[-1].count == count else None
        if latest.points != count.total or (checked and checked.error):
            return None
        learner_counted = latest.player is game.seat and not game.options.count_for_me
        if checked or learner_counted:
            return _SENTENCE
        return _SENTENCE + _EACH_COMBINATION * len(count.combinations)
    if latest.play and latest.points != latest.play.points:
        return None
    return _SENTENCE if latest.points or game.deal.passes(latest.player.other) else _GLANCE
