"""Deal hands at random, and watch their scores settle toward the exact distribution.

A class pools its deals by reading out its results, and typing in each other's. The panel comes
first, then that pooling, and then the two figures.
"""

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
from cribedu.kit.panels import Declaration, Event, explorer, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.working import WorkingPanel
from cribedu.kit.progress.entries import Working
from cribedu.notation import CribbageError, Keyword, whole_number
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import of_all_hands
from cribedu.odds.quick_score import score

_BATCHES = (1, 10, 1000)
_MOST_DEALS = 100_000


class DealsScored(NamedTuple):
    """The result of some deals: a learner's own, a classmate's, or a whole class's."""

    deals: int
    points: int
    tally: Mapping[int, int]
    """How many hands made each score. The tally is empty if only the two totals were given."""

    @classmethod
    def of(cls, scores: Iterable[int] | Mapping[int, int]) -> Self:
        tally = Counter(scores)
        return cls(tally.total(), sum(score * times for score, times in tally.items()), tally)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.points, self.deals)


class SimulatorView(Keyword):
    """The figures that a simulator shows: the histogram of scores, the running mean, or both."""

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
    """The generator's state, so that a seed gives the same deals whichever buttons are pressed."""
    scores: tuple[int, ...] = ()
    last: tuple[Cards, Card] | None = None
    """The latest hand, and its starter."""
    others: tuple[DealsScored, ...] = ()
    """Classmates' results."""
    tapped: int | None = None
    """The score whose bar has been tapped."""

    @classmethod
    def start(cls, *, seed: int | None = None, show: str = "both") -> Self:
        checked_seed = None if seed is None else whole_number("seed", seed)
        panel = cls(checked_seed, SimulatorView.read(show))
        return panel.resumed("simulator", panel.show, panel.seed)

    @property
    def working(self) -> Working:
        """The results that were typed in. The simulator's own deals are not the learner's work."""
        return {"pooled": _write_results(self.others)}

    def with_working(self, working: Working) -> Self:
        return replace(self, others=_read_results(working["pooled"]))

    @property
    def mean(self) -> Fraction | None:
        return DealsScored.of(self.scores).mean if self.scores else None

    def dealt(self, deals: int) -> Self:
        """Deal and score some more hands."""
        if len(self.scores) + deals > _MOST_DEALS:
            raise CribbageError(f"The simulator stops at {_MOST_DEALS:,} deals. Press Start again.")
        rng = Random(self.seed)
        if self.shuffler:
            rng.setstate(self.shuffler)
        hands_with_starters = [rng.sample(DECK, 5) for _ in range(deals)]
        scores = (*self.scores, *(score(cards[:4], cards[4]) for cards in hands_with_starters))
        last = Cards(hands_with_starters[-1][:4]), hands_with_starters[-1][4]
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
                result = _read_totals(event.fields["deals"], event.fields["points"])
                return replace(self, others=(*self.others, result))
            case "pool-scores":
                result = _read_scores(event.fields["scores"])
                return replace(self, others=(*self.others, result))
            case "undo":
                return replace(self, others=self.others[:-1])
        raise unknown_action(event)

    def draw(self) -> Markup:
        mine = DealsScored.of(self.scores)
        again = ui.start_again("clear", has_begun=bool(self.scores or self.others))
        return ui.box(
            "page cb-simulator",
            ui.home(_deal_buttons(mine.deals)),
            ui.alert("deal"),
            ui.reply(
                ui.box("baize cb-dealt", self._cards(), ui.status(self._news(mine))),
                ui.box("figures", *self._figures(mine)),
            ),
            _pooling_controls(mine, self.others, totals=self.show is not SimulatorView.SCORES),
            ui.box("row", again),
            ui.catching_up("The pool", self.overtaken),
        )

    def picture(self) -> Markup:
        cards = faces.spread([faces.back()] * 4, faces.back(), crib=False)
        return cards + _histogram(DealsScored.of(()), ())

    def _cards(self) -> Markup:
        if not self.last:
            return faces.spread([faces.back()] * 4, faces.back(), crib=False)
        hand, starter = self.last
        return faces.spread(map(ui.still_card, hand), ui.still_card(starter), crib=False)

    def _news(self, mine: DealsScored) -> Markup:
        if not self.scores:
            return headline("No deals yet") + line("Each deal is five cards from a fresh shuffle.")
        summary = (
            f"{plural(mine.deals, 'deal')}: mean {float(mine.mean):.3f}, best {max(self.scores)}"
        )
        return headline(f"This hand scores {self.scores[-1]}") + line(f"{summary}.")

    def _figures(self, mine: DealsScored) -> list[Markup]:
        latest = self.scores[-1] if self.scores else None
        figures = []
        if self.show is SimulatorView.SCORES and self.scores:
            # Where the scores are the whole subject, a bar can be tapped for examples.
            set_out = explorer.tappable_bars(of_all_hands(), self.tapped)
            examples = explorer.about_score(Conditions(), of_all_hands(), self.tapped)
            figures.append(div([_histogram(mine, self.others, latest, set_out), examples]))
        elif self.show is not SimulatorView.MEAN:
            figures.append(div(_histogram(mine, self.others, latest)))
        if self.show is not SimulatorView.SCORES:
            figures.append(div(_funnel(self.scores, self.others)))
        return figures


