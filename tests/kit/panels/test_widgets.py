"""The widgets with no kernel: messages in, state and markup out."""

import re

import ipywidgets
import pytest
import traitlets

import cribedu as cb
from cribedu import widgets
from cribedu.display.html import tag
from tests.support import oracle
from tests.support.widget_driver import bar_heights, send, text

DEAL = {"pone": "4C 5D KH QS", "dealer": "6H 7S 9D 9C", "crib": "2C 3D 8H KS", "starter": "JH"}
EVERY_WIDGET = [
    widgets.HandCounter,
    lambda: widgets.HandCounter("5C 5D 5H JS | 5S"),
    lambda: widgets.HandStepper("AH 2H 6H 9H", "KC", crib=True),
    lambda: widgets.DistributionExplorer(holding="5H JS", starter="5"),
    lambda: widgets.DiscardTrainer("2C 3D 7H 8S 8C KD"),
    lambda: widgets.Drill("crib", seed=1),
    lambda: widgets.Drill("mixed", style="subtotals", seed=1),
    lambda: widgets.PeggingTrainer("KH QH"),
    lambda: widgets.DealStepper(**DEAL),
    widgets.Game,
    widgets.FirstDeal,
    widgets.TableTools,
    widgets.CutSimulator,
    lambda: widgets.EventExplorer("five", "red"),
    lambda: widgets.TreeBuilder("five", pile="5H 5S 7C"),
]


@pytest.mark.parametrize("make", EVERY_WIDGET)
def test_each_has_a_still_picture_that_survives_the_sanitizer(make):
    widget = make()
    data, _ = widget._repr_mimebundle_()
    assert isinstance(widget, ipywidgets.Widget)
    assert data["text/plain"] == f"<{type(widget).__name__}>"
    assert re.search("[♣♦♥♠]", data["text/html"])
    assert not re.search(r"<style|<svg|<button|var\(|transform", data["text/html"])


@pytest.mark.parametrize("make", EVERY_WIDGET)
def test_every_button_is_understood(make):
    buttons = re.findall(r'data-action="(\w+)" data-value="([^"]*)"', make()._markup)
    assert buttons
    for action, value in [b for b in buttons if b[0] not in ("pick", "score")] + buttons[:1]:
        widget = make()
        fields = dict.fromkeys(re.findall(r'<input[^>]* name="(\w+)"', widget._markup), "2")
        widget._receive(widget, {"action": action, "value": value, "fields": fields}, [])
        assert "Something went wrong" not in widget._markup


def test_a_fault_in_a_handler_is_shown():
    counter = widgets.HandCounter()
    with pytest.raises(ValueError, match="No such action"):
        counter._receive(counter, {"action": "fly", "value": "", "fields": {}}, [])
    assert "Something went wrong" in text(counter)


def test_clicks_fill_the_hand_then_the_starter_and_a_second_click_clears():
    counter, other = widgets.HandCounter(), widgets.HandCounter()
    send(counter, "pick", "5C", "5D", "5H")
    assert "Pick 1 more card for the hand, then the starter" in text(counter)
    send(counter, "pick", "JS", "5S", "KD")
    assert counter.total == 29
    assert "All five cards are chosen" in text(counter)
    send(counter, "pick", "5D")
    assert (str(counter.hand), str(counter.starter), counter.total) == ("5♣ 5♥ J♠", "5♠", None)
    assert other.hand == ()


def test_the_counter_shows_the_deck_only_while_a_card_is_wanted():
    counter = widgets.HandCounter("5C 5D 5H JS | 5S")
    assert "ace of clubs" not in text(counter)
    assert "Swap" in text(counter)
    send(counter, "pick", "5D")
    assert "ace of clubs" in text(counter)
    assert "Swap" not in text(counter)


