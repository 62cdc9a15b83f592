"""A learner's game as immutable state, which waits for them at every step."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from cribedu.cards import Card, Cards, codes
from cribedu.deal import Deal, Ledger, Phase
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation
from cribedu.game import Level, player
from cribedu.game.state import GameState, cut_for_deal
from cribedu.game.view import View
from cribedu.notation import parse_card, parse_cards, parse_exactly
from cribedu.notation.numbers import read_points
from cribedu.notation.words import listed, read_choice
from cribedu.pegging import LIMIT, count_of
from cribedu.practice.drill import moves as drill
from cribedu.practice.drill.progress import Dealt, Progress
from cribedu.practice.drill.state import DrillState
from cribedu.scoring import Combination
from cribedu.seats import Seat, Side

Answer = Mapping[str, str]
OPTIONS = {
    "level": tuple(Level),
    "style": ("tap", "total"),
    "muggins": ("off", "on"),
    "counter": ("you", "computer"),
}
_COUNTING_MOVES = ("claim", "complete", "total")


class Choice(NamedTuple):
    """Two cards thrown or one laid, and all that could be known at the time."""

    deal: int
    view: View
    cards: Cards


class Count(NamedTuple):
    """One of the learner's counts, once it is pegged."""

    attempt: DrillState
    missed: int
    """The points that it lost. A count that wins the game loses none."""
    overlooked: tuple[Combination, ...]
    """What was not tapped. A typed total does not show this."""


