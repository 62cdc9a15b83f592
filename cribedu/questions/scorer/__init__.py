"""Try a student's scoring function, and explain how it fails."""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from math import inf
from numbers import Real
from typing import Any

from cribedu.cards import Card, Cards
from cribedu.display import counts
from cribedu.display.html import framed, line, tag, verdict
from cribedu.display.progress_bar import progress_bar
from cribedu.explanation import Explanation, explain
from cribedu.notation import CribbageError
from cribedu.odds.conditions import read_part
from cribedu.odds.patterns import part_points
from cribedu.odds.quick_score import score
from cribedu.questions.miscounts import ONE_OFF, recount
from cribedu.questions.mistakes import Mistake
from cribedu.questions.scorer import _faults
from cribedu.questions.scorer._cases import Case, all_cases
from cribedu.scoring import PARTS

_SAMPLE = 1500
_MOST_PRINTED = 2000
"""How many characters are kept of what a scorer prints for one hand."""


@dataclass(frozen=True, slots=True, repr=False)
class Counterexample:
    """A hand that the scorer gets wrong."""

    hand: Cards
    starter: Card
    crib: bool
    expected: int
    outcome: str
    printed: str = ""
    """What the scorer printed while it worked on this hand."""

    @property
    def count(self) -> Explanation:
        return explain(self.hand, self.starter, crib=self.crib)

    def __repr__(self) -> str:
        return f"<Counterexample: {self.count.mode} {self.hand} | {self.starter}>"


@dataclass(frozen=True, slots=True, repr=False)
class ScorerReport:
    """What `check_scorer` found."""

    cases: int
    failures: int
    counterexample: Counterexample | None
    mistake: Mistake | None
    """A known mistake that gives every one of the wrong answers."""
    part: str | None
    cannot_run: str = ""
    """What to say, if it uses a name that Python does not have. No hand is then to blame."""

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def message(self) -> str:
        about = f" for {self.part}" if self.part else ""
        if self.cannot_run:
            return self.cannot_run
        if not (example := self.counterexample):
            return f"Passed: right on all {self.cases:,} test hands{about}."
        message = (
            f"Wrong on {self.failures:,} of {self.cases:,} test hands. For the "
            f"{example.count.mode} {example.hand} with starter {example.starter}, the right "
            f"answer{about} is {example.expected}, but your function {example.outcome}."
        )
        if mistake := self.mistake:
            message += f" All its wrong answers are as if it {mistake.wording}. {mistake.rule}"
        return message

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        if not (example := self.counterexample):
            return self.message
        printed = [self._about_the_prints, example.printed] if example.printed else []
        return "\n".join(
            [self.message, *printed, *([] if self.cannot_run else [str(example.count)])]
        )

    def __repr__(self) -> str:
        return f"<ScorerReport: {self.cases - self.failures:,} of {self.cases:,} right>"

    def _repr_html_(self) -> str:
        if not (example := self.counterexample):
            return framed(verdict(True, self.message))
        text = tag("pre", example.printed, style="white-space:pre-wrap;overflow-wrap:anywhere")
        printed = [line(self._about_the_prints), text] if example.printed else []
        if self.cannot_run:
            error, *advice = self.cannot_run.splitlines()
            return framed(verdict(False, error, [map(line, advice), printed]))
        return framed([verdict(False, self.message, printed), counts.explanation(example.count)])

    @property
    def _about_the_prints(self) -> str:
        return f"For {'one' if self.cannot_run else 'that'} hand, your function printed:"


class _Printed(io.StringIO):
    """Keeps only the start of what is printed, since a loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED + 1 - self.tell()])
        return len(text)

    def taken(self) -> str:
        """Give what has been printed since this was last called."""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return f"{text[:_MOST_PRINTED]}…" if len(text) > _MOST_PRINTED else text.rstrip()


def check_scorer(function: Callable[..., Any], *, part: str | None = None) -> ScorerReport:
    """Call `function(hand, starter, crib)` on every rank pattern and suit situation.

    `hand` is a new list of four `Card`s. With `part`, such as "runs", the function should give
    only those points. What it prints is shown only for the hand that is reported as wrong. Any
    `@cache` beside it is emptied first.

    >>> check_scorer(lambda hand, starter, crib: 0, part="nobs").mistake
    <Mistake.MISSED_NOBS: 'missed-nobs'>
    """
    if not callable(function):
        raise CribbageError(
            f"check_scorer needs a function, not {function!r}. "
            "Give its name without brackets, like check_scorer(my_score)."
        )
    part, cases = read_part(part), all_cases()
    _faults.forget_caches(function)
    wrong, example, cannot_run = _wrong_answers(function, cases, part)
    if not wrong:
        return ScorerReport(len(cases), 0, None, None, part)
    mistake = _best_fit(wrong, cases, part)
    return ScorerReport(len(cases), len(wrong), example, mistake, part, cannot_run)


def _wrong_answers(
    function: Callable[..., Any], cases: Sequence[Case], part: str | None
) -> tuple[dict[Case, float | str], Counterexample | None, str]:
    """Give the function's wrong answers, the simplest hand among them, and why it cannot run.

    An answer is a number, or words for what the function did.
    """
    wrong: dict[Case, float | str] = {}
    example, lowest = None, (inf, True)
    cannot_run = ""
    with (
        progress_bar("checking", len(cases), "hands") as one_more,
        redirect_stdout(_Printed()) as output,
    ):
        for case in cases:
            try:
                answer = _read(function(list(case.hand), case.starter, case.crib))
            except (Exception, SystemExit) as error:
                answer = f"raised {type(error).__name__}: {str(error)[:200]}{_faults.where(error)}"
                if not cannot_run and _faults.is_a_missing_name(error):
                    cannot_run = _faults.what_to_run(error)
            printed, expected = output.taken(), part_points(*case, part)
            if answer != expected:
                wrong[case] = answer
                if (rank := (score(case.hand, case.starter, crib=case.crib), case.crib)) < lowest:
                    outcome = answer if isinstance(answer, str) else f"returned {answer}"
                    example, lowest = Counterexample(*case, expected, outcome, printed), rank
            one_more()
    return wrong, example, cannot_run


def _read(answer: Any) -> float | str:
    if answer is None:
        return "returned None, as happens when a return line is missing"
    if isinstance(answer, bool) or not isinstance(answer, Real):
        return f"returned {repr(answer)[:80]}, which is not a number"
    return int(float(answer)) if answer in range(-1000, 1000) else f"returned {answer}"


def _best_fit(
    wrong: dict[Case, float | str], cases: Sequence[Case], part: str | None
) -> Mistake | None:
    """Of the mistakes that give every wrong answer, the one that best spares the right ones."""

    def total(mistake: Mistake, case: Case) -> int:
        found = recount(mistake, explain(case.hand, case.starter, crib=case.crib))
        return sum(c.points for c in found if part is None or c.kind is PARTS[part])

    def false_alarms(mistake: Mistake) -> int:
        right = [case for case in cases[:: len(cases) // _SAMPLE] if case not in wrong]
        return sum(total(mistake, case) != part_points(*case, part) for case in right)

    # A program repeats its mistakes, so one-off slips are not candidates.
    habits = [mistake for mistake in Mistake if mistake not in ONE_OFF]
    fits = [m for m in habits if all(total(m, case) == answer for case, answer in wrong.items())]
    # Ignoring the starter upsets every rule, so a narrower mistake wins a tie with it.
    return min(fits, key=lambda m: (false_alarms(m), m is Mistake.IGNORED_STARTER), default=None)
