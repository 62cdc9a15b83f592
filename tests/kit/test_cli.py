import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest

from cribedu.kit import lab
from cribedu.kit.cli import main, parse
from tests.support import oracle


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        return main(line.split()), *capsys.readouterr()

    return call


def test_the_last_of_five_is_the_starter_and_the_output_says_so(run):
    status, out, _ = run("score 5C 5D 5H JS 5S")
    assert status == 0
    assert "last card, 5♠, as the starter" in out
    assert "Total: 29" in out
    _, out, err = run("score 5C 5D 5H 5S JS --json")
    assert json.loads(out)["total"] == 28
    assert "J♠" in err
    assert json.loads(run("score AH 2H 6H 9H --starter KC --crib --json")[1])["total"] == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("score 5H 6X 7H 8H 9H", "6X"),
        ("score", "no cards"),
        ("score --file missing.csv", "missing.csv"),
        ("score --file missing.csv --crib", "columns"),
        ("distribution --holding 5H --starter 5H", "both held"),
        ("distribution --plot figure.doc", ".png"),
        ("discard 2C 3D --pone", "6 cards"),
        ("peg K Q J Z", "not a card"),
        ("worksheet --topic heels --out w", "multiple-runs"),
        ("lessons " + "x" * 300, "Cannot write"),
        ("worksheet --hands 0 --out w", "from 1 to"),
    ],
)
def test_bad_input_is_a_message_and_a_failure(run, line, cause):
    status, out, err = run(line)
    assert status == 2
    assert out == ""
    assert cause in err
    assert os.listdir() == []


def test_distribution(run):
    counts = json.loads(run("distribution --crib --json")[1])["counts"]
    assert list(counts.values()) == oracle.CRIB_COUNTS
    line = "distribution --holding 3H 4D 5D 5S --excluding JS 2C --plot hand.png"
    assert "mean 12.478261" in run(line)[1]
    assert Path("hand.png").read_bytes().startswith(b"\x89PNG")
    assert "Will not overwrite" in run(line)[2]


def test_discard_and_peg(run):
    advice = json.loads(run("discard 2C 3D 7H 8S 8C KD --pone --json")[1])
    assert advice["choices"][0]["toss"] == ["2C", "KD"]
    assert "random" in advice["assumptions"]
    assert json.loads(run("peg 10 K 2 A 3 4 --last --json")[1])[-1]["points"] == 5
    status, out, said = run("peg 7 8 (15-2) 9 (24-2) 5 (29-1) 4 3 Q K (27-1) --json")
    assert (status, [play["points"] for play in json.loads(out)]) == (0, [0, 2, 3, 1, 0, 0, 0, 1])
    assert "start at card 5" in said
    assert "but 2 is written" in said


def test_mark_reports_a_bad_row_and_marks_the_rest(run):
    Path("a.csv").write_text("name,Q1: AH 2H 6H 9H | KC\nStudent 1,6\nStudent 2,lots\n")
    status, out, err = run("mark a.csv --json --out marks.csv")
    assert (status, [student["correct"] for student in json.loads(out)["students"]]) == (1, [1, 0])
    assert "Row 3, column 'Q1: AH 2H 6H 9H | KC': 'lots'" in err
    assert "Student 1,1,1,1" in Path("marks.csv").read_text(encoding="utf-8-sig")
    assert run("mark a.csv --out a.csv")[0] == 2


def test_mark_saves_a_file_for_canvas_or_else_nothing(run):
    Path("a.csv").write_text("name,Q1: AH 2H 6H 9H | KC\nStudent 1,6\n")
    Path("class.csv").write_text("Student,ID,Section\nStudent 1,101,7B\n")
    for flags, cause in [
        ("--canvas canvas.csv", "Canvas needs a column"),
        ("--students class.csv --canvas a.csv", "Will not overwrite"),
        ("--students class.csv --canvas canvas.xlsx", "must end in .csv"),
        ("--students class.csv --canvas marks.csv", "two different"),
    ]:
        status, _, err = run(f"mark a.csv --out marks.csv {flags}")
        assert (status, cause in err, sorted(os.listdir())) == (2, True, ["a.csv", "class.csv"])
    assert run("mark a.csv --students class.csv --canvas canvas.csv")[0] == 0
    header, row = Path("canvas.csv").read_text(encoding="utf-8-sig").splitlines()
    assert re.fullmatch(r"Student,ID,Section,Cribbage quiz \w{6}", header)
    assert row == "Student 1,101,7B,1"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_cannot_encode_suits(encoding):
    done = subprocess.run(
        [sys.executable, "-m", "cribedu", "score", "5C 5D 5H JS | 5S"],
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
        check=True,
    )
    assert b"Hand: 5C 5D 5H JS" in done.stdout


