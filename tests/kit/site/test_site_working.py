"""What a learner has typed or tapped is neither lost nor misdescribed, in a real browser."""

import pytest
from playwright.sync_api import expect

from cribedu.kit.panels import Panel, declared_panels
from cribedu.kit.panels.controls import Host
from cribedu.kit.site.cells import panel
from tests.support.answering import IN_BOTH_HOSTS, ON_THE_SITE_ALONE, enter, settle
from tests.support.game_driver import act
from tests.support.jupyterlab_driver import button, open_fold
from tests.support.site_driver import TWO_TAPS_ON_AN_IPAD, Code, live, wait_for_python

ANSWERING = IN_BOTH_HOSTS | ON_THE_SITE_ALONE
WITH_CODE = "08_write_your_own_scorer"


@pytest.fixture
def page_with(visit, built):
    """Open a lesson with more widgets at its end, so that one start of Python serves them all."""

    def open_with(widgets, ending="", **options):
        visitor = visit(service_workers="block", **options)
        added = "".join(f'<div id="{name}">{markup}</div>' for name, markup in widgets.items())
        lesson = (built / f"{WITH_CODE}.html").read_text(encoding="utf-8")
        body = lesson.replace("</main>", f"{added}</main>")
        visitor.context.route("**/*.html", lambda r: r.fulfill(body=body, content_type="text/html"))
        visitor.page.goto(f"{visitor.address}{WITH_CODE}.html{ending}")
        wait_for_python(visitor.page)
        return visitor.page, {name: visitor.page.locator(f"#{name} .cribedu") for name in widgets}

    return open_with


def panels(*names):
    chosen = {name: ANSWERING[name] for name in names}
    return {name: panel(name, *how.arguments, **how.options) for name, how in chosen.items()}


def test_every_widget_is_in_the_test_of_reloading_unless_it_takes_no_answer():
    logging = [p for p in declared_panels(Host.SITE) if p.entries_since is not Panel.entries_since]
    assert {panel.declaration.name_in_pages for panel in logging} == {*ANSWERING, "Code"}


def test_every_widget_that_takes_an_answer_has_it_after_a_reload(page_with):
    page, widgets = page_with(panels(*ANSWERING), "#seed=1&hands=1&topic=two-cards")
    Code(page, "def pairs").write("mine = 1")
    for name, how in ANSWERING.items():
        how.give(widgets[name])
        settle(widgets[name])
    (last_gap := widgets["Drill"].locator(".cb-gap").last).fill("3/")  # The box is never left.
    page.reload()
    wait_for_python(page)
    for name, how in ANSWERING.items():
        how.find(widgets[name])
    expect(Code(page, "def pairs").box).to_have_value("mine = 1")
    expect(last_gap).to_have_value("3/")


def test_no_verdict_stays_beside_an_answer_that_has_been_changed(page_with):
    subtotals = {"Subtotals": panel("Drill", "runs", style="subtotals")}
    _, widgets = page_with(
        panels("TreeBuilder", "RaceSolver", "Drill", "PeggingTrainer") | subtotals
    )
    act(widgets["PeggingTrainer"], "five of spades")
    for box in widgets["Subtotals"].get_by_role("textbox").all():
        box.fill("29")
    for name, label, typed, verdict in (
        ("TreeBuilder", "Chance", "1/9", "Not yet"),
        ("TreeBuilder", "Chance", "1/4", "Yes: 13 of the 52"),
        ("RaceSolver", "Your chance", "1/9", "Not yet"),
        ("RaceSolver", "Your chance", "", "Type your answer in the box first"),
        ("RaceSolver", "Your chance", "", "Type your answer in the box first"),
        ("Drill", "Your answer", "99/7", "Not yet"),
        ("Drill", "After heart, second: heart", "1/9", "“After heart, second: heart”: Not yet"),
        ("Subtotals", "Runs", "28", "Look again at"),
        ("PeggingTrainer", "It will peg", "2", "Not 2"),
    ):
        enter(widget := widgets[name], label, typed)
        expect(said := widget.get_by_text(verdict).first).to_be_visible()
        widget.get_by_label(label, exact=True).press("1")
        expect(said).to_be_hidden()


@pytest.mark.exhaustive
@pytest.mark.parametrize("by", ["touch", "mouse"])
def test_a_double_tap_repeats_only_what_people_repeat_on_purpose(page_with, by):
    repeating = {
        "Tools": panel("TableTools"),
        "Cuts": panel("CutSimulator", seed=3),
        "StepperPanel": panel("HandStepper", "5C 5D 5H JS | 5S"),
    }
    _, widgets = page_with(repeating | panels("TreeBuilder"), has_touch=True)
    act(widgets["Tools"], "Pegging")
    for name, label, shown in (
        ("Tools", "4", "The 4 makes 8, and pegs 2 points"),
        ("Cuts", "Cut 1", "of 2 were"),
        ("StepperPanel", "Next", "Step 2 of"),
        ("TreeBuilder", "Show me", "the first card is not a heart"),
    ):
        (pressed := button(widgets[name], label)).scroll_into_view_if_needed()
        if by == "mouse":
            pressed.dblclick()
        else:
            pressed.evaluate(TWO_TAPS_ON_AN_IPAD)
        settle(widgets[name])
        expect(widgets[name]).to_contain_text(shown)
    enter(widgets["TreeBuilder"], "Chance", "3/4")  # A second Show me would have passed this place.
    expect(widgets["TreeBuilder"]).to_contain_text("Yes: 39 of the 52")


def test_the_address_of_the_tools_is_what_they_show(visit):
    page = (visitor := visit()).page
    page.goto(f"{(bare := f'{visitor.address}tools.html')}#hand=5C5D5HJS&starter=5S")
    wait_for_python(page)
    open_fold(tools := live(page, "TableTools"), "More hands")
    enter(tools, "Type cards", "AH 2H 6H 9H | KC")
    expect(page).to_have_url(f"{bare}#hand=AH2H6H9H&starter=KC")
    act(tools, "Clear")
    expect(page).to_have_url(bare)
    act(tools, "Pegging", "7", "8")
    expect(page).to_have_url(f"{bare}#play=7+8")
    page.reload()
    expect(tools).to_contain_text("The 8 makes 15")
