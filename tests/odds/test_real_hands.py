"""Kept hands, other opponents and tables, and distributions of one's own."""

import json
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import cribedu as cb
from cribedu import plots, widgets
from cribedu.kit.cli import main
from cribedu.kit.panels import Event
from tests.scripts import best_throws
from tests.support import oracle
from tests.support.widget_driver import send, text

# By brute force over every deal and starter: scores 0, 8, 12 and 29, of 936,491,920 cases.
KEPT = {False: (3457188, 176865648, 96464732, 4148), True: (5943324, 162342536, 95944084, 2300)}


@pytest.mark.parametrize("dealer", [False, True])
def test_kept_hands(dealer):
    hands = cb.kept_hands(dealer=dealer)
    assert (hands.cases, tuple(hands[n] for n in (0, 8, 12, 29))) == (936_491_920, KEPT[dealer])


@pytest.mark.exhaustive
def test_the_shipped_table_is_derived_again():
    assert json.loads(best_throws.FILE.read_bytes()) == best_throws.derive()


def test_kept_hands_needs_no_numpy():
    code = "import sys, cribedu; cribedu.kept_hands(dealer=True); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.exhaustive
@pytest.mark.parametrize(("ranks", "dealer"), [((4, 5, 10, 11), False), ((2, 8, 11, 13), True)])
def test_on_a_small_deck_it_is_a_plain_loop_over_discards(ranks, dealer):
    scores, throws, suited, with_it = Counter(), Counter(), Counter(), Counter()
    for deal in combinations([card for card in cb.DECK if card.rank in ranks], 6):
        best = cb.discards(deal, dealer=dealer)[0]
        scores.update(cb.score(best.keep, card) for card in cb.DECK if card not in deal)
        name = "".join(card.code[0] for card in sorted(best.toss))
        throws[name] += 1
        suited[name] += best.toss[0].suit == best.toss[1].suit
        with_it.update((name, card.rank) for card in best.keep)
    table = best_throws.derive(ranks)["dealer" if dealer else "pone"]
    assert table.pop("scores") == [scores[n] for n in range(30)]
    assert table == {
        n: [throws[n], suited[n], *(with_it[n, r] for r in range(1, 14))] for n in table
    }


@pytest.mark.parametrize(("seed", "players"), [(1, 2), (2, 2), (3, 3), (4, 4)])
def test_total_and_net_equal_brute_force(seed, players):
    rng, dealer = Random(seed), bool(seed % 2)
    suit = [card for card in cb.DECK if card.suit == "H" or card.rank in (5, 11)]
    deal = rng.sample(suit, 6 if players == 2 else 5)
    choices = cb.discards(deal, dealer=dealer, players=players)
    sign, unseen = 1 if dealer else -1, [card for card in cb.DECK if card not in deal]
    choice, totals = rng.choice(choices), Counter()
    for starter in unseen:
        hand = oracle.total(choice.keep, starter)
        for rest in combinations([c for c in unseen if c != starter], 4 - len(choice.toss)):
            totals[hand + sign * cb.score((*choice.toss, *rest), starter, crib=True)] += 1
    assert (len(choices), dict(choice.total)) == (15 if players == 2 else 5, totals)
    assert choice.net == Fraction(sum(s * n for s, n in totals.items()), totals.total())
    assert all(each.net == each.hand.mean + sign * each.crib.mean for each in choices)


@pytest.mark.parametrize(
    ("deal", "dealer"), [*product(["JH 5H 6H 7C JS 9H", "5C 5D 5H 5S KC KD"], [0, 1])]
)
def test_the_skilled_models_quick_mean_is_that_of_its_distributions(deal, dealer):
    for choice in cb.discards(deal, dealer=dealer, opponent="skilled")[::4]:
        assert choice.total.mean == choice.net
        assert abs(choice.net - choice.hand.mean) == choice.crib.mean
        assert not {19, 25, 26, 27} & set(choice.crib)


def test_a_skilled_opponent_changes_the_advice_as_a_full_simulation_does():
    first, second = cb.discards("2C 3D 5H 6S JC QD", dealer=True, opponent="skilled")[:2]
    assert (str(first.toss), str(second.toss)) == ("2♣ 3♦", "5♥ 6♠")
    assert (first.net, second.net) == (pytest.approx(13.87, abs=0.1), pytest.approx(13.77, abs=0.1))
    assert str(cb.discards("2C 3D 5H 6S JC QD", dealer=True)[0].toss) == "5♥ 6♠"


@pytest.mark.parametrize(
    ("cards", "options", "cause"),
    [
        (5, {}, "players=3"),
        (6, {"players": 3}, "needs 5 cards"),
        (5, {"players": 5}, "2, 3 or 4"),
        (5, {"players": 4, "opponent": "skilled"}, "only for two"),
        (6, {"opponent": "clever"}, "'random' or 'skilled'"),
    ],
)
def test_what_is_not_modelled_is_refused(cards, options, cause):
    with pytest.raises(cb.CribbageError, match=cause):
        cb.discards(cb.DECK[:cards], dealer=True, **options)


