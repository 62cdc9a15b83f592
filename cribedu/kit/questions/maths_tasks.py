"""Tasks on counting, then on probability, and then on expectation, each with its working.

`task_codes.py` gives each task its code, and says what its numbers may be.
"""

from dataclasses import replace
from fractions import Fraction
from math import comb, factorial, perm, prod

from cribedu.cards import DECK, Card, Cards
from cribedu.display.words import listed, plural
from cribedu.kit.questions.mistakes import Slip
from cribedu.kit.questions.question import TRIVIAL
from cribedu.kit.questions.task import Task
from cribedu.notation import JACK

_SEEN = "You have seen these cards, and no others."


def _times(numbers: range | tuple[int, ...]) -> str:
    return " × ".join(map(str, numbers))


def _pile(copies: tuple[int, ...], names: tuple[str, ...]) -> str:
    held = listed(plural(n, name) for n, name in zip(copies, names, strict=True))
    return f"A pile holds {held}."


# Counting.


def choose(n: int, k: int) -> Task:
    """Ask for the number of ways to choose k cards from n."""
    return Task(
        f"You have {n} different cards. In how many ways can you choose {k} of them?",
        comb(n, k),
        "First count the ways to pick the cards one after another. How many different orders "
        "give the same set of cards?",
        f"Count the ways to pick in order, and divide by the orders of {k} cards: "
        f"C({n}, {k}) = ({_times(range(n, n - k, -1))}) / {factorial(k)}.",
        {Slip.COUNTED_ORDERS: perm(n, k), Slip.USED_A_CARD_TWICE: n**k},
        rules={
            Slip.USED_A_CARD_TWICE: "Each card that you pick leaves one card fewer to pick from. "
            "Then divide by the number of orders, since the order does not matter."
        },
        difficulty=k if n >= 8 else TRIVIAL,
    )


def cases(n: int) -> Task:
    """Ask how many hands with a starter a deck of n cards can give."""
    return Task(
        f"A small deck has {n} cards. In how many ways can it give a hand of four and a starter?",
        comb(n, 4) * (n - 4),
        "Choose the hand, and then the starter from the cards that are left.",
        f"There are C({n}, 4) = {comb(n, 4)} hands, and each hand leaves {n - 4} starters. "
        f"By the product rule, {comb(n, 4)} × {n - 4}.",
        {
            Slip.STARTER_NOT_APART: comb(n, 5),
            Slip.USED_A_CARD_TWICE: comb(n, 4) * n,
            Slip.ADDED_THE_CHOICES: comb(n, 4) + n - 4,
            Slip.COUNTED_ORDERS: perm(n, 5),
        },
        rules={
            Slip.USED_A_CARD_TWICE: "The starter cannot be one of the four cards in the hand.",
            Slip.COUNTED_ORDERS: "Divide by the number of orders of the four cards in the hand.",
        },
    )


def runs(a: int, b: int, c: int, d: int) -> Task:
    """Ask how many runs 2-3-4-5 can be made from so many copies of each rank."""
    copies = (a, b, c, d)
    return Task(
        f"{_pile(copies, ('two', 'three', 'four', 'five'))} In how many ways can you make 2-3-4-5?",
        prod(copies),
        "A run needs one card of each rank. How many choices do you have for each rank?",
        f"By the product rule, multiply the choices for each rank: {_times(copies)}.",
        {Slip.ADDED_THE_CHOICES: sum(copies)},
        difficulty=1 if min(copies) > 1 else TRIVIAL,
    )


