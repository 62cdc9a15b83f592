"""How each step of the three labs is marked.

Most steps ask for a function. It is tried on cases that the lab does not show, and the first case
on which it fails is named. The right results come from the library's own sample spaces.
"""

import inspect
import io
import random
import re
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement
from math import isclose, log, sqrt
from numbers import Real
from statistics import mean
from typing import Any

from cribedu.cards import DECK, Card, parse_cards
from cribedu.display.words import listed
from cribedu.kit.questions.exercise_kinds import OneNumber
from cribedu.kit.questions.question import Feedback, Question
from cribedu.notation import JACK, RANKS, CribbageError
from cribedu.odds.distributions import of_all_hands
from cribedu.odds.hands import HandOutcome, deals, hands
from cribedu.odds.quick_score import score

_LONGEST_QUOTE = 150
_THREE_DOTS = re.compile(r"^\s*\.\.\.", re.MULTILINE)


class _Fault(Exception):
    """What is wrong with a student's work, in a sentence or two for the student."""


@dataclass
class LabFunction(Question):
    """Asks for a function. `test` tries the function, and raises `_Fault` if it is wrong."""

    test: Callable[["_Trial"], None]

    def mark(self, answer: object) -> Feedback:
        if not callable(answer):
            raise CribbageError("Give the name of your function, with no brackets or quotes.")
        try:
            with _seeded():
                self.test(_Trial(answer))
        except _Fault as fault:
            if _still_has_its_dots(answer):
                words = "Not tried yet. Put your code in place of the three dots, and run it."
                return Feedback(False, words, tried=False)
            return Feedback(False, f"Not yet. {fault}")
        return Feedback(True, "Right. Your function passed on cases that this page does not show.")


@dataclass
class LabResult(Question):
    """Asks for a figure or a table. `test` looks at it, and raises `_Fault` if it is wrong."""

    test: Callable[[Any], None]

    def mark(self, answer: object) -> Feedback:
        try:
            self.test(answer)
        except _Fault as fault:
            return Feedback(False, f"Not yet. {fault}")
        return Feedback(True, "Right.")


class _Trial:
    """A student's function, which is called so that any failure names the call."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._call, self._printed = function, "", ""

    def __call__(self, *arguments: object) -> Any:
        name = getattr(self._function, "__name__", "your function")
        self._call = f"{name}({', '.join(map(_briefly, arguments))})"
        try:
            with redirect_stdout(io.StringIO()) as output:
                result = self._function(*arguments)
                result = list(result) if isinstance(result, Iterator) else result
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            own = [frame for frame in frames if frame.filename == frames[0].filename]
            line = f" The line was: {own[-1].line}" if own and own[-1].line else ""
            cause = f"{type(error).__name__}: {str(error).rstrip('.')}"
            raise _Fault(f"{self._call} raised {cause}.{line}") from error
        self._printed = output.getvalue().strip()
        if result is None:
            raise self.fault("gave None. Does it lack a return, for this case?")
        return result

    def fault(self, words: str) -> _Fault:
        """Blame the latest call, and show anything that the call printed."""
        printed = f" It printed: {self._printed[:500]}" if self._printed else ""
        return _Fault(f"{self._call} {words}{printed}")

    def expect(self, right: object, *arguments: object, hint: str) -> None:
        """Call the function, and blame it unless it gives the right result."""
        result = self(*arguments)
        if isinstance(right, Mapping) and isinstance(result, Mapping):
            # The key 0 comes last, since its value is often only what the other keys leave over.
            for key in sorted([*right, *result], key=lambda key: key == 0):
                if not _agree(found := result.get(key, 0), wanted := right.get(key, 0)):
                    wrong = f"gave a dict in which the key {key!r} has {_briefly(found)}"
                    raise self.fault(f"{wrong}, but that key should have {wanted}. {hint}")
        elif not _agree(result, right):
            raise self.fault(f"gave {_briefly(result)}, and should give {_briefly(right)}. {hint}")


def _agree(result: Any, right: Any) -> bool:
    if isinstance(right, float):
        return isinstance(result, Real) and isclose(result, right, rel_tol=1e-6, abs_tol=1e-12)
    is_a_list_for_a_tuple = isinstance(result, list) and isinstance(right, tuple)
    return bool((tuple(result) if is_a_list_for_a_tuple else result) == right)


def _briefly(value: object) -> str:
    is_cards = isinstance(value, list) and value and all(isinstance(c, Card) for c in value)
    text = f"[{' '.join(map(str, value))}]" if is_cards and isinstance(value, list) else repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


@contextmanager
def _seeded() -> Iterator[None]:
    """Make a check give the same verdict every time, and leave the student's shuffle as it was."""
    state = random.getstate()
    random.seed(29)
    try:
        yield
    finally:
        random.setstate(state)


