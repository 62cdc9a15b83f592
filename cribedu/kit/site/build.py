"""Turn a course's notebooks into a folder of static files.

`build` makes every file in memory. `publish` then writes them over an earlier build of the site,
and over nothing else. `publish_as_zip` writes them as one file.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias
from zipfile import BadZipFile, ZipFile

from cribedu.display.colours import css_variables
from cribedu.display.files import draft_of, refuse_existing, using_temporary_files
from cribedu.kit.lessons import FOR_TEACHERS, learners_copy, lesson_files, outline, read_notebook
from cribedu.kit.site import bundles, pages
from cribedu.kit.site.bundles import EDITOR, PYODIDE
from cribedu.kit.site.cells import Body
from cribedu.kit.site.thumbnails import thumbnail
from cribedu.notation import CribbageError

_ASSETS = Path(__file__).parent / "assets"
_PANEL_STYLES = Path(__file__).parents[1] / "panels" / "panel.css"
_Report: TypeAlias = Callable[[str], object]


def build(
    folder: Path,
    *,
    pyodide: Path | None = None,
    solutions: bool = True,
    lessons: Path | None = None,
    editor: Path | None = None,
    say: _Report = print,
    warn: _Report = print,
) -> None:
    """Build the site in a folder or a .zip. `lessons` is a teacher's folder of notebooks."""
    if lessons and folder.resolve().is_relative_to(lessons.resolve()):
        raise CribbageError(f"Build the site outside {lessons}, which is only read.")
    files = PYODIDE.files(pyodide, folder) | _editor_files(editor, folder, warn)
    files |= pages.home_screen_files()
    files[f"{PYODIDE.folder}/LICENSE.txt"] = (_ASSETS / "pyodide-licence.txt").read_bytes()
    with using_temporary_files(), TemporaryDirectory() as scratch:
        course = _run_own_course(lessons, Path(scratch), say, warn) if lessons else None
        assets = _assets(course)
        # A page names the very scripts that it was built with, so no cache can mix two builds.
        assets_folder = f"assets-{_fingerprint(assets)}"
        files |= {f"{assets_folder}/{name}": data for name, data in assets.items()}
        frame = pages.Frame(
            assets_folder,
            has_editor=EDITOR.names[0] in files,
            has_teachers_page=any(lesson.name == FOR_TEACHERS for lesson in outline(course)),
        )
        files |= _course_files(course, frame, files.keys(), solutions, warn)
    files |= {"offline.js": _service_worker(files), ".nojekyll": b""}
    (publish_as_zip if folder.suffix.lower() == ".zip" else publish)(folder, files)


def _run_own_course(lessons: Path, scratch: Path, say: _Report, warn: _Report) -> Path:
    from cribedu.kit.site.own_course import prepare  # Late: our own lessons have been run already.

    return prepare(lessons, scratch, say, warn)


def _editor_files(source: Path | None, site: Path, warn: _Report) -> dict[str, bytes]:
    """Get the editor, or warn that there is none, so that a build with --pyodide needs no npm."""
    try:
        return EDITOR.files(source, site)
    except CribbageError as error:
        if source:
            raise
        warn(f"Code will be edited in plain boxes, with no colours or indenting. {error}")
        return {}


def _assets(course: Path | None) -> dict[str, bytes]:
    """Gather the scripts, the styles and the Python that the pages share."""
    sheets = [path.read_text(encoding="utf-8") for path in (_PANEL_STYLES, _ASSETS / "site.css")]
    return {
        **{path.name: path.read_bytes() for path in (*pages.SCRIPTS, _ASSETS / "icon.svg")},
        "site.css": "\n".join([css_variables(), *sheets]).encode(),
        "cribedu.zip": bundles.package_archive(course),
        **{f"{name}.zip": bundles.library_archive(name) for name in bundles.LIBRARIES},
    }


def _course_files(
    course: Path | None,
    frame: pages.Frame,
    other_files: Iterable[str],
    solutions: bool,
    warn: _Report,
) -> dict[str, bytes]:
    """Make the pages, their pictures and the notebooks to download."""
    lessons, paths = outline(course), lesson_files(course)
    files = {
        "index.html": pages.contents_page(lessons, frame),
        "worksheet.html": pages.worksheet_page(frame),
        **{f"notebooks/{path.name}": learners_copy(path, solutions) for path in paths},
        **{f"pictures/{lesson.name}.svg": thumbnail(lesson.name) for lesson in lessons},
    }
    pages_to_come = ["teaching.html", *(f"{lesson.name}.html" for lesson in lessons)]
    published = {*other_files, *files, *pages_to_come}
    files["teaching.html"] = pages.guide_page(frame, published)
    for lesson, path in zip(lessons, paths, strict=True):
        body = Body(lesson, read_notebook(path, site=True, solutions=solutions), published)
        for warning in body.warnings:
            warn(warning)
        files[f"{lesson.name}.html"] = pages.lesson_page(lessons, lesson, body, frame)
        files |= body.figures
        files |= {f"notebooks/{name}": source.encode() for name, source in body.modules.items()}
    return files


