"""The topics events and two-cards: each answer, each number in a diagram, and the sheets."""

import html
import re
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from random import Random
from statistics import mean

import pytest
from markupsafe import Markup

from cribedu import classroom
from cribedu.kit.marking.papers import Worksheet, deal_paper
from cribedu.kit.questions.mistakes import Topic
from cribedu.kit.questions.task_codes import of_kinds, read_task

BOTH_WAYS = (True, False)
ONE_CARD = {
    "not-red": lambda picture, red: not red,
    "black-picture": lambda picture, red: picture and not red,
    "picture-or-red": lambda picture, red: picture or red,
    "black-number": lambda picture, red: not (picture or red),
    "red-picture": lambda picture, red: picture and red,
    "only-one": lambda picture, red: picture != red,
    "expect-or": lambda picture, red: picture or red,
}
TWO_CARDS = {  # What is given, and what is asked.
    "two-hearts": (lambda a, b: True, lambda a, b: a and b),
    "no-heart": (lambda a, b: True, lambda a, b: not (a or b)),
    "one-heart": (lambda a, b: True, lambda a, b: a != b),
    "some-heart": (lambda a, b: True, lambda a, b: a or b),
    "alike": (lambda a, b: True, lambda a, b: a == b),
    "second-heart": (lambda a, b: not a, lambda a, b: b),
    "other-heart": (lambda a, b: a or b, lambda a, b: a and b),
}


def dealt(kind):
    (deal,), rng = of_kinds(kind), Random(kind)
    for task in (deal(rng) for _ in range(25)):
        yield task, [int(word) for word in task.code.split()[1:]]


def in_diagram(task):
    drawn = str(task.solution()).partition(str(task.method.split()[0]) + " ")[0]
    return list(map(Fraction, re.findall(r">(\d+(?:/\d+)?)<", html.unescape(drawn))))


def share(cases, wanted):
    return mean(Fraction(bool(wanted(*case))) for case in cases)


@pytest.mark.parametrize("kind", ONE_CARD)
def test_one_card(kind):
    for task, numbers in dealt(kind):
        pile = list(
            Counter(dict(zip(product(BOTH_WAYS, repeat=2), numbers[-4:], strict=True))).elements()
        )
        cuts = len(pile) * numbers[0] if kind == "expect-or" else 1
        assert task.right == share(pile, ONE_CARD[kind]) * cuts
        sides = ((True,), (False,), BOTH_WAYS)
        table = [
            sum(p in row and r in column for p, r in pile) for row in sides for column in sides
        ]
        venn = [table[n] for n in (1, 0, 3, 4)]
        assert in_diagram(task) == (table if "<table" in task.solution() else venn)
        for words, place in (("pile of", 8), (r"cards,", 2), ("cards and", 6)):
            assert re.findall(rf"{words} (\d+)", task.prompt) in ([], [str(table[place])])
        for words, place in (("both", 0), ("neither", 4)):
            assert re.findall(rf"(\d+) are {words}", task.prompt) in ([], [str(table[place])])


def test_an_expected_frequency():
    for task, (size, pictures, times) in dealt("expect"):
        cuts = [card < pictures for card in range(size)] * times
        assert f"cut {len(cuts)} times" in task.prompt
        assert task.right == sum(cuts)
        chance = mean(map(Fraction, cuts))
        rows = [pictures, size - pictures, chance, 1 - chance, sum(cuts), cuts.count(False)]
        assert in_diagram(task) == rows
        assert not task.doubt_about(str(task.right))


@pytest.mark.parametrize("kind", TWO_CARDS)
def test_two_cards(kind):
    given, asked = TWO_CARDS[kind]
    for task, (size, hearts) in dealt(kind):
        pile = [card < hearts for card in range(size)]
        draws = list(product(pile, pile) if "put it back" in task.prompt else permutations(pile, 2))
        assert task.right == share([two for two in draws if given(*two)], asked)
        branches = []
        for first in BOTH_WAYS:
            seconds = [b for a, b in draws if a == first]
            branches.append(Fraction(len(seconds), len(draws)))
            branches += [Fraction(seconds.count(second), len(seconds)) for second in BOTH_WAYS]
        assert in_diagram(task) == branches


