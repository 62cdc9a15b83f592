"""Code in a hand-in is shown, and never run."""

import html

from cribedu.kit.cli import main
from cribedu.widgets import TeacherDesk
from tests.support.class_files import hand_in, marked
from tests.support.widget_driver import text, upload


def code_entry(source, verdict="", name="lesson/1"):
    return {"kind": "code", "name": name, "place": "Code 1", "source": source, "verdict": verdict}


def test_neither_mark_nor_the_desk_runs_it(tmp_path, capsys):
    sign = tmp_path / "it ran"
    source = f"open({str(sign)!r}, 'w')  # </pre><script>alert(1)</script>"
    work = hand_in("Student 1", code_entry(source, "<b>Passed"))
    (file := tmp_path / "work.jsonl").write_text(work, encoding="utf-8")
    assert main(["mark", str(file)]) == 0
    upload(desk := TeacherDesk(), "mark", {file.name: file.read_bytes()})
    page = marked({file.name: work})._repr_html_()
    for shown in (capsys.readouterr().out, text(desk), html.unescape(page)):
        assert source in shown
        assert "The learner saw: <b>Passed" in shown
    assert "<script>" not in page + desk._markup
    assert not sign.exists()


def test_only_the_last_version_is_shown_and_none_that_was_reset():
    entries = [code_entry("a = 1"), code_entry("b = 1", name="lesson/2")]
    entries += [code_entry("a = 2"), code_entry("", name="lesson/2")]
    report = marked({"work.jsonl": hand_in("Student 1", *entries)})
    written = [{"place": "Code 1", "source": "a = 2", "verdict": ""}]
    assert report.to_dict()["code"] == {"Student 1": written}
