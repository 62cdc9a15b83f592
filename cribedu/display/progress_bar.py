"""Show how far a long job has got: as a widget in a notebook, and otherwise on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2
"""A job that takes fewer seconds than this shows no bar."""
STILL_WORKING = "cribedu is"
"""The start of every bar's text, by which a bar is left out of a saved notebook."""


@contextmanager
def progress_bar(doing: str, total: int, unit: str) -> Iterator[Callable[[], object]]:
    """Show a bar while a job runs, and give a function to call after each of the job's steps."""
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
