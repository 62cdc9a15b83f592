"""Mark one student's paper, however many times they gave its answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from cribedu.classroom._marks import MarkedAnswer, Outcome
from cribedu.classroom.reading.headed import Problem
from cribedu.classroom.reading.ids import clash
from cribedu.classroom.reading.responses import Response
from cribedu.classroom.reading.times import latest
from cribedu.display.words import listed, quoted
from cribedu.notation import CribbageError

_Submission: TypeAlias = list[Response]
"""One row of a form, or all that a student has in any other file."""


def marked_paper(responses: Iterable[Response], problems: list[Problem]) -> list[MarkedAnswer]:
    by_label = defaultdict(list)
    for submission in _standing(_submissions(responses), problems):
        for response in submission:
            by_label[response.label].append(response)
    return [_marked(_settled(each, problems)) for each in by_label.values()]


def _submissions(responses: Iterable[Response]) -> list[_Submission]:
    """One with no answer at all replaces nothing."""
    found = defaultdict(list)
    for each in responses:
        found[each.source, each.row if each.submitted else 0].append(each)
    every = list(found.values())
    return [own for own in every if not all(each.blank for each in own)] or every[:1]


def _standing(submissions: list[_Submission], problems: list[Problem]) -> list[_Submission]:
    """Just one, if it is clear which counts."""
    if len(submissions) == 1:
        return submissions
    firsts = [own[0] for own in submissions]
    standing, outcome = _chosen(submissions)
    message = f"{quoted(firsts[0].student)} has answers in {listed(map(_place, firsts))}. {outcome}"
    problems.append(Problem(firsts[-1].row, "", message))
    return standing


def _chosen(submissions: list[_Submission]) -> tuple[list[_Submission], str]:
    """With the reason."""
    firsts = [own[0] for own in submissions]
    if heading := clash(each.ids or {} for each in firsts):
        return submissions, f"They differ in {quoted(heading)}. If they are two people, rename one."
    first, *others = ([(r.label, r.question, r.answer) for r in own] for own in submissions)
    if all(other == first for other in others):
        return submissions[:1], "They are the same, and are marked once."
    times = [each.submitted for each in firsts if each.submitted]
    if len(times) < len(firsts):
        return submissions, "No times show which is later, so they are taken together."
    try:
        last = submissions[times.index(latest(times))]
    except CribbageError as error:
        return submissions, f"{error} So they are taken together."
    return [last], f"The later attempt counts, which is that in {_place(last[0])}."


def _place(response: Response) -> str:
    if not response.row:
        return "a hand-in"
    return f"row {response.row}" + (f" of {response.source}" if response.source else "")


def _settled(responses: Sequence[Response], problems: list[Problem]) -> Response:
    """The one answer to a question. If its answers conflict, it is left with no question."""
    first, *repeats = responses
    answers = {response.answer for response in responses if response.answer is not None}
    conflict = len(answers) > 1 or any(other.question != first.question for other in repeats)
    outcome = (
        "They conflict, so the question is not marked. Delete the wrong one."
        if conflict
        else "It is marked once."
    )
    problems += [
        Problem(
            repeat.row,
            repeat.column,
            f"{f'In {repeat.source}: ' if repeat.source else ''}{quoted(first.student)} has "
            f"question {quoted(first.label)} in {_place(first)} as well. {outcome}",
        )
        for repeat in repeats
        if conflict or (repeat.source == first.source and not repeat.submitted)
    ]
    return first._replace(
        question=None if conflict else first.question,
        answer=max(answers, default=None),
        blank=all(response.blank for response in responses),
    )


def _marked(response: Response) -> MarkedAnswer:
    label, question, answer = response.label, response.question, response.answer
    if question is None:
        return MarkedAnswer(label, Outcome.UNANSWERED if response.blank else Outcome.NOT_MARKED)
    if answer is None:
        outcome = Outcome.UNANSWERED if response.blank else Outcome.UNREADABLE
        return MarkedAnswer(label, outcome, None, question.right)
    return MarkedAnswer.of(label, question, answer)
