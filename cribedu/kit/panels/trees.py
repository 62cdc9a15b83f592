"""Trees for two cards: fill one in, or read one backward."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from markupsafe import Markup

from cribedu.cards import DECK, Card, Cards, CardsLike, codes, parse_cards
from cribedu.display import diagrams, faces
from cribedu.display.colours import INK, PALE_AMBER
from cribedu.display.diagrams import Branch
from cribedu.display.html import NOTHING, Content, div, line, span, tag
from cribedu.kit.panels import Declaration, Event, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.answers import AnswerBox
from cribedu.kit.panels.working import WorkingPanel, read_count
from cribedu.kit.progress.entries import Working
from cribedu.kit.questions.task import DiagramStep
from cribedu.kit.questions.tree_tasks import PLACES, TreePlace, ratio_at, tree_step
from cribedu.notation import CribbageError, flag, read_choice
from cribedu.odds.events import PATHS, CardEvent, Ratio, Regions, TwoDraws
from cribedu.pegging import LIMIT

# Building a tree

_LARGEST_PILE_DRAWN = 6
"""The size of the largest pile for which every way to draw two cards is shown."""
_LIT = f"background-color:{PALE_AMBER};color:{INK};font-weight:bold"
_GAP = "display:inline-block;width:2.6em;line-height:1.8;border:1px dashed;border-radius:0.3em"
_WAYS = {"out": "Keep it out", "back": "Put it back"}
_EMPTY_BOX = AnswerBox("Chance", "chance")


@dataclass(frozen=True)
class TreeBuilderPanel(WorkingPanel):
    """Fill in the tree for two cards drawn from a pile, with a hint for each slip.

    The events are those of `EventExplorer`. `put_back` can be read and observed.
    """

    declaration = Declaration("TreeBuilder", read_only=("put_back",), waits_for_the_log=True)

    event: CardEvent
    pile: Cards
    put_back: bool
    filled: int = 0
    """How many of the tree's places have their chance."""
    filled_the_other_way: int = 0
    """How many places are filled in the tree that is not on show, so that switching loses none."""
    box: AnswerBox = _EMPTY_BOX

    @classmethod
    def start(cls, event: str = "heart", *, pile: CardsLike = DECK, put_back: bool = False) -> Self:
        panel = cls(CardEvent.read(event), parse_cards(pile), flag("put_back", put_back))
        if not 0 < panel.draws.wanted < len(panel.pile):
            raise CribbageError(
                f"The pile needs a card that is {panel.event.phrase()}, and one that is not."
            )
        pile_name = "deck" if panel.pile == tuple(DECK) else codes(panel.pile)
        return panel.resumed("tree", panel.event, pile_name, panel.way)

    @property
    def way(self) -> str:
        return "back" if self.put_back else "out"

    @property
    def draws(self) -> TwoDraws:
        return TwoDraws(len(self.pile), sum(map(self.event.holds_for, self.pile)), self.put_back)

    @property
    def due(self) -> TreePlace | None:
        """The place in the tree whose chance is asked for next, until the tree is full."""
        return PLACES[self.filled] if self.filled < len(PLACES) else None

    @property
    def asked(self) -> DiagramStep | None:
        """The question for the place that is due."""
        if not self.due:
            return None
        return tree_step(
            self.draws, self.event, self.due, listed=len(self.pile) <= _LARGEST_PILE_DRAWN
        )

    @property
    def working(self) -> Working:
        filled = {"filled": str(self.filled), "other": str(self.filled_the_other_way)}
        return {"way": self.way, **filled, "answer": self.box.typed}

    def with_working(self, working: Working) -> Self:
        tree = replace(
            self,
            put_back=working["way"] == "back",
            filled=read_count(working["filled"], len(PLACES)),
            filled_the_other_way=read_count(working["other"], len(PLACES)),
        )
        box = _EMPTY_BOX.judged(working["answer"], tree.asked) if tree.asked else _EMPTY_BOX
        return replace(tree, box=box)

    def after(self, event: Event) -> Self:
        match event.action:
            case "way":
                return self if event.value == self.way else self._the_other_way()
            case "clear":
                return replace(self, filled=0, box=_EMPTY_BOX)
            case "check" if self.asked:
                if (box := self.box.checked(event, self.asked)).feedback:
                    return replace(self, filled=self.filled + 1, box=box.emptied(box.feedback))
                return replace(self, box=box)
            case "show" if self.asked:
                return replace(self, filled=self.filled + 1, box=_EMPTY_BOX)
            case "check" | "show":
                return self
        raise unknown_action(event)

    def _the_other_way(self) -> Self:
        """Switch between putting the first card back and keeping it out."""
        return replace(
            self,
            put_back=not self.put_back,
            filled=self.filled_the_other_way,
            filled_the_other_way=self.filled,
            box=_EMPTY_BOX,
        )

    def draw(self) -> Markup:
        if self.due:
            show = ui.quiet_button("Show me", "show")
            controls = self.box.draw(show, key=f"{self.way}/{self.filled}")
        else:
            controls = self.box.draw_finished(ui.start_again("clear"))
        asking = ui.reply(ui.status(ui.box("prompt", self._prompt())), controls)
        return ui.box(
            "page cb-tree",
            ui.box("row", "The first card:", ui.switch("The first card", "way", _WAYS, self.way)),
            ui.box("figures", self._tree(), div([self._cards(), asking])),
            ui.catching_up("This tree", self.overtaken),
        )

    def picture(self) -> Markup:
        return self._cards() + self._tree()

    def _prompt(self) -> str:
        if self.asked:
            return self.asked.prompt
        after_one, after_other = self.draws.second(True, True), self.draws.second(False, True)
        second = f"The chance that the second card is {self.event.phrase()}"
        if self.put_back:
            return f"Done. {second} is {after_one}, whatever the first card was."
        return (
            f"Done. {second} depends on the first card: it is {after_one} if the first card is "
            f"{self.event.phrase()}, and {after_other} if not."
        )

    def _tree(self) -> Markup:
        def at(place: TreePlace) -> Markup:
            if PLACES.index(place) < self.filled:
                return span(str(ratio_at(self.draws, place)), "font-weight:bold")
            return span("?", f"{_GAP};{_LIT}") if place == self.due else span("\u00a0", _GAP)

        name = self.event.name_when
        firsts = [Branch(at(TreePlace(hit)), name(hit)) for hit in (True, False)]
        seconds = [Branch(at(TreePlace(a, b)), name(b)) for a, b in PATHS]
        paths = [at(TreePlace(a, b, whole_path=True)) for a, b in PATHS]
        return diagrams.tree(("First card", "Second card", "Whole path"), firsts, seconds, paths)

    def _cards(self) -> Markup:
        """Draw the cards that can come next or, for a whole path, every way to draw two."""
        due = self.due
        if len(self.pile) > _LARGEST_PILE_DRAWN:
            hits = self.draws.wanted
            sorts = f"{hits} “{self.event.name_when()}” and {len(self.pile) - hits} others"
            return line(f"Before the first draw, the pile has {len(self.pile)} cards: {sorts}.")
        if due is None or due.whole_path:
            return self._every_way(due)
        drawn = next(card for card in self.pile if self.event.holds_for(card) == due.first)
        gone = None if due.second is None or self.put_back else drawn
        label = "The pile" if due.second is None else f"The pile, if the first card was {drawn}"
        shown = (faces.empty_slot() if card == gone else faces.face(card) for card in self.pile)
        return div(faces.labelled(label, shown), "font-size:0.8em;margin:0.5em 0")

    def _every_way(self, due: TreePlace | None) -> Markup:
        """Draw a table of every first and second card, with stars on the path that is due."""

        def square(first: Card, second: Card) -> Markup:
            if first == second and not self.put_back:
                return NOTHING
            path = self.event.holds_for(first), self.event.holds_for(second)
            return span("★", f"{_LIT};padding:0 0.3em") if due and path == due[:2] else span("•")

        rows = [(str(a), [square(a, b) for b in self.pile]) for a in self.pile]
        caption = line("First card down the side, second card along the top", "font-size:0.85em")
        return div([caption, diagrams.table(list(map(str, self.pile)), rows)], "font-size:0.9em")


