"""The hands that a student's scorer is tried on."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from cribedu.cards import DECK, Card, Cards
from cribedu.notation import JACK, RANKS, SUITS
from cribedu.odds.counting import all_patterns

_CARD = {(card.rank, card.suit): card for card in DECK}
# The starter is last: no jack, one held, two held, one turned up, and one held and one turned up.
_JACK_LAYOUTS = [
    (2, 4, 6, 8, 13),
    (JACK, 2, 6, 8, 12),
    (JACK, JACK, 2, 6, 8),
    (2, 4, 6, 8, JACK),
    (JACK, 2, 6, 8, JACK),
    (5, 5, 5, JACK, 5),  # And the 29.
]


class Case(NamedTuple):
    hand: Cards
    starter: Card
    crib: bool


@cache
def all_cases() -> tuple[Case, ...]:
    rng = Random(0)
    return tuple(dict.fromkeys((*_suit_cases(rng), *_flush_cases(rng), *_rank_cases(rng))))


def _rank_cases(rng: Random) -> Iterator[Case]:
    """Every pattern, with each of its ranks as starter. The modes take turns, so it gets both."""
    for ranks in all_patterns().values():
        copies = {rank: ranks.count(rank) for rank in ranks}
        suits = [suit for number in copies.values() for suit in rng.sample(SUITS, number)]
        for turn, rank in enumerate(copies, rng.getrandbits(1)):
            yield _case(rng, ranks, suits, ranks.index(rank), crib=bool(turn % 2))


def _suit_cases(rng: Random) -> Iterator[Case]:
    """All 1,024 ways to give five cards suits, for each placing of jacks, in both modes."""
    for ranks, suits in product(_JACK_LAYOUTS, product(SUITS, repeat=5)):
        if len(set(zip(ranks, suits, strict=True))) == 5:
            yield from (_case(rng, ranks, suits, 4, crib) for crib in (False, True))


def _flush_cases(rng: Random) -> Iterator[Case]:
    """Every four ranks as a flush, with and without the starter, which may pair one of them."""
    for ranks, crib in product(combinations(RANKS, 4), (False, True)):
        suit, other = rng.sample(SUITS, 2)
        fifth = rng.choice([rank for rank in RANKS if rank not in ranks])
        yield _case(rng, (*ranks, fifth), suit * 5, 4, crib)
        yield _case(rng, (*ranks, rng.choice(RANKS)), suit * 4 + other, 4, crib)


def _case(rng: Random, ranks: Sequence[int], suits: Iterable[str], cut: int, crib: bool) -> Case:
    cards = [_CARD[pair] for pair in zip(ranks, suits, strict=True)]
    starter = cards.pop(cut)
    rng.shuffle(cards)
    return Case(Cards(cards), starter, crib)
