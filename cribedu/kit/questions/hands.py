"""The question of what a hand scores. A wrong total is traced to the mistakes that give it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import TypeAlias

from markupsafe import Markup

from cribedu.cards import Card, Cards, CardsLike
from cribedu.display import counts, faces
from cribedu.display.html import div
from cribedu.display.words import in_words, listed
from cribedu.explanation import Explanation, explain
from cribedu.kit.numbers import Number, read_points
from cribedu.kit.questions.mistakes import KnownMistake, Mistake, cards_concerned, mistaken_total
from cribedu.kit.questions.question import Columns, DealtQuestion, Feedback, WrongAnswer
from cribedu.notation import RANK_LABELS
from cribedu.scoring import PARTS, Combination, Kind


@dataclass(frozen=True)
class HandQuestion(DealtQuestion):
    """Asks what a hand or a crib scores with its starter."""

    count: Explanation

    whole = True
    instruction = "Count each hand or crib with its starter."
    boxes = (*(part.capitalize() for part in PARTS), "Total")

    @cached_property
    def right(self) -> Number:
        return self.count.total

    @property
    def praise(self) -> str:
        return f"Right: {self.count.spoken}."

    @property
    def prompt(self) -> str:
        return f"What does this {self.count.mode} score?"

    @property
    def cards(self) -> Cards:
        return Cards((*self.count.hand, self.count.starter))

    @property
    def columns(self) -> Columns:
        return Columns(_plain(*self.count.hand), _plain(self.count.starter), self.count.mode)

    @property
    def description(self) -> str:
        return f"{self.count.mode} {Cards(sorted(self.count.hand))} | {self.count.starter}"

    @property
    def size(self) -> int:
        return len(self.count.combinations)

    def read(self, answer: object) -> int:
        return read_points(answer)

    def wrong_answers(self) -> Iterator[WrongAnswer]:
        for mistake, total in self._mistaken_totals.items():
            yield WrongAnswer(total, mistake.rule, mistake)

    @cached_property
    def _mistaken_totals(self) -> dict[Mistake, int]:
        totals = {mistake: mistaken_total(mistake, self.count) for mistake in Mistake}
        return {mistake: total for mistake, total in totals.items() if total != self.right}

    def catches(self, mistake: KnownMistake) -> bool:
        """Try only the one mistake, since a drill asks this of thousands of hands."""
        return isinstance(mistake, Mistake) and mistaken_total(mistake, self.count) != self.right

    def when_nothing_fits(self, number: Number) -> str:
        return "That does not match any mistake that we know. Count again, one part at a time."

    def mark(self, answer: object) -> Feedback:
        """Mark a total. A wrong total also gets the cards to look at, and the subtotals."""
        feedback = super().mark(answer)
        if feedback.correct:
            return feedback
        clues = tuple(
            clue._replace(groups=cards_concerned(Mistake(clue.mistake), self.count))
            for clue in feedback.clues
        )
        subtotals = ", ".join(f"{part} {getattr(self.count, part)}" for part in PARTS)
        return replace(feedback, clues=clues, subtotals=f"Subtotals: {subtotals}.")

    def picture(self) -> Markup:
        return faces.show(self.count.hand, self.count.starter, self.count.crib)

    def printed(self) -> Markup:
        return div(self.picture(), "font-size:8.5pt")

    def solution(self) -> Markup:
        return counts.working(self.count)

    def working(self) -> str:
        count = self.count
        steps = (f"{c.kind.capitalize()} {c.cards} ({c.points})." for c in count.combinations)
        return " ".join([f"{count.mode.capitalize()} {count.hand} | {count.starter}.", *steps])


def _plain(*cards: Card) -> str:
    """Write cards in ASCII as files hold them, such as "10H JS"."""
    return " ".join(RANK_LABELS[card.rank] + card.suit for card in cards)


def diagnose(
    hand: CardsLike, starter: CardsLike | None, answer: int | str, *, crib: bool = False
) -> Feedback:
    """Say whether a total is right, and if not, which mistakes would explain it.

    >>> diagnose("AH 2H 6H 9H", "KC", 6, crib=True)
    <Feedback: not right, four-card-crib-flush>
    """
    return HandQuestion(explain(hand, starter, crib=crib)).mark(answer)


# What a total that is too low may have left out, when no known mistake would give it.

_MOST_WAYS = 3
"""With more ways than this to make up the missed points, the ways are not listed."""

_Tally: TypeAlias = Counter[tuple[Kind, int]]
"""How many combinations there are of each kind and worth."""


def shortfall(combinations: Sequence[Combination], missed: int) -> str:
    """Say which of these combinations could make up the points that a learner missed."""
    in_the_hand = Counter((c.kind, c.points) for c in combinations)
    ways = [_named(way) for way in _ways_to_make(missed, in_the_hand)]
    if len(ways) == 1:
        return f"You are short by {ways[0]}."
    if 1 < len(ways) <= _MOST_WAYS:
        return f"You are short by {'; or by '.join(ways)}."
    return f"The points that you missed are among these: {_named(in_the_hand)}."


def _ways_to_make(points: int, available: _Tally) -> Iterator[_Tally]:
    """List each choice of the available combinations that is worth exactly so many points."""
    for numbers in product(*(range(most + 1) for most in available.values())):
        way = Counter(
            {key: number for key, number in zip(available, numbers, strict=True) if number}
        )
        if sum(worth * number for (_, worth), number in way.items()) == points:
            yield way


def _named(tally: _Tally) -> str:
    """Put a tally into words, such as "two fifteens and nobs"."""

    def name(kind: Kind, number: int) -> str:
        if kind is Kind.NOBS:
            return "nobs"
        return f"a {kind}" if number == 1 else f"{in_words(number)} {kind}s"

    return listed(name(kind, number) for (kind, _), number in tally.items())
