"""What is said once a learner's count or call, or their check of the computer, has been pegged."""

from markupsafe import Markup

from cribedu.coach.checking import Check
from cribedu.coach.coached_game import CoachedGame, PeggedCount
from cribedu.deal import LedgerEntry, Phase
from cribedu.display.html import joined, line, verdict
from cribedu.display.words import plural
from cribedu.questions.feedback import draw_clues
from cribedu.questions.shortfall import shortfall
from cribedu.scoring import Combination, Kind


def on_a_count(game: CoachedGame, entry: LedgerEntry, said: str) -> Markup:
    pegged = game.counts[-1]
    total = pegged.attempt.count.total
    if entry.points == total:
        return verdict(True, f"Right: you peg {total}. {said}")
    fate = _fate(game, pegged.missed)
    return verdict(
        False,
        f"Your {entry.phase} scores {total}. You counted {entry.points}. {fate}",
        _diagnosis(pegged, entry.points),
    )


def on_a_short_call(game: CoachedGame) -> Markup:
    attempt, called, missed = game.calls[-1]
    words = f"You called {called}. {_fate(game, missed)}"
    return verdict(
        False, words, draw_clues(attempt.feedback.clues if attempt.feedback is not None else ())
    )


def on_a_check(game: CoachedGame, check: Check, said: str) -> Markup:
    truth = f"{check.count.mode} scores {check.count.total}"
    if not check.error:
        return verdict(True, f"The computer was right: its {truth}. {said}")
    mistake = check.said.mistake
    how = line(f"It {mistake.wording}. {mistake.rule}") if mistake else ""
    if not check.caught:
        return verdict(False, f"The computer's {truth}, but it pegs {check.pegged}.", how)
    taken = f" You call muggins, and peg {-check.error}." if _was_muggins(game) else ""
    return verdict(True, f"Caught! Its {truth}, and it pegs {check.pegged}.{taken}", how)


def _was_muggins(game: CoachedGame) -> bool:
    return game.deal.entries[-1].phase is Phase.MUGGINS


def _fate(game: CoachedGame, missed: int) -> str:
    if not missed:
        return "That is enough to win."
    if _was_muggins(game):
        return f"The computer calls muggins, and pegs the {missed} that you missed."
    return f"You lose the {plural(missed, 'point')} that you missed."


def _diagnosis(count: PeggedCount, points: int) -> Markup:
    attempt = count.attempt
    if count.overlooked:
        return joined(map(_overlooked, count.overlooked))
    if clues := attempt.question.mark(points).clues:
        return draw_clues(clues)
    return line(shortfall(attempt.count.combinations, attempt.count.total - points))


def _overlooked(found: Combination) -> Markup:
    name = "nobs" if found.kind is Kind.NOBS else f"a {found.kind}"
    return line(f"You missed {name}: {found.cards}, for {found.points}.")
