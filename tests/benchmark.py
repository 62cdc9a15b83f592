"""Speed and memory, beside the `cribbage-scorer` package in the same run.

Run `python tests/benchmark.py`. One *peer hand* is that package's time to score one hand.
Every time is the median of several runs. Memory figures need Linux or macOS.
"""

import compileall
import random
import statistics
import subprocess
import sys
import time
from functools import partial

from cribbage_scorer.cribbage_scorer import show_calc_score

import cribedu as cb

RUNS = 9
RNG = random.Random(1)
DEALS = [(cards[:4], cards[4]) for cards in (RNG.sample(cb.DECK, 5) for _ in range(20_000))]
CONDITIONS = [
    "",
    "starter='5'",
    "holding='JH'",
    "part='runs', crib=True",
    "excluding='AC 2D 3H'",  # The worst kind: no two suits are alike.
]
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


def peer_hands(measure):
    """Time the peer next to every run, because a shared machine's speed drifts."""
    sample = DEALS[:2000]
    cases = [((s.rank, s.suit), [(c.rank, c.suit) for c in hand]) for hand, s in sample]

    def peer():
        return seconds(lambda: [show_calc_score(s, hand) for s, hand in cases]) / len(cases)

    runs = [(peer(), measure(), peer()) for _ in range(RUNS)]
    return statistics.median(2 * ours / (before + after) for before, ours, after in runs)


def report(work, result, target=""):
    print(f"{work:<60}{result:<30}{target}")


def report_hands(work, measure, target):
    report(work, f"{peer_hands(measure):,.0f} peer hands", f"at most {target:,}")


def speed():
    report("One peer hand", f"{1 / peer_hands(lambda: 1e-6):.0f} µs")
    each = peer_hands(lambda: seconds(lambda: [cb.score(h, s) for h, s in DEALS]) / len(DEALS))
    report("score on Cards", f"{1 / each:.0f} times the peer's speed", "at least 15")
    report_hands("import cribedu", lambda: cold("import cribedu", setup="")[0], 2500)
    for conditions in CONDITIONS:
        call = f"cb.distribution({conditions})"
        report_hands(f"First {call}", lambda call=call: cold(call)[0], 1500)
    for deal in ("2C 3D 7H 8S 8C KD", "JH 5H 6H 7H JS 9H"):
        work = partial(cb.discards, deal, dealer=True)
        report_hands(f"cb.discards({deal!r}), warm", partial(seconds, work), 700)


def memory():
    report("A process after distribution()", f"{cold('cb.distribution()')[1]:.0f} MB", "under 50")


if __name__ == "__main__":
    compileall.compile_dir(cb.__path__[0], quiet=1)  # As pip does when it installs.
    speed()
    memory()
