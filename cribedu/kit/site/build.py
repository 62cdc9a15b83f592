"""Turn a course's notebooks into a folder of static files."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias
from urllib.parse import unquote, urlsplit

from cribedu.display.colours import css_variables
from cribedu.display.files import draft_of, refuse_existing, using_temporary_files, write_new
from cribedu.kit.lessons import learners_copy, lesson_files, outline, read
from cribedu.kit.site import bundles, pages
from cribedu.kit.site.bundles import EDITOR, PYODIDE
from cribedu.kit.site.cells import Body
from cribedu.kit.site.thumbnails import thumbnail
from cribedu.notation import CribbageError

# Write a site over an earlier build of it, and over nothing else.

_RECORD = ".cribedu-site.json"


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """A file is ours only while its hash is in the record, so one that was edited is safe too."""
    try:
        record = _read_record(folder / _RECORD)
        wanted = {name: [_hash(data)] for name, data in files.items()}
        right = {name for name in files if _holds(folder, name, wanted[name])}
        stale = [
            name for name in record if name not in right and _holds(folder, name, record[name])
        ]
        refuse_existing(folder / name for name in files if name not in right and name not in stale)
        # Both builds are on record while files change, in case this is interrupted.
        _write_record(folder, record | {n: [*wanted[n], *record.get(n, ())] for n in wanted})
        for name in stale:
            (folder / name).unlink()
            if "/" in name:
                with suppress(OSError):  # It still has files in it.
                    (folder / name).parent.rmdir()
        write_new({folder / name: data for name, data in files.items() if name not in right})
        _write_record(folder, wanted)
    except OSError as error:
        raise CribbageError(f"Cannot write in {folder}: {error.strerror}.") from error


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _holds(folder: Path, name: str, hashes: list[str]) -> bool:
    path = folder / name
    inside = path.resolve().is_relative_to(folder.resolve()) and not path.is_symlink()
    return inside and path.is_file() and _hash(path.read_bytes()) in hashes


def _read_record(path: Path) -> dict[str, list[str]]:
    if not os.path.lexists(path):
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        return {
            name: list(hashes) for name, hashes in json.loads(path.read_bytes())["cribedu"].items()
        }
    raise CribbageError(
        f"{path} is damaged, so the site's own files are not known. Use a new folder."
    )


def _write_record(folder: Path, record: Mapping[str, list[str]]) -> None:
    with draft_of(folder / _RECORD, json.dumps({"cribedu": record}, indent=1).encode()) as draft:
        draft.replace(folder / _RECORD)


# Turn a course's notebooks into a folder of static files.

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
    files = PYODIDE.files(pyodide, folder) | _editor(editor, folder, warn) | pages.files()
    files[f"{PYODIDE.folder}/LICENSE.txt"] = (_ASSETS / "pyodide-licence.txt").read_bytes()
    with using_temporary_files(), TemporaryDirectory() as scratch:
        course = _prepared(lessons, Path(scratch), say) if lessons else None
        assets = _assets(course)
        # A page names the very scripts that it was built with, so no cache can mix two builds.
        home = f"assets-{_fingerprint(assets)}"
        files |= {f"{home}/{name}": data for name, data in assets.items()}
        frame = pages.Frame(home, has_editor=EDITOR.names[0] in files)
        files |= _course(course, frame, solutions, warn)
    files |= {name: _without_dead_links(files, name) for name in files if name.endswith(".html")}
    publish(folder, files | {"offline.js": _service_worker(files), ".nojekyll": b""})


def _prepared(lessons: Path, scratch: Path, say: Say) -> Path:
    from cribedu.kit.site.own_course import prepare  # Late: our own lessons have been run already.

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
    course: Path | None, frame: pages.Frame, solutions: bool, warn: Say
) -> dict[str, bytes]:
    lessons = outline(course)
    files = {"index.html": pages.contents_page(lessons, frame)}
    files["worksheet.html"] = pages.worksheet_page(frame)
    files["teaching.html"] = pages.guide_page(frame)
    for lesson, path in zip(lessons, lesson_files(course), strict=True):
        body = Body(lesson, read(path, site=True, solutions=solutions)["cells"])
        for warning in body.warnings:
            warn(warning)
        files[f"{lesson.name}.html"] = pages.lesson_page(lessons, lesson, body.html, frame)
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
        css_variables(),
        (_PACKAGE / "panels" / "panel.css").read_text(encoding="utf-8"),
        (_ASSETS / "site.css").read_text(encoding="utf-8"),
    )
    return {path.name: path.read_bytes() for path in (*pages.SCRIPTS, _ASSETS / "icon.svg")} | {
        "site.css": "\n".join(styles).encode(),
        "cribedu.zip": bundles.own_source(course),
        **{f"{name}.zip": bundles.library(name) for name in bundles.LIBRARIES},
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
