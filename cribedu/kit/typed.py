"""Hands, plays and positions as players type them, each with a note of what was assumed.

The library's own functions assume nothing. Commands and the widgets' boxes read more.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise, product
from typing import NamedTuple
from urllib.parse import urlencode

from cribedu.cards import (
    MAX_TEXT,
    Card,
    Cards,
    Rank,
    at_starter_mark,
    codes,
    parse_cards,
    parse_ranks_or_cards,
)
from cribedu.deal import GAME, Rules
from cribedu.display.words import plural, quoted
from cribedu.game.view import View, in_the_play, pegged_so_far, refuse_impossible
from cribedu.kit.numbers import read_whole
from cribedu.notation import JACK, RANK_NAMES, SUITS, CribbageError
from cribedu.pegging import LIMIT, POINTS_FOR_GO, Play, PlayKind, Plays, count_of, lay
from cribedu.scoring import flush, nobs

# Cards as players type them in a command or a widget's box, with a note of what was assumed.
#
# The library's own functions assume nothing.

_MOST_TRIED_TOGETHER = 6
_RANK = re.compile("10|[2-9AJQKT]", re.IGNORECASE)
_RUN_TOGETHER = re.compile(rf"\b(?:{_RANK.pattern}){{3,}}(?![\w♠-♧])", re.IGNORECASE)


class Typed(NamedTuple):
    cards: Cards
    starter: Card | None
    notes: tuple[str, ...]


def typed_show(text: str, starter: str | None = None) -> Typed:
    """Some cards and perhaps a starter, which is the last of five if none is marked."""
    before, after = at_starter_mark(_spaced(text))
    if after is not None and starter is not None:
        raise CribbageError("The starter is given twice: marked among the cards, and apart.")
    apart = after if starter is None else [starter]
    held, cut = parse_ranks_or_cards(before), parse_ranks_or_cards(apart or ())
    if apart is not None and len(cut) != 1:
        raise CribbageError(f"The starter is one card, like 5H, but {len(cut)} were given.")
    if apart is None and len(held) != 5:
        return typed_cards(text)
    cards = _suited((*held, *cut), (), _suit_points)
    notes = _chosen((*held, *cut), cards)
    if notes and not _suit_points(cards):
        notes = (f"{notes[0]} They give no flush or nobs.",)
    if apart is None:
        notes += (f"Taking the last card, {cards[-1]}, as the starter.",)
    return Typed(cards[:-1], cards[-1], notes)


def typed_cards(text: str, taken: Collection[Card | Rank | None] = ()) -> Typed:
    """Cards with no starter. A suit that is chosen is never that of a card in `taken`."""
    given = parse_ranks_or_cards(_spaced(text))
    cards = _suited(given, taken, lambda _: 0)
    return Typed(cards, None, _chosen(given, cards))


def named_cards(text: str) -> list[Card]:
    """Those that have their suits."""
    return [card for card in parse_ranks_or_cards(_spaced(text)) if isinstance(card, Card)]


def _spaced(text: str) -> str:
    """Players run ranks together, as in 555J. Two digits alone, such as 23, stay an error."""
    return _RUN_TOGETHER.sub(lambda run: " ".join(_RANK.findall(run[0])), text)


def _suit_points(cards: Sequence[Card]) -> int:
    *hand, starter = cards
    return sum(found.points for found in (*flush(hand, starter, False), *nobs(hand, starter)))


def _suited(
    given: Sequence[Card | Rank],
    taken: Collection[Card | Rank | None],
    cost: Callable[[Sequence[Card]], int],
) -> Cards:
    """The suits that cost least, and of those, the most evenly spread."""
    first, rest = given[:_MOST_TRIED_TOGETHER], given[_MOST_TRIED_TOGETHER:]
    parse_cards(card for card in given if isinstance(card, Card))  # Refuses a repeat.
    options = [_options(card, given, taken) for card in first]
    ways = (way for way in product(*options) if len(set(way)) == len(way))
    best = min(ways, key=lambda way: (cost(way), _crowding(way)))
    return Cards((*best, *(_suited(rest, [*taken, *best], cost) if rest else ())))


def _options(
    card: Card | Rank, given: Sequence[Card | Rank], taken: Collection[Card | Rank | None]
) -> list[Card]:
    if isinstance(card, Card):
        return [card]
    free = [c for c in (Card(card.rank, s) for s in SUITS) if c not in given and c not in taken]
    if len(free) < given.count(card):
        raise CribbageError(f"That needs a fifth {RANK_NAMES[card.rank]}, but a deck has four.")
    return free


def _crowding(cards: Sequence[Card]) -> int:
    return sum(a.suit == b.suit for a, b in product(cards, repeat=2))


def _chosen(given: Sequence[Card | Rank], cards: Cards) -> tuple[str, ...]:
    chosen = Cards(card for was, card in zip(given, cards, strict=True) if was != card)
    return (f"Suits were left out, so these were chosen: {chosen}.",) if chosen else ()


# A whole play as players write it, such as `7 8 (15-2) 9 (24-3) 5 (29-1) 4 3 Q K (27-1)`.
#
# A count ends only when no card fits. So the first card that would pass 31 starts the next count.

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


# A position as a player types it, a box at a time, with a note of what was assumed.

BOXES = {
    "cards": "Your cards",
    "mine": "Your score",
    "theirs": "Their score",
    "starter": "Starter",
    "thrown": "You threw",
    "laid": "You laid",
    "faced": "They laid",
}
"""Each box's name, which links have too, and its label."""
_MOST_IN_A_SCORE_BOX = 10**9 - 1
_SCORES = ("mine", "theirs")
_CARDS = ("cards", "starter", "thrown", "laid", "faced")


