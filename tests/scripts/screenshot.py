"""Photograph JupyterLab and the site for the README: python -m tests.scripts.screenshot FOLDER"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cribedu.site.build import build
from tests.support.jupyterlab_driver import Lab, chromium, find_chromium, press, server
from tests.support.site_driver import Visitor, live, serving

CARDS = ["four of clubs", "four of diamonds", "five of hearts", "six of spades", "jack of clubs"]


def photograph_lab(path):
    with TemporaryDirectory() as home, server(Path(home)) as address, chromium() as browser:
        counter = Lab(browser, address).run("00_start_here").first
        for name in CARDS:
            counter.get_by_role("button", name=name, exact=True).click()
        counter.get_by_role("listitem").nth(1).hover()
        counter.screenshot(path=path, animations="disabled")


def photograph_site(path):
    with TemporaryDirectory() as folder, serving(folder) as address, chromium() as browser:
        build(Path(folder))
        page = Visitor(browser, address, width=390, height=800).open("00_start_here")
        press(counter := live(page, "HandCounter").first, "The perfect hand")
        counter.get_by_text("Total 29").wait_for()
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=path)


if __name__ == "__main__":
    if find_chromium():
        photograph_lab(Path(sys.argv[1]) / "counter.png")
        photograph_site(Path(sys.argv[1]) / "site.png")
        print("Wrote counter.png and site.png")
    else:
        print("Chromium is not installed, so the screenshots were not retaken.")
