"""A second scorer that shares no code or method with the package, and published figures."""

from collections import Counter
from itertools import combinations

from hypothesis import strategies as st

from cribedu import DECK

# Hands: OEIS A066354. Cribs: brute-force enumeration.
HAND_COUNTS = [
    *(1009008, 99792, 2813796, 505008, 2855676, 697508, 1800268, 751324, 1137236, 361224),
    *(388740, 51680, 317340, 19656, 90100, 9168, 58248, 11196, 2708, 0),
    *(8068, 2496, 444, 356, 3680, 0, 0, 0, 76, 4),
]
CRIB_COUNTS = [
    *(1022208, 99792, 2839800, 508908, 2868960, 703496, 1787176, 755320, 1118336, 358368),
    *(378240, 43880, 310956, 16548, 88132, 9072, 57288, 11196, 2264, 0),
    *(7828, 2472, 444, 356, 3680, 0, 0, 0, 76, 4),
]
PARTS = ["fifteens", "pairs", "runs", "flush", "nobs"]


def parts(hand, starter, crib=False):
    ranks = Counter(card.rank for card in (*hand, starter))
    sums = [0]
    for rank in ranks.elements():
        sums += [total + min(rank, 10) for total in sums]
    runs, length, ways = 0, 0, 1
    for rank in range(1, 15):
        if ranks[rank]:
            length, ways = length + 1, ways * ranks[rank]
        else:
            runs += length * ways if length >= 3 else 0
            length, ways = 0, 1
    suits = "".join(card.suit for card in hand)
    flush = 5 if suits == starter.suit * 4 else 4 * (suits == suits[0] * 4 and not crib)
    return {
        "fifteens": 2 * sums.count(15),
        "pairs": sum(n * (n - 1) for n in ranks.values()),
        "runs": runs,
        "flush": flush,
        "nobs": int("J" + starter.suit in [card.code for card in hand]),
    }


def total(hand, starter, crib=False):
    return sum(parts(hand, starter, crib).values())


def pegged(ranks):
    """What the last of these pegs, apart from any go."""
    tails = [ranks[-n:] for n in range(1, len(ranks) + 1)]
    alike = max(len(tail) for tail in tails if len(set(tail)) == 1)
    run = max(
        len(tail) for tail in tails if max(tail) - min(tail) + 1 == len(set(tail)) == len(tail)
    )
    count = sum(min(rank, 10) for rank in ranks)
    return alike * (alike - 1) + run * (run >= 3) + 2 * (count in (15, 31))


def enumerate_scores(holding, pool, starters, crib=False, part=None):
    """Deal every case, one at a time."""
    return Counter(
        parts(hand, starter, crib)[part] if part else total(hand, starter, crib)
        for rest in combinations(pool, 4 - len(holding))
        for hand in [(*holding, *rest)]
        for starter in starters
        if starter not in hand
    )


def some_cards(number):
    """Cards from the whole deck, or from a corner of it where runs, flushes and jacks abound."""
    decks = [
        DECK,
        [card for card in DECK if card.rank in (4, 5, 6, 7, 11)],
        [card for card in DECK if card.rank in (1, 2, 3, 10, 11, 12, 13) and card.suit in "HS"],
        [card for card in DECK if card.suit == "D" or card.rank == 11],
    ]
    return st.one_of([st.permutations(deck) for deck in decks]).map(lambda deck: deck[:number])


shows = some_cards(5).map(lambda cards: (cards[:4], cards[4]))