class Position(NamedTuple):
    view: View
    notes: tuple[str, ...]


def read_position(
    typed: Mapping[str, str], *, dealer: bool, target: int, uncalled: bool = False
) -> Position:
    """`uncalled` says that points were missed in the play, so a score may be less than it made."""
    scores = Rules.read(target).read_scores([_score(typed, box) for box in _SCORES], "The scores")
    cards, notes = _cards(typed)
    held, starter = cards.pop("cards"), cards["starter"]
    if len(held) == 6 and not any(cards.values()):
        return Position(View.dealt(held, dealer=dealer, scores=scores, target=target), notes)
    if len(held) > 4 or not any(cards.values()):
        raise CribbageError(
            f"You have given {plural(len(held), 'card')}. For a throw, give six and no others. "
            "In the play, give those that you still hold, and the starter."
        )
    if len(starter) != 1:
        raise CribbageError(f"In the play there is one starter, but {len(starter)} were given.")
    laid, none = (cards["laid"], cards["faced"]), Cards()
    view = View(held, dealer, scores, cards["thrown"], starter[0], none, laid, none, target)
    refuse_impossible(view := in_the_play(view))
    if contradiction := _score_below_its_pegging(view):
        if not uncalled:
            raise CribbageError(f"{contradiction} Give the scores as they are now.")
        notes += (f"{contradiction} The rest of those points were not called.",)
    if view.pile and view.pile[-1] in view.laid[0] and len(view.laid[1]) < 4:
        notes += ("It is your turn again, so your opponent has said go.",)
    if not view.pile and any(view.laid):
        notes += ("It is your turn, so the last count is over and you lead the next.",)
    if not view.thrown:
        notes += ("With no throw given, the crib is taken as four random cards.",)
    return Position(view, notes)


def position_link(view: View) -> str:
    """What follows the # in a link to the analyser."""
    starter = (view.starter,) if view.starter else ()
    cards = zip(_CARDS, (view.cards, starter, view.thrown, *view.laid), strict=True)
    parts = {name: codes(each) for name, each in cards if each}
    parts |= dict(zip(_SCORES, map(str, view.scores), strict=True)) | {"seat": view.seat}
    if view.target != GAME:
        parts["target"] = str(view.target)
    if _score_below_its_pegging(view):
        parts["uncalled"] = "yes"
    return urlencode(parts)


def _score_below_its_pegging(view: View) -> str:
    """Name a score that is less than its player has made in this deal alone, if there is one."""
    owners = ("Your score", "you have"), ("Their score", "your opponent has")
    for (box, who), score, pegged in zip(owners, view.scores, pegged_so_far(view), strict=True):
        if score < pegged:
            has_heels = view.starter and view.starter.rank == JACK
            sources = "the starter and these cards" if has_heels else "these cards"
            return f"{box} is {score}, but {who} already made {pegged} from {sources}."
    return ""


def _score(typed: Mapping[str, str], box: str) -> int:
    text = typed.get(box, "").strip()
    rule = "is a whole number such as 0 or 115"
    if not text:
        raise CribbageError(f"{BOXES[box]} {rule}, but it is empty.")
    return read_whole(text, BOXES[box], most=_MOST_IN_A_SCORE_BOX, rule=rule)


def _cards(typed: Mapping[str, str]) -> tuple[dict[str, Cards], tuple[str, ...]]:
    """A suit that is chosen in one box is never that of a card in another."""
    named = [card for box in _CARDS for card in _named(typed, box)]
    cards: dict[str, Cards] = {}
    for box in _CARDS:
        cards[box] = typed_cards(typed.get(box, ""), [*named, *sum(cards.values(), Cards())]).cards
    chosen = Cards(card for each in cards.values() for card in each if card not in named)
    note = f"Suits were left out, so these were chosen: {chosen}. A flush or nobs depends on them."
    return cards, (note,) if chosen else ()


def _named(typed: Mapping[str, str], box: str) -> list[Card]:
    try:
        return named_cards(typed.get(box, ""))
    except CribbageError as error:
        raise CribbageError(f"{BOXES[box]}: {error}") from error
