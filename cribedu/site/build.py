"""Turn a course's notebooks into a folder of static files."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias
from urllib.parse import unquote, urlsplit

from cribedu.display.files import using_temporary_files
from cribedu.lessons import learners_copy, lesson_files, outline, read
from cribedu.notation import CribbageError
from cribedu.site import _home_screen, _pages, _python
from cribedu.site._cells import Body
from cribedu.site._folder import publish
from cribedu.site._pinned import EDITOR, PYODIDE
from cribedu.site._thumbnails import thumbnail

_ASSETS = Path(__file__).parent / "assets"
_PACKAGE = Path(__file__).parent.parent
_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
Say: TypeAlias = Callable[[str], object]


def build(
    folder: Path,
    *,
    pyodide: Path | None = None,
    solutions: bool = True,
    lessons: Path | None = None,
    editor: Path | None = None,
    say: Say = print,
    warn: Say = print,
) -> None:
    """`lessons` is a teacher's folder of notebooks, to use in place of ours."""
    if lessons and folder.resolve().is_relative_to(lessons.resolve()):
        raise CribbageError(f"Build the site outside {lessons}, which is only read.")
    files = PYODIDE.files(pyodide, folder) | _editor(editor, folder, warn) | _home_screen.files()
    files[f"{PYODIDE.folder}/LICENSE.txt"] = (_ASSETS / "pyodide-licence.txt").read_bytes()
    with using_temporary_files(), TemporaryDirectory() as scratch:
        course = _prepared(lessons, Path(scratch), say) if lessons else None
        assets = _assets(course)
        # A page names the very scripts that it was built with, so no cache can mix two builds.
        home = f"assets-{_fingerprint(assets)}"
        files |= {f"{home}/{name}": data for name, data in assets.items()}
        frame = _pages.Frame(home, has_editor=EDITOR.names[0] in files)
        files |= _course(course, frame, solutions, warn)
    files |= {name: _without_dead_links(files, name) for name in files if name.endswith(".html")}
    publish(folder, files | {"offline.js": _service_worker(files), ".nojekyll": b""})


def _prepared(lessons: Path, scratch: Path, say: Say) -> Path:
    from cribedu.site._own_course import prepare  # Late: our own lessons have been run already.

    return prepare(lessons, scratch, say)


def _editor(given: Path | None, site: Path, warn: Say) -> dict[str, bytes]:
    """A build with --pyodide has never needed npm, and so must still do without it."""
    try:
        return EDITOR.files(given, site)
    except CribbageError as error:
        if given:
            raise
        warn(f"Code will be edited in plain boxes, with no colours or indenting. {error}")
        return {}


def _course(
    course: Path | None, frame: _pages.Frame, solutions: bool, warn: Say
) -> dict[str, bytes]:
    lessons = outline(course)
    files = {"index.html": _pages.contents_page(lessons, frame)}
    files["worksheet.html"] = _pages.worksheet_page(frame)
    files["teaching.html"] = _pages.guide_page(frame)
    for lesson, path in zip(lessons, lesson_files(course), strict=True):
        body = Body(lesson, read(path, site=True, solutions=solutions)["cells"])
        for warning in body.warnings:
            warn(warning)
        files[f"{lesson.name}.html"] = _pages.lesson_page(lessons, lesson, body.html, frame)
        files[f"notebooks/{path.name}"] = learners_copy(path, solutions)
        files |= body.figures | {f"pictures/{lesson.name}.svg": thumbnail(lesson.name)}
    return files


def _without_dead_links(files: Mapping[str, bytes], page: str) -> bytes:
    """A link to a lesson that was removed, or to a file that is not published, becomes its text."""

    def kept(link: re.Match[str]) -> str:
        target = urlsplit(link[1])
        is_dead = target.path and not (
            target.scheme or target.netloc or unquote(target.path) in files
        )
        return link[2] if is_dead else link[0]

    return _LINK.sub(kept, files[page].decode()).encode()


def _assets(course: Path | None) -> dict[str, bytes]:
    styles = (
        (_PACKAGE / "panels" / "panel.css").read_text(encoding="utf-8"),
        (_ASSETS / "site.css").read_text(encoding="utf-8"),
    )
    return {path.name: path.read_bytes() for path in (*_pages.SCRIPTS, _ASSETS / "icon.svg")} | {
        "site.css": "\n".join(styles).encode(),
        "cribedu.zip": _python.own_source(course),
        **{f"{name}.zip": _python.library(name) for name in _python.LIBRARIES},
    }


def _service_worker(files: Mapping[str, bytes]) -> bytes:
    site = json.dumps({"version": _fingerprint(files), "files": sorted(files)})
    script = (_ASSETS / "offline.js").read_text(encoding="utf-8")
    return script.replace('JSON.parse("{}")', site).encode()


def _fingerprint(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()[:12]
