"""The results of the odds, the play and the game, each laid out as a table."""

from collections.abc import Iterator, Sequence
from math import ceil

from markupsafe import Markup

from cribedu.cards import Card, Cards
from cribedu.deal import Ledger, Seat
from cribedu.display.charts import MOST_SQUARES_A_SIDE, HeatSquare, blue_by_size, heat_map
from cribedu.display.faces import chip
from cribedu.display.html import aside, div, joined, line
from cribedu.display.tables import Table
from cribedu.display.words import one_in, percent, plural, roughly, signed, small_percent
from cribedu.explanation import Explanation
from cribedu.game.analysis import Analysis
from cribedu.game.matches import Tournament
from cribedu.notation import RANK_LABELS, RANKS
from cribedu.odds.discarding import CribMeans, Discard, Discards
from cribedu.odds.distributions import Distribution
from cribedu.odds.functions import fields_of
from cribedu.odds.hands import PatternRow, Patterns
from cribedu.odds.spaces import Joint, Means, SampleSpace
from cribedu.pegging import Play, Plays
from cribedu.scoring import PARTS

_OUTCOMES_SHOWN = 6
_MOST_WITH_TEXT = 16


def text(result: object) -> str:
    match result:
        case Distribution():
            return distribution_table(result).text()
        case SampleSpace():
            return _some_outcomes(result).text()
        case Joint():
            return _two_way_table(result).text()
        case Means():
            return _means_table(result).text()
        case Discards():
            return discards_table(result).text()
        case Analysis():
            return analysis_table(result).text()
        case Plays():
            return plays_table(result).text()
        case CribMeans():
            return _crib_table(result).text()
        case Tournament():
            return "\n".join([_standings(result).text(), *_forfeits(result)])
        case Ledger():
            return f"Starter: {result.starter}\n{ledger_table(result).text()}"
    return repr(result)


def markup(result: object) -> Markup:
    match result:
        case Distribution():
            return distribution_table(result).html("font-weight:bold")
        case SampleSpace():
            return _some_outcomes(result).html("font-weight:bold")
        case Joint():
            return joint_heat_map(result)
        case Means():
            return _means_table(result).html()
        case Discard():
            return markup(Discards([result]))
        case Discards():
            return discards_table(result).html()
        case Analysis():
            return analysis_table(result).html()
        case Play():
            return markup(Plays([result]))
        case Plays():
            return plays_table(result).html()
        case Ledger():
            return div(["Starter: ", chip(result.starter)]) + ledger_table(result).html()
        case CribMeans():
            return _heat_map(result)
        case Tournament():
            return _standings(result).html() + joined(map(aside, _forfeits(result)))
        case Patterns():
            note = f"The first 5 of {len(result):,} rows. Give them all to pandas.DataFrame."
            return Table([PatternRow._fields, *result[:5]], note=note if result[5:] else "").html()
    raise TypeError(f"There is no way to draw a {type(result).__name__}.")


def distribution_table(data: Distribution) -> Table:
    chances = {score: data.probability(score) for score in data.span}
    rows = [
        (score, f"{data[score]:,}", percent(p), one_in(p) if p or data.about.exhaustive else "–")
        for score, p in chances.items()
    ]
    first = data.about.axis
    return Table(
        [(first, "Weight" if data.about.weighted else "Cases", "Probability", "How often"), *rows],
        heading=data.heading,
    )


def _some_outcomes(space: SampleSpace) -> Table:
    """Show a space's size, and a few outcomes from all over it."""
    every = space.items()
    shown = every[:: ceil(len(every) / _OUTCOMES_SHOWN)]
    # A hand's `ranks` and `values` only repeat its other fields.
    fields = [name for name in fields_of(every[0][0]) if name not in ("ranks", "values")]
    rows = [
        [*([getattr(outcome, name) for name in fields] or [_outcome(outcome)]), f"{ways:,}"]
        for outcome, ways in shown
    ]
    size = f"{plural(space.cases, 'case')}, in {plural(len(every), 'outcome')}"
    note = f"These are {len(shown)} of the outcomes." if len(shown) < len(every) else ""
    heading = f"{space.caption[:1].upper()}{space.caption[1:]}: {size}"
    return Table([[*(fields or ["outcome"]), "ways"], *rows], 1, heading, note)


def _outcome(outcome: object) -> object:
    is_cards = isinstance(outcome, tuple) and all(isinstance(each, Card) for each in outcome)
    return Cards(outcome) if isinstance(outcome, tuple) and outcome and is_cards else outcome


def _means_table(means: Means) -> Table:
    rows = [(group, f"{float(mean):,.3f}", mean) for group, mean in means.items()]
    return Table([(means.by, "Mean", "Exactly"), *rows], 1, f"The mean of: {means.variable}")


def _two_way_table(joint: Joint) -> Table:
    rows = [(x, *(f"{joint[x, y]:,}" for y in joint.y_values)) for x in joint.x_values]
    heading = f"Cases, with a row for each {joint.x_name} and a column for each {joint.y_name}"
    return Table([("", *joint.y_values), *rows], 1, heading)


