"""Events about one card: cut the deck again and again, or see the events in a diagram."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import Self

from markupsafe import Markup

from cribedu.cards import DECK, Card
from cribedu.display import charts, diagrams, faces
from cribedu.display.colours import BLUE, GREY, INK, PALE_BLUE, WHITE
from cribedu.display.html import div, joined, line, span, tag
from cribedu.display.words import plural
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.notation import CribbageError, Keyword, flag, whole_number
from cribedu.odds.events import CardEvent, Ratio, Regions

_LABELS = {event: event.name_when().capitalize() for event in CardEvent}


def _event_switch(label: str, action: str, chosen: CardEvent) -> Markup:
    return ui.box("events", ui.switch(label, action, _LABELS, chosen))


# Cutting the deck

_MOST_CUTS = 10_000
_POINTS_ON_THE_LINE = 200
_FREQUENCY_AXIS = charts.linear("Relative frequency", 1)


@dataclass(frozen=True)
class CutSimulatorPanel(Panel):
    """Cut the deck again and again, and watch an event's relative frequency settle.

    The events are those of `EventExplorer`. `exact` adds the probability and the expected
    frequency. The `cuts`, and the event's `frequency` among them, can be read and observed.
    """

    declaration = Declaration("CutSimulator", read_only=("cuts", "frequency"))

    event: CardEvent
    exact: bool
    """Whether the probability and the expected frequency are shown too."""
    seed: int | None
    cuts: tuple[Card, ...] = ()

    @classmethod
    def start(
        cls, event: str = "worth-ten", *, exact: bool = False, seed: int | None = None
    ) -> Self:
        checked_seed = None if seed is None else whole_number("seed", seed)
        return cls(CardEvent.read(event), flag("exact", exact), checked_seed)

    @property
    def frequency(self) -> int:
        return sum(map(self.event.holds_for, self.cuts))

    @property
    def probability(self) -> Ratio:
        return Ratio(sum(map(self.event.holds_for, DECK)), len(DECK))

    def apply(self, event: Event) -> Self:
        match event.action:
            case "cut":
                return self._cut(int(event.value))
            case "event":
                return replace(self, event=CardEvent.read(event.value))
            case "clear":
                return replace(self, cuts=())
        raise unknown_action(event)

    def _cut(self, more: int) -> Self:
        if len(self.cuts) + more > _MOST_CUTS:
            raise CribbageError(f"The experiment stops at {_MOST_CUTS:,} cuts. Press Start again.")
        rng = Random(None if self.seed is None else f"{self.seed}/{len(self.cuts)}")
        return replace(self, cuts=(*self.cuts, *rng.choices(DECK, k=more)))

    def draw(self) -> Markup:
        cut = (ui.main_button(f"Cut {n:,}", "cut", n, repeats=True) for n in (1, 10, 100, 1000))
        again = ui.start_again("clear", has_begun=bool(self.cuts))
        card = ui.still_card(self.cuts[-1]) if self.cuts else faces.back()
        return ui.box(
            "page",
            ui.home(ui.box("row", cut)),
            ui.alert(),
            ui.box(
                "figures",
                ui.reply(ui.box("cut", card, ui.status(line(self._news()))), self._table()),
                self._chart(),
            ),
            _event_switch("Event", "event", self.event),
            ui.box("row", again),
        )

    def picture(self) -> Markup:
        return faces.back() + line(self._news()) + self._table()

    def _news(self) -> str:
        if not self.cuts:
            return f"How often is the card {self.event.phrase()}?"
        last, trials = self.cuts[-1], len(self.cuts)
        latest = f"{last} is {self.event.phrase(self.event.holds_for(last))}."
        hits = "1 card" if self.frequency == 1 else f"{self.frequency:,} cards"
        verb = "was" if self.frequency == 1 else "were"
        return f"{latest} So far, {hits} out of {trials:,} {verb} {self.event.phrase()}."

    def _table(self) -> Markup:
        trials, chance = len(self.cuts), self.probability
        times = self.frequency, trials - self.frequency
        rows = [
            ("frequency", [f"{n:,}" for n in times]),
            (
                "relative frequency",
                [_decimal(Fraction(n, trials)) if trials else "–" for n in times],
            ),
        ]
        if self.exact:
            chances = chance.chance, 1 - chance.chance
            rows.insert(1, ("expected frequency", [f"{float(p * trials):,.1f}" for p in chances]))
            rows.append(("probability", [_decimal(p) for p in chances]))
        return diagrams.table([self.event.name_when(happens) for happens in (True, False)], rows)

    def _chart(self) -> Markup:
        """Draw the relative frequency after each cut, on an axis that grows in round steps."""
        axis_end = next(
            n
            for n in (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, _MOST_CUTS)
            if n >= len(self.cuts)
        )
        hits = list(enumerate(accumulate(map(self.event.holds_for, self.cuts)), 1))
        stride = max(1, len(hits) // _POINTS_ON_THE_LINE)
        points = [(n / axis_end, so_far / n) for n, so_far in (*hits[::stride], *hits[-1:])]
        shapes = [charts.path(points, stroke=BLUE, stroke_width=2.5)] if points else []
        keys = [div([span("━", f"color:{BLUE}"), " Your cuts"])]
        if self.exact:
            level = float(self.probability.chance)
            dashes = {"stroke": "currentColor", "stroke_dasharray": "6 4", "stroke_width": 1.5}
            shapes.append(charts.path([(0, level), (1, level)], **dashes))
            keys.append(div([span("╌", f"color:{GREY}"), f" Probability: {self.probability}"]))
        drawn = charts.drawing(shapes, "The relative frequency after each cut")
        ruler = charts.ruler([f"{axis_end * n // 5:,}" for n in range(6)])
        return charts.frame(keys, _FREQUENCY_AXIS, drawn + ruler, "Cuts")


def _decimal(share: Fraction) -> str:
    return f"{float(share):.3f}"


# Events in a diagram

_IN_A = f"background-color:{PALE_BLUE}"
_IN_B = f"border:0.25em solid {diagrams.B_COLOUR}"
_PLAIN = (
    f"box-sizing:border-box;background-color:{WHITE};border:1px solid {GREY};border-radius:0.3em"
)


class EventsView(Keyword):
    """What is worked out from two events."""

    COUNTS = "counts"
    ADDITION = "addition"
    GIVEN = "given"


@dataclass(frozen=True)
class EventExplorerPanel(Panel):
    """See one event in the deck, or two there, in a Venn diagram and in a two-way table.

    An event is "five", "jack", "picture", "worth-ten", "under-five", "heart" or "red". For two,
    `show` is "counts", "addition" or "given". `a` and `b` can be read and observed.
    """

    declaration = Declaration("EventExplorer", read_only=("a", "b"))

    a: CardEvent
    b: CardEvent | None
    show: EventsView
    happens: bool = True
    """Whether event A is shaded. If not, its complement is."""

    @classmethod
    def start(cls, a: str = "five", b: str | None = None, *, show: str = "counts") -> Self:
        if b is None and EventsView.read(show) is not EventsView.COUNTS:
            raise CribbageError(f"To show {show!r}, give two events, like 'heart', 'picture'.")
        return cls(
            CardEvent.read(a), None if b is None else CardEvent.read(b), EventsView.read(show)
        )

    def apply(self, event: Event) -> Self:
        match event.action:
            case "a":
                return replace(self, a=CardEvent.read(event.value))
            case "b":
                return replace(self, b=CardEvent.read(event.value))
            case "not":
                return replace(self, happens=not self.happens)
        raise unknown_action(event)

    def draw(self) -> Markup:
        first = ui.box("choice", _key("A", _IN_A), _event_switch("Event A", "a", self.a))
        if self.b:
            second = ui.box("choice", _key("B", _IN_B), _event_switch("Event B", "b", self.b))
        else:
            second = ui.box("row", ui.button("Not A", "not", aria_pressed=not self.happens))
        return ui.box("page", first, second, self._figures(), ui.status(self._words()), ui.alert())

    def picture(self) -> Markup:
        key = f"A, shaded: {self.a.name_when()}."
        if self.b:
            key += f" B, ringed: {self.b.name_when()}."
        return line(key) + self._figures() + self._words()

    def _figures(self) -> Markup:
        """Draw the deck, and for two events their Venn diagram and two-way table."""
        look = "display:grid;grid-template-columns:repeat(13,minmax(0,1fr));gap:2px;max-width:38em"
        deck = tag(
            "div", map(self._card, DECK), role="img", aria_label=self._deck_in_words(), style=look
        )
        if not self.b:
            return deck
        a, b, regions = self.a.name_when(), self.b.name_when(), Regions.of(DECK, self.a, self.b)
        venn = diagrams.venn(f"A: {a}", f"B: {b}", [tag("b", str(n)) for n in regions])
        table = diagrams.two_way("A", "B", [str(n) for n in diagrams.with_totals(regions)])
        return deck + div(
            [venn, table], "display:flex;flex-wrap:wrap;align-items:center;gap:0 1.5em"
        )

    def _in_a(self, card: Card) -> bool:
        return self.a.holds_for(card) == self.happens

    def _card(self, card: Card) -> Markup:
        marks = [_IN_A] if self._in_a(card) else []
        if self.b and self.b.holds_for(card):
            marks.append(_IN_B)
        size = (
            "display:flex;align-items:center;justify-content:center;height:2.7em;text-align:center"
        )
        text = f"font-weight:bold;line-height:1;letter-spacing:-0.08em;color:{faces.ink(card)}"
        return span(faces.index(card), ";".join([size, text, _PLAIN, *marks]))

    def _deck_in_words(self) -> str:
        """Describe the marks on the deck, for a screen reader."""
        shaded = f"The deck, with each card that is {self.a.phrase(self.happens)} shaded"
        return f"{shaded}, and each card that is {self.b.phrase()} ringed" if self.b else shaded

    def _words(self) -> Markup:
        if not self.b:
            return joined(map(line, self._about_one_event()))
        regions = Regions.of(DECK, self.a, self.b)
        describe = {
            EventsView.COUNTS: _about_counts,
            EventsView.ADDITION: _about_addition,
            EventsView.GIVEN: _about_independence,
        }[self.show]
        return joined(map(line, describe(regions)))

    def _about_one_event(self) -> Iterator[str]:
        ways = sum(map(self._in_a, DECK))
        yield f"Shaded: {plural(ways, 'card')} of {len(DECK)}."
        taken = "" if self.happens else f"1 − {_out_of_the_deck(len(DECK) - ways)} = "
        yield f"P({self.a.name_when(self.happens)}) = {taken}{_in_full(_out_of_the_deck(ways))}"


def _key(letter: str, mark: str) -> Markup:
    """Draw an event's letter with the mark that its cards have in the deck."""
    size = "display:inline-block;width:1.9em;line-height:1.6;text-align:center"
    return span(letter, f"{size};font-weight:bold;color:{INK};{_PLAIN};{mark}")


