"""Three panels on the chance of winning.

A tiny race is solved by hand, a map shows the chance from every pair of scores, and matches with a
known chance show how often an interval misses it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from markupsafe import Markup

from cribedu.deal import GAME, Rules
from cribedu.display import charts, diagrams
from cribedu.display.colours import AMBER, BLUE, GREY, ORANGE, ORANGE_TO_BLUE, tint
from cribedu.display.html import aside, div, headline, joined, line, row, span, tag
from cribedu.display.words import roughly
from cribedu.game.matches import Match
from cribedu.game.winning import win_chance
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.answers import AnswerBox
from cribedu.kit.panels.working import WorkingPanel, read_count
from cribedu.kit.progress.entries import Working
from cribedu.kit.questions.exercise_kinds import (
    TOSSES,
    Square,
    chance_after,
    mover_wins,
    square_question,
)
from cribedu.kit.questions.question import Feedback
from cribedu.notation import CribbageError, Keyword, whole_number

# The race

_NEEDS = (1, 2, 3)
# Each square leads only to those with less left to score. Whoever needs 1 wins at once.
_TO_SOLVE = sorted((Square(mover, other) for mover in _NEEDS[1:] for other in _NEEDS), key=sum)
_CELL = "min-width:2.8em;height:2em;line-height:2em"
_EMPTY_BOX = AnswerBox("Your chance", "chance")


@dataclass(frozen=True)
class RaceSolverPanel(WorkingPanel):
    """Work out a coin race backward from its end. The squares `solved` can be read and observed."""

    declaration = Declaration("RaceSolver", read_only=("solved",), waits_for_the_log=True)

    solved: int = 0
    box: AnswerBox = _EMPTY_BOX

    @classmethod
    def start(cls) -> Self:
        return cls().resumed("race")

    @property
    def square(self) -> Square | None:
        """The square that is to be solved next, until the race is solved."""
        return _TO_SOLVE[self.solved] if self.solved < len(_TO_SOLVE) else None

    @property
    def working(self) -> Working:
        return {"solved": str(self.solved), "answer": self.box.typed}

    def with_working(self, working: Working) -> Self:
        race = replace(self, solved=read_count(working["solved"], len(_TO_SOLVE)), box=_EMPTY_BOX)
        if not race.square:
            return race
        return replace(race, box=race.box.judged(working["answer"], square_question(race.square)))

    def after(self, event: Event) -> Self:
        """Check or show a square. A Show me that was meant for an earlier square does nothing."""
        match event.action:
            case "check" if self.square:
                if (box := self.box.checked(event, square_question(self.square))).feedback:
                    return self._next_square(Feedback(True, f"Right: {_worked_out(self.square)}."))
                return replace(self, box=box)
            case "show" if self.square and event.value == str(self.solved):
                shown = f"Your chance in that square is {_worked_out(self.square)}."
                return self._next_square(Feedback(False, shown, tried=False))
            case "check" | "show":
                return self
        raise unknown_action(event)

    def _next_square(self, news: Feedback) -> Self:
        return replace(self, solved=self.solved + 1, box=self.box.emptied(news))

    def draw(self) -> Markup:
        if self.square:
            show = ui.quiet_button("Show me", "show", self.solved)
            controls = self.box.draw(show, key=str(self.solved))
        else:
            controls = self.box.draw_finished(self.start_again_button())
        words = div([ui.status(self._task()), controls], "flex:1 1 19em")
        figures = row([self._table(), ui.reply(words)], "0.3em 2em")
        return ui.box("page", figures, ui.catching_up("This race", self.overtaken))

    def picture(self) -> Markup:
        return self._table() + self._task()

    def _task(self) -> Markup:
        if not (square := self.square):
            first = mover_wins(_TO_SOLVE[-1])
            return line(
                f"Solved. In a race to {_NEEDS[-1]}, the first to toss wins {first} of the time."
            )
        asked = f"Your toss. You need {square.mover}, and they need {square.other}."
        return line(asked, "font-weight:bold") + joined(
            line(f"{toss}: {_leads_to(square.after(points))}") for toss, points in TOSSES.items()
        )

    def _table(self) -> Markup:
        rows = [
            (f"Next to toss needs {mover}", [self._cell(Square(mover, other)) for other in _NEEDS])
            for mover in _NEEDS
        ]
        return diagrams.table([f"Other needs {need}" for need in _NEEDS], rows)

    def _cell(self, square: Square) -> Markup:
        if square == self.square:
            return div("?", f"{_CELL};font-weight:bold;outline:3px solid {BLUE}")
        is_lit = self.square and square in map(self.square.after, TOSSES.values())
        lit = f";background-color:{tint(AMBER, 0.4)};font-weight:bold" if is_lit else ""
        is_known = square not in _TO_SOLVE[self.solved :]
        return div(str(mover_wins(square)) if is_known else "", _CELL + lit)


def _worked_out(square: Square) -> str:
    """Write out the sum that gives a square's chance."""
    halves = " + ".join(f"1/2 × {chance_after(square, points)}" for points in TOSSES.values())
    return f"{halves} = {mover_wins(square)}"


