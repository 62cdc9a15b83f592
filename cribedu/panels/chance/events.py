"""One event or two, seen in the deck, in a Venn diagram and in a two-way table at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.cards import DECK, Card
from cribedu.display import diagrams, faces
from cribedu.display.html import div, joined, line, span, tag
from cribedu.display.words import plural
from cribedu.notation import CribbageError, Keyword
from cribedu.odds.events import CardEvent, Ratio, Regions
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui
from cribedu.panels.chance._choosing import event_switch

_IN_A = "background-color:#bfe4fc"
_IN_B = f"border:0.25em solid {diagrams.B_COLOUR}"
_PLAIN = "box-sizing:border-box;background-color:#fff;border:1px solid #999;border-radius:0.3em"


class Show(Keyword):
    """What is worked out from two events."""

    COUNTS = "counts"
    ADDITION = "addition"
    GIVEN = "given"


@dataclass(frozen=True)
class EventsPanel(Panel):
    a: CardEvent
    b: CardEvent | None
    show: Show
    happens: bool = True
    """With one event, False marks its complement instead."""

    @classmethod
    def start(cls, a: str = "five", b: str | None = None, *, show: str = "counts") -> Self:
        if b is None and Show.read(show) is not Show.COUNTS:
            raise CribbageError(f"To show {show!r}, give two events, like 'heart', 'picture'.")
        return cls(CardEvent.read(a), None if b is None else CardEvent.read(b), Show.read(show))

    def apply(self, event: Event) -> Self:
        match event.action:
            case "a":
                return replace(self, a=CardEvent.read(event.value))
            case "b":
                return replace(self, b=CardEvent.read(event.value))
            case "not":
                return replace(self, happens=not self.happens)
        raise unknown(event)

    def draw(self) -> Markup:
        first = ui.box("choice", _key("A", _IN_A), event_switch("Event A", "a", self.a))
        if self.b:
            second = ui.box("choice", _key("B", _IN_B), event_switch("Event B", "b", self.b))
        else:
            second = ui.box("row", ui.button("Not A", "not", aria_pressed=not self.happens))
        return ui.box("page", first, second, self._figures(), ui.status(self._words()), ui.alert())

    def picture(self) -> Markup:
        named = f"A, shaded: {self.a.name_when()}." + (
            f" B, ringed: {self.b.name_when()}." if self.b else ""
        )
        return line(named) + self._figures() + self._words()

    def _figures(self) -> Markup:
        look = "display:grid;grid-template-columns:repeat(13,minmax(0,1fr));gap:2px;max-width:38em"
        deck = tag("div", map(self._card, DECK), role="img", aria_label=self._marked(), style=look)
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
        marks = [_IN_A] * self._in_a(card) + [_IN_B] * bool(self.b and self.b.holds_for(card))
        size = (
            "display:flex;align-items:center;justify-content:center;height:2.7em;text-align:center"
        )
        text = f"font-weight:bold;line-height:1;letter-spacing:-0.08em;color:{faces.ink(card)}"
        return span(faces.index(card), ";".join([size, text, _PLAIN, *marks]))

    def _marked(self) -> str:
        shaded = f"The deck, with each card that is {self.a.phrase(self.happens)} shaded"
        return f"{shaded}, and each that is {self.b.phrase()} ringed" if self.b else shaded

    def _words(self) -> Markup:
        if not self.b:
            return joined(map(line, self._about_one()))
        regions = Regions.of(DECK, self.a, self.b)
        about = {Show.COUNTS: _counts, Show.ADDITION: _addition, Show.GIVEN: _given}[self.show]
        return joined(map(line, about(regions)))

    def _about_one(self) -> Iterator[str]:
        ways = sum(map(self._in_a, DECK))
        yield f"Shaded: {plural(ways, 'card')} of {len(DECK)}."
        taken = "" if self.happens else f"1 − {_of_all(len(DECK) - ways)} = "
        yield f"P({self.a.name_when(self.happens)}) = {taken}{_in_full(_of_all(ways))}"


def _key(letter: str, mark: str) -> Markup:
    size = "display:inline-block;width:1.9em;line-height:1.6;text-align:center"
    return span(letter, f"{size};font-weight:bold;color:#111;{_PLAIN};{mark}")


def _of_all(ways: int) -> Ratio:
    return Ratio(ways, len(DECK))


def _in_full(ratio: Ratio) -> str:
    """As counted, and then in its lowest terms."""
    return " = ".join(dict.fromkeys([str(ratio), str(ratio.chance)]))


def _counts(regions: Regions) -> Iterator[str]:
    yield f"P(A and B) = {_of_all(regions.both)}"
    yield f"P(A or B) = {_of_all(regions.either)}"


def _addition(regions: Regions) -> Iterator[str]:
    a, b, both, either = map(_of_all, (regions.a, regions.b, regions.both, regions.either))
    if regions.both:
        yield f"P(A or B) = {a} + {b} − {both} = {either}"
        yield f"They overlap. Adding alone would count {plural(regions.both, 'card')} twice."
    else:
        yield f"P(A or B) = {a} + {b} = {either}"
        yield "No card is in both, so they are mutually exclusive."


def _given(regions: Regions) -> Iterator[str]:
    given, plain = Ratio(regions.both, regions.a), _of_all(regions.b)
    yield f"P(B | A) = {_in_full(given)}, and P(B) = {_in_full(plain)}."
    if given.chance == plain.chance:
        yield "Those are equal, so A and B are independent."
    else:
        way = "more" if given.chance > plain.chance else "less"
        yield f"Knowing A makes B {way} likely, so they are not independent."
