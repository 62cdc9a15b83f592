"""Questions on two cards drawn in turn.

The steps that fill in a lesson's tree come first: each branch, and then each whole path. After them
come the tasks for drills and papers, which draw twice from a pile of `size` cards with some hearts.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from cribedu.display import diagrams
from cribedu.display.diagrams import Branch
from cribedu.kit.questions.mistakes import Slip
from cribedu.kit.questions.task import DiagramStep, Gap, Task
from cribedu.odds.events import PATHS, CardEvent, Ratio, Regions, TwoDraws

# The steps of a lesson's tree.


class TreePlace(NamedTuple):
    """A branch or a whole path, by whether each card is a hit. A first branch has no `second`."""

    first: bool
    second: bool | None = None
    whole_path: bool = False


PLACES = (
    TreePlace(True),
    TreePlace(False),
    *(TreePlace(a, b) for a, b in PATHS),
    *(TreePlace(a, b, whole_path=True) for a, b in PATHS),
)
"""The places of a tree, in the order that a learner fills them."""


def ratio_at(draws: TwoDraws, place: TreePlace) -> Ratio:
    """Return the chance that belongs at one place in the tree."""
    if place.second is None:
        return draws.first(place.first)
    if place.whole_path:
        return draws.path(place.first, place.second)
    return draws.second(place.first, place.second)


def _replacement_slip(draws: TwoDraws) -> Slip:
    """Name the slip of being wrong about whether the first card goes back."""
    return Slip.KEPT_THE_CARD_OUT if draws.put_back else Slip.PUT_THE_CARD_BACK


def tree_step(draws: TwoDraws, event: CardEvent, place: TreePlace, *, listed: bool) -> DiagramStep:
    """Ask for one place in a tree. `listed` says that every way to draw is in view to count."""
    right, first = ratio_at(draws, place), event.phrase(place.first)
    if place.second is None:
        return DiagramStep(
            f"What is the chance that the first card is {first}?",
            right.chance,
            f"Count each card that is {first}, and divide by the number of cards in the pile.",
            f"Yes: {right.ways} of the {right.out_of} cards.",
            {Slip.OPPOSITE_EVENT: 1 - right.chance},
        )
    second = event.phrase(place.second)
    slips = {_replacement_slip(draws): ratio_at(draws.the_other_way, place).chance}
    if not place.whole_path:
        return DiagramStep(
            f"The first card is {first}. What is the chance that the second card is {second}?",
            right.chance,
            f"How many cards are in the pile now? Among them, count each card that is {second}.",
            f"Yes: {right.ways} of the {right.out_of} cards in the pile now.",
            slips | {Slip.WRONG_BRANCH: draws.second(not place.first, place.second).chance},
        )
    one, two = draws.first(place.first), draws.second(place.first, place.second)
    prompt = f"What is the chance that the first card is {first} and the second is {second}?"
    slips[Slip.ADDED_ALONG_A_PATH] = one.chance + two.chance
    if not listed:
        hint = "Multiply the chances on the two branches of this path."
        return DiagramStep(prompt, right.chance, hint, f"Yes: {one} × {two} = {right}.", slips)
    hint = "Count the stars, and divide by the number of dots and stars together."
    return DiagramStep(
        f"{prompt} Each dot or star is a way to draw two cards, and the stars follow this path.",
        right.chance,
        hint,
        f"Yes: {right.ways} of the {right.out_of} ways.",
        slips,
        rules={Slip.ADDED_ALONG_A_PATH: hint},
    )


# The tasks, each with a tree to fill in.

_BOTH, _HEART_FIRST, _HEART_SECOND, _NEITHER = PATHS
_name = CardEvent.HEART.name_when


def _tree(draws: TwoDraws, started: bool, gap: Gap) -> Markup:
    """Draw the tree. If it is `started`, the first two branches are given and are not gaps."""

    def first(hit: bool) -> Branch:
        chance = draws.first(hit)
        return Branch(str(chance) if started else gap(f"First: {_name(hit)}", chance), _name(hit))

    seconds = [
        Branch(gap(f"After {_name(a)}, second: {_name(b)}", draws.second(a, b)), _name(b))
        for a, b in PATHS
    ]
    return diagrams.tree(("First", "Second"), [first(True), first(False)], seconds)


def _described(draws: TwoDraws) -> str:
    then = "put it back, shuffle," if draws.put_back else "keep it out,"
    pile = f"A shuffled pile has {draws.size} cards, and {draws.wanted} are hearts."
    return f"{pile} You draw a card, {then} and draw again."


def _chance(draws: TwoDraws, *paths: tuple[bool, bool]) -> Fraction:
    """Add up the chances of these paths."""
    return sum((draws.path(*path).chance for path in paths), Fraction(0))


def _along(
    draws: TwoDraws,
    question: str,
    paths: Sequence[tuple[bool, bool]],
    slips: Mapping[Slip, Fraction],
    *,
    started: bool = False,
) -> Task:
    """Ask for the chance of an event that is made of these paths."""
    products = (f"{draws.first(a)} × {draws.second(a, b)}" for a, b in paths)
    more = ", and add the paths on which the event happens" if len(paths) > 1 else ""
    return Task(
        f"{_described(draws)} What is the chance that {question}?",
        _chance(draws, *paths),
        f"What is in the pile for the second draw? Multiply along each path{more}.",
        f"Multiply along {'each path, and add' if more else 'the path'}: {' + '.join(products)}.",
        {_replacement_slip(draws): _chance(draws.the_other_way, *paths), **slips},
        diagram=partial(_tree, draws, started),
    )


def _added(draws: TwoDraws, hit: bool) -> dict[Slip, Fraction]:
    """Return the answer of someone who adds along the path of two hearts, or of two misses."""
    return {Slip.ADDED_ALONG_A_PATH: draws.first(hit).chance + draws.second(hit, hit).chance}


def both(size: int, hearts: int) -> Task:
    """Ask for the chance of two hearts, when the first card goes back."""
    draws = TwoDraws(size, hearts, put_back=True)
    return _along(draws, "both are hearts", [_BOTH], _added(draws, True), started=True)


def neither(size: int, hearts: int) -> Task:
    """Ask for the chance of no heart, when the first card is kept out."""
    draws = TwoDraws(size, hearts, put_back=False)
    return _along(draws, "neither is a heart", [_NEITHER], _added(draws, False), started=True)


def exactly_one(size: int, hearts: int) -> Task:
    """Ask for the chance of just one heart, when the first card is kept out."""
    draws = TwoDraws(size, hearts, put_back=False)
    slips = {Slip.MISSED_A_PATH: _chance(draws, _HEART_FIRST)}
    return _along(draws, "exactly one is a heart", [_HEART_FIRST, _HEART_SECOND], slips)


def at_least_one(size: int, hearts: int) -> Task:
    """Ask for the chance of any heart, when the first card goes back."""
    draws = TwoDraws(size, hearts, put_back=True)
    slips = {
        Slip.MISSED_A_PATH: _chance(draws, _HEART_FIRST, _HEART_SECOND),
        Slip.OPPOSITE_EVENT: _chance(draws, _NEITHER),
        Slip.OVERLAP_TWICE: 2 * draws.first(True).chance,
    }
    return _along(draws, "at least one is a heart", PATHS[:3], slips)


def alike(size: int, hearts: int) -> Task:
    """Ask for the chance of two hearts or none, when the first card is kept out."""
    draws = TwoDraws(size, hearts, put_back=False)
    slips = {
        Slip.MISSED_A_PATH: _chance(draws, _BOTH),
        Slip.OPPOSITE_EVENT: _chance(draws, _HEART_FIRST, _HEART_SECOND),
    }
    return _along(draws, "both are hearts or neither is", [_BOTH, _NEITHER], slips)


def second_given_first(size: int, hearts: int) -> Task:
    """Ask for the chance of a heart second, given that the first card is not a heart."""
    draws = TwoDraws(size, hearts, put_back=False)
    return Task(
        f"{_described(draws)} The first card is not a heart. What is the chance of a heart next?",
        draws.second(False, True).chance,
        "You need only one branch. How many cards are left, and how many are hearts?",
        f"All {hearts} hearts are still among the {size - 1} cards that are left.",
        {
            Slip.PUT_THE_CARD_BACK: draws.first(True).chance,
            Slip.WRONG_BRANCH: draws.second(True, True).chance,
            Slip.IGNORED_THE_CONDITION: _chance(draws, _HEART_SECOND),
        },
        diagram=partial(_tree, draws, True),
    )


def both_given_one(size: int, hearts: int) -> Task:
    """Ask for the chance of two hearts, given that there is at least one."""
    draws = TwoDraws(size, hearts, put_back=False)
    ways = [draws.path(*path).ways for path in PATHS[:3]]
    other = draws.the_other_way
    return Task(
        f"{_described(draws)} Given at least one heart, what is the chance of two hearts?",
        Fraction(ways[0], sum(ways)),
        "Add the three paths that have a heart. Divide the chance of two hearts by that total.",
        f"Of the {size * (size - 1)} ways to draw two cards, {' + '.join(map(str, ways))} = "
        f"{sum(ways)} have a heart. Of those {sum(ways)} ways, {ways[0]} have two hearts.",
        {
            Slip.IGNORED_THE_CONDITION: _chance(draws, _BOTH),
            Slip.MISSED_A_PATH: draws.second(True, True).chance,
            Slip.PUT_THE_CARD_BACK: _chance(other, _BOTH) / _chance(other, *PATHS[:3]),
        },
        rules={
            Slip.MISSED_A_PATH: "The heart that you know about may be the first card or the second."
        },
        diagram=partial(_tree, draws, False),
    )


def backward(fives: int, go_with: int, go_without: int) -> Task:
    """Ask for the chance that a player held a five, given that they said go.

    The arguments are in tenths: the share of deals with a five, and the shares with a go among the
    deals with a five and among those without.
    """
    rest = 10 - fives
    deals = Regions(
        fives * go_with, fives * (10 - go_with), rest * go_without, rest * (10 - go_without)
    )

    def diagram(gap: Gap) -> Markup:
        held, called = {True: "five", False: "no five"}, {True: "go", False: "no go"}
        firsts = [
            Branch(held[hit], gap(held[hit], 10 * n)) for hit, n in ((True, fives), (False, rest))
        ]
        seconds = [
            Branch(called[b], gap(f"{held[a]}, {called[b]}", number))
            for (a, b), number in zip(PATHS, deals, strict=True)
        ]
        return diagrams.tree(("Held", "Said"), firsts, seconds, root="100")

    return Task(
        f"Of 100 deals, a player held a five in {10 * fives}. They said go in {10 * go_with}% of "
        f"the deals with a five, and in {10 * go_without}% of the other deals. You pick at random "
        "a deal with a go. What is the chance that they held a five?",
        Ratio(deals.both, deals.b).chance,
        "Find the number of deals for each outcome of the tree. Keep only the deals with a go.",
        f"The player said go in {deals.both} + {deals.only_b} = {deals.b} deals, and held a five "
        f"in {deals.both} of those deals.",
        {
            Slip.REVERSED_THE_CONDITION: Fraction(go_with, 10),
            Slip.IGNORED_THE_CONDITION: Fraction(fives, 10),
            Slip.WRONG_TOTAL: Fraction(deals.both, 100),
        },
        rules={Slip.WRONG_TOTAL: "Divide by the number of deals with a go, and not by all 100."},
        diagram=diagram,
    )
