"""A learner's game against the computer, as immutable state that waits for them at every step.

The computer's miscounts come first, then `CoachedGame`, and last how the progress log keeps a game.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from random import Random
from typing import NamedTuple, Self

from cribedu.cards import Card, Cards, codes, parse_cards, parse_exactly
from cribedu.deal import Deal, Ledger, Phase, Rules, Seat, Side
from cribedu.display.words import listed
from cribedu.explanation import Explanation
from cribedu.game.players import player
from cribedu.game.playing import GameState, cut_for_deal
from cribedu.game.view import View
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import (
    Agree,
    Announce,
    ChangeOptions,
    CutForDeal,
    GameEntry,
    GameMove,
    Lay,
    MiscountEntry,
    NextDeal,
    Options,
    Reply,
    SayGo,
    Start,
    ThrowToCrib,
    TurnUp,
)
from cribedu.kit.questions.attempts import (
    Attempt,
    Claim,
    Complete,
    Counting,
    GiveAnswer,
    Style,
    TakeHint,
)
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.mistakes import Mistake, mistaken_total
from cribedu.kit.questions.question import Feedback
from cribedu.kit.questions.task_codes import read_task
from cribedu.notation import CribbageError
from cribedu.pegging import LIMIT, count_of
from cribedu.scoring import Combination

# A computer that sometimes miscounts as people do, and the learner's check on it.

_SHARE_MISCOUNTED = 1 / 3
# To say nineteen is a joke, and nobody pegs it.
_COMPUTERS_MISTAKES = [mistake for mistake in Mistake if mistake is not Mistake.NINETEEN_FOR_ZERO]


def announcement(count: Explanation, rng: Random) -> Announce:
    """Choose the total that the computer gives for its cards, which is sometimes a miscount."""
    tempting = list(filter(HandQuestion(count).catches, _COMPUTERS_MISTAKES))
    if tempting and rng.random() < _SHARE_MISCOUNTED:
        mistake = rng.choice(tempting)
        return Announce(mistaken_total(mistake, count), mistake)
    return Announce(count.total, None)


@dataclass(frozen=True)
class Check:
    """The learner's check on a total that the computer has announced."""

    count: Explanation
    announced: Announce
    feedback: Feedback | None = None
    """The feedback on the learner's latest challenge, if that was wrong too."""
    caught: bool = False
    typed: str = ""
    """The total that the feedback is about, as the learner typed it."""

    @property
    def error(self) -> int:
        """The points claimed, less the true total."""
        return self.announced.total - self.count.total

    @property
    def pegged(self) -> int:
        """The points that the computer pegs: its claim, but no more than the truth if caught."""
        return min(self.announced.total, self.count.total) if self.caught else self.announced.total

    def challenged(self, typed: str) -> Self:
        """Take the learner's own total. The true total, or the computer's, ends the check."""
        question = HandQuestion(self.count)
        total = question.read(typed)
        if total in (self.announced.total, self.count.total):
            return replace(self, feedback=None, caught=total != self.announced.total)
        return replace(self, feedback=question.mark(total), typed=typed)


# The game.


class Stage(Enum):
    """What the game is waiting for."""

    CUT = auto()
    THROW = auto()
    LAY = auto()
    CALL = auto()
    REPLY = auto()
    GO = auto()
    SHOW = auto()
    COUNT = auto()
    CHECK = auto()
    DEAL = auto()
    OVER = auto()


class Decision(NamedTuple):
    """Two cards thrown or one laid, with all that the player could know at the time."""

    deal: int
    view: View
    cards: Cards


class PeggedCount(NamedTuple):
    """One of the learner's counts, once it is over."""

    attempt: Counting
    missed: int
    """The points that the count lost. A count that wins the game loses none."""
    overlooked: tuple[Combination, ...]
    """The combinations that were not tapped. A typed total does not show them."""


class PeggedCall(NamedTuple):
    """One of the learner's calls in the play, once it is over."""

    attempt: Attempt
    called: int
    missed: int
    """The points that the call lost. A call that wins the game loses none."""