def joint_heat_map(joint: Joint, title: str | None = None) -> Markup:
    """Draw each pair's probability. A pair that cannot happen is left blank."""
    xs, ys = joint.x_values, joint.y_values[::-1]
    if max(len(xs), len(ys)) > MOST_SQUARES_A_SIDE:
        return line(f"{joint!r}. It has too many values to draw, but .to_pandas() gives them all.")
    most, has_room = max(cases for _, cases in joint.items()), len(xs) <= _MOST_WITH_TEXT

    def square(cases: int) -> HeatSquare:
        words = small_percent(cases / joint.cases) if cases and has_room else ""
        return HeatSquare(blue_by_size(cases, -most / 10, most) if cases else "transparent", words)

    def labels(values: Sequence[object]) -> list[str]:
        return [str(value) if has_room or n % 5 == 0 else "" for n, value in enumerate(values)]

    drawn = heat_map(
        [[square(joint[x, y]) for x in xs] for y in ys],
        row_labels=labels(joint.y_values)[::-1],
        column_labels=labels(xs),
        up=joint.y_name,
        along=joint.x_name,
    )
    about = f"The chance of each pair, among {joint.caption} ({plural(joint.cases, 'case')})"
    return line(about if title is None else title, "font-weight:bold") + drawn


def discards_table(choices: Discards) -> Table:
    rows = [
        (
            *(choice.toss, choice.keep),
            *(f"{float(x):.3f}" for x in (choice.hand.mean, choice.crib.mean, choice.net)),
            f"{min(choice.hand)} to {max(choice.hand)}",
        )
        for choice in choices
    ]
    header = ("Throw", "Keep", "Hand", "Crib", "Net", "Hand's range")
    if not choices:
        return Table([header])
    net = f"net = hand {'+' if choices[0].dealer else '−'} crib"
    return Table(
        [header, *rows],
        2,
        f"{whose_crib(choices[0].dealer, choices[0].players)}: {net}.",
        choices[0].assumptions,
    )


def analysis_table(choices: Analysis) -> Table:
    rows = [(choice.cards, roughly(choice.win, 1), signed(choice.points, 2)) for choice in choices]
    verb = "Throw" if any(choice.throw for choice in choices) else "Lay"
    return Table([(verb, "Wins", "Points"), *rows], 1)


def _crib_table(means: CribMeans) -> Table:
    rows = [
        (RANK_LABELS[a], *(f"{float(means[min(a, b), max(a, b)]):.1f}" for b in RANKS))
        for a in RANKS
    ]
    return Table([("", *RANK_LABELS.values()), *rows], 1, means.caption)


def _heat_map(means: CribMeans) -> Markup:
    least, most = float(min(means.values())), float(max(means.values()))

    def square(first: int, second: int) -> HeatSquare:
        mean = float(means[min(first, second), max(first, second)])
        return HeatSquare(blue_by_size(mean, least, most), f"{mean:.1f}")

    labels = list(RANK_LABELS.values())
    return line(means.caption) + heat_map(
        [[square(first, second) for second in RANKS] for first in reversed(RANKS)],
        row_labels=labels[::-1],
        column_labels=labels,
        up="One card thrown",
        along="The other card",
    )


def _standings(result: Tournament) -> Table:
    rows = [
        (s.name, f"{s.wins:,} of {s.games:,}", "{:.1%} to {:.1%}".format(*s.interval), s.forfeits)
        for s in result.standings
    ]
    return Table([("Player", "Won", "95% interval", "Forfeits"), *rows], 1)


def _forfeits(result: Tournament) -> Iterator[str]:
    for standing in result.standings:
        if first := standing.first_forfeit:
            a, b = (f"players[{name!r}]" for name in first.players)
            repeat = f"To repeat that game: game.play({a}, {b}, seed={first.seed})"
            yield f"{standing.name} first forfeited for this. {first.reason} {repeat}"


def whose_crib(dealer: bool, players: int) -> str:
    if players == 4:
        return f"The crib is {'your' if dealer else 'the other'} side's"
    if dealer:
        return "You are the dealer, so the crib is yours"
    return f"You are {'pone' if players == 2 else 'not the dealer'}, so the crib is your opponent's"


def plays_table(plays: Plays) -> Table:
    rows = [(play.card, play.reason, play.count, play.points) for play in plays]
    return Table([("Card", "Why", "Count", "Points"), *rows], 2)


def ledger_table(ledger: Ledger) -> Table:
    rows: list[Sequence[object]] = []
    totals = dict.fromkeys(Seat, 0)
    for entry in ledger.entries:
        totals[entry.player] += entry.points
        who = (entry.phase.capitalize(), entry.player.capitalize())
        count = entry.play.count if entry.play else ""
        rows.append((*who, entry.cards, entry.reason, count, entry.points, *totals.values()))
    return Table(
        [("Stage", "Player", "Cards", "Why", "Count", "Points", "Pone", "Dealer"), *rows], 4
    )


def hands_table(numbers: Sequence[int], counts: Sequence[Explanation]) -> Table:
    rows = [
        (n, c.hand, c.starter, c.mode, *(getattr(c, part) for part in PARTS), c.total)
        for n, c in zip(numbers, counts, strict=True)
    ]
    return Table(
        [("Row", "Hand", "Starter", "Mode", *map(str.capitalize, PARTS), "Total"), *rows], 4
    )
