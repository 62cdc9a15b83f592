"""The figure and the words of a count. Under the cards, each combination is a thread."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from markupsafe import Markup

from cribedu.display import faces
from cribedu.display.colours import DEEP_BLUE, DEEP_GREEN, GREY, OCHRE, PLUM, RUST, WHITE
from cribedu.display.faces import show
from cribedu.display.html import NOTHING, aside, callout, div, headline, joined, line, span, tag
from cribedu.display.tables import Table
from cribedu.explanation import CountStep, Explanation
from cribedu.scoring import Kind

# Each is dark enough for white words, and light enough to be seen on a dark page.
COLOURS = {
    Kind.FIFTEEN: DEEP_BLUE,
    Kind.PAIR: RUST,
    Kind.RUN: DEEP_GREEN,
    Kind.FLUSH: PLUM,
    Kind.NOBS: OCHRE,
}
_BEAD = 2.3  # In em, like every length here.
_BEAD_SIZE = f"width:{_BEAD}em;letter-spacing:-0.07em"


class Spacing(NamedTuple):
    """The width of the cards at the top of the figure, and the gaps between them."""

    card: float
    gap: float
    before_starter: float

    def centre(self, place: int) -> float:
        apart = self.before_starter - self.gap if place == 4 else 0
        return place * (self.card + self.gap) + apart + self.card / 2

    @property
    def width(self) -> float:
        return self.centre(4) + self.card / 2


_FULL_SIZE, _SMALL = Spacing(4.3, 0.3, 1.1), Spacing(_BEAD, 0.3, 0.8)


def figure(
    count: Explanation,
    steps: Sequence[CountStep],
    cards: Markup | None,
    *,
    caption: Markup = NOTHING,
    each: Callable[[CountStep, Markup], Markup] = lambda _, thread: thread,
    together: Callable[[Markup], Markup] = div,
) -> Markup:
    """Draw a thread under the cards for each step of a count.

    `cards` is the five cards from `faces.spread`, or None to draw them small. A `caption` puts
    the cards on a table. `each` wraps one thread, and `together` wraps all of the threads.
    """
    spacing = _FULL_SIZE if cards else _SMALL
    threads = joined(
        each(step, _thread(count, step, spacing, first=not place))
        for _, alike in groupby(steps, lambda step: step.combination.kind)
        for place, step in enumerate(alike)
    )
    if cards:
        return under(cards, together(threads), caption)
    return _framed(_small(count), together(threads))


def under(cards: Markup, threads: str = "", caption: Markup = NOTHING) -> Markup:
    """Draw the cards at the size that they have in the figure, with any threads under them.

    A widget gives a `caption`, and its style sheet lays the caption and the cards on baize.
    """
    top = _to_scale(cards, "min-width:23.6em")
    if caption:
        top = tag("div", caption, top, kind="cb-baize")
    return _framed(top, threads, "cribedu-count cribedu-large")


def _framed(cards: Markup, threads: str, kind: str = "cribedu-count") -> Markup:
    return tag("div", cards, threads, kind=kind, style="max-width:46em")


def _to_scale(content: Iterable[Markup] | Markup, style: str) -> Markup:
    """Mark content that a style sheet may shrink, so the cards and the threads shrink alike."""
    return tag("div", content, kind="cribedu-scaled", style=style)


def _small(count: Explanation) -> Markup:
    gaps = (0, *[_SMALL.gap] * 3, _SMALL.before_starter)
    places = (
        span(faces.chip(card), f"display:flex;width:{_BEAD}em;margin-left:{gap}em")
        for card, gap in zip((*count.hand, count.starter), gaps, strict=True)
    )
    return _to_scale(places, "display:flex;margin-top:0.5em")


def _thread(count: Explanation, step: CountStep, spacing: Spacing, first: bool) -> Markup:
    combination, colour = step.combination, COLOURS[step.combination.kind]
    five = (*count.hand, count.starter)
    cards = [card for card in five if card in combination.cards]
    centres = [spacing.centre(five.index(card)) for card in cards]
    parts = [span("", f"width:{centres[0] - _BEAD / 2:.2f}em"), bead(str(cards[0]), colour)]
    for card, (start, end) in zip(cards[1:], pairwise(centres), strict=True):
        join = f"width:{end - start - _BEAD:.2f}em;height:0.3em;background-color:{colour}"
        parts += [span("", join), bead(str(card), colour)]
    look = f"display:flex;align-items:center;flex-shrink:0;width:{spacing.width:.2f}em"
    name = [combination.kind.capitalize(), " ", tag("b", f"+{combination.points}")]
    return tag(
        "div",
        _to_scale(parts, look),
        tag("span", name, kind="cribedu-points", style="min-width:5.4em;white-space:nowrap"),
        tag("span", step.reason, kind="cribedu-why", style="flex-grow:1;font-size:0.9em"),
        tag("span", f"→ {step.running_total}", kind="cribedu-sum", style="white-space:nowrap"),
        kind="cribedu-thread",
        style=f"display:flex;align-items:center;gap:0 0.5em;margin-top:{0.5 if first else 0.1}em",
    )


def bead(words: str, colour: str, width: str = _BEAD_SIZE) -> Markup:
    look = "line-height:1.45;border-radius:0.75em;text-align:center;white-space:nowrap"
    return span(words, f"{width};{look};color:{WHITE};font-weight:bold;background-color:{colour}")


# A whole count, in HTML and in text.


def explanation(count: Explanation) -> Markup:
    return _whole(count, show(count.hand, count.starter, count.crib))


def explanation_text(count: Explanation) -> str:
    rows = [
        (f"  {c.kind.capitalize()}", c.cards, why, f"+{c.points}", n) for c, why, n in count.steps
    ]
    lines = (
        f"{count.mode.capitalize()}: {count.hand}   Starter: {count.starter}",
        Table(rows, left=3).text() or "  Nothing scores.",
        f"Total: {count.total}",
        f"Said aloud: {count.spoken}.",
    )
    return "\n".join([*lines, *count.shapes, *(f"Near miss: {miss}" for miss in count.near_misses)])


def working(count: Explanation) -> Markup:
    """Draw a count with small cards, for a place where the cards are on show already."""
    return _whole(count, None)


def _whole(count: Explanation, cards: Markup | None) -> Markup:
    return figure(count, count.steps, cards) + total(count) + remarks(count)


def total(count: Explanation) -> Markup:
    return headline(f"Total {count.total}")


def remarks(count: Explanation) -> Markup:
    """Draw the spoken count, the meaning of its names, and the near misses."""
    aloud = line(f"“{count.spoken.capitalize()}.”", "font-style:italic")
    misses = joined(aside(f"Near miss: {miss}") for miss in count.near_misses)
    return aloud + joined(map(aside, count.shapes)) + (callout(misses, GREY) if misses else "")