def test_counter_state_is_set_and_observed_from_python():
    counter, seen = widgets.HandCounter(), []
    counter.observe(lambda change: seen.append((change.new, str(counter.starter))), "total")
    label = ipywidgets.Label()
    traitlets.dlink((counter, "total"), (label, "value"), str)
    counter.hand = "AH 2H 6H 9H"
    counter.starter = "KC"
    send(counter, "mode", "crib")
    assert seen == [(6, "K♣"), (2, "K♣")]
    assert label.value == "2"
    assert counter.crib
    with pytest.raises(cb.CribbageError, match="A♥"):
        counter.starter = "AH"
    with pytest.raises(cb.CribbageError, match="Which of"):
        counter.hand = "2C 3C 4C 5C 6C"
    with pytest.raises(traitlets.TraitError):
        counter.total = 3
    assert counter.explanation == cb.explain("AH 2H 6H 9H | KC", crib=True)


def test_stepping_hides_the_total_of_each_new_hand():
    counter = widgets.HandCounter("6C 9D 9H KS", "2C")
    send(counter, "stepwise")
    send(counter, "next", "", "", "")
    assert "Total" not in text(counter)
    send(counter, "next")
    assert "Total 6" in text(counter)
    send(counter, "deal")
    assert "Total" not in text(counter)
    assert len({*counter.hand, counter.starter}) == 5


def test_the_explorers_line_of_python_gives_its_result():
    explorer = widgets.DistributionExplorer()
    send(explorer, "pick", "JH", "TH")
    send(explorer, "target", "starter")
    for action, value in [("pick", "5H"), ("mode", "crib"), ("part", "flush"), ("rank", "")]:
        send(explorer, action, value, rank="10")
        assert eval(explorer.code, {"cb": cb}) == explorer.distribution
    assert explorer.code == 'cb.distribution(crib=True, holding="JH TH", starter="T", part="flush")'


def test_the_explorers_bars_are_in_proportion():
    picture = widgets.DistributionExplorer(crib=True)._repr_mimebundle_()[0]["text/html"]
    heights = bar_heights(picture)
    scale = max(heights) / max(oracle.CRIB_COUNTS)
    assert heights == pytest.approx([count * scale for count in oracle.CRIB_COUNTS], abs=0.011)


def test_the_explorer_explains_a_contradiction():
    explorer = widgets.DistributionExplorer(holding="5C 5D 5H 5S")
    send(explorer, "rank", rank="5")
    assert explorer.starter is None
    assert "No five is left" in text(explorer)


def test_the_trainer_ranks_only_after_a_choice():
    trainer = widgets.DiscardTrainer("2C 3D 7H 8S 8C KD", dealer=False)
    send(trainer, "reveal")
    assert trainer.cost is None
    assert "Net" not in text(trainer)
    trainer.toss = "2C 3D"
    send(trainer, "reveal")
    assert float(trainer.cost) == pytest.approx((8.348 - 3.850) - (8.000 - 7.151), abs=0.002)
    assert "as random" in text(trainer)


def test_the_drill_shows_a_diagnosis_and_not_the_count():
    drill = widgets.Drill("multiple-runs", style="total", seed=4)
    points = oracle.parts(drill.hand, drill.starter)
    send(drill, "total", total=str(sum(points.values()) + points["pairs"]))
    assert "Perhaps you counted a pair inside a run twice" in text(drill)
    assert 'role="listitem"' not in drill._markup
    for _ in range(4):
        send(drill, "total", total=str(oracle.total(drill.hand, drill.starter)))
        send(drill, "next")
    assert drill.mastered == ("multiple-runs",)


def test_pegging_to_the_end_of_a_count():
    trainer = widgets.PeggingTrainer("KH QH 8C")
    send(trainer, "pick", "4D")
    assert "may not pass 31" in text(trainer)
    send(trainer, "pick", "2D")
    send(trainer, "last")
    send(trainer, "predict", points="1")
    assert "Right. The 2♦ pegs 1" in text(trainer)
    send(trainer, "pick", "KH")
    assert trainer.laid == ()


def test_the_board_has_121_holes_a_lane_and_the_game_stops_at_the_last():
    stepper = widgets.DealStepper(**DEAL, start=(106, 112))
    assert text(stepper).count("•") == 2 * 121  # Each lane's start hole makes up for its peg.
    stepper.step = stepper.last_step
    assert stepper.scores == (121, 120)
    with pytest.raises(cb.CribbageError, match="step runs from 0 to 10"):
        stepper.step = 11


