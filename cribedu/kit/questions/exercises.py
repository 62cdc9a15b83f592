"""The lessons' exercises: `check`, and then the table that says how each exercise is marked.

The questions themselves are in the notebooks. Learners keep their notebooks, so an exercise's
name is never changed, reused or removed.
"""

import inspect
import linecache
import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, permutations, product
from math import comb, isqrt, sqrt
from statistics import mean
from types import FrameType
from typing import Any, TypeVar

from cribedu.cards import DECK, Card, parse_card, parse_cards
from cribedu.explanation import explain
from cribedu.kit.numbers import bounded
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import ExerciseEntry
from cribedu.kit.questions.exercise_kinds import (
    AnyHand,
    BestThrow,
    HandTotal,
    OneNumber,
    OneRank,
    OwnScorer,
    Square,
    as_text,
    mover_wins,
    right_or_hint,
)
from cribedu.kit.questions.labs import LAB_STEPS
from cribedu.kit.questions.question import Feedback, Question
from cribedu.notation import JACK, RANKS, CribbageError
from cribedu.odds.distributions import distribution
from cribedu.odds.hands import patterns
from cribedu.odds.quick_score import score
from cribedu.pegging import peg

NOT_A_POWER = "In Python, ^ does not mean a power. Write ** in its place."
_LONGEST_LOGGED_ANSWER = 1000


def check(exercise: str, answer: object) -> Feedback:
    """Mark an answer to a named exercise. A wrong answer gets a hint, never the solution.

    >>> check("pairs", ...)
    <Feedback: not tried>
    >>> check("pairs", 8)
    <Feedback: correct>
    """
    if not isinstance(exercise, str) or exercise not in EXERCISES:
        raise CribbageError(
            f"There is no exercise called {exercise!r}. The name comes first, as the lesson "
            'gave it, like cb.check("pairs", answer).'
        )
    if answer is ...:
        message = "Not tried yet. Put your answer in place of the three dots, and run this again."
        return Feedback(False, message, tried=False)
    feedback = marked(exercise, answer)
    this_frame = inspect.currentframe()
    caller = this_frame.f_back if this_frame else None
    if not feedback.correct and caller and _answer_has_a_caret(caller):
        return Feedback(False, NOT_A_POWER)
    if current := log.current():
        current.add(*new_tries([exercise_entry(exercise, answer, feedback)]))
    return feedback


def marked(exercise: str, answer: object) -> Feedback:
    """Mark an answer to a named exercise, without noting the try in the log as `check` does."""
    return verdict_on(EXERCISES[exercise], answer)


def verdict_on(question: Question, answer: object) -> Feedback:
    """Mark an answer to any question. An unreadable answer gets feedback, and raises nothing."""
    if isinstance(answer, str):  # A box may get all that the notebook's cell would hold.
        answer = re.sub(r"^\s*answer\s*=", "", answer).strip().strip("\"'“”‘’")
    try:
        if isinstance(answer, int):
            bounded(Fraction(answer))  # Or Python would refuse to quote it in a message.
        return question.mark(answer)
    except CribbageError as error:  # A beginner is better served by words than by a traceback.
        return Feedback(False, str(error))


def exercise_entry(exercise: str, answer: object, feedback: Feedback) -> ExerciseEntry:
    """Make the log's entry for one try at an exercise."""
    return ExerciseEntry(exercise, as_text(answer)[:_LONGEST_LOGGED_ANSWER], feedback.correct)


def new_tries(entries: Iterable[ExerciseEntry]) -> Iterator[ExerciseEntry]:
    """Leave out any entry that repeats the latest try, since running a cell again is no new try."""
    for entry in entries:
        last = log.latest(ExerciseEntry, entry.name)
        if not last or (last.answer, last.correct) != (entry.answer, entry.correct):
            yield entry


def _answer_has_a_caret(cell: FrameType) -> bool:
    """Look for ^ in the cell's source, since Python makes 48 of `answer = 50^2` with no error."""
    lines_so_far = linecache.getlines(cell.f_code.co_filename)[: cell.f_lineno]
    answers = [line for line in lines_so_far if re.match(r"answer\s*=", line)]
    return bool(answers and re.match(r"""[^#"']*\^""", answers[-1]))


# What the exercises are solved with.

_Outcome = TypeVar("_Outcome")

_DISCARD_DEAL = "5H 5S 7C 8D 9C QD"
_UNSEEN_AFTER_THE_DEAL = [card for card in DECK if card not in parse_cards("5H 5S 7C JD KS 2C")]
_FORECAST_GAP = Fraction((0.7 - 256 / 400) / sqrt(0.7 * 0.3 / 400))
"""How many standard errors 256 wins in 400 games lie from a forecast of 0.7."""


