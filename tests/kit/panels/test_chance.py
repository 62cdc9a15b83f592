"""The widgets of lessons A and B. Every number drawn is checked against a plain list of cases."""

import html
import re
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest

import cribedu as cb
from cribedu import widgets
from tests.support.widget_driver import send, text

CODES = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
EVENTS = {
    name: {code for code in CODES if set(code) & set(marks)}
    for name, marks in {
        "five": "5",
        "jack": "J",
        "picture": "JQK",
        "worth-ten": "TJQK",
        "under-five": "A234",
        "heart": "H",
        "red": "DH",
    }.items()
}
BOTH_WAYS = (True, False)


def cells(widget):
    return re.findall(r"<td[^>]*>([\d.,]+)</td>", widget._markup)


def marked(widget, mark):
    looks = re.findall(r'<span style="([^"]*)">(?:10|\w)<br>', widget._markup)
    return {code for code, look in zip(CODES, looks, strict=True) if mark in look}


@pytest.mark.parametrize(("a", "b"), list(product(EVENTS, repeat=2)))
def test_the_deck_the_venn_diagram_and_the_table_agree_with_the_cards(a, b):
    explorer = widgets.EventExplorer("red", "red", show="addition")
    send(explorer, "a", a)
    send(explorer, "b", b)
    first, second, deck = EVENTS[a], EVENTS[b], set(CODES)
    assert (marked(explorer, "#bfe4fc"), marked(explorer, "0.25em solid")) == (first, second)
    venn = [first - second, first & second, second - first, deck - first - second]
    assert re.findall(r"<b>(\d+)</b>", explorer._markup) == [str(len(part)) for part in venn]
    rows, columns = ([event, deck - event, deck] for event in (first, second))
    assert cells(explorer) == [str(len(row & column)) for row in rows for column in columns]
    sums, result = re.search(r"P\(A or B\) = (.*?) = (\d+)/52", text(explorer)).groups()
    assert eval(sums.replace("−", "-").replace("/52", "")) == int(result) == len(first | second)
    assert ("mutually exclusive" in text(explorer)) == first.isdisjoint(second)
    given = text(widgets.EventExplorer(a, b, show="given"))
    assert f"P(B | A) = {len(first & second)}/{len(first)}" in given
    assert ("not independent" in given) == (len(first & second) * 52 != len(first) * len(second))


@pytest.mark.parametrize("event", EVENTS)
def test_one_event_and_its_complement(event):
    explorer = widgets.EventExplorer(event)
    assert f"= {len(EVENTS[event])}/52" in text(explorer)
    send(explorer, "not")
    assert marked(explorer, "#bfe4fc") == set(CODES) - EVENTS[event]
    assert text(explorer).endswith(f"= {1 - Fraction(len(EVENTS[event]), 52)}")


@pytest.mark.parametrize("event", EVENTS)
def test_the_cuts_are_tallied(event):
    cutter = widgets.CutSimulator(exact=True, seed=1)
    send(cutter, "cut", "1", "10", "100")
    send(cutter, "event", event)
    hits, p = sum(card.code in EVENTS[event] for card in cutter.cuts), len(EVENTS[event]) / 52
    expected = [hits, 111 - hits, 111 * p, 111 * (1 - p), hits / 111, 1 - hits / 111, p, 1 - p]
    shown = [float(cell) for cell in cells(cutter)]
    assert shown[:4] == pytest.approx(expected[:4], abs=0.051)
    assert shown[4:] == pytest.approx(expected[4:], abs=0.00051)
    line_end = re.search(r'<path d="[^"]*L([\d.]+) ([\d.]+)"', cutter._markup).groups()
    assert list(map(float, line_end)) == pytest.approx([111 / 200, 1 - hits / 111], abs=0.0001)


def test_cuts_are_fair_each_learners_own_and_limited():
    mine, theirs = widgets.CutSimulator(), widgets.CutSimulator(seed=2)
    for cutter in (mine, theirs):
        send(cutter, "cut", *["1000"] * 10, "1")
    assert "stops at 10,000" in text(mine)
    assert mine.cuts != theirs.cuts
    assert all(140 < times < 245 for times in Counter(theirs.cuts).values())
    assert "robability" not in text(mine)