def test_the_command_and_the_trainer_say_what_they_assumed(capsys):
    main(["discard", "2 3 5 6 J Q", "--dealer", "--opponent", "skilled"])
    main(["discard", "2 3 5 6 J", "--pone"])
    said = capsys.readouterr().out
    assert "as skilled" in said
    assert "for three players" in said
    trainer = widgets.DiscardTrainer("2C 3D 5H 6S JC QD")
    for action, value in [
        ("opponent", "skilled"),
        ("throw", "2C"),
        ("throw", "3D"),
        ("reveal", ""),
    ]:
        send(trainer, action, value)
    assert trainer.cost == 0
    assert "as skilled" in text(trainer)
    send(trainer, "players", "4")
    assert "only for two" in text(trainer)
    for action, value in [
        ("opponent", "random"),
        ("players", "4"),
        ("throw", "5H"),
        ("reveal", ""),
    ]:
        send(trainer, action, value)
    assert len(trainer.deal) == 5
    assert "your side's" in text(trainer)
    assert trainer.cost is not None


def test_distributions_of_ones_own():
    mine = cb.Distribution.of([-2, 3, 3.0, 10**9])
    assert (dict(mine), mine.median, mine.mode, mine.at_least(-5)) == (
        {-2: 1, 3: 2, 10**9: 1},
        3,
        3,
        1,
    )
    assert mine == cb.Distribution.of({3: 2, -2: 1, 10**9: 1, 7: 0})
    assert len(mine.to_pandas()) == 3
    die = cb.Distribution.of(range(1, 7))
    assert dict(sum([die] * 3)) == Counter(map(sum, product(range(1, 7), repeat=3)))
    assert "never" not in str(die)
    for bad in ([], [1.5], "123", {1: -1}, 5, [True]):
        with pytest.raises(cb.CribbageError):
            cb.Distribution.of(bad)


def crosses(ax):
    return [x for line in ax.lines if line.get_label() == "impossible" for x in line.get_xdata()]


def test_every_plot_takes_them_and_marks_only_what_is_impossible(tmp_path):
    sample, hands = cb.Distribution.of([-3, 2, 2, 8], label="$5 to $6"), cb.distribution()
    for data in (sample, sum([hands] * 9), cb.discards(cb.DECK[:6], dealer=False)[0].total):
        (
            plots.distribution(data, log=True),
            plots.cumulative(data),
            plots.hand_against_crib(data, hands),
        )
        plots.mean_by_starter({1: data}), str(data), plots.compare({"a": data}).figure.canvas.draw()
        plt.close("all")
    ax = plots.compare({"Ours": sample, "Exact": hands})
    bars = {
        round(bar.get_center()[0]): bar.get_height() for bar in ax.containers[0] if bar.get_height()
    }
    assert (bars, crosses(ax), crosses(plots.distribution(sample))) == (
        {-3: 0.25, 2: 0.5, 8: 0.25},
        [],
        [],
    )
    assert crosses(plots.distribution(hands + hands)) == [54, 55]
    assert [plots.save(ax, tmp_path / "a.svg").name for _ in range(2)] == ["a.svg", "a-2.svg"]
    plt.close("all")


def test_the_explorer_pins_compares_with_kept_hands_and_saves():
    explorer = widgets.DistributionExplorer(holding="5H 5S")
    send(explorer, "pin")
    explorer.holding = "7H 8H"
    assert all(f"hands holding {cards}" in text(explorer) for cards in ("5♥ 5♠", "7♥ 8♥"))
    send(explorer, "against", "pone")
    assert "hands kept by pone: mean 8.133" in text(explorer)
    (file,) = explorer._live.panel.downloads(Event("save", "", {}))
    assert "kept by pone" in "".join(ElementTree.fromstring(file.data).itertext())


SCORES = [8, 2, 2, 0, 8, 8]
TABLE = pd.DataFrame({"deal": range(10, 16), "score": SCORES, "one": 1})


@pytest.mark.parametrize(
    "series",
    [
        pd.Series(SCORES),
        pd.Series(SCORES, index=list("abcdef")),
        TABLE.score,
        TABLE.sort_values("score").score,
        pd.Series(SCORES).value_counts(),
        pd.Series(SCORES, dtype=float).value_counts().sort_index(),
        pd.Series(SCORES).value_counts().reindex(range(9), fill_value=0),
        pd.Series(SCORES).value_counts().rename("times seen"),
        pd.Series(SCORES).value_counts().rename("How many"),
        TABLE.score.value_counts().rename("deals"),
        TABLE.groupby("score").size(),
        TABLE.groupby("score").one.sum(),
    ],
)
def test_a_series_of_scores_or_of_counts(series):
    assert dict(cb.Distribution.of(series)) == {0: 1, 2: 2, 8: 3}


def test_the_patterns_grouped_by_total_are_the_whole_distribution():
    found = cb.Distribution.of(pd.DataFrame(cb.patterns()).groupby("total").ways.sum())
    assert [found[score] for score in range(30)] == oracle.HAND_COUNTS


@pytest.mark.parametrize(
    "doubtful",
    [
        pd.Series({2: 10, 4: 5}),
        TABLE.groupby("deal").score.sum(),
        TABLE,
        pd.Series([2, 2, 7, 7, 7]).value_counts().rename("mine"),
        pd.Series([2, 2, 7, 7, 7]).value_counts().rename("total"),
        pd.Series([0, 0, 0, 1, 1, 2]).value_counts().rename("dice"),
    ],
)
def test_what_could_be_either_is_told_how_to_write_each(doubtful):
    with pytest.raises(cb.CribbageError, match=r"For .*scores, give .* For counts, give"):
        cb.Distribution.of(doubtful)
