"""The programs that pages load.

Pyodide and the editor come from npm, each in the one release that the site is tested with. This
package and its libraries are zipped from the installation that runs the build.
"""

import hashlib
import io
import json
import shutil
import subprocess
import tarfile
import zipfile
import zlib
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from cribedu.display.files import using_temporary_files
from cribedu.kit import lessons
from cribedu.kit.panels import declared_panels
from cribedu.kit.panels.controls import Host
from cribedu.notation import CribbageError

_PINS = Path(__file__).with_name("pins.json")
_MAX_BYTES = 20 * 2**20


class NpmPackage:
    """The files that the site needs from a package on npm, each checked against its pinned hash."""

    def __init__(self, name: str, flag: str) -> None:
        pin = json.loads(_PINS.read_bytes())[name]
        self._sha256: dict[str, str] = pin["sha256"]
        self.release, self.folder = f"{name}@{pin['version']}", f"{name}-{pin['version']}"
        self._what_is_needed = (
            f"The site needs version {pin['version']} of npm's package '{name}'. Install Node.js, "
            f"which brings npm, and try again. Or run 'npm pack {self.release}' on any computer, "
            f"and add {flag} {self.folder}.tgz to this command."
        )

    @property
    def names(self) -> list[str]:
        """The names of the package's files in the site."""
        return [f"{self.folder}/{_served_as(name)}" for name in self._sha256]

    def files(self, source: Path | None, site: Path) -> dict[str, bytes]:
        """Get the files from `source`, or else from an earlier build of the site, or from npm."""
        contents = self._fetch(source, site)
        return dict(zip(self.names, (contents[name] for name in self._sha256), strict=True))

    def _fetch(self, source: Path | None, site: Path) -> dict[str, bytes]:
        if source:
            return self._checked(source)
        try:
            return self._checked(site / self.folder)
        except CribbageError:
            with using_temporary_files(), TemporaryDirectory() as scratch:
                return self._checked(self._from_npm(Path(scratch)))

    def _from_npm(self, scratch: Path) -> Path:
        if not (npm := shutil.which("npm")):
            raise CribbageError(f"npm was not found. {self._what_is_needed}")
        command = [npm, "pack", self.release, "--ignore-scripts", "--loglevel=error"]
        done = subprocess.run(
            command, cwd=scratch, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            complaint = next(iter(done.stderr.splitlines()), "nothing")
            raise CribbageError(
                f"npm could not get {self.release}. It said: {complaint}\n{self._what_is_needed}"
            )
        return scratch / f"{self.folder}.tgz"

    def _checked(self, path: Path) -> dict[str, bytes]:
        """Read the files from a folder or a tarball, and refuse any that is missing or altered."""
        try:
            files = self._in_folder(path) if path.is_dir() else self._in_tarball(path)
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or "it is not a folder or a whole tarball"
            raise CribbageError(f"Cannot read {path}: {cause}. {self._what_is_needed}") from error
        for name, expected in self._sha256.items():
            if hashlib.sha256(files.get(name, b"")).hexdigest() != expected:
                fault = "has the wrong hash" if name in files else "is missing"
                raise CribbageError(f"In {path}, {name} {fault}. {self._what_is_needed}")
        return files

    def _in_folder(self, folder: Path) -> dict[str, bytes]:
        folder = folder / "package" if (folder / "package").is_dir() else folder
        return {
            name: path.read_bytes()
            for name in self._sha256
            for path in (folder / _served_as(name), folder / name)
            if path.is_file()
        }

    def _in_tarball(self, path: Path) -> dict[str, bytes]:
        """Read the files from a tarball, without unpacking anything to the disk."""
        with tarfile.open(path) as archive:
            return {
                name: file.read(_MAX_BYTES)
                for member in archive
                if (name := member.name.removeprefix("package/")) in self._sha256
                if member.isfile() and (file := archive.extractfile(member))
            }


def _served_as(name: str) -> str:
    """Rename a .mjs file, since nginx and others give it no type, and browsers then refuse it."""
    return name.replace(".mjs", ".module.js")


PYODIDE = NpmPackage("pyodide", "--pyodide")
EDITOR = NpmPackage("prism-code-editor", "--editor")


# Python

_PACKAGE = Path(__file__).parents[2]
_NOT_FOR_PAGES = ("kit/cli.py", "kit/lab/", "plots/", "widgets.py")

_LIBRARY_SUFFIXES = (".py", ".bin")  # chardet keeps its tables in .bin files.
EVERY_PAGE = ("cribedu", "markupsafe")
_FOR_SOME_PANELS = {
    name for panel in declared_panels(Host.SITE) for name in panel.declaration.libraries
}
LIBRARIES = sorted({*EVERY_PAGE, *_FOR_SOME_PANELS} - {"cribedu"})


def package_archive(course: Path | None) -> bytes:
    """Zip the part of cribedu that a page can run, with the outline of the course's lessons."""
    files = {
        f"cribedu/kit/{lessons.FOLDER}/{file.name}": lessons.skeleton(file)
        for file in lessons.lesson_files(course)
    }
    tables = [*_PACKAGE.glob("odds/*.json"), *_PACKAGE.glob("game/*.json")]
    for path in [*_PACKAGE.rglob("*.py"), *tables]:
        inside = path.relative_to(_PACKAGE)
        if not inside.as_posix().startswith(_NOT_FOR_PAGES):
            files[f"cribedu/{inside.as_posix()}"] = path.read_bytes()
    return zipped(files)


def library_archive(name: str) -> bytes:
    """Zip an installed library's Python files, data and licence, without compiled speed-ups."""
    files = {
        path.as_posix(): path.read_binary()
        for path in metadata.files(name) or ()
        if path.suffix in _LIBRARY_SUFFIXES or path.name.upper().startswith(("LICEN", "AUTHORS"))
    }
    return zipped(files)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Zip files with no dates, so that the same files always give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16  # So that a web server may read it once unpacked.
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()
