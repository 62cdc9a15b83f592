"""Speed and memory, beside the `cribbage-scorer` package in the same run.

Run `python -m tests.scripts.benchmark`. One *peer hand* is that package's time to score one hand.
Every time is the median of several runs. Memory figures need Linux or macOS.
"""

import compileall
import gc
import itertools
import random
import re
import statistics
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import NamedTuple

from cribbage_scorer.cribbage_scorer import show_calc_score

import cribedu as cb
from cribedu.kit.coach import advice
from cribedu.kit.marking.rows import to_csv, to_xlsx
from cribedu.kit.progress import format as form
from cribedu.kit.progress.entries import PaperEntry
from cribedu.kit.questions.hands import HandQuestion
from cribedu.odds import counting
from cribedu.scoring import PARTS
from tests.scripts import benchmark_site
from tests.support import oracle
from tests.support.jupyterlab_driver import Lab, chromium, find_chromium, server

RNG = random.Random(1)
DEALS = [(cards[:4], cards[4]) for cards in (RNG.sample(cb.DECK, 5) for _ in range(20_000))]
CONDITIONS = [
    "",
    "starter='5'",
    "holding='JH'",
    "part='runs', crib=True",
    "excluding='AC 2D 3H'",  # The worst kind: no two suits are alike.
]
LOADED = "import cribedu as cb; cb.distribution, cb.kept_hands, cb.hands"
TWO_FIVES = "cb.deals(6).probability(lambda ranks: ranks.count(5) >= 2)"
TWO_FIVES_IN_ICEPOOL = (
    "icepool.Deck(range(1, 14), times=4).deal(6).expand()"
    ".map(lambda ranks: ranks.count(5) >= 2).probability(True)"
)
FORMATS = {"csv": to_csv, "xlsx": lambda rows: to_xlsx({"Answers": rows})}
BUTTON = r'data-action="(\w+)" data-value="([^"]*)"'
# Milliseconds from each click to the first frame after the widget has changed.
TIME_CLICKS = """async (root) => {
  const times = [];
  for (const value of "5H 12 crib JS log 8 runs 5 hand 3 JS linear 7D 8C".split(" ")) {
    const action = /^\\d+$/.test(value) ? "[data-action=score]" : "";
    const changed = new Promise((done) =>
      new MutationObserver(done).observe(root, { subtree: true, attributes: true }));
    const start = performance.now();
    root.querySelector(`${action}[data-value="${value}"]`).click();
    await changed;
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
}"""
# On Linux ru_maxrss is inherited from the parent process, so ask for this process's own peak.
PEAK = """
import resource, sys, time
def peak():
    if sys.platform == "linux":
        return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
"""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cold(work, setup="import cribedu as cb"):
    """Seconds and peak megabytes for work done first thing in a new process."""
    code = f"{setup}\nt = time.perf_counter()\n{work}\nprint(time.perf_counter() - t, peak())"
    done = subprocess.run([sys.executable, "-c", PEAK + code], capture_output=True, check=True)
    return [float(word) for word in done.stdout.split()]


class Cost(NamedTuple):
    peer_hands: float
    seconds: float

    def __str__(self):
        return f"{self.peer_hands:,.0f} peer hands, {self.seconds * 1000:,.4g} ms"


def cost(measure, runs=9):
    """Time the peer next to every run, because a shared machine's speed drifts."""
    sample = DEALS[:2000]
    cases = [((s.rank, s.suit), [(c.rank, c.suit) for c in hand]) for hand, s in sample]

    def peer():
        return seconds(lambda: [show_calc_score(s, hand) for s, hand in cases]) / len(cases)

    times = [(peer(), measure(), peer()) for _ in range(runs)]
    ratio = statistics.median(2 * ours / (before + after) for before, ours, after in times)
    return Cost(ratio, statistics.median(ours for _, ours, _ in times))


def report(work, result):
    print(f"{work:<60}{result}", flush=True)


def speed():
    report("One peer hand", f"{1 / cost(lambda: 1e-6).peer_hands:.0f} µs")
    each = cost(lambda: seconds(lambda: [cb.score(h, s) for h, s in DEALS]) / len(DEALS))
    faster = f"{1 / each.peer_hands:.0f} times the peer's speed"
    report("score on Cards", f"{faster}, {each.seconds * 1e6:.1f} µs")
    report("import cribedu", cost(lambda: cold("import cribedu", setup="")[0]))
    for conditions in CONDITIONS:
        call = f"cb.distribution({conditions})"
        report(f"First {call}", cost(lambda call=call: cold(call, LOADED)[0]))
    for deal in ("2C 3D 7H 8S 8C KD", "JH 5H 6H 7H JS 9H"):
        for opponent in ("random", "skilled"):
            work = partial(nets, deal, opponent)
            report(f"discards({deal!r}), {opponent}, warm", cost(partial(seconds, work)))
    both = "cb.kept_hands(dealer=False), cb.kept_hands(dealer=True)"
    report("First kept_hands, both seats", cost(lambda: cold(both, LOADED)[0]))


def spaces():
    ours = cost(lambda: cold(TWO_FIVES, LOADED)[0])
    report("The first deals(6).probability", ours)
    theirs = cost(lambda: cold(TWO_FIVES_IN_ICEPOOL, setup="import icepool")[0])
    report("The same question in icepool", theirs)
    report("  How many times as fast ours is", f"{theirs.peer_hands / ours.peer_hands:.1f}")
    question = "cb.hands({}).probability(lambda h: h.runs)"
    report("The first question to hands()", cost(lambda: cold(question.format(""), LOADED)[0]))
    later = cost(lambda: cold(question.format(""), f"{LOADED}; cb.hands()")[0])
    report("A later question", later)
    five = question.format("size=5")
    report("The first question to hands(size=5)", cost(lambda: cold(five, LOADED)[0], runs=5))
    report("  Its peak memory", f"{cold(five, LOADED)[1]:.0f} MB")


