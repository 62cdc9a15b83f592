"""The numbers in the figures and in the widgets that a learner experiments with."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import sqrt
from random import Random

import pandas as pd
import pytest
from hypothesis import given

import cribedu as cb
from cribedu import widgets
from cribedu.kit.panels import Event, Live
from cribedu.kit.panels.exercise import PredictionPanel
from tests.support import oracle
from tests.support.widget_driver import bar_heights, send, text

SHARES = [count / sum(oracle.HAND_COUNTS) for count in oracle.HAND_COUNTS]
FULL_HEIGHT = 11
THREAD = r'class="cribedu-thread".*?(?=class="cribedu-why")'


def picture(widget):
    return widget._repr_mimebundle_()[0]["text/html"]


@given(oracle.shows)
def test_each_thread_is_under_the_cards_that_it_joins(show):
    hand, starter = show
    five, points = [str(card) for card in (*hand, starter)], Counter()
    for thread in re.findall(THREAD, cb.explain(hand, starter)._repr_html_()):
        reached = 0
        for width, words in re.findall(r'<span style="width:([\d.]+)em[^>]*>([^<]*)<', thread):
            if words:  # Cards are 4.3 wide and 0.3 apart, and the starter is 0.8 further.
                centre = 2.15 + 4.6 * five.index(words) + 0.8 * (words == five[4])
                assert reached + float(width) / 2 == pytest.approx(centre, abs=0.02)
            reached += float(width)
        kind, scored = re.search(r">(\w+) <b>\+(\d)", thread).groups()
        points[kind.lower().rstrip("s")] += int(scored)
    assert points == Counter({k.rstrip("s"): n for k, n in oracle.parts(hand, starter).items()})


def test_the_steppers_picture_gives_no_card_away():
    assert "five" not in (still := picture(widgets.HandStepper("5C 5D 5H JS | 5S")))
    assert not re.search(">5|29", still)


def test_the_simulator_scores_and_draws_what_it_deals():
    send(simulator := widgets.Simulator(seed=7), "deal", "1", "10", "1000")
    rng = Random(7)
    deals = [rng.sample(cb.DECK, 5) for _ in range(1011)]
    scores = [oracle.total(five[:4], five[4]) for five in deals]
    assert simulator.scores == tuple(scores)
    assert simulator.mean == Fraction(sum(scores), 1011)
    assert re.findall(r'data-card="(\w+)"', simulator._markup) == [c.code for c in deals[-1]]
    heights, em = bar_heights(simulator._markup), FULL_HEIGHT / 0.3
    assert heights[::2] == pytest.approx([em * scores.count(n) / 1011 for n in range(30)], abs=0.01)
    assert heights[1::2] == pytest.approx([em * share for share in SHARES], abs=0.01)


def test_the_funnel_is_two_standard_errors_wide_and_the_line_ends_at_the_mean():
    send(simulator := widgets.Simulator(seed=7, show="mean"), "deal", "1000")
    funnel, _, line, _ = (
        [
            (10 ** (3 * float(x)), 10 * (1 - float(y)))
            for x, y in re.findall(r"(\S+?) ([\d.]+)L?", d)
        ]
        for d in re.findall(r' d="M([^"]*)"', simulator._markup)
    )
    mean = sum(n * share for n, share in enumerate(SHARES))
    sigma = sqrt(sum((n - mean) ** 2 * share for n, share in enumerate(SHARES)))
    for deals, edge in (point for point in funnel if point[0] > 2):
        assert abs(edge - mean) == pytest.approx(2 * sigma / sqrt(deals), abs=0.01)
    for deals, height in line:
        so_far = simulator.scores[: round(deals)]
        assert height == pytest.approx(min(sum(so_far) / len(so_far), 10), abs=0.02)
    assert line[-1][0] == pytest.approx(1000)


def test_with_no_seed_each_simulator_has_its_own_shuffle_but_the_same_picture():
    first, second = widgets.Simulator(), widgets.Simulator()
    assert picture(first) == picture(second)
    assert set(bar_heights(picture(first))) == {0}
    for simulator in (first, second):
        send(simulator, "deal", "1000")
    assert first.scores != second.scores


def test_a_class_pools_totals_scores_and_tallies():
    simulator = widgets.Simulator()
    send(simulator, "pool-totals", deals="1,000", points=" 4 800 ")
    send(simulator, "pool-scores", scores="4, 8; 2  12 : 5 0x2")
    assert f"1,010 deals, and their mean is {4874 / 1010:.3f}" in text(simulator)
    assert "Your class's 10 deals" in text(simulator)
    send(simulator, "undo")
    assert "1,000 deals, and their mean is 4.800" in text(simulator)


def test_one_learners_tally_is_read_by_another():
    send(first := widgets.Simulator(seed=1), "deal", "1000")
    tally = re.search("<code>(.*?)</code>", first._markup)[1]
    send(second := widgets.Simulator(), "pool-scores", scores=tally)
    assert bar_heights(second._markup) == bar_heights(first._markup)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scores": "4 19"}, "No hand scores 19"),
        ({"scores": "4 -2"}, "'-2' is not a score"),
        ({"scores": " "}, "Type some scores first"),
        ({"deals": "10", "points": "4.8"}, "Points needs a whole number"),
        ({"deals": "0", "points": "0"}, "1 or more"),
        ({"deals": "1", "points": "30"}, "cannot score 30 points"),
    ],
)
def test_a_result_that_cannot_be_is_refused(fields, cause):
    send(
        sim := widgets.Simulator(), "pool-scores" if "scores" in fields else "pool-totals", **fields
    )
    assert cause in text(sim)
    assert "added, there are" not in text(sim)


def test_a_sketch_hides_the_truth_until_it_is_drawn_and_is_kept(file_log):
    sketcher = widgets.DistributionSketcher()
    send(sketcher, "reveal", sketch="0 " * 30)
    assert "Draw some bars first" in text(sketcher)
    assert set(bar_heights(sketcher._markup + picture(sketcher))) == {0}
    send(sketcher, "reveal", sketch=" ".join(map(str, range(30))))
    heights, em = bar_heights(widgets.DistributionSketcher()._markup), FULL_HEIGHT / 0.3
    assert heights[::2] == pytest.approx([em * n / 100 for n in range(30)], abs=0.01)
    assert heights[1::2] == pytest.approx([em * share for share in SHARES], abs=0.01)
    assert "Your sketch peaks at 29, and the true bars peak at 4." in text(sketcher)
    assert "Yours add up to 435%" in text(sketcher)
    send(sketcher, "again")
    assert widgets.DistributionSketcher().sketch == ()


@pytest.mark.parametrize("score", [0, 1, 9, 12, 19, 22, 26, 29])
def test_a_tapped_bar_shows_real_hands_and_where_their_points_come_from(score):
    send(explorer := widgets.DistributionExplorer(), "score", str(score))
    assert f"{oracle.HAND_COUNTS[score]:,} of 12,994,800 cases" in text(explorer)
    assert f"is {sum(oracle.HAND_COUNTS[score:]):,} out of" in text(explorer)
    rows = explorer._markup.split("align-items:center;margin:0.3em 0")[1:]
    examples = [re.findall(r">([^<]+)</span>", row.partition("</div></div>")[0]) for row in rows]
    for words in examples:
        *hand, starter = cb.parse_cards(words[:5])
        parts = oracle.parts(hand, starter)
        assert words[5:] == [f"{part.title()} {n}" for part, n in parts.items() if n]
        assert sum(parts.values()) == score
    assert len(examples) == (4 if oracle.HAND_COUNTS[score] else 0)
    assert ("pairs and runs" in text(explorer)) == (not examples)  # Why there are none.


@pytest.mark.parametrize("case", ["four-of-a-kind", "run", "other"])
def test_the_totals_that_are_lit_are_the_fifteens(case):
    tester, rng = widgets.CeilingTester(case), Random(case)
    for _ in range(60):
        send(tester, "change", rng.choice(re.findall(r'"change" data-value="(\d)', tester._markup)))
        send(tester, "rank", str(rng.choice([1, 2, 3, 4, 5, 5, 5, 6, 7, 9, 10, 11, 13])))
        *hand, starter = map(cb.Card, sorted(tester.ranks), "CDHSC")
        rows = re.findall(r"<tr.*?</tr>", tester._markup) if case == "four-of-a-kind" else []
        lit = sum(row.count("#0072b2") * int(re.search(r">(\d)</td>", row)[1]) for row in rows[1:])
        lit = lit if rows else tester._markup.count("#0072b2")
        assert 2 * lit == oracle.parts(hand, starter)["fifteens"]
        assert f"Points for fifteens{2 * lit} of" in text(tester)


def test_ranks_that_cannot_be_are_refused():
    send(four := widgets.CeilingTester("four of a kind"), "rank", "6")
    assert "only four cards of each rank" in text(four)
    send(run := widgets.CeilingTester("run"), "change", "0")
    send(run, "rank", "12")
    assert "no higher than a jack" in text(run)
    assert (four.ranks, run.ranks) == ((6, 6, 6, 6, 9), (3, 4, 5, 7, 13))


def test_the_adder_draws_the_sum_of_independent_hands():
    one, sums = cb.kept_hands(dealer=False), Counter()
    for three in product(one, repeat=3):
        sums[sum(three)] += one[three[0]] * one[three[1]] * one[three[2]]
    send(adder := widgets.HandAdder(), "slide", hands="3")
    assert dict(adder.distribution) == sums
    heights = bar_heights(adder._markup)
    scale = max(heights) / max(sums.values())
    assert heights == pytest.approx([scale * sums[n] for n in range(len(heights))], abs=0.02)
    assert f"{sqrt(3):.2f} times the standard deviation of a single hand" in text(adder)
    with pytest.raises(cb.CribbageError, match="from 1 to 16"):
        adder.hands = 17


@pytest.mark.parametrize(("chance", "games"), [(50, 20), (55, 400), (70, 100)])
def test_an_interval_misses_when_the_share_is_far_from_the_truth(chance, games):
    simulator, p = widgets.MatchSimulator(seed=1), chance / 100
    send(simulator, "chance", str(chance))
    send(simulator, "games", str(games))
    send(simulator, "play", *["20"] * 20)
    # Wilson's interval holds just those chances that the share is within 1.96 errors of.
    errors = [(match.wins / games - p) / sqrt(p * (1 - p) / games) for match in simulator.matches]
    missed = [abs(error) > 1.96 for error in errors]
    assert f"missed the true chance: {sum(missed)} of 400" in text(simulator)
    assert 8 <= simulator.misses <= 35
    assert text(simulator).count("✗") == 1 + sum(missed[-40:])


def test_a_guess_must_be_a_number_and_stays_text(file_log):
    def guess(live, value="", **fields):
        live.receive({"action": "guess", "value": value, "fields": fields})
        return live.markup

    number = Live(PredictionPanel.start("a"))
    assert "data-guessed" not in guess(number, guess="<b>lots")
    assert "<b>lots" not in number.markup
    assert "<b>1/3</b>" in guess(number, guess=" 1/3 ")
    guess(Live(PredictionPanel.start("b", ["Yes", "No"])), "No")
    assert [PredictionPanel.start(name).guess for name in "abc"] == ["1/3", "No", ""]


def test_a_lessons_own_tables_and_charts():
    assert bar_heights(cb.chart({"a": 1, "b": 4})._repr_html_()) == [2.2, 8.8]
    die = cb.Distribution.of(range(1, 7))
    heights = bar_heights(cb.chart(die + die)._repr_html_())
    assert heights == pytest.approx(
        [11 / 0.2 * (6 - abs(n - 7)) / 36 for n in range(2, 13)], abs=0.01
    )
    for drawn in (cb.facts({"<i>": "<i>"}), cb.table(["<i>"], [["<i>"]]), cb.chart({"<i>": 1})):
        assert "<i>" not in drawn._repr_html_()
    assert re.search(r"<span [^<]*>5♥</span> 5♠ &lt;", cb.facts({"5♥ 5♠ <": 1})._repr_html_())


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: cb.chart([1, 2]), "labels and numbers"),
        (lambda: cb.chart({"a": "1"}), "'a' needs a number"),
        (lambda: cb.chart({"a": 1, "b": {"c": 2}}), "labels and numbers"),
        (lambda: cb.chart({"a": 1}).save("a.doc"), "must end in .svg"),
        (lambda: cb.chart({"a": float("nan")}), "'a' needs a number"),
        (lambda: cb.chart(dict.fromkeys("abcdefg", cb.distribution())), "room for 6 series"),
        (lambda: cb.chart(cb.Distribution.of([0, 10**9])), "room for 400"),
        (lambda: cb.table(["a"], [[1, 2]]), "A row has 2 cells"),
        (lambda: cb.table(["a", "b"], [1, 2]), "A row has 1 cell"),
        (lambda: cb.table(["a", "b"], [{"a": 1}]), "A row has no 'b'"),
        (lambda: cb.table(["a", "b"], {"a": [1], "b": [2]}), "rows or columns"),
        (lambda: cb.table("ab", [[1, 2]]), "list of names"),
        (lambda: cb.facts([1]), "labels and their values"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, cause):
    with pytest.raises(cb.CribbageError, match=cause):
        draw()


@pytest.mark.parametrize(
    ("header", "rows", "cells"),
    [
        ("ab", [{"a": 1, "b": 2}, {"b": 4, "a": 3}], "a b 1 2 3 4"),
        ("ab", pd.DataFrame({"b": [2, 4], "a": [1, 3]}), "a b 1 2 3 4"),
        ("ab", {1: 2, 3: 4}, "a b 1 2 3 4"),
        ("a", [1, 2], "a 1 2"),
        ("a", ["one", "two"], "a one two"),
    ],
)
def test_a_table_shows_the_values_of_records_and_of_a_plain_list(header, rows, cells):
    assert str(cb.table(list(header), rows)).split() == cells.split()


def test_the_saved_chart_has_a_title_and_a_labelled_vertical_axis():
    explorer = widgets.DistributionExplorer(holding="5H")._live
    (file,) = explorer.panel.downloads(Event("save", "", {}))
    assert b">The chance of each score</text>" in file.data
    assert re.search(rb'rotate\(-90\)"[^>]*>Chance</text>', file.data)


@pytest.mark.parametrize(
    ("name", "arguments", "press", "undo"),
    [
        ("Simulator", [], ("deal", "10"), "clear"),
        ("CutSimulator", ["heart"], ("cut", "10"), "clear"),
        ("MatchSimulator", [], ("play", "1"), "clear"),
        ("DiscardTrainer", ["2C 3D 7H 8S 8C KD"], ("throw", "2C"), "again"),
    ],
)
def test_start_again_is_offered_only_while_it_would_take_something_away(
    name, arguments, press, undo
):
    widget = getattr(widgets, name)(*arguments)
    assert "Start again" not in text(widget)
    send(widget, *press)
    assert "Start again" in text(widget)
    send(widget, undo)
    assert "Start again" not in text(widget)
