"""Hands, plays and positions as players type them, each with notes on what was assumed.

The library's own functions assume nothing. Commands and the widgets' boxes read more loosely, in
the three parts of this file: some cards, a whole play, and a position for the analyser.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import chain, pairwise, product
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

# Some cards, whose suits may be left out.

_MOST_TRIED_TOGETHER = 6
_RANK = re.compile("10|[2-9AJQKT]", re.IGNORECASE)
_RUN_TOGETHER = re.compile(rf"\b(?:{_RANK.pattern}){{3,}}(?![\w♠-♧])", re.IGNORECASE)


class Typed(NamedTuple):
    """Cards that were typed, each with its suit, and notes on what was assumed."""

    cards: Cards
    starter: Card | None
    notes: tuple[str, ...]


def typed_show(text: str, starter: str | None = None) -> Typed:
    """Read some cards and perhaps a starter, which is the last of five if none is marked."""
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
    notes = _note_on_suits((*held, *cut), cards)
    if notes and not _suit_points(cards):
        notes = (f"{notes[0]} They give no flush or nobs.",)
    if apart is None:
        notes += (f"Taking the last card, {cards[-1]}, as the starter.",)
    return Typed(cards[:-1], cards[-1], notes)


def typed_cards(text: str, taken: Collection[Card | Rank | None] = ()) -> Typed:
    """Read cards with no starter. A suit that is chosen never makes a card that is in `taken`."""
    as_typed = parse_ranks_or_cards(_spaced(text))
    cards = _suited(as_typed, taken, lambda _: 0)
    return Typed(cards, None, _note_on_suits(as_typed, cards))


def _spaced(text: str) -> str:
    """Part ranks that are run together, as in 555J. Two digits alone, such as 23, stay an error."""
    return _RUN_TOGETHER.sub(lambda run: " ".join(_RANK.findall(run[0])), text)


def _suit_points(cards: Sequence[Card]) -> int:
    """Score the flush and nobs of a hand whose last card is the starter."""
    *hand, starter = cards
    return sum(
        combination.points for combination in (*flush(hand, starter, False), *nobs(hand, starter))
    )


def _suited(
    as_typed: Sequence[Card | Rank],
    taken: Collection[Card | Rank | None],
    cost: Callable[[Sequence[Card]], int],
) -> Cards:
    """Return each bare rank a suit: the suits that cost least, and then the most evenly spread."""
    first, rest = as_typed[:_MOST_TRIED_TOGETHER], as_typed[_MOST_TRIED_TOGETHER:]
    parse_cards(card for card in as_typed if isinstance(card, Card))  # Refuses a repeat.
    options = [_possible_cards(card, as_typed, taken) for card in first]
    ways = (way for way in product(*options) if len(set(way)) == len(way))
    best = min(ways, key=lambda way: (cost(way), _crowding(way)))
    later = _suited(rest, [*taken, *best], cost) if rest else ()
    return Cards((*best, *later))


def _possible_cards(
    card: Card | Rank, as_typed: Sequence[Card | Rank], taken: Collection[Card | Rank | None]
) -> list[Card]:
    """List the cards that a typed card or rank could stand for."""
    if isinstance(card, Card):
        return [card]
    free = [c for c in (Card(card.rank, s) for s in SUITS) if c not in as_typed and c not in taken]
    if len(free) < as_typed.count(card):
        raise CribbageError(f"That needs a fifth {RANK_NAMES[card.rank]}, but a deck has four.")
    return free


def _crowding(cards: Sequence[Card]) -> int:
    """Measure how far the cards share their suits. An even spread gives the lowest number."""
    return sum(a.suit == b.suit for a, b in product(cards, repeat=2))


def _note_on_suits(as_typed: Sequence[Card | Rank], cards: Cards) -> tuple[str, ...]:
    """Say which cards had their suits chosen, if any did."""
    chosen = Cards(card for was, card in zip(as_typed, cards, strict=True) if was != card)
    return (f"Suits were left out, so these were chosen: {chosen}.",) if chosen else ()


# A whole play, such as `7 8 (15-2) 9 (24-3) 5 (29-1) 4 3 Q K (27-1)`.

_WHOLE_PLAYS = (8, 12, 16)
"""How many cards are laid in a deal, by two, three and four players."""
_MOST_FOR_ONE_CARD = 14
"""The most that one card can peg: four of a kind that makes 31."""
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


class _WrittenCard(NamedTuple):
    """A card, and what its writer put after it."""

    card: Card | Rank
    makes: int | None = None
    points: int | None = None
    go: _Go = _Go.UNSAID


class WrittenPlay(NamedTuple):
    """A play as it was read, and how its writer's account differs from ours."""

    plays: Plays
    notes: tuple[str, ...]
    """What was assumed, such as where a new count started."""
    differences: tuple[str, ...]
    """Where the writer's figures are not ours, or the play could not have gone like that."""