def _share(outcomes: Iterable[_Outcome], event: Callable[[_Outcome], bool]) -> Fraction:
    """Find the chance of an event by listing its equally likely outcomes."""
    happened = list(map(event, outcomes))
    return Fraction(sum(happened), len(happened))


class _FlushAndNobs(Question):
    """Asks for a starter that gives one crib both a flush and nobs."""

    def mark(self, answer: Any) -> Feedback:
        crib, cut = parse_cards("2S 4S 8S JS"), parse_card(answer)
        if cut in crib:
            hint = f"{cut} is in your crib already, so it cannot be the starter."
            return right_or_hint(False, hint)
        count = explain(crib, cut, crib=True)
        hint = f"With {count.starter}, the flush scores {count.flush} and nobs {count.nobs}."
        return right_or_hint(bool(count.flush and count.nobs), f"{hint} Think about its suit.")


def _pegged(cards: str, hint: str, slips: dict[int, str], last: bool = False) -> Question:
    """Ask what the last of these cards pegs."""
    return OneNumber(lambda: peg(cards, last=last)[-1].points, hint, slips)


def _standard_error(share: float, games: int) -> Fraction:
    return Fraction(sqrt(share * (1 - share) / games))


def _pair_given_a_low_lead() -> Fraction:
    low_with_a_pair = 50 * Fraction(6, 10)
    low_with_no_pair = 150 * Fraction(3, 10)
    return low_with_a_pair / (low_with_a_pair + low_with_no_pair)


def _rarest_below_28() -> int:
    hands = distribution()
    return min((points for points in hands if points < 28), key=hands.__getitem__)


# The exercises, by lesson.

RETIRED = {
    "another-29", "make-23", "rarest-score", "worst-starter", "patterns-of-four", "mean-of-a-keep",
    "need-nine",
}  # fmt: skip
"""No lesson sets these exercises now, but learners' copies of the lessons do."""