@dataclass(frozen=True)
class Sitting:
    game: GameState
    level: str = "casual"
    style: str = "tap"
    muggins: str = "off"
    counter: str = "you"
    cut: tuple[Card, Card] | None = None
    """The latest cut for deal: the learner's card, then the computer's."""
    cuts: int = 0
    said_go: bool = False
    counting: DrillState | None = None
    counts: tuple[Count, ...] = ()
    choices: tuple[Choice, ...] = ()
    their_throws: tuple[Choice, ...] = ()

    @property
    def side(self) -> Side:
        """The learner's. The lower cut deals first."""
        cut_higher = self.cut is not None and self.cut[0].rank > self.cut[1].rank
        return Side.SECOND if cut_higher else Side.FIRST

    @property
    def options(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in OPTIONS}

    @property
    def seat(self) -> Seat:
        return self.game.seat(self.side)

    @property
    def view(self) -> View:
        return self.game.view(self.side)

    @cached_property
    def owes_go(self) -> bool:
        deal = self.game.deal
        waiting = deal is not None and not self.said_go and deal.passes(self.seat)
        return waiting and not self.deal.before_the_go.winner

    @property
    def deal(self) -> Deal:
        if self.game.deal is None:
            raise CribbageError("The cards have not been thrown yet.")
        return self.game.deal

    @cached_property
    def shown(self) -> GameState:
        """The game as the learner sees it. A go is not pegged until they have said it."""
        return replace(self.game, deal=self.deal.before_the_go) if self.owes_go else self.game

    @property
    def ledgers(self) -> tuple[Ledger, ...]:
        game = self.shown
        return (*game.ledgers, game.deal.ledger) if game.deal else game.ledgers

    @property
    def scores(self) -> tuple[int, int]:
        return self.shown.scores[self.side], self.shown.scores[self.side.other]

    @cached_property
    def stage(self) -> str:
        """What the game is waiting for."""
        if self.cut is None or self.cut[0].rank == self.cut[1].rank:
            return "cut"
        if not (deal := self.game.deal):
            return "throw"
        if self.owes_go:
            return "go"
        if deal.phase is None:
            return "over" if deal.winner else "deal"
        if deal.legal:
            return "lay" if deal.turn == self.seat else "reply"
        return "count" if self.counting else "show"

    @property
    def next_count(self) -> Explanation:
        count = self.deal.take_points().entries[-1].explanation
        assert count, "Heels are taken with the throw."
        return count

    def computers_move(self) -> str:
        """The cards that it throws or lays now. They are logged, so no replay depends on them."""
        view = self.game.view(self.side.other)
        computer = player(
            self.level, seed=self.game.seed + 1000 * sum(view.scores) + len(view.pile)
        )
        return codes(parse_cards(computer.lay(view) if view.starter else computer.discard(view)))

    def allows(self, move: str) -> bool:
        """Most stages have one move, of the same name."""
        moves = {"count": _COUNTING_MOVES, "over": ()}.get(self.stage, (self.stage,))
        return move == "option" or move in moves

    def after(self, move: str, answer: Answer) -> Self:
        if not self.allows(move):
            raise CribbageError(f"The game is not waiting for the move {move!r}.")
        match move:
            case "option":
                return self._with_options(answer)
            case "cut":
                return replace(
                    self, cut=cut_for_deal(self.game.seed, self.cuts), cuts=self.cuts + 1
                )
            case "throw":
                return self._throw(answer["yours"], answer["theirs"])
            case "lay":
                return self._lay(parse_card(answer["card"]))
            case "reply":
                return self._with(self.deal.lay(parse_card(answer["card"])))
            case "go":
                return replace(self, said_go=True)
            case "show":
                return self._show()
            case "deal":
                return replace(self, game=self.game.next_deal(self.deal))
        return self._count(move, answer)

    def _with_options(self, answer: Answer) -> Self:
        chosen: dict[str, Any] = {n: read_choice(n, v, OPTIONS[n]) for n, v in answer.items()}
        changed = replace(self, **chosen)
        counting = self.counting if changed.counter == "you" else None
        return replace(changed, counting=counting and counting.restyle(changed.style))

    def _with(self, deal: Deal) -> Self:
        return replace(self, game=replace(self.game, deal=deal), said_go=False, counting=None)

    def _throw(self, yours: str, theirs: str) -> Self:
        mine, other = self._choice(self.side, yours), self._choice(self.side.other, theirs)
        game = self.game.throw({self.side: mine.cards, self.side.other: other.cards})
        if game.deal and game.deal.phase is Phase.HEELS:
            game = replace(game, deal=game.deal.take_points())
        choices, their_throws = (*self.choices, mine), (*self.their_throws, other)
        return replace(self, game=game, choices=choices, their_throws=their_throws)

    def _choice(self, side: Side, cards: str) -> Choice:
        view, toss = self.game.view(side), parse_exactly(cards, 2, "A throw")
        if not set(toss) <= set(view.cards):
            raise CribbageError(f"Throw two of {listed(view.cards)}.")
        return Choice(len(self.game.ledgers), view, Cards(sorted(toss)))

    def _lay(self, card: Card) -> Self:
        view = self.view
        if card in view.cards and card not in view.legal:
            raise CribbageError(
                f"{card} would make {count_of(view.pile) + card.value}, and the count may not "
                f"pass {LIMIT}. Lay {listed(view.legal, 'or')}."
            )
        choice = Choice(len(self.game.ledgers), view, Cards([card]))
        return replace(self._with(self.deal.lay(card)), choices=(*self.choices, choice))

    def _show(self) -> Self:
        if self.deal.turn != self.seat or self.counter != "you":
            return self._with(self.deal.take_points())
        dealt = Dealt(self.next_count, "mixed", retest=False)
        return replace(self, counting=DrillState("mixed", self.style, Progress(0), dealt))

    def _count(self, move: str, answer: Answer) -> Self:
        """As at a real table, too many points are refused, and too few are pegged."""
        assert self.counting
        attempt = drill.play(self.counting, move, answer)
        found = sum(combination.points for combination in attempt.claimed)
        points = read_points(answer["total"]) if move == "total" else found
        if move == "claim" or points > attempt.count.total:
            return replace(self, counting=attempt)
        pegged = self._with(self.deal.claim(points, muggins=self.muggins == "on"))
        missed = 0 if pegged.deal.winner == self.seat else attempt.count.total - points
        overlooked = tuple(attempt.unclaimed) if move == "complete" else ()
        return replace(pegged, counts=(*self.counts, Count(attempt, missed, overlooked)))
