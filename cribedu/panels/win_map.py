"""The chance of winning from every pair of scores, as a heat map to move about in."""

from dataclasses import dataclass
from typing import Self

from markupsafe import Markup

from cribedu.deal import GAME, Rules
from cribedu.display import charts
from cribedu.display.chances import roughly
from cribedu.display.html import div, headline, line, row, span, tag
from cribedu.game.winning import win_chance
from cribedu.notation import Keyword
from cribedu.panels import Event, Panel, unknown
from cribedu.panels import _controls as ui

# A band for each tenth. Orange and blue stay apart for colour-blind readers.
_BANDS = (
    "#8c3b04", "#c2570a", "#ec8a35", "#f8bb7e", "#fde6cc",
    "#dcebf6", "#a6cbe6", "#62a4d3", "#2b7bba", "#0b4f8f",
)  # fmt: skip
_SIDE = 17.5  # In em.
_LABELLED_EVERY = 6
_STACK = "display:flex;flex-direction:column"
_RING = ";outline:2px solid #000;box-shadow:0 0 0 4px #fff;z-index:1"


class Zoom(Keyword):
    WHOLE_GAME = "whole-game"
    THE_FINISH = "the-finish"

    @property
    def scores(self) -> range:
        """Those that have a square."""
        return range(0, GAME, 5) if self is Zoom.WHOLE_GAME else range(GAME - 25, GAME)


@dataclass(frozen=True)
class WinMapPanel(Panel):
    dealer: int
    pone: int
    zoom: Zoom

    @classmethod
    def start(cls, dealer: int = 0, pone: int = 0) -> Self:
        dealer, pone = Rules().read_scores((dealer, pone), "dealer and pone")
        late = min(dealer, pone) in Zoom.THE_FINISH.scores
        return cls(dealer, pone, Zoom.THE_FINISH if late else Zoom.WHOLE_GAME)

    @property
    def chance(self) -> float:
        return win_chance(self.dealer, self.pone)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "slide":
                dealer, pone = int(event.fields["dealer"]), int(event.fields["pone"])
                return self._moved(dealer, pone, self.zoom)
            case "square":
                dealer, pone = map(int, event.value.split())
                return self._moved(dealer, pone, self.zoom)
            case "zoom":
                return self._moved(self.dealer, self.pone, Zoom.read(event.value))
        raise unknown(event)

    def _moved(self, dealer: int, pone: int, zoom: Zoom) -> Self:
        return type(self)(max(dealer, zoom.scores[0]), max(pone, zoom.scores[0]), zoom)

    def draw(self) -> Markup:
        reach = range(self.zoom.scores[0], GAME)
        sliders = (
            ui.slider("Dealer", "dealer", "slide", reach, self.dealer),
            ui.slider("Pone", "pone", "slide", reach, self.pone),
        )
        zooms = ui.switch("Show", "zoom", {each: each.label for each in Zoom}, self.zoom)
        side = div([ui.status(self._reading()), sliders, ui.box("row", zooms)], "flex:1 1 17em")
        return ui.box("page cb-win-map", row([self._map(live=True), side], "0 2em"), ui.alert())

    def picture(self) -> Markup:
        return self._reading() + self._map(live=False)

    def _reading(self) -> Markup:
        scores = f"Dealer {self.dealer}, pone {self.pone}, before the deal"
        return line(scores) + headline(f"The dealer wins {roughly(self.chance, 1)}")

    def _map(self, live: bool) -> Markup:
        scores = self.zoom.scores
        here = tuple(min(scores, key=lambda each: abs(each - n)) for n in (self.dealer, self.pone))
        rows = (
            div(
                (_square(dealer, pone, (dealer, pone) == here, live) for dealer in scores),
                "display:flex;flex-grow:1",
            )
            for pone in reversed(scores)
        )
        size = f"width:{_SIDE}em;height:{_SIDE}em"
        about = "A heat map. The dealer's chance rises with their score, and falls with pone's."
        squares = tag("div", rows, role="img", aria_label=about, style=f"{_STACK};{size}")
        labels = [str(score) for score in scores[::_LABELLED_EVERY]]
        up = div(
            (
                div(label, "font-size:0.8em;line-height:0.9;margin-right:0.3em")
                for label in reversed(labels)
            ),
            f"{_STACK};justify-content:space-between;text-align:right;width:2em",
        )
        under = f"margin-left:2em;width:{_SIDE}em"
        bold = "font-size:0.85em;font-weight:bold"
        return div(
            [
                div("↑ Pone's score", bold),
                div([up, squares], "display:flex"),
                div(
                    [
                        charts.ruler(labels),
                        div("The dealer's score →", f"{bold};text-align:right"),
                        _key(),
                    ],
                    under,
                ),
            ]
        )


def _square(dealer: int, pone: int, here: bool, live: bool) -> Markup:
    band = _BANDS[min(int(win_chance(dealer, pone) * len(_BANDS)), len(_BANDS) - 1)]
    look = f"flex-grow:1;background-color:{band}{_RING if here else ''}"
    if not live:
        return div("", look)
    return tag("div", style=look, data_action="square", data_value=f"{dealer} {pone}")


def _key() -> Markup:
    bands = (span("", f"flex-grow:1;height:0.7em;background-color:{band}") for band in _BANDS)
    ends = (span(words, "font-size:0.8em") for words in ("Pone wins", "Even", "The dealer wins"))
    return div(bands, "display:flex;margin-top:0.4em") + div(
        ends, "display:flex;justify-content:space-between"
    )