def listed_chances(pile, hits, put_back):
    draws = product(pile, repeat=2) if put_back else permutations(pile, 2)
    paths = Counter((a in hits, b in hits) for a, b in draws)
    after = {first: paths[first, True] + paths[first, False] for first in BOTH_WAYS}
    return [
        *(Fraction(after[first], paths.total()) for first in BOTH_WAYS),
        *(Fraction(paths[a, b], after[a]) for a, b in product(BOTH_WAYS, repeat=2)),
        *(Fraction(paths[path], paths.total()) for path in product(BOTH_WAYS, repeat=2)),
    ]


@pytest.mark.parametrize("put_back", BOTH_WAYS)
@pytest.mark.parametrize(
    ("event", "pile"),
    [("five", ["5H", "5S", "7C", "9D", "KS"]), ("red", ["5H", "2C"]), ("heart", CODES)],
)
def test_a_tree_is_built_from_the_chances_that_listing_gives(event, pile, put_back):
    tree = widgets.TreeBuilder(event, pile=pile)
    send(tree, "way", "back" if put_back else "out")
    chances = listed_chances(pile, EVENTS[event], put_back)
    for number, chance in enumerate(chances):
        if number >= 6 and len(pile) < 52:
            stars, dots = text(tree).count("★"), text(tree).count("•")
            assert Fraction(stars, stars + dots) == chance
        send(tree, "check", chance="7/8")
        assert "✗" in text(tree)
        send(tree, "check", chance=str(chance))
        assert "✓ Yes" in text(tree)
    drawn = re.findall(r'font-weight:bold">([\d,]+/[\d,]+)<', tree._markup)
    in_order = [chances[n] for n in (0, 2, 6, 3, 7, 1, 4, 8, 5, 9)]
    assert [Fraction(each.replace(",", "")) for each in drawn] == in_order
    assert ("depends on the first" in text(tree)) != put_back


@pytest.mark.parametrize(
    ("skipped", "typed", "words"),
    [
        (0, "", "Type your answer in the box first"),
        (0, "3/4", "opposite event"),
        (2, "13/52", "first card went back"),
        (2, "13/51", "wrong card"),
        (2, "12/52", "How many cards are in the pile now"),
        (6, "13/52 + 12/51", "added along a path"),
        (6, "1/16", "first card went back"),
    ],
)
def test_a_slip_in_a_tree_gets_its_own_hint(skipped, typed, words):
    tree = widgets.TreeBuilder()
    for _ in range(skipped):
        send(tree, "show")
    send(tree, "check", chance=typed)
    assert words in text(tree)


def read_backward(story, setting):
    reader = widgets.TreeReader(story)
    send(reader, "end", "1")
    assert "did not happen" in text(reader)
    send(reader, "end", "0", "2")
    send(reader, "slide", setting=str(setting))
    numbers = re.findall(r">(\d+)</(?:b|button|div)>", html.unescape(reader._markup))
    return list(map(int, numbers)), re.search(r"Now it is (\d+)/(\d+)", text(reader)).groups()


def as_a_tree(cases):
    ends = Counter(cases)
    numbers = [len(cases)]
    for held in BOTH_WAYS:
        numbers += [ends[held, True] + ends[held, False], ends[held, True], ends[held, False]]
    return numbers, (str(ends[True, True]), str(ends[True, True] + ends[False, True]))


@pytest.mark.parametrize("count", range(22, 31))
def test_what_a_go_tells_you(count):
    values = [min("A23456789TJQK".index(code[0]) + 1, 10) for code in CODES]
    assert read_backward("go", count) == as_a_tree([(v == 10, count + v > 31) for v in values])


@pytest.mark.parametrize("tenths", range(11))
def test_what_a_card_laid_tells_you(tenths):
    deals = [(deal < 30, not (deal < 30 and deal % 10 < tenths)) for deal in range(100)]
    assert read_backward("lead", tenths) == as_a_tree(deals)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: widgets.EventExplorer("ace"), "'worth-ten'"),
        (lambda: widgets.EventExplorer("five", show="given"), "give two events"),
        (lambda: widgets.TreeBuilder("five", pile="2C 3C"), "needs a card that is a five"),
        (lambda: widgets.TreeReader("bluff"), "'go' or 'lead'"),
    ],
)
def test_bad_arguments(make, words):
    with pytest.raises(cb.CribbageError, match=words):
        make()
