"""The tools for the kitchen table, and their links."""

import html
import re

import pytest

import cribedu as cb
from cribedu import widgets
from cribedu.kit.panels import Live
from cribedu.kit.panels.tools import TableToolsPanel
from tests.support.widget_driver import send, text

PAGE = "https://school.example/tools.html"


def opened(fragment):
    return Live(TableToolsPanel.start(f"{PAGE}#{fragment}"))


def words(live):
    return html.unescape(re.sub("<[^>]+>", "", live.markup))


def link_in(live):
    return html.unescape(re.search('href="(.*?)"', live.markup)[1]).removeprefix(f"{PAGE}#")


@pytest.mark.parametrize(
    ("fragment", "shown"),
    [
        ("hand=5C5D5HJS&starter=5S", "Total 29"),
        ("hand=AH2H6H9H&starter=KC&mode=crib", "Total 2"),
        ("hand=TC5D", "Pick 2 more cards"),
        ("deal=2C3D7H8S8CKD", "Throw 2♣ and 3♦"),
        ("deal=2C3D7H8S8CKD&seat=pone", "Throw 2♣ and K♦"),
        ("deal=2C3D5H6SJCQD&opponent=skilled", "Throw 2♣ and 3♦"),
        ("deal=5C5D5HJS2C&seat=pone&players=3", "Throw 2♣"),
        ("play=7+8+%2815-2%29+9&last=yes", "The 9 makes 24, and pegs 4 points"),
    ],
)
def test_a_link_opens_its_cards_and_is_given_back(fragment, shown):
    live = opened(fragment)
    assert shown in words(live)
    assert link_in(live) == fragment


@pytest.mark.parametrize(
    "fragment",
    ["starter=5s&HAND=5c5d5hjs", "hand=5C%205D%205H%20J%E2%99%A0&starter=5S.", "hand=5C5D5HJS|5S"],
)
def test_a_link_as_it_is_retyped(fragment):
    assert link_in(opened(fragment)) == "hand=5C5D5HJS&starter=5S"


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("hand", "cut short"),
        ("hand=5C5D5HJS&starter=", "cut short"),
        ("hand=5C5D5HJS&sta", "cut short"),
        ("hand=5C5D5HJ", "one suit for each rank"),
        ("hand=5C5C", "there twice"),
        ("hand=5C5D5HJS&starter=5C", "both in the hand and the starter"),
        ("hand=5C5D5HJS5S", "is the starter"),
        ("hand=5C&hand=5D", "no tool takes that"),
        ("hand=5C&deal=5D", "no tool takes that"),
        ("<b>cards</b>=5C", "'<b>cards</b>'"),
        ("deal=2C3D7H8S8CKDAS", "six cards"),
        ("deal=2C&seat=north", "'pone' or 'dealer'"),
        ("deal=2C&players=9", "players must be"),
        ("play=7+Z", "not a card"),
    ],
)
def test_a_bad_link_gets_a_message_and_the_tools_still_work(fragment, cause):
    live = opened(fragment)
    assert "That link could not be opened" in words(live)
    assert cause in words(live)
    live.receive({"action": "pick", "value": "5C", "fields": {}})
    assert "could not be opened" not in words(live)
    assert link_in(live) == "hand=5C"


def test_a_link_to_a_heading_is_not_a_bad_one():
    assert "could not" not in words(opened("the-rules"))


def test_each_tool_keeps_its_cards_while_another_is_used():
    tools = widgets.TableTools()
    send(tools, "pick", "5C", "5D", "5H", "JS", "5S")
    send(tools, "tool", "1")
    send(tools, "rank", "K", "Q", "9", "4")
    assert "start at card 4" in text(tools)
    send(tools, "undo")
    send(tools, "last")
    assert "The 9 makes 29, and pegs 1 point" in text(tools)
    send(tools, "type", play="7 8 (15-3) 9")
    assert "but 3 is written" in text(tools)
    send(tools, "tool", "2")
    send(tools, "pick", *(six := ["2C", "3D", "7H", "8S", "8C", "KD"]))
    assert f"{float(cb.discards(six, dealer=True)[0].net):.2f}" in text(tools)
    send(tools, "tool", "0")
    assert "Total 29" in text(tools)
    assert "link" not in text(tools)


def address_in(live):
    found = re.search('data-fragment="(.*?)"', live.markup)
    assert found, "The tools do not say what their address is."
    return html.unescape(found[1])


@pytest.mark.parametrize(
    "presses",
    [
        [("clear", ""), ("mode", "crib")],
        [("type", "AH 2H 6H 9H | KC")],
        [("tool", "1")],
        [("tool", "1"), ("rank", "4"), ("rank", "4"), ("last", "")],
        [("tool", "2")],
        [("tool", "2"), ("players", "3"), ("seat", "pone"), ("type", "5C 5D 5H JS 2C")],
        [("tool", "3"), ("target", "61")],
        [("tool", "3"), ("analyse", "2C 3D 7H 8S 8C KD")],
        [("tool", "3"), ("analyse", "2C 2C")],
    ],
)
def test_the_address_opens_what_the_tools_show(presses):
    live = opened("hand=5C5D5HJS&starter=5S")
    for action, value in presses:
        cards = value if action in ("type", "analyse") else ""
        fields = {"cards": cards, "mine": "0", "theirs": "0"}
        live.receive({"action": action, "value": value, "fields": fields})
    assert opened(address_in(live)).markup == live.markup
