"""Figures about the starter and the discard."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import comb, nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Patch

from cribedu.cards import Card, Cards, CardsLike, parse_exactly
from cribedu.display.colours import AMBER, DEEP_BLUE, INK, SKY
from cribedu.display.words import listed, plural, rounded
from cribedu.notation import (
    RANK_LABELS,
    RANK_NAMES,
    RANKS,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    SUITS,
    CribbageError,
)
from cribedu.odds.conditions import Conditions, read_conditions
from cribedu.odds.discarding import CribMeans, Discard
from cribedu.odds.distributions import Distribution
from cribedu.odds.quick_score import score
from cribedu.plots.style import axes, expect, finish, heat_map, leaders, styled


def mean_by_starter(
    data: Mapping[int, Distribution],
    ax: Axes | None = None,
    *,
    title: str | None = None,
    **options: Any,
) -> Axes:
    """The mean score for each starter rank, from `{rank: distribution(starter=rank)}`."""
    source = "a dict like {rank: cb.distribution(starter=rank) for rank in range(1, 14)}"
    if not isinstance(data, Mapping) or not data or not set(data) <= set(RANKS):
        raise CribbageError(f"This plot needs {source}.")
    means = {rank: expect(data[rank], Distribution, source).mean for rank in sorted(data)}
    best = leaders(means)
    ax = axes(ax)
    colours = [AMBER if rank in best and len(best) < len(means) else DEEP_BLUE for rank in means]
    heights = [float(mean) for mean in means.values()]
    bars = ax.bar(
        [RANK_LABELS[rank] for rank in means], heights, **styled(Patch, options, color=colours)
    )
    ax.bar_label(bars, [rounded(mean, 2, 0) for mean in heights], fontsize=10.5, padding=2)
    ax.margins(y=0.1)
    parts = {each.about.part for each in data.values()}
    ylabel = (
        f"Mean points for {min(parts, key=str)}" if len(parts) == 1 and any(parts) else "Mean score"
    )
    by_starter = all(getattr(data[r].about.starter, "rank", None) == r for r in data)
    noun = "starter" if by_starter else "rank"
    finding = _best_of(noun, best, len(means), rounded(means[best[0]], 2, 0))
    xlabel = "Rank of the starter" if by_starter else "Rank"
    return finish(ax, title, finding, _split(data, by_starter), xlabel, ylabel)


def _best_of(noun: str, best: list[int], among: int, mean: str) -> str:
    names = listed(RANK_NAMES[rank] for rank in best)
    shown = " shown" if among < len(RANKS) else ""
    if len(best) == among > 1:
        return f"Every {noun}{shown} gives the same mean, {mean}"
    if len(best) > 3:
        return f"{len(best)} {noun}s{shown} tie for the best mean, {mean}"
    if len(best) > 1:
        return f"The best {noun}s{shown} are the {names}, each with a mean of {mean}"
    return f"The best {noun}{shown} is the {names}, with a mean of {mean}"


def _split(data: Mapping[int, Distribution], by_starter: bool) -> str:
    """The conditions that all of the distributions share."""
    subjects = [each.about for each in data.values()]
    shared = {
        replace(q, starter=None) if by_starter and isinstance(q, Conditions) else q
        for q in subjects
    }
    cases = sum(each.cases for each in data.values())
    if len(shared) > 1:
        return f"{plural(cases, 'case')}, under conditions that differ from bar to bar"
    if not by_starter:
        return f"Every bar is of the same {subjects[0].caption()}"
    cards = [q.starter for q in subjects if isinstance(q.starter, Card)]
    only = f". Of their ranks, only {listed(cards)} counted" if cards else ""
    return f"{shared.pop().caption(cases)}, split by the starter's rank{only}"


def starter_map(
    hand: CardsLike,
    ax: Axes | None = None,
    *,
    crib: bool = False,
    excluding: CardsLike = (),
    title: str | None = None,
    **options: Any,
) -> Axes:
    """What four cards score with each possible starter, as a grid of suits by ranks."""
    conditions = read_conditions(crib, parse_exactly(hand, 4, "A hand"), None, excluding, None)
    scores = {card: score(conditions.holding, card, crib=crib) for card in conditions.starters()}
    grid = [[scores.get(Card(rank, suit), nan) for rank in RANKS] for suit in SUITS]
    low, high = min(scores.values()), max(scores.values())
    ax = axes(ax, height=3.8)
    heat_map(ax, grid, "{:g}".format, 13, {"vmin": low - 1, "vmax": high + 1} | options)
    ax.set_xticks(range(13), list(RANK_LABELS.values()))
    ax.set_yticks(range(4), [f"{SUIT_NAMES[suit]} {SUIT_SYMBOLS[suit]}" for suit in SUITS])
    mean = sum(scores.values()) / len(scores)
    spread = (
        f"from {low} to {high}, and {mean:.2f} on average" if low < high else f"{low} every time"
    )
    finding = f"{conditions.holding} scores {spread}"
    about = f"Its score as a {conditions.mode}, over {plural(len(scores), 'starter')}. "
    about += "A dash is a card already seen."
    return finish(ax, title, finding, about, "Rank of the starter", "Its suit")


def crib_means(
    means: CribMeans, ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """The mean crib for each throw, as a heat map. `means` is the result of `crib_means()`."""
    means = expect(means, CribMeans, "the result of cb.crib_means()")
    ax = axes(ax, height=8)
    heat_map(
        ax,
        [[float(means[min(a, b), max(a, b)]) for b in RANKS] for a in RANKS],
        "{:.1f}".format,
        10.5,
        options,
    )
    ax.set_xticks(range(13), list(RANK_LABELS.values()))
    ax.set_yticks(range(13), list(RANK_LABELS.values()))
    best = max(means, key=means.__getitem__)
    throw = "-".join(RANK_LABELS[rank] for rank in best)
    finding = f"Throwing {throw} makes the richest crib: {float(means[best]):.2f}"
    return finish(ax, title, finding, means.caption, "One card thrown", "The other")


def discards(
    choices: Sequence[Discard], ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """Each discard's net mean, and how far the starter can move the hand's share of it."""
    checked = [expect(choice, Discard, "the result of cb.discards()") for choice in choices]
    if not checked:
        raise CribbageError("There are no discards to plot.")
    ranked = sorted(checked, key=lambda choice: -choice.net)
    ax, places = axes(ax, height=6.4), range(len(ranked))
    nets = [float(choice.net) for choice in ranked]
    cribs = [float(choice.net - choice.hand.mean) for choice in ranked]
    lows = [crib + min(choice.hand) for crib, choice in zip(cribs, ranked, strict=True)]
    highs = [crib + max(choice.hand) for crib, choice in zip(cribs, ranked, strict=True)]
    spread = "Worst to best hand, with the crib at its mean"
    ax.hlines(
        places, lows, highs, **styled(LineCollection, options, color=SKY, linewidth=5, label=spread)
    )
    ax.plot(nets, places, "o", color=INK, label="Net mean")
    ax.set_yticks(places, [str(choice.toss) for choice in ranked])
    ax.set_ylim(len(ranked) + 1.2, -0.7)  # Best at the top, with room below for the legend.
    ax.grid(axis="x", alpha=0.3)
    ax.legend(frameon=False, fontsize=10.5, loc="lower center", ncols=2)
    best = ranked[0]
    other = "pone" if best.players == 2 else "one who gives the crib away"
    who, sign = ("the dealer", "+") if best.dealer else (other, "−")
    lead = (
        f"As {who}"
        if len(ranked) == comb(len(best.keep + best.toss), 4)
        else f"Of the {plural(len(ranked), 'throw')} shown, as {who}"
    )
    ties = [listed(choice.toss) for choice in ranked if choice.net == best.net]
    throws = (
        ", or ".join(ties) if len(ties) < 3 else f"{ties[0]}, or any of {len(ties) - 1} that tie"
    )
    finding = f"{lead}, throw {throws}, for a net mean of {nets[0]:.2f}"
    about = f"Dealt {Cards(sorted(best.keep + best.toss))}. {best.assumptions}"
    xlabel = f"Points: hand {sign} crib"
    settings = {(c.dealer, c.assumptions, frozenset(c.keep + c.toss)) for c in ranked}
    if len(settings) > 1:
        finding = f"The highest net mean is {nets[0]:.2f}"
        about, xlabel = "The deals, seats or opponents differ.", "Net points"
    return finish(ax, title, finding, about, xlabel, "Cards thrown")
