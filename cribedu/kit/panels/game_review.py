"""The coach's review of a deal, and of a whole game."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from markupsafe import Markup

from cribedu.display import charts, faces
from cribedu.display.chances import roughly, signed
from cribedu.display.colours import BLUE, GREY, ORANGE, RUST, WHITE
from cribedu.display.html import NOTHING, Content, aside, callout, div, joined, line, span
from cribedu.display.tables import Table
from cribedu.display.words import listed, plural
from cribedu.game.players import Level
from cribedu.kit.coach import advice
from cribedu.kit.coach.coached_game import CoachedGame, Decision, Stage
from cribedu.kit.coach.review import Cause, GameReview, StoryStep, deal_review, game_review, story
from cribedu.kit.lessons import lesson_files
from cribedu.kit.panels import controls as ui
from cribedu.kit.typed import position_link

# The chance of winning through a finished game, with the costliest choices marked on it.

_MOST_MARKED = 3
_WORTH_MARKING = 0.01


def costliest(steps: Sequence[StoryStep]) -> list[StoryStep]:
    """In the order that they were made."""
    costly = [step for step in steps if step.decision and step.change <= -_WORTH_MARKING]
    worst = sorted(costly, key=lambda step: step.change)[:_MOST_MARKED]
    return [step for step in costly if step in worst]


def graph(steps: Sequence[StoryStep]) -> Markup:
    places, deals = _places(steps), steps[-1].deal + 1
    points = [
        (0.0, steps[0].before),
        *((x, step.after) for x, step in zip(places, steps, strict=True)),
    ]
    marked = [(places[steps.index(step)], step) for step in costliest(steps)]
    shapes = [
        charts.path([(0, 0.5), (1, 0.5)], stroke=GREY, stroke_dasharray="4 4"),
        charts.path(points, stroke=BLUE, stroke_width=2.5),
        *(
            charts.path([(x, s.before), (x, s.after)], stroke=ORANGE, stroke_width=5)
            for x, s in marked
        ),
    ]
    chances = [chance for x, chance in points if x < 1]
    description = (
        f"Your chance began at {roughly(steps[0].before)}, and ran between "
        f"{roughly(min(chances))} and {roughly(max(chances))} before the end."
    )
    numbers = (_number(n, x, step.after) for n, (x, step) in enumerate(marked, 1))
    plot = (
        charts.drawing(shapes, description)
        + div(numbers, f"grid-area:1/1;position:relative;height:{charts.HEIGHT}em")
        + charts.ruler([str(n) for n in range(deals + 1)])
    )
    return charts.frame([], charts.shares("Your chance of winning", 1), plot, "Deals played")


def _places(steps: Sequence[StoryStep]) -> list[float]:
    """Each deal has the same width. The luck that leads to a choice shares its place."""
    deals, places = steps[-1].deal + 1, []
    for number in range(deals):
        turns = list(accumulate(int(s.cause is Cause.LUCK) for s in steps if s.deal == number))
        places += [(number + turn / turns[-1]) / deals for turn in turns]
    return places


def badge(number: int, style: str = "") -> Markup:
    shape = "display:inline-block;width:1.4em;line-height:1.4em;border-radius:50%;text-align:center"
    return span(
        str(number), f"{shape};font-weight:bold;color:{WHITE};background-color:{RUST};{style}"
    )


def _number(number: int, x: float, chance: float) -> Markup:
    # Under the drop, unless it would then fall off the chart.
    shift = "0.3em" if chance > 0.2 else "-2.6em"
    place = f"left:{x:.1%};top:{1 - chance:.1%};transform:translate(-50%,{shift})"
    return badge(number, f"position:absolute;{place}")


# The coach's review of a deal, and of a whole game.

_WORTH_A_LESSON = 3
"""Points lost in one way, over a whole game."""


def on_the_deal(game: CoachedGame) -> Markup:
    if game.stage not in (Stage.DEAL, Stage.OVER):
        return NOTHING
    said = joined(_remark(*each) for each in deal_review(game))
    content = said or line("No complaints about your throw or your play.")
    return callout(_heading("The coach, on this deal") + content, BLUE)


def _heading(text: str) -> Markup:
    return line(text, "font-weight:bold")


def _remark(decision: Decision, words: str, before: Content = "") -> Markup:
    link = ui.analyser_link("Open in the analyser", position_link(decision.view))
    more = [" ", link] if _is_in_the_course("tools") else ""
    return div([before, faces.in_colour(words), more], "margin:0.4em 0")


def on_the_game(game: CoachedGame) -> Markup:
    found, steps = game_review(game), story(game)
    marked = (_marked(*each) for each in enumerate(costliest(steps), 1))
    columns = (
        [_heading("The coach, on the game"), graph(steps)],
        [marked, map(line, _on_the_counting(game, found))],
        [_account(game, found, steps), _advice(game, found)],
    )
    return ui.box("review", callout(map(div, columns), BLUE))


def _marked(number: int, step: StoryStep) -> Markup:
    assert step.decision
    _, view, cards = step.decision
    verb = "laying" if view.starter else "throwing"
    reason = (
        advice.card_reason(view, cards[0]) if view.starter else advice.throw_reason(view, cards)
    )
    fall = f"from {roughly(step.before)} to {roughly(step.after)}"
    words = f" In deal {step.deal + 1}, {verb} {listed(cards)} took you {fall}. {reason}"
    return _remark(step.decision, words, badge(number))


def _account(game: CoachedGame, found: GameReview, steps: Sequence[StoryStep]) -> Markup:
    """Luck is worked out from the rounded figures, so that the column adds up as it is printed."""
    points = {
        Cause.THROW: ("Your throws", found.throwing),
        Cause.LAY: ("Your play", found.laying),
        Cause.COUNTING: ("Your counting", found.counting + found.muggins),
    }
    if any(check.error for check in game.checks):
        points[Cause.THEIR_COUNTING] = ("The computer's counting", found.their_counting)
    start, result = round(100 * steps[0].before), round(100 * steps[-1].after)
    moved = {c: round(100 * sum(step.change for step in steps if step.cause is c)) for c in points}
    rows = [
        ("What", "Points", "Chance"),
        ("At the start", "", f"{start}%"),
        *((label, signed(-lost), f"{signed(moved[c])}%") for c, (label, lost) in points.items()),
        ("Luck", "", f"{signed(result - start - sum(moved.values()))}%"),
        ("You won" if result else "You lost", "", f"{result}%"),
    ]
    note = "Luck is the rest: the cards, and how the computer played them."
    return Table(rows, left=1).html() + aside(note)


def _on_the_counting(game: CoachedGame, found: GameReview) -> Iterator[str]:
    if found.muggins:
        yield f"The computer took {plural(found.muggins, 'point')} by muggins."
    if slips := [check.caught for check in game.checks if check.error]:
        yield f"You caught {sum(slips)} of the computer's {plural(len(slips), 'miscount')}."


def _is_in_the_course(lesson: str) -> bool:
    """A teacher may have removed it."""
    return f"{lesson}.ipynb" in [file.name for file in lesson_files()]


def _advice(game: CoachedGame, found: GameReview) -> Markup:
    counting = found.counting + found.muggins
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
    if not _is_in_the_course(lesson):
        return div(words)
    link = ui.lesson_link(f"Open “{title}”", lesson)
    return div(words) + ui.box("row", link)
