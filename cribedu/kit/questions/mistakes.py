"""The topics, and every mistake that is known by name, with its wording and its remedy.

A `Mistake` is a way to miscount a hand, and a `Slip` is a way to get any other question wrong. The
last part of the file models each `Mistake` as a small change to the rules: a function under
`@_miscount` takes the right count, and returns what someone with that mistake would find.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import StrEnum
from itertools import combinations
from typing import Any, NamedTuple, Self, TypeAlias

from cribedu.cards import Card, Cards
from cribedu.explanation import Explanation
from cribedu.notation import ACE, JACK, KING, Keyword
from cribedu.scoring import Combination, Kind, consecutive, flush, is_run, runs, same_suit, subsets


class Topic(Keyword):
    """What a drill or a worksheet can be about. `dealing.py` has each topic's questions."""

    FIFTEENS = "fifteens"
    PAIRS = "pairs"
    RUNS = "runs"
    MULTIPLE_RUNS = "multiple-runs"
    FLUSHES = "flushes"
    NOBS = "nobs"
    CRIB = "crib"
    MIXED = "mixed"
    PEGGING = "pegging"
    EVENTS = "events"
    TWO_CARDS = "two-cards"
    COUNTING = "counting"
    PROBABILITY = "probability"
    EXPECTATION = "expectation"


class Difficulty(Keyword):
    """How hard a worksheet's questions are."""

    EASIER = "easier"
    STANDARD = "standard"
    HARDER = "harder"


IN_MIXED = (
    Topic.FIFTEENS,
    Topic.PAIRS,
    Topic.RUNS,
    Topic.MULTIPLE_RUNS,
    Topic.FLUSHES,
    Topic.NOBS,
    Topic.CRIB,
)
"""The topics that Mixed deals. Links and mastery depend on this list, so no topic ever joins it."""


# The mistakes.


class Remedy(NamedTuple):
    """Where the course deals with a mistake."""

    lesson: int | str
    """The number or the letter that starts the lesson's file name."""
    section: str
    topic: Topic
    """The topic to choose in Practice, or for another worksheet."""

    def __str__(self) -> str:
        return f"{_LESSON_TITLES[self.lesson]}, “{self.section}”; topic {self.topic}"


_LESSON_TITLES: dict[int | str, str] = {
    1: "Counting a hand",
    2: "Flushes, nobs and the crib",
    3: "The perfect 29",
    4: "The score distribution",
    5: "Expected points",
    6: "Choosing a discard",
    7: "The rest of the deal",
    "A": "One card",
    "B": "Two cards",
}
_FIFTEENS = Remedy(1, "Fifteens", Topic.FIFTEENS)
_PAIRS = Remedy(1, "Pairs", Topic.PAIRS)
_RUNS = Remedy(1, "Runs", Topic.RUNS)
_MULTIPLE_RUNS = Remedy(1, "Runs", Topic.MULTIPLE_RUNS)
_FLUSHES = Remedy(2, "Flushes", Topic.FLUSHES)
_NOBS = Remedy(2, "Nobs", Topic.NOBS)
_HEELS = Remedy(2, "Heels", Topic.NOBS)
_MEANS = Remedy(5, "By counting", Topic.EXPECTATION)
_SEEN_CARDS = Remedy(6, "Use what you know", Topic.PROBABILITY)
_THE_PLAY = Remedy(7, "The play", Topic.PEGGING)
_THE_GO = Remedy(7, "Go and thirty-one", Topic.PEGGING)
_SAMPLE_SPACE = Remedy("A", "Count the deck", Topic.EVENTS)
_TWO_EVENTS = Remedy("A", "Two events at once", Topic.EVENTS)
_ADDITION = Remedy("A", "Adding chances", Topic.EVENTS)
_BRANCHES = Remedy("B", "Five cards, two draws", Topic.TWO_CARDS)
_PUTTING_BACK = Remedy("B", "Put it back", Topic.TWO_CARDS)
_BACKWARD = Remedy("B", "Reading a tree backward", Topic.TWO_CARDS)


