"""The site's start, size and taps, beside bare Pyodide's start in the same run. Needs npm."""

import gzip
import inspect
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from cribedu.kit.site.build import build
from cribedu.kit.site.bundles import PYODIDE
from tests.support import oracle
from tests.support.game_driver import act, log_of_a_new_game, play_until
from tests.support.jupyterlab_driver import chromium
from tests.support.site_driver import Code, Visitor, live, serving

BARE = {
    "bare.html": '<script>new Worker("bare.js", {type: "module"}).onmessage = () => '
    '{ document.documentElement.dataset.python = "ready" }</script>',
    "bare.js": f'import {{loadPyodide}} from "./{PYODIDE.folder}/pyodide.module.js";'
    f'import createPyodideModule from "./{PYODIDE.folder}/pyodide.asm.module.js";'
    "postMessage((await loadPyodide({createPyodideModule})).runPython('1'));",
}
# Milliseconds from the start of navigation until Python has answered for every panel.
READY = """new MutationObserver(() => {
  if (document.documentElement.dataset.python === "ready") window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-python"] })"""
# Milliseconds from each click to the first frame after Python's answer has been drawn.
TAPS = """async (root, presses) => {
  const times = [];
  for (const [action, value] of presses.map((press) => press.split(":"))) {
    const start = performance.now();
    root.querySelector(`[data-action="${action}"][data-value="${value}"]`).click();
    await new Promise((done) => {
      const check = () => root.querySelector("[data-pending]") || done();
      new MutationObserver(check).observe(root, { subtree: true, attributes: true });
    });
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
}"""
# The same, for presses that something else makes.
TIMER = """(root) => {
  window.times = [];
  let start;
  root.addEventListener("click", () => { start = performance.now() });
  new MutationObserver(() => {
    if (!start || root.querySelector("[data-pending]")) return;
    const from = start;
    start = undefined;
    requestAnimationFrame(() => times.push(performance.now() - from));
  }).observe(root, { subtree: true, attributes: true });
}"""
# Milliseconds from a press of Run until it has finished.
RUN = """(root) => new Promise((done) => {
  const start = performance.now();
  new MutationObserver(() => {
    if (root.textContent.includes("Finished.")) done(performance.now() - start);
  }).observe(root, { subtree: true, childList: true });
  root.querySelector("[data-do=run]").click();
})"""
CHECKING = f"""{inspect.getsource(oracle.parts)}
{inspect.getsource(oracle.total)}
import time
from collections import Counter
import cribedu as cb
start = time.perf_counter()
assert cb.check_scorer(total).passed
print(time.perf_counter() - start)"""
PRESSES = {
    ("00_start_here", "HandCounter"): "pick:5C pick:5D pick:5H pick:JS pick:5S mode:crib "
    "swap:JS deal: deal: clear:",
    ("explore", "DistributionExplorer"): "pick:5H score:12 mode:crib pick:JS scale:log "
    "score:8 part:runs target:starter pick:5C target:held mode:hand score:3 "
    "pick:JS scale:linear pick:7D pick:8C",
    ("05_expected_points", "Simulator"): "deal:1000 " * 10,
    ("06_choosing_a_discard", "DiscardTrainer"): "throw:2C throw:KD reveal: seat:pone "
    "reveal: throw:KD throw:8S reveal: opponent:skilled reveal: deal:",
}


def first_visit(browser, address, name):
    visitor, asked = Visitor(browser, address), set()
    visitor.context.add_init_script(READY)
    visitor.context.on("request", lambda request: asked.add(urlsplit(request.url).path[1:]))
    page = visitor.open(name, ready=False)
    milliseconds = page.wait_for_function("window.readyAt").json_value()
    visitor.context.close()
    return milliseconds, asked


def later_page(visitor):
    """Milliseconds, once an earlier page has left its snapshot."""
    return visitor.open("04_the_score_distribution").evaluate("window.readyAt")


def first_run(visitor):
    return Code(visitor.open("08_write_your_own_scorer"), "card.rank, card.value").root.evaluate(
        RUN
    )


def checking(visitor):
    """Seconds in CPython and in the page, each in a new Python."""
    code = Code(visitor.open("08_write_your_own_scorer"), "def pairs")
    in_page = float(code.run(CHECKING).inner_text())
    here = subprocess.run([sys.executable, "-c", CHECKING], capture_output=True, check=True)
    return float(here.stdout), in_page


def against(peer, pairs, each_second=1000):
    ratio = statistics.median(ours / theirs for theirs, ours in pairs)
    return (
        f"{ratio:.2f} × {peer}, {statistics.median(ours for _, ours in pairs) / each_second:.1f} s"
    )


def compressed(folder, names):
    return sum(len(gzip.compress((folder / name).read_bytes())) for name in names) / 1e6


def measure(folder, report):
    build(folder)
    everything = [path for path in folder.rglob("*") if path.is_file()]
    for name, text in BARE.items():
        (folder / name).write_text(text)
    with serving(folder) as address, chromium() as browser:
        runs = [[first_visit(browser, address, n) for n in ("bare", "index")] for _ in range(5)]
        pairs = [(bare[0], ours[0]) for bare, ours in runs]
        report("First visit to a live counter", against("bare", pairs))
        first = [name for name in runs[0][1][1] if (folder / name).is_file()]
        sizes = f"{compressed(folder, first):.1f} MB; all {compressed(folder, everything):.1f}"
        report("Bytes for that, with gzip", sizes)
        visitor = Visitor(browser, address)
        visitor.context.add_init_script(READY)
        visitor.store(log_of_a_new_game(seed=3))
        visitor.open("index")
        visitor.wait_until_kept()
        visitor.wait_for_snapshot()
        for work, timed in (("first answer", later_page), ("first Run", first_run)):
            pairs = [(first_visit(browser, address, "bare")[0], timed(visitor)) for _ in range(5)]
            report(f"A later page, to its {work}", against("bare", pairs))
        pairs = [checking(visitor) for _ in range(5)]
        report("check_scorer on a plain scorer, in the page", against("CPython", pairs, 1))
        for (name, kind), presses in PRESSES.items():
            times = live(visitor.open(name), kind).first.evaluate(TAPS, presses.split())
            result = f"{statistics.median(times):.0f} ms, slowest {max(times):.0f}"
            report(f"Tap to redraw on the site: {kind}", result)
        (game := live(visitor.open("play"), "Game")).evaluate(TIMER)
        act(game, "Expert")
        play_until(game, "wins?, by 121")
        times = visitor.page.evaluate("times")
        result = f"{statistics.median(times):.0f} ms, slowest {max(times):.0f}"
        report(f"Tap to redraw on the site: Game, of {len(times)}", result)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure(Path(scratch), lambda work, result: print(f"{work:<60}{result}", flush=True))
