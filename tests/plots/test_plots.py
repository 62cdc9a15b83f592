"""nbval ignores images, so the drawn heights are checked here."""

from itertools import accumulate

import matplotlib.pyplot as plt
import pytest

import cribedu as cb
from cribedu import classroom, plots
from cribedu.game.matches import Match
from tests.support import oracle

CASES = 12_994_800


@pytest.fixture(autouse=True)
def settings_are_untouched():
    before = dict(plt.rcParams)
    yield
    plt.close("all")
    assert dict(plt.rcParams) == before


def heights(ax, series=0):
    ax.figure.canvas.draw()
    assert all([ax.get_title(), ax.get_xlabel(), ax.get_ylabel()])
    return [bar.get_height() for bar in ax.containers[series]]


def shares(counts):
    return pytest.approx([count / CASES for count in counts])


def test_distribution():
    given = plt.subplots()[1]
    assert plots.distribution(cb.distribution(), given) is given
    assert heights(given) == shares(oracle.HAND_COUNTS)
    assert list(given.lines[0].get_xdata()) == [19, 25, 26, 27]
    ax = plots.distribution(cb.distribution(crib=True), log=True)
    assert (heights(ax), ax.get_yscale()) == (shares(oracle.CRIB_COUNTS), "log")


def test_cumulative():
    at_least = list(accumulate(reversed(oracle.HAND_COUNTS)))[::-1]
    assert heights(plots.cumulative(cb.distribution())) == shares(at_least)


def test_hand_against_crib():
    ax = plots.hand_against_crib(cb.distribution(), cb.distribution(crib=True))
    assert heights(ax, 0) == shares(oracle.HAND_COUNTS)
    assert heights(ax, 1) == shares(oracle.CRIB_COUNTS)


def test_points_by_part():
    ax = plots.points_by_part(cb.patterns())
    stacks = list(zip(*(heights(ax, series) for series in range(5)), strict=True))
    assert stacks[29] == (16, 12, 0, 0, 1)
    totals = [score if count else 0 for score, count in enumerate(oracle.HAND_COUNTS)]
    assert [sum(stack) for stack in stacks] == pytest.approx(totals)


def test_mean_by_starter():
    means = heights(plots.mean_by_starter({r: cb.distribution(starter=r) for r in range(1, 14)}))
    assert (means[4], sum(means) / 13) == pytest.approx((6.703798, 4.769152))


def test_starter_map():
    hand, gone = cb.parse_cards("3H 4D 5D JD"), cb.parse_cards("JS 2C")
    grid = plots.starter_map(hand, excluding=gone).images[0].get_array()
    expected = [None if card in hand + gone else oracle.total(hand, card) for card in cb.DECK]
    assert (grid.shape, grid.ravel().tolist()) == ((4, 13), expected)


def test_discards():
    ax = plots.discards(cb.discards("2C 3D 7H 8S 8C KD", dealer=True))
    assert ax.lines[0].get_xdata()[0] == pytest.approx(15.151, abs=0.001)
    assert ax.collections[0].get_segments()[0][:, 0] == pytest.approx([13.151, 19.151], abs=0.001)
    assert "random" in ax.texts[0].get_text()


def test_convergence():
    running, exact = plots.convergence([2, 4, 12], 5).lines
    assert (list(running.get_ydata()), exact.get_ydata()[0]) == ([2, 3, 6], 5)


