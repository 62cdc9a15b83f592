"""Derive cribedu/odds/best_throws.json: python -m tests.scripts.best_throws

For each seat, the file has how many cases give the kept hand each score. And for each throw by
rank, such as "5J", it has a list: in how many deals that throw is best, in how many of those its
cards share a suit, and how many cards of each rank are kept with it.

A throw's worth is a part from the ranks plus a part from the suits. So this takes each six ranks
in turn, and tries all the ways to give them suits at once, in an array. Ranks are counted from 0.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from cribedu.deal import Seat
from cribedu.notation import JACK, RANK_CODES, RANKS
from cribedu.odds.quick_score import rank_points

FILE = Path(__file__).parents[2] / "cribedu" / "odds" / "best_throws.json"

# The places of the cards thrown and kept. A deal is sorted, so of throws that tie, the first in
# this order has the lowest cards.
TOSSES = np.array(list(combinations(range(6), 2)))
KEEPS = np.array([[place for place in range(6) if place not in toss] for toss in TOSSES])
CRIBS_PER_STARTER = comb(45, 2)
# The three ranks that complete a crib and its starter, and how many of each rank they take.
TRIPLES = np.array(list(combinations_with_replacement(range(13), 3)))
COPIES = np.array([np.bincount(triple, minlength=13) for triple in TRIPLES])
CHOOSE = np.array([[comb(n, k) for k in range(4)] for n in range(5)])


class Worth(NamedTuple):
    """Points for each throw. The last two are added up over every case."""

    by_starter: np.ndarray
    hand: np.ndarray
    crib: np.ndarray


@cache
def points_for_ranks() -> np.ndarray:
    """For five ranks in any order."""
    points = [rank_points(ranks) for ranks in product(RANKS, repeat=5)]
    return np.sum(points, axis=1).reshape([13] * 5)


def worth_of_ranks(deal: np.ndarray) -> Worth:
    """`by_starter` is indexed by the throw, and the starter's rank."""
    points = points_for_ranks()
    unseen = 4 - np.bincount(deal, minlength=13)
    by_starter = points[tuple(deal[KEEPS].T)]
    ways_to_draw = CHOOSE[unseen, COPIES].prod(axis=1)
    cribs = points[tuple(deal[TOSSES].T)][:, *TRIPLES.T]
    # Any one of the three cards drawn may be the starter.
    return Worth(by_starter, by_starter @ unseen, 3 * cribs @ ways_to_draw)


@cache
def ways_to_give_suits(shape: tuple[int, ...]) -> np.ndarray:
    """The six suits of each deal that has so many cards of each of its ranks."""
    by_rank = [combinations(range(4), copies) for copies in shape]
    return np.array([sum(way, ()) for way in product(*by_rank)])


@cache
def worth_of_suits(shape: tuple[int, ...], jacks: tuple[bool, ...]) -> Worth:
    """`by_starter` is indexed by the deal, the throw, and the starter's suit.

    Nobs for a jack that the opponent throws is left out, being the same for every throw.
    """
    in_suit = ways_to_give_suits(shape)[:, :, None] == np.arange(4)
    jack_of_suit = in_suit & np.array(jacks)[:, None]
    unseen = 13 - in_suit.sum(axis=1, keepdims=True)

    kept_are_in_suit = in_suit[:, KEEPS].all(axis=2)
    flush_of_four = np.where(kept_are_in_suit.any(axis=2, keepdims=True), 4, 0)
    flush = np.where(kept_are_in_suit, 5, flush_of_four)
    by_starter = flush + jack_of_suit[:, KEEPS].any(axis=2)

    three_of_suit = unseen * (unseen - 1) * (unseen - 2) // 2  # A starter, and two more.
    crib_flush = np.where(in_suit[:, TOSSES].all(axis=2), 5 * three_of_suit, 0)
    crib_nobs = np.where(jack_of_suit[:, TOSSES].any(axis=2), unseen * CRIBS_PER_STARTER, 0)
    hand, crib = (by_starter * unseen).sum(axis=2), (crib_flush + crib_nobs).sum(axis=2)
    return Worth(by_starter, hand, crib)


def count_deals(ranks: tuple[int, ...], table: dict[Seat, dict[str, np.ndarray]]) -> None:
    """Add every deal that has these six ranks to the table."""
    deal, shape = np.array(ranks) - 1, tuple(Counter(ranks).values())
    suits = ways_to_give_suits(shape)
    each = np.arange(len(suits))
    unseen = np.ones((len(suits), 13, 4), bool)
    unseen[each[:, None], deal, suits] = False

    by_rank = worth_of_ranks(deal)
    by_suit = worth_of_suits(shape, tuple(rank == JACK for rank in ranks))
    hand, crib = CRIBS_PER_STARTER * (by_rank.hand + by_suit.hand), by_rank.crib + by_suit.crib
    for seat, nets in ((Seat.PONE, hand - crib), (Seat.DEALER, hand + crib)):
        best = nets.argmax(axis=1)
        scores = by_rank.by_starter[best, :, None] + by_suit.by_starter[each, best, None, :]
        table[seat]["scores"] += np.bincount(scores[unseen], minlength=30)
        for throw in np.unique(best):
            low, high = TOSSES[throw]
            made = suits[best == throw]
            suited = np.sum(made[:, low] == made[:, high])
            kept = len(made) * np.bincount(deal[KEEPS[throw]], minlength=13)
            table[seat][name_of(ranks[low], ranks[high])] += [len(made), suited, *kept]


def name_of(low: int, high: int) -> str:
    return RANK_CODES[low] + RANK_CODES[high]


def derive(ranks: Iterable[int] = RANKS) -> dict[str, dict[str, list[int]]]:
    """With fewer `ranks`, only the deals that are made of them."""
    table: dict[Seat, dict[str, np.ndarray]] = defaultdict(dict)
    for seat in Seat:
        table[seat]["scores"] = np.zeros(30, int)
        for low, high in combinations_with_replacement(RANKS, 2):
            table[seat][name_of(low, high)] = np.zeros(15, int)
    sixes = [six for six in combinations_with_replacement(ranks, 6) if max(map(six.count, six)) < 5]
    for six in tqdm(sixes, "Trying every deal", disable=None):
        count_deals(six, table)
    return {seat: {name: row.tolist() for name, row in table[seat].items()} for seat in Seat}


if __name__ == "__main__":
    text = json.dumps(derive(), separators=(",", ":"))
    FILE.write_text(text.replace('],"', '],\n"') + "\n")
