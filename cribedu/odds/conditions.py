"""What a distribution is of: the conditions on a hand, or any other subject."""

from collections.abc import Collection
from dataclasses import dataclass

from cribedu.cards import (
    DECK,
    Card,
    Cards,
    CardsLike,
    Rank,
    codes,
    described,
    parse_cards,
    parse_ranks_or_cards,
)
from cribedu.display.words import listed, plural
from cribedu.notation import RANK_NAMES, CribbageError, flag, read_choice
from cribedu.scoring import PARTS

_NO_CARDS = Cards()


@dataclass(frozen=True, slots=True)
class Conditions:
    """What is known about a hand: which cases to count, and which of their points."""

    crib: bool = False
    holding: Cards = _NO_CARDS
    starter: Card | Rank | None = None
    excluding: Cards = _NO_CARDS
    part: str | None = None
    size: int = 4
    """The number of cards in a hand, which a house rule may change."""

    is_a_score = True
    exhaustive = True
    weighted = False
    terms = ()

    def unseen(self) -> list[Card]:
        """List the cards that may fill the hand or be the starter."""
        seen = sum(card.bit for card in (*self.holding, *self.excluding))
        return [card for card in DECK if not card.bit & seen]

    def starters(self) -> list[Card]:
        if isinstance(self.starter, Card):
            return [self.starter]
        return [c for c in self.unseen() if self.starter is None or c.rank == self.starter.rank]

    @property
    def mode(self) -> str:
        return "crib" if self.crib else "hand"

    def scoring(self, points: object) -> str:
        """Name some points in words, such as "a score of 5" or "5 for runs"."""
        return f"{points} for {self.part}" if self.part else f"a score of {points}"

    @property
    def axis(self) -> str:
        return f"Points for {self.part}" if self.part else "Score"

    def caption(self, cases: int | None = None) -> str:
        """Describe the cases in words, such as "48 cribs holding 5♣, with any jack as starter"."""
        clauses = []
        if self.holding:
            clauses.append(f"holding {self.holding}")
        if isinstance(self.starter, Card):
            clauses.append(f"with {self.starter} as starter")
        elif self.starter:
            clauses.append(f"with any {RANK_NAMES[self.starter.rank]} as starter")
        if self.excluding:
            many = len(self.excluding) > 6
            gone = plural(len(self.excluding), "card") if many else self.excluding
            clauses.append(f"without {gone}")
        noun = f"{self.mode}s" if cases is None else plural(cases, self.mode)
        subject = f"{noun} {', '.join(clauses)}".strip()
        return subject + (f" ({self.part} only)" if self.part else "")

    def arguments(self) -> dict[str, str | bool]:
        """Return the keyword arguments of `distribution` that make these conditions."""
        given: dict[str, str | bool | None] = {
            "crib": self.crib,
            "holding": codes(self.holding),
            "starter": self.starter.code if self.starter else None,
            "excluding": codes(self.excluding),
            "part": self.part,
        }
        return {name: value for name, value in given.items() if value}


def read_conditions(
    crib: bool,
    holding: CardsLike,
    starter: CardsLike | Rank | int | None,
    excluding: CardsLike,
    part: str | None,
    size: int = 4,
) -> Conditions:
    """Read a user's conditions, refusing any that leave nothing to count."""
    conditions = Conditions(
        flag("crib", crib),
        parse_cards(holding),
        read_starter(starter),
        parse_cards(excluding),
        read_part(part),
        size,
    )
    _refuse_contradictions(conditions)
    _refuse_no_cases(conditions)
    return conditions


def read_part(part: object) -> str | None:
    if part is None:
        return None
    plurals = {kind.value: name for name, kind in PARTS.items()}
    return read_choice("part", plurals.get(str(part).lower(), part), PARTS)


def read_starter(starter: CardsLike | Rank | int | None) -> Card | Rank | None:
    if starter is None or isinstance(starter, Rank):
        return starter
    found = parse_ranks_or_cards([starter] if isinstance(starter, int) else starter)
    if len(found) != 1:
        raise CribbageError(
            f"The starter is one card, like '5H', or one rank, like '5', not {starter!r}."
        )
    return found[0]


def _refuse_contradictions(conditions: Conditions) -> None:
    holding, starter, excluding = conditions.holding, conditions.starter, conditions.excluding
    if len(holding) > conditions.size:
        raise CribbageError(
            f"A hand holds {conditions.size} cards at most, but holding has {described(holding)}."
        )
    if both := [card for card in holding if card in excluding]:
        raise CribbageError(f"{listed(both)} cannot be both held and excluded.")
    if starter in holding:
        raise CribbageError(f"{starter} cannot be both held and the starter.")
    if starter in excluding:
        raise CribbageError(f"{starter} cannot be both excluded and the starter.")


def _refuse_no_cases(conditions: Conditions) -> None:
    needed, left = conditions.size + 1 - len(conditions.holding), len(conditions.unseen())
    if left < needed:
        raise CribbageError(
            f"Too many cards are excluded: the hand and starter need {needed} more, "
            f"and the deck is down to {plural(left, 'card')}."
        )
    if conditions.starter and not conditions.starters():
        name = RANK_NAMES[conditions.starter.rank]
        raise CribbageError(f"No {name} is left to be the starter: all four are held or excluded.")


_MOST_CASES_SAID = 10**12


@dataclass(frozen=True, slots=True)
class Subject:
    """What a distribution is of, when it is not simply the scores under some `Conditions`."""

    label: str
    exhaustive: bool = False
    """Whether every case was counted, so that a score with no cases is impossible."""
    weighted: bool = False
    """Whether the counts are only weights, from a model."""
    terms: tuple[str, ...] = ()
    """The captions of the distributions that were added up, if this distribution is a sum."""

    variable: str = "Score"
    """The name of what is measured, for an axis or a heading."""
    is_a_score: bool = True
    """Whether the values are points in cribbage, and not, say, the faces of a die."""

    part = None
    starter = None

    @property
    def axis(self) -> str:
        return self.variable

    def scoring(self, points: object) -> str:
        return f"a {noun_for(self)} of {points}"

    def caption(self, cases: int | None = None) -> str:
        if cases is None or self.weighted or cases > _MOST_CASES_SAID:
            return self.label or f"{noun_for(self)}s"
        if self.label:
            return f"{self.label} ({plural(cases, 'case')})"
        return plural(cases, noun_for(self))


def noun_for(about: Conditions | Subject) -> str:
    return "score" if about.is_a_score else "value"


def shared_axis(subjects: Collection[Conditions | Subject]) -> str:
    """Name an axis on which several distributions are drawn."""
    scores = [about for about in subjects if about.is_a_score]
    names = {about.axis for about in scores or subjects}
    if len(names) == 1:
        return names.pop()
    return "Points" if scores else "Value"
