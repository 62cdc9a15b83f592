"""The coach on the play. It is given a view, so it knows no more than the learner did."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from cribedu.cards import RANK_LABELS, Card, Rank
from cribedu.coach.remark import TRIFLE, Remark, points
from cribedu.game.lookahead import card_values, unseen
from cribedu.game.playouts import playout_values
from cribedu.game.view import View
from cribedu.notation.words import listed, plural
from cribedu.pegging import LIMIT, Laid, Play, count_of, lay
from cribedu.rules import GAME

_DECIDES_THE_GAME = 3
"""Of the look-ahead's values, in which a win is worth many points."""
_FAR_FROM_THE_END = 20


class _Opening(NamedTuple):
    """Some ranks that the opponent might lay next, and how many such cards are unseen."""

    ranks: list[int]
    cards: int

    def __str__(self) -> str:
        return listed((RANK_LABELS[rank] for rank in self.ranks), "or")


class _Option:
    """What one card would do at once, and what could follow it."""

    def __init__(self, view: View, card: Card) -> None:
        self.card, self._pile = card, (*view.pile, card)
        self.play = lay(self._pile, last=False)
        self._still_held = [other for other in view.cards if other != card]
        self._unseen = unseen(view) if len(view.laid[1]) < 4 else {}
        self.replies = {
            rank: play.points
            for rank, left in self._unseen.items()
            if left and (play := _play(self._pile, Rank(rank)))
        }

    def scoring(self, at_least: int = 1) -> _Opening:
        return self._opening(rank for rank, pegs in self.replies.items() if pegs >= at_least)

    @property
    def danger(self) -> int:
        return sum(self._unseen[rank] * pegs for rank, pegs in self.replies.items())

    @property
    def promise(self) -> int:
        return sum(self._weight(rank) * play.points for rank, play in self._comebacks.items())

    @property
    def comeback(self) -> str:
        """The likeliest way to score with the next card."""
        ways: dict[tuple[Card | Rank, int], list[int]] = {}
        for rank, play in self._comebacks.items():
            ways.setdefault((play.card, play.points), []).append(rank)
        card, pegs = max(ways, key=lambda way: way[1] * sum(map(self._weight, ways[way])))
        answers = self._opening(ways[card, pegs])
        return f"if the computer answers with any {answers}, {card} pegs {pegs}"

    @property
    def _comebacks(self) -> dict[int, Play]:
        best = {}
        for rank in self.replies:
            plays = [
                play
                for card in self._still_held
                if (play := _play((*self._pile, Rank(rank)), card))
            ]
            if scoring := [play for play in plays if play.points]:
                best[rank] = max(scoring, key=lambda play: play.points)
        return best

    @property
    def go_is_possible(self) -> bool:
        return len(self.replies) < sum(map(bool, self._unseen.values())) or not self._unseen

    @property
    def follow_up(self) -> Play | None:
        """The best card to go on with, if the opponent says go."""
        plays = [play for card in self._still_held if (play := _play(self._pile, card))]
        return max(plays, key=lambda play: play.points, default=None)

    def _weight(self, reply: int) -> int:
        """A reply that scores is a bait, and is laid far more readily than another."""
        return self._unseen[reply] * (4 if self.replies[reply] else 1)

    def _opening(self, ranks: Iterable[int]) -> _Opening:
        found = list(ranks)
        return _Opening(found, sum(self._unseen[rank] for rank in found))


def _play(pile: Laid, card: Card | Rank) -> Play | None:
    return lay((*pile, card), last=False) if count_of(pile) + card.value <= LIMIT else None


@lru_cache(maxsize=256)
def _opinions(view: View) -> tuple[dict[Card, float], dict[Card, float]]:
    """Two estimates with different blind spots. The coach finds fault only where both do."""
    return card_values(view), playout_values(view)


def _best(view: View) -> Card:
    return max(view.legal, key=lambda card: (sum(v[card] for v in _opinions(view)), card.rank))


def _cost(view: View, card: Card) -> float:
    return max(min(values[_best(view)] - values[card] for values in _opinions(view)), 0)