def _out_of_the_deck(ways: int) -> Ratio:
    return Ratio(ways, len(DECK))


def _in_full(ratio: Ratio) -> str:
    """Write a ratio as it was counted, and then in its lowest terms if those differ."""
    return " = ".join(dict.fromkeys([str(ratio), str(ratio.chance)]))


def _about_counts(regions: Regions) -> Iterator[str]:
    yield f"P(A and B) = {_out_of_the_deck(regions.both)}"
    yield f"P(A or B) = {_out_of_the_deck(regions.either)}"


def _about_addition(regions: Regions) -> Iterator[str]:
    a, b, both, either = map(_out_of_the_deck, (regions.a, regions.b, regions.both, regions.either))
    if regions.both:
        yield f"P(A or B) = {a} + {b} − {both} = {either}"
        yield f"Adding counts the {plural(regions.both, 'card')} in the overlap twice, so subtract."
    else:
        yield f"P(A or B) = {a} + {b} = {either}"
        yield "No card is in both events, so A and B are mutually exclusive."


def _about_independence(regions: Regions) -> Iterator[str]:
    conditional, plain = Ratio(regions.both, regions.a), _out_of_the_deck(regions.b)
    yield f"P(B | A) = {_in_full(conditional)}, and P(B) = {_in_full(plain)}."
    if conditional.chance == plain.chance:
        yield "Knowing A does not change the probability of B, so A and B are independent."
    else:
        way = "more" if conditional.chance > plain.chance else "less"
        yield f"Knowing A makes B {way} likely, so A and B are not independent."