def _deal_buttons(dealt: int) -> Markup:
    """Draw a button for each batch. The main one is the smallest batch that is a step up."""
    main = next((size for size in _BATCHES if size > dealt), _BATCHES[-1])

    def button(size: int) -> Markup:
        draw = ui.main_button if size == main else ui.button
        return draw(f"Deal {size:,}", "deal", size, repeats=True)

    return ui.box("row cb-batches", map(button, _BATCHES))


# Pooling with a class

_MOST_TYPED = 10**9 - 1
_MOST_OF_ONE_SCORE = 10**7 - 1
_TIMES = r"\s*[:×x*]\s*"


def _pooled(results: Sequence[DealsScored]) -> DealsScored:
    tally = sum((Counter(result.tally) for result in results), Counter[int]())
    return DealsScored(
        sum(result.deals for result in results), sum(result.points for result in results), tally
    )


def _read_totals(deals: str, points: str) -> DealsScored:
    """Read a classmate's result from the boxes for their deals and their points."""
    result = DealsScored(_read_total("Deals", deals, 1), _read_total("Points", points, 0), {})
    if result.mean > max(of_all_hands()):
        fault = f"{plural(result.deals, 'deal')} cannot score {plural(result.points, 'point')}"
        raise CribbageError(f"{fault}. Are Deals and Points the right way round?")
    return result


def _read_total(box: str, typed: str, least: int) -> int:
    return read_whole(typed, box, least, _MOST_TYPED, grouped=True, rule="needs a whole number")


def _read_scores(typed: str) -> DealsScored:
    """Read scores such as "4 8 2", or "4:20 8:9" for twenty hands of 4 and nine of 8."""
    tally: Counter[int] = Counter()
    for word in filter(None, re.split(r"[\s,;]+", re.sub(_TIMES, ":", typed))):
        score, times = _read_tally(word)
        if score not in of_all_hands():
            raise CribbageError(f"No hand scores {score}, so nothing was added. Check that score.")
        tally[score] += times
    if not tally.total():
        raise CribbageError("Type some scores first, like 4 8 2.")
    return DealsScored.of(tally)


def _read_tally(word: str) -> tuple[int, int]:
    """Read a score and how many hands made it, from "4:20", or from "4" for a single hand."""
    score, colon, times = word.partition(":")
    try:
        return (
            read_whole(score, "A score", most=_MOST_TYPED),
            read_whole(times, "A tally", most=_MOST_OF_ONE_SCORE) if colon else 1,
        )
    except CribbageError:
        raise CribbageError(
            f"{quoted(word)} is not a score. Write the scores like 4 8 2."
        ) from None


def _write_results(results: Iterable[DealsScored]) -> str:
    """Return each result a line: its tally, like "4:20 8:9", or else its deals and its points."""
    return "\n".join(_as_tally(result) or f"{result.deals} {result.points}" for result in results)


def _read_results(text: str) -> tuple[DealsScored, ...]:
    """Read what `_write_results` wrote."""
    return tuple(
        _read_scores(result) if ":" in result else _read_totals(*result.partition(" ")[::2])
        for result in text.splitlines()
    )


def _pooling_controls(mine: DealsScored, others: Sequence[DealsScored], *, totals: bool) -> Markup:
    """Draw the boxes for classmates' results. A box is emptied once its text has been added."""
    key = len(others)
    scores = ui.field("Scores", "scores", "pool-scores", key=key, example="4 8 2, or 4:20 8:9")
    inside = (
        _totals_boxes(mine, key) if totals else NOTHING,
        line("Type in the scores of real hands, or a tally: 4:20 means twenty scores of 4."),
        div(["Your tally is ", tag("code", _as_tally(mine))] if mine.deals else ""),
        ui.box("row", scores, ui.button("Add scores", "pool-scores")),
        ui.alert("pool-totals", "pool-scores"),
        ui.status(_pool_so_far(mine, others)),
    )
    return ui.fold("Pool with your class", inside)


def _totals_boxes(mine: DealsScored, key: int) -> Markup:
    yours = f"Your totals are {plural(mine.deals, 'deal')} and {plural(mine.points, 'point')}."
    boxes = (ui.field(n.capitalize(), n, "pool-totals", key=key) for n in ("deals", "points"))
    add = ui.button("Add totals", "pool-totals")
    return line(f"{yours} Read them out, and type in a classmate's totals.") + ui.box(
        "row", *boxes, add
    )