def _service_worker(files: Mapping[str, bytes]) -> bytes:
    """Make the script that keeps the site for use offline, headed by the list of its files."""
    site = json.dumps({"version": _fingerprint(files), "files": sorted(files)})
    return f"self.SITE = {site};\n".encode() + (_ASSETS / "offline.js").read_bytes()


def _fingerprint(files: Mapping[str, bytes]) -> str:
    """Make a short name that changes whenever any of the files does."""
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()[:12]


# Writing the site

_RECORD = ".cribedu-site.json"
_Hashes: TypeAlias = Mapping[str, list[str]]
"""For each file's name, the hashes of the contents that a build may have left in it."""


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the site's files, and remove those of an earlier build that are no longer wanted.

    A file counts as the site's only while its hash is on record, so an edited file is safe too.
    """
    try:
        old = _read_record(folder / _RECORD)
        new = {name: [_hash(data)] for name, data in files.items()}
        up_to_date = {name for name in new if _has_a_hash_in(new, folder, name)}
        stale = {name for name in old.keys() - up_to_date if _has_a_hash_in(old, folder, name)}
        to_write = [name for name in files if name not in up_to_date]
        refuse_existing(folder / name for name in to_write if name not in stale)
        folder.mkdir(parents=True, exist_ok=True)
        # Nothing of the last site is touched until every new file is safely on the disk.
        with TemporaryDirectory(prefix=".cribedu-", dir=folder) as drafts:
            for name in to_write:
                with draft_of(Path(drafts, name), files[name]) as draft:
                    draft.replace(Path(drafts, name))
            # Both builds are on record while files change, in case this is interrupted.
            both = {name: [*new.get(name, ()), *old.get(name, ())] for name in {**old, **new}}
            _write_record(folder, both)
            # New names go first, since only they may need more room. No old page refers to them.
            for name in sorted(to_write, key=stale.__contains__):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                Path(drafts, name).replace(folder / name)
        for name in stale - files.keys():
            (folder / name).unlink()
            if "/" in name:
                with suppress(OSError):  # The file's folder still has other files in it.
                    (folder / name).parent.rmdir()
        _write_record(folder, new)
    except OSError as error:
        raise CribbageError(f"Cannot write in {folder}: {error.strerror}.") from error


def publish_as_zip(path: Path, files: Mapping[str, bytes]) -> None:
    """Write the site as one file, which may replace only an earlier build that is unchanged."""
    record = _record_as_json({name: [_hash(data)] for name, data in files.items()})
    if not _is_an_unchanged_build(path):
        refuse_existing([path])
    try:
        with draft_of(path, bundles.zipped({**files, _RECORD: record})) as draft:
            draft.replace(path)
    except OSError as error:
        raise CribbageError(f"Cannot write {path}: {error.strerror}.") from error


def _is_an_unchanged_build(path: Path) -> bool:
    with suppress(OSError, BadZipFile, zlib.error, ValueError, LookupError), ZipFile(path) as old:
        hashes = {name: [_hash(old.read(name))] for name in old.namelist() if name != _RECORD}
        return bool(json.loads(old.read(_RECORD))["cribedu"] == hashes)
    return False


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _has_a_hash_in(record: _Hashes, folder: Path, name: str) -> bool:
    """Say whether a name is a plain file inside the folder, with a hash that the record lists."""
    path = folder / name
    is_inside = path.resolve().is_relative_to(folder.resolve()) and not path.is_symlink()
    return is_inside and path.is_file() and _hash(path.read_bytes()) in record[name]


def _read_record(path: Path) -> _Hashes:
    if not os.path.lexists(path):
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        return {
            name: list(hashes) for name, hashes in json.loads(path.read_bytes())["cribedu"].items()
        }
    raise CribbageError(
        f"{path} is damaged, so the site's own files are not known. Use a new folder."
    )


def _write_record(folder: Path, record: _Hashes) -> None:
    with draft_of(folder / _RECORD, _record_as_json(record)) as draft:
        draft.replace(folder / _RECORD)


def _record_as_json(record: _Hashes) -> bytes:
    return json.dumps({"cribedu": record}, indent=1).encode()