def test_mistakes(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("name,Q1 crib: AH 2H 6H 9H | KC\nStudent 1,6\nStudent 2,6\nStudent 3,2\n")
    ax = plots.mistakes(classroom.mark(path))
    assert [bar.get_width() for bar in ax.containers[0]] == [2]
    assert "four card crib flush" in ax.get_title()


@pytest.mark.parametrize("name", ["distribution", "points_by_part", "mean_by_starter", "discards"])
def test_the_wrong_data_is_named_and_leaves_no_figure(name):
    with pytest.raises(cb.CribbageError, match="This plot needs"):
        getattr(plots, name)([1, 2])
    assert plt.get_fignums() == []


def by_starter(ranks=range(1, 14), **conditions):
    return plots.mean_by_starter({r: cb.distribution(starter=r, **conditions) for r in ranks})


def words_on(ax):
    legend = ax.get_legend().get_texts() if ax.get_legend() else ()
    texts = [
        ax.get_title(),
        ax.get_xlabel(),
        ax.get_ylabel(),
        *(t.get_text() for t in (*ax.texts, *legend)),
    ]
    return " ".join(" ".join(texts).split())


@pytest.mark.parametrize(
    ("draw", "true", "false"),
    [
        # 4 × C(13, 4) × 9 cribs are flushes, which is 0.198% of them.
        (lambda: plots.distribution(cb.distribution(crib=True, part="flush")), "99.8%", "100%"),
        (lambda: plots.distribution(cb.distribution(part="runs")), "Points for runs", "score is"),
        (lambda: plots.cumulative(cb.distribution(part="nobs")), "1 or more for nobs", "score of"),
        (lambda: by_starter(part="pairs"), "Every starter gives the same mean, 1.18", "best"),
        (lambda: by_starter(holding="7H 8H"), "holding 7♥ 8♥", "All "),
        (lambda: by_starter([1, 2], crib=True), "best starter shown", "hands"),
        (lambda: by_starter(part="pairs", holding="7H 8H"), "are the seven and eight", " is the"),
        (
            lambda: plots.hand_against_crib(cb.distribution(), cb.distribution(holding="5H")),
            "hands holding 5♥ score",
            "rib",
        ),
        (
            lambda: plots.hand_against_crib(cb.distribution(crib=True), cb.distribution()),
            "hands score 0.034 points more than cribs",
            "less",
        ),
        (
            lambda: plots.distribution(
                cb.distribution(holding="5C 5D 5H JS", starter="5S"), log=True
            ),
            "29, is certain",
            "1 hands",
        ),
        (
            lambda: plots.discards(cb.discards("2C 3D 7H 8S 8C KD", dealer=True)[5:7]),
            "Of the 2 throws shown",
            "As the dealer",
        ),
        (lambda: plots.discards(cb.discards("KC KD KH KS 5C 5D", dealer=False)), ", or ", "shown"),
        (
            lambda: plots.convergence([4], 4.0001),
            "1 deal, the simulation is off by 0.0001",
            "1 deals",
        ),
    ],
)
def test_titles_and_labels_are_true_of_the_data(draw, true, false):
    words = words_on(draw())
    assert true in words
    assert false not in words


def test_intervals_draws_each_match_and_counts_those_that_include_a_half():
    ax = plots.intervals({"$even$": Match(100, 50), "none": Match(10, 0)})
    ends = [line.get_segments()[0][:, 0].tolist() for line in ax.collections]
    assert ends == [pytest.approx(pair, abs=1e-4) for pair in ([0.4038, 0.5962], [0, 0.2775])]
    assert ax.get_title().endswith("1 of 2")
    for wrong in ([], "abc", [0.5], Match(1, 1)):
        with pytest.raises(cb.CribbageError, match=r"game\.match"):
            plots.intervals(wrong)


def test_a_probability_lies_on_the_same_scale_as_the_bars():
    die = cb.Distribution.of(range(1, 7), label="one die")
    ax = die.plot(title="A fair die")
    assert heights(ax) == pytest.approx([1 / 6] * 6)
    assert (ax.get_title(), ax.get_xlabel()) == ("A fair die", "One die")
    assert ax.yaxis.get_major_formatter()(0.125, 0) == "12.5%"
    assert (die + die).plot().get_xlabel() == "Total"
    assert cb.hands().distribution("runs").plot().get_xlabel() == "Points for runs"


def test_thirteen_starters_become_small_multiples():
    starters = {rank: cb.distribution(starter=rank) for rank in range(1, 14)}
    panels = plots.compare(starters).child_axes
    assert len({panel.get_ylim() for panel in panels}) == 1
    drawn = [[bar.get_height() for bar in panel.containers[0]] for panel in panels]
    assert [sum(column) / 13 for column in zip(*drawn, strict=True)] == shares(oracle.HAND_COUNTS)
    assert drawn[4][29] == pytest.approx(4 / (CASES / 13))


def test_a_joint_table_has_x_along_and_y_up():
    dice = cb.SampleSpace.of((a, b) for a in range(1, 4) for b in range(1, 4))
    ax = dice.joint(max, min).plot()
    (image,) = ax.images
    assert (image.origin, ax.get_xlabel(), ax.get_ylabel()) == ("lower", "Max", "Min")
    assert (9 * image.get_array().filled(0)).round(9).tolist() == [[1, 2, 2], [0, 1, 2], [0, 0, 1]]
    assert ax.get_title() == "The correlation is +0.42"


def test_a_chart_is_saved_as_a_png(tmp_path):
    file = cb.chart({"a": 1, "$b$": 3}, title="$").save(tmp_path / "chart.png")
    is_blue = (plt.imread(file)[..., :3] * 255).round() == [0x2B, 0x8C, 0xC9]
    low, high = sorted(set(is_blue.all(axis=2).sum(axis=0)) - {0})
    assert high / low == pytest.approx(3, rel=0.02)
