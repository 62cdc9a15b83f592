"""The exercises of the lesson on the chance of winning."""

from fractions import Fraction
from math import sqrt

from cribedu.questions.exercises._kinds import OneNumber
from cribedu.questions.exercises.coin_race import Square, mover_wins
from cribedu.questions.question import Question

_ERRORS_OUT = Fraction((0.7 - 256 / 400) / sqrt(0.7 * 0.3 / 400))

ON_WINNING: dict[str, Question] = {
    "one-more-square": OneNumber(
        lambda: mover_wins(Square(4, 3)),
        "After heads you need 2, and after tails 3. Either way, it is the other player's turn.",
        {
            Fraction(19, 32): "That is the other player's chance. Take it from 1.",
            Fraction(13, 16): "Take each of the two squares from 1, add them, and then halve.",
            Fraction(3, 32): "Check the square after heads. The player to move needs 3, and you 2.",
        },
    ),
    "one-deal-back": OneNumber(
        lambda: Fraction("0.3") + (1 - Fraction("0.3") - Fraction("0.1")) * (1 - Fraction("0.75")),
        "Draw a tree with three branches. On the last, the seats change.",
        {
            Fraction("0.75"): "The 0.75 is the next dealer's chance, and that is your opponent.",
            Fraction("0.15"): "That is your chance of winning later. Add that of winning now.",
            Fraction("0.55"): "The next deal happens only if nobody goes out. Multiply by that.",
            Fraction("0.475"): "The game goes on only if neither of you goes out.",
        },
    ),
    "worth-the-gamble": OneNumber(
        lambda: Fraction(14, 46) + Fraction(46 - 14, 46) * Fraction("0.05"),
        "There are two ways to win: the good starter, or a bad one and then some luck.",
        {
            Fraction(14, 46): "That is going out at once. You may also miss, and still win.",
            Fraction(14, 46) + Fraction("0.05"): "The 0.05 applies only to the other 32 starters.",
            Fraction("0.2"): "That is the safe throw's chance.",
        },
    ),
    "test-a-forecast": OneNumber(
        lambda: _ERRORS_OUT,
        "Find the share that was won, and its gap from 0.7. Divide that by the standard error.",
        {
            Fraction("0.06"): "That is the gap. How many standard errors is it?",
            Fraction(sqrt(0.7 * 0.3 / 400)): "That is one standard error. How many make the gap?",
            -_ERRORS_OUT: "That is the right size. Give it as a distance, with no minus sign.",
            Fraction("2.5"): "To test the forecast, use its own 0.7 in the standard error.",
        },
    ),
}
