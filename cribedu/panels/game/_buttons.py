"""A game's buttons: those for the move that is due, and those for its options."""

from markupsafe import Markup

from cribedu.coach.coached_game import CoachedGame, Stage
from cribedu.display.html import line, tag
from cribedu.game.levels import Level
from cribedu.panels import _answering
from cribedu.panels import _controls as ui
from cribedu.progress.game_moves import GAME_STYLES


def step_id(game: CoachedGame) -> str:
    """It differs at every step of a game. Next carries it back, to show which step it was for."""
    entries = game.state.deal.entries if game.state.deal else ()
    return f"{game.stage.name.lower()}/{game.cuts}/{len(game.state.ledgers)}/{len(entries)}"


def for_the_move(game: CoachedGame, cards_picked: int) -> Markup:
    if counting := game.counting:
        styles = _answering.style_switch(GAME_STYLES, game.options.style)
        return _answering.counting_controls(counting) + ui.box("row", styles)
    hint = ui.button("Hint", "hint")
    match game.stage:
        case Stage.THROW:
            return ui.box("row", ui.main_button("Throw", "throw", enabled=cards_picked == 2), hint)
        case Stage.LAY:
            return ui.box("row", ui.button("Go", "go"), hint)
        case Stage.GO:
            return ui.box("row", ui.main_button("Go", "go"))
        case Stage.OVER:
            return ui.box("row", ui.main_button("Play again", "new"))
    label = {Stage.CUT: "Cut", Stage.DEAL: "Next deal"}.get(game.stage, "Next")
    return ui.box("row", ui.main_button(label, "next", step_id(game)))


def for_the_options(game: CoachedGame, quitting: bool) -> Markup:
    options = game.options
    toggles = ui.box(
        "row",
        ui.button("Muggins", "muggins", aria_pressed=options.muggins),
        ui.button("Count for me", "counter", aria_pressed=options.count_for_me),
    )
    if game.stage is Stage.CUT:
        levels = ui.switch("Opponent", "level", {each: each.label for each in Level}, options.level)
        return ui.box("row", "Opponent", levels) + toggles
    if quitting:
        answers = ui.button("No, play on", "stay"), ui.button("Yes, give up", "new")
        giving_up = line("Give up this game?") + ui.box("row", answers)
    else:
        giving_up = ui.box("row", ui.button("New game", "quit"))
    return tag("details", tag("summary", f"Options ({options.level} opponent)"), toggles, giving_up)