class KnownMistake(StrEnum):
    """A mistake that we can recognise. A member equals its name, which files and reports hold."""

    wording: str
    """What the person did, to follow "Perhaps you"."""
    rule: str
    remedy: Remedy

    def __new__(cls, name: str, *record: Any) -> Self:
        """A member is written as its name, followed by the three fields above."""
        mistake = str.__new__(cls, name)
        mistake._value_ = name
        mistake.wording, mistake.rule, mistake.remedy = record
        return mistake


class Mistake(KnownMistake):
    """A way to miscount a hand. `recount` gives the count that each would make."""

    IGNORED_STARTER = (
        "ignored-starter",
        "left out the starter",
        "The starter counts as a fifth card.",
        _FIFTEENS,
    )
    TWO_CARD_FIFTEENS_ONLY = (
        "two-card-fifteens-only",
        "looked only for two-card fifteens",
        "Three, four or five cards can make 15 too.",
        _FIFTEENS,
    )
    MISSED_LONG_FIFTEENS = (
        "missed-long-fifteens",
        "missed a fifteen of four or five cards",
        "With small cards, add up all five, then leave out each in turn.",
        _FIFTEENS,
    )
    MULTIPLE_RUN_COUNTED_ONCE = (
        "multiple-run-counted-once",
        "counted a repeated run only once",
        "A run scores again for each different way of making it.",
        _MULTIPLE_RUNS,
    )
    DOUBLE_RUN_PAIR_TWICE = (
        "double-run-pair-twice",
        "counted a pair inside a run twice",
        "The points for a double run already include its pair.",
        _MULTIPLE_RUNS,
    )
    COUNTED_SHORTER_RUNS = (
        "counted-shorter-runs",
        "counted the short runs inside a longer one",
        "Only the longest run scores.",
        _RUNS,
    )
    THREE_OF_A_KIND_AS_THREE = (
        "three-of-a-kind-as-three",
        "scored three of a kind as 3",
        "Three of a kind holds three pairs, so it scores 6.",
        _PAIRS,
    )
    TEN_CARDS_PAIRED = (
        "ten-cards-paired",
        "paired different cards that are both worth 10",
        "A pair needs the same rank, not just the same value.",
        _PAIRS,
    )
    COURT_CARDS_ABOVE_TEN = (
        "court-cards-above-ten",
        "added a jack, queen or king as 11, 12 or 13",
        "Every picture card is worth 10.",
        _FIFTEENS,
    )
    ACE_HIGH_RUN = (
        "ace-high-run",
        "put an ace above a king in a run",
        "The ace is always low.",
        _RUNS,
    )
    FOUR_CARD_CRIB_FLUSH = (
        "four-card-crib-flush",
        "counted a four-card flush in the crib",
        "In a crib, the starter must match too.",
        Remedy(2, "The crib", Topic.CRIB),
    )
    FLUSH_WITH_STARTER = (
        "flush-with-starter",
        "made a flush from three cards and the starter",
        "A flush needs all four cards of a hand, or all five of a crib.",
        _FLUSHES,
    )
    MISSED_FLUSH = (
        "missed-flush",
        "missed the flush",
        "Four cards of one suit in a hand score 4, or 5 if the starter matches.",
        _FLUSHES,
    )
    MISSED_NOBS = (
        "missed-nobs",
        "missed nobs",
        "A held jack of the starter's suit scores 1.",
        _NOBS,
    )
    ANY_JACK_AS_NOBS = (
        "any-jack-as-nobs",
        "counted nobs for a jack of the wrong suit",
        "The jack must have the starter's suit.",
        _NOBS,
    )
    STARTER_JACK_AS_NOBS = (
        "starter-jack-as-nobs",
        "counted the starter as nobs",
        "Nobs is only for a jack that is held.",
        _HEELS,
    )
    HEELS_IN_THE_SHOW = (
        "heels-in-the-show",
        "added 2 for a jack as starter",
        "That is heels. The dealer takes it at the cut, never in this count.",
        _HEELS,
    )
    MISSED_ONE_FIFTEEN = (
        "missed-one-fifteen",
        "missed one fifteen",
        "Go through the fifteens in order.",
        _FIFTEENS,
    )
    EXTRA_FIFTEEN = (
        "extra-fifteen",
        "counted one fifteen too many",
        "Each set of cards counts once.",
        _FIFTEENS,
    )
    MISSED_ONE_PAIR = (
        "missed-one-pair",
        "missed one pair",
        "Go through the pairs in order.",
        _PAIRS,
    )
    EXTRA_PAIR = (
        "extra-pair",
        "counted one pair too many",
        "Each set of cards counts once.",
        _PAIRS,
    )
    NINETEEN_FOR_ZERO = (
        "nineteen-for-zero",
        "said nineteen to mean no points",
        "Players do, because no hand scores 19. As a number, write 0.",
        Remedy(3, "The scores that never happen", Topic.MIXED),
    )


