"""Turn the shipped notebooks into a folder of static files."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from cribedu import lessons
from cribedu.site import _home_screen, _pages, _pyodide, _python
from cribedu.site._cells import Body
from cribedu.site._folder import publish
from cribedu.site._prose import code_styles
from cribedu.site._thumbnails import thumbnail

_ASSETS = Path(__file__).parent / "assets"
_PACKAGE = Path(__file__).parent.parent


def build(folder: Path, *, pyodide: Path | None = None, solutions: bool = True) -> None:
    runtime = _pyodide.pyodide_files(pyodide, folder)
    runtime["LICENSE.txt"] = (_ASSETS / "pyodide-licence.txt").read_bytes()
    assets = _assets()
    # A page names the very scripts that it was built with, so no cache can mix two builds.
    home = f"assets-{_fingerprint(assets)}"
    files = {f"{home}/{name}": data for name, data in assets.items()}
    files |= {f"{_pyodide.FOLDER}/{name}": data for name, data in runtime.items()}
    files |= _course(home, solutions) | _home_screen.files()
    publish(folder, files | {"offline.js": _service_worker(files), ".nojekyll": b""})


def _course(assets: str, solutions: bool) -> dict[str, bytes]:
    outline = lessons.outline()
    files = {"index.html": _pages.contents_page(outline, assets)}
    files["worksheet.html"] = _pages.worksheet_page(assets)
    files["teaching.html"] = _pages.guide_page(assets)
    for lesson, path in zip(outline, lessons.lesson_files(), strict=True):
        body = Body(lesson, lessons.read(path, site=True, solutions=solutions)["cells"])
        files[f"{lesson.name}.html"] = _pages.lesson_page(outline, lesson, body.html, assets)
        files[f"notebooks/{path.name}"] = lessons.learners_copy(path, solutions)
        files |= body.figures | {f"pictures/{lesson.name}.svg": thumbnail(lesson.name)}
    return files


def _assets() -> dict[str, bytes]:
    styles = (
        (_PACKAGE / "panels" / "panel.css").read_text(encoding="utf-8"),
        (_ASSETS / "site.css").read_text(encoding="utf-8"),
        code_styles(":root:not([data-theme=dark]) .code", "xcode"),
        code_styles("[data-theme=dark] .code", "github-dark"),
    )
    return {path.name: path.read_bytes() for path in (*_pages.SCRIPTS, _ASSETS / "icon.svg")} | {
        "site.css": "\n".join(styles).encode(),
        "cribedu.zip": _python.own_source(),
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
