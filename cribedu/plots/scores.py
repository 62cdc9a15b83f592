"""Figures about how often each score comes up."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil
from typing import Any, SupportsFloat

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from cribedu.display.chances import one_in, percent, rounded
from cribedu.display.colours import AMBER, DEEP_BLUE, GREEN, GREY, INK, ORANGE, PINK, SKY
from cribedu.display.words import listed, plural
from cribedu.notation import CribbageError
from cribedu.odds.conditions import Conditions
from cribedu.odds.distributions import Distribution
from cribedu.odds.patterns import PatternRow
from cribedu.plots import style
from cribedu.plots.style import axes, expect, finish, leaders, styled
from cribedu.scoring import PARTS

_SOURCE = "the result of cb.distribution()"
_MOST_BARS = 2000
_MOST_COMPARED = 6

# The same hues as in the figure of a count.
_PART_COLOURS = (DEEP_BLUE, ORANGE, GREEN, PINK, AMBER)


def distribution(
    data: Distribution,
    ax: Axes | None = None,
    *,
    log: bool = False,
    title: str | None = None,
    **options: Any,
) -> Axes:
    """Bars of percentages, or of counts on a log scale, with the impossible scores marked."""
    scores = _span([data])
    ax = axes(ax)
    if log:
        ax.bar(
            scores,
            [float(data[score]) for score in scores],
            log=True,
            **styled(Patch, options, color=DEEP_BLUE),
        )
        ax.set_ylim(bottom=0.5)
        if data.cases < 10**12:
            ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.minorticks_off()
        top = max(data)
        chance = data.probability(top)
        often = (
            "is the only one"
            if chance == 1 and not data.about.exhaustive
            else "is certain"
            if chance == 1
            else f"comes up {one_in(chance)}"
        )
        finding = f"The top {_noun(data)}, {top}, {often}"
    else:
        ax.bar(scores, _percentages(data, scores), **styled(Patch, options, color=DEEP_BLUE))
        ax.yaxis.set_major_formatter("{x:g}%")
        finding = _commonest(data)
    if _mark_gaps(ax, _impossible([data], scores), scores):
        ax.legend(frameon=False, fontsize=11)
    ylabel = (
        f"{'Weight' if data.about.weighted else 'Number of cases'} (log scale)"
        if log
        else "Share of cases"
    )
    return finish(ax, title, finding, _about(data), data.about.axis, ylabel)


def cumulative(
    data: Distribution, ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """The chance of scoring at least each number."""
    scores = _span([data])
    ax = axes(ax)
    ax.bar(
        scores,
        [100 * float(data.at_least(score)) for score in scores],
        **styled(Patch, options, color=DEEP_BLUE),
    )
    ax.yaxis.set_major_formatter("{x:g}%")
    _mark_gaps(ax, [], scores)
    rare = next((s for s in data if data.at_least(s) < Fraction(1, 20)), max(data))
    event = data.about.scoring(f"{rare} or more").capitalize()
    finding = f"{event} comes up {percent(data.at_least(rare))} of the time"
    return finish(ax, title, finding, _about(data), data.about.axis, "Chance of this many or more")


def hand_against_crib(
    hand: Distribution,
    crib: Distribution,
    ax: Axes | None = None,
    *,
    title: str | None = None,
    **options: Any,
) -> Axes:
    """Two distributions side by side."""
    scores = _span([hand, crib])
    ax = axes(ax)
    names = [hand.about.caption(), crib.about.caption()]
    if names[0] == names[1]:
        names = [f"{names[0]} (first)", f"{names[1]} (second)"]
    for data, name, shift, colour, hatch in (
        (hand, names[0], -0.2, DEEP_BLUE, ""),
        (crib, names[1], 0.2, AMBER, "///"),
    ):
        places = [score + shift for score in scores]
        label = f"{name[0].upper()}{name[1:]}, mean {rounded(data.mean, 3, 0)}"
        ax.bar(
            places,
            _percentages(data, scores),
            **styled(Patch, options, width=0.4, color=colour, hatch=hatch, label=label),
        )
    ax.yaxis.set_major_formatter("{x:g}%")
    _mark_gaps(ax, _impossible([hand, crib], scores), scores)
    ax.legend(frameon=False, fontsize=11)
    gap = hand.mean - crib.mean
    more = f"{rounded(abs(gap), 3, 0)} points {'less' if gap > 0 else 'more'} than"
    finding = f"On average, {names[1]} score {more if gap else 'the same as'} {names[0]}"
    about = "; ".join(data.about.caption(data.cases) for data in (hand, crib))
    axis = hand.about.axis if hand.about.part == crib.about.part else "Points"
    return finish(ax, title, finding, about, axis, "Share of cases")


def compare(
    data: Mapping[str, Distribution],
    ax: Axes | None = None,
    *,
    title: str | None = None,
    **options: Any,
) -> Axes:
    """Up to six distributions on one scale, from `{label: distribution}`."""
    if (
        not isinstance(data, Mapping)
        or isinstance(data, Distribution)
        or not 0 < len(data) <= _MOST_COMPARED
    ):
        raise CribbageError(
            'This plot needs a dict of one to six, like {"Random": hands, "Ours": ours}.'
        )
    scores, ax = _span(list(data.values())), axes(ax)
    width = 0.8 / len(data)
    looks = zip(
        (DEEP_BLUE, AMBER, GREEN, PINK, SKY, INK),
        ("", "///", "...", "xx", "--", ""),
        "os^Dv*",
        strict=True,
    )
    for n, ((name, each), (colour, hatch, marker)) in enumerate(
        zip(data.items(), looks, strict=False)
    ):
        label, heights = f"{name}, mean {rounded(each.mean, 2, 0)}", _percentages(each, scores)
        if len(scores) * len(data) <= 100:
            places = [score - 0.4 + (n + 0.5) * width for score in scores]
            ax.bar(
                places,
                heights,
                **styled(Patch, options, width=width, color=colour, hatch=hatch, label=label),
            )
        else:  # Bars would be too thin to see.
            ax.plot(
                scores,
                heights,
                **styled(Line2D, options, color=colour, marker=marker, markersize=3.5, label=label),
            )
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter("{x:g}%")
    _mark_gaps(ax, _impossible(list(data.values()), scores), scores)
    ax.legend(frameon=False, fontsize=11)
    best = leaders({name: each.mean for name, each in data.items()})
    mean = rounded(data[best[0]].mean, 2, 0)
    if len(best) < len(data):
        finding = f"Highest mean: {listed(best)}, at {mean}"
    else:
        finding = f"The mean is {mean} in each" if len(data) > 1 else f"The mean is {mean}"
    about = "; ".join(each.about.caption(each.cases) for each in data.values())
    axis = {each.about.axis for each in data.values()}
    return finish(
        ax, title, finding, about, axis.pop() if len(axis) == 1 else "Points", "Share of cases"
    )


def points_by_part(
    rows: Iterable[PatternRow], ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """Where the points come from at each score. `rows` is the result of `patterns()`."""
    cases: Counter[int] = Counter()
    points: dict[str, Counter[int]] = {part: Counter() for part in PARTS}
    for item in rows:
        row = expect(item, PatternRow, "the rows of cb.patterns()")
        cases[row.total] += row.ways
        for part in PARTS:
            points[part][row.total] += row.ways * getattr(row, part)
    if not any(cases):
        raise CribbageError("None of these rows scores, so there are no points to plot.")
    ax, scores = axes(ax), range(max(cases) + 1)
    bottoms = [0.0] * len(scores)
    looks = zip(PARTS, _PART_COLOURS, ("", "//", "..", "xx", ""), strict=True)
    for part, colour, hatch in looks:
        heights = [points[part][score] / (cases[score] or 1) for score in scores]
        look = styled(Patch, options, color=colour, hatch=hatch, label=part, ec="white", lw=0)
        ax.bar(scores, heights, bottom=bottoms, **look)
        bottoms = [bottom + height for bottom, height in zip(bottoms, heights, strict=True)]
    _mark_gaps(ax, [score for score in scores if not cases[score]], scores)
    ax.legend(frameon=False, fontsize=11, loc="upper left")
    totals = {part: tally.total() for part, tally in points.items()}
    top = leaders(totals)
    share = percent(Fraction(totals[top[0]], sum(totals.values())), 0)
    finding = f"Of all points, {share} come from {'each of ' if top[1:] else ''}{listed(top)}"
    about = f"{plural(cases.total(), 'case')}, split by their total"
    return finish(ax, title, finding, about, "Total score", "Average points from each part")


def _running_means(scores: Iterable[int]) -> list[float]:
    return [total / n for n, total in enumerate(accumulate(scores), 1)]


def convergence(
    scores: Iterable[int],
    exact: SupportsFloat,
    ax: Axes | None = None,
    *,
    others: Iterable[Iterable[int]] = (),
    title: str | None = None,
    **options: Any,
) -> Axes:
    """The running mean of simulated scores, closing in on the exact mean, over any other runs."""
    means = _running_means(scores)
    if not means:
        raise CribbageError("There are no scores to plot. Deal at least one hand.")
    ax, target = axes(ax), float(exact)
    look = styled(Line2D, options, color=GREEN, label="Mean of the deals so far")
    ax.plot(range(1, len(means) + 1), means, **look)
    ax.axhline(target, color=INK, linestyle="--", label=f"Exact mean, {rounded(target, 3, 0)}")
    paths = [_running_means(run) for run in others]
    for n, path in enumerate(paths):
        label = "" if n else plural(len(paths), "other run")
        ax.plot(range(1, len(path) + 1), path, color=GREY, lw=0.6, alpha=0.6, zorder=1, label=label)
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.grid(axis="y", alpha=0.3)
    ax.legend(frameon=False, fontsize=11)
    error = rounded(abs(means[-1] - target), 3, 0)
    finding = f"After {plural(len(means), 'deal')}, the simulation is off by {error}"
    about = "One simulation. Another would take a different path."
    if paths:
        worst = max(abs(path[-1] - target) for path in (means, *paths) if path)
        finding = f"Every run ends within {ceil(worst * 100) / 100:.2f} of the exact mean"
        about = f"{len(paths) + 1} simulations"
    return finish(ax, title, finding, about, "Number of deals (log scale)", "Mean score")


def _span(data: Sequence[Distribution]) -> range:
    spans = [expect(each, Distribution, _SOURCE).span for each in data]
    lowest, highest = min(span[0] for span in spans), max(span[-1] for span in spans)
    if highest - lowest > _MOST_BARS:
        raise CribbageError(f"Scores from {lowest:,} to {highest:,} are too many bars to draw.")
    return range(lowest, highest + 1)


def _impossible(data: Sequence[Distribution], scores: range) -> list[int]:
    """A score that is missing from a sample may still be possible."""
    counted = all(each.about.exhaustive for each in data)
    return [score for score in scores if counted and not any(each[score] for each in data)]


def _percentages(data: Distribution, scores: range) -> list[float]:
    return [100 * data[score] / data.cases for score in scores]


def _about(data: Distribution) -> str:
    cases = (
        "All " if data.cases > 1 and isinstance(data.about, Conditions) else ""
    ) + data.about.caption(data.cases)
    return f"{cases}, mean {rounded(data.mean, 3, 0)}"


def _noun(data: Distribution, ending: str = "") -> str:
    part = data.about.part
    return f"score{ending} for {part}" if part else f"score{ending}"


def _commonest(data: Distribution) -> str:
    modes, share = leaders(data), percent(data.probability(data.mode), 0)
    if len(modes) == 1:
        return f"The commonest {_noun(data)} is {data.mode}, which comes up {share} of the time"
    named = listed(modes) if len(modes) < 7 else f"{len(modes)} that tie"
    return f"The commonest {_noun(data, 's')} are {named}, each {share} of the time"


def _mark_gaps(ax: Axes, gaps: Sequence[int], scores: range) -> bool:
    """Lay out the score axis, with a cross on each impossible score. Say if there were any."""
    room = style.inches_wide(ax) * (5 if max(len(str(n)) for n in scores) < 3 else 2.5)
    step = next(
        n for n in (1, 5, 10, 20, 50, 100, 200, 500, _MOST_BARS) if len(scores) / n <= max(room, 2)
    )
    ax.set_xticks([score for score in scores if score % step == 0])
    ax.set_xlim(scores[0] - 0.8, scores[-1] + 0.8)
    ax.grid(axis="y", alpha=0.3)
    if gaps:
        on_axis = ax.get_xaxis_transform()
        ax.plot(
            gaps,
            [0.03] * len(gaps),
            "x",
            color=ORANGE,
            mew=2,
            transform=on_axis,
            label="impossible",
        )
    return bool(gaps)
