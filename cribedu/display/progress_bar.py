"""Show how far a long job has got: as a widget in a notebook, and otherwise on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2
"""A job that is quicker than this shows nothing."""
STILL_WORKING = "cribedu is"
"""Each bar's text starts so. The course knows a bar by that, and leaves it out of a saved file."""


@contextmanager
def progress_bar(doing: str, total: int, unit: str) -> Iterator[Callable[[], object]]:
    """Gives a function to call after each step. The bar goes when the job ends."""
    if sys.platform == "emscripten":  # A page says by itself that its code is running.
        yield lambda: None
        return
    from tqdm.auto import tqdm  # Late: the site does not have it.

    label = f"{STILL_WORKING} {doing}"
    with tqdm(desc=label, total=total, unit=f" {unit}", delay=QUIET_SECONDS, leave=False) as bar:
        try:
            yield bar.update
        finally:
            bar.total = bar.n  # A bar that had stopped short would stay on show, in red.
