"""Open stored work in the site's Python with no browser, and mark stored files."""

import json

from cribedu import classroom
from cribedu.kit.site.in_page import Page


def page_holding(rows, notes=()):
    """A page whose browser has these rows and notes in its database."""
    page = Page()
    page.handle(json.dumps({"stored": {"rows": list(rows), "notes": dict(notes)}}))
    return page


def ask(page, **request):
    return json.loads(page.handle(json.dumps({"stored": {"notes": page._log._notes}} | request)))


def press(page, action, value="", **fields):
    return ask(page, panel=0, message={"action": action, "value": value, "fields": fields})


def opened(page, panel, *arguments, **options):
    answer = ask(page, panel=0, start=[panel, arguments, options])
    assert answer["trouble"] == ""
    return answer["markup"]["0"]


def entries_in(text):
    return [json.loads(line) for line in text.splitlines()[1:]]


def marks_in(file):
    report = classroom.mark(file)
    assert report.problems == ()
    return [
        [student.name, [[a.question, a.correct, list(a.mistakes)] for a in student.answers]]
        for student in report.students
    ]
