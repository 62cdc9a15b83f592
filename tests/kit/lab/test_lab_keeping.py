"""Two notebooks have two kernels, and one log between them."""

import pytest
from playwright.sync_api import expect

from tests.support.game_driver import act, cards_in, log_of_a_new_game, play_until, prompt
from tests.support.jupyterlab_driver import Lab, download, open_fold, press, restore, server
from tests.support.long_log import long_log


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    (lessons := tmp_path_factory.mktemp("lab") / "lessons").mkdir()
    (lessons / "my-progress.jsonl").write_text(log_of_a_new_game(seed=3))
    with server(lessons.parent) as address:
        yield Lab(browser, address)


def widget(lab, notebook, code):
    lab.open(notebook)
    lab.wait_for_kernel()
    (found := lab.run_cell(code).locator(".cribedu")).wait_for()
    return found


@pytest.mark.exhaustive
def test_a_tap_in_an_older_notebook_catches_up_with_the_game(lab):
    older = widget(lab, "07_the_rest_of_the_deal", "Game(")
    play_until(newer := widget(lab, "play", "Game("), "Count your")
    shown = prompt(newer), cards_in(newer), newer.locator(".cb-board").inner_html()
    lab.open("07_the_rest_of_the_deal")
    open_fold(older, "Options")
    act(older, "Muggins")
    expect(older).to_contain_text("was changed in another tab, and this one has caught up")
    assert (prompt(older), cards_in(older), older.locator(".cb-board").inner_html()) == shown


@pytest.mark.exhaustive
def test_a_remark_of_the_coach_opens_in_the_notebook_and_closes_again(lab):
    play_until(game := widget(lab, "play", "Game("), "end of the deal")
    game.get_by_role("button", name="Open in the analyser").first.click()
    expect(game.locator(".cb-ranked").first).to_contain_text("wins")
    act(game, "Back to the game")
    assert "end of the deal" in prompt(game)


@pytest.mark.exhaustive
def test_a_file_larger_than_jupyters_messages_is_restored_and_handed_in(lab, tmp_path):
    year = long_log(56_000, "Student 1")
    assert len(year) > 10 * 2**20
    restore(progress := widget(lab, "00_start_here", "MyProgress()"), year)
    press(progress, "Replace")
    expect(progress).to_contain_text("56,000 new records", timeout=120_000)
    progress.get_by_label("Your name").fill("Student 1")
    assert year.partition("\n")[2] in download(progress, "Hand in", tmp_path).read_text()
