"""Draw the coach's review of a deal and of a whole game, and then the graph for that review."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, starmap

from markupsafe import Markup

from cribedu.display import charts, faces
from cribedu.display.colours import BLUE, GREY, ORANGE, RUST, WHITE
from cribedu.display.html import NOTHING, Content, aside, callout, div, joined, line, span
from cribedu.display.tables import Table
from cribedu.display.words import listed, plural, roughly, signed
from cribedu.game.players import Level
from cribedu.kit.coach import advice
from cribedu.kit.coach.coached_game import CoachedGame, Decision, Stage
from cribedu.kit.coach.review import Cause, GameReview, StoryStep, deal_review, game_review, story
from cribedu.kit.lessons import lesson_files
from cribedu.kit.panels import controls as ui
from cribedu.kit.typed import position_link

_WORTH_A_LESSON = 3
"""The fewest points, lost in one way over a whole game, for which a lesson is advised."""


def on_the_deal(game: CoachedGame) -> Markup:
    """Draw the coach's remarks on the deal, once it is over."""
    if game.stage not in (Stage.DEAL, Stage.OVER):
        return NOTHING
    remarks = joined(starmap(_remark, deal_review(game)))
    content = remarks or line("No complaints about your throw or your play.")
    return callout(_heading("The coach, on this deal") + content, BLUE)


def _heading(text: str) -> Markup:
    return line(text, "font-weight:bold")


def _remark(decision: Decision, words: str, before: Content = "") -> Markup:
    """Draw the words on a decision, with a link to its position in the analyser."""
    link = ui.analyser_link("Open in the analyser", position_link(decision.view))
    more = [" ", link] if _is_in_the_course("tools") else ""
    return div([before, faces.in_colour(words), more], "margin:0.4em 0")


def on_the_game(game: CoachedGame) -> Markup:
    """Draw the review of a finished game: its graph, its costliest choices and some advice."""
    review, steps = game_review(game), story(game)
    marked = starmap(_costly_choice, enumerate(_costliest(steps), 1))
    columns = (
        [_heading("The coach, on the game"), _graph(steps)],
        [marked, map(line, _on_the_counting(game, review))],
        [_account_of_the_result(game, review, steps), _advice(game, review)],
    )
    return ui.box("review", callout(map(div, columns), BLUE))


def _costly_choice(number: int, step: StoryStep) -> Markup:
    """Explain one of the choices that are numbered on the graph."""
    assert step.decision
    _, view, cards = step.decision
    verb = "laying" if view.starter else "throwing"
    reason = (
        advice.card_reason(view, cards[0]) if view.starter else advice.throw_reason(view, cards)
    )
    fall = f"from {roughly(step.before)} to {roughly(step.after)}"
    words = f" In deal {step.deal + 1}, {verb} {listed(cards)} cut your chance {fall}. {reason}"
    return _remark(step.decision, words, _badge(number))


def _account_of_the_result(
    game: CoachedGame, review: GameReview, steps: Sequence[StoryStep]
) -> Markup:
    """Draw the table of what moved the chance of winning, from the start to the result.

    Luck is worked out from the rounded figures, so that the column adds up as it is printed.
    """
    points = {
        Cause.THROW: ("Your throws", review.throwing),
        Cause.LAY: ("Your play", review.laying),
        Cause.COUNTING: ("Your counting", review.counting + review.muggins),
    }
    if any(check.error for check in game.checks):
        points[Cause.THEIR_COUNTING] = ("The computer's counting", review.their_counting)
    start, result = round(100 * steps[0].before), round(100 * steps[-1].after)
    moved = {
        cause: round(100 * sum(step.change for step in steps if step.cause is cause))
        for cause in points
    }
    rows = [
        ("What", "Points", "Chance"),
        ("At the start", "", f"{start}%"),
        *((label, signed(-lost), f"{signed(moved[c])}%") for c, (label, lost) in points.items()),
        ("Luck", "", f"{signed(result - start - sum(moved.values()))}%"),
        ("You won" if result else "You lost", "", f"{result}%"),
    ]
    note = "Luck is every other change in your chance: the cards, and how the computer played."
    return Table(rows, left=1).html() + aside(note)


