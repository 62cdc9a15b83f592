"""Rebuild the images in this folder: python figures/rebuild.py

Those of widgets are screenshots, so they are retaken only where Chromium is installed.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

import cribedu as cb
from cribedu import plots

HERE = Path(__file__).parent


def drawings() -> Iterator[tuple[str, Axes]]:
    hands = cb.distribution()
    yield "distribution", plots.distribution(hands)
    yield "distribution_log", plots.distribution(hands, log=True)
    yield "fourteen", cb.hands(target=14).distribution().plot(log=True)
    yield "cumulative", plots.cumulative(hands)
    yield "hand_against_crib", plots.hand_against_crib(hands, cb.distribution(crib=True))
    kept = {"Random cards": hands, "Best four of six": cb.kept_hands(dealer=False)}
    yield "random_against_kept", plots.compare(kept)
    yield "points_by_part", plots.points_by_part(cb.patterns())
    by_rank = {rank: cb.distribution(starter=rank) for rank in range(1, 14)}
    yield "mean_by_starter", plots.mean_by_starter(by_rank)
    yield "starter_map", plots.starter_map("3H 4D 5D 5S", excluding="JS 2C")
    yield "discards", plots.discards(cb.discards("2C 3D 7H 8S 8C KD", dealer=True))
    yield "crib_means", plots.crib_means(cb.crib_means(dealer=True, opponent="skilled"))
    yield "win_chances", plots.win_chances()
    shuffler = random.Random(15)
    deals = (shuffler.sample(cb.DECK, 5) for _ in range(10_000))
    yield "convergence", plots.convergence((cb.score(d[:4], d[4]) for d in deals), hands.mean)


if __name__ == "__main__":
    plt.switch_backend("Agg")
    for name, _ in drawings():
        plt.savefig(HERE / f"{name}.png", dpi=120, metadata={"Software": None})
        plt.close()
        print(f"Wrote {name}.png")
    screenshots = [sys.executable, "-m", "tests.scripts.screenshot", str(HERE)]
    sys.exit(subprocess.call(screenshots, cwd=HERE.parent))
