"""The chance of winning through a finished game, with the costliest choices marked on it."""

from collections.abc import Sequence
from itertools import accumulate

from markupsafe import Markup

from cribedu.coach.story import Cause, Step
from cribedu.display import charts
from cribedu.display.chances import roughly
from cribedu.display.html import BLUE, GREY, ORANGE, div, span

_MOST_MARKED = 3
_WORTH_MARKING = 0.01


def costliest(steps: Sequence[Step]) -> list[Step]:
    """In the order that they were made."""
    costly = [step for step in steps if step.decision and step.change <= -_WORTH_MARKING]
    worst = sorted(costly, key=lambda step: step.change)[:_MOST_MARKED]
    return [step for step in costly if step in worst]


def graph(steps: Sequence[Step]) -> Markup:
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


def _places(steps: Sequence[Step]) -> list[float]:
    """Each deal has the same width. The luck that leads to a choice shares its place."""
    deals, places = steps[-1].deal + 1, []
    for number in range(deals):
        turns = list(accumulate(int(s.cause is Cause.LUCK) for s in steps if s.deal == number))
        places += [(number + turn / turns[-1]) / deals for turn in turns]
    return places


def badge(number: int, style: str = "") -> Markup:
    shape = "display:inline-block;width:1.4em;line-height:1.4em;border-radius:50%;text-align:center"
    return span(
        str(number), f"{shape};font-weight:bold;color:#fff;background-color:#a33b00;{style}"
    )


def _number(number: int, x: float, chance: float) -> Markup:
    # Under the drop, unless it would then fall off the chart.
    shift = "0.3em" if chance > 0.2 else "-2.6em"
    place = f"left:{x:.1%};top:{1 - chance:.1%};transform:translate(-50%,{shift})"
    return badge(number, f"position:absolute;{place}")
