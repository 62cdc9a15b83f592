"""Deal hands at random, and watch their scores settle toward the exact distribution."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from math import ceil, log10, sqrt
from random import Random
from typing import Any, NamedTuple, Self

from markupsafe import Markup

from cribedu.cards import DECK, Card, Cards
from cribedu.display import bar_charts, charts, faces
from cribedu.display.bar_charts import BarChart, Look, Series
from cribedu.display.colours import BLUE, GREY, ORANGE
from cribedu.display.html import NOTHING, div, headline, line, span, tag
from cribedu.display.words import plural, quoted
from cribedu.kit.numbers import read_whole
from cribedu.kit.panels import Declaration, Event, explorer, unknown
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.working import WorkingPanel
from cribedu.kit.progress.entries import Working
from cribedu.notation import CribbageError, Keyword, whole_number
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import of_all_hands
from cribedu.odds.quick_score import score

# A class pools its deals by reading out its results, and typing in each other's.

_MOST_TYPED = 10**9 - 1
_MOST_OF_ONE_SCORE = 10**7 - 1
_TIMES = r"\s*[:×x*]\s*"


class Result(NamedTuple):
    deals: int
    points: int
    tally: Mapping[int, int]
    """How many made each score. It is empty if only the two totals were given."""

    @classmethod
    def of(cls, scores: Iterable[int] | Mapping[int, int]) -> Self:
        tally = Counter(scores)
        return cls(tally.total(), sum(score * times for score, times in tally.items()), tally)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.points, self.deals)


def pooled(results: Sequence[Result]) -> Result:
    tally = sum((Counter(each.tally) for each in results), Counter[int]())
    return Result(sum(each.deals for each in results), sum(each.points for each in results), tally)


def read_totals(deals: str, points: str) -> Result:
    result = Result(_read_total("Deals", deals, 1), _read_total("Points", points, 0), {})
    if result.mean > max(of_all_hands()):
        given = f"{plural(result.deals, 'deal')} cannot score {plural(result.points, 'point')}"
        raise CribbageError(f"{given}. Are the two the right way round?")
    return result


def _read_total(box: str, typed: str, least: int) -> int:
    return read_whole(typed, box, least, _MOST_TYPED, grouped=True, rule="needs a whole number")


def read_scores(typed: str) -> Result:
    """Such as "4 8 2", or "4:20 8:9" for twenty hands of 4 and nine of 8."""
    tally: Counter[int] = Counter()
    for word in filter(None, re.split(r"[\s,;]+", re.sub(_TIMES, ":", typed))):
        score, times = _read_tally(word)
        if score not in of_all_hands():
            raise CribbageError(f"No hand scores {score}, so nothing was added. Check that one.")
        tally[score] += times
    if not tally.total():
        raise CribbageError("Type some scores first, like 4 8 2.")
    return Result.of(tally)


def _read_tally(word: str) -> tuple[int, int]:
    """Read a score and how many hands made it, from "4:20", or from "4" for a single hand."""
    score, colon, times = word.partition(":")
    try:
        return (
            read_whole(score, "A score", most=_MOST_TYPED),
            read_whole(times, "A tally", most=_MOST_OF_ONE_SCORE) if colon else 1,
        )
    except CribbageError:
        raise CribbageError(f"{quoted(word)} is not a score. Write them like 4 8 2.") from None


def write_results(results: Iterable[Result]) -> str:
    """Give each result a line: its tally, like "4:20 8:9", or else its deals and its points."""
    return "\n".join(_as_tally(each) or f"{each.deals} {each.points}" for each in results)


def read_results(text: str) -> tuple[Result, ...]:
    """Read what `write_results` wrote."""
    return tuple(
        read_scores(each) if ":" in each else read_totals(*each.partition(" ")[::2])
        for each in text.splitlines()
    )


def controls(own: Result, others: Sequence[Result], *, totals: bool) -> Markup:
    """Each box is emptied when what it holds has been added."""
    key = len(others)
    scores = ui.field("Scores", "scores", "pool-scores", key=key, example="4 8 2, or 4:20 8:9")
    inside = (
        _totals(own, key) if totals else NOTHING,
        line("Type in the scores of real hands. Or type a tally: 4:20 is twenty hands of 4."),
        div(["Your tally is ", tag("code", _as_tally(own))] if own.deals else ""),
        ui.box("row", scores, ui.button("Add scores", "pool-scores")),
        ui.alert("pool-totals", "pool-scores"),
        ui.status(_so_far(own, others)),
    )
    return tag("details", tag("summary", "Pool with your class"), inside)


def _totals(own: Result, key: int) -> Markup:
    yours = f"Your totals are {plural(own.deals, 'deal')} and {plural(own.points, 'point')}."
    boxes = (ui.field(n.capitalize(), n, "pool-totals", key=key) for n in ("deals", "points"))
    add = ui.button("Add totals", "pool-totals")
    return line(f"{yours} Read them out, and type in a classmate's.") + ui.box("row", *boxes, add)


def _as_tally(result: Result) -> str:
    return " ".join(f"{score}:{result.tally[score]}" for score in sorted(result.tally))


def _so_far(own: Result, others: Sequence[Result]) -> Markup:
    if not others:
        return NOTHING
    everyone = pooled([own, *others])
    words = (
        f"With {plural(len(others), 'result')} added, there are "
        f"{plural(everyone.deals, 'deal')}, and their mean is {float(everyone.mean):.3f}."
    )
    return line(words) + ui.box("row", ui.button("Take back the last", "undo"))


# The simulator's histogram, and its running mean in a funnel.

_LEAST_TOP = Fraction(3, 10)
_MEANS = charts.linear("Mean score", 10)
_POINTS_ON_A_LINE = 150


def histogram(
    own: Result,
    others: Sequence[Result],
    latest: int | None = None,
    set_out: bar_charts.SetOut = bar_charts.still,
) -> Markup:
    exact, dealt = of_all_hands(), Result.of(pooled([own, *others]).tally)
    shares = {score: Fraction(times, dealt.deals) for score, times in dealt.tally.items()}
    up = charts.shares("Share of deals", max([_LEAST_TOP, *shares.values()]))
    scores = bar_charts.scores_of(exact)
    whose = "Your class's" if dealt.deals > own.deals else "Your"
    deals = plural(dealt.deals, "deal") if shares else "deals"
    # The outline waits for the first deal, since a lesson may have just asked for a sketch of it.
    outline = [exact.probability(score) if shares else 0 for score in scores]
    series = (
        Series(f"{whose} {deals}", [shares.get(score, 0) for score in scores], Look.SOLID),
        Series(f"All {exact.cases:,} cases", outline, Look.OUTLINE),
    )
    marks = {}
    if latest is not None:
        top = max(up.height(shares.get(latest, 0)) * charts.HEIGHT - 0.9, 0)
        place = f"margin-bottom:{top:.2f}em"
        marks[latest] = tag("div", kind="cb-falling", data_key=own.deals, style=place)
    return BarChart(scores, series, up, "Score").html(set_out, marks=marks)


def funnel(scores: Sequence[int], others: Sequence[Result]) -> Markup:
    everyone = pooled([Result.of(scores), *others])
    decades = max(3, ceil(log10(everyone.deals or 1)))

    def place(deals: float, mean: charts.Amount) -> tuple[float, float]:
        """A mean that is off the chart is put at its edge."""
        return log10(deals) / decades, min(max(_MEANS.height(mean), 0), 1)

    steps = [10 ** (decades * n / _POINTS_ON_A_LINE) for n in range(_POINTS_ON_A_LINE + 1)]
    mean, sigma = float(of_all_hands().mean), of_all_hands().stdev
    upper, lower = ([place(n, mean + side * sigma / sqrt(n)) for n in steps] for side in (2, -2))
    shapes = [
        charts.path(upper + lower[::-1], fill=GREY, fill_opacity=0.25),
        charts.path([place(1, mean), place(steps[-1], mean)], stroke=GREY, stroke_dasharray="5 5"),
    ]
    if line := [place(*each) for each in _running_means(scores, steps)]:
        shapes += [charts.path(line, stroke=BLUE, stroke_width=2.5), _dot(line[-1], BLUE, 11)]
    shapes += (_dot(place(each.deals, each.mean), ORANGE, 7) for each in others)
    if others:
        shapes.append(_dot(place(everyone.deals, everyone.mean), "currentColor", 13))
    about = f"Your running mean, in a funnel that narrows toward the exact mean of {mean:.3f}."
    plot = charts.drawing(shapes, about) + charts.ruler([_short(n) for n in range(decades + 1)])
    return charts.frame(_funnel_key(bool(others)), _MEANS, plot, "Deals")


def _running_means(scores: Sequence[int], steps: Sequence[float]) -> list[tuple[int, float]]:
    totals = list(accumulate(scores))
    wanted = {*map(round, steps), len(scores)}
    return [(n, totals[n - 1] / n) for n in sorted(wanted) if 0 < n <= len(scores)]


def _dot(place: tuple[float, float], colour: str, size: int) -> Markup:
    return charts.path([place], stroke=colour, stroke_width=size)


def _short(power: int) -> str:
    return f"{10**power:,}" if power < 6 else f"{10 ** (power - 6):,}m"


def _funnel_key(pooling: bool) -> Iterator[Markup]:
    yield charts.key(Look.SOLID.value, "Yours")
    yield div([span("■", f"color:{GREY}"), " About 95% of means"])
    yield div(f"╌ Exact: {float(of_all_hands().mean):.3f}")
    if pooling:
        yield div([span("●", f"color:{ORANGE}"), " Classmates"])
        yield div("● Pooled")


# Deal hands at random, and watch their scores settle toward the exact figures.

_BATCHES = (1, 10, 1000)
_MOST_DEALS = 100_000


class SimulatorView(Keyword):
    BOTH = "both"
    SCORES = "scores"
    MEAN = "mean"


@dataclass(frozen=True)
class SimulatorPanel(WorkingPanel):
    """Deal random hands, and watch their histogram and their mean settle. A class can pool theirs.

    Each gets its own shuffle, unless it has a `seed`. `show` is "scores", "mean" or "both".
    The `scores` dealt here, and their `mean`, can be read and observed.
    """

    declaration = Declaration("Simulator", read_only=("scores", "mean"))

    seed: int | None
    show: SimulatorView
    shuffler: tuple[Any, ...] | None = None
    """Its state, so that a seed gives the same deals whichever buttons are pressed."""
    scores: tuple[int, ...] = ()
    last: tuple[Cards, Card] | None = None
    others: tuple[Result, ...] = ()
    """Classmates' results."""
    tapped: int | None = None

    @classmethod
    def start(cls, *, seed: int | None = None, show: str = "both") -> Self:
        panel = cls(None if seed is None else whole_number("seed", seed), SimulatorView.read(show))
        return panel.resumed("simulator", panel.show, panel.seed)

    @property
    def working(self) -> Working:
        """The results that were typed in. The simulator's own deals are not the learner's work."""
        return {"pooled": write_results(self.others)}

    def with_working(self, working: Working) -> Self:
        return replace(self, others=read_results(working["pooled"]))

    @property
    def mean(self) -> Fraction | None:
        return Result.of(self.scores).mean if self.scores else None

    def dealt(self, deals: int) -> Self:
        if len(self.scores) + deals > _MOST_DEALS:
            raise CribbageError(f"It stops at {_MOST_DEALS:,} deals. Press Start again.")
        rng = Random(self.seed)
        if self.shuffler:
            rng.setstate(self.shuffler)
        fives = [rng.sample(DECK, 5) for _ in range(deals)]
        scores = (*self.scores, *(score(five[:4], five[4]) for five in fives))
        last = Cards(fives[-1][:4]), fives[-1][4]
        return replace(self, shuffler=rng.getstate(), scores=scores, last=last, tapped=None)

    def after(self, event: Event) -> Self:
        match event.action:
            case "deal":
                return self.dealt(int(event.value))
            case "clear":
                return replace(self, shuffler=None, scores=(), last=None, others=(), tapped=None)
            case "score":
                return replace(self, tapped=int(event.value))
            case "pool-totals":
                result = read_totals(event.fields["deals"], event.fields["points"])
                return replace(self, others=(*self.others, result))
            case "pool-scores":
                result = read_scores(event.fields["scores"])
                return replace(self, others=(*self.others, result))
            case "undo":
                return replace(self, others=self.others[:-1])
        raise unknown(event)

    def draw(self) -> Markup:
        own = Result.of(self.scores)
        buttons = (ui.main_button(f"Deal {n:,}", "deal", n, repeats=True) for n in _BATCHES)
        again = ui.button("Start again", "clear", enabled=bool(self.scores or self.others))
        return ui.box(
            "page cb-simulator",
            ui.box("row", *buttons),
            ui.alert("deal"),
            ui.reply(
                ui.box("dealt", self._cards(), ui.status(self._news(own))),
                ui.box("figures", *self._figures(own)),
            ),
            controls(own, self.others, totals=self.show is not SimulatorView.SCORES),
            ui.box("row", again),
            ui.catching_up("The pool", self.overtaken),
        )

    def picture(self) -> Markup:
        cards = faces.spread([faces.back()] * 4, faces.back(), crib=False)
        return cards + histogram(Result.of(()), ())

    def _cards(self) -> Markup:
        if not self.last:
            return faces.spread([faces.back()] * 4, faces.back(), crib=False)
        hand, starter = self.last
        return faces.spread(map(ui.still_card, hand), ui.still_card(starter), crib=False)

    def _news(self, own: Result) -> Markup:
        if not self.scores:
            return headline("No deals yet") + line("Each is five cards from a fresh shuffle.")
        summary = (
            f"{plural(own.deals, 'deal')}: mean {float(own.mean):.3f}, best {max(self.scores)}"
        )
        return headline(f"This hand scores {self.scores[-1]}") + line(f"{summary}.")

    def _figures(self, own: Result) -> list[Markup]:
        set_out = explorer.tappable(of_all_hands(), self.tapped)
        latest = self.scores[-1] if self.scores else None
        story = explorer.story(Conditions(), of_all_hands(), self.tapped)
        figures = []
        if self.show is not SimulatorView.MEAN:
            figures.append(div([histogram(own, self.others, latest, set_out), story]))
        if self.show is not SimulatorView.SCORES:
            figures.append(div(funnel(self.scores, self.others)))
        return figures
