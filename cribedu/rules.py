"""What ends a game, and what makes a defeat a heavy one."""

from dataclasses import dataclass

from cribedu.errors import CribbageError, whole_number

GAME = 121
SHORT_GAME = 61
_STREET = 30
"""The holes along one side of a board."""


@dataclass(frozen=True, slots=True)
class Rules:
    target: int = GAME
    """The first to reach it wins at once, and nothing more is counted."""

    @classmethod
    def read(cls, target: int) -> "Rules":
        if not 0 < whole_number("target", target) <= GAME:
            raise CribbageError(
                f"target is the score that wins, from 1 to {GAME}, like {SHORT_GAME}, not {target}."
            )
        return cls(int(target))

    def read_scores(self, scores: object, called: str) -> tuple[int, int]:
        """Those of a game that is not over."""
        if not isinstance(scores, tuple | list) or len(scores) != 2:
            raise CribbageError(f"{called} must be two scores, like (35, 42), not {scores!r}.")
        first, second = (whole_number("A score", score) for score in scores)
        if min(first, second) < 0 or max(first, second) >= self.target:
            raise CribbageError(
                f"{called} cannot be {first} and {second}. A score runs from 0 to "
                f"{self.target - 1}, since {self.target} ends the game."
            )
        return first, second

    def on_the_board(self, score: int) -> int:
        """A peg stops at the last hole."""
        return min(score, self.target)

    def skunks(self, losers_score: int) -> int:
        """1 for a skunk, which is a whole street behind, and 2 for a double skunk. Otherwise 0."""
        return min((self.target - 1 - losers_score) // _STREET, 2)
