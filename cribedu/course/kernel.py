"""An IPython extension, which the kernel of `cribedu lab` loads as it starts.

A learner's copy of a lesson is never updated, and older ones import only in their first cell.
With these names in place, their widgets and exercises also work when run first.
This is also where progress starts to be kept.
"""

import os
from pathlib import Path
from typing import Any

import cribedu
from cribedu import widgets
from cribedu.course import PROGRESS_VARIABLE
from cribedu.course._beginners import advice_on
from cribedu.course.progress import FileLog
from cribedu.progress import log


def load_ipython_extension(shell: Any) -> None:
    names = {name: getattr(widgets, name) for name in widgets.__all__}
    shell.push({"cb": cribedu, **names}, interactive=False)
    shell.events.register("post_run_cell", _explain_error)
    shell.config.InlineBackend.figure_formats = {"retina"}  # Sharp on a projector.
    if path := os.environ.get(PROGRESS_VARIABLE):
        log.keep_in(file_log := FileLog(Path(path)))
        file_log.read_ahead()  # While the learner is still reading, and not when they run a cell.
        told = {""}

        def tell_of_trouble(_: object) -> None:
            if file_log.trouble not in told:
                told.add(file_log.trouble)
                print(file_log.trouble)

        shell.events.register("post_run_cell", tell_of_trouble)


def _explain_error(result: Any) -> None:
    if not result:
        return
    if advice := advice_on(result.error_before_exec or result.error_in_exec, result.info.raw_cell):
        print(advice)