def hint(view: View) -> str:
    if len(view.legal) == 1:
        why = "It is the only card that fits." if view.cards[1:] else "It is your last card."
        return f"Lay {view.legal[0]}. {why}"
    best = _best(view)
    worse = [
        _Option(view, c) for c in view.legal if max(_cost(view, c), _risk(view, c)) > TRIFLE / 5
    ]
    if not worse:
        return f"Lay {best}, though there is little to choose between the cards that fit."
    tempting = max(worse, key=lambda option: (option.play.points, _cost(view, option.card)))
    return f"Lay {best}. {_reason(view, _Option(view, best), tempting, subject='It')}"


def review(view: View, card: Card) -> Remark:
    if len(view.legal) == 1:
        return Remark(0)
    best, laid, cost = _Option(view, _best(view)), _Option(view, card), _cost(view, card)
    if _decisive(view, best, laid, "It") and _risk(view, card) >= _DECIDES_THE_GAME:
        verdict = "put the game at risk"
    elif cost >= TRIFLE:
        verdict = f"cost about {points(cost)}"
    else:
        return Remark(cost)
    move = f"On a count of {count_of(view.pile)}, laying" if view.pile else "Leading"
    reason = _reason(view, best, laid, subject=f"The {best.card}")
    return Remark(cost, f"{move} {card} rather than {best.card} {verdict}. {reason}")


def _risk(view: View, card: Card) -> float:
    """What the card gives up only because someone is near 121."""
    if max(view.scores) < GAME - _FAR_FROM_THE_END:
        return 0
    best, to_win = _best(view), _opinions(view)[0]
    in_points = _with_the_board_cleared(replace(view, scores=(0, 0)))
    return (to_win[best] - to_win[card]) - max(in_points[best] - in_points[card], 0)


_with_the_board_cleared = lru_cache(maxsize=16)(card_values)


def _decisive(view: View, best: _Option, worse: _Option, subject: str) -> str:
    """How the choice could end the game with this card or the next, if it could."""
    i_need, they_need = (GAME - score for score in view.scores)
    if best.play.points >= i_need:
        return f"{subject} wins the game at once: {best.play.reason}."
    if worse.scoring(they_need).cards > best.scoring(they_need).cards:
        return f"After {worse.card}, any {worse.scoring(they_need)} takes the computer to {GAME}."
    return ""


def _reason(view: View, best: _Option, worse: _Option, subject: str) -> str:
    """The plainest thing that the one card has over the other. `subject` is what to call it."""
    if decisive := _decisive(view, best, worse, subject):
        return decisive
    if best.play.points > worse.play.points:
        how = "more" if worse.play.points else "at once"
        return f"{subject} pegs {how}: {best.play.reason}."
    if worse.play.points > best.play.points:
        granted = f"The {worse.card} pegs {worse.play.points} now, but that is not all."
        return f"{granted} {_what_follows(best, worse, f'The {best.card}')}"
    return _what_follows(best, worse, subject)


def _what_follows(best: _Option, worse: _Option, subject: str) -> str:
    safer, likelier = worse.danger - best.danger, best.promise - worse.promise
    if safer > 0 and safer >= likelier:
        return _safety(best, worse)
    if likelier > 0:
        return f"{subject} sets up a score: {best.comeback}."
    mine, other = best.follow_up, worse.follow_up
    if best.go_is_possible and mine and mine.points > (other.points if other else 0):
        return f"If the computer cannot follow {best.card}, your {mine.card} pegs: {mine.reason}."
    if best.go_is_possible and len(best.replies) < len(worse.replies):
        return f"{subject} makes {best.play.count}, so the computer is likelier to say go."
    return f"The {worse.card} is likely to be of more use later in the play."


def _safety(best: _Option, worse: _Option) -> str:
    open_to, most = worse.scoring(), max(worse.replies.values())
    amount = most if {worse.replies[rank] for rank in open_to.ranks} == {most} else f"up to {most}"
    danger = f"After {worse.card}, any {open_to} pegs {amount} for the computer."
    if best.scoring().cards >= open_to.cards:
        return f"{danger} After {best.card}, no card pegs more than {max(best.replies.values())}."
    return (
        f"{danger} That is {plural(open_to.cards, 'card')} that you have not seen, "
        f"against {best.scoring().cards or 'none'} after {best.card}."
    )
