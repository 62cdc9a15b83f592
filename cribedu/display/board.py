"""A cribbage board, with a lane for each player."""

from collections.abc import Mapping
from typing import TypeAlias

from markupsafe import Markup

from cribedu.display.html import div, joined, row, span, tag
from cribedu.rules import Rules

Pegs: TypeAlias = Mapping[str, tuple[int, int]]
"""For each of two players by name: their back peg, at their last score, and their front peg."""

_COLOURS = ("#005a8f", "#a33b00")
# A hole is as wide as a peg and never shrinks. A narrow board has shorter streets instead.
_HOLE = "display:inline-block;box-sizing:border-box;width:1.25em;height:1.25em;line-height:1.25em"


def board(pegs: Pegs, rules: Rules) -> Markup:
    last = rules.target
    pegs = {who: (back, rules.on_the_board(front)) for who, (back, front) in pegs.items()}
    fives = (_block(n, 5, str(n + 4), pegs) for n in range(1, last, 5))
    finish = div(_block(last, 1, str(last), pegs), "align-self:flex-end;border-left:1px solid")
    streets = row(fives, "0.5em 0", "max-width:57em")
    return div(
        _block(0, 1, "Start", pegs) + streets + finish,
        "display:inline-flex;background-color:#ecd3a3;color:#4a3417;border:2px solid #8a6a3a;"
        "border-radius:0.7em;padding:0.6em 0;margin:0.5em 0;text-align:center;font-size:0.75em",
    )


def _block(first: int, holes: int, label: str, pegs: Pegs) -> Markup:
    lanes = (
        div(joined(_hole(first + n, who, ink, pegs) for n in range(holes)), "white-space:nowrap")
        for who, ink in zip(pegs, _COLOURS, strict=True)
    )
    side = "right" if holes > 1 else "center"
    return div(div(label, f"line-height:1;text-align:{side}") + joined(lanes), "margin:0 0.4em")


def _hole(hole: int, player: str, ink: str, pegs: Pegs) -> Markup:
    (back, front), peg = pegs[player], f"{_HOLE};vertical-align:top;border-radius:50%"
    if hole == front:
        look = f"{peg};font-weight:bold;color:#fff;background-color:{ink}"
        title = f"{player}: hole {hole}"
        return tag("span", player[0].upper(), title=title, data_moves=player, style=look)
    if hole == back:
        return span("", f"{peg};border:0.27em solid {ink}")
    return span("•", f"{_HOLE};vertical-align:top")
