"""A count with its reasons. Text, speech, JSON, HTML and the widgets all draw on this module.

`explain` comes first. Then come the reasons that some cards do not score, and the spoken count.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from cribedu.cards import Card, Cards, CardsLike, Shown, parse_show
from cribedu.display.words import in_words, listed
from cribedu.notation import ACE, JACK, KING, QUEEN, RANK_LABELS, RANK_NAMES, SUIT_NAMES, flag
from cribedu.scoring import Combination, Kind, all_combinations, consecutive, is_run, same_suit


@dataclass(frozen=True, slots=True, repr=False)
class NearMiss:
    """Cards that a beginner might count, and the reason that they do not score."""

    cards: Cards
    reason: str
    trap: str = ""
    """The name of the `Mistake` that would count these cards, if there is such a mistake."""

    def __str__(self) -> str:
        return self.reason

    def __repr__(self) -> str:
        return f"<near miss: {self.reason}>"


class CountStep(NamedTuple):
    """One line of a count."""

    combination: Combination
    reason: str
    running_total: int


@dataclass(frozen=True, slots=True, repr=False)
class Explanation(Shown):
    """Every point in a hand or a crib, as `explain` finds them."""

    hand: Cards
    starter: Card
    crib: bool
    combinations: tuple[Combination, ...]

    @property
    def total(self) -> int:
        return sum(combination.points for combination in self.combinations)

    @property
    def fifteens(self) -> int:
        return self._points(Kind.FIFTEEN)

    @property
    def pairs(self) -> int:
        return self._points(Kind.PAIR)

    @property
    def runs(self) -> int:
        return self._points(Kind.RUN)

    @property
    def flush(self) -> int:
        return self._points(Kind.FLUSH)

    @property
    def nobs(self) -> int:
        return self._points(Kind.NOBS)

    @property
    def near_misses(self) -> tuple[NearMiss, ...]:
        """The cards that look as if they score here, and do not."""
        return near_misses(self.hand, self.starter, self.crib)

    @property
    def spoken(self) -> str:
        """The count as players say it."""
        return spoken(self.combinations)

    def to_dict(self) -> dict[str, Any]:
        """Return the count as plain data for JSON, with cards as codes."""
        return {
            "hand": [card.code for card in self.hand],
            "starter": self.starter.code,
            "crib": self.crib,
            "total": self.total,
            "combinations": [
                {"kind": c.kind.value, "cards": [card.code for card in c.cards], "points": c.points}
                for c in self.combinations
            ],
        }

    def _points(self, kind: Kind) -> int:
        return sum(c.points for c in self.combinations if c.kind is kind)

    @property
    def mode(self) -> str:
        return "crib" if self.crib else "hand"

    @property
    def shapes(self) -> tuple[str, ...]:
        """A sentence for each name in the spoken count, such as "a double run"."""
        return shapes(self.combinations)

    @property
    def steps(self) -> tuple[CountStep, ...]:
        return running_totals(self.combinations)

    def __repr__(self) -> str:
        return f"<Explanation: {self.mode} {self.hand} | {self.starter} scores {self.total}>"


def explain(
    hand: CardsLike, starter: CardsLike | None = None, *, crib: bool = False
) -> Explanation:
    """Count four cards and a starter, and give the reason for every point.

    >>> count = explain("6C 9D 9H KS | 2C")
    >>> count.total, count.spoken
    (6, 'fifteen two, fifteen four, and a pair is six')
    """
    held, cut = parse_show(hand, starter)
    crib = flag("crib", crib)
    return Explanation(held, cut, crib, tuple(all_combinations(held, cut, crib)))


def running_totals(combinations: tuple[Combination, ...]) -> tuple[CountStep, ...]:
    totals = accumulate(c.points for c in combinations)
    return tuple(
        CountStep(c, reason(c), total) for c, total in zip(combinations, totals, strict=True)
    )


def reason(combination: Combination) -> str:
    """Say why these cards score, such as "6 + 9 = 15"."""
    cards = combination.cards
    match combination.kind:
        case Kind.FIFTEEN:
            return addition(cards)
        case Kind.PAIR:
            name = RANK_NAMES[cards[0].rank]
            return f"two {name}{'es' if name == 'six' else 's'}"
        case Kind.RUN:
            return "-".join(RANK_LABELS[card.rank] for card in cards)
        case Kind.FLUSH:
            return f"{in_words(len(cards))} {SUIT_NAMES[cards[0].suit]}"
        case Kind.NOBS:
            return "jack of the starter's suit"


# Why some cards do not score. A count's near misses and a drill's refusals both use these.


def near_misses(hand: Cards, starter: Card, crib: bool) -> tuple[NearMiss, ...]:
    """Find the cards that a beginner might count in this hand, and that do not score."""
    by_rank = {card.rank: card for card in (*hand, starter)}
    tens = [card for card in by_rank.values() if card.value == 10]
    queen_king_ace = [by_rank[rank] for rank in (QUEEN, KING, ACE) if rank in by_rank]
    of_starters_suit = [card for card in hand if card.suit == starter.suit]
    other_jacks = [card for card in hand if card.rank == JACK and card not in of_starters_suit]
    tempting = (
        (Kind.PAIR, tens, len(tens) > 1),
        (Kind.RUN, queen_king_ace, len(queen_king_ace) == 3),
        (Kind.FLUSH, hand, crib and same_suit(hand) and not of_starters_suit),
        (Kind.FLUSH, [*of_starters_suit, starter], len(of_starters_suit) == 3),
        (Kind.NOBS, other_jacks, bool(other_jacks)),
        (Kind.NOBS, [starter], starter.rank == JACK),
    )
    return tuple(
        why_not(kind, Cards(cards), hand, starter, crib)
        for kind, cards, applies in tempting
        if applies
    )


def why_not(kind: Kind, cards: Cards, hand: Cards, starter: Card, crib: bool) -> NearMiss:
    """Say why these cards are not a combination of this kind."""
    if kind is Kind.FLUSH:
        return _not_flush(cards, hand, starter, crib)
    if kind is Kind.NOBS:
        return _not_nobs(cards, starter)
    return {Kind.FIFTEEN: _not_fifteen, Kind.PAIR: _not_pair, Kind.RUN: _not_run}[kind](cards)


def addition(cards: tuple[Card, ...]) -> str:
    """Write the sum of the cards' values, such as "6 + 9 = 15"."""
    values = [card.value for card in cards]
    return f"{' + '.join(map(str, values))} = {sum(values)}"


