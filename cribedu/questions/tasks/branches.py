"""The questions that fill in a tree for two cards: each branch, and then each whole path."""

from typing import NamedTuple

from cribedu.odds.events import PATHS, CardEvent, Ratio, TwoDraws
from cribedu.questions.mistakes import Slip
from cribedu.questions.tasks.task import Step


class Place(NamedTuple):
    """Whether each card is a hit. A first branch has no second card."""

    first: bool
    second: bool | None = None
    whole_path: bool = False


PLACES = (
    Place(True),
    Place(False),
    *(Place(a, b) for a, b in PATHS),
    *(Place(a, b, whole_path=True) for a, b in PATHS),
)


def value(draws: TwoDraws, place: Place) -> Ratio:
    if place.second is None:
        return draws.first(place.first)
    return (draws.path if place.whole_path else draws.second)(place.first, place.second)


def the_other_way(draws: TwoDraws) -> Slip:
    return Slip.KEPT_THE_CARD_OUT if draws.put_back else Slip.PUT_THE_CARD_BACK


def question(draws: TwoDraws, event: CardEvent, place: Place, *, listed: bool) -> Step:
    """`listed` says that every way to draw is in view, so that a path can be counted."""
    right, first = value(draws, place), event.phrase(place.first)
    if place.second is None:
        return Step(
            f"What is the chance that the first card is {first}?",
            right.chance,
            "Count the cards that would do, and divide by all the cards.",
            f"Yes: {right.ways} of the {right.out_of} cards.",
            {Slip.OPPOSITE_EVENT: 1 - right.chance},
        )
    second = event.phrase(place.second)
    slips = {the_other_way(draws): value(draws.the_other_way, place).chance}
    if not place.whole_path:
        return Step(
            f"The first card is {first}. What is the chance that the second is {second}?",
            right.chance,
            "How many cards are in the pile now? How many of those would do?",
            f"Yes: {right.ways} of the {right.out_of} cards in the pile now.",
            slips | {Slip.WRONG_BRANCH: draws.second(not place.first, place.second).chance},
        )
    one, two = draws.first(place.first), draws.second(place.first, place.second)
    counting = "Count the stars, and divide by all the dots and stars."
    return Step(
        f"What is the chance that the first is {first} and the second is {second}?"
        + (" Each dot or star is one way to draw." if listed else ""),
        right.chance,
        counting if listed else "Multiply the two chances along its path.",
        f"Yes: {right.ways} of the {right.out_of} ways."
        if listed
        else f"Yes: {one} × {two} = {right}.",
        slips | {Slip.ADDED_ALONG_A_PATH: one.chance + two.chance},
        rules={Slip.ADDED_ALONG_A_PATH: counting} if listed else {},
    )
