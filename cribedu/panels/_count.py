"""The figure of a count, live: pointing at a thread, or focusing it, lights up its cards."""

from collections.abc import Sequence

from markupsafe import Markup

from cribedu.cards import codes
from cribedu.display import counts
from cribedu.display.html import NOTHING, headline, line, tag
from cribedu.explanation import CountStep, Explanation


def figure(
    count: Explanation,
    steps: Sequence[CountStep],
    cards: Markup | None = None,
    *,
    current: bool = False,
) -> Markup:
    """With `current`, the last step is picked out. With no `cards`, they are drawn small."""

    def listed(step: CountStep, thread: Markup) -> Markup:
        found = step.combination
        return tag(
            "div",
            thread,
            kind="cb-step cb-latest" if current and step is steps[-1] else "cb-step",
            role="listitem",
            aria_label=f"{found.kind}: {', '.join(card.name for card in found.cards)}. "
            f"Scores {found.points}, making {step.running_total}.",
            data_lights=codes(found.cards),
        )

    def together(items: Markup) -> Markup:
        return tag("div", items, role="list", aria_label="Combinations", data_roving="")

    if not (cards or steps):
        return NOTHING
    return counts.figure(count, steps, cards, each=listed, together=together)


def so_far(step: CountStep) -> Markup:
    found, why, total = step
    return headline(f"So far: {total}") + line(
        f"{found.kind.capitalize()}: {why}, for {found.points}."
    )
