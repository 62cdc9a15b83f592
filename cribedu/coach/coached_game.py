"""A learner's game as immutable state, which waits for them at every step."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Self

from cribedu.cards import Card, Cards
from cribedu.deal import Deal, Ledger, Phase
from cribedu.errors import CribbageError
from cribedu.game import player
from cribedu.game.state import GameState, cut_for_deal
from cribedu.game.view import View
from cribedu.notation import parse_cards, parse_exactly
from cribedu.notation.words import listed
from cribedu.pegging import LIMIT, count_of
from cribedu.progress.game_moves import (
    ChangeOptions,
    CutForDeal,
    GameMove,
    Lay,
    NextDeal,
    Options,
    Reply,
    SayGo,
    Show,
    Throw,
)
from cribedu.questions.counting import Counting
from cribedu.questions.hands import HandQuestion
from cribedu.questions.moves import Claim, Complete, GiveAnswer, TakeHint
from cribedu.scoring import Combination
from cribedu.seats import Seat, Side


class Stage(Enum):
    """What the game is waiting for."""

    CUT = auto()
    THROW = auto()
    LAY = auto()
    REPLY = auto()
    GO = auto()
    SHOW = auto()
    COUNT = auto()
    DEAL = auto()
    OVER = auto()


class Decision(NamedTuple):
    """Two cards thrown or one laid, and all that could be known at the time."""

    deal: int
    view: View
    cards: Cards


class PeggedCount(NamedTuple):
    """One of the learner's counts, once it is over."""

    attempt: Counting
    missed: int
    """The points that it lost. A count that wins the game loses none."""
    overlooked: tuple[Combination, ...]
    """What was not tapped. A typed total does not show this."""


