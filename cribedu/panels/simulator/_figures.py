"""The simulator's histogram, and its running mean in a funnel."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil, log10, sqrt

from markupsafe import Markup

from cribedu.display import bar_charts, charts
from cribedu.display.charts import Look
from cribedu.display.html import BLUE, GREY, ORANGE, div, span, tag
from cribedu.display.words import plural
from cribedu.odds.distributions import of_all_hands
from cribedu.panels.simulator._pooling import Result, pooled

_LEAST_TOP = Fraction(3, 10)
_MEANS = charts.linear("Mean score", 10)
_POINTS_ON_A_LINE = 150


def histogram(
    own: Result,
    others: Sequence[Result],
    latest: int | None = None,
    set_out: bar_charts.Columns = bar_charts.still,
) -> Markup:
    exact, dealt = of_all_hands(), Result.of(pooled([own, *others]).tally)
    shares = {score: Fraction(times, dealt.deals) for score, times in dealt.tally.items()}
    up = charts.shares("Share of deals", max([_LEAST_TOP, *shares.values()]))

    def layers(score: int) -> Iterator[Markup]:
        yield charts.bar(height := up.height(shares.get(score, 0)), Look.SOLID)
        # Not before the first deal, since a lesson may have just asked for a sketch of it.
        yield charts.bar(up.height(exact.probability(score) if shares else 0), Look.OUTLINE)
        if score == latest:
            place = f"margin-bottom:{max(height * charts.HEIGHT - 0.9, 0):.2f}em"
            yield tag("div", kind="cb-falling", data_key=own.deals, style=place)

    whose = "Your class's" if dealt.deals > own.deals else "Your"
    keys = (
        charts.key(Look.SOLID, f"{whose} {plural(dealt.deals, 'deal') if shares else 'deals'}"),
        charts.key(Look.OUTLINE, f"All {exact.cases:,} cases"),
    )
    return charts.frame(
        keys, up, set_out(bar_charts.by_score(bar_charts.scores_of(exact), layers)), "Score"
    )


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
    yield charts.key(Look.SOLID, "Yours")
    yield div([span("■", f"color:{GREY}"), " About 95% of means"])
    yield div(f"╌ Exact: {float(of_all_hands().mean):.3f}")
    if pooling:
        yield div([span("●", f"color:{ORANGE}"), " Classmates"])
        yield div("● Pooled")