def _still_has_its_dots(function: Callable[..., Any]) -> bool:
    try:
        return bool(_THREE_DOTS.search(inspect.getsource(function)))
    except (OSError, TypeError):
        return False


def _as_a_case(result: Any) -> tuple[frozenset[Card], Card] | None:
    """Read a (hand, starter) pair of five different cards, or else give None."""
    match result:
        case [[Card(), Card(), Card(), Card()] as hand, Card() as starter]:
            return (frozenset(hand), starter) if len({*hand, starter}) == 5 else None
    return None


# Simulate it.


def _deals_fairly(deal: _Trial) -> None:
    cases = []
    for _ in range(300):
        if not (case := _as_a_case(result := deal())):
            raise deal.fault(
                f"gave {_briefly(result)}. It should give a list of four cards and then one more "
                "card, which is not in a list. All five cards must be different, so take them "
                "from the same shuffle."
            )
        cases.append(case)
    if len(set(cases)) < 290:
        raise deal.fault("gives the same cards again and again. Keep random.seed out of it.")
    starter_is_highest = sum(starter > max(hand) for hand, starter in cases)
    if len({card for hand, _ in cases for card in hand}) < 52 or starter_is_highest > 120:
        raise deal.fault("favours some cards. Deal from all of cb.DECK, and do not sort the five.")


def _simulates(simulate: _Trial) -> None:
    for deals_wanted in (1, 7, 3000):
        scores = simulate(deals_wanted)
        if not isinstance(scores, list) or not all(isinstance(each, int) for each in scores):
            raise simulate.fault(f"gave {_briefly(scores)}, and should give a list of scores.")
        if len(scores) != deals_wanted:
            raise simulate.fault(
                f"gave a list of {len(scores)}, and should give a list of {deals_wanted}. Start an "
                "empty list inside the function, loop over range(n), and return after the loop."
            )
    if len(set(scores)) < 10:
        raise simulate.fault("repeats the same few scores. Deal again each time round the loop.")
    if abs(mean(scores) - of_all_hands().mean) > 0.3:
        raise simulate.fault(f"has a mean of {mean(scores):.2f}, which is too far from 4.77.")


def _finds_shares(shares: _Trial) -> None:
    for scores in ([7, 7, 12, 0, 7], [29], [2, 4, 4, 2, 6, 0, 8, 4]):
        right = {each: scores.count(each) / len(scores) for each in scores}
        shares.expect(
            right, scores, hint="Divide each count by the number of scores, and do not round."
        )


def _bars_of(ax: Any) -> dict[int, float]:
    if not hasattr(ax, "patches") or not hasattr(ax, "get_xlabel"):
        raise _Fault("Give the Axes that you drew on, as in answer = ax.")
    bars = next(iter(ax.containers), ())
    return {round(bar.get_x() + bar.get_width() / 2): bar.get_height() for bar in bars}


def _is_a_chart_of_shares(ax: Any) -> None:
    if not (bars := _bars_of(ax)):
        raise _Fault("That Axes has no bars. Draw them with ax.bar.")
    if not isclose(total := sum(bars.values()), 1, abs_tol=0.001):
        raise _Fault(f"The bars add up to {total:g}. Shares add up to 1, so draw shares(scores).")
    exact = of_all_hands()
    if any(abs(bars.get(each, 0) - exact.probability(each)) > 0.08 for each in exact):
        raise _Fault("Put each bar at its own score, and simulate at least 1,000 deals.")
    if not (ax.get_xlabel() and ax.get_ylabel()):
        raise _Fault("The bars are right. Now name both axes, with ax.set(xlabel=..., ylabel=...).")