def test_lessons_are_copied_and_never_overwritten(run):
    edited = Path("course/01_counting_a_hand.ipynb")
    edited.parent.mkdir()
    edited.write_text("my work")
    assert edited.name in run("lessons course")[1]
    assert edited.read_text() == "my work"
    assert len(list(Path("course").glob("*.ipynb"))) == len(lab.lesson_files())
    assert "is a file" in run(f"lessons {edited}")[2]


@pytest.mark.parametrize(("flag", "solutions"), [("", 4), ("--no-solutions", 0)])
def test_copies_keep_predictions_unspoilt_and_may_drop_solutions(run, flag, solutions):
    run(f"lessons course {flag}")
    notebook = nbformat.read("course/03_the_perfect_29.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert sum("Show a solution" in cell.source for cell in notebook.cells) == solutions
    reveals = [cell for cell in notebook.cells if "reveal" in cell.metadata.get("tags", ())]
    assert {cell.cell_type for cell in reveals} == {"code", "markdown"}
    assert all(cell.get("outputs") == [] or cell.source.startswith("<details>") for cell in reveals)


def test_the_version_is_the_projects(capsys):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    with pytest.raises(SystemExit):
        parse(["--version"])
    assert capsys.readouterr().out == f"cribedu {project['project']['version']}\n"


def test_lab_passes_other_flags_to_jupyter():
    arguments = parse(["lab", "--port", "9000", "--no-browser", "mine", "--no-solutions"])
    assert (arguments.folder, arguments.jupyter) == (
        Path("mine"),
        ["--port", "9000", "--no-browser"],
    )
    assert "--ip=127.0.0.1" in lab.lab_command(Path(), [])
    assert "--ip=127.0.0.1" not in lab.lab_command(Path(), ["--ServerApp.ip=localhost"])


def test_a_fresh_copy_has_no_run_numbers(run):
    run("lessons course")
    for path in Path("course").glob("*.ipynb"):
        nbformat.validate(nbformat.read(path, as_version=4))
        assert not re.search(r'"execution_count": \d', path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("score 5 5 5 J 5", ["Total: 28", "were chosen", "no flush or nobs", "last card"]),
        ("score 2 4 6 8 --starter K", ["Total: 0", "were chosen"]),
        ("score 5♣ 5♦ 5♥ J♠ with starter 5♠", ["Total: 29"]),
        ("discard 2-3-5-6-J-Q --dealer", ["were chosen", "You are the dealer"]),
        ("distribution --holding 5 5 5 J --excluding 5C 2", ["were chosen", "46 hands"]),
        ("distribution --part Runs", ["Points for runs"]),
        ("worksheet --seed 1 --seed 2 --out w", ["--seed is given twice. Using the last, 2"]),
    ],
)
def test_what_players_type_is_read_and_what_was_assumed_is_said(run, line, words):
    status, out, err = run(line)
    assert (status, [word for word in words if word not in out + err]) == (0, [])


def test_notes_stay_out_of_json(run):
    _, out, err = run("discard 2 3 5 6 J Q --pone --json")
    assert len(json.loads(out)["choices"]) == 15
    assert "were chosen" in err


@pytest.mark.parametrize("command", ["score 5C 5D 5H JS", "distribution"])
def test_two_starters_are_refused(run, capsys, command):
    with pytest.raises(SystemExit, match="2"):
        run(f"{command} --starter 5S --starter 6S")
    assert "--starter is given twice" in capsys.readouterr().err


def test_a_tilde_in_a_flag_is_home(run, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    run("lessons ~/course")
    run("distribution --plot=~/hands.svg")
    assert (os.listdir(), sorted(os.listdir("home"))) == (["home"], ["course", "hands.svg"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full", ">&- 2>&-"])
def test_output_that_goes_nowhere(redirection):
    line = f'"$0" -m cribedu distribution {redirection}'
    done = subprocess.run(["sh", "-c", line, sys.executable], capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert "Exception" not in done.stderr