def _on_the_counting(game: CoachedGame, review: GameReview) -> Iterator[str]:
    if review.muggins:
        yield f"The computer took {plural(review.muggins, 'point')} by muggins."
    if slips := [check.caught for check in game.checks if check.error]:
        yield f"You caught {sum(slips)} of the computer's {plural(len(slips), 'miscount')}."


def _is_in_the_course(lesson: str) -> bool:
    """Say whether the course has a lesson, which a teacher may have removed."""
    return f"{lesson}.ipynb" in [file.name for file in lesson_files()]


def _advice(game: CoachedGame, review: GameReview) -> Markup:
    """Name what cost the learner most, and point to the lesson for it."""
    counting = review.counting + review.muggins
    most = max(review.throwing, review.laying, counting, _WORTH_A_LESSON)
    if review.mistake and most in (counting, _WORTH_A_LESSON):
        words = (
            f"Work on your counting. You may have {review.mistake.wording}. "
            f"The topic {review.mistake.remedy.topic.label} will test that."
        )
        return _with_link_to(words, "practice", "Practice")
    if most == counting:
        return _with_link_to("Work on your counting, with the topic Mixed.", "practice", "Practice")
    if most == review.throwing:
        return _with_link_to(
            "Your throws cost you most.", "06_choosing_a_discard", "Choosing a discard"
        )
    if most == review.laying:
        words = "The play cost you most. Look again at its rules of thumb."
        return _with_link_to(words, "07_the_rest_of_the_deal", "The rest of the deal")
    stronger = "" if game.options.level is Level.EXPERT else " Try a stronger opponent."
    return _with_link_to(
        f"You gave away very little.{stronger}", "10_skill_or_luck", "Skill or luck?"
    )


def _with_link_to(words: str, lesson: str, title: str) -> Markup:
    if not _is_in_the_course(lesson):
        return div(words)
    link = ui.lesson_link(f"Open “{title}”", lesson)
    return div(words) + ui.box("row", link)


# The graph of the chance of winning

_MOST_MARKED = 3
_WORTH_MARKING = 0.01


def _costliest(steps: Sequence[StoryStep]) -> list[StoryStep]:
    """Pick the few choices that lowered the chance of winning most, in the order they were made."""
    costly = [step for step in steps if step.decision and step.change <= -_WORTH_MARKING]
    worst = sorted(costly, key=lambda step: step.change)[:_MOST_MARKED]
    return [step for step in costly if step in worst]


def _graph(steps: Sequence[StoryStep]) -> Markup:
    """Draw the chance of winning through the game, with the costliest choices marked on it."""
    places, deals = _places(steps), steps[-1].deal + 1
    points = [
        (0.0, steps[0].before),
        *((x, step.after) for x, step in zip(places, steps, strict=True)),
    ]
    marked = [(places[steps.index(step)], step) for step in _costliest(steps)]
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
    numbers = (_placed_badge(n, x, step.after) for n, (x, step) in enumerate(marked, 1))
    plot = (
        charts.drawing(shapes, description)
        + div(numbers, f"grid-area:1/1;position:relative;height:{charts.HEIGHT}em")
        + charts.ruler([str(n) for n in range(deals + 1)])
    )
    return charts.frame([], charts.shares("Your chance of winning", 1), plot, "Deals played")


def _places(steps: Sequence[StoryStep]) -> list[float]:
    """Place each step along the graph, from 0 to 1.

    Each deal has the same width. A choice shares its place with the luck that led to it.
    """
    deals, places = steps[-1].deal + 1, []
    for number in range(deals):
        turns = list(accumulate(int(s.cause is Cause.LUCK) for s in steps if s.deal == number))
        places += [(number + turn / turns[-1]) / deals for turn in turns]
    return places


def _badge(number: int, style: str = "") -> Markup:
    shape = "display:inline-block;width:1.4em;line-height:1.4em;border-radius:50%;text-align:center"
    return span(
        str(number), f"{shape};font-weight:bold;color:{WHITE};background-color:{RUST};{style}"
    )


def _placed_badge(number: int, x: float, chance: float) -> Markup:
    # Under the drop, unless it would then fall off the chart.
    shift = "0.3em" if chance > 0.2 else "-2.6em"
    place = f"left:{x:.1%};top:{1 - chance:.1%};transform:translate(-50%,{shift})"
    return _badge(number, f"position:absolute;{place}")
