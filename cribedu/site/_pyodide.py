"""Get the one release of Pyodide that the site is tested with, and check it."""

import hashlib
import shutil
import subprocess
import tarfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from cribedu.errors import CribbageError

VERSION = "314.0.8"
FOLDER = f"pyodide-{VERSION}"
_SHA256 = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
_MAX_BYTES = 20 * 2**20
_WHAT_IS_NEEDED = (
    f"The site needs version {VERSION} of npm's package 'pyodide'. Install Node.js, which brings "
    f"npm, and try again. Or run 'npm pack pyodide@{VERSION}' on any computer, and add "
    f"--pyodide {FOLDER}.tgz to this command."
)


def pyodide_files(given: Path | None, site: Path) -> dict[str, bytes]:
    """By their names in the site."""
    return {_served_as(name): data for name, data in _found(given, site).items()}


def _served_as(name: str) -> str:
    """Some servers, such as nginx, have no type for .mjs, and browsers then refuse the module."""
    return name.replace(".mjs", ".module.js")


FILES = tuple(map(_served_as, _SHA256))


def _found(given: Path | None, site: Path) -> dict[str, bytes]:
    """From the path given, or else from an earlier build of this site, or else from npm."""
    if given:
        return _checked(given)
    try:
        return _checked(site / FOLDER)
    except CribbageError:
        with TemporaryDirectory() as scratch:
            return _checked(_from_npm(Path(scratch)))


def _from_npm(scratch: Path) -> Path:
    if not (npm := shutil.which("npm")):
        raise CribbageError(f"npm was not found. {_WHAT_IS_NEEDED}")
    command = [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts", "--loglevel=error"]
    done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = next(iter(done.stderr.splitlines()), "nothing")
        raise CribbageError(f"npm could not get Pyodide. It said: {said}\n{_WHAT_IS_NEEDED}")
    return scratch / f"{FOLDER}.tgz"


def _checked(path: Path) -> dict[str, bytes]:
    try:
        files = _in_folder(path) if path.is_dir() else _in_tarball(path)
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is not a folder or a whole tarball"
        raise CribbageError(f"Cannot read {path}: {cause}. {_WHAT_IS_NEEDED}") from error
    for name, expected in _SHA256.items():
        if hashlib.sha256(files.get(name, b"")).hexdigest() != expected:
            fault = "has the wrong hash" if name in files else "is missing"
            raise CribbageError(f"In {path}, {name} {fault}. {_WHAT_IS_NEEDED}")
    return files


def _in_folder(folder: Path) -> dict[str, bytes]:
    folder = folder / "package" if (folder / "package").is_dir() else folder
    return {
        name: path.read_bytes()
        for name in _SHA256
        for path in (folder / _served_as(name), folder / name)
        if path.is_file()
    }


def _in_tarball(path: Path) -> dict[str, bytes]:
    """Nothing is unpacked to the disk."""
    with tarfile.open(path) as archive:
        return {
            name: file.read(_MAX_BYTES)
            for member in archive
            if (name := member.name.removeprefix("package/")) in _SHA256 and member.isfile()
            if (file := archive.extractfile(member))
        }
