"""Write a site over an earlier build of it, and over nothing else."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cribedu.display.files import draft_of, refuse_existing, write_new
from cribedu.notation import CribbageError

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