def _has_the_exact_dots(ax: Any) -> None:
    _is_a_chart_of_shares(ax)
    drawn = [line.get_xydata() for line in ax.lines if line.get_marker() != "None"]
    drawn += [scatter.get_offsets() for scatter in ax.collections]
    dots = {round(x): y for points in drawn for x, y in points}
    exact = of_all_hands()
    for each in exact:
        if not isclose(dots.get(each, -1), exact.probability(each), abs_tol=1e-6):
            chance = float(exact.probability(each))
            raise _Fault(f"The score {each} needs a dot at its exact probability, {chance:.3g}.")


def _finds_the_error(error_of: _Trial) -> None:
    hint = (
        "Find the mean of the scores first, and then its distance from true_mean, which has more "
        "digits than 4.77. A distance is never negative."
    )
    for scores in ([10, 12], [0, 2, 4], [0, 6, 12], [5]):
        right = float(abs(Fraction(sum(scores), len(scores)) - of_all_hands().mean))
        error_of.expect(right, scores, hint=hint)


def _finds_the_typical_error(typical_error: _Trial) -> None:
    for deals_wanted in (16, 144):
        # The mean distance of a normal variable from its centre is 0.8 standard deviations.
        right = 0.8 * of_all_hands().stdev / sqrt(deals_wanted)
        result = typical_error(deals_wanted)
        if not isinstance(result, Real) or not 0.55 * right < float(result) < 1.45 * right:
            raise typical_error.fault(
                f"gave {_briefly(result)}, and should give about {right:.2f}. Simulate afresh for "
                "each of the 50 errors, and then take the mean of the errors."
            )


def _finds_the_chance_of_none(chance_of_none: _Trial) -> None:
    for chance, tries in ((0.1, 2), (0.25, 5), (0.001, 3000)):
        hint = "Every one of the n deals must miss, so multiply n chances of a miss together."
        chance_of_none.expect((1 - chance) ** tries, chance, tries, hint=hint)


# Count every hand.

_SMALL_DECKS = ("AC 4D 7H 7S JD", "2H 3H 4H 5H JH 9C", "5C 5D 5H 5S JD 6C QD")
_SETS_OF_RANKS = ([4, 5, JACK], [2, 3, 10, JACK, 13], list(RANKS))
_RANK_CASES = (
    ((2, 6, 9, 13), 4),
    ((2, 6, 9, 13), 9),
    ((3, 3, 8, 12), 1),
    ((5, 5, 5, JACK), 5),
    ((7, 7, 7, 7), 7),
    ((1, 8, 10, JACK), 3),
    ((1, 8, 10, JACK), 8),
    ((1, 8, 10, JACK), JACK),
    ((4, 4, JACK, JACK), 4),
    ((4, JACK, JACK, JACK), JACK),
)
"""Each is the ranks of a hand and of its starter. They cover every way that suits can matter."""


def _cases_of(deck: Sequence[Card]) -> list[tuple[frozenset[Card], Card]]:
    fives = combinations(deck, 5)
    return [(frozenset(five) - {starter}, starter) for five in fives for starter in five]


def _lists_every_case(every_case: _Trial) -> None:
    for deck in map(list, map(parse_cards, _SMALL_DECKS)):
        result = every_case(list(deck))
        if not isinstance(result, list) or not all(map(_as_a_case, result)):
            items = result if isinstance(result, list) else []
            wrong = next((item for item in items if not _as_a_case(item)), result)
            raise every_case.fault(
                f"gave {_briefly(wrong)}. It should give a list of (hand, starter) pairs, and a "
                "starter cannot be a card that is in its hand."
            )
        right = _cases_of(deck)
        if len(result) != len(right) or set(map(_as_a_case, result)) != set(right):
            raise every_case.fault(
                f"gave {len(result)} cases, and should give {len(right)} different cases. "
                "Each hand goes with every card that it leaves in the deck."
            )


def _tallies_a_deck(tally: _Trial) -> None:
    for deck in map(list, map(parse_cards, _SMALL_DECKS)):
        right = Counter(score(list(hand), starter) for hand, starter in _cases_of(deck))
        tally.expect(
            right, deck, hint="Each key is a total, and its value is the cases with that total."
        )


def _times_one_case(seconds_per_case: _Trial) -> None:
    deck = list(DECK[::6])
    start = time.perf_counter()
    result = seconds_per_case(deck)
    whole_call = time.perf_counter() - start
    cases = len(_cases_of(deck))
    # The timed part is most of the call, but a busy computer may pause at any point.
    if not isinstance(result, Real) or not 0.005 < float(result) * cases / whole_call <= 2:
        raise seconds_per_case.fault(
            f"gave {_briefly(result)}. Read the clock, call tally(deck), and read the clock again. "
            f"Then divide by the number of cases in the deck that was given, which here is {cases}."
        )


