"""Tables, as text for a terminal and as HTML."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from cribedu.cards import Card, Cards, Rank
from cribedu.deal import Ledger
from cribedu.display.faces import chip, chips
from cribedu.display.html import aside, div, line, tag
from cribedu.explanation import Explanation
from cribedu.odds.chances import one_in, percent
from cribedu.odds.discarding import Discards
from cribedu.odds.distributions import Distribution
from cribedu.pegging import Plays
from cribedu.scoring import PARTS
from cribedu.seats import Seat


class Table(NamedTuple):
    """The first row is the header. The first `left` columns are set left, the rest right."""

    rows: Sequence[Sequence[object]]
    left: int = 0
    heading: str = ""
    note: str = ""
    wordy: bool = False
    """Whether its cells are sentences, which a terminal shows better one under another."""

    def text(self) -> str:
        if self.wordy:
            header, *body = self.rows
            items = (
                "\n    ".join([str(row[0]), *map("{}: {}".format, header[1:], row[1:])])
                for row in body
            )
            return "\n".join((self.heading, *items, self.note))
        cells = [[str(cell) for cell in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = (
            "  ".join(
                cell.ljust(width) if index < self.left else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(row, widths, strict=True))
            ).rstrip()
            for row in cells
        )
        return "\n".join(filter(None, (self.heading, *lines, self.note)))

    def html(self, heading_style: str = "") -> Markup:
        """Cards are drawn, and all else is text."""
        header, *body = (self._row("td" if n else "th", row) for n, row in enumerate(self.rows))
        look = "font-size:0.95em;border-collapse:collapse;margin:0.4em 0;table-layout:auto"
        table = tag("table", tag("thead", header) + tag("tbody", body), style=look)
        above = line(self.heading, heading_style) if self.heading else ""
        return above + div(table, "overflow-x:auto") + (aside(self.note) if self.note else "")

    def _row(self, name: str, values: Sequence[object]) -> Markup:
        sides = ["left"] * self.left + ["right"] * len(values)
        cells = (
            tag(name, _cell(value), style=f"text-align:{side};padding:0.2em 0.6em")
            for value, side in zip(values, sides, strict=False)
        )
        return tag("tr", cells)


def _cell(value: object) -> str:
    if isinstance(value, Card | Rank):
        return chip(value)
    return chips(value) if isinstance(value, Cards) else str(value)


def distribution_table(data: Distribution) -> Table:
    chances = {score: data.probability(score) for score in data.span}
    rows = [
        (score, f"{data[score]:,}", percent(p), one_in(p) if p or data.about.exhaustive else "–")
        for score, p in chances.items()
    ]
    first = data.about.axis
    return Table(
        [(first, "Weight" if data.about.weighted else "Count", "Percent", "Chance"), *rows],
        heading=data.heading,
    )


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
        f"{seat(choices[0].dealer, choices[0].players)}: {net}.",
        choices[0].assumptions,
    )


def seat(dealer: bool, players: int) -> str:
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