@dataclass(frozen=True)
class CoachedGame:
    state: GameState
    options: Options = field(default_factory=Options)
    cut: tuple[Card, Card] | None = None
    """The latest cut for deal: the learner's card, then the computer's."""
    cuts: int = 0
    said_go: bool = False
    counting: Counting | None = None
    counts: tuple[PeggedCount, ...] = ()
    decisions: tuple[Decision, ...] = ()
    their_throws: tuple[Decision, ...] = ()

    @property
    def side(self) -> Side:
        """The learner's. The lower cut deals first."""
        cut_higher = self.cut is not None and self.cut[0].rank > self.cut[1].rank
        return Side.SECOND if cut_higher else Side.FIRST

    @property
    def seat(self) -> Seat:
        return self.state.seat(self.side)

    @property
    def view(self) -> View:
        return self.state.view(self.side)

    @cached_property
    def owes_go(self) -> bool:
        deal = self.state.deal
        waiting = deal is not None and not self.said_go and deal.passes(self.seat)
        return waiting and not self.deal.before_the_go.winner

    @property
    def deal(self) -> Deal:
        if self.state.deal is None:
            raise CribbageError("The cards have not been thrown yet.")
        return self.state.deal

    @cached_property
    def shown(self) -> GameState:
        """The game as the learner sees it. A go is not pegged until they have said it."""
        return replace(self.state, deal=self.deal.before_the_go) if self.owes_go else self.state

    @property
    def ledgers(self) -> tuple[Ledger, ...]:
        shown = self.shown
        return (*shown.ledgers, shown.deal.ledger) if shown.deal else shown.ledgers

    @property
    def scores(self) -> tuple[int, int]:
        return self.shown.scores[self.side], self.shown.scores[self.side.other]

    @cached_property
    def stage(self) -> Stage:
        if self.cut is None or self.cut[0].rank == self.cut[1].rank:
            return Stage.CUT
        if not (deal := self.state.deal):
            return Stage.THROW
        if self.owes_go:
            return Stage.GO
        if deal.phase is None:
            return Stage.OVER if deal.winner else Stage.DEAL
        if deal.legal:
            return Stage.LAY if deal.turn is self.seat else Stage.REPLY
        return Stage.COUNT if self.counting else Stage.SHOW

    def computers_cards(self) -> Cards:
        """Those that it would throw, or lay, now."""
        view = self.state.view(self.side.other)
        seed = self.state.seed + 1000 * sum(view.scores) + len(view.pile)
        computer = player(self.options.level, seed=seed)
        return parse_cards(computer.lay(view) if view.starter else computer.discard(view))

    def after(self, move: GameMove) -> Self:
        match move:
            case ChangeOptions():
                return self._with_options(move.applied_to(self.options))
            case CutForDeal() if self.stage is Stage.CUT:
                cut = cut_for_deal(self.state.seed, self.cuts)
                return replace(self, cut=cut, cuts=self.cuts + 1)
            case Throw(yours, theirs) if self.stage is Stage.THROW:
                return self._throw(yours, theirs)
            case Lay(card) if self.stage is Stage.LAY:
                return self._lay(card)
            case Reply(card) if self.stage is Stage.REPLY:
                return self._with(self.deal.lay(card))
            case SayGo() if self.stage is Stage.GO:
                return replace(self, said_go=True)
            case Show() if self.stage is Stage.SHOW:
                return self._show()
            case Claim() | Complete() | GiveAnswer() if self.counting:
                return self._count(self.counting, move)
            case TakeHint():
                return replace(self, counting=self.counting and self.counting.after(move))
            case NextDeal() if self.stage is Stage.DEAL:
                return replace(self, state=self.state.next_deal(self.deal))
        raise CribbageError("The game is not waiting for that move.")

    def _with_options(self, options: Options) -> Self:
        counting = None if options.count_for_me else self.counting
        return replace(
            self, options=options, counting=counting and counting.restyled(options.style)
        )

    def _with(self, deal: Deal) -> Self:
        return replace(self, state=replace(self.state, deal=deal), said_go=False, counting=None)

    def _throw(self, yours: Cards, theirs: Cards) -> Self:
        mine, other = self._thrown(self.side, yours), self._thrown(self.side.other, theirs)
        state = self.state.throw({self.side: mine.cards, self.side.other: other.cards})
        if state.deal and state.deal.phase is Phase.HEELS:
            state = replace(state, deal=state.deal.take_points())
        decisions, their_throws = (*self.decisions, mine), (*self.their_throws, other)
        return replace(self, state=state, decisions=decisions, their_throws=their_throws)

    def _thrown(self, side: Side, cards: Cards) -> Decision:
        view, toss = self.state.view(side), parse_exactly(cards, 2, "A throw")
        if not set(toss) <= set(view.cards):
            raise CribbageError(f"Throw two of {listed(view.cards)}.")
        return Decision(len(self.state.ledgers), view, Cards(sorted(toss)))

    def _lay(self, card: Card) -> Self:
        view = self.view
        if card in view.cards and card not in view.legal:
            raise CribbageError(
                f"{card} would make {count_of(view.pile) + card.value}, and the count may not "
                f"pass {LIMIT}. Lay {listed(view.legal, 'or')}."
            )
        decision = Decision(len(self.state.ledgers), view, Cards([card]))
        return replace(self._with(self.deal.lay(card)), decisions=(*self.decisions, decision))

    def _show(self) -> Self:
        counted = self.deal.take_points()
        count = counted.entries[-1].explanation
        if count and self.deal.turn is self.seat and not self.options.count_for_me:
            return replace(self, counting=Counting(HandQuestion(count), self.options.style))
        return self._with(counted)

    def _count(self, counting: Counting, move: Claim | Complete | GiveAnswer) -> Self:
        """As at a real table, too many points are refused, and too few are pegged."""
        attempt, total = counting.after(move), counting.count.total
        match move:
            case Complete():
                points = sum(combination.points for combination in attempt.claimed)
                return self._peg(attempt, points, overlooked=tuple(attempt.unclaimed))
            case GiveAnswer(typed) if (points := attempt.question.read(typed)) <= total:
                return self._peg(attempt, points, overlooked=())
        return replace(self, counting=attempt)

    def _peg(self, attempt: Counting, points: int, overlooked: tuple[Combination, ...]) -> Self:
        pegged = self._with(self.deal.claim(points, muggins=self.options.muggins))
        missed = 0 if pegged.deal.winner is self.seat else attempt.count.total - points
        return replace(pegged, counts=(*self.counts, PeggedCount(attempt, missed, overlooked)))
