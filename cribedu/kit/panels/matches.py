"""Play matches whose true odds are known, and see how often an interval misses them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from markupsafe import Markup

from cribedu.display import charts
from cribedu.display.colours import BLUE, GREY, ORANGE
from cribedu.display.html import aside, div, line, row, span, tag
from cribedu.game.matches import Match
from cribedu.kit.panels import Declaration, Event, Panel, unknown
from cribedu.kit.panels import controls as ui
from cribedu.notation import CribbageError, whole_number

_CHANCES = {"50": "50%", "55": "55%", "70": "70%"}
_GAMES = {"20": "20", "100": "100", "400": "400"}
_SHOWN = 40
_MOST = 10_000
_ROW = 0.4  # In em.


@dataclass(frozen=True)
class MatchSimulatorPanel(Panel):
    """Toss a weighted coin for each game of many matches, and see which intervals miss the truth.

    The `matches`, and the number of `misses`, can be read and observed.
    """

    declaration = Declaration("MatchSimulator", read_only=("matches", "misses"))

    seed: int | None
    percent: int = 50
    """The first player's true chance of winning a game."""
    games: int = 20
    matches: tuple[Match, ...] = ()

    @classmethod
    def start(cls, *, seed: int | None = None) -> Self:
        return cls(None if seed is None else whole_number("seed", seed))

    @property
    def misses(self) -> int:
        return sum(not _holds(match, self.percent) for match in self.matches)

    def played(self, more: int) -> Self:
        if len(self.matches) + more > _MOST:
            raise CribbageError(f"It stops at {_MOST:,} matches. Press Start again.")
        numbers = range(len(self.matches), len(self.matches) + more)
        return replace(self, matches=(*self.matches, *map(self._match, numbers)))

    def _match(self, number: int) -> Match:
        coin = Random(None if self.seed is None else f"{self.seed}/{number}")
        wins = sum(coin.random() < self.percent / 100 for _ in range(self.games))
        return Match(self.games, wins)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "play":
                return self.played(int(event.value))
            case "chance":
                return self._playing(int(event.value), self.games)
            case "games":
                return self._playing(self.percent, int(event.value))
            case "clear":
                return replace(self, matches=())
        raise unknown(event)

    def _playing(self, percent: int, games: int) -> Self:
        """Matches of another chance or length cannot be compared with those so far, which go."""
        if (percent, games) == (self.percent, self.games):
            return self
        return replace(self, percent=percent, games=games, matches=())

    def draw(self) -> Markup:
        chance = ui.switch("True chance", "chance", _CHANCES, str(self.percent))
        games = ui.switch("Games in a match", "games", _GAMES, str(self.games))
        play = (ui.main_button(f"Play {n}", "play", n, repeats=True) for n in (1, 20))
        return ui.box(
            "page cb-matches",
            ui.box("row", ui.box("row", "True chance", chance), ui.box("row", "Games", games)),
            ui.box("row", *play, ui.button("Start again", "clear", enabled=bool(self.matches))),
            ui.alert(),
            ui.reply(ui.status(map(line, self._news())), self._pile()),
            aside("To be quick, each game here is settled by a coin with the true chance."),
        )

    def picture(self) -> Markup:
        return line("Each match's interval will be drawn here.") + self._pile()

    def _news(self) -> Iterator[str]:
        if not self.matches:
            yield f"The first player's true chance is {self.percent}%. Will a match find it?"
            return
        last, played = self.matches[-1], len(self.matches)
        low, high = last.interval
        yield f"Latest: won {last.wins} of {last.games}, an interval of {low:.1%} to {high:.1%}."
        tally = f"Missed the truth: {self.misses:,} of {played:,} ({self.misses / played:.0%})."
        shown = sum(match.interval[0] > 0.5 for match in self.matches)
        yield tally if self.percent == 50 else f"{tally} Wholly above 50%: {shown:,}."

    def _pile(self) -> Markup:
        layer = f"grid-area:1/1;height:{_SHOWN * _ROW:g}em"
        shown = list(enumerate(self.matches))[-_SHOWN:]
        pile = div(
            (self._interval(*each) for each in shown),
            f"{layer};display:flex;flex-direction:column-reverse",
        )
        half = div("", f"{layer};width:50%;border-right:1px solid {GREY}")
        truth = div("", f"{layer};width:{self.percent}%;border-right:2px dashed")
        ruler = charts.ruler([f"{n}%" for n in range(0, 101, 25)])
        keys = (
            div([span("━", f"color:{BLUE}"), " Hits"]),
            div([span("━", f"color:{ORANGE}"), " Misses ✗"]),
            div(f"┆ The truth: {self.percent}%"),
        )
        along = div("Share won →", "font-size:0.85em;font-weight:bold;text-align:right")
        plot = div([half, truth, pile, ruler], "display:grid")
        return div([row(keys, "0 1.5em", "font-size:0.9em"), plot, along], "max-width:46em")

    def _interval(self, number: int, match: Match) -> Markup:
        (low, high), hit = match.interval, _holds(match, self.percent)
        look = f"width:{high - low:.1%};height:60%;background-color:{BLUE if hit else ORANGE}"
        drawn = span("", f"margin-left:{low:.1%};{look};border-radius:2px")
        cross = "" if hit else span("✗", "font-size:0.8em;margin-left:0.3em")
        style = f"display:flex;align-items:center;height:{_ROW}em"
        return tag("div", drawn, cross, kind="cb-interval", data_key=number, style=style)


def _holds(match: Match, percent: int) -> bool:
    low, high = match.interval
    return low <= percent / 100 <= high