def _lists_the_patterns(hand_patterns: _Trial) -> None:
    for ranks in ([3, 8], *_SETS_OF_RANKS):
        right, result = list(combinations_with_replacement(ranks, 4)), hand_patterns(list(ranks))
        if not isinstance(result, list) or sorted(result) != right:
            raise hand_patterns.fault(
                f"gave {_briefly(result)}. It should give a list of {len(right):,} tuples, which "
                f"starts with {right[0]} and {right[1]}. A rank may repeat in a hand."
            )


def _with_those_ranks(hand: tuple[int, ...], starter: int) -> list[tuple[HandOutcome, int]]:
    """List the outcomes that have these ranks, which differ only in their flush and nobs."""
    return [
        (outcome, ways)
        for outcome, ways in hands().items()
        if outcome.starter_rank == starter and outcome.hand_ranks == hand
    ]


def _by_ranks(right: Callable[[Any], object], hint: str) -> LabFunction:
    """Ask for a function of a hand's ranks and a starter's rank."""

    def test(function: _Trial) -> None:
        for hand, starter in _RANK_CASES:
            function.expect(right(_with_those_ranks(hand, starter)), hand, starter, hint=hint)

    return LabFunction(test)


def _ways_where(test: Callable[[HandOutcome], object], outcomes: Any) -> int:
    return sum(ways for outcome, ways in outcomes if test(outcome))


def _flush_ways(outcomes: Any) -> tuple[int, int]:
    return _ways_where(lambda h: h.flush == 4, outcomes), _ways_where(
        lambda h: h.flush == 5, outcomes
    )


def _by_suit_points(outcomes: Any) -> dict[int, int]:
    return {outcome.flush + outcome.nobs: ways for outcome, ways in outcomes}


def _builds_the_table(table: _Trial, *, with_suits: bool) -> None:
    for ranks in _SETS_OF_RANKS[:2]:
        space = hands(excluding=[card for card in DECK if card.rank not in ranks])
        right = space.distribution(
            "total" if with_suits else lambda h: h.fifteens + h.pairs + h.runs
        )
        hint = (
            "Go through every pattern, and every starter in ranks. Add each group's ways with +=."
        )
        if with_suits:
            hint += " A group's score is its rank points plus its suit points."
        table.expect(dict(right), list(ranks), hint=hint)


# What if?


def _of_outcomes(right: Callable[[HandOutcome], object], hint: str) -> LabFunction:
    """Ask for an event or a variable, which is tried on a spread of the outcomes."""

    def test(function: _Trial) -> None:
        for outcome, _ in hands().items()[::23]:
            expected = right(outcome)
            if isinstance(expected, bool) and bool(function(outcome)) == expected:
                continue
            function.expect(expected, outcome, hint=hint)

    return LabFunction(test)


def _has_the_mean_for_each_starter(answer: Any) -> None:
    if hasattr(answer, "columns"):  # A table of one column stands for that column.
        answer = answer.squeeze("columns")
    if not hasattr(answer, "items") or hasattr(answer, "columns"):
        raise _Fault("Give one column of means, with the starter's rank as its index.")
    means, right = dict(answer.items()), hands().mean(by="starter_rank")
    if means.keys() != right.keys():
        raise _Fault("There should be one mean for each starter_rank, from 1 to 13.")
    if wrong := [rank for rank in right if not isclose(means[rank], right[rank], abs_tol=0.006)]:
        raise _Fault(
            f"The mean is wrong for these ranks: {listed(wrong[:3])}. The rows are not equally "
            "likely, so add up total × ways in each group, and divide by that group's ways. "
            "Keep at least two decimal places."
        )


def _best_target(targets: Iterable[int]) -> int:
    return max(targets, key=lambda target: hands(target=target).mean())