EXERCISES: dict[str, Question] = {
    # 00_start_here
    "read-the-total": OneNumber(
        lambda: score("6H 7C 8D 8S | 9H"),
        "Press Clear, click those five cards, and look for the word Total. "
        "If it is hidden, turn off One step at a time.",
        {
            10: "That leaves out the fifteens. Look for the word Total, not the last line.",
            12: "That is the hand without its starter. Pick 9♥ too.",
        },
    ),
    "swap-the-jack": OneNumber(
        lambda: score("5C 5D 5H 5S | JS"),
        "Press Swap on the jack, and then read the new total.",
        {29: "That is the total before the swap. Press Swap on the jack."},
    ),
    "make-twelve": AnyHand(
        lambda count: count.total == 12,
        "That scores {total}. Change one card at a time in the counter. Try several kings.",
    ),
    # 01_counting_a_hand
    "fifteens": OneNumber(
        lambda: explain("2C 3D 5H TS | KC").fifteens,
        "Try every set of two cards, and then every set of three. The 10 and the king are "
        "different cards.",
        {
            4: (
                "Is that the number of fifteens, or points? Each fifteen scores 2. Try the sets of"
                " three cards too."
            ),
            6: "One fifteen is missing. The king can take the place of the 10 in any fifteen.",
        },
    ),
    "pairs": OneNumber(
        lambda: explain("9C 9D 9H 4S | 4C").pairs,
        "How many different pairs can you pick from three nines? Each pair scores 2.",
        {
            5: "Three of a kind is not worth 3. Count the pairs inside it.",
            6: "That is right for the nines. The starter makes a pair too.",
        },
    ),
    "runs": OneNumber(
        lambda: explain("6C 7D 7H 8S | 8C").runs,
        "Multiply the choices of six, of seven and of eight. Each run scores its length.",
        {
            16: "That includes the pairs. Count only the runs.",
            4: "That is the number of runs. Each run scores 1 for each of its cards.",
            6: "That is two runs. Both the sevens and the eights can be chosen in two ways.",
        },
    ),
    "whole-hand": HandTotal("3C 4D 4H 5S | 7C", "Go in order: fifteens, then pairs, then runs."),
    "five-card-fifteen": AnyHand(
        lambda count: any(c.kind == "fifteen" and len(c.cards) == 5 for c in count.combinations),
        "The values of all five cards must add up to exactly 15, so use small cards.",
    ),
    # 02_flushes_nobs_and_the_crib
    "as-a-hand": HandTotal("2D 6D 7D JD | 9S", "Find the fifteens first, then look at the suits."),
    "as-a-crib": HandTotal(
        "2D 6D 7D JD | 9S", "Only the rule for a flush is different in a crib.", crib=True
    ),
    "two-jacks": HandTotal(
        "3H 4H 9H JC | JH",
        "Check which card is the starter. Then read the rules for a flush, nobs and heels again.",
    ),
    "flush-and-nobs": _FlushAndNobs(),
    # 03_the_perfect_29
    "four-fives-and-a-nine": HandTotal(
        "5C 5D 5H 5S | 9S", "The fives still make their own fifteens and pairs. Does the 9 help?"
    ),
    "chance-of-the-cut": OneNumber(
        lambda: distribution(holding="5C 5D 5H JS", excluding="2C 9D").probability(29),
        "How many cards have you not seen? How many of those cards would give you 29?",
        {
            Fraction(1, 48): "You have also seen the two cards that you threw.",
            Fraction(1, 52): "The cards that you have seen cannot be the starter.",
            Fraction(4, 46): "You hold three of the fives. How many are left?",
        },
    ),
    "best-with-four-sevens": OneRank(
        lambda: max((r for r in RANKS if r != 7), key=lambda r: score("7C 7D 7H 7S", Card(r, "C"))),
        "How many sevens does your starter need to make 15? In how many ways can you choose those"
        " sevens?",
        {
            8: (
                "An 8 makes a fifteen with any one seven, in 4 ways. Which rank would make a "
                "fifteen with two sevens?"
            )
        },
    ),
    "four-of-a-kind-24s": OneNumber(
        lambda: sum(r.ways for r in patterns() if r.pairs == 12 and r.total == 24),
        "First find the patterns of ranks. Two of the four alike, with the fifth card, must add "
        "up to 15.",
        {
            4: (
                "That is the number of patterns. Now choose the fifth card's suit, and choose "
                "which card is the starter."
            ),
            16: (
                "That is the number of sets of five cards. In each set, any of the five cards may "
                "be the starter."
            ),
            20: (
                "That is 4 times too small. Did you count all four patterns, and all four suits "
                "for the fifth card?"
            ),
        },
    ),
    # 04_the_score_distribution
    "small-deck": OneNumber(
        lambda: comb(20, 4) * 16,
        "Choose the four cards of the hand, and then choose a starter from the cards that are "
        "left.",
        {
            comb(20, 5): (
                "That is the number of sets of five cards. How many of the five cards could be the"
                " starter?"
            ),
            comb(20, 4): (
                "That is the number of hands of four cards. Each hand needs a starter too."
            ),
            comb(20, 4) * 20: "The starter cannot be one of the four in the hand.",
            comb(20, 4) * 48: "This deck has only 20 cards. How many are left for the starter?",
        },
    ),
    "twelve-or-more": OneNumber(
        lambda: distribution().at_least(12),
        "Add up the cases for every score from 12 to 29, and divide by all the cases.",
        {
            Fraction(317_340, 12_994_800): (
                "That is the probability of exactly 12. Add the higher scores too."
            ),
            Fraction(206_200, 12_994_800): (
                "That is the probability of more than 12. Include 12 itself."
            ),
        },
    ),
    "lost-in-the-crib": OneNumber(
        lambda: distribution(part="flush")[4],
        "Only the rule for a flush is different in a crib. To build such a case, choose a suit, "
        "four cards of that suit, and a starter.",
        {
            4 * comb(13, 4): (
                "That is the number of hands with four cards of one suit. How many starters can go"
                " with each hand?"
            ),
            4 * comb(13, 4) * 48: "With a starter of the same suit, the crib has its flush too.",
            comb(13, 4) * 39: "That counts the flushes of only one suit, and there are four suits.",
        },
    ),
    "at-least-one-five": OneNumber(
        lambda: 1 - Fraction(comb(48, 5), comb(52, 5)),
        "Use the complement. How many sets of five cards have no five in them?",
        {
            Fraction(comb(48, 5), comb(52, 5)): (
                "That is the chance of no five. Subtract it from 1."
            ),
            Fraction(20, 52): "Adding 4/52 five times counts a set with two fives twice.",
            Fraction(4 * comb(48, 4), comb(52, 5)): (
                "That is the chance of exactly one five. The five cards may hold more fives than "
                "that."
            ),
            1 - Fraction(48, 52) ** 5: (
                "That would be right if each card were put back. In a deal, the deck gets smaller "
                "with each card."
            ),
        },
    ),
    # 05_expected_points
    "pairs-in-six": OneNumber(
        lambda: comb(6, 2) * Fraction(3, 51) * 2,
        "In how many ways can you choose two of the six cards? Any two cards have the same chance"
        " of being a pair as in the lesson.",
        {
            Fraction(15, 17): "That is the expected number of pairs. Each pair scores 2 points.",
            Fraction(20, 17): "That is the answer for five cards, and this question has six.",
            Fraction(90, 52): "After the first card is dealt, only 51 cards are left.",
        },
    ),
    "flush-in-the-crib": OneNumber(
        lambda: distribution(crib=True, part="flush").mean,
        "The first card can have any suit, and each of the other four cards must match it. "
        "Multiply the chance of that by the 5 points.",
        {
            Fraction(33, 16_660): "That is the chance of a flush. How many points is it worth?",
            Fraction(5, 256): (
                "Each card that matches leaves one card fewer in that suit, and one card fewer in "
                "the deck."
            ),
            Fraction(33, 13_328): (
                "That is the answer for one particular suit. The first card can have any suit."
            ),
        },
    ),
    "two-card-fifteens": OneNumber(
        lambda: comb(5, 2) * Fraction(96, comb(52, 2)) * 2,
        "How many of the C(52, 2) sets of two cards make 15? That gives the chance for two cards."
        " Then go on as we did for pairs.",
        {
            Fraction(96, 1326): (
                "That is the chance that two particular cards make 15. Now count the ways to "
                "choose two of the five cards."
            ),
            Fraction(960, 1326): (
                "That is half of the answer. Did you score 2 points for each fifteen? If you "
                "counted cards in order, did you count both 7 then 8, and 8 then 7?"
            ),
            Fraction(192, 1326): (
                "That is the expected score of two particular cards. In how many ways can you "
                "choose two of the five cards?"
            ),
            Fraction(1280, 1326): (
                "That counts only a five with a card worth 10. A 6 with a 9, and a 7 with an 8, "
                "make 15 too."
            ),
        },
    ),
    "deals-needed": OneNumber(
        lambda: int((Fraction("3.1") / Fraction("0.02")) ** 2),
        "The standard error is 3.1 divided by the square root of n. Set that equal to 0.02.",
        {155: "That is the square root of n. Now square it.", 310: "Square 155. Do not double it."},
    ),
    # 06_choosing_a_discard
    "throw-as-dealer": BestThrow(
        _DISCARD_DEAL,
        "The crib is yours, so its points count for you. Which two cards will score most there?",
        {
            "9C QD": "That is a safe throw into your opponent's crib, but this crib is yours.",
            "7C 8D": "That is a fifteen for your crib, but it breaks up your run.",
        },
        dealer=True,
    ),
    "throw-as-pone": BestThrow(
        _DISCARD_DEAL,
        "Compare the net values: a better hand may not be worth what it gives your opponent's "
        "crib.",
        {
            "5H 5S": "Two fives are the best gift that a dealer can get.",
            "7C 8D": "That gives the dealer a fifteen, and the start of a run.",
        },
        dealer=False,
    ),
    "improve-the-run": OneNumber(
        lambda: distribution(holding="7C 8D 9C QD", excluding="5H 5S", part="runs").at_least(4),
        "List the ranks of starter that would help. How many cards of each rank have you not seen?",
        {
            Fraction(8, 46): (
                "That counts the starters that make the run longer. A 7, 8 or 9 would also help, "
                "by making a second run."
            ),
            Fraction(9, 46): (
                "That counts the starters that make a second run. Which starters would make the "
                "run longer?"
            ),
            Fraction(20, 46): "You hold a 7, an 8 and a 9, so only three of each are left.",
            Fraction(17, 48): "You have seen the two cards that you threw, as well.",
            Fraction(17, 52): "Divide by the cards that you have not seen.",
        },
    ),
    "given-a-ten-card": OneNumber(
        lambda: mean(
            Fraction(score("5H 5S 9C QD", c)) for c in DECK if c.value == 10 and c.code != "QD"
        ),
        "Keep only the starters that fit what you were told. Score the hand with each of those "
        "starters, and find the mean.",
        {
            10: "Most of those starters give 10 points, but one rank gives more.",
            Fraction(21, 2): "You hold one of the queens, so it cannot be the starter.",
            Fraction(156, 46): "Divide by the cases that are still possible, not by all 46.",
            Fraction(388, 46): "That is the mean before you were told anything.",
        },
    ),
    # 07_the_rest_of_the_deal
    "peg-a-run": _pegged(
        "2 4 3 5 A",
        "Add up the count. Then see how many of the last cards make a run, in any order.",
        {
            5: "Those are the points for the run. What do the cards add up to?",
            2: ("Those are the points for the fifteen. Do the last cards also make a run?"),
        },
    ),
    "peg-a-broken-run": _pegged(
        "7 6 8 6",
        "Work back from the last card. Do the last three cards make a run? Do the last four?",
        {
            2: "The sixes have another card between them, so they are not a pair.",
            3: ("The last three cards are 6, 8 and 6, which do not make a run."),
        },
    ),
    "peg-thirty-one": _pegged(
        "K 9 6 6",
        "What is the count? And what do the last two cards make?",
        {5: "The 2 points for thirty-one take the place of the point for the last card."},
        last=True,
    ),
    "best-card-to-lay": OneRank(
        lambda: max(RANKS, key=lambda card: peg([3, 3, 5, card])[-1].points),
        "Add up the count. Could one card score in two ways at once?",
        {
            5: "A five pegs 2, for a pair. Another rank pegs more.",
            3: (
                "The 5 would lie between your three and the other threes, so your three would not "
                "make a pair."
            ),
        },
    ),
    # 08_write_your_own_scorer
    "mend-the-pairs": OwnScorer("pairs"),
    "pairs-by-counting": OwnScorer("pairs"),
    "catch-the-scorer": AnyHand(
        lambda count: count.starter.rank == JACK,
        "On that hand, the faulty function is right. When does it see a jack that it should not?",
        "it counts the starter as nobs, and so gives 1 for a hand that should get 0.",
    ),
    "your-own-scorer": OwnScorer(None),
    # 09_real_hands
    "best-of-three-dice": OneNumber(
        lambda: _share(product(range(1, 7), repeat=3), lambda dice: max(dice) == 6),
        "The best die shows a six unless none of the dice does. Find the chance of no six, and "
        "use the complement.",
        {
            Fraction(125, 216): "That is the chance of no six. Subtract it from 1.",
            Fraction(1, 2): "Adding 1/6 three times counts a roll with two sixes twice.",
            Fraction(1, 216): "That is the chance of three sixes. One six is enough.",
            Fraction(11, 36): "That is the answer for two dice, and this question has three.",
        },
    ),
    "worse-of-two-dice": OneNumber(
        lambda: mean(Fraction(min(dice)) for dice in product(range(1, 7), repeat=2)),
        "Sort the 36 rolls by the number on the worse die. For a short cut, notice that the worse"
        " die and the better die add up to the total.",
        {
            Fraction(7, 2): (
                "That is the mean of a single die. Choosing the worse of two dice gives a lower "
                "mean."
            ),
            Fraction(161, 36): (
                "That is the mean of the better die. What do the means of the better die and the "
                "worse die add up to?"
            ),
        },
    ),
    "same-starter": OneNumber(
        lambda: _share(
            (card for card in DECK if card not in parse_cards("7C 8D 9C KD 2H 3S")),
            lambda card: card.rank in {6, 10} & {10, 11, 12},
        ),
        "Which starters make both events happen? Divide their number by the number of cards that "
        "you have not seen.",
        {
            Fraction(8 * 12, 46 * 46): (
                "That multiplies the two chances, as if there were two starters. There is only one."
            ),
            Fraction(4, 48): "You have seen the two cards that you threw, as well.",
            Fraction(8, 46): "That is the chance of A alone. Which rank is in both lists?",
            Fraction(12, 46): "That is the chance of B alone. Which rank is in both lists?",
            Fraction(20, 46): (
                "That adds the two chances. You want the starters that make both events happen."
            ),
            Fraction(16, 46): "That is the chance of A or B. You want the chance of A and B.",
        },
    ),
    "spread-of-a-match": OneNumber(
        lambda: Fraction("3.7") * isqrt(25),
        "For a sum of n independent scores, multiply one score's standard deviation by the square"
        " root of n.",
        {
            Fraction("3.7") * 25: (
                "Good and bad hands partly cancel, so the spread grows more slowly than that."
            ),
            Fraction("3.7") / 5: (
                "That is the standard deviation of the hands' mean. The question asks about their "
                "sum."
            ),
            Fraction("3.7"): "That is the standard deviation of a single hand.",
        },
    ),
    # 10_skill_or_luck
    "error-of-a-share": OneNumber(
        lambda: _standard_error(240 / 300, 300),
        "First find the share of the games that were won. Use that share as p in the formula for "
        "the standard error.",
        {
            _standard_error(0.8, 300) ** 2: "You still have to take the square root.",
            _standard_error(0.8, 300) * 2: "That is two standard errors, as in an interval.",
            _standard_error(0.5, 300): "That takes p as 0.5. Use this player's own share.",
            _standard_error(0.8, 240): "Divide by all the games, not just the wins.",
            _standard_error(0.8, 1): (
                "That is the standard deviation of one game. Divide it by the square root of the "
                "number of games."
            ),
            _standard_error(0.8, 300**2): (
                "Divide by the square root of the number of games, and not by the number itself."
            ),
            Fraction(4, 5): "That is the share. Now put it in the formula.",
        },
    ),
    "poll-interval": OneNumber(
        lambda: Fraction("0.52") - 2 * _standard_error(0.52, 1600),
        "Find the standard error, with p as 0.52. Then subtract two standard errors from 0.52.",
        {
            Fraction("0.52") - _standard_error(0.52, 1600): "Take away two standard errors.",
            Fraction("0.52") + 2 * _standard_error(0.52, 1600): (
                "That is the upper end of the interval. The question asks for the lower end."
            ),
            _standard_error(0.52, 1600): (
                "That is the standard error. Now subtract two standard errors from 0.52."
            ),
            2 * _standard_error(0.52, 1600): (
                "That is two standard errors. Now subtract that amount from 0.52."
            ),
        },
    ),
    "games-to-show": OneNumber(
        lambda: int(1 / Fraction("0.02") ** 2),
        "The edge is the lead over 50%, as a decimal. Square it, and divide 1 by that.",
        {
            50: "That is 1 divided by the edge. The edge must be squared.",
            625: "That uses the gap between 52% and 48%. The edge is the lead over 50%.",
            1 / Fraction("0.52") ** 2: "That uses the whole share. The edge is its lead over 50%.",
            25: "An edge of 2% is 0.02, not 0.2.",
            10_000: (
                "That many games would nearly always show the edge. It takes fewer games to show "
                "the edge half of the time."
            ),
        },
    ),
    "upset-in-three": OneNumber(
        lambda: _share(product("WWLLL", repeat=3), lambda games: games.count("W") >= 2),
        "List the ways for your friend to win two or three games, and add their chances.",
        {
            Fraction("0.288"): (
                "That is the chance of exactly two wins. Your friend may also win all three games."
            ),
            Fraction("0.16"): "There is more than one way to win two games of three.",
            Fraction("0.096"): (
                "That is the chance of two wins and a loss in one particular order. What other "
                "ways are there to win the match?"
            ),
            Fraction("0.648"): "That is your own chance of winning the match. Subtract it from 1.",
            Fraction("0.4"): "That is your friend's chance in a single game.",
        },
    ),
    "false-alarm": OneNumber(
        lambda: 1 - Fraction("0.95") ** 10,
        "Use the complement: first find the chance that nobody is misled.",
        {
            Fraction(1, 2): (
                "Adding the ten chances counts an outcome twice whenever two students are both "
                "misled."
            ),
            Fraction("0.95") ** 10: "That is the chance that nobody is misled. Subtract it from 1.",
            Fraction("0.5") * Fraction("0.95") ** 9: (
                "That is the chance that exactly one student is misled. Two or more students could"
                " be misled."
            ),
            Fraction("0.05"): "That is the chance for one student, and there are ten students.",
        },
    ),
    # 11_the_chance_of_winning
    "one-more-square": OneNumber(
        lambda: mover_wins(Square(4, 3)),
        "After heads you need 2 more points, and after tails you need 3. Either way, it is then "
        "the other player's turn.",
        {
            Fraction(19, 32): "That is the other player's chance. Subtract it from 1.",
            Fraction(13, 16): (
                "Subtract each of the two squares' chances from 1. Then add the results, and halve"
                " the sum."
            ),
            Fraction(3, 32): (
                "Check the square that you used after heads. The player to move then needs 3 "
                "points, and you need 2."
            ),
        },
    ),
    "one-deal-back": OneNumber(
        lambda: Fraction("0.3") + (1 - Fraction("0.3") - Fraction("0.1")) * (1 - Fraction("0.75")),
        "Draw a tree with three branches: you win now, your opponent wins now, or the game goes "
        "on. If the game goes on, the other player deals.",
        {
            Fraction("0.75"): "The 0.75 is the next dealer's chance, and that is your opponent.",
            Fraction("0.15"): (
                "That is your chance of winning in a later deal. Add your chance of winning in "
                "this deal."
            ),
            Fraction("0.55"): (
                "The next deal happens only if nobody wins in this deal. Multiply your later "
                "chance by the chance of that."
            ),
            Fraction("0.475"): "The game goes on only if neither of you goes out.",
        },
    ),
    "worth-the-gamble": OneNumber(
        lambda: Fraction(14, 46) + Fraction(46 - 14, 46) * Fraction("0.05"),
        "There are two ways to win. You may get a good starter, or you may get a bad starter and "
        "win anyway. Add the two chances.",
        {
            Fraction(14, 46): (
                "That is the chance of a good starter. You may also get a bad starter, and still "
                "win."
            ),
            Fraction(14, 46) + Fraction("0.05"): "The 0.05 applies only to the other 32 starters.",
            Fraction("0.2"): "That is the safe throw's chance.",
        },
    ),
    "test-a-forecast": OneNumber(
        lambda: _FORECAST_GAP,
        "Find the share of the games that were won, and the gap between that share and 0.7. "
        "Divide the gap by the standard error.",
        {
            Fraction("0.06"): "That is the gap. How many standard errors is it?",
            Fraction(sqrt(0.7 * 0.3 / 400)): (
                "That is one standard error. How many standard errors fit into the gap?"
            ),
            -_FORECAST_GAP: "That is the right size. Give it as a distance, with no minus sign.",
            Fraction("2.5"): "To test the forecast, use its own 0.7 in the standard error.",
        },
    ),
    # A_one_card
    "relative-frequency": OneNumber(
        lambda: Fraction(70, 250),
        "Divide the number of hearts by the number of cuts.",
        {
            Fraction(1, 4): "That is the probability. A relative frequency uses what happened.",
            70: "That is the frequency. Divide it by the number of cuts.",
            Fraction(70, 180): "Divide by all the cuts, with the hearts among them.",
            Fraction(180, 250): "That is the relative frequency of the cuts that were not hearts.",
            Fraction(250, 70): "That is upside down. A relative frequency is at most 1.",
        },
    ),
    "expect-no-picture": OneNumber(
        lambda: int(260 * _share(DECK, lambda card: card.rank < JACK)),
        "Use the complement to find the chance for one cut. Then multiply by the number of cuts.",
        {
            60: "That is how many are expected to be picture cards.",
            Fraction(40, 52): "That is the chance for one cut, and there are 260 cuts.",
            180: "A 10 is worth ten, but it is not a picture card.",
            40: "That is the number of such cards in one deck. There are 260 cuts.",
        },
    ),
    "spade-or-middle": OneNumber(
        lambda: _share(DECK, lambda card: card.suit == "S" or 6 <= card.rank <= 9),
        "Count the cards in each event. Then ask which cards you have counted twice.",
        {
            Fraction(29, 52): "Those events overlap, so some spades have been counted twice.",
            Fraction(4, 52): (
                "That is the chance that both events happen. “Or” needs only one of the events to "
                "happen."
            ),
            Fraction(21, 52): (
                "“Or” includes the cards that are in both events. Subtract those cards only once."
            ),
            25: (
                "That is the number of cards in the event. Divide it by the number of cards in the"
                " deck."
            ),
        },
    ),
    "cut-after-the-deal": OneNumber(
        lambda: _share(_UNSEEN_AFTER_THE_DEAL, lambda card: card.value in (5, 10)),
        "How many cards have you not seen? How many of those are fives, or are worth 10?",
        {
            Fraction(16, 52): "The sample space has only the cards that you have not seen.",
            Fraction(20, 46): (
                "Some of those 20 cards are among the six that you were dealt, so they cannot be "
                "cut."
            ),
            Fraction(20, 52): "That is for a whole deck. Take out your six cards first.",
            Fraction(18, 46): "You hold two fives, and also two cards that are worth 10.",
            Fraction(12, 46): "A 10 is worth 10 too, as well as the picture cards.",
        },
    ),
    "cribbage-and-chess": OneNumber(
        lambda: Fraction(18 + 14 - (30 - 5), 30),
        "Draw a Venn diagram. How many students are inside the circles? Why is 18 + 14 more than "
        "that number?",
        {
            Fraction(2, 30): (
                "Five students play neither game, so the circles hold fewer than 30 students."
            ),
            Fraction(25, 30): (
                "That is the chance that the student plays at least one of the games."
            ),
            Fraction(18 * 14, 900): "Do not multiply here. Find how many are in the overlap.",
            7: "That is the number of students. Divide by the whole class.",
            Fraction(7, 25): "Any of the 30 students could be picked, so divide by 30.",
        },
    ),
    # B_two_cards
    "two-ten-cards": OneNumber(
        lambda: _share(permutations(DECK, 2), lambda two: two[0].value == two[1].value == 10),
        "Multiply along the path. What is left in the deck after the first card?",
        {
            Fraction(16, 52) ** 2: (
                "That would be right if the first card were put back. Here the first card is kept "
                "out."
            ),
            Fraction(16 * 15, 52 * 52): (
                "After the first card, the whole deck has one card fewer too."
            ),
            Fraction(16 * 16, 52 * 51): (
                "After the first card, there is one card fewer that is worth 10."
            ),
            Fraction(16, 52) + Fraction(15, 51): (
                "To find the chance of one thing and then another, multiply the chances."
            ),
            Fraction(15, 51): (
                "That is the chance on the second branch alone. Multiply it by the chance on the "
                "first branch."
            ),
        },
    ),
    "exactly-one-five": OneNumber(
        lambda: _share(permutations(range(8), 2), lambda two: (two[0] < 3) != (two[1] < 3)),
        "Draw the tree. Which paths have exactly one five?",
        {
            Fraction(15, 56): (
                "That is the chance of one path through the tree. The five could come first or "
                "second."
            ),
            Fraction(30, 64): (
                "That would be right if the first card were put back. Here the first card is kept "
                "out."
            ),
            Fraction(36, 56): (
                "That is the chance of at least one five. Leave out the path with two fives."
            ),
        },
    ),
    "a-picture-in-two-cuts": OneNumber(
        lambda: _share(product(DECK, DECK), lambda two: max(two).rank >= JACK),
        "Find the chance that neither cut is a picture card, and subtract that chance from 1.",
        {
            Fraction(24, 52): "Adding counts the path with two picture cards twice.",
            Fraction(40, 52) ** 2: "That is the chance of no picture card. Subtract it from 1.",
            1 - Fraction(40 * 39, 52 * 51): "The first card goes back, so the deck is whole again.",
            Fraction(60, 169): (
                "That is the chance of exactly one picture card. Two picture cards count too."
            ),
        },
    ),
    "five-given-a-glimpse": OneNumber(
        lambda: _share(
            (card for card in DECK if card.suit in "DH" and card.rank < JACK),
            lambda card: card.rank == 5,
        ),
        "Keep only the cards that fit what you saw. How many of those are fives?",
        {
            Fraction(2, 52): "Divide by the cards that fit what you saw, and not by all 52.",
            Fraction(4, 52): (
                "That is the chance before your glimpse. Use both things that you saw."
            ),
            Fraction(4, 20): "Only two of the fives are red.",
            Fraction(1, 2): (
                "That is the chance of such a glimpse, given a five. You want the chance of a "
                "five, given the glimpse."
            ),
        },
    ),
    "pair-given-a-low-lead": OneNumber(
        _pair_given_a_low_lead,
        "Write a number of deals at each outcome of the tree. Then keep only the deals with a low"
        " card first.",
        {
            Fraction(6, 10): (
                "That is the chance of a low card, given a pair. You want the chance of a pair, "
                "given a low card."
            ),
            Fraction(1, 4): "That is the chance before you saw their card.",
            Fraction(30, 200): "Divide by the deals with a low card first, and not by all 200.",
            Fraction(2, 3): (
                "There are more deals with no pair. Use numbers of deals, not percentages."
            ),
            Fraction(1, 3): "The 30% is of the 150 deals with no pair, and not of all 200.",
        },
    ),
    # The three labs
    **LAB_STEPS,
    # Retired
    "another-29": AnyHand(
        lambda count: count.total == 29 and count.starter == Card(5, "H"),
        "That scores {total}. The starter must be 5♥. Which jack goes with it?",
    ),
    "make-23": AnyHand(
        lambda count: count.total == 23, "That scores {total}. Look at the table in Step 2."
    ),
    "rarest-score": OneNumber(
        _rarest_below_28,
        "Look for the shortest bar below 28 in the log plot, and confirm it in the table.",
        dict.fromkeys((19, 25, 26, 27), "That never happens at all. Choose a score that can."),
    ),
    "worst-starter": OneRank(
        lambda: min(RANKS, key=lambda starter: distribution(starter=starter).mean),
        "Look for the shortest bar in the plot of starters.",
    ),
    "patterns-of-four": OneNumber(
        lambda: len(list(combinations_with_replacement(RANKS, 4))),
        "Ranks may repeat, and order does not matter. Four of a kind is allowed.",
        {comb(13, 4): "Those have four different ranks. Ranks may repeat as well."},
    ),
    "mean-of-a-keep": OneNumber(
        lambda: distribution(holding="5H 5S 9C QD", excluding="7C 8D").mean,
        "Hold the four that you keep. The two that you threw are elsewhere, so exclude them.",
    ),
    "need-nine": OneNumber(
        lambda: distribution(holding="5H 7C 8D 9C", excluding="5S QD").at_least(9),
        "Count the starters that give 9 or more, out of the 46 that you have not seen.",
    ),
}