class Slip(KnownMistake):
    """A way to get a task wrong. Each task says what answer it would give there."""

    MISSED_JUMBLED_RUN = (
        "missed-jumbled-run",
        "missed a run laid out of order",
        "In the play, any order will do.",
        _THE_PLAY,
    )
    PAIRED_ACROSS_A_CARD = (
        "paired-across-a-card",
        "paired two cards with another between",
        "A pair must be laid with no other card between.",
        _THE_PLAY,
    )
    ONLY_ONE_PAIR_PEGGED = (
        "only-one-pair-pegged",
        "pegged three or four of a rank as one pair",
        "Three of a kind pegs 6, and four of a kind pegs 12.",
        _THE_PLAY,
    )
    MISSED_THE_COUNT = (
        "missed-the-count",
        "missed a count of 15 or 31",
        "Add up all the cards laid.",
        _THE_PLAY,
    )
    MISSED_THE_GO = (
        "missed-the-go",
        "missed the point for the last card",
        "The last card pegs 1 if the count falls short of 31.",
        _THE_GO,
    )
    GO_AS_WELL_AS_31 = (
        "go-as-well-as-31",
        "added a point for the last card to 31",
        "The 2 for 31 takes its place.",
        _THE_GO,
    )
    COUNTED_ORDERS = (
        "counted-orders",
        "counted each set once for every order",
        "Divide by the number of orders.",
        Remedy(1, "How many sets are there?", Topic.COUNTING),
    )
    ADDED_THE_CHOICES = (
        "added-the-choices",
        "added the numbers of choices",
        "Choices made in turn multiply.",
        Remedy(1, "Runs", Topic.COUNTING),
    )
    STARTER_NOT_APART = (
        "starter-not-apart",
        "counted sets of five cards",
        "Any of the five could be the starter.",
        Remedy(4, "How many hands are there?", Topic.COUNTING),
    )
    USED_A_CARD_TWICE = (
        "used-a-card-twice",
        "let one card be drawn twice",
        "Each card that is drawn leaves one card fewer in the deck.",
        Remedy(5, "Pairs", Topic.PROBABILITY),
    )
    USED_EACH_CARD_ONCE = (
        "used-each-card-once",
        "used each card in only one pair",
        "A card may be in many pairs.",
        Remedy(1, "Pairs", Topic.COUNTING),
    )
    WHOLE_DECK = (
        "whole-deck",
        "divided by all 52 cards",
        "Only the cards that you have not seen are possible.",
        _SEEN_CARDS,
    )
    COUNTED_SEEN_CARDS = (
        "counted-seen-cards",
        "counted cards that you have seen",
        "A card that you have seen cannot be the starter.",
        _SEEN_CARDS,
    )
    ADDED_THE_CHANCES = (
        "added-the-chances",
        "added the chances for the two draws",
        "For one and then another, multiply.",
        Remedy(5, "What a simulation misses", Topic.PROBABILITY),
    )
    GAVE_THE_OPPOSITE = (
        "gave-the-opposite",
        "gave the chance that it does not happen",
        "Take that from 1.",
        Remedy(4, "Was your 8 lucky?", Topic.PROBABILITY),
    )
    UNWEIGHTED_MEAN = (
        "unweighted-mean",
        "took the scores as equally likely",
        "Weight each by its number of cases.",
        _MEANS,
    )
    LIKELIEST_FOR_MEAN = (
        "likeliest-for-mean",
        "gave the likeliest score",
        "The expected value is the mean of all cases.",
        _MEANS,
    )
    FORGOT_THE_POINTS = (
        "forgot-the-points",
        "counted pairs, not points",
        "Each pair scores 2.",
        Remedy(5, "Pairs", Topic.EXPECTATION),
    )
    OPPOSITE_EVENT = (
        "opposite-event",
        "answered for the opposite event",
        "An event and its complement share out the whole.",
        Remedy("A", "The complement", Topic.EVENTS),
    )
    WRONG_TOTAL = (
        "wrong-total",
        "divided by the wrong total",
        "Divide by all that could come up.",
        _SAMPLE_SPACE,
    )
    CHANCE_FOR_FREQUENCY = (
        "chance-for-frequency",
        "gave the chance for one cut",
        "Multiply it by the number of cuts.",
        Remedy("A", "How many to expect", Topic.EVENTS),
    )
    MISSED_A_REGION = (
        "missed-a-region",
        "left out one part of the diagram",
        "Check all four parts, with the one outside the circles.",
        _TWO_EVENTS,
    )
    MIXED_AND_WITH_OR = (
        "mixed-and-with-or",
        "mixed up “and” with “or”",
        "“And” needs both. “Or” needs at least one.",
        _TWO_EVENTS,
    )
    OVERLAP_TWICE = (
        "overlap-twice",
        "counted the overlap twice",
        "What is in both events counts only once.",
        _ADDITION,
    )
    WITHOUT_THE_OVERLAP = (
        "without-the-overlap",
        "left out the overlap",
        "“Or” includes the cards that are both.",
        _TWO_EVENTS,
    )
    WITH_THE_OVERLAP = (
        "with-the-overlap",
        "included the overlap",
        "Here, the cards that are both are left out.",
        _TWO_EVENTS,
    )
    MULTIPLIED_FOR_BOTH = (
        "multiplied-for-both",
        "multiplied the two chances",
        "Here, count the cards in the overlap.",
        _TWO_EVENTS,
    )
    PUT_THE_CARD_BACK = (
        "put-the-card-back",
        "worked as if the first card went back",
        "The first card is kept out, so one card fewer is left.",
        _BRANCHES,
    )
    KEPT_THE_CARD_OUT = (
        "kept-the-card-out",
        "worked as if the first card stayed out",
        "The first card goes back, so the pile is as it was.",
        _PUTTING_BACK,
    )
    WRONG_BRANCH = (
        "wrong-branch",
        "took the wrong card out of the pile",
        "Ask what the first card was, and count what is left.",
        _BRANCHES,
    )
    ADDED_ALONG_A_PATH = (
        "added-along-a-path",
        "added along a path",
        "For one thing and then another, multiply.",
        Remedy("B", "Along the branches", Topic.TWO_CARDS),
    )
    MISSED_A_PATH = (
        "missed-a-path",
        "missed a path through the tree",
        "Find every path that fits, and add them.",
        Remedy("B", "More than one path", Topic.TWO_CARDS),
    )
    IGNORED_THE_CONDITION = (
        "ignored-the-condition",
        "did not use what you were told",
        "Keep only the cases that fit it, and divide by those.",
        _BACKWARD,
    )
    REVERSED_THE_CONDITION = (
        "reversed-the-condition",
        "turned the condition round",
        "The chance of A given B is not that of B given A.",
        _BACKWARD,
    )


