"""What a curious player can ask: more of a distribution, the table of cribs, and charts."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from statistics import mean, pvariance
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import pytest

import cribedu as cb
from cribedu import game, plots
from tests.support import oracle
from tests.support.widget_driver import bar_heights

SCORES = [0, 2, 2, 7, 12, 12, 12]
OURS, DIE = cb.Distribution.of(SCORES, label="ours"), cb.Distribution.of(range(1, 7), label="a die")


def test_at_most_variance_and_a_difference():
    for n in range(-1, 14):
        assert OURS.at_most(n) == Fraction(sum(score <= n for score in SCORES), 7)
    assert OURS.variance == pvariance(map(Fraction, SCORES))
    assert dict(OURS - DIE) == Counter(a - b for a, b in product(SCORES, range(1, 7)))
    assert "ours − (sums of 2 a die)" in repr(OURS - (DIE + DIE))
    with pytest.raises(TypeError):
        OURS - 1


def test_a_sample_follows_the_cases_and_its_seed():
    drawn = OURS.sample(7000, seed=1)
    assert drawn == OURS.sample(7000, seed=1) != OURS.sample(7000)
    assert dict(Counter(drawn)) == pytest.approx({0: 1000, 2: 2000, 7: 1000, 12: 3000}, abs=130)
    assert len(sum([cb.distribution()] * 50).sample(3)) == 3  # Too many cases for a float.
    for n in (-1, 2.5, 10**9):
        with pytest.raises(cb.CribbageError):
            OURS.sample(n)


def test_discards_go_to_pandas():
    table = cb.discards(six := cb.parse_cards("2C 3D 7H 8S 8C KD"), dealer=False).to_pandas()
    assert list(table) == ["toss", "keep", "hand", "crib", "net", "cost"]
    for row in table.itertuples():
        scores = [oracle.total(cb.parse_cards(row.keep), c) for c in cb.DECK if c not in six]
        assert row.hand == pytest.approx(mean(scores))
        assert (row.net, row.cost) == pytest.approx((row.hand - row.crib, table.net[0] - row.net))


@pytest.mark.parametrize(
    ("ranks", "throws"),
    [((5, 5), {"5H 5S": 6}), ((4, 11), {"4H JH": 4, "4H JS": 12})],
)
def test_a_mean_crib_is_that_of_every_case(ranks, throws):
    scores = Counter()
    for throw, ways in throws.items():
        pool = [card for card in cb.DECK if card not in cb.parse_cards(throw)]
        counted = oracle.enumerate_scores(cb.parse_cards(throw), pool, pool, crib=True)
        scores.update({score: ways * cases for score, cases in counted.items()})
    expected = Fraction(sum(score * n for score, n in scores.items()), scores.total())
    assert cb.crib_means(dealer=True)[ranks] == cb.crib_means(dealer=False)[ranks] == expected


def test_the_table_against_a_skilled_opponent():
    own, theirs = (cb.crib_means(dealer=seat, opponent="skilled") for seat in (True, False))
    assert list(own) == sorted([*combinations(range(1, 14), 2), *((n, n) for n in range(1, 14))])
    assert all(own[throw] < theirs[throw] for throw in own)
    assert [own[2, 3], own[5, 6]] == pytest.approx([7.00, 6.63], abs=0.3)  # Schell's.
    shown = re.findall(r">(\d\.\d)<", own._repr_html_())
    expected = [own[min(two), max(two)] for two in product(range(1, 14), repeat=2)]
    from_the_bottom = [mean for row in range(156, -1, -13) for mean in shown[row : row + 13]]
    assert list(map(float, from_the_bottom)) == pytest.approx(expected, abs=0.051)
    drawn = plots.crib_means(own, cmap="Greens").images[0]
    assert drawn.get_array().flatten().tolist() == pytest.approx(expected)
    assert drawn.cmap.name == "Greens"
    plt.close()


@pytest.mark.parametrize(
    "draw",
    [
        lambda **look: plots.distribution(DIE, **look),
        lambda **look: plots.distribution(DIE, log=True, **look),
        lambda **look: plots.cumulative(DIE, **look),
        lambda **look: plots.hand_against_crib(DIE, OURS, **look),
        lambda **look: plots.compare({"a": DIE}, **look),
        lambda **look: plots.compare({"a": sum([OURS] * 10)}, **look),
        lambda **look: plots.points_by_part(cb.patterns()[:50], **look),
        lambda **look: plots.mean_by_starter({1: DIE}, **look),
        lambda **look: plots.discards(cb.discards("2C 3D 7H 8S 8C KD", dealer=True)[:2], **look),
        lambda **look: plots.convergence(SCORES, 5, **look),
        lambda **look: plots.intervals([game.matches.Match(10, 4)], **look),
    ],
)
def test_a_plot_passes_its_options_on(draw):
    for option in ("xlabel", "figsize", "ylim"):
        with pytest.raises(cb.CribbageError, match=f"takes no '{option}'"):
            draw(**{option: 3})
        plt.close()
    ax = draw(color="red", alpha=0.25, linewidth=3, title="For $1 or $2")
    assert ax.get_title() == "For $1 or $2"
    assert any(each.get_alpha() == 0.25 for each in (*ax.patches, *ax.lines, *ax.collections))
    plt.close()


def saved_bars(chart, path):
    """Each one's top and height, apart from the page and the key."""
    boxes = ElementTree.parse(chart.save(path)).iter("{http://www.w3.org/2000/svg}rect")
    return [(float(b.get("y")), float(b.get("height"))) for b in boxes if float(b.get("x", 0)) > 20]


def test_a_chart_of_several_distributions(tmp_path):
    chart = cb.chart({"<a>": DIE, "b": DIE + DIE, "c": OURS}, title="Three & more")
    chances = [each.probability(n) for n in range(13) for each in (DIE, DIE + DIE, OURS)]
    assert bar_heights(chart._repr_html_()) == pytest.approx([22 * p for p in chances], abs=0.006)
    heights = sorted(height for _, height in saved_bars(chart, tmp_path / "c.svg"))
    assert heights == pytest.approx(sorted(720 * p for p in chances if p), abs=0.06)
    assert chart.save(tmp_path / "c.svg").name == "c-2.svg"


def test_a_chart_of_amounts_may_go_below_zero_and_have_series(tmp_path):
    chart = cb.chart({"Ours": {"x": -2, "y": Fraction(7, 2)}, "Theirs": {"y": 1}})
    assert bar_heights(chart._repr_html_()) == pytest.approx(
        [11 * n / 6 for n in (2, 0, 3.5, 1)], abs=0.006
    )
    (down, _), (up, tall), _ = saved_bars(chart, tmp_path / "c.svg")
    assert down == pytest.approx(up + tall)
