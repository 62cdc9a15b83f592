"""A game's buttons: those for the move that is due, and those for its options."""

from collections.abc import Iterable

from markupsafe import Markup

from cribedu.coach.coached_game import CoachedGame, Stage
from cribedu.display.html import Content, line, tag
from cribedu.game.players import Level
from cribedu.panels import _answering
from cribedu.panels import _controls as ui
from cribedu.panels.game import _pace
from cribedu.progress.game_moves import GAME_STYLES, TARGETS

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
    moving = _pace.pause(game) is not None
    return tag("div", buttons, data_key=game.stage.name, data_home=None if moving else "")


def by_itself(game: CoachedGame, seconds: float) -> Markup:
    return tag("span", data_auto="next", data_value=step_id(game), data_seconds=seconds, hidden="")


def calls(points: Iterable[int]) -> Markup:
    return ui.group("row", "Points", (ui.button(str(each), "call", each) for each in points))


def for_the_move(game: CoachedGame, cards_picked: int) -> Markup:
    if counting := game.counting:
        styles = _answering.style_switch(GAME_STYLES, game.options.style)
        return _answering.counting_controls(counting) + ui.box("row", styles)
    if seconds := _pace.pause(game):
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