KNOWN_MISTAKES: tuple[KnownMistake, ...] = (*Mistake, *Slip)


# The count that each `Mistake` would make.

_Combinations: TypeAlias = list[Combination]
_Recount: TypeAlias = Callable[[Explanation], _Combinations]

ONE_OFF = {
    Mistake.MISSED_ONE_FIFTEEN: Kind.FIFTEEN,
    Mistake.EXTRA_FIFTEEN: Kind.FIFTEEN,
    Mistake.MISSED_ONE_PAIR: Kind.PAIR,
    Mistake.EXTRA_PAIR: Kind.PAIR,
}
"""The mistakes that are not habits, and could lie in any combination of their kind."""
_RECOUNTS: dict[Mistake, _Recount] = {}


def _miscount(mistake: Mistake) -> Callable[[_Recount], _Recount]:
    """Register a function as the model of a mistake."""
    return lambda function: _RECOUNTS.setdefault(mistake, function)


def recount(mistake: Mistake, count: Explanation) -> _Combinations:
    """List the combinations that someone with this mistake would find, given the right count."""
    return _RECOUNTS[mistake](count)


def mistaken_total(mistake: Mistake, count: Explanation) -> int:
    """Return the total that someone with this mistake would reach, given the right count."""
    return sum(combination.points for combination in recount(mistake, count))


