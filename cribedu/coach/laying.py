"""The coach on the play. It is given a view, so it knows no more than the learner did."""

from cribedu.cards import Card, Cards
from cribedu.coach._outlook import Outlook, Replies
from cribedu.coach.remark import Remark, cost, near_the_end, points, remark, weight
from cribedu.game.analysis import Choice, ranked_cards
from cribedu.game.card_worth import losing_cards
from cribedu.game.hidden import unseen_cards
from cribedu.game.view import View
from cribedu.notation.words import plural
from cribedu.odds.chances import roughly
from cribedu.pegging import count_of

_NOTICEABLE = 0.2
"""Of the cost that would be worth a word in a review."""
_HOPELESS = 0.01
_SLIM = "The game is all but lost, so play for a slim chance. "


def hint(view: View) -> str:
    return f"Lay {_best(view)}. {why_best(view)}"


def why_best(view: View) -> str:
    if len(view.legal) == 1:
        return "It is the only card that fits." if view.cards[1:] else "It is your last card."
    best, greedy = _best(view), _most_points(view)
    if wins_at_once(view, best):
        return reason(view, best)
    if passed := _passed_up(view, best):
        slim = _SLIM if ranked_cards(view)[0].win < _HOPELESS else ""
        return f"{slim}That passes up {passed}. {reason(view, greedy)}"
    worse = [card for card in view.legal if _weight(view, card) > _NOTICEABLE]
    if not worse:
        return "There is little to choose between the cards that fit."
    rival = max(worse, key=lambda card: (Outlook(view, card).play.points, -_weight(view, card)))
    return reason(view, rival)


def wins_at_once(view: View, card: Card) -> bool:
    return Outlook(view, card).wins


def review(view: View, card: Card) -> Remark:
    if len(view.legal) == 1:
        return Remark()
    best, chosen = ranked_cards(view)[0], _choice(view, card)
    return remark(best, chosen, _verdict(view, card))


def _verdict(view: View, card: Card) -> str:
    best, passed = _best(view), _passed_up(view, card)
    move = f"On a count of {count_of(view.pile)}, laying {card}" if view.pile else f"Leading {card}"
    if wins_at_once(view, card):
        return ""
    if wins_at_once(view, best):
        return f"{move} missed a win. {reason(view, card)}"
    if _weight(view, card) >= 1:
        lost = cost(view, ranked_cards(view)[0], _choice(view, card))
        also = f" It passed up {passed}." if passed and _most_points(view) != best else ""
        return f"{move} rather than {best} {lost}. {reason(view, card)}{also}"
    if passed and card.rank == best.rank:
        return f"{move} passed up {passed}, and rightly. {reason(view, _most_points(view))}"
    return f"{move} passed up {passed}, though it made little difference." if passed else ""


def _best(view: View) -> Card:
    return view.legal[0] if len(view.legal) == 1 else ranked_cards(view)[0].cards[0]


def _choice(view: View, card: Card) -> Choice:
    return ranked_cards(view).choosing(Cards([card]))


def _weight(view: View, card: Card) -> float:
    return weight(view, ranked_cards(view)[0], _choice(view, card))


def _most_points(view: View) -> Card:
    """At once. Of cards that tie, the best."""
    cards = (choice.cards[0] for choice in ranked_cards(view))
    return max(cards, key=lambda card: Outlook(view, card).play.points)


def _passed_up(view: View, card: Card) -> str:
    most = Outlook(view, _most_points(view))
    more = most.play.points > Outlook(view, card).play.points
    return f"{most.play.reason} with {most.card}" if more else ""


def reason(view: View, card: Card) -> str:
    """The plainest thing that the best card has over this one."""
    best, worse = Outlook(view, _best(view)), Outlook(view, card)
    if best.wins:
        winner = worse if worse.wins else best
        return f"The {winner.card} wins the game at once: {winner.play.reason}."
    if best.card.rank == card.rank:
        return f"The {card} is as good as the {best.card}: suits do not count in the play."
    if danger := _going_out(view, best, worse):
        return danger
    if best.play.points > worse.play.points:
        how = "more" if worse.play.points else "at once"
        return f"The {best.card} pegs {how}: {best.play.reason}."
    return _what_follows(best, worse) or _in_the_long_run(view, card)


def _going_out(view: View, best: Outlook, worse: Outlook) -> str:
    """How the worse card could let the opponent reach the end first, if it could."""
    if len(view.laid[1]) == 3 and len(view.cards) == 2:
        fewer, more = (len(losing_cards(view, each.card)) for each in (best, worse))
        if fewer < more:
            return (
                f"Your opponent's last card is one of {len(unseen_cards(view))}. Counting their "
                f"hand, they go out first with {more} of those after {worse.card}, "
                f"and with {fewer or 'none'} after {best.card}."
            )
    if worse.losing.cards > best.losing.cards:
        danger = f"After {worse.card}, any {worse.losing} takes your opponent to {view.target}."
        return f"{danger} {_how_many(worse.losing, best.losing, best.card)}"
    return ""


def _what_follows(best: Outlook, worse: Outlook) -> str:
    safer, likelier = worse.danger - best.danger, best.promise - worse.promise
    if safer > 0 and safer >= likelier:
        return _safety(best, worse)
    if likelier > 0:
        after, card, pegs = best.comeback
        answer = f"if your opponent answers with any {after}, your {card} pegs {pegs}"
        bait = ", though they may peg first" if any(best.pegs[rank] for rank in after.ranks) else ""
        return f"The {best.card} sets up a score: {answer}{bait}."
    mine, other = best.follow_up, worse.follow_up
    if best.go_is_possible and mine and mine.points > (other.points if other else 0):
        unless = "As" if best.they_are_done else "If"
        return (
            f"{unless} your opponent cannot follow {best.card}, "
            f"your {mine.card} pegs: {mine.reason}."
        )
    if best.go_is_possible and len(best.pegs) < len(worse.pegs):
        return (
            f"The {best.card} makes {best.play.count}, so fewer ranks fit than after {worse.card}."
        )
    return ""


def _safety(best: Outlook, worse: Outlook) -> str:
    open_to, most = worse.scoring(), max(worse.pegs.values())
    amount = most if {worse.pegs[rank] for rank in open_to.ranks} == {most} else f"up to {most}"
    danger = f"After {worse.card}, any {open_to} pegs {amount} for your opponent."
    if best.scoring().cards >= open_to.cards:
        return f"{danger} After {best.card}, no card pegs more than {max(best.pegs.values())}."
    return f"{danger} {_how_many(open_to, best.scoring(), best.card)}"


def _how_many(more: Replies, fewer: Replies, best: Card) -> str:
    could_hold = f"{plural(more.cards, 'card')} that they could hold"
    return f"That is {could_hold}, against {fewer.cards or 'none'} after {best}."


def _in_the_long_run(view: View, card: Card) -> str:
    best, other = ranked_cards(view)[0], _choice(view, card)
    tried = "Played out against the hands that your opponent may hold"
    if _weight(view, card) <= _NOTICEABLE:
        return f"{tried}, {best.cards} does at least as well as {card}."
    if near_the_end(view):
        wins = f"wins {roughly(best.win, 1)} of games, and {card} {roughly(other.win, 1)}"
        return f"{tried}, {best.cards} {wins}."
    return f"{tried}, {best.cards} does {points(best.points - other.points)} better than {card}."
