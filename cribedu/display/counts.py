"""A count, line by line."""

from markupsafe import Markup

from cribedu.display import threads
from cribedu.display.faces import show
from cribedu.display.html import GREY, aside, callout, headline, joined, line
from cribedu.display.tables import Table
from cribedu.explanation import Explanation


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
    """For where the cards are on show already."""
    return _whole(count, None)


def _whole(count: Explanation, cards: Markup | None) -> Markup:
    return threads.figure(count, count.steps, cards) + total(count) + remarks(count)


def total(count: Explanation) -> Markup:
    return headline(f"Total {count.total}")


def remarks(count: Explanation) -> Markup:
    """The count aloud, the names in it, and what only looks like points."""
    said = line(f"“{count.spoken.capitalize()}.”", "font-style:italic")
    misses = joined(aside(f"Near miss: {miss}") for miss in count.near_misses)
    return said + joined(map(aside, count.shapes)) + (callout(misses, GREY) if misses else "")
