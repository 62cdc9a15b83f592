import errno
import os
import tempfile

import pytest

import cribedu as cb
from cribedu import classroom
from cribedu.display.files import write_new
from cribedu.kit import lab
from cribedu.kit.cli import main


def test_an_interrupted_copy_leaves_no_part_of_a_lesson(tmp_path, monkeypatch):
    seen = []

    def interrupt(_):
        seen.append([path.stat().st_size for path in tmp_path.glob("*.ipynb")])
        if len(seen) == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", interrupt)
        with pytest.raises(KeyboardInterrupt):
            lab.copy_lessons(tmp_path, solutions=True)
    # Had the power failed at any of those moments, only whole lessons would have had names.
    assert [len(sizes) for sizes in seen] == [0, 1, 2]
    assert all(seen[2])
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path, monkeypatch, links):
    def no_links(*_):
        raise PermissionError

    if not links:
        monkeypatch.setattr(os, "link", no_links)
    write_new({tmp_path / "first": b"ours"})
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "second").write_text("theirs"))
    with pytest.raises(cb.CribbageError, match="Will not overwrite"):
        write_new({tmp_path / "second": b"ours"})
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {
        "first": "ours",
        "second": "theirs",
    }


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / "class.txt").write_text("Student 1")
    classroom.worksheet("~/week", students="~/class.txt")
    classroom.mark("~/week/answers.csv").save("~/marks.csv")
    assert sorted(os.listdir(tmp_path)) == ["class.txt", "marks.csv", "week"]


@pytest.mark.parametrize("command", ["worksheet --out {}", "site {}"])
def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch, capsys, command):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(tempfile, "_mkstemp_inner", no_room)
    monkeypatch.setattr(tempfile, "mkdtemp", no_room)
    assert main(command.format(tmp_path / "out").split()) == 2
    assert f"temporary folder, {tempfile.gettempdir()}, is full" in capsys.readouterr().err
    assert os.listdir(tmp_path) == []