def read_play(text: str, *, last: bool = False) -> WrittenPlay:
    """Read a play, with any calls that are written after its cards.

    A count ends only when no card fits, so the first card that would pass 31 starts the next count.
    `last` says that the final card ended its count, where the text does not show it.
    """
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


def _why_it_is_over(counts: Sequence[Sequence[_WrittenCard]]) -> str:
    """Return a reason to think that the final card pegged the go, or "" if there is none."""
    cards = sum(map(len, counts))
    if _total(counts[-1]) == LIMIT:
        return ""
    if len(counts) > 1 and cards in _WHOLE_PLAYS:
        return f"{cards} cards are a whole play"
    has_go = any(item.go is not _Go.UNSAID for item in counts[-1])
    return "a go is written" if has_go or _claims_the_go(counts[-1]) else ""


def _total(count: Sequence[_WrittenCard]) -> int:
    return count_of([item.card for item in count])


def _pegged(count: Sequence[_WrittenCard], last: bool) -> list[Play]:
    laid = tuple(item.card for item in count)
    return [lay(laid[:n], last and n == len(laid)) for n in range(1, len(laid) + 1)]


def _cards_and_calls(text: str) -> tuple[list[_WrittenCard], list[str]]:
    """Split a play into its cards, each with its call. Also give notes on words passed over."""
    if len(text) > MAX_TEXT:
        raise CribbageError(f"That is too long to be a play: over {MAX_TEXT:,} characters.")
    text = unicodedata.normalize("NFKC", text).replace("|", " ")
    written: list[_WrittenCard] = []
    notes: list[str] = []
    place = 0
    for remark in _REMARK.finditer(text):
        written += map(_WrittenCard, parse_ranks_or_cards(text[place : remark.start()]))
        words, place = remark[1] or remark[2] or "", remark.end()
        if written and remark[2]:
            _refuse_doubtful_numbers(written, words, text[place:])
        if written and (noted := _with_remark(written, words)):
            written[-1] = noted
        elif written and not re.search(r"\d", words) and not _is_cards(words):
            notes.append(f"{quoted(words)} was passed over.")
        else:  # Cards may be in brackets too, as in a list.
            written += map(_WrittenCard, _bracketed_cards(words))
    written += map(_WrittenCard, parse_ranks_or_cards(text[place:]))
    _refuse_impossible([item.card for item in written])
    return written, notes


def _refuse_doubtful_numbers(written: Sequence[_WrittenCard], words: str, after: str) -> None:
    """Refuse a number with no brackets that could be a card, a count or some points."""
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


def _with_remark(written: Sequence[_WrittenCard], words: str) -> _WrittenCard | None:
    """Note these words on the last card, or give None if the words are not a call."""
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
    is_the_count = card.makes is None and number == _total(_in_counts(written)[-1])
    if number > _MOST_FOR_ONE_CARD or is_the_count:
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


def _in_counts(written: Sequence[_WrittenCard]) -> list[list[_WrittenCard]]:
    """Split the cards wherever a new count must have started."""
    counts: list[list[_WrittenCard]] = []
    for item in written:
        so_far = _total(counts[-1]) if counts else LIMIT
        does_not_fit = so_far + item.card.value > LIMIT
        could_have_ended = so_far > LIMIT - 10
        if does_not_fit or (could_have_ended and _claims_the_go(counts[-1])):
            counts.append([])
        counts[-1].append(item)
    return counts


def _claims_the_go(count: Sequence[_WrittenCard]) -> bool:
    """Whether the writer gives this count's last card a point for the go."""
    with_the_go = _pegged(count, last=False)[-1].points + POINTS_FOR_GO
    return count[-1].go is _Go.PEGGED or count[-1].points == with_the_go


