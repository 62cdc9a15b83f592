"""The coach's review of a deal, and of a whole game."""

from markupsafe import Markup

from cribedu.coach.coached_game import CoachedGame, Stage
from cribedu.coach.review import GameReview, deal_review, game_review
from cribedu.display.html import BLUE, NOTHING, aside, callout, div, joined, line, tag
from cribedu.display.tables import Table
from cribedu.game.levels import Level
from cribedu.lessons import lesson_files
from cribedu.notation.words import plural
from cribedu.panels import _controls as ui

_WORTH_A_LESSON = 3
"""Points lost in one way, over a whole game."""


def on_the_deal(game: CoachedGame) -> Markup:
    if game.stage not in (Stage.DEAL, Stage.OVER):
        return NOTHING
    said = deal_review(game) or ["No complaints about your throw or your play."]
    return callout(_heading("The coach, on this deal") + joined(map(line, said)), BLUE)


def _heading(text: str) -> Markup:
    return line(text, "font-weight:bold")


def on_the_game(game: CoachedGame) -> Markup:
    found = game_review(game)
    rows = [
        ("Where points went", "Points"),
        ("Your choice of throws", _signed(-found.throwing)),
        ("Your choices in the play", _signed(-found.laying)),
        ("Your counting", _signed(-found.counting)),
        *([("Taken by muggins", _signed(-found.muggins))] if found.muggins else []),
        *([("Miscounts that you let pass", _signed(-found.let_pass))] if found.let_pass else []),
        ("The luck of the cards", _signed(found.luck)),
    ]
    note = (
        "Luck compares your hands and cribs with the computer's, and a minus means that its cards "
        "were better. These figures are not the whole game, and will not add up to the result."
    )
    table = Table(rows, left=1).html()
    if slips := [check.caught for check in game.checks if check.error]:
        table += line(
            f"You caught {sum(slips)} of the computer's {plural(len(slips), 'miscount')}."
        )
    return callout(
        _heading("The coach, on the game") + table + aside(note) + _advice(game, found), BLUE
    )


def _signed(points: float) -> str:
    return f"{round(points):+}".replace("-", "−") if round(points) else "0"


def _advice(game: CoachedGame, found: GameReview) -> Markup:
    counting = found.counting + found.muggins + found.let_pass
    most = max(found.throwing, found.laying, counting, _WORTH_A_LESSON)
    if found.mistake and most in (counting, _WORTH_A_LESSON):
        words = (
            f"Work on your counting. You may have {found.mistake.wording}. "
            f"The topic {found.mistake.remedy.topic.label} will test that."
        )
        return _pointing(words, "practice", "Practice")
    if most == counting:
        return _pointing("Work on your counting, with the topic Mixed.", "practice", "Practice")
    if most == found.throwing:
        return _pointing(
            "Your throws cost you most.", "06_choosing_a_discard", "Choosing a discard"
        )
    if most == found.laying:
        words = "The play cost you most. Look again at its rules of thumb."
        return _pointing(words, "07_the_rest_of_the_deal", "The rest of the deal")
    stronger = "" if game.options.level is Level.EXPERT else " Try a stronger opponent."
    return _pointing(f"You gave away very little.{stronger}", "10_skill_or_luck", "Skill or luck?")


def _pointing(words: str, lesson: str, title: str) -> Markup:
    if f"{lesson}.ipynb" not in [file.name for file in lesson_files()]:  # A teacher removed it.
        return div(words)
    link = tag("a", f"Open “{title}”", href=f"{lesson}.html", kind="cb-button")
    return div(words) + ui.box("row", link)