def test_a_count_may_be_ended_after_its_last_card_and_undo_brings_it_back():
    trainer = widgets.PeggingTrainer("KH QH 8C")
    send(trainer, "last")
    assert [play.points for play in trainer.plays] == [0, 0, 1]
    assert "1 as the last card" in text(trainer)
    send(trainer, "pick", "2D", "3D")
    send(trainer, "predict", points="0")
    assert str(trainer.laid) == "3♦"
    send(trainer, "undo")
    assert (str(trainer.laid), trainer.plays[-1].points) == ("K♥ Q♥ 8♣", 1)
    send(trainer, "undo")
    assert (str(trainer.laid), trainer.plays[-1].points) == ("K♥ Q♥ 8♣", 0)
    send(trainer, "undo")
    assert str(trainer.laid) == "K♥ Q♥"


@pytest.mark.parametrize(
    ("typed", "total", "note"),
    [
        ("5C 5D 5H JS 5S", 29, "Taking the last card, 5♠, as the starter"),
        ("5 5 5 J 5", 28, "were chosen"),
        ("5♣ 5♦ 5♥ J♠ with starter 5♠", 29, "Total 29"),
        ("2 3 4 5 6 7", None, "A hand is 4 cards and a starter"),
    ],
)
def test_the_counters_box_reads_as_the_command_does(typed, total, note):
    counter = widgets.HandCounter()
    send(counter, "type", cards=typed)
    assert counter.total == total
    assert note in text(counter)
    send(counter, "clear")
    assert note not in text(counter)


def test_the_trainers_box_takes_ranks():
    trainer = widgets.DiscardTrainer()
    send(trainer, "type", cards="2-3-5-6-J-Q")
    assert [card.rank for card in trainer.deal] == [2, 3, 5, 6, 11, 12]
    assert f"were chosen: {trainer.deal}" in text(trainer)


def test_the_explorer_names_the_part_and_counts_in_english():
    explorer = widgets.DistributionExplorer(holding="2C 3D 4H 5S", starter="6C", part="Runs")
    explorer.score = 5
    assert explorer.part == "runs"
    assert "5 for runs" in text(explorer)
    assert "1 of 1 case, so it is certain" in text(explorer)
    assert "score of" not in text(explorer)


def test_a_stepper_does_not_begin_at_step_0():
    stepper = widgets.HandStepper("5C 5D 5H JS | 5S")
    assert "Step 0" not in text(stepper)
    assert "Press Next to begin" in text(stepper)
    send(stepper, "next")
    assert "Step 1 of 21" in text(stepper)


def test_the_explorer_takes_cards_that_are_elsewhere_and_adds_up_the_tail():
    explorer = widgets.DistributionExplorer(holding="5H 7C 8D 9C")
    send(explorer, "target", "elsewhere")
    send(explorer, "pick", "5S", "QD", "2C", "2C")
    send(explorer, "score", "9")
    unseen = [card for card in cb.DECK if card not in cb.parse_cards("5H 7C 8D 9C 5S QD")]
    enough = sum(oracle.total(explorer.holding, starter) >= 9 for starter in unseen)
    assert f"9 or more is {enough} out of 46" in text(explorer)
    assert 'excluding="5S QD"' in explorer.code


@pytest.mark.parametrize("make", EVERY_WIDGET)
def test_markup_is_never_escaped_twice(make):
    widget = make()
    assert "&lt;" not in widget._markup + widget._repr_mimebundle_()[0]["text/html"]


def test_text_is_escaped_wherever_it_is_put():
    typed = '"><b>'
    drawn = tag("p", typed, [[typed], tag("br") + typed], title=typed)
    assert drawn == '<p title="X">XX<br>X</p>'.replace("X", "&#34;&gt;&lt;b&gt;")


@pytest.mark.parametrize(("action", "value"), [("against", "pone"), ("pin", "")])
def test_the_explorer_compares_like_with_like(action, value):
    explorer = widgets.DistributionExplorer(holding="5H")
    send(explorer, action, value)
    whole_scores = explorer._markup
    explorer.part = "runs"
    assert re.findall("All (hands.*?): mean", text(explorer)) == [
        "hands holding 5♥ (runs only)",
        "hands (runs only)",
    ]
    assert not re.search("Kept by|Pinned", text(explorer))
    explorer.part = None
    assert explorer._markup == whole_scores
