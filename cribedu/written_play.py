"""A whole play as players write it, such as `7 8 (15-2) 9 (24-3) 5 (29-1) 4 3 Q K (27-1)`.

A count ends only when no card fits. So the first card that would pass 31 starts the next count.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cribedu.cards import RANK_NAMES, Card, Rank
from cribedu.errors import CribbageError
from cribedu.notation import MAX_TEXT, parse_ranks_or_cards
from cribedu.notation.words import plural, quoted
from cribedu.pegging import LIMIT, POINTS_FOR_GO, Play, Plays, count_of, lay

_WHOLE_PLAYS = (8, 12, 16)
"""Cards, for two, three and four players."""
_FOR = r"\s*(?:[-‐‑–—−/,:]|for)\s*"
_CALL = re.compile(rf"\s*(\d\d?)(?:(?:{_FOR}|\s+)(\d\d?))?\s*(?:pts?|points?)?\s*", re.IGNORECASE)
# With no brackets, 4-2 is two cards. No card is above 10, so 15-2 is a call.
_REMARK = re.compile(
    rf"[(\[]([^()\[\]]*)[)\]]|\b((?:1[1-9]|[23]\d){_FOR}\d\d?|go|last(?: card)?)\b", re.IGNORECASE
)
_GO = re.compile(r"\s*(go|last( card)?)\s*", re.IGNORECASE)
_EXAMPLE = "Write the count and the points after a card, like 7 8 (15-2)."


class _Written(NamedTuple):
    """A card, and what its writer put after it."""

    card: Card | Rank
    makes: int | None = None
    points: int | None = None
    go: bool = False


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
    return "a go is written" if counts[-1][-1].go or _claims_the_go(counts[-1]) else ""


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
        if written and (noted := _with_remark(written, words)):
            written[-1] = noted
        elif written and not re.search(r"\d", words) and not _is_cards(words):
            notes.append(f"{quoted(words)} was passed over.")
        else:  # Cards may be in brackets too, as in a list.
            written += map(_Written, _bracketed_cards(words))
    written += map(_Written, parse_ranks_or_cards(text[place:]))
    _refuse_impossible([each.card for each in written])
    return written, notes


def _with_remark(written: Sequence[_Written], words: str) -> _Written | None:
    if _GO.fullmatch(words):
        return written[-1]._replace(go=True)
    if not (call := _CALL.fullmatch(words)):
        return None
    if call[2]:
        return written[-1]._replace(makes=int(call[1]), points=int(call[2]))
    # One number is the count if it could be, and otherwise the points.
    number, count = int(call[1]), _total(_in_counts(written)[-1])
    is_count = number == count or number > 14
    return written[-1]._replace(makes=number) if is_count else written[-1]._replace(points=number)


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
    return count[-1].points == _pegged(count, last=False)[-1].points + POINTS_FOR_GO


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
        if has_points and (each.points or 0) != play.points and not _go_in_words(each, play):
            theirs = "none is written" if each.points is None else f"{each.points} is written"
            yield f"{where} pegs {plural(play.points, 'point')} ({play.reason}), but {theirs}."


def _go_in_words(written: _Written, play: Play) -> bool:
    return written.go and (written.points or 0) + POINTS_FOR_GO == play.points


def _cards_held_back(counts: Sequence[Sequence[_Written]]) -> Iterator[str]:
    for number, ended in enumerate(counts, 1):
        total = _total(ended)
        later = (each.card for count in counts[number:] for each in count)
        if card := next((card for card in later if total + card.value <= LIMIT), None):
            yield f"The {card} would have fitted on {total}, so that count should have gone on."