def _new_counts(counts: Sequence[Sequence[_WrittenCard]]) -> Iterator[str]:
    """Say where each new count was taken to start, and why."""
    number = 1
    for ended, following in pairwise(counts):
        number += len(ended)
        total, card = _total(ended), following[0].card
        why = f"it does not fit on {total}" if total + card.value > LIMIT else "a go was pegged"
        yield f"A new count was taken to start at card {number}, the {card}, since {why}."


def _differences(written: Sequence[_WrittenCard], plays: Sequence[Play]) -> Iterator[str]:
    """Say where the writer's counts or points are not ours."""
    has_points = any(item.points is not None for item in written)
    for number, (item, play) in enumerate(zip(written, plays, strict=True), 1):
        where = f"Card {number}, the {play.card},"
        if item.makes not in (None, play.count):
            yield f"{where} makes {play.count}, and not {item.makes}."
        if has_points and not _points_agree(item, play):
            theirs = "none is written" if item.points is None else f"{item.points} is written"
            yield f"{where} pegs {plural(play.points, 'point')} ({play.reason}), but {theirs}."
        elif item.go is _Go.PEGGED and not _pegs_the_go(play):
            yield f"{where} makes {play.count}, and pegs no point for the go."


def _points_agree(written: _WrittenCard, play: Play) -> bool:
    if written.points is None and written.makes == play.points:  # In "A A (2)", the 2 is both.
        return True
    go_in_words = POINTS_FOR_GO if written.go is not _Go.UNSAID and _pegs_the_go(play) else 0
    return (written.points or 0) in (play.points, play.points - go_in_words)


def _pegs_the_go(play: Play) -> bool:
    return any(combination.kind is PlayKind.GO for combination in play.combinations)


def _cards_held_back(counts: Sequence[Sequence[_WrittenCard]]) -> Iterator[str]:
    """Name each count that ended although a card that was laid later would have fitted."""
    for number, ended in enumerate(counts, 1):
        total = _total(ended)
        later = (item.card for count in counts[number:] for item in count)
        if card := next((card for card in later if total + card.value <= LIMIT), None):
            yield f"The {card} would have fitted on {total}, so that count should have gone on."


# A position, typed a box at a time.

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
    """A position as its player sees it, and notes on what was assumed."""

    view: View
    notes: tuple[str, ...]


def read_position(
    typed: Mapping[str, str], *, dealer: bool, target: int, uncalled: bool = False
) -> Position:
    """Read a position from the text in each of `BOXES`.

    `uncalled` says that points were missed in the play, so a score may be less than was made.
    """
    scores = Rules.read(target).read_scores(
        [_read_score(typed, box) for box in _SCORES], "The scores"
    )
    cards, notes = _read_card_boxes(typed)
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
    view = in_the_play(view)
    refuse_impossible(view)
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
    """Write the part that follows the # in a link to the analyser."""
    starter = (view.starter,) if view.starter else ()
    cards = zip(_CARDS, (view.cards, starter, view.thrown, *view.laid), strict=True)
    parts = {box: codes(held) for box, held in cards if held}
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


def _read_score(typed: Mapping[str, str], box: str) -> int:
    text = typed.get(box, "").strip()
    rule = "is a whole number such as 0 or 115"
    if not text:
        raise CribbageError(f"{BOXES[box]} {rule}, but it is empty.")
    return read_whole(text, BOXES[box], most=_MOST_IN_A_SCORE_BOX, rule=rule)


def _read_card_boxes(typed: Mapping[str, str]) -> tuple[dict[str, Cards], tuple[str, ...]]:
    """Read every box of cards, with notes. A suit is never chosen that repeats another card."""
    named = [card for box in _CARDS for card in _cards_with_suits(typed, box)]
    cards: dict[str, Cards] = {}
    for box in _CARDS:
        taken = [*named, *chain.from_iterable(cards.values())]
        cards[box] = typed_cards(typed.get(box, ""), taken).cards
    chosen = Cards(card for card in chain.from_iterable(cards.values()) if card not in named)
    note = f"Suits were left out, so these were chosen: {chosen}. A flush or nobs depends on them."
    return cards, (note,) if chosen else ()


def _cards_with_suits(typed: Mapping[str, str], box: str) -> list[Card]:
    """List the cards in one box whose suits were typed."""
    try:
        cards = parse_ranks_or_cards(_spaced(typed.get(box, "")))
    except CribbageError as error:
        raise CribbageError(f"{BOXES[box]}: {error}") from error
    return [card for card in cards if isinstance(card, Card)]
