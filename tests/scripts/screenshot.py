"""Photograph JupyterLab and the site for the README: python -m tests.scripts.screenshot FOLDER"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cribedu import parse_cards
from cribedu.kit.site.build import build
from tests.support.game_driver import act
from tests.support.jupyterlab_driver import Lab, chromium, find_chromium, server
from tests.support.site_driver import Visitor, live, serving

SHARP = {"device_scale_factor": 2}


def photograph_lab(browser, folder):
    with TemporaryDirectory() as home, server(Path(home)) as address:
        counter = Lab(browser, address, **SHARP).run("00_start_here").first
        act(counter, *(card.name for card in parse_cards("5C 5D 5H JS 5S")))
        counter.page.mouse.move(0, 0)  # Or the line under it would light up its cards.
        table = counter.locator(".cb-counter > .cb-count")
        table.screenshot(path=folder / "counter.png", animations="disabled")


def photograph_site(browser, folder):
    with TemporaryDirectory() as site, serving(site) as address:
        build(Path(site))
        Visitor(browser, address, width=390, height=740).open("index").screenshot(
            path=folder / "site.png"
        )
        visitor = Visitor(browser, address, **SHARP)
        act(chains := live(visitor.open("03_the_perfect_29"), "CeilingTester").last, "5")
        chains.screenshot(path=folder / "chains.png")


if __name__ == "__main__":
    if find_chromium():
        with chromium() as launched:
            photograph_lab(launched, Path(sys.argv[1]))
            photograph_site(launched, Path(sys.argv[1]))
        print("Wrote the screenshots")
    else:
        print("Chromium is not installed, so the screenshots were not retaken.")