def pairs(a: int, b: int, c: int) -> Task:
    """Ask how many pairs there are among so many jacks, queens and kings."""
    copies = (a, b, c)
    right = sum(comb(n, 2) for n in copies)
    terms = " + ".join(f"C({n}, 2)" for n in copies)
    return Task(
        f"{_pile(copies, ('jack', 'queen', 'king'))} How many different pairs are in the pile?",
        right,
        "Take one rank at a time. How many ways are there to choose two of its cards?",
        f"Choose two cards of one rank, and add up over the ranks: {terms}.",
        {Slip.COUNTED_ORDERS: 2 * right, Slip.USED_EACH_CARD_ONCE: sum(n // 2 for n in copies)},
        rules={
            Slip.COUNTED_ORDERS: "Count each pair once. Give the number of pairs, not their points."
        },
        difficulty=1 if min(copies) > 1 and sorted(copies)[1] > 2 else TRIVIAL,
    )


# Probability.


def _starter_among(wanted: list[Card], seen: Cards, question: str, which: str) -> Task:
    """Ask for the share of the unseen cards that are wanted. `which` ends the method's sentence."""
    left = sum(card not in seen for card in wanted)
    unseen = len(DECK) - len(seen)
    return Task(
        f"{_SEEN} {question}",
        Fraction(left, unseen),
        "The starter is one of the cards that you have not seen. How many unseen cards are "
        f"there, and how many of them {which}?",
        f"Of the {unseen} unseen cards, {left} {which}.",
        {
            Slip.WHOLE_DECK: Fraction(left, len(DECK)),
            Slip.COUNTED_SEEN_CARDS: Fraction(len(wanted), unseen),
        },
        seen,
    )


def ten(seen: Cards) -> Task:
    """Ask for the chance that the starter is worth 10."""
    question = "What is the chance that the starter is worth 10?"
    task = _starter_among([c for c in DECK if c.value == 10], seen, question, "are worth 10")
    return replace(task, difficulty=1 if any(card.value == 10 for card in seen) else TRIVIAL)


def match(seen: Cards) -> Task:
    """Ask for the chance that the starter pairs a card that has been seen."""
    ranks = {card.rank for card in seen}
    question = "What is the chance that the starter has the same rank as one of these cards?"
    return _starter_among(
        [c for c in DECK if c.rank in ranks], seen, question, "match a rank that you have seen"
    )


def _two_draws(n: int, hearts: int) -> str:
    return f"A shuffled pile has {n} cards, and {hearts} are hearts. You draw two."


def both(n: int, hearts: int) -> Task:
    """Ask for the chance that two cards drawn from n are both hearts."""
    first, second = Fraction(hearts, n), Fraction(hearts - 1, n - 1)
    return Task(
        f"{_two_draws(n, hearts)} What is the chance that both are hearts?",
        first * second,
        "Suppose that the first card is a heart. How many cards are left in the pile, and how "
        "many of them are hearts?",
        f"The first card is a heart with chance {hearts}/{n}. Given that, the second is a heart "
        f"with chance {hearts - 1}/{n - 1}. Multiply the two chances.",
        {Slip.USED_A_CARD_TWICE: first**2, Slip.ADDED_THE_CHANCES: first + second},
    )


def either(n: int, hearts: int) -> Task:
    """Ask for the chance that two cards drawn from n include a heart."""
    others = n - hearts
    neither = Fraction(others * (others - 1), n * (n - 1))
    return Task(
        f"{_two_draws(n, hearts)} What is the chance that at least one is a heart?",
        1 - neither,
        "Use the complement. First find the chance that neither card is a heart.",
        f"The chance that neither card is a heart is {others}/{n} × {others - 1}/{n - 1}. "
        "Take that from 1.",
        {
            Slip.GAVE_THE_OPPOSITE: neither,
            Slip.ADDED_THE_CHANCES: Fraction(2 * hearts, n),
            Slip.USED_A_CARD_TWICE: 1 - Fraction(others, n) ** 2,
        },
        rules={
            Slip.ADDED_THE_CHANCES: "Adding the chances counts a draw of two hearts twice. Find "
            "the chance that neither card is a heart, and take that chance from 1."
        },
    )


# Expectation.


def mean(low: int, middle: int, high: int, some: int, few: int) -> Task:
    """Ask for a mean, where `some` starters give `middle`, `few` give `high`, the rest `low`."""
    scores = {low: 46 - some - few, middle: some, high: few}
    total = sum(score * ways for score, ways in scores.items())
    table = listed(f"{score} with {plural(ways, 'starter')}" for score, ways in scores.items())
    return Task(
        f"There are 46 possible starters. A hand scores {table}. "
        "What is the hand's expected score?",
        Fraction(total, 46),
        "The expected score is the mean over all 46 starters. Count each score once for every "
        "starter that gives it.",
        "Multiply each score by its number of starters, add, and divide by 46: "
        f"({' + '.join(f'{score} × {ways}' for score, ways in scores.items())}) / 46.",
        {
            Slip.UNWEIGHTED_MEAN: Fraction(sum(scores), 3),
            Slip.LIKELIEST_FOR_MEAN: max(scores, key=scores.__getitem__),
            Slip.WHOLE_DECK: Fraction(total, len(DECK)),
        },
        rules={Slip.WHOLE_DECK: "Divide by the number of possible starters."},
    )


def nobs(seen: Cards) -> Task:
    """Ask for the expected points for nobs, where the first four cards seen are the hand."""
    suits = {card.suit for card in seen[:4] if card.rank == JACK}
    question = (
        "The first four cards are your hand. What is the expected value of your points for nobs?"
    )
    task = _starter_among(
        [c for c in DECK if c.suit in suits], seen, question, "give you 1 point for nobs"
    )
    return replace(task, difficulty=len(suits))


def pair_points(dealt: int, ranks: int) -> Task:
    """Ask for the expected points for pairs among cards dealt from a deck of so many ranks."""
    deck = 4 * ranks
    right = comb(dealt, 2) * Fraction(3, deck - 1) * 2
    return Task(
        f"A deck has all four suits of {ranks} ranks. You are dealt {dealt} cards. "
        "What is the expected value of their points for pairs?",
        right,
        "Look at just two of your cards. What is the chance that they are a pair? Then count "
        "the ways to choose two of your cards.",
        f"Any two cards are a pair with chance 3/{deck - 1}, and a pair scores 2. You can choose "
        f"two cards in C({dealt}, 2) = {comb(dealt, 2)} ways. "
        f"By linearity, {comb(dealt, 2)} × 3/{deck - 1} × 2.",
        {
            Slip.FORGOT_THE_POINTS: right / 2,
            Slip.COUNTED_ORDERS: 2 * right,
            Slip.USED_A_CARD_TWICE: comb(dealt, 2) * Fraction(4, deck) * 2,
        },
        rules={
            Slip.COUNTED_ORDERS: "Two cards make the same pair in either order. Count it once.",
            Slip.USED_A_CARD_TWICE: "The first card cannot come again. Only 3 cards of its rank "
            "are left, and the deck has one card fewer.",
        },
    )
