"""The Python that pages load: this package, and the installed libraries that it calls."""

import io
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from cribedu import lessons

_PACKAGE = Path(__file__).parent.parent
_OTHER_HOSTS = {"cli", "course", "plots", "widgets"}

EVERY_PAGE = ("cribedu", "markupsafe")
NEEDED_BY = {
    "MyProgress": ("charset_normalizer",),
    "TeacherDesk": ("charset_normalizer", "openpyxl", "et_xmlfile", "python_dateutil", "six"),
}
"""What a page loads as well, if it has one of these panels."""
LIBRARIES = sorted({*EVERY_PAGE, *(n for names in NEEDED_BY.values() for n in names)} - {"cribedu"})


def own_source(course: Path | None) -> bytes:
    files = {
        f"cribedu/{lessons.FOLDER}/{file.name}": lessons.skeleton(file)
        for file in lessons.lesson_files(course)
    }
    tables = [*_PACKAGE.glob("odds/*.json"), *_PACKAGE.glob("game/*.json")]
    for path in [*_PACKAGE.rglob("*.py"), *tables]:
        inside = path.relative_to(_PACKAGE)
        if inside.parts[0] not in _OTHER_HOSTS:
            files[f"cribedu/{inside.as_posix()}"] = path.read_bytes()
    return _zipped(files)


def library(name: str) -> bytes:
    """Its Python files and its licence. None of them needs its compiled speed-ups."""
    files = {
        path.as_posix(): path.read_binary()
        for path in metadata.files(name) or ()
        if path.suffix == ".py" or path.name.upper().startswith(("LICEN", "AUTHORS"))
    }
    return _zipped(files)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates in it, the same files give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()