@dataclass(frozen=True)
class CoachedGame:
    """A game, with whatever the learner is in the middle of, and their record for the review."""

    state: GameState
    options: Options = field(default_factory=Options)
    cut: tuple[Card, Card] | None = None
    """The latest cut for deal: the learner's card, then the computer's."""
    cuts: int = 0
    said_go: bool = False
    counting: Counting | None = None
    set_aside: Counting | None = None
    """A count that was handed over to the computer, in case it is taken back."""
    calling: Attempt | None = None
    checking: Check | None = None
    counts: tuple[PeggedCount, ...] = ()
    calls: tuple[PeggedCall, ...] = ()
    checks: tuple[Check, ...] = ()
    decisions: tuple[Decision, ...] = ()
    their_throws: tuple[Decision, ...] = ()

    @classmethod
    def begin(cls, seed: int, options: Options) -> Self:
        return cls(GameState(seed, rules=Rules(options.target)), options)

    @property
    def side(self) -> Side:
        """The learner's side. The player with the lower cut deals first."""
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
        """Whether the learner has no card that fits, and has yet to say go."""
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
        """The game as the learner sees it. Nothing is pegged until they have said it."""
        if self.calling:
            early = self.deal.before_the_go
            uncalled = early.entries[-1].points
            return replace(self.state, deal=early.missing(uncalled, muggins=False))
        return replace(self.state, deal=self.deal.before_the_go) if self.owes_go else self.state

    @property
    def ledgers(self) -> tuple[Ledger, ...]:
        """The points of each deal so far, as the learner sees them."""
        shown = self.shown
        return (*shown.ledgers, shown.deal.ledger) if shown.deal else shown.ledgers

    @property
    def scores(self) -> tuple[int, int]:
        """The learner's score and then the computer's, as the learner sees them."""
        return self.shown.scores[self.side], self.shown.scores[self.side.other]

    @cached_property
    def stage(self) -> Stage:
        if self.cut is None or self.cut[0].rank == self.cut[1].rank:
            return Stage.CUT
        if not (deal := self.state.deal):
            return Stage.THROW
        if self.calling:
            return Stage.CALL
        if self.owes_go:
            return Stage.GO
        if deal.phase is None:
            return Stage.OVER if deal.winner else Stage.DEAL
        if deal.legal:
            return Stage.LAY if deal.turn is self.seat else Stage.REPLY
        if self.counting:
            return Stage.COUNT
        return Stage.CHECK if self.checking else Stage.SHOW

    def computers_cards(self) -> Cards:
        """Choose the cards that the computer would throw now, or the card that it would lay."""
        view = self.state.view(self.side.other)
        seed = self.state.seed + 1000 * sum(view.scores) + len(view.pile)
        computer = player(self.options.level, seed=seed)
        return parse_cards(computer.lay(view) if view.starter else computer.discard(view))

    def next_show(self) -> TurnUp | Announce:
        """Return the move that turns up the next hand or crib."""
        if self.deal.turn is self.seat or not self.options.miscounts:
            return TurnUp()
        count = self._next_count()
        return announcement(count, Random(f"{self.state.seed}/{codes(count.hand)}"))

    def _next_count(self) -> Explanation:
        count = self.deal.take_points().entries[-1].explanation
        assert count
        return count

    def after(self, move: GameMove) -> Self:
        """Make a move, or raise CribbageError if the game is not waiting for it."""
        match move:
            case ChangeOptions() if move.applied_to(self.options).target != self.options.target:
                if self.stage is Stage.CUT:
                    return self.begin(self.state.seed, move.applied_to(self.options))
            case ChangeOptions():
                return self._with_options(move.applied_to(self.options))
            case CutForDeal() if self.stage is Stage.CUT:
                cut = cut_for_deal(self.state.seed, self.cuts)
                return replace(self, cut=cut, cuts=self.cuts + 1)
            case ThrowToCrib(yours, theirs) if self.stage is Stage.THROW:
                return self._throw(yours, theirs)
            case Lay(card) if self.stage is Stage.LAY:
                return self._lay(card)
            case Reply(card) if self.stage is Stage.REPLY:
                return self._moved_on_to(self.deal.lay(card))
            case SayGo() if self.stage is Stage.GO:
                return replace(self, said_go=True)
            # In older logs, a count that was handed over and taken back is shown a second time.
            case TurnUp() if self.stage in (Stage.SHOW, Stage.COUNT):
                return self._show()
            case Announce() if self.stage is Stage.SHOW and self.deal.turn is not self.seat:
                return replace(self, checking=Check(self._next_count(), move))
            case Agree() if self.checking:
                return self._check(replace(self.checking, feedback=None))
            case GiveAnswer(typed) if self.checking:
                return self._check(self.checking.challenged(typed))
            case GiveAnswer() if self.calling:
                return self._call(self.calling, move)
            case Claim() | Complete() | GiveAnswer() if self.counting:
                return self._count(self.counting, move)
            case TakeHint() if self.calling:
                return replace(self, calling=self.calling.after(move))
            case TakeHint():
                return replace(self, counting=self.counting and self.counting.after(move))
            case NextDeal() if self.stage is Stage.DEAL:
                return replace(self, state=self.state.next_deal(self.deal))
        raise CribbageError("The game is not waiting for that move.")

    def _with_options(self, options: Options) -> Self:
        """Change the options, and hand a count over to the computer or take it back."""
        begun = self.counting or self.set_aside
        begun = begun and begun.restyled(options.style)
        if options.count_for_me:
            return replace(self, options=options, counting=None, set_aside=begun)
        return replace(self, options=options, counting=begun, set_aside=None)

    def _moved_on_to(self, deal: Deal) -> Self:
        """Go on to a later state of the deal, with no count, call or check left open."""
        settled = replace(self, counting=None, set_aside=None, calling=None, checking=None)
        return replace(settled, state=replace(self.state, deal=deal), said_go=False)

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
        laid = replace(
            self._moved_on_to(self.deal.lay(card)), decisions=(*self.decisions, decision)
        )
        if not (self.options.calling and view.pile):  # A lead has nothing to call.
            return laid
        task = read_task(f"lay {codes((*view.pile, card))}")
        return replace(laid, calling=Attempt(task, Style.TOTAL))

    def _call(self, calling: Attempt, move: GiveAnswer) -> Self:
        """Judge a call as a count is judged: too many points are refused, too few are pegged."""
        attempt = calling.after(move)
        called, right = attempt.question.read(move.typed), attempt.question.right
        if called not in range(int(right) + 1):
            return replace(self, calling=attempt)
        short_by = int(right - called)
        pegged = self._moved_on_to(self.deal.missing(short_by, muggins=self.options.muggins))
        missed = 0 if pegged.deal.winner is self.seat else short_by
        return replace(pegged, calls=(*self.calls, PeggedCall(attempt, int(called), missed)))

    def _show(self) -> Self:
        if self.deal.turn is self.seat and not self.options.count_for_me:
            question = HandQuestion(self._next_count())
            return replace(self, counting=Counting(question, self.options.style))
        return self._moved_on_to(self.deal.take_points())

    def _check(self, check: Check) -> Self:
        """Peg the computer's count, unless the learner's challenge was wrong too."""
        if check.feedback is not None:
            return replace(self, checking=check)
        pegged = self.deal.claim(check.pegged, muggins=self.options.muggins and check.caught)
        return replace(self._moved_on_to(pegged), checks=(*self.checks, check))

    def _count(self, counting: Counting, move: Claim | Complete | GiveAnswer) -> Self:
        """Judge a count as at a real table: too many points are refused, too few are pegged."""
        attempt, total = counting.after(move), counting.count.total
        match move:
            case Complete():
                points = sum(combination.points for combination in attempt.claimed)
                return self._peg(attempt, points, overlooked=tuple(attempt.unclaimed))
            case GiveAnswer(typed) if (points := attempt.question.read(typed)) <= total:
                return self._peg(attempt, points, overlooked=())
        return replace(self, counting=attempt)

    def _peg(self, attempt: Counting, points: int, overlooked: tuple[Combination, ...]) -> Self:
        pegged = self._moved_on_to(self.deal.claim(points, muggins=self.options.muggins))
        missed = 0 if pegged.deal.winner is self.seat else attempt.count.total - points
        return replace(pegged, counts=(*self.counts, PeggedCount(attempt, missed, overlooked)))


