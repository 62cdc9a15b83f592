"""A whole play as players write it, such as `7 8 (15-2) 9 (24-3) 5 (29-1) 4 3 Q K (27-1)`.

A count ends only when no card fits. So the first card that would pass 31 starts the next count.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from cribedu.cards import RANK_NAMES, Card, Rank
from cribedu.errors import CribbageError
from cribedu.notation import MAX_TEXT, parse_ranks_or_cards
from cribedu.notation.words import plural, quoted
from cribedu.pegging import LIMIT, POINTS_FOR_GO, Play, PlayKind, Plays, count_of, lay

_WHOLE_PLAYS = (8, 12, 16)
"""Cards, for two, three and four players."""
_FOR = r"\s*(?:[-‐‑–—−/,:]|for)\s*"
_CALL = re.compile(rf"\s*(\d\d?)(?:(?:{_FOR}|\s+)(\d\d?))?\s*(?:pts?|points?)?\s*", re.IGNORECASE)
_GO = r"(?:go|last(?: card)?)"
_PEGGED_GO = rf"(?:1|one) for (?:the )?{_GO}|{_GO}(?:\s*[-‐‑–—−:]\s*| for )(?:1|one)|last(?: card)?"
# With no brackets, 4-2 is two cards. No card is above 10, so 15 and 15-2 are calls.
_BARE_CALL = r"(?:1[1-9]|2\d|3[01])(?:\s*(?:[-‐‑–—−/:]|,(?=\d)|for)\s*\d\d?)?"
_REMARK = re.compile(rf"[(\[]([^()\[\]]*)[)\]]|\b({_PEGGED_GO}|go|{_BARE_CALL})\b", re.IGNORECASE)
_NUMBER_NEXT = re.compile(r"[\s,]+(\d\d?)\b(?!\s*[♠-♧])")
_EXAMPLE = "Write the count and the points after a card, like 7 8 (15-2)."


class _Go(Enum):
    """What a writer says of the go after a card."""

    UNSAID = auto()
    SAID = auto()
    """One player cannot lay a card. The other may still lay some."""
    PEGGED = auto()


class _Written(NamedTuple):
    """A card, and what its writer put after it."""

    card: Card | Rank
    makes: int | None = None
    points: int | None = None
    go: _Go = _Go.UNSAID


class WrittenPlay(NamedTuple):
    plays: Plays
    notes: tuple[str, ...]
    """What was assumed, such as where a new count started."""
    differences: tuple[str, ...]
    """Where the writer's figures are not ours, or the play could not have gone like that."""


def read_play(text: str, *, last: bool = False) -> WrittenPlay:
    """`last` says that the final card ended its count, where the text does not show it."""
    written, notes = _cards_and_calls(text)
    counts = _in_counts(written)
    if not last and (why := _why_it_is_over(counts)):
        notes.append(f"The last card was taken to end its count, since {why}.")
        last = True
    plays = Plays(
        play for count in counts for play in _pegged(count, last or count is not counts[-1])
    )
    differences = (*_differences(written, plays), *_cards_held_back(counts))
    return WrittenPlay(plays, (*_new_counts(counts), *notes), differences)


def _why_it_is_over(counts: Sequence[Sequence[_Written]]) -> str:
    cards = sum(map(len, counts))
    if _total(counts[-1]) == LIMIT:
        return ""
    if len(counts) > 1 and cards in _WHOLE_PLAYS:
        return f"{cards} cards are a whole play"
    has_go = any(each.go is not _Go.UNSAID for each in counts[-1])
    return "a go is written" if has_go or _claims_the_go(counts[-1]) else ""


def _total(count: Sequence[_Written]) -> int:
    return count_of([each.card for each in count])


def _pegged(count: Sequence[_Written], last: bool) -> list[Play]:
    laid = tuple(each.card for each in count)
    return [lay(laid[:n], last and n == len(laid)) for n in range(1, len(laid) + 1)]


def _cards_and_calls(text: str) -> tuple[list[_Written], list[str]]:
    if len(text) > MAX_TEXT:
        raise CribbageError(f"That is too long to be a play: over {MAX_TEXT:,} characters.")
    text = unicodedata.normalize("NFKC", text).replace("|", " ")
    written: list[_Written] = []
    notes: list[str] = []
    place = 0
    for remark in _REMARK.finditer(text):
        written += map(_Written, parse_ranks_or_cards(text[place : remark.start()]))
        words, place = remark[1] or remark[2] or "", remark.end()
        if written and remark[2]:
            _refuse_doubtful_numbers(written, words, text[place:])
        if written and (noted := _with_remark(written, words)):
            written[-1] = noted
        elif written and not re.search(r"\d", words) and not _is_cards(words):
            notes.append(f"{quoted(words)} was passed over.")
        else:  # Cards may be in brackets too, as in a list.
            written += map(_Written, _bracketed_cards(words))
    written += map(_Written, parse_ranks_or_cards(text[place:]))
    _refuse_impossible([each.card for each in written])
    return written, notes


