"""Photograph the counter in JupyterLab for the README: python tests/screenshot.py FILE"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterlab_driver import Lab, chromium, find_chromium, server

CARDS = ["four of clubs", "four of diamonds", "five of hearts", "six of spades", "jack of clubs"]


def photograph(path):
    with TemporaryDirectory() as home, server(Path(home)) as address, chromium() as browser:
        counter = Lab(browser, address).run("00_start_here").first
        for name in CARDS:
            counter.get_by_role("button", name=name, exact=True).click()
        counter.get_by_role("listitem").nth(1).hover()
        counter.screenshot(path=path, animations="disabled")


if __name__ == "__main__":
    if find_chromium():
        photograph(sys.argv[1])
        print("Wrote", Path(sys.argv[1]).name)
    else:
        print("Chromium is not installed, so the screenshot was not retaken.")