# A game in the progress log. Each move names the one before, so two tabs cannot mix theirs.


class ResumedGame(NamedTuple):
    """A game as the log has it."""

    game: CoachedGame
    last: str
    """The id of the last move that could be made."""
    whole: bool
    """Whether every move in the log could be made."""
    hinted: bool
    """Whether the last move asked for a hint."""


def name_for(options: Options, seed: int | None) -> str:
    """Name a game by its widget's arguments, so that the same widget resumes it."""
    return f"{options.level}/{'on' if options.muggins else 'off'}/{seed}"


def opening(name: str, game: CoachedGame) -> GameEntry:
    """Make the entry with which a game starts in the log."""
    return GameEntry(name, "", Start(game.state.seed, game.options))


def miscounts(before: CoachedGame, after: CoachedGame) -> Iterator[MiscountEntry]:
    """Make entries for the drills to retest, if a wrong count or call has just been pegged."""
    counts, calls = after.counts[len(before.counts) :], after.calls[len(before.calls) :]
    for attempt in (*(count.attempt for count in counts), *(call.attempt for call in calls)):
        if attempt.mistakes:
            yield MiscountEntry(attempt.question.columns, attempt.mistakes)


def resume(name: str, begin: Callable[[int, Options], CoachedGame]) -> ResumedGame | None:
    """Bring back the game last played under this name, as far as its moves can be followed."""
    chain = _latest_game(log.latest_first(GameEntry, name))
    start = chain[0].move if chain else None
    if not isinstance(start, Start):
        return None
    game, last = begin(start.seed, start.options), chain[0]
    with suppress(CribbageError):
        for entry in chain[1:]:
            if entry.move is None:
                break
            game, last = game.after(entry.move), entry
    return ResumedGame(game, last.id, whole=last is chain[-1], hinted=last.move == TakeHint())


def _latest_game(latest_first: Iterable[GameEntry]) -> list[GameEntry]:
    """Follow the chain of moves back from the latest entry, and give it oldest first."""
    moves: list[GameEntry] = []
    for entry in latest_first:
        if not moves or entry.id == moves[-1].after:
            moves.append(entry)
            if not entry.after:
                break
    return moves[::-1]