def nets(deal, opponent):
    counting.draws_from.cache_clear()  # Or the same deal again would flatter it.
    return [choice.net for choice in cb.discards(deal, dealer=True, opponent=opponent)]


def games():
    for first in ("casual", "expert"):
        players, seeds = (cb.game.player(first), cb.game.player("casual")), itertools.count()

        def play(players=players, seeds=seeds):
            cb.game.play(*players, seed=next(seeds))

        report(f"A game of {first} against casual", cost(partial(seconds, play)))
    expert, times = cb.game.player("expert"), []

    def timed(method):
        def move(view):
            start, chosen = time.perf_counter(), method(view)
            times.append(time.perf_counter() - start)
            return chosen

        return move

    watched = SimpleNamespace(discard=timed(expert.discard), lay=timed(expert.lay))
    cb.game.match(watched, cb.game.player("casual"), games=10, seed=1)
    report("The expert's slowest move in ten games", cost(lambda: max(times)))
    rng = random.Random(1)

    def slowest_hint():
        """A throw in a race to peg out, where all fifteen hands are played through."""
        views = (
            cb.game.View.dealt(rng.sample(cb.DECK, 6), dealer=bool(n % 2), scores=(112, 112))
            for n in range(6)
        )
        return max(seconds(partial(advice.throw_hint, view)) for view in views)

    report("The slowest of six hints at 112-112", cost(slowest_hint))


def memory():
    report("A process after distribution()", f"{cold('cb.distribution()')[1]:.0f} MB")


def growth(work, steps):
    """Kilobytes still held at the end, of all that was allocated after the first tenth."""
    for step in range(steps):
        if step == steps // 10:
            tracemalloc.start()
        work()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return f"{held / 1024:+.0f} KB"


def flat_memory():
    import matplotlib.pyplot as plt

    def query():
        cards, held = RNG.sample(cb.DECK, 7), RNG.randint(2, 4)
        cb.distribution(holding=cards[:held], excluding=cards[held:], crib=RNG.random() < 0.5)

    explorer = cb.widgets.DistributionExplorer()

    def click():
        action, value = RNG.choice(re.findall(BUTTON, explorer._markup))
        explorer._receive(explorer, {"action": action, "value": value, "fields": {}}, [])

    report("Memory kept over 10,000 different queries", growth(query, 10_000))
    for crib, part in itertools.product((False, True), (*PARTS, None)):
        explorer.crib, explorer.part = crib, part  # Fills the caches, which are of fixed size.
    report("Memory kept over 500 clicks in the explorer", growth(click, 500))
    report("  figures left open", str(len(plt.get_fignums())))


def cost_of_each(run, number):
    whole = cost(lambda: run()[0], runs=3)
    each = f"{whole.peer_hands / number:.0f} peer hands each"
    return f"{each}, {whole.seconds:.2f} s in all, {run()[1]:.0f} MB"


def marking(folder):
    """Every row is a different hand, and a third are wrong, so no cache flatters the result."""
    for rows, (suffix, encode) in itertools.product((300, 3000, 30_000), FORMATS.items()):
        table = [("student", "question", "hand", "starter", "mode", "answer")]
        for n in range(rows):
            *hand, cut = RNG.sample(cb.DECK, 5)
            answer = cb.score(hand, cut) + 2 * (n % 3 == 0)
            cards = " ".join(card.code for card in hand)
            table.append((f"Student {n // 10}", n % 10, cards, cut.code, "hand", answer))
        path = folder / f"answers.{suffix}"
        path.write_bytes(encode(table))
        run = partial(cold, f"classroom.mark({str(path)!r})", "from cribedu import classroom")
        report(f"mark, {rows:,} rows of {suffix}", cost_of_each(run, rows))


def hand_ins(folder):
    """Each has eight hands of its own, and a third of the answers are wrong."""
    for files in (30, 300, 3000):
        (inbox := folder / f"inbox-{files}").mkdir()
        for student in (f"Student {n}" for n in range(files)):
            entries = []
            for n in range(1, 9):
                count = cb.explain(*RNG.choice(DEALS))
                answer = str(count.total + 2 * (n % 3 == 0))
                entries.append(PaperEntry("1", student, n, HandQuestion(count).columns, answer))
            lines = form.lines(map(form.Record.of, entries))
            (inbox / f"{student}.jsonl").write_text(form.header(student) + lines)
        run = partial(cold, f"str(classroom.mark({str(inbox)!r}))", "from cribedu import classroom")
        report(f"mark, {files:,} hand-ins", cost_of_each(run, files))


def checking():
    check = partial(seconds, partial(cb.check_scorer, oracle.total))
    report("check_scorer on a plain scorer", cost(check, runs=3))


def clicking(folder):
    with server(folder) as address, chromium() as browser:
        explorer = Lab(browser, address).run("explore").first
        times = sorted(explorer.evaluate(TIME_CLICKS))
    result = f"{statistics.median(times):.0f} ms, slowest {times[-1]:.0f}"
    report("Click to redraw in the explorer, in JupyterLab", result)


if __name__ == "__main__":
    compileall.compile_dir(cb.__path__[0], quiet=1)  # As pip does when it installs.
    speed()
    spaces()
    games()
    memory()
    checking()
    flat_memory()
    with TemporaryDirectory() as scratch:
        marking(Path(scratch))
        hand_ins(Path(scratch))
        if find_chromium():
            clicking(Path(scratch))
            benchmark_site.measure(Path(scratch) / "site", report)