def _leads_to(square: Square | None) -> str:
    """Say what follows a toss that leads to this square, or that wins if there is no square."""
    if not square:
        return "you win."
    needs = f"They need {square.mover}, and you need {square.other}"
    return f"it is their toss. {needs}, so their chance is {mover_wins(square)}."


# The map

_LABELLED_EVERY = 6


class Zoom(Keyword):
    """The part of the map that is on show."""

    WHOLE_GAME = "whole-game"
    THE_FINISH = "the-finish"

    @property
    def scores(self) -> range:
        """The scores that have a square on the map."""
        return range(0, GAME, 5) if self is Zoom.WHOLE_GAME else range(GAME - 25, GAME)


@dataclass(frozen=True)
class WinMapPanel(Panel):
    """A heat map of the chance of winning.

    `dealer`, `pone` and the dealer's `chance` can be read and observed.
    """

    declaration = Declaration("WinMap", read_only=("dealer", "pone", "chance"))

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
        raise unknown_action(event)

    def _moved(self, dealer: int, pone: int, zoom: Zoom) -> Self:
        """Move to these scores, or to the lowest that this zoom shows."""
        return type(self)(max(dealer, zoom.scores[0]), max(pone, zoom.scores[0]), zoom)

    def draw(self) -> Markup:
        reach = range(self.zoom.scores[0], GAME)
        sliders = (
            ui.slider("Dealer", "dealer", "slide", reach, self.dealer),
            ui.slider("Pone", "pone", "slide", reach, self.pone),
        )
        zooms = ui.switch("Show", "zoom", {zoom: zoom.label for zoom in Zoom}, self.zoom)
        side = div([ui.status(self._reading()), sliders, ui.box("row", zooms)], "flex:1 1 17em")
        return ui.box("page cb-win-map", row([self._map(live=True), side], "0 2em"), ui.alert())

    def picture(self) -> Markup:
        return self._reading() + self._map(live=False)

    def _reading(self) -> Markup:
        scores = f"Dealer {self.dealer}, pone {self.pone}, before the deal"
        return line(scores) + headline(f"The dealer wins {roughly(self.chance, 1)}")

    def _map(self, live: bool) -> Markup:
        scores = self.zoom.scores

        def nearest(score: int) -> int:
            return min(scores, key=lambda on_the_map: abs(on_the_map - score))

        here = nearest(self.dealer), nearest(self.pone)
        squares = [
            [_square(dealer, pone, (dealer, pone) == here, live) for dealer in scores]
            for pone in reversed(scores)
        ]
        labels = ["" if n % _LABELLED_EVERY else str(score) for n, score in enumerate(scores)]
        drawn = charts.heat_map(
            squares,
            row_labels=labels[::-1],
            column_labels=labels,
            up="Pone's score",
            along="The dealer's score",
        )
        description = (
            "A heat map. The dealer's chance rises with their score, and falls with pone's."
        )
        return div(
            [tag("div", drawn, role="img", aria_label=description), _map_key()], "width:fit-content"
        )


def _square(dealer: int, pone: int, here: bool, live: bool) -> charts.HeatSquare:
    tenth = min(int(win_chance(dealer, pone) * len(ORANGE_TO_BLUE)), len(ORANGE_TO_BLUE) - 1)
    button = {"data_action": "square", "data_value": f"{dealer} {pone}"} if live else {}
    return charts.HeatSquare(ORANGE_TO_BLUE[tenth], is_ringed=here, attributes=button)


def _map_key() -> Markup:
    bands = (
        span("", f"flex-grow:1;height:0.7em;background-color:{band}") for band in ORANGE_TO_BLUE
    )
    ends = (span(words, "font-size:0.8em") for words in ("Pone wins", "Even", "The dealer wins"))
    return div(bands, "display:flex;margin-top:0.4em") + div(
        ends, "display:flex;justify-content:space-between"
    )


