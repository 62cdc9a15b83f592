"""Practice with a long progress log, as a ratio to a short one in the same run, in both hosts.

Run `python -m tests.scripts.benchmark_log`. It needs Chromium and npm.
"""

import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from cribedu.kit.site.build import build
from tests.scripts.benchmark_site import READY, TAPS
from tests.support.jupyterlab_driver import CURRENT, Lab, chromium, download, restore, server
from tests.support.long_log import long_log
from tests.support.site_driver import Visitor, live, serving

SIZES = (0, 500, 5_000, 50_000)
ROUNDS = 7
PRESSES = ["topic:runs", "hint:", "topic:pairs", "hint:"] * 5
SHOWN = f"{CURRENT}.node.querySelector('.cribedu')"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def restoring(progress, text, size):
    restore(progress, text)
    expect(progress).to_contain_text(f"{size:,} new records", timeout=300_000)


class Site:
    """Each size has a profile of its own. Opening is timed from the start of navigation."""

    def __init__(self, browser, address):
        self.visitors = {size: Visitor(browser, address) for size in SIZES}
        for visitor in self.visitors.values():
            visitor.context.add_init_script(READY)
            visitor.open("index")
            visitor.wait_until_kept()
            visitor.wait_for_snapshot()

    def progress(self, size):
        return live(self.visitors[size].open("index"), "MyProgress")

    def practice(self, size):
        page = self.visitors[size].open("practice")
        return live(page, "Drill"), page.evaluate("window.readyAt") / 1000


class Notebooks:
    """Each size has a log of its own. Opening is starting a kernel, and running the cell."""

    def __init__(self, lab, lessons):
        self.lab, self.lessons, self.size = lab, lessons, 0

    def _use_the_log_of(self, size):
        in_use = self.lessons / "my-progress.jsonl"
        if in_use.exists():
            in_use.rename(self.lessons / str(self.size))
        if (self.lessons / str(size)).exists():
            (self.lessons / str(size)).rename(in_use)
        self.size = size

    def _run(self, size, notebook, code):
        lab, session = self.lab, f"{CURRENT}.sessionContext"
        lab.open(notebook)
        lab.page.evaluate(f"{session}.ready.then(() => {session}.shutdown())")
        lab.command("notebook:clear-all-cell-outputs")
        self._use_the_log_of(size)
        start = time.perf_counter()
        lab.page.evaluate(f"{session}.changeKernel({{name: 'python3'}}).then(() => true)")
        lab.wait_for_kernel()
        widget = lab.run_cell(code).locator(".cribedu")
        lab.page.wait_for_function(SHOWN)
        return widget, time.perf_counter() - start

    def progress(self, size):
        return self._run(size, "00_start_here", "MyProgress()")[0]

    def practice(self, size):
        return self._run(size, "practice", "Drill(")


def measure(name, host, folder):
    for size in SIZES[1:]:
        took = seconds(partial(restoring, progress := host.progress(size), long_log(size), size))
        print(f"{name}: restoring {size:,} entries takes {took:.1f} s", flush=True)
    progress.get_by_label("Your name").fill("Student 1")
    took = seconds(partial(download, progress, "Hand in", folder))
    print(f"{name}: handing them in takes {took:.1f} s")

    # The sizes take turns, because a shared machine's speed drifts.
    rounds = [{size: host.practice(size)[1] for size in SIZES} for _ in range(ROUNDS)]
    for size in SIZES:
        took = median(each[size] for each in rounds)
        ratio = median(each[size] / each[0] for each in rounds)
        first = f"the first time, {rounds[0][size]:.1f} s"
        print(f"{name}: opening Practice at {size:,}, {took:.2f} s, {ratio:.2f} × empty; {first}")

    taps = {size: [] for size in (500, 50_000)}
    for size in [*taps] * 3:
        taps[size] += host.practice(size)[0].evaluate(TAPS, PRESSES)
    for size, times in taps.items():
        ratio = median(times) / median(taps[500])
        print(f"{name}: a tap at {size:,}, {median(times):.0f} ms, {ratio:.2f} ×", flush=True)


def main(folder):
    build(folder / "site")
    with chromium() as browser:
        with serving(folder / "site") as address:
            measure("The site", site := Site(browser, address), folder)
        for visitor in site.visitors.values():
            visitor.context.close()
        with server(folder) as address:
            measure("JupyterLab", Notebooks(Lab(browser, address), folder / "lessons"), folder)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