def _not_fifteen(cards: Cards) -> NearMiss:
    if len(cards) == 1:
        return NearMiss(
            cards, f"{cards} is worth only {cards[0].value}. A fifteen needs more cards."
        )
    reason = f"Those cards add up to {sum(card.value for card in cards)} ({addition(cards)})."
    if sum(card.rank for card in cards) == 15:
        return NearMiss(cards, f"{reason} A picture card is worth 10.", "court-cards-above-ten")
    return NearMiss(cards, reason)


def _not_pair(cards: Cards) -> NearMiss:
    ranks = {card.rank for card in cards}
    if len(ranks) > 1 and min(ranks) >= 10:
        reason = f"{listed(cards)} are each worth 10, but a pair needs the same rank."
        return NearMiss(cards, reason, "ten-cards-paired")
    if len(cards) != 2:
        return NearMiss(cards, f"A pair is two cards, not {len(cards)}. Claim each pair by itself.")
    return NearMiss(cards, "Those cards have different ranks.")


def _not_run(cards: Cards) -> NearMiss:
    ranks = {card.rank for card in cards}
    if len(cards) < 3:
        return NearMiss(cards, "A run needs at least three cards.")
    if is_run(cards):
        return NearMiss(cards, "That is part of a longer run.", "counted-shorter-runs")
    if len(ranks) < len(cards):
        return NearMiss(cards, "A run has one card of each rank. Claim each way by itself.")
    if consecutive([rank + KING if rank < 7 else rank for rank in ranks]):  # Round the corner.
        return NearMiss(cards, f"{cards} is not a run: the ace is always low.", "ace-high-run")
    return NearMiss(cards, "There is a gap in those ranks.")


def _not_flush(cards: Cards, hand: Cards, starter: Card, crib: bool) -> NearMiss:
    suit = SUIT_NAMES[cards[0].suit]
    rule = "in a crib, all five cards" if crib else "all four cards in the hand"
    if not same_suit(cards):
        return NearMiss(cards, "Those cards are not all of one suit.")
    if len(cards) < 4:
        return NearMiss(cards, f"That is too few cards for a flush: {rule} must match.")
    if same_suit([*hand, starter]):
        return NearMiss(cards, f"All five cards are {suit}, so the flush is all five of them.")
    if starter in cards:
        reason = f"Three {suit} and the starter are not a flush: {rule} must match."
        return NearMiss(cards, reason, "flush-with-starter")
    reason = f"Four {suit} are not a flush in a crib: the starter must match them too."
    return NearMiss(cards, reason, "four-card-crib-flush")