def cards_concerned(mistake: Mistake, count: Explanation) -> tuple[Cards, ...]:
    """List the cards of each combination that the mistake adds, drops or changes."""
    if mistake is Mistake.IGNORED_STARTER:
        return (Cards((count.starter,)),)
    if mistake in ONE_OFF:
        return tuple(c.cards for c in of_kind(count, ONE_OFF[mistake]))
    right, wrong = Counter(count.combinations), Counter(recount(mistake, count))
    return tuple(dict.fromkeys(c.cards for c in (*(right - wrong), *(wrong - right))))


def of_kind(count: Explanation, kind: Kind) -> _Combinations:
    """List a count's combinations of one kind, such as its fifteens."""
    return [c for c in count.combinations if c.kind is kind]


def _five(count: Explanation) -> tuple[Card, ...]:
    return (*count.hand, count.starter)


def _without(count: Explanation, missed: Iterable[Combination]) -> _Combinations:
    gone = set(missed)
    return [c for c in count.combinations if c not in gone]


def _instead(count: Explanation, kind: Kind, mistaken: _Combinations) -> _Combinations:
    """Put mistaken combinations in the place of all the right ones of their kind."""
    return _without(count, of_kind(count, kind)) + mistaken


def _scoring(
    kind: Kind, groups: Iterable[Iterable[Card]], points: int | None = None
) -> _Combinations:
    """Score each group `points`, or one for each of its cards."""
    return [Combination(kind, cards, points or len(cards)) for cards in map(Cards, groups)]


@_miscount(Mistake.IGNORED_STARTER)
def _ignored_starter(count: Explanation) -> _Combinations:
    held = [c for c in count.combinations if count.starter not in c.cards]
    four = [count.hand] if same_suit(count.hand) and not count.crib else []
    sets = [c for c in held if c.kind in (Kind.FIFTEEN, Kind.PAIR)]
    return sets + runs(count.hand) + _scoring(Kind.FLUSH, four)


@_miscount(Mistake.TWO_CARD_FIFTEENS_ONLY)
def _two_card_fifteens(count: Explanation) -> _Combinations:
    return _without(count, (c for c in of_kind(count, Kind.FIFTEEN) if len(c.cards) > 2))


@_miscount(Mistake.MISSED_LONG_FIFTEENS)
def _missed_long_fifteens(count: Explanation) -> _Combinations:
    return _without(count, (c for c in of_kind(count, Kind.FIFTEEN) if len(c.cards) > 3))


@_miscount(Mistake.MULTIPLE_RUN_COUNTED_ONCE)
def _multiple_run_once(count: Explanation) -> _Combinations:
    return _without(count, of_kind(count, Kind.RUN)[1:])


@_miscount(Mistake.DOUBLE_RUN_PAIR_TWICE)
def _double_run_pair_twice(count: Explanation) -> _Combinations:
    in_runs = {card for run in of_kind(count, Kind.RUN) for card in run.cards}
    return [*count.combinations, *(c for c in of_kind(count, Kind.PAIR) if c.cards[0] in in_runs)]


@_miscount(Mistake.COUNTED_SHORTER_RUNS)
def _shorter_runs(count: Explanation) -> _Combinations:
    every = filter(is_run, subsets(sorted(_five(count))))
    return _instead(count, Kind.RUN, _scoring(Kind.RUN, every))


@_miscount(Mistake.THREE_OF_A_KIND_AS_THREE)
def _three_of_a_kind_as_three(count: Explanation) -> _Combinations:
    ranks = [card.rank for card in _five(count)]
    return [
        replace(c, points=1) if c.kind is Kind.PAIR and ranks.count(c.cards[0].rank) == 3 else c
        for c in count.combinations
    ]


