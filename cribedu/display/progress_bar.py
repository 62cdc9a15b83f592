"""Show how far a long job has got: as a widget in a notebook, and otherwise on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2
"""A job that takes fewer seconds than this shows no bar."""
STILL_WORKING = "cribedu is"
"""The start of every bar's text, by which a bar is left out of a saved notebook."""


@contextmanager
def progress_bar(doing: str, total: int, unit: str) -> Iterator[Callable[..., None]]:
    """Show a bar while a long job runs. Call what this gives with the number of steps just done."""
    show_from = time.monotonic() + QUIET_SECONDS
    done, bar = 0, None

    def advance(steps: int = 1) -> None:
        nonlocal done, bar
        done += steps
        if bar:
            bar.update(steps)
        # A page says by itself that its code is running, and it does not have tqdm.
        elif time.monotonic() >= show_from and sys.platform != "emscripten":
            from tqdm.auto import tqdm

            label = f"{STILL_WORKING} {doing}"
            bar = tqdm(desc=label, total=total, initial=done, unit=f" {unit}", leave=False)

    try:
        yield advance
    finally:
        if bar:
            bar.total = bar.n  # A bar that had stopped short would stay on show, in red.
            bar.close()
