"""Copy the lessons out of the package, and open them in JupyterLab."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cribedu.display.files import write_new
from cribedu.kit.lessons import FIRST, learners_copy, lesson_files

PROGRESS_VARIABLE = "CRIBEDU_PROGRESS"
_HERE = Path(__file__).parent


def copy_lessons(folder: Path, *, solutions: bool) -> tuple[list[Path], list[Path]]:
    """Return the files that were copied, and those left alone because they were there."""
    sources = {folder / source.name: source for source in lesson_files()}
    existing = [target for target in sources if os.path.lexists(target)]
    fresh = {
        target: learners_copy(source, solutions)
        for target, source in sources.items()
        if target not in existing
    }
    write_new(fresh)
    return list(fresh), existing


def lab_command(folder: Path, flags: Sequence[str]) -> list[str]:
    """Our defaults give way to the user's flags, because Jupyter refuses a flag given twice."""
    root, elsewhere = folder.resolve(), ("root_dir", "notebook_dir")
    defaults = [
        (("ip",), "--ip=127.0.0.1"),
        (("default_url",), f"--LabApp.default_url=/lab/tree/{FIRST}.ipynb"),
        (("app_settings_dir",), f"--LabApp.app_settings_dir={_HERE / 'settings'}"),
        (
            ("contents_manager_class",),
            f"--ServerApp.contents_manager_class={__name__}.contents.LessonContents",
        ),
        # Each of these may be set in the user's own configuration, for their other work.
        (elsewhere, f"--ServerApp.root_dir={root}"),
        (elsewhere, f"--LessonContents.root_dir={root}"),
        ((*elsewhere, "preferred_dir"), f"--ServerApp.preferred_dir={root}"),
        ((*elsewhere, "preferred_dir"), "--LessonContents.preferred_dir="),
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append((("allow_root",), "--allow-root"))
    given = {
        flag.split("=")[0].split(".")[-1].lstrip("-").replace("-", "_")
        for flag in flags
        if flag.startswith("-")
    }
    ours = [flag for names, flag in defaults if given.isdisjoint(names)]
    # With -P, a learner's own random.py in this folder is not taken for Python's.
    return [sys.executable, "-P", "-m", "jupyterlab", *ours, *flags]


def lab_environment(folder: Path) -> dict[str, str]:
    """Put our `kernels/python3` ahead of any of the user's, which may not have cribedu."""
    folders = filter(None, (str(_HERE), os.environ.get("JUPYTER_PATH")))
    progress = str(folder.resolve() / "my-progress.jsonl")
    return {**os.environ, "JUPYTER_PATH": os.pathsep.join(folders), PROGRESS_VARIABLE: progress}
