"""Back and Next through a hand, or through a whole deal."""

from dataclasses import dataclass, replace
from typing import Self, TypeVar

from cribedu._deal import Entry, Ledger, score_deal
from cribedu.cards import Card
from cribedu.display import _cards, _counts
from cribedu.display._board import GAME, board
from cribedu.display._html import line, row
from cribedu.errors import CribbageError, _whole_number
from cribedu.explanation import Explanation, explain
from cribedu.notation import CardsLike
from cribedu.scoring import fifteens, pairs, runs
from cribedu.widgets import _controls as ui
from cribedu.widgets._panel import Event, Mirror, Panel, unknown

_NAMES = {"pone": "Pone", "dealer": "The dealer"}


@dataclass(frozen=True)
class _Position:
    step: int
    last_step: int

    def at(self, step: int) -> Self:
        if not 0 <= _whole_number("step", step) <= self.last_step:
            raise CribbageError(f"step runs from 0 to {self.last_step}, so it cannot be {step}.")
        return replace(self, step=step)


Position = TypeVar("Position", bound=_Position)


class _Stepper(Panel[Position]):
    step = Mirror(_Position.at)
    last_step = Mirror()

    def _apply(self, state: Position, event: Event) -> Position:
        match event.action:
            case "back":
                return state.at(max(state.step - 1, 0))
            case "next":
                return state.at(min(state.step + 1, state.last_step))
        raise unknown(event)

    def _draw(self, state: Position) -> str:
        controls = ui.back_and_next(state.step, state.last_step)
        return ui.box("page", controls, ui.alert(), self._scene(state))

    def _scene(self, state: Position) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class _HandPosition(_Position):
    count: Explanation


class HandStepper(_Stepper[_HandPosition]):
    """Lay out a hand card by card, then count it combination by combination.

    `step` can be read, set and observed. It runs from 0 to `last_step`.
    """

    def __init__(
        self, hand: CardsLike, starter: CardsLike | None = None, *, crib: bool = False
    ) -> None:
        count = explain(hand, starter, crib=crib)
        super().__init__(_HandPosition(0, 5 + len(count.combinations) + 1, count))

    def _scene(self, state: _HandPosition) -> str:
        count, finished = state.count, state.step == state.last_step
        cards = (*count.hand, count.starter)[: state.step]
        steps = count._steps[: max(state.step - 5, 0)]
        lit = () if finished else steps[-1].combination.cards if steps else cards[-1:]
        *held, starter = _cards.in_slots((ui.still_card(card, card in lit) for card in cards), 5)
        if finished:
            caption = _counts.total(count) + _counts.remarks(count)
        elif steps:
            found, why, so_far = steps[-1]
            caption = _counts.headline(f"So far: {so_far}") + line(
                f"{found.kind.capitalize()}: {found.cards} ({why}), for {found.points}."
            )
        else:
            caption = line(_building(cards), "font-size:1.15em")
        table = ui.box("table", _cards.spread(held, starter, count.crib), ui.status(caption))
        return ui.box("columns", table, ui.steps(count, steps))

    def _picture(self, state: _HandPosition) -> str:
        return _counts.explanation(state.count)


def _building(cards: tuple[Card, ...]) -> str:
    if not cards:
        return "Press Next to lay the first card."
    if len(cards) == 5:
        return f"Turn up {cards[-1]} as the starter. Now count, one combination at a time."
    points = sum(found.points for rule in (fifteens, pairs, runs) for found in rule(cards))
    return f"Take {cards[-1]}. Fifteens, pairs and runs come to {points} so far."


@dataclass(frozen=True)
class _DealPosition(_Position):
    ledger: Ledger
    start: tuple[int, int]

    @property
    def scores(self) -> tuple[int, int]:
        so_far = self.ledger._until(self.step)
        return self.start[0] + so_far.pone, self.start[1] + so_far.dealer


class DealStepper(_Stepper[_DealPosition]):
    """Step through one deal on a board. It stops as soon as a player reaches 121.

    The cards are as for `score_deal`. `start` is pone's score and the dealer's before the deal.
    `step` can be read, set and observed, and `scores` read and observed.
    """

    scores = Mirror()

    def __init__(
        self,
        *,
        pone: CardsLike,
        dealer: CardsLike,
        crib: CardsLike,
        starter: CardsLike,
        start: tuple[int, int] = (0, 0),
    ) -> None:
        ledger = score_deal(pone=pone, dealer=dealer, crib=crib, starter=starter)
        pair = isinstance(start, tuple | list) and len(start) == 2
        if not pair or not all(0 <= _whole_number("A score", score) < GAME for score in start):
            raise CribbageError(
                f"start is two scores from 0 to 120, like (95, 102), not {start!r}."
            )
        whole = _DealPosition(0, len(ledger.entries), ledger, (start[0], start[1]))
        wins = (n for n in range(whole.last_step) if max(whole.at(n).scores) >= GAME)
        super().__init__(replace(whole, last_step=next(wins, whole.last_step)))

    def _scene(self, state: _DealPosition) -> str:
        return _board(state) + ui.status(_news(state)) + _table(state)

    def _picture(self, state: _DealPosition) -> str:
        return _board(state) + _table(state)


def _board(state: _DealPosition) -> str:
    history = [state.at(step).scores for step in range(state.step + 1)]
    pegs = {}
    for player, scores in zip(_NAMES, zip(*history, strict=True), strict=True):
        pegs[player] = (max((s for s in scores if s < scores[-1]), default=scores[-1]), scores[-1])
    pone, dealer = (min(score, GAME) for score in state.scores)
    return board(pegs) + _counts.headline(f"Pone (P) {pone} · Dealer (D) {dealer}")


def _news(state: _DealPosition) -> str:
    if not state.step:
        return line("The crib is made and the starter is cut. Press Next.")
    entry = state.ledger.entries[state.step - 1]
    who = _NAMES[entry.player]
    if entry.play:
        again = state.step > 1 and state.ledger.entries[state.step - 2].player == entry.player
        carries_on = again and len(_this_count(state.ledger.entries[: state.step])) > 1
        news = "The play. " + ("The other player cannot go. " if carries_on else "")
        news += f"{who} lays {entry.cards}, making {entry.play.count}: {entry.reason}."
    elif entry.explanation:
        news = f"The show. {who} counts the {entry.phase} for {entry.points}."
    else:
        news = f"The cut. The starter is a jack, so the dealer takes {entry.reason}."
    won = max(state.scores) >= GAME
    ending = f"{who} reaches {GAME} and wins at once. Nothing more is counted."
    return line(news, "font-size:1.15em") + (_counts.verdict(True, ending) if won else "")


def _table(state: _DealPosition) -> str:
    done, to_come = state.ledger.entries[: state.step], state.ledger.entries[state.step :]
    if done and done[-1].explanation:
        return _counts.explanation(done[-1].explanation)
    groups = [_cards.labelled("Starter", [_cards.face(state.ledger.starter)])]
    if laid := _this_count(done):
        groups.append(_cards.labelled("Laid in this count", map(_cards.face, laid)))
    holdings = [
        _cards.labelled(f"{name} holds", map(_cards.chips, held))
        for player, name in _NAMES.items()
        if (held := [e.cards for e in to_come if e.play and e.player == player])
    ]
    return row(holdings, "1.1em", "margin:0.4em 0") + row(groups, "1.1em")


def _this_count(entries: tuple[Entry, ...]) -> list[Card]:
    laid: list[Card] = []
    for entry in entries:
        if entry.play:
            restarted = entry.play.count == entry.cards[0].value
            laid = [*entry.cards] if restarted else [*laid, *entry.cards]
    return laid
