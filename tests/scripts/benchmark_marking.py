"""How the time and memory of marking grow with a class's progress files.

Run `python -m tests.scripts.benchmark_marking`. Each case is marked, and its report drawn, in a new
process. Ratios are to the first case of the same host. Memory figures need Linux or macOS.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.scripts.benchmark import cold
from tests.support.class_files import log_of_length

TERM = 5_000
SETUP = """
from pathlib import Path
from cribedu.classroom import mark
from cribedu.display.files import File
from cribedu.kit.marking.files import ReadOptions
from cribedu.kit.marking.pipeline import mark_files
"""
COMMAND = "str(mark({folder!r}))"
DESK = (
    "files = [File(path.name, path.read_bytes()) for path in Path({folder!r}).iterdir()]\n"
    "mark_files(files, None, ReadOptions()).html()"
)
CASES = {
    "The command": (COMMAND, [(10, TERM), (40, TERM), (200, TERM), (1, 10 * TERM)]),
    "The desk": (DESK, [(10, TERM), (40, TERM)]),
}


def inbox(scratch, students, entries):
    folder = scratch / f"{students}-of-{entries}"
    if not folder.exists():
        folder.mkdir()
        for name in (f"Student {n}" for n in range(1, students + 1)):
            (folder / f"{name}.jsonl").write_text(log_of_length(name, entries))
    return folder


def measure(scratch):
    for host, (work, sizes) in CASES.items():
        first = None
        for students, entries in sizes:
            folder = inbox(scratch, students, entries)
            seconds, peak = cold(work.format(folder=str(folder)), SETUP)
            each = seconds / (students * entries)
            first = first or (each, peak)
            megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 2**20
            print(
                f"{host}, {students} of {entries:,} entries ({megabytes:.0f} MB): "
                f"{seconds:.1f} s, {each / first[0]:.2f} times as long for each entry; "
                f"peak {peak:.0f} MB, {peak / first[1]:.2f} times",
                flush=True,
            )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure(Path(scratch))