def _refuse_doubtful_numbers(written: Sequence[_Written], words: str, after: str) -> None:
    """With no brackets, a number may be a card, a count or some points."""
    count = _in_counts(written)[-1]
    if words in ("11", "12", "13") and int(words) != _total(count):
        raise CribbageError(
            f"{quoted(words)} is not a rank (use A, 2 to 10, J, Q or K), and the count there is "
            f"{_total(count)}. {_EXAMPLE}"
        )
    if words.lower() == "go":
        points = {POINTS_FOR_GO}
    elif words.isdigit():
        may_end = _total(count) > LIMIT - 10
        points = {_pegged(count, last)[-1].points for last in (False, may_end)}
    else:
        return
    if (number := _NUMBER_NEXT.match(after)) and int(number[1]) in points:
        card = "A" if number[1] == "1" else number[1]
        raise CribbageError(
            f"In {quoted(words + number[0])}, is the {number[1]} a card, or the points? "
            f"For points, write '({words}-{number[1]})'. For a card, write '({words}) {card}'."
        )


def _with_remark(written: Sequence[_Written], words: str) -> _Written | None:
    """The last card with those words noted on it, or None if they are not a call."""
    card, words = written[-1], " ".join(words.lower().split())
    if re.fullmatch(rf"{_PEGGED_GO}|go 1", words):
        return card._replace(go=_Go.PEGGED)
    if words == "go":
        return card._replace(go=_Go.SAID) if card.go is _Go.UNSAID else card
    if not (call := _CALL.fullmatch(words)):
        return None
    number = int(call[1])
    if call[2]:
        return card._replace(makes=number, points=(card.points or 0) + int(call[2]))
    if number == POINTS_FOR_GO and card.go is not _Go.UNSAID:
        return card._replace(go=_Go.PEGGED)
    # One number is the count if it could be, and otherwise the points.
    if number > 14 or (number == _total(_in_counts(written)[-1]) and card.makes is None):
        return card._replace(makes=number)
    return card._replace(points=(card.points or 0) + number)


def _is_cards(words: str) -> bool:
    try:
        parse_ranks_or_cards(words)
    except CribbageError:
        return False
    return True


def _bracketed_cards(words: str) -> tuple[Card | Rank, ...]:
    try:
        return parse_ranks_or_cards(words)
    except CribbageError as error:
        raise CribbageError(f"{error} {_EXAMPLE}") from None


def _refuse_impossible(cards: Sequence[Card | Rank]) -> None:
    if not cards:
        raise CribbageError("No cards were laid. Give them in order, like '4 6 5'.")
    parse_ranks_or_cards(card for card in cards if isinstance(card, Card))  # Refuses a repeat.
    ranks = [card.rank for card in cards]
    if rank := next((rank for rank in ranks if ranks.count(rank) > 4), None):
        raise CribbageError(f"That has a fifth {RANK_NAMES[rank]}, but a deck has four.")
    if len(cards) > _WHOLE_PLAYS[-1]:
        raise CribbageError(f"That is {len(cards)} cards. Even four players lay only 16.")


def _in_counts(written: Sequence[_Written]) -> list[list[_Written]]:
    counts: list[list[_Written]] = []
    for each in written:
        so_far = _total(counts[-1]) if counts else LIMIT
        if so_far + each.card.value > LIMIT or (so_far > LIMIT - 10 and _claims_the_go(counts[-1])):
            counts.append([])
        counts[-1].append(each)
    return counts


def _claims_the_go(count: Sequence[_Written]) -> bool:
    with_the_go = _pegged(count, last=False)[-1].points + POINTS_FOR_GO
    return count[-1].go is _Go.PEGGED or count[-1].points == with_the_go


def _new_counts(counts: Sequence[Sequence[_Written]]) -> Iterator[str]:
    number = 1
    for ended, following in pairwise(counts):
        number += len(ended)
        total, card = _total(ended), following[0].card
        why = f"it does not fit on {total}" if total + card.value > LIMIT else "a go was pegged"
        yield f"A new count was taken to start at card {number}, the {card}, since {why}."


def _differences(written: Sequence[_Written], plays: Sequence[Play]) -> Iterator[str]:
    has_points = any(each.points is not None for each in written)
    for number, (each, play) in enumerate(zip(written, plays, strict=True), 1):
        where = f"Card {number}, the {play.card},"
        if each.makes not in (None, play.count):
            yield f"{where} makes {play.count}, and not {each.makes}."
        if has_points and not _points_agree(each, play):
            theirs = "none is written" if each.points is None else f"{each.points} is written"
            yield f"{where} pegs {plural(play.points, 'point')} ({play.reason}), but {theirs}."
        elif each.go is _Go.PEGGED and not _pegs_the_go(play):
            yield f"{where} makes {play.count}, and pegs no point for the go."


def _points_agree(written: _Written, play: Play) -> bool:
    if written.points is None and written.makes == play.points:  # In "A A (2)", the 2 is both.
        return True
    go_in_words = POINTS_FOR_GO if written.go is not _Go.UNSAID and _pegs_the_go(play) else 0
    return (written.points or 0) in (play.points, play.points - go_in_words)


def _pegs_the_go(play: Play) -> bool:
    return any(combination.kind is PlayKind.GO for combination in play.combinations)


def _cards_held_back(counts: Sequence[Sequence[_Written]]) -> Iterator[str]:
    for number, ended in enumerate(counts, 1):
        total = _total(ended)
        later = (each.card for count in counts[number:] for each in count)
        if card := next((card for card in later if total + card.value <= LIMIT), None):
            yield f"The {card} would have fitted on {total}, so that count should have gone on."
