"""`cribedu lab`: copy the lessons out of the package, and open them in JupyterLab.

This module starts the server. `contents` runs inside the server, and `kernel`, `host` and
`file_log` run inside each kernel.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cribedu.display.files import write_new
from cribedu.kit.lessons import FIRST, learners_copy, lesson_files

PROGRESS_FILE = "my-progress.jsonl"
# This is not a hidden file, because Jupyter's upload and many zip tools leave those out.
LESSONS_MARK = "cribedu-lessons.txt"
_WHAT_THE_MARK_IS_FOR = f"""This folder holds cribedu's lessons. Open {FIRST}.ipynb in Jupyter.

While this file is here, your answers are kept in {PROGRESS_FILE}, beside the lessons.
"""
_HERE = Path(__file__).parent


def copy_lessons(folder: Path, *, solutions: bool) -> tuple[list[Path], list[Path]]:
    """Copy our lessons into a folder. Return the notebooks copied, and those already there."""
    sources = {folder / source.name: source for source in lesson_files()}
    existing = [target for target in sources if os.path.lexists(target)]
    fresh = {
        target: learners_copy(source, solutions)
        for target, source in sources.items()
        if target not in existing
    }
    mark = folder / LESSONS_MARK
    write_new(fresh | ({} if os.path.lexists(mark) else {mark: _WHAT_THE_MARK_IS_FOR.encode()}))
    return list(fresh), existing


def lab_command(folder: Path, flags: Sequence[str]) -> list[str]:
    """Write the command that starts JupyterLab in a folder, with the user's flags.

    Our defaults give way to the user's flags, because Jupyter refuses a flag that is given twice.
    """
    root, root_settings = folder.resolve(), ("root_dir", "notebook_dir")
    defaults = [
        (("ip",), "--ip=127.0.0.1"),
        (("default_url",), f"--LabApp.default_url=/lab/tree/{FIRST}.ipynb"),
        (("app_settings_dir",), f"--LabApp.app_settings_dir={_HERE / 'settings'}"),
        (
            ("contents_manager_class",),
            f"--ServerApp.contents_manager_class={__name__}.contents.LessonContents",
        ),
        # Each of these may be set in the user's own configuration, for their other work.
        (root_settings, f"--ServerApp.root_dir={root}"),
        (root_settings, f"--LessonContents.root_dir={root}"),
        ((*root_settings, "preferred_dir"), f"--ServerApp.preferred_dir={root}"),
        ((*root_settings, "preferred_dir"), "--LessonContents.preferred_dir="),
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append((("allow_root",), "--allow-root"))
    users_settings = {_setting_in(flag) for flag in flags if flag.startswith("-")}
    ours = [flag for settings, flag in defaults if users_settings.isdisjoint(settings)]
    # With -P, a learner's own random.py in this folder is not taken for Python's.
    return [sys.executable, "-P", "-m", "jupyterlab", *ours, *flags]


def _setting_in(flag: str) -> str:
    """Find the `root_dir` in a flag such as --ServerApp.root_dir=x or --root-dir."""
    name, _, _ = flag.partition("=")
    return name.split(".")[-1].lstrip("-").replace("-", "_")


def lab_environment() -> dict[str, str]:
    """Put our kernel ahead of a user's, which may lack cribedu."""
    folders = filter(None, (str(_HERE), os.environ.get("JUPYTER_PATH")))
    return {**os.environ, "JUPYTER_PATH": os.pathsep.join(folders)}