def _not_nobs(cards: Cards, starter: Card) -> NearMiss:
    held = [card for card in cards if card != starter]
    if not held and starter.rank == JACK:
        reason = (
            f"{starter} is the starter, so it is not nobs. The dealer takes 2 for heels "
            "when it is turned up, but that is no part of this count."
        )
        return NearMiss(cards, reason, "starter-jack-as-nobs")
    if not held or any(card.rank != JACK or card.suit == starter.suit for card in held):
        return NearMiss(cards, "Nobs is one card: a jack that you hold.")
    reason = f"the jack must have the starter's suit, {SUIT_NAMES[starter.suit]}."
    verb = "is" if len(held) == 1 else "are"
    return NearMiss(cards, f"{listed(held)} {verb} not nobs: {reason}", "any-jack-as-nobs")


# A count as players say it aloud.

# By the number of pairs that the cards hold.
SETS = {1: "a pair", 3: "a pair royal", 6: "a double pair royal"}
# By the number of runs, and their length.
_MULTIPLE_RUNS = {
    (2, 3): "a double run",
    (2, 4): "a double run of four",
    (3, 3): "a triple run",
    (4, 3): "a double-double run",
}


def spoken(combinations: Sequence[Combination]) -> str:
    """Put a count into the words that players say aloud."""
    if not combinations:
        return "nineteen, which is how players say no points at all"
    phrases = []
    total = 0
    for name, points in _calls(combinations):
        total += points
        phrases.append(f"{name} {in_words(total)}")
    *most, last = phrases
    if most and not last.startswith("fifteen"):
        last = f"and {last}"
    return ", ".join([*most, last])


def shapes(combinations: Sequence[Combination]) -> tuple[str, ...]:
    """Explain each name that the spoken count uses, such as a pair royal or a double run."""
    runs, pairs_in_runs, other_pairs = _sorted_out(combinations)
    notes = [
        f"{SETS[pairs].capitalize()} is {'three' if pairs == 3 else 'four'} of a kind: "
        f"{in_words(pairs)} pairs, {2 * pairs} points."
        for pairs in other_pairs
        if pairs > 1
    ]
    if len(runs) > 1:
        held = "pair" if pairs_in_runs == 1 else f"{in_words(pairs_in_runs)} pairs"
        notes.append(
            f"{_MULTIPLE_RUNS[len(runs), runs[0]].capitalize()} is {in_words(len(runs))} runs "
            f"and the {held} inside them, {sum(runs) + 2 * pairs_in_runs} points in all."
        )
    return tuple(notes)


def _calls(combinations: Sequence[Combination]) -> Iterator[tuple[str, int]]:
    """Yield each call of the spoken count, with the points that it adds."""
    runs, pairs_in_runs, other_pairs = _sorted_out(combinations)
    yield from (("fifteen", c.points) for c in combinations if c.kind is Kind.FIFTEEN)
    if other_pairs == [1, 1]:
        yield "two pairs is", 4
    else:
        yield from ((f"{SETS[pairs]} is", 2 * pairs) for pairs in other_pairs)
    if len(runs) == 1:
        yield f"a run of {in_words(runs[0])} is", runs[0]
    elif runs:
        yield f"{_MULTIPLE_RUNS[len(runs), runs[0]]} is", sum(runs) + 2 * pairs_in_runs
    names = {Kind.FLUSH: "a flush is", Kind.NOBS: "one for his nobs is"}
    yield from ((names[c.kind], c.points) for c in combinations if c.kind in names)


def _sorted_out(combinations: Sequence[Combination]) -> tuple[list[int], int, list[int]]:
    """Give the runs' lengths, the number of pairs inside the runs, and the other pairs by rank."""
    runs = [c for c in combinations if c.kind is Kind.RUN]
    in_runs = {card.rank for run in runs for card in run.cards}
    pairs = Counter(c.cards[0].rank for c in combinations if c.kind is Kind.PAIR)
    pairs_in_runs = sum(pairs.pop(rank, 0) for rank in in_runs)
    return [run.points for run in runs], pairs_in_runs, list(pairs.values())
