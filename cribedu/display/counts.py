"""A count, line by line."""

from markupsafe import Markup

from cribedu.display.faces import picked_out, show
from cribedu.display.html import (
    GREY,
    RULE,
    aside,
    callout,
    div,
    headline,
    joined,
    line,
    span,
    tag,
)
from cribedu.display.tables import Table
from cribedu.explanation import Explanation, Step


def explanation(count: Explanation) -> Markup:
    return show(count.hand, count.starter, count.crib) + working(count)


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
    return joined(step(count, each) for each in count.steps) + total(count) + remarks(count)


def step(count: Explanation, each: Step) -> Markup:
    combination = each.combination
    why = span(each.reason, "display:inline-block")
    words = [tag("b", combination.kind.capitalize()), " ", why]
    points = [f"+{combination.points} → ", tag("b", str(each.running_total))]
    return div(
        picked_out(count.hand, count.starter, combination.cards)
        + span(words, "flex-grow:1")
        + span(points, "white-space:nowrap"),
        f"display:flex;align-items:center;gap:0.6em;max-width:34em;border-bottom:{RULE}",
    )


def total(count: Explanation) -> Markup:
    return headline(f"Total {count.total}")


def remarks(count: Explanation) -> Markup:
    """The count aloud, the names in it, and what only looks like points."""
    said = line(f"“{count.spoken.capitalize()}.”", "font-style:italic")
    misses = joined(aside(f"Near miss: {miss}") for miss in count.near_misses)
    return said + joined(map(aside, count.shapes)) + (callout(misses, GREY) if misses else "")
