"""The exercises of the two lessons on one card and on two. Each is solved by listing its cases."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import permutations, product
from typing import TypeVar

from cribedu.cards import DECK, parse_cards
from cribedu.notation import JACK
from cribedu.questions.exercises._kinds import OneNumber
from cribedu.questions.question import Question

_Case = TypeVar("_Case")


def _share(cases: Iterable[_Case], wanted: Callable[[_Case], bool]) -> Fraction:
    found = list(map(wanted, cases))
    return Fraction(sum(found), len(found))


_UNSEEN = [card for card in DECK if card not in parse_cards("5H 5S 7C JD KS 2C")]

ON_CHANCE: dict[str, Question] = {
    # A_one_card
    "relative-frequency": OneNumber(
        lambda: Fraction(70, 250),
        "Divide the number of hearts by the number of cuts.",
        {
            Fraction(1, 4): "That is the probability. A relative frequency uses what happened.",
            70: "That is the frequency. Divide it by the number of cuts.",
            Fraction(70, 180): "Divide by all the cuts, with the hearts among them.",
            Fraction(180, 250): "That is for the cuts that were not hearts.",
            Fraction(250, 70): "That is upside down. A relative frequency is at most 1.",
        },
    ),
    "expect-no-picture": OneNumber(
        lambda: int(260 * _share(DECK, lambda card: card.rank < JACK)),
        "Find the chance for one cut, by the complement. Then multiply by the number of cuts.",
        {
            60: "That is how many are expected to be picture cards.",
            Fraction(40, 52): "That is the chance for one cut. There are 260.",
            180: "A 10 is worth ten, but it is not a picture card.",
            40: "That is the number in one deck. There are 260 cuts.",
        },
    ),
    "spade-or-middle": OneNumber(
        lambda: _share(DECK, lambda card: card.suit == "S" or 6 <= card.rank <= 9),
        "Count each event. Then ask which cards you have counted twice.",
        {
            Fraction(29, 52): "Those events overlap, so some spades have been counted twice.",
            Fraction(4, 52): "That is the chance of both. “Or” needs only one.",
            Fraction(21, 52): "“Or” includes the cards that are both. Take them away only once.",
            25: "That is the number of cards. Divide by all the cards.",
        },
    ),
    "cut-after-the-deal": OneNumber(
        lambda: _share(_UNSEEN, lambda card: card.value in (5, 10)),
        "How many cards have you not seen? How many of those are fives, or are worth 10?",
        {
            Fraction(16, 52): "The sample space has only the cards that you have not seen.",
            Fraction(20, 46): "Some of those 20 are among your six, so they cannot be cut.",
            Fraction(20, 52): "That is for a whole deck. Take out your six cards first.",
            Fraction(18, 46): "You hold two fives, and also two cards that are worth 10.",
            Fraction(12, 46): "A 10 is worth 10 too, as well as the picture cards.",
        },
    ),
    "cribbage-and-chess": OneNumber(
        lambda: Fraction(18 + 14 - (30 - 5), 30),
        "Draw a Venn diagram. How many are inside the circles? Why is 18 + 14 more than that?",
        {
            Fraction(2, 30): "Five play neither, so the circles hold fewer than 30.",
            Fraction(25, 30): "That is the chance that they play at least one.",
            Fraction(18 * 14, 900): "Do not multiply here. Find how many are in the overlap.",
            7: "That is the number of students. Divide by the whole class.",
            Fraction(7, 25): "Any of the 30 could be picked.",
        },
    ),
    # B_two_cards
    "two-ten-cards": OneNumber(
        lambda: _share(permutations(DECK, 2), lambda two: two[0].value == two[1].value == 10),
        "Multiply along the path. What is left in the deck after the first card?",
        {
            Fraction(16, 52) ** 2: "That puts the first card back. Here it is kept out.",
            Fraction(16 * 15, 52 * 52): "The whole deck has one card fewer too.",
            Fraction(16 * 16, 52 * 51): "One of the cards worth 10 has gone too.",
            Fraction(16, 52) + Fraction(15, 51): "For one thing and then another, multiply.",
            Fraction(15, 51): "That is the second branch alone. Multiply by the first.",
        },
    ),
    "exactly-one-five": OneNumber(
        lambda: _share(permutations(range(8), 2), lambda two: (two[0] < 3) != (two[1] < 3)),
        "Draw the tree. Which paths have exactly one five?",
        {
            Fraction(15, 56): "That is one path. The five could come first or second.",
            Fraction(30, 64): "That puts the first card back. Here it is kept out.",
            Fraction(36, 56): "That is at least one. Leave out the path with two fives.",
        },
    ),
    "a-picture-in-two-cuts": OneNumber(
        lambda: _share(product(DECK, DECK), lambda two: max(two).rank >= JACK),
        "Find the chance that neither is a picture card, and take it from 1.",
        {
            Fraction(24, 52): "Adding counts the path with two picture cards twice.",
            Fraction(40, 52) ** 2: "That is the chance of no picture card. Take it from 1.",
            1 - Fraction(40 * 39, 52 * 51): "The first card goes back, so the deck is whole again.",
            Fraction(60, 169): "That is exactly one. Two picture cards count too.",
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
            Fraction(
                4, 52
            ): "That is the chance before your glimpse. Use both things that you saw.",
            Fraction(4, 20): "Only two of the fives are red.",
            Fraction(1, 2): "That is the chance of such a glimpse, given a five. Turn it round.",
        },
    ),
    "pair-given-a-low-lead": OneNumber(
        lambda: (low := 50 * Fraction(6, 10)) / (low + 150 * Fraction(3, 10)),
        "Put a number of deals at each end of the tree. Keep those with a low card first.",
        {
            Fraction(6, 10): "That is the chance of a low card, given a pair. Turn it round.",
            Fraction(1, 4): "That is the chance before you saw their card.",
            Fraction(30, 200): "Divide by the deals with a low card first, and not by all 200.",
            Fraction(
                2, 3
            ): "There are more deals with no pair. Use numbers of deals, not percentages.",
            Fraction(1, 3): "The 30% is of the 150 deals with no pair, and not of all 200.",
        },
    ),
}