def _as_tally(result: DealsScored) -> str:
    return " ".join(f"{score}:{result.tally[score]}" for score in sorted(result.tally))


def _pool_so_far(mine: DealsScored, others: Sequence[DealsScored]) -> Markup:
    if not others:
        return NOTHING
    everyone = _pooled([mine, *others])
    words = (
        f"With {plural(len(others), 'result')} added, there are "
        f"{plural(everyone.deals, 'deal')}, and their mean is {float(everyone.mean):.3f}."
    )
    return line(words) + ui.box("row", ui.button("Take back the last", "undo"))


# The histogram and the funnel

_LEAST_TOP = Fraction(3, 10)
_MEANS = charts.linear("Mean score", 10)
_POINTS_ON_A_LINE = 150


def _histogram(
    mine: DealsScored,
    others: Sequence[DealsScored],
    latest: int | None = None,
    set_out: bar_charts.SetOut = bar_charts.still,
) -> Markup:
    """Draw the pooled scores over the exact distribution, and drop a mark on the `latest`."""
    exact, dealt = of_all_hands(), DealsScored.of(_pooled([mine, *others]).tally)
    shares = {score: Fraction(times, dealt.deals) for score, times in dealt.tally.items()}
    up = charts.shares("Share of deals", max([_LEAST_TOP, *shares.values()]))
    scores = bar_charts.scores_of(exact)
    whose = "Your class's" if dealt.deals > mine.deals else "Your"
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
        marks[latest] = tag("div", kind="cb-falling", data_key=mine.deals, style=place)
    return BarChart(scores, series, up, "Score").html(set_out, marks=marks)


def _funnel(scores: Sequence[int], others: Sequence[DealsScored]) -> Markup:
    """Draw the running mean against a log scale, in the funnel that holds about 95% of means."""
    everyone = _pooled([DealsScored.of(scores), *others])
    decades = max(3, ceil(log10(everyone.deals or 1)))

    def place(deals: float, mean: charts.Amount) -> tuple[float, float]:
        """Place a mean on the chart, or at its edge if it would be off the chart."""
        return log10(deals) / decades, min(max(_MEANS.height(mean), 0), 1)

    steps = [10 ** (decades * n / _POINTS_ON_A_LINE) for n in range(_POINTS_ON_A_LINE + 1)]
    mean, sigma = float(of_all_hands().mean), of_all_hands().stdev
    upper, lower = ([place(n, mean + side * sigma / sqrt(n)) for n in steps] for side in (2, -2))
    shapes = [
        charts.path(upper + lower[::-1], fill=GREY, fill_opacity=0.25),
        charts.path([place(1, mean), place(steps[-1], mean)], stroke=GREY, stroke_dasharray="5 5"),
    ]
    if line := [place(deals, so_far) for deals, so_far in _running_means(scores, steps)]:
        shapes += [charts.path(line, stroke=BLUE, stroke_width=2.5), _dot(line[-1], BLUE, 11)]
    shapes += (_dot(place(result.deals, result.mean), ORANGE, 7) for result in others)
    if others:
        shapes.append(_dot(place(everyone.deals, everyone.mean), "currentColor", 13))
    description = (
        f"Your running mean, in a funnel that narrows toward the exact mean of {mean:.3f}."
    )
    plot = charts.drawing(shapes, description) + charts.ruler(
        [_power_of_ten(n) for n in range(decades + 1)]
    )
    return charts.frame(_funnel_key(bool(others)), _MEANS, plot, "Deals")


def _running_means(scores: Sequence[int], steps: Sequence[float]) -> list[tuple[int, float]]:
    """List the number of deals and their mean, at each of the steps that has been reached."""
    totals = list(accumulate(scores))
    wanted = {*map(round, steps), len(scores)}
    return [(n, totals[n - 1] / n) for n in sorted(wanted) if 0 < n <= len(scores)]


def _dot(place: tuple[float, float], colour: str, size: int) -> Markup:
    return charts.path([place], stroke=colour, stroke_width=size)


def _power_of_ten(power: int) -> str:
    """Write a power of ten for an axis, with "m" for millions."""
    return f"{10**power:,}" if power < 6 else f"{10 ** (power - 6):,}m"


def _funnel_key(pooling: bool) -> Iterator[Markup]:
    yield charts.key(Look.SOLID.value, "Yours")
    yield div([span("■", f"color:{GREY}"), " 95% of means, at any one number of deals"])
    yield div(f"╌ Exact: {float(of_all_hands().mean):.3f}")
    if pooling:
        yield div([span("●", f"color:{ORANGE}"), " Classmates"])
        yield div("● Pooled")
