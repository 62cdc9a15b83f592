"""Try a student's scoring function, and explain how it fails."""

import os
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from numbers import Real
from typing import Any

from cribedu.cards import Card, Cards
from cribedu.cards import Shown as Shown
from cribedu.display import counts
from cribedu.display.html import framed, line, verdict
from cribedu.errors import CribbageError
from cribedu.explanation import Explanation, explain
from cribedu.odds.conditions import read_part
from cribedu.odds.search import part_points
from cribedu.progress_bar import progress_bar
from cribedu.questions.miscounts import ONE_OFF, recount
from cribedu.questions.mistakes import Mistake
from cribedu.questions.scorer import _faults
from cribedu.questions.scorer._cases import Case, all_cases
from cribedu.questions.scorer._faults import HOMES as HOMES
from cribedu.scoring import PARTS, score

_SAMPLE = 1500


@dataclass(frozen=True, slots=True, repr=False)
class Counterexample:
    """A hand that the scorer gets wrong."""

    hand: Cards
    starter: Card
    crib: bool
    expected: int
    outcome: str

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
        example = None if self.cannot_run else self.counterexample
        return f"{self.message}\n{example.count}" if example else self.message

    def __repr__(self) -> str:
        return f"<ScorerReport: {self.cases - self.failures:,} of {self.cases:,} right>"

    def _repr_html_(self) -> str:
        if self.cannot_run:
            error, *advice = self.cannot_run.splitlines()
            return framed(verdict(False, error, map(line, advice)))
        shown = counts.explanation(self.counterexample.count) if self.counterexample else ""
        return framed([verdict(self.passed, self.message), shown])


def check_scorer(function: Callable[..., Any], *, part: str | None = None) -> ScorerReport:
    """Call `function(hand, starter, crib)` on every rank pattern and suit situation.

    `hand` is a new list of four `Card`s. With `part`, such as "runs", the function should give
    only those points. Whatever it prints is discarded, and any `@cache` beside it is emptied first.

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
    wrong, cannot_run = _wrong_answers(function, cases, part)
    if not wrong:
        return ScorerReport(len(cases), 0, None, None, part)
    simplest = min(wrong, key=lambda c: (score(c.hand, c.starter, crib=c.crib), c.crib))
    answer = wrong[simplest]
    outcome = answer if isinstance(answer, str) else f"returned {answer}"
    example = Counterexample(*simplest, part_points(*simplest, part), outcome)
    mistake = _best_fit(wrong, cases, part)
    return ScorerReport(len(cases), len(wrong), example, mistake, part, cannot_run)


def _wrong_answers(
    function: Callable[..., Any], cases: Sequence[Case], part: str | None
) -> tuple[dict[Case, float | str], str]:
    """Each with the function's number, or words for what it did. And why it cannot run, if so."""
    wrong: dict[Case, float | str] = {}
    cannot_run = ""
    with (
        progress_bar("checking", len(cases), "hands") as one_more,
        open(os.devnull, "w", errors="ignore") as nowhere,
        redirect_stdout(nowhere),
    ):
        for case in cases:
            try:
                answer = _read(function(list(case.hand), case.starter, case.crib))
            except (Exception, SystemExit) as error:
                answer = f"raised {type(error).__name__}: {str(error)[:200]}{_faults.where(error)}"
                if not cannot_run and _faults.is_a_missing_name(error):
                    cannot_run = _faults.what_to_run(error)
            if answer != part_points(*case, part):
                wrong[case] = answer
            one_more()
    return wrong, cannot_run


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