def test_a_tree_read_backward():
    for task, _ in dealt("backward"):
        _, fives, go_with, go_without = map(int, re.findall(r"\d+", task.prompt))
        deals = [
            (n < fives, n % 10 * 10 < (go_with if n < fives else go_without)) for n in range(100)
        ]
        assert task.right == mean(Fraction(five) for five, go in deals if go)
        ends = [[deals.count((five, go)) for go in BOTH_WAYS] for five in BOTH_WAYS]
        assert in_diagram(task) == [100, sum(ends[0]), *ends[0], sum(ends[1]), *ends[1]]


@pytest.mark.parametrize(
    ("code", "typed", "slip"),
    [  # 20 cards: 3 red pictures, 2 black, 7 other red cards and 8 other black.
        ("not-red 3 2 7 9", "10/21", "opposite-event"),
        ("not-red 3 2 7 8", "8/20", "missed-a-region"),
        ("black-picture 3 2 7 8", "2/5", "wrong-total"),
        ("picture-or-red 3 2 7 8", "5/20 + 10/20", "overlap-twice"),
        ("picture-or-red 3 2 7 8", "45%", "without-the-overlap"),
        ("picture-or-red 3 2 7 8", "0.15", "mixed-and-with-or"),
        ("red-picture 3 2 7 8", "5/20 * 10/20", "multiplied-for-both"),
        ("only-one 3 2 7 8", "12/20", "with-the-overlap"),
        ("expect 20 5 4", "1/4", "chance-for-frequency"),
        ("two-hearts 10 4", "4/10 * 3/9", "kept-the-card-out"),
        ("no-heart 10 4", "0.36", "put-the-card-back"),
        ("no-heart 10 4", "6/10 + 5/9", "added-along-a-path"),
        ("one-heart 10 4", "4/10 * 6/9", "missed-a-path"),
        ("second-heart 10 4", "3/9", "wrong-branch"),
        ("other-heart 10 4", "12/90", "ignored-the-condition"),
        ("backward 3 2 6", "20%", "reversed-the-condition"),
    ],
)
def test_a_slip_is_recognised(code, typed, slip):
    assert read_task(code).mark(typed).mistakes == (slip,)


def test_a_diagram_to_fill_in_does_not_hold_its_gaps_numbers():
    task = read_task("picture-or-red 3 2 7 8")
    boxes = {gap.prompt: Markup("<input>") for gap in task.gaps}
    for drawn in (task.to_fill_in(boxes), task.printed().replace(task.prompt, "")):
        assert not re.search(r">\d", drawn)
    assert task.to_fill_in(boxes).count("<input") == 4


def papers(topic, difficulty):
    sheet = Worksheet.read(topic, 6, 1, difficulty)
    assert Worksheet.from_link(sheet.link) == sheet
    return [question for n in range(5) for question in deal_paper(sheet, f"Student {n}")]


@pytest.mark.parametrize("topic", Topic)
def test_a_sheet_can_be_easier_or_harder(topic):
    easier, harder = papers(topic, "easier"), papers(topic, "harder")
    if easier[0].whole or topic == "pegging":
        work = [sum(q.size + len(q.cards) for q in each) for each in (easier, harder)]
        assert work[0] < work[1]
    else:
        kinds = [{question.code.split()[0] for question in each} for each in (easier, harder)]
        assert kinds[0].isdisjoint(kinds[1])


def test_a_harder_sheet_is_printed_six_to_a_page_and_marked(tmp_path):
    options = {"topic": "events,two-cards", "hands": 8, "seed": 1, "difficulty": "Harder"}
    page, _, answers = classroom.worksheet(tmp_path, **options)
    assert page.read_text(encoding="utf-8").count("Difficulty: harder") == 2
    header, *rows = answers.read_text(encoding="utf-8-sig").splitlines()
    filled = [f"{row}{float(read_task(row.split(',')[2]).right):.5f}" for row in rows]
    (tmp_path / "filled.csv").write_text("\n".join([header, *filled]))
    assert classroom.mark(tmp_path / "filled.csv").students[0].correct == 8
