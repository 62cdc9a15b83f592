"""Read a frequency tree backward: what does the other player's move say about their cards?"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from markupsafe import Markup

from cribedu.cards import DECK
from cribedu.display import diagrams
from cribedu.display.diagrams import Branch
from cribedu.display.html import Content, div, line, tag
from cribedu.notation import CribbageError, read_choice
from cribedu.odds.events import PATHS, Ratio, Regions
from cribedu.panels import Event, unknown
from cribedu.panels import _controls as ui
from cribedu.panels._working import WorkingPanel
from cribedu.pegging import LIMIT
from cribedu.progress.entries import Working


class _Story(NamedTuple):
    """The first event is hidden, and the second is seen."""

    held: tuple[str, str]
    did: tuple[str, str]
    seen: str
    asked: str
    cases: str
    slider: str
    span: range
    start: int
    regions: Callable[[int], Regions]


def _on_a_count(count: int) -> Regions:
    found = [(card.value == 10, count + card.value > LIMIT) for card in DECK]
    return Regions(*map(found.count, PATHS))


def _after_a_king(tenths: int) -> Regions:
    """Of 100 deals, 30 have a five."""
    return Regions(30 - 3 * tenths, 3 * tenths, 70, 0)


_STORIES = {
    "go": _Story(
        ("worth 10", "not worth 10"),
        ("says go", "lays it"),
        "Your friend says go.",
        "their card is worth 10",
        "cards",
        "The count is {}",
        range(22, LIMIT),
        24,
        _on_a_count,
    ),
    "lead": _Story(
        ("a five", "no five"),
        ("lays another", "lays a five"),
        "Your friend lays a card that is not a five.",
        "they hold a five",
        "deals",
        "Lays it {} times in 10",
        range(11),
        8,
        _after_a_king,
    ),
}


@dataclass(frozen=True)
class BackwardPanel(WorkingPanel):
    story: _Story
    setting: int
    kept: frozenset[int] = frozenset()
    """The ends of the tree that the learner has found to fit what was seen."""

    @classmethod
    def start(cls, story: str = "go") -> Self:
        name = read_choice("story", story, _STORIES)
        return cls(_STORIES[name], _STORIES[name].start).resumed("tree-reader", name)

    @property
    def working(self) -> Working:
        return {"ends": " ".join(map(str, sorted(self.kept)))}

    def with_working(self, working: Working) -> Self:
        ends = map(int, working["ends"].split())
        return replace(self, kept=frozenset(end for end in ends if PATHS[end][1]))

    @property
    def regions(self) -> Regions:
        return self.story.regions(self.setting)

    def after(self, event: Event) -> Self:
        match event.action:
            case "slide" if (setting := int(event.fields["setting"])) in self.story.span:
                return replace(self, setting=setting)
            case "end" if PATHS[int(event.value)][1]:
                return replace(self, kept=self.kept ^ {int(event.value)})
            case "end":
                raise CribbageError(
                    f"At that end, your friend {self.story.did[1]}. That did not happen."
                )
        raise unknown(event)

    def draw(self) -> Markup:
        def end(number: int, words: str, cases: int) -> Markup:
            label = f"{words}: {cases}"
            return ui.button(
                str(cases), "end", number, aria_pressed=number in self.kept, aria_label=label
            )

        label = self.story.slider.format(self.setting)
        slider = ui.slider(label, "setting", "slide", self.story.span, self.setting)
        words = div([ui.reply(ui.status(self._words()), ui.alert()), ui.box("row", slider)])
        figures = ui.box("figures", self._tree(end), words)
        return ui.box("page cb-tree", figures, ui.catching_up("This tree", self.overtaken))

    def picture(self) -> Markup:
        return self._tree(lambda _number, _words, cases: tag("b", str(cases)))

    def _tree(self, end: Callable[[int, str, int], Content]) -> Markup:
        held, did, regions = self.story.held, self.story.did, self.regions
        totals = regions.a, regions.total - regions.a
        firsts = [Branch(name, tag("b", str(n))) for name, n in zip(held, totals, strict=True)]
        seconds = [
            Branch(did[n % 2], end(n, f"{held[n // 2]}, {did[n % 2]}", cases))
            for n, cases in enumerate(regions)
        ]
        return diagrams.tree(("Holds", "Does"), firsts, seconds, root=str(regions.total))

    def _words(self) -> Markup:
        story, regions = self.story, self.regions
        if len(self.kept) < 2:
            return ui.box("prompt", f"{story.seen} Tap the two ends of the tree that fit that.")
        before, now = Ratio(regions.a, regions.total), Ratio(regions.both, regions.b)
        left = f"That leaves {regions.both} + {regions.only_b} = {regions.b} {story.cases}."
        chance = f"The chance that {story.asked} was {_percent(before)}. Now it is {_percent(now)}."
        return line(f"{story.seen} {left}") + ui.box("prompt", chance)


def _percent(ratio: Ratio) -> str:
    return f"{ratio} ({float(ratio.chance):.0%})"
