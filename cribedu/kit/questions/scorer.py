"""Try a student's scoring function, and explain how it fails.

`check_scorer` and its report come first. Then come the hands that it tries, the trial itself, and
the faults that are not in the function, such as a stale cache or a missing import.
"""

import io
import linecache
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import inf
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from cribedu.cards import DECK, Card, Cards
from cribedu.display import counts
from cribedu.display.html import framed, line, tag, verdict
from cribedu.display.progress_bar import progress_bar
from cribedu.explanation import Explanation, explain
from cribedu.kit.questions.mistakes import ONE_OFF, Mistake, recount
from cribedu.notation import JACK, RANKS, SUITS, CribbageError
from cribedu.odds.conditions import read_part
from cribedu.odds.counting import all_patterns
from cribedu.odds.hands import part_points
from cribedu.odds.quick_score import score
from cribedu.scoring import PARTS


@dataclass(frozen=True, slots=True, repr=False)
class Counterexample:
    """A hand that the scorer gets wrong, with what the scorer did in `outcome`."""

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
    """The result of `check_scorer`. The report is true if the scorer got every hand right."""

    cases: int
    failures: int
    counterexample: Counterexample | None
    mistake: Mistake | None
    """A known mistake that gives every one of the wrong answers."""
    part: str | None
    cannot_run: str = ""
    """What to say if the scorer uses a name that Python lacks. No hand is then to blame."""

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def message(self) -> str:
        for_part = f" for {self.part}" if self.part else ""
        if self.cannot_run:
            return self.cannot_run
        if not (example := self.counterexample):
            return f"Passed: right on all {self.cases:,} test hands{for_part}."
        message = (
            f"Wrong on {self.failures:,} of {self.cases:,} test hands. For the "
            f"{example.count.mode} {example.hand} with starter {example.starter}, the right "
            f"answer{for_part} is {example.expected}, but your function {example.outcome}."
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
        count = [] if self.cannot_run else [str(example.count)]
        return "\n".join([self.message, *printed, *count])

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


def check_scorer(function: Callable[..., Any], *, part: str | None = None) -> ScorerReport:
    """Call `function(hand, starter, crib)` on every rank pattern and suit situation.

    `hand` is a new list of four `Card`s. With `part`, such as "runs", the function should give
    only those points. What the function prints is shown only for the hand that is reported as
    wrong. Any `@cache` beside the function is emptied first.

    >>> check_scorer(lambda hand, starter, crib: 0, part="nobs").mistake
    <Mistake.MISSED_NOBS: 'missed-nobs'>
    """
    if not callable(function):
        raise CribbageError(
            f"check_scorer needs a function, not {function!r}. "
            "Give its name without brackets, like check_scorer(my_score)."
        )
    part, cases = read_part(part), all_cases()
    _forget_caches(function)
    wrong, example, cannot_run = _wrong_answers(function, cases, part)
    if not wrong:
        return ScorerReport(len(cases), 0, None, None, part)
    mistake = _best_fit(wrong, cases, part)
    return ScorerReport(len(cases), len(wrong), example, mistake, part, cannot_run)


# The hands that a scorer is tried on.

_CARD = {(card.rank, card.suit): card for card in DECK}
# The starter is last: no jack, one held, two held, one turned up, and one held and one turned up.
_JACK_LAYOUTS = [
    (2, 4, 6, 8, 13),
    (JACK, 2, 6, 8, 12),
    (JACK, JACK, 2, 6, 8),
    (2, 4, 6, 8, JACK),
    (JACK, 2, 6, 8, JACK),
    (5, 5, 5, JACK, 5),  # And the 29.
]


class TrialHand(NamedTuple):
    """The arguments of one call to a scorer."""

    hand: Cards
    starter: Card
    crib: bool


@cache
def all_cases() -> tuple[TrialHand, ...]:
    """List the hands that every scorer is tried on, always in the same order."""
    rng = Random(0)
    return tuple(dict.fromkeys((*_suit_cases(rng), *_flush_cases(rng), *_rank_cases(rng))))


def _rank_cases(rng: Random) -> Iterator[TrialHand]:
    """Deal every five ranks with each of them as the starter. Every second case is a crib."""
    for ranks in all_patterns().values():
        copies = {rank: ranks.count(rank) for rank in ranks}
        suits = [suit for number in copies.values() for suit in rng.sample(SUITS, number)]
        for turn, rank in enumerate(copies, rng.getrandbits(1)):
            yield _case(rng, ranks, suits, ranks.index(rank), crib=bool(turn % 2))


def _suit_cases(rng: Random) -> Iterator[TrialHand]:
    """Deal all 1,024 choices of five suits for each placing of jacks, as a hand and as a crib."""
    for ranks, suits in product(_JACK_LAYOUTS, product(SUITS, repeat=5)):
        if len(set(zip(ranks, suits, strict=True))) == 5:
            yield from (_case(rng, ranks, suits, 4, crib) for crib in (False, True))


def _flush_cases(rng: Random) -> Iterator[TrialHand]:
    """Deal every four ranks as a flush, with a starter of that suit and with one of another."""
    for ranks, crib in product(combinations(RANKS, 4), (False, True)):
        suit, other = rng.sample(SUITS, 2)
        fifth = rng.choice([rank for rank in RANKS if rank not in ranks])
        yield _case(rng, (*ranks, fifth), suit * 5, 4, crib)
        yield _case(rng, (*ranks, rng.choice(RANKS)), suit * 4 + other, 4, crib)


def _case(
    rng: Random, ranks: Sequence[int], suits: Iterable[str], cut: int, crib: bool
) -> TrialHand:
    """Make the card at place `cut` the starter, and shuffle the other four."""
    cards = [_CARD[pair] for pair in zip(ranks, suits, strict=True)]
    starter = cards.pop(cut)
    rng.shuffle(cards)
    return TrialHand(Cards(cards), starter, crib)


# Trying a scorer, and naming its mistake.

_SAMPLE = 1500
"""About how many hands are used to choose between mistakes that fit equally."""
_MOST_PRINTED = 2000
"""How many characters are kept of what a scorer prints for one hand."""


class _Printed(io.StringIO):
    """An output stream that keeps only its start, since a loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED + 1 - self.tell()])
        return len(text)

    def taken(self) -> str:
        """Return what has been printed since the last call, and empty the stream."""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return f"{text[:_MOST_PRINTED]}…" if len(text) > _MOST_PRINTED else text.rstrip()


def _wrong_answers(
    function: Callable[..., Any], cases: Sequence[TrialHand], part: str | None
) -> tuple[dict[TrialHand, float | str], Counterexample | None, str]:
    """Return the function's wrong answers, the simplest hand missed, and why it cannot run.

    An answer is a number, or words for what the function did.
    """
    wrong: dict[TrialHand, float | str] = {}
    example, example_difficulty = None, (inf, True)
    cannot_run = ""
    with (
        progress_bar("checking", len(cases), "hands") as one_more,
        redirect_stdout(_Printed()) as output,
    ):
        for case in cases:
            try:
                answer = _read_result(function(list(case.hand), case.starter, case.crib))
            except (Exception, SystemExit) as error:
                answer = f"raised {type(error).__name__}: {str(error)[:200]}{_line_at_fault(error)}"
                if not cannot_run and _is_a_missing_name(error):
                    cannot_run = _what_to_run(error)
            printed, expected = output.taken(), part_points(*case, part)
            if answer != expected:
                wrong[case] = answer
                difficulty = (score(case.hand, case.starter, crib=case.crib), case.crib)
                if difficulty < example_difficulty:
                    outcome = answer if isinstance(answer, str) else f"returned {answer}"
                    example = Counterexample(*case, expected, outcome, printed)
                    example_difficulty = difficulty
            one_more()
    return wrong, example, cannot_run


def _read_result(answer: Any) -> float | str:
    """Take what a scorer returned as a number of points, or else describe it in words."""
    if answer is None:
        return "returned None, as happens when a return line is missing"
    if isinstance(answer, bool) or not isinstance(answer, Real):
        return f"returned {repr(answer)[:80]}, which is not a number"
    return int(float(answer)) if answer in range(-1000, 1000) else f"returned {answer}"


def _best_fit(
    wrong: dict[TrialHand, float | str], cases: Sequence[TrialHand], part: str | None
) -> Mistake | None:
    """Find the mistake that gives every wrong answer, and spoils the fewest right answers."""

    def total(mistake: Mistake, case: TrialHand) -> int:
        counted = recount(mistake, explain(case.hand, case.starter, crib=case.crib))
        return sum(c.points for c in counted if part is None or c.kind is PARTS[part])

    def false_alarms(mistake: Mistake) -> int:
        right = [case for case in cases[:: len(cases) // _SAMPLE] if case not in wrong]
        return sum(total(mistake, case) != part_points(*case, part) for case in right)

    # A program repeats its mistakes, so one-off slips are not candidates.
    habits = [mistake for mistake in Mistake if mistake not in ONE_OFF]
    fits = [m for m in habits if all(total(m, case) == answer for case, answer in wrong.items())]
    # Ignoring the starter upsets every rule, so a narrower mistake wins a tie with it.
    return min(fits, key=lambda m: (false_alarms(m), m is Mistake.IGNORED_STARTER), default=None)


# Faults that lie in the notebook round a scorer, and not in any hand.

USUAL_MODULES = {
    **dict.fromkeys(("combinations", "permutations", "product"), "itertools"),
    **dict.fromkeys(("comb", "perm", "prod", "sqrt", "factorial"), "math"),
    **{"Counter": "collections", "cache": "functools", "Fraction": "fractions"},
}
"""The modules that learners most often forget to import from."""


def _forget_caches(function: Callable[..., Any]) -> None:
    """Empty the caches beside a scorer, which may hold answers from code that has since changed."""
    beside = getattr(getattr(function, "__wrapped__", function), "__globals__", {})
    candidates: list[Any] = [function, *beside.values()]
    for candidate in candidates:
        is_the_students = getattr(candidate, "__module__", "") == beside.get("__name__")
        if (candidate is function or is_the_students) and hasattr(type(candidate), "cache_clear"):
            candidate.cache_clear()


def _line_at_fault(error: BaseException) -> str:
    """Name the last line of the student's own code that an error passed through, if any."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("cribedu")
    ]
    if not frames:
        return ""
    students_globals = frames[0][0].f_globals
    frame, number = next(step for step in reversed(frames) if step[0].f_globals is students_globals)
    text = linecache.getline(frame.f_code.co_filename, number).strip()
    return f" at line {number}" + (f" ({text})" if text else "")


def _is_a_missing_name(error: BaseException) -> bool:
    return isinstance(error, NameError | ImportError) and not isinstance(error, UnboundLocalError)


def _what_to_run(error: BaseException) -> str:
    """Tell a student how to supply the name or the import that their function lacks."""
    name = getattr(error, "name", None) or "that name"
    if isinstance(error, ImportError):
        advice = "Mend that import"
    elif name == "cb" or name in USUAL_MODULES:
        line = (
            "import cribedu as cb" if name == "cb" else f"from {USUAL_MODULES[name]} import {name}"
        )
        advice = f"Run this first: {line}"
    else:
        advice = f"Check the spelling of {name}, or first run the code that makes it"
    described = f"{type(error).__name__}: {str(error)[:200]}"
    return f"Your function could not run. It met {described}{_line_at_fault(error)}.\n{advice}"
