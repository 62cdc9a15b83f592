"""Figures about how often each score comes up."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import ceil, nan
from typing import Any, SupportsFloat

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from cribedu.display.charts import MOST_SQUARES_A_SIDE
from cribedu.display.colours import AMBER, DEEP_BLUE, GREEN, GREY, INK, ORANGE, PINK, SKY
from cribedu.display.words import listed, one_in, percent, plural, rounded, signed, small_percent
from cribedu.notation import CribbageError, flag
from cribedu.odds.conditions import Conditions, noun_for, shared_axis
from cribedu.odds.distributions import Distribution
from cribedu.odds.hands import PatternRow
from cribedu.odds.spaces import Joint
from cribedu.plots import style
from cribedu.plots.style import axes, expect, finish, heat_map, leaders, styled
from cribedu.scoring import PARTS

_SOURCE = "the result of cb.distribution()"
_MOST_BARS = 2000
_MOST_ON_ONE_SCALE = 6
_MOST_PANELS = 60
# These are the hues of the threads in the figure of a count.
_PART_COLOURS = (DEEP_BLUE, ORANGE, GREEN, PINK, AMBER)
_SERIES_LOOKS = (
    (DEEP_BLUE, "", "o"),
    (AMBER, "///", "s"),
    (GREEN, "...", "^"),
    (PINK, "xx", "D"),
    (SKY, "--", "v"),
    (INK, "", "*"),
)
"""A colour, a hatching and a marker for each series, so that no series relies on colour alone."""


def plot(data: Any, ax: Axes | None, **options: Any) -> Axes:
    """Draw a distribution or a joint table, for its own `plot` method."""
    return (
        joint(data, ax, **options) if isinstance(data, Joint) else distribution(data, ax, **options)
    )


def distribution(
    data: Distribution,
    ax: Axes | None = None,
    *,
    log: bool = False,
    title: str | None = None,
    **options: Any,
) -> Axes:
    """Draw a bar for the probability of each score, and mark the scores that are impossible."""
    scores = _span([data])
    ax = axes(ax)
    look = styled(Patch, options, color=DEEP_BLUE)
    ax.bar(scores, _probabilities(data, scores), log=flag("log", log), **look)
    if log:
        rarest = min(data.values()) / data.cases
        ax.set_ylim(bottom=rarest / 4)
        ax.minorticks_off()
    _as_percentages(ax)
    if _mark_gaps(ax, _impossible([data], scores), scores):
        ax.legend(frameon=False, fontsize=11)
    finding = _highest(data) if log else _commonest(data)
    ylabel = _chance_label([data]) + (" (log scale)" if log else "")
    return finish(ax, title, finding, _about(data), data.about.axis, ylabel)


def cumulative(
    data: Distribution, ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """Draw the probability of scoring at least each number."""
    scores = _span([data])
    ax = axes(ax)
    heights = [float(data.at_least(score)) for score in scores]
    ax.bar(scores, heights, **styled(Patch, options, color=DEEP_BLUE))
    _as_percentages(ax)
    _mark_gaps(ax, [], scores)
    rare = next((score for score in data if data.at_least(score) < Fraction(1, 20)), max(data))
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
    """Draw two distributions side by side."""
    scores = _span([hand, crib])
    ax = axes(ax)
    names = [hand.about.caption(), crib.about.caption()]
    if names[0] == names[1]:
        names = [f"{names[0]} (first)", f"{names[1]} (second)"]
    labelled = {
        f"{name[0].upper()}{name[1:]}, mean {rounded(data.mean, 3, 0)}": data
        for name, data in zip(names, (hand, crib), strict=True)
    }
    _on_one_scale(ax, labelled, scores, options, as_bars=True)
    gap = hand.mean - crib.mean
    more = f"{rounded(abs(gap), 3, 0)} points {'less' if gap > 0 else 'more'} than"
    finding = f"On average, {names[1]} score {more if gap else 'the same as'} {names[0]}"
    about = "; ".join(data.about.caption(data.cases) for data in (hand, crib))
    xlabel = shared_axis([hand.about, crib.about])
    return finish(ax, title, finding, about, xlabel, _chance_label([hand, crib]))


def compare(
    data: Mapping[Any, Distribution],
    ax: Axes | None = None,
    *,
    title: str | None = None,
    **options: Any,
) -> Axes:
    """Draw `{label: distribution}` on one scale. More than six each get a small panel of their own.

    The panels are the `child_axes` of the Axes that is returned.
    """
    is_a_dict = isinstance(data, Mapping) and not isinstance(data, Distribution)
    if not is_a_dict or not 0 < len(data) <= _MOST_PANELS:
        raise CribbageError(
            f"This plot needs a dict of up to {_MOST_PANELS} distributions, like "
            '{"Random": hands, "Ours": ours}.'
        )
    distributions = list(data.values())
    scores = _span(distributions)
    labelled = {f"{name}, mean {rounded(each.mean, 2, 0)}": each for name, each in data.items()}
    if len(data) > _MOST_ON_ONE_SCALE:
        ax = _small_multiples(ax, labelled, scores, options)
        about = "Every panel has the same scales."
    else:
        ax = axes(ax)
        _on_one_scale(ax, labelled, scores, options, as_bars=len(scores) * len(data) <= 100)
        about = "; ".join(each.about.caption(each.cases) for each in distributions)
    best = leaders({name: each.mean for name, each in data.items()})
    mean = rounded(data[best[0]].mean, 2, 0)
    if len(best) < len(data):
        finding = f"Highest mean: {listed(best)}, at {mean}"
    else:
        finding = f"The mean is {mean} in each" if len(data) > 1 else f"The mean is {mean}"
    xlabel = shared_axis([each.about for each in distributions])
    return finish(ax, title, finding, about, xlabel, _chance_label(distributions))


def _on_one_scale(
    ax: Axes,
    data: Mapping[str, Distribution],
    scores: range,
    options: Mapping[str, Any],
    as_bars: bool,
) -> None:
    """Draw distributions as bars side by side, or as lines where bars would be too thin to see."""
    width = 0.8 / len(data)
    for number, (label, each) in enumerate(data.items()):
        colour, hatch, marker = _SERIES_LOOKS[number]
        heights = _probabilities(each, scores)
        if as_bars:
            places = [score - 0.4 + (number + 0.5) * width for score in scores]
            look = styled(Patch, options, width=width, color=colour, hatch=hatch, label=label)
            ax.bar(places, heights, **look)
        else:
            look = styled(Line2D, options, color=colour, marker=marker, markersize=3.5, label=label)
            ax.plot(scores, heights, **look)
    ax.set_ylim(bottom=0)
    _as_percentages(ax)
    _mark_gaps(ax, _impossible(list(data.values()), scores), scores)
    ax.legend(frameon=False, fontsize=11)


def _small_multiples(
    ax: Axes | None, data: Mapping[str, Distribution], scores: range, options: Mapping[str, Any]
) -> Axes:
    """Fill an Axes with a grid of small panels, one for each distribution."""
    columns = 4 if len(data) <= 20 else 6
    rows = ceil(len(data) / columns)
    ax = axes(ax, height=1.3 + 1.45 * rows)
    top = 1.05 * max(each[each.mode] / each.cases for each in data.values())
    for number, (label, each) in enumerate(data.items()):
        row, column = divmod(number, columns)
        left, bottom = (column + 0.03) / columns, (rows - row - 1 + 0.08) / rows
        panel = ax.inset_axes((left, bottom, 0.92 / columns, 0.68 / rows))
        panel.bar(scores, _probabilities(each, scores), **styled(Patch, options, color=DEEP_BLUE))
        panel.set(xlim=(scores[0] - 0.8, scores[-1] + 0.8), ylim=(0, top))
        panel.set_title(label, fontsize=10.5, pad=3, parse_math=False)
        _as_percentages(panel)
        is_lowest = number + columns >= len(data)
        panel.tick_params(labelsize=9, labelleft=column == 0, labelbottom=is_lowest)
        panel.spines[["top", "right"]].set_visible(False)
    ax.set(xticks=[], yticks=[], frame_on=False)
    ax.xaxis.labelpad, ax.yaxis.labelpad = 14, 30  # This leaves room for the panels' numbers.
    return ax


def joint(data: Joint, ax: Axes | None = None, *, title: str | None = None, **options: Any) -> Axes:
    """Draw a heat map of the probability of each pair of values. An impossible pair is blank."""
    data = expect(data, Joint, 'a joint table, like cb.hands().joint("fifteens", "runs")')
    xs, ys = data.x_values, data.y_values
    if max(len(xs), len(ys)) > MOST_SQUARES_A_SIDE:
        raise CribbageError(
            f"That is {len(xs):,} by {len(ys):,} squares, which is too many to draw. "
            "Group the values first, with a function like lambda h: h.total // 5."
        )
    ax = axes(ax, height=min(max(2.4 + 0.36 * len(ys), 3.6), 9))
    grid = [[data[x, y] / data.cases or nan for x in xs] for y in ys]
    has_room = len(xs) <= 16 and len(ys) <= 24
    image = heat_map(
        ax,
        grid,
        small_percent if has_room else None,
        9.5,
        options,
        blank="",
        origin="lower",
        aspect="auto",
        vmin=0,
    )
    if not has_room:
        ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1), label="Probability")
    ax.set_xticks(range(len(xs)), map(str, xs), parse_math=False)
    ax.set_yticks(range(len(ys)), map(str, ys), parse_math=False)
    try:
        finding = f"The correlation is {signed(data.correlation, 2)}"
    except CribbageError:  # One of the variables is not a number, or never varies.
        finding = "The chance of each pair of values"
    about = f"{data.caption[:1].upper()}{data.caption[1:]} ({plural(data.cases, 'case')})"
    return finish(ax, title, finding, about, data.x_name, data.y_name)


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


def _probabilities(data: Distribution, scores: range) -> list[float]:
    return [data[score] / data.cases for score in scores]


def _as_percentages(ax: Axes) -> None:
    """Label a vertical axis of probabilities as percentages, with no powers of ten."""
    ax.yaxis.set_major_formatter(lambda chance, _: f"{Decimal(f'{100 * chance:.6g}'):f}%")


def _chance_label(data: Sequence[Distribution]) -> str:
    """A sample has shares of its cases, and only a full count has probabilities."""
    is_counted = all(each.about.exhaustive or each.about.weighted for each in data)
    return "Probability" if is_counted else "Share of cases"


def _highest(data: Distribution) -> str:
    top = max(data)
    if (chance := data.probability(top)) < 1:
        return f"The top {_noun(data)}, {top}, comes up {one_in(chance)}"
    certain = "is certain" if data.about.exhaustive else "is the only one"
    return f"The top {_noun(data)}, {top}, {certain}"


def _about(data: Distribution) -> str:
    caption = data.about.caption(data.cases)
    if data.cases > 1 and isinstance(data.about, Conditions):
        caption = f"all {caption}"
    return f"{caption[:1].upper()}{caption[1:]}, mean {rounded(data.mean, 3, 0)}"


def _noun(data: Distribution, ending: str = "") -> str:
    noun = noun_for(data.about) + ending
    return f"{noun} for {data.about.part}" if data.about.part else noun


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
