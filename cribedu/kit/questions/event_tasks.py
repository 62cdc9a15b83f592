"""Questions on one card cut from a pile, each with a Venn diagram or a table to fill in.

In every pile, the first event is a picture card and the second is a red card. A task's
`numbers` are the sizes of the pile's four `Regions`.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from cribedu.display import diagrams
from cribedu.kit.questions.mistakes import Slip
from cribedu.kit.questions.task import Diagram, Gap, Task
from cribedu.odds.events import Ratio, Regions

_REGIONS = ("Picture and red", "Picture, not red", "Red, not picture", "Neither")
_CELLS = (
    *(_REGIONS[0], _REGIONS[1], "All picture cards"),
    *(_REGIONS[2], _REGIONS[3], "All that are not picture cards"),
    *("All red cards", "All that are not red", "All cards"),
)
_CUT = "One card is cut at random. What is the chance that it is"


def _places(
    names: tuple[str, ...], numbers: Collection[int], filled: Collection[int], gap: Gap
) -> list[str]:
    """Draw each place of a diagram: as its number if it is among `filled`, or else as a gap."""
    return [
        str(number) if place in filled else gap(name, number)
        for place, (name, number) in enumerate(zip(names, numbers, strict=True))
    ]


def _venn(pile: Regions, filled: Collection[int], gap: Gap) -> Markup:
    return diagrams.venn("picture", "red", _places(_REGIONS, pile, filled, gap))


def _table(pile: Regions, filled: Collection[int], gap: Gap) -> Markup:
    return diagrams.two_way(
        "picture", "red", _places(_CELLS, diagrams.with_totals(pile), filled, gap)
    )


def _described(pile: Regions, last: str) -> str:
    return (
        f"In a pile of {pile.total} cards, {pile.a} are picture cards and {pile.b} are red. {last}."
    )


def _chance(
    pile: Regions,
    prompt: str,
    ways: int,
    hint: str,
    method: str,
    slips: Mapping[Slip, int],
    diagram: Diagram,
) -> Task:
    """Ask for a chance of `ways` in the pile. `slips` has the number of cards that each finds."""
    wrong = {slip: Fraction(cards, pile.total) for slip, cards in slips.items() if cards > 0}
    method = f"{method} That makes {ways} of the {pile.total} cards."
    return Task(prompt, Fraction(ways, pile.total), hint, method, wrong, diagram=diagram)


def _also(task: Task, slip: Slip, answer: Fraction) -> Task:
    """Add a slip whose answer is not a number of cards out of the whole pile."""
    return replace(task, slips={**task.slips, slip: answer})


def not_red(*numbers: int) -> Task:
    """Ask for the chance of a complement, from a Venn diagram with one gap."""
    pile = Regions(*numbers)
    ways = pile.only_a + pile.neither
    task = _chance(
        pile,
        f"This diagram sorts a pile of {pile.total} cards. {_CUT} not red?",
        ways,
        "The four parts add up to the whole pile. Which parts are outside the circle for red?",
        f"Add the two parts outside the circle for red: {pile.only_a} + {pile.neither}.",
        {Slip.OPPOSITE_EVENT: pile.b, Slip.MISSED_A_REGION: pile.neither},
        partial(_venn, pile, (0, 1, 2)),
    )
    return _also(task, Slip.WRONG_TOTAL, Fraction(ways, pile.b))


def picture_and_not_red(*numbers: int) -> Task:
    """Ask for the chance of one cell of a two-way table that is partly filled in."""
    pile = Regions(*numbers)
    task = _chance(
        pile,
        f"This table sorts a pile of cards. {_CUT} a picture card and not red?",
        pile.only_a,
        "Each row and each column adds up to its total. Start with the top row.",
        f"Subtract the red picture cards from all the picture cards: {pile.a} − {pile.both}.",
        {Slip.MIXED_AND_WITH_OR: pile.a + pile.neither},
        partial(_table, pile, (0, 2, 6, 8)),
    )
    return _also(task, Slip.WRONG_TOTAL, Fraction(pile.only_a, pile.a))


def either(*numbers: int) -> Task:
    """Ask for the chance of a picture card or a red card, given the overlap."""
    pile = Regions(*numbers)
    return _chance(
        pile,
        f"{_described(pile, f'{pile.both} are both')} {_CUT} a picture card or red?",
        pile.either,
        "Fill in the overlap first. The total for each circle includes the cards in the overlap.",
        f"Add the two events, and subtract the overlap: {pile.a} + {pile.b} − {pile.both}.",
        {
            Slip.OVERLAP_TWICE: pile.a + pile.b,
            Slip.WITHOUT_THE_OVERLAP: pile.only_a + pile.only_b,
            Slip.MIXED_AND_WITH_OR: pile.both,
        },
        partial(_venn, pile, ()),
    )


def neither(*numbers: int) -> Task:
    """Ask for the chance of neither event, given the overlap."""
    pile = Regions(*numbers)
    return _chance(
        pile,
        f"{_described(pile, f'{pile.both} are both')} {_CUT} neither red nor a picture?",
        pile.neither,
        "Put the four numbers that you know in the table. Subtract to find the other numbers.",
        f"By the addition rule, {pile.a} + {pile.b} − {pile.both} = {pile.either} cards are red or "
        f"a picture. The other cards are neither: {pile.total} − {pile.either}.",
        {Slip.OVERLAP_TWICE: pile.neither - pile.both, Slip.OPPOSITE_EVENT: pile.either},
        partial(_table, pile, ()),
    )


def _finding_the_overlap(pile: Regions) -> str:
    inside = f"The circles hold {pile.total} − {pile.neither} = {pile.either} cards"
    return f"{inside}, so the overlap holds {pile.a} + {pile.b} − {pile.either} = {pile.both}."


def both(*numbers: int) -> Task:
    """Ask for the chance of the overlap, given how many cards are in neither event."""
    pile = Regions(*numbers)
    task = _chance(
        pile,
        f"{_described(pile, f'{pile.neither} are neither')} {_CUT} a red picture card?",
        pile.both,
        "How many cards are inside the circles? Adding the picture cards to the red cards gives "
        "more than that, because it counts the overlap twice.",
        _finding_the_overlap(pile),
        {Slip.MISSED_A_REGION: pile.both - pile.neither, Slip.MIXED_AND_WITH_OR: pile.either},
        partial(_venn, pile, ()),
    )
    return _also(task, Slip.MULTIPLIED_FOR_BOTH, Fraction(pile.a * pile.b, pile.total**2))


def exactly_one(*numbers: int) -> Task:
    """Ask for the chance of one event but not both, given how many cards are in neither."""
    pile = Regions(*numbers)
    return _chance(
        pile,
        f"{_described(pile, f'{pile.neither} are neither')} {_CUT} red or a picture, not both?",
        pile.only_a + pile.only_b,
        "How many cards are inside the circles? Use that to find the overlap, and leave it out.",
        f"{_finding_the_overlap(pile)} Add the other part of each circle: "
        f"{pile.only_a} + {pile.only_b}.",
        {Slip.WITH_THE_OVERLAP: pile.either, Slip.OVERLAP_TWICE: pile.a + pile.b},
        partial(_venn, pile, ()),
    )


def _expected(task: Task, cuts: int) -> Task:
    """Turn a task on the chance of an event into a task on how often to expect it."""
    slips = {slip: wrong * cuts for slip, wrong in task.slips.items()}
    return replace(
        task,
        right=int(task.right * cuts),
        method=f"{task.method} Multiply the chance for one cut by the {cuts} cuts.",
        slips=slips | {Slip.CHANCE_FOR_FREQUENCY: task.right},
        is_a_frequency=True,
    )


def _cuts(number: int) -> str:
    return f"You shuffle and cut {number} times. How many of the cuts do you expect to be"


def expect_pictures(size: int, pictures: int, times: int) -> Task:
    """Ask how many picture cards to expect, with `times` cuts for each card in the pile."""
    pile, cuts = Regions(0, pictures, 0, size - pictures), size * times

    def diagram(gap: Gap) -> Markup:
        kinds = {"picture": pictures, "not picture": size - pictures}
        rows = [
            ("cards", [gap(f"Cards: {kind}", n) for kind, n in kinds.items()]),
            ("chance", [gap(f"Chance: {kind}", Ratio(n, size)) for kind, n in kinds.items()]),
            ("expected", [gap(f"Expected: {kind}", n * times) for kind, n in kinds.items()]),
        ]
        return diagrams.table(list(kinds), rows)

    one_cut = _chance(
        pile,
        f"In a pile of {size} cards, {pictures} are picture cards. {_cuts(cuts)} picture cards?",
        pictures,
        "Find the chance for one cut. Then multiply by the number of cuts.",
        "Count the picture cards.",
        {Slip.OPPOSITE_EVENT: size - pictures},
        diagram,
    )
    return _expected(one_cut, cuts)


def expect_either(times: int, *numbers: int) -> Task:
    """Ask how many picture or red cards to expect, with `times` cuts for each card in the pile."""
    pile = Regions(*numbers)
    cuts = pile.total * times
    prompt = f"{_described(pile, f'{pile.both} are both')} {_cuts(cuts)} a picture card or red?"
    return _expected(replace(either(*numbers), prompt=prompt), cuts)
