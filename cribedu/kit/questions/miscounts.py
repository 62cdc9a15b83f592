"""The count that each `Mistake` would make, modelled as a small change to the rules.

Each function under `@miscount` takes the right count, and returns the combinations that someone
with that mistake would find.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

from cribedu.cards import Card, Cards
from cribedu.explanation import Explanation
from cribedu.kit.questions.mistakes import Mistake
from cribedu.notation import ACE, JACK, KING
from cribedu.scoring import Combination, Kind, consecutive, flush, is_run, runs, same_suit, subsets

Found: TypeAlias = list[Combination]
Recount: TypeAlias = Callable[[Explanation], Found]

ONE_OFF = {
    Mistake.MISSED_ONE_FIFTEEN: Kind.FIFTEEN,
    Mistake.EXTRA_FIFTEEN: Kind.FIFTEEN,
    Mistake.MISSED_ONE_PAIR: Kind.PAIR,
    Mistake.EXTRA_PAIR: Kind.PAIR,
}
"""These are not habits, and could lie in any combination of their kind."""
_RECOUNTS: dict[Mistake, Recount] = {}


def miscount(mistake: Mistake) -> Callable[[Recount], Recount]:
    return lambda function: _RECOUNTS.setdefault(mistake, function)


def recount(mistake: Mistake, count: Explanation) -> Found:
    return _RECOUNTS[mistake](count)


def mistaken_total(mistake: Mistake, count: Explanation) -> int:
    return sum(found.points for found in recount(mistake, count))


def cards_concerned(mistake: Mistake, count: Explanation) -> tuple[Cards, ...]:
    """The cards of each combination that the mistake adds, drops or changes."""
    if mistake is Mistake.IGNORED_STARTER:
        return (Cards((count.starter,)),)
    if mistake in ONE_OFF:
        return tuple(c.cards for c in of_kind(count, ONE_OFF[mistake]))
    right, wrong = Counter(count.combinations), Counter(recount(mistake, count))
    return tuple(dict.fromkeys(c.cards for c in (*(right - wrong), *(wrong - right))))


def of_kind(count: Explanation, kind: Kind) -> Found:
    return [c for c in count.combinations if c.kind is kind]


def _five(count: Explanation) -> tuple[Card, ...]:
    return (*count.hand, count.starter)


def _without(count: Explanation, missed: Iterable[Combination]) -> Found:
    gone = set(missed)
    return [c for c in count.combinations if c not in gone]


def _instead(count: Explanation, kind: Kind, found: Found) -> Found:
    return _without(count, of_kind(count, kind)) + found


def _scoring(kind: Kind, groups: Iterable[Iterable[Card]], points: int | None = None) -> Found:
    """Score each group `points`, or one for each of its cards."""
    return [Combination(kind, cards, points or len(cards)) for cards in map(Cards, groups)]


@miscount(Mistake.IGNORED_STARTER)
def _ignored_starter(count: Explanation) -> Found:
    held = [c for c in count.combinations if count.starter not in c.cards]
    four = [count.hand] if same_suit(count.hand) and not count.crib else []
    sets = [c for c in held if c.kind in (Kind.FIFTEEN, Kind.PAIR)]
    return sets + runs(count.hand) + _scoring(Kind.FLUSH, four)


@miscount(Mistake.TWO_CARD_FIFTEENS_ONLY)
def _two_card_fifteens(count: Explanation) -> Found:
    return _without(count, (c for c in of_kind(count, Kind.FIFTEEN) if len(c.cards) > 2))


@miscount(Mistake.MISSED_LONG_FIFTEENS)
def _missed_long_fifteens(count: Explanation) -> Found:
    return _without(count, (c for c in of_kind(count, Kind.FIFTEEN) if len(c.cards) > 3))


@miscount(Mistake.MULTIPLE_RUN_COUNTED_ONCE)
def _multiple_run_once(count: Explanation) -> Found:
    return _without(count, of_kind(count, Kind.RUN)[1:])


@miscount(Mistake.DOUBLE_RUN_PAIR_TWICE)
def _double_run_pair_twice(count: Explanation) -> Found:
    in_runs = {card for run in of_kind(count, Kind.RUN) for card in run.cards}
    return [*count.combinations, *(c for c in of_kind(count, Kind.PAIR) if c.cards[0] in in_runs)]


@miscount(Mistake.COUNTED_SHORTER_RUNS)
def _shorter_runs(count: Explanation) -> Found:
    every = filter(is_run, subsets(sorted(_five(count))))
    return _instead(count, Kind.RUN, _scoring(Kind.RUN, every))


@miscount(Mistake.THREE_OF_A_KIND_AS_THREE)
def _three_of_a_kind_as_three(count: Explanation) -> Found:
    ranks = [card.rank for card in _five(count)]
    return [
        replace(c, points=1) if c.kind is Kind.PAIR and ranks.count(c.cards[0].rank) == 3 else c
        for c in count.combinations
    ]


@miscount(Mistake.TEN_CARDS_PAIRED)
def _ten_cards_paired(count: Explanation) -> Found:
    alike = ((a, b) for a, b in combinations(_five(count), 2) if a.value == b.value)
    return _instead(count, Kind.PAIR, _scoring(Kind.PAIR, alike, 2))


@miscount(Mistake.COURT_CARDS_ABOVE_TEN)
def _court_cards_above_ten(count: Explanation) -> Found:
    groups = (g for g in subsets(_five(count)) if sum(card.rank for card in g) == 15)
    return _instead(count, Kind.FIFTEEN, _scoring(Kind.FIFTEEN, groups, 2))


@miscount(Mistake.ACE_HIGH_RUN)
def _ace_high_run(count: Explanation) -> Found:
    def high(card: Card) -> int:
        return KING + 1 if card.rank == ACE else card.rank

    groups = subsets(sorted(_five(count)))
    either = [g for g in groups if is_run(g) or consecutive([high(card) for card in g])]
    longest = (g for g in either if len(g) == len(either[-1]))
    return _instead(count, Kind.RUN, _scoring(Kind.RUN, longest))


@miscount(Mistake.FOUR_CARD_CRIB_FLUSH)
def _four_card_crib_flush(count: Explanation) -> Found:
    return _instead(count, Kind.FLUSH, flush(count.hand, count.starter, crib=False))


@miscount(Mistake.FLUSH_WITH_STARTER)
def _flush_with_starter(count: Explanation) -> Found:
    suited = [card for card in _five(count) if card.suit == count.starter.suit]
    return [*count.combinations, *_scoring(Kind.FLUSH, [suited] if len(suited) == 4 else [])]


@miscount(Mistake.MISSED_FLUSH)
def _missed_flush(count: Explanation) -> Found:
    return _instead(count, Kind.FLUSH, [])


@miscount(Mistake.MISSED_NOBS)
def _missed_nobs(count: Explanation) -> Found:
    return _instead(count, Kind.NOBS, [])


@miscount(Mistake.ANY_JACK_AS_NOBS)
def _any_jack_as_nobs(count: Explanation) -> Found:
    jacks = ([card] for card in count.hand if card.rank == JACK)
    return _instead(count, Kind.NOBS, _scoring(Kind.NOBS, jacks))


def _for_the_starter(count: Explanation, points: int) -> Found:
    jacks = [[count.starter]] if count.starter.rank == JACK else []
    return [*count.combinations, *_scoring(Kind.NOBS, jacks, points)]


@miscount(Mistake.STARTER_JACK_AS_NOBS)
def _starter_jack_as_nobs(count: Explanation) -> Found:
    return _for_the_starter(count, 1)


@miscount(Mistake.HEELS_IN_THE_SHOW)
def _heels_in_the_show(count: Explanation) -> Found:
    return _for_the_starter(count, 2)


@miscount(Mistake.MISSED_ONE_FIFTEEN)
def _missed_one_fifteen(count: Explanation) -> Found:
    return _without(count, of_kind(count, Kind.FIFTEEN)[:1])


@miscount(Mistake.EXTRA_FIFTEEN)
def _extra_fifteen(count: Explanation) -> Found:
    return [*count.combinations, *of_kind(count, Kind.FIFTEEN)[:1]]


@miscount(Mistake.MISSED_ONE_PAIR)
def _missed_one_pair(count: Explanation) -> Found:
    return _without(count, of_kind(count, Kind.PAIR)[:1])


@miscount(Mistake.EXTRA_PAIR)
def _extra_pair(count: Explanation) -> Found:
    return [*count.combinations, *of_kind(count, Kind.PAIR)[:1]]


@miscount(Mistake.NINETEEN_FOR_ZERO)
def _nineteen_for_zero(count: Explanation) -> Found:
    return list(count.combinations) or _scoring(Kind.FIFTEEN, [_five(count)], 19)
