"""Try a student's scoring function, and explain how it fails."""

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
from cribedu.kit.questions.miscounts import ONE_OFF, recount
from cribedu.kit.questions.mistakes import Mistake
from cribedu.notation import JACK, RANKS, SUITS, CribbageError
from cribedu.odds.conditions import read_part
from cribedu.odds.counting import all_patterns
from cribedu.odds.patterns import part_points
from cribedu.odds.quick_score import score
from cribedu.scoring import PARTS

# The hands that a student's scorer is tried on.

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


class Case(NamedTuple):
    hand: Cards
    starter: Card
    crib: bool


@cache
def all_cases() -> tuple[Case, ...]:
    rng = Random(0)
    return tuple(dict.fromkeys((*_suit_cases(rng), *_flush_cases(rng), *_rank_cases(rng))))


def _rank_cases(rng: Random) -> Iterator[Case]:
    """Every pattern, with each of its ranks as starter. The modes take turns, so it gets both."""
    for ranks in all_patterns().values():
        copies = {rank: ranks.count(rank) for rank in ranks}
        suits = [suit for number in copies.values() for suit in rng.sample(SUITS, number)]
        for turn, rank in enumerate(copies, rng.getrandbits(1)):
            yield _case(rng, ranks, suits, ranks.index(rank), crib=bool(turn % 2))


def _suit_cases(rng: Random) -> Iterator[Case]:
    """All 1,024 ways to give five cards suits, for each placing of jacks, in both modes."""
    for ranks, suits in product(_JACK_LAYOUTS, product(SUITS, repeat=5)):
        if len(set(zip(ranks, suits, strict=True))) == 5:
            yield from (_case(rng, ranks, suits, 4, crib) for crib in (False, True))


def _flush_cases(rng: Random) -> Iterator[Case]:
    """Every four ranks as a flush, with and without the starter, which may pair one of them."""
    for ranks, crib in product(combinations(RANKS, 4), (False, True)):
        suit, other = rng.sample(SUITS, 2)
        fifth = rng.choice([rank for rank in RANKS if rank not in ranks])
        yield _case(rng, (*ranks, fifth), suit * 5, 4, crib)
        yield _case(rng, (*ranks, rng.choice(RANKS)), suit * 4 + other, 4, crib)


def _case(rng: Random, ranks: Sequence[int], suits: Iterable[str], cut: int, crib: bool) -> Case:
    cards = [_CARD[pair] for pair in zip(ranks, suits, strict=True)]
    starter = cards.pop(cut)
    rng.shuffle(cards)
    return Case(Cards(cards), starter, crib)


# What goes wrong with a scorer because of the notebook round it, and not because of a hand.

HOMES = {
    **dict.fromkeys(("combinations", "permutations", "product"), "itertools"),
    **dict.fromkeys(("comb", "perm", "prod", "sqrt", "factorial"), "math"),
    **{"Counter": "collections", "cache": "functools", "Fraction": "fractions"},
}
"""The modules that learners most often forget to import from."""


def forget_caches(function: Callable[..., Any]) -> None:
    """A cache beside it may hold answers from a function that has since been changed."""
    beside = getattr(getattr(function, "__wrapped__", function), "__globals__", {})
    candidates: list[Any] = [function, *beside.values()]
    for each in candidates:
        ours = each is function or getattr(each, "__module__", "") == beside.get("__name__")
        if ours and hasattr(type(each), "cache_clear"):
            each.cache_clear()


def where(error: BaseException) -> str:
    """The last line of the student's own that it passed through."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("cribedu")
    ]
    if not frames:
        return ""
    own = [each for each in frames if each[0].f_globals is frames[0][0].f_globals]
    code, number = own[-1][0].f_code, own[-1][1]
    text = linecache.getline(code.co_filename, number).strip()
    return f" at line {number}" + (f" ({text})" if text else "")


def is_a_missing_name(error: BaseException) -> bool:
    return isinstance(error, NameError | ImportError) and not isinstance(error, UnboundLocalError)


def what_to_run(error: BaseException) -> str:
    name = getattr(error, "name", None) or "that name"
    if isinstance(error, ImportError):
        advice = "Mend that import"
    elif name == "cb" or name in HOMES:
        line = "import cribedu as cb" if name == "cb" else f"from {HOMES[name]} import {name}"
        advice = f"Run this first: {line}"
    else:
        advice = f"Check the spelling of {name}, or first run the code that makes it"
    said = f"{type(error).__name__}: {str(error)[:200]}"
    return f"Your function could not run. It met {said}{where(error)}.\n{advice}"


# Try a student's scoring function, and explain how it fails.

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
    forget_caches(function)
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
                answer = f"raised {type(error).__name__}: {str(error)[:200]}{where(error)}"
                if not cannot_run and is_a_missing_name(error):
                    cannot_run = what_to_run(error)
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