LAB_STEPS: dict[str, Question] = {
    # 12_simulate_it
    "lab-deal": LabFunction(_deals_fairly),
    "lab-simulate": LabFunction(_simulates),
    "lab-shares": LabFunction(_finds_shares),
    "lab-bar-chart": LabResult(_is_a_chart_of_shares),
    "lab-exact-dots": LabResult(_has_the_exact_dots),
    "lab-error": LabFunction(_finds_the_error),
    "lab-typical-error": LabFunction(_finds_the_typical_error),
    "lab-a-tenth-of-the-error": OneNumber(
        lambda: 10**2,
        "Four times the deals halve the error. How many times the deals would give a third of it?",
        {
            10: "Ten times the deals divide the error only by √10, which is about 3.",
            20: "Each halving takes four times the deals, so the factor is squared.",
            40: "Each halving takes four times the deals, so the factor is squared.",
        },
    ),
    "lab-chance-of-none": LabFunction(_finds_the_chance_of_none),
    "lab-even-chance-of-29": OneNumber(
        lambda: Fraction(log(0.5) / log(1 - of_all_hands().probability(29))) / 10**6,
        "Try values of n in chance_of_none until it gives 0.5. Give the answer in millions.",
        {
            2_251_827: "That is the number of deals. Give it in millions.",
            Fraction("1.62435"): "That is half of 3,248,700, but the chances do not just add up.",
            Fraction("3.2487"): "After that many deals, the chance of no 29 is down to 37%.",
        },
    ),
    # 13_count_every_hand
    "lab-every-case": LabFunction(_lists_every_case),
    "lab-tally": LabFunction(_tallies_a_deck),
    "lab-timing": LabFunction(_times_one_case),
    "lab-hand-patterns": LabFunction(_lists_the_patterns),
    "lab-ways": _by_ranks(
        partial(_ways_where, lambda _: True),
        "The starter has 4 suits, and it leaves only 3 cards of its own rank for the hand.",
    ),
    "lab-table-without-suits": LabFunction(partial(_builds_the_table, with_suits=False)),
    "lab-nobs-ways": _by_ranks(
        partial(_ways_where, lambda h: h.nobs),
        "A jack's rank is 11. Each jack in the hand gives nobs in a quarter of the ways, unless "
        "the starter is a jack.",
    ),
    "lab-flush-ways": _by_ranks(
        _flush_ways,
        "A hand with a pair is never a flush. A starter that pairs the hand is of another suit.",
    ),
    "lab-suit-points": _by_ranks(
        _by_suit_points,
        "A flush of five scores 6 if the hand has a jack, and otherwise 5. Take only the cases "
        "that score 6 out of the ways with nobs.",
    ),
    "lab-whole-table": LabFunction(partial(_builds_the_table, with_suits=True)),
    # 14_what_if
    "lab-no-fifteen": _of_outcomes(
        lambda h: h.fifteens == 0 and h.total > 0,
        "The hand must have no points for fifteens, and also a total above 0.",
    ),
    "lab-eight-given-a-five": OneNumber(
        lambda: hands().given(lambda h: 5 in h.hand_ranks).probability(lambda h: h.total >= 8),
        "Put what you know in .given(...), and what you are asking in .probability(...). "
        "A score of 8 itself counts.",
        {
            Fraction(11209, 34635): "That counts the starter too. Use hand_ranks, and not ranks.",
            Fraction(302772, 615605): "That is the chance of a five, given the score. Swap them.",
            Fraction(25231, 270725): "That is the chance of both. Put the five in .given(...).",
        },
    ),
    "lab-starter-pairs": OneNumber(
        lambda: deals(4, 1).probability(lambda packets: packets[1][0] in packets[0]),
        "The second packet is a tuple with one rank in it. Is that rank in the first packet?",
        {0: "The starter's packet is a tuple, so take its one rank out with [0]."},
    ),
    "lab-joint-cell": OneNumber(
        lambda: hands().probability(lambda h: h.fifteens == 0 and h.pairs == 0),
        "Find the square for 0 and 0, and divide its cases by all of the cases.",
        {1556480: "That is the number of cases. Divide it by all of the cases."},
    ),
    "lab-correlation": OneNumber(
        lambda: Fraction(hands().joint("pairs", "runs").correlation),
        "Make the joint table of pairs and runs, and ask it for its .correlation.",
    ),
    "lab-groupby": LabResult(_has_the_mean_for_each_starter),
    "lab-best-target": OneNumber(
        partial(_best_target, range(13, 18)),
        "Loop over the targets, and print the mean of cb.hands(target=target) for each.",
    ),
    "lab-lucky-sevens": _of_outcomes(
        lambda h: h.total + h.ranks.count(7),
        "Add one point to the total for each seven, and count a seven that is the starter too.",
    ),
}