# Matches

_TRUE_CHANCES = {"50": "50%", "55": "55%", "70": "70%"}
_MATCH_LENGTHS = {"20": "20", "100": "100", "400": "400"}
_MATCHES_SHOWN = 40
_MOST_MATCHES = 10_000
_ROW_HEIGHT = 0.4  # In em.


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
        return sum(not _interval_holds(match, self.percent) for match in self.matches)

    def played(self, more: int) -> Self:
        """Play some more matches."""
        if len(self.matches) + more > _MOST_MATCHES:
            raise CribbageError(
                f"The simulator stops at {_MOST_MATCHES:,} matches. Press Start again."
            )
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
        raise unknown_action(event)

    def _playing(self, percent: int, games: int) -> Self:
        """Change the true chance or the length, and drop matches that can no longer be compared."""
        if (percent, games) == (self.percent, self.games):
            return self
        return replace(self, percent=percent, games=games, matches=())

    def draw(self) -> Markup:
        chance = ui.switch("True chance", "chance", _TRUE_CHANCES, str(self.percent))
        games = ui.switch("Games in a match", "games", _MATCH_LENGTHS, str(self.games))
        play = (ui.main_button(f"Play {n}", "play", n, repeats=True) for n in (1, 20))
        return ui.box(
            "page cb-matches",
            ui.box("row", ui.box("row", "True chance", chance), ui.box("row", "Games", games)),
            ui.home(ui.box("row", *play, ui.start_again("clear", has_begun=bool(self.matches)))),
            ui.alert(),
            ui.reply(ui.status(map(line, self._news())), self._pile()),
            aside("To be quick, each game here is settled by a coin with the true chance."),
        )

    def picture(self) -> Markup:
        return line("Each match's interval will be drawn here.") + self._pile()

    def _news(self) -> Iterator[str]:
        if not self.matches:
            yield f"A player's true chance is {self.percent}%. Will a match's interval contain it?"
            return
        last, played = self.matches[-1], len(self.matches)
        low, high = last.interval
        yield f"Latest match: won {last.wins} of {last.games}. Interval: {low:.1%} to {high:.1%}."
        missed = f"{self.misses:,} of {played:,} ({self.misses / played:.0%})"
        tally = f"Intervals that missed the true chance: {missed}."
        above_half = sum(match.interval[0] > 0.5 for match in self.matches)
        yield tally if self.percent == 50 else f"{tally} Wholly above 50%: {above_half:,}."

    def _pile(self) -> Markup:
        """Draw the latest matches' intervals, one above another, across the line of the truth."""
        layer = f"grid-area:1/1;height:{_MATCHES_SHOWN * _ROW_HEIGHT:g}em"
        shown = list(enumerate(self.matches))[-_MATCHES_SHOWN:]
        pile = div(
            (self._interval(number, match) for number, match in shown),
            f"{layer};display:flex;flex-direction:column-reverse",
        )
        half = div("", f"{layer};width:50%;border-right:1px solid {GREY}")
        truth = div("", f"{layer};width:{self.percent}%;border-right:2px dashed")
        ruler = charts.ruler([f"{n}%" for n in range(0, 101, 25)])
        keys = (
            div([span("━", f"color:{BLUE}"), " Hits"]),
            div([span("━", f"color:{ORANGE}"), " Misses ✗"]),
            div(f"┆ True chance: {self.percent}%"),
        )
        along = div("Share won →", "font-size:0.85em;font-weight:bold;text-align:right")
        plot = div([half, truth, pile, ruler], "display:grid")
        return div([row(keys, "0 1.5em", "font-size:0.9em"), plot, along], "max-width:46em")

    def _interval(self, number: int, match: Match) -> Markup:
        (low, high), hit = match.interval, _interval_holds(match, self.percent)
        look = f"width:{high - low:.1%};height:60%;background-color:{BLUE if hit else ORANGE}"
        drawn = span("", f"margin-left:{low:.1%};{look};border-radius:2px")
        cross = "" if hit else span("✗", "font-size:0.8em;margin-left:0.3em")
        style = f"display:flex;align-items:center;height:{_ROW_HEIGHT}em"
        return tag("div", drawn, cross, kind="cb-interval", data_key=number, style=style)


def _interval_holds(match: Match, percent: int) -> bool:
    """Say whether a match's interval has the true chance in it."""
    low, high = match.interval
    return low <= percent / 100 <= high