# Reading a tree backward


class _Story(NamedTuple):
    """The words and numbers for one tree, in which a friend's move hints at their hidden cards."""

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
    """Sort the 52 cards by whether each is worth 10, and whether it forces a go at this count."""
    paths = [(card.value == 10, count + card.value > LIMIT) for card in DECK]
    return Regions(*map(paths.count, PATHS))


def _after_a_king(tenths: int) -> Regions:
    """Sort 100 deals, of which 30 have a five, for a friend who lays it so many times in ten."""
    return Regions(30 - 3 * tenths, 3 * tenths, 70, 0)


_STORIES = {
    "go": _Story(
        ("worth 10", "not worth 10"),
        ("says go", "lays the card"),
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
        "Lays the five {} times in 10",
        range(11),
        8,
        _after_a_king,
    ),
}


@dataclass(frozen=True)
class TreeReaderPanel(WorkingPanel):
    """Read a frequency tree backward. `story` is "go", or "lead" for the reply to a king."""

    declaration = Declaration("TreeReader", waits_for_the_log=True)

    story: _Story
    setting: int
    """Where the story's slider is."""
    chosen_outcomes: frozenset[int] = frozenset()
    """The outcomes of the tree that the learner has found to agree with what was seen."""

    @classmethod
    def start(cls, story: str = "go") -> Self:
        name = read_choice("story", story, _STORIES)
        return cls(_STORIES[name], _STORIES[name].start).resumed("tree-reader", name)

    @property
    def working(self) -> Working:
        return {"ends": " ".join(map(str, sorted(self.chosen_outcomes)))}

    def with_working(self, working: Working) -> Self:
        outcomes = map(int, working["ends"].split())
        return replace(self, chosen_outcomes=frozenset(n for n in outcomes if PATHS[n][1]))

    @property
    def regions(self) -> Regions:
        return self.story.regions(self.setting)

    def after(self, event: Event) -> Self:
        match event.action:
            case "slide" if (setting := int(event.fields["setting"])) in self.story.span:
                return replace(self, setting=setting)
            case "end" if PATHS[int(event.value)][1]:
                return replace(self, chosen_outcomes=self.chosen_outcomes ^ {int(event.value)})
            case "end":
                raise CribbageError(
                    f"In that outcome, your friend {self.story.did[1]}. That did not happen."
                )
        raise unknown_action(event)

    def draw(self) -> Markup:
        def outcome(number: int, words: str, cases: int) -> Markup:
            label = f"{words}: {cases}"
            return ui.button(
                str(cases),
                "end",
                number,
                aria_pressed=number in self.chosen_outcomes,
                aria_label=label,
            )

        label = self.story.slider.format(self.setting)
        slider = ui.slider(label, "setting", "slide", self.story.span, self.setting)
        words = div([ui.reply(ui.status(self._words()), ui.alert()), ui.box("row", slider)])
        figures = ui.box("figures", self._tree(outcome), words)
        return ui.box("page cb-tree", figures, ui.catching_up("This tree", self.overtaken))

    def picture(self) -> Markup:
        return self._tree(lambda _number, _words, cases: tag("b", str(cases)))

    def _tree(self, outcome: Callable[[int, str, int], Content]) -> Markup:
        """Draw the frequency tree. `outcome` draws an outcome from its number, words and cases."""
        held, did, regions = self.story.held, self.story.did, self.regions
        totals = regions.a, regions.total - regions.a
        firsts = [Branch(name, tag("b", str(n))) for name, n in zip(held, totals, strict=True)]
        seconds = [
            Branch(did[n % 2], outcome(n, f"{held[n // 2]}, {did[n % 2]}", cases))
            for n, cases in enumerate(regions)
        ]
        return diagrams.tree(("Holds", "Does"), firsts, seconds, root=str(regions.total))

    def _words(self) -> Markup:
        story, regions = self.story, self.regions
        if len(self.chosen_outcomes) < 2:
            ask = "In the tree's last column, tap the two outcomes in which that happens."
            return ui.box("prompt", f"{story.seen} {ask}")
        before, now = Ratio(regions.a, regions.total), Ratio(regions.both, regions.b)
        left = (
            f"Only {regions.both} + {regions.only_b} = {regions.b} {story.cases} agree with that."
        )
        chance = f"The chance that {story.asked} was {_percent(before)}. Now it is {_percent(now)}."
        return line(f"{story.seen} {left}") + ui.box("prompt", chance)


def _percent(ratio: Ratio) -> str:
    return f"{ratio} ({float(ratio.chance):.0%})"
