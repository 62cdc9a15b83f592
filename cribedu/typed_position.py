"""A position as a player types it, a box at a time, with a note of what was assumed."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from cribedu.cards import JACK, Card, Cards, codes
from cribedu.errors import CribbageError
from cribedu.game.positions import in_the_play, pegged_so_far, refuse_impossible
from cribedu.game.view import View
from cribedu.notation.words import plural, quoted
from cribedu.rules import GAME, Rules
from cribedu.shorthand import named_cards, typed_cards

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
    if not text.isdecimal() or len(text) > 9:
        given = f"not {quoted(text)}" if text else "but it is empty"
        raise CribbageError(f"{BOXES[box]} is a whole number such as 0 or 115, {given}.")
    return int(text)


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
