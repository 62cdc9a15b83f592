"""What each counting mistake would total, worked out apart from the package's model."""

from collections import Counter
from itertools import combinations

from tests.support import oracle


def sets(cards, sizes, worth=lambda card: card.value):
    return sum(sum(map(worth, group)) == 15 for n in sizes for group in combinations(cards, n))


def run_lengths(ranks):
    groups = (sorted(group) for n in (3, 4, 5) for group in combinations(ranks, n))
    return [len(g) for g in groups if g == list(range(g[0], g[0] + len(g)))]


def longest(lengths):
    return max(lengths, default=0) * lengths.count(max(lengths, default=0))


def mistaken_totals(hand, starter, crib):
    cards, right = [*hand, starter], oracle.parts(hand, starter, crib)
    ranks = [card.rank for card in cards]
    copies, lengths = Counter(ranks), run_lengths(ranks)
    suited = len({card.suit for card in hand}) == 1
    matching = sum(card.suit == starter.suit for card in hand)
    in_run = [
        r for r in copies if any({r + d, r + d + 1, r + d + 2} <= set(ranks) for d in (-2, -1, 0))
    ]
    high = run_lengths([14 if rank == 1 else rank for rank in ranks])
    # Q-K-A and A-2-3 can both be present; any other run is seen with the ace either way.
    both = longest(lengths + high) if set(ranks) == {12, 13, 1, 2, 3} else 0

    def but(**changed):
        return sum((right | changed).values())

    return {
        "ignored-starter": 2 * sets(hand, (2, 3, 4))
        + sum(n * (n - 1) for n in Counter(ranks[:4]).values())
        + longest(run_lengths(ranks[:4]))
        + 4 * (suited and not crib),
        "two-card-fifteens-only": but(fifteens=2 * sets(cards, (2,))),
        "missed-long-fifteens": but(fifteens=2 * sets(cards, (2, 3))),
        "multiple-run-counted-once": but(runs=max(lengths, default=0)),
        "double-run-pair-twice": but() + sum(copies[r] * (copies[r] - 1) for r in in_run),
        "counted-shorter-runs": but(runs=sum(lengths)),
        "three-of-a-kind-as-three": but() - 3 * (3 in copies.values()),
        "ten-cards-paired": but(
            pairs=2 * sum(a.value == b.value for a, b in combinations(cards, 2))
        ),
        "court-cards-above-ten": but(fifteens=2 * sets(cards, (2, 3, 4, 5), lambda c: c.rank)),
        "ace-high-run": but(runs=max(longest(lengths), longest(high), both)),
        "four-card-crib-flush": oracle.total(hand, starter),
        "flush-with-starter": but() + 4 * (matching == 3),
        "missed-flush": but(flush=0),
        "missed-nobs": but(nobs=0),
        "any-jack-as-nobs": but(nobs=ranks[:4].count(11)),
        "starter-jack-as-nobs": but() + (starter.rank == 11),
        "heels-in-the-show": but() + 2 * (starter.rank == 11),
        "missed-one-fifteen": but() - 2 * bool(right["fifteens"]),
        "extra-fifteen": but() + 2 * bool(right["fifteens"]),
        "missed-one-pair": but() - 2 * bool(right["pairs"]),
        "extra-pair": but() + 2 * bool(right["pairs"]),
        "nineteen-for-zero": but() or 19,
    }