@_miscount(Mistake.TEN_CARDS_PAIRED)
def _ten_cards_paired(count: Explanation) -> _Combinations:
    alike = ((a, b) for a, b in combinations(_five(count), 2) if a.value == b.value)
    return _instead(count, Kind.PAIR, _scoring(Kind.PAIR, alike, 2))


@_miscount(Mistake.COURT_CARDS_ABOVE_TEN)
def _court_cards_above_ten(count: Explanation) -> _Combinations:
    groups = (g for g in subsets(_five(count)) if sum(card.rank for card in g) == 15)
    return _instead(count, Kind.FIFTEEN, _scoring(Kind.FIFTEEN, groups, 2))


@_miscount(Mistake.ACE_HIGH_RUN)
def _ace_high_run(count: Explanation) -> _Combinations:
    def high(card: Card) -> int:
        return KING + 1 if card.rank == ACE else card.rank

    groups = subsets(sorted(_five(count)))
    either = [g for g in groups if is_run(g) or consecutive([high(card) for card in g])]
    longest = (g for g in either if len(g) == len(either[-1]))
    return _instead(count, Kind.RUN, _scoring(Kind.RUN, longest))


@_miscount(Mistake.FOUR_CARD_CRIB_FLUSH)
def _four_card_crib_flush(count: Explanation) -> _Combinations:
    return _instead(count, Kind.FLUSH, flush(count.hand, count.starter, crib=False))


@_miscount(Mistake.FLUSH_WITH_STARTER)
def _flush_with_starter(count: Explanation) -> _Combinations:
    suited = [card for card in _five(count) if card.suit == count.starter.suit]
    return [*count.combinations, *_scoring(Kind.FLUSH, [suited] if len(suited) == 4 else [])]


@_miscount(Mistake.MISSED_FLUSH)
def _missed_flush(count: Explanation) -> _Combinations:
    return _instead(count, Kind.FLUSH, [])


@_miscount(Mistake.MISSED_NOBS)
def _missed_nobs(count: Explanation) -> _Combinations:
    return _instead(count, Kind.NOBS, [])


@_miscount(Mistake.ANY_JACK_AS_NOBS)
def _any_jack_as_nobs(count: Explanation) -> _Combinations:
    jacks = ([card] for card in count.hand if card.rank == JACK)
    return _instead(count, Kind.NOBS, _scoring(Kind.NOBS, jacks))


def _for_the_starter(count: Explanation, points: int) -> _Combinations:
    """Add so many points to the right count if the starter is a jack."""
    jacks = [[count.starter]] if count.starter.rank == JACK else []
    return [*count.combinations, *_scoring(Kind.NOBS, jacks, points)]


@_miscount(Mistake.STARTER_JACK_AS_NOBS)
def _starter_jack_as_nobs(count: Explanation) -> _Combinations:
    return _for_the_starter(count, 1)


@_miscount(Mistake.HEELS_IN_THE_SHOW)
def _heels_in_the_show(count: Explanation) -> _Combinations:
    return _for_the_starter(count, 2)


@_miscount(Mistake.MISSED_ONE_FIFTEEN)
def _missed_one_fifteen(count: Explanation) -> _Combinations:
    return _without(count, of_kind(count, Kind.FIFTEEN)[:1])


@_miscount(Mistake.EXTRA_FIFTEEN)
def _extra_fifteen(count: Explanation) -> _Combinations:
    return [*count.combinations, *of_kind(count, Kind.FIFTEEN)[:1]]


@_miscount(Mistake.MISSED_ONE_PAIR)
def _missed_one_pair(count: Explanation) -> _Combinations:
    return _without(count, of_kind(count, Kind.PAIR)[:1])


@_miscount(Mistake.EXTRA_PAIR)
def _extra_pair(count: Explanation) -> _Combinations:
    return [*count.combinations, *of_kind(count, Kind.PAIR)[:1]]


@_miscount(Mistake.NINETEEN_FOR_ZERO)
def _nineteen_for_zero(count: Explanation) -> _Combinations:
    return list(count.combinations) or _scoring(Kind.FIFTEEN, [_five(count)], 19)
