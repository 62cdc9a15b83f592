"""A beginner's first deal: chosen cards, and each rule at the moment that it is needed.

The game scores the deal and takes the turns. This file holds only the cards, and the words.
"""

from typing import NamedTuple

from cribedu.cards import Cards, parse_card, parse_cards
from cribedu.deal import GAME
from cribedu.game.playing import GameState
from cribedu.kit.coach.coached_game import CoachedGame, Stage
from cribedu.kit.progress.entries import Options
from cribedu.kit.questions.attempts import Counting
from cribedu.pegging import LIMIT
from cribedu.scoring import Kind

SEED = 0
"""A game with this seed begins with the chosen cards. Its later deals are shuffled."""
THROW = parse_cards("2D KS")
_KEEP = parse_cards("6C 8S 9D 10C")
_THEIR_THROW = parse_cards("7S JD")
_THEY_LAY = parse_cards("AH 8H 4H JH")
_STARTER = parse_card("6D")
_CUT_FOR_DEAL = parse_card("KC"), parse_card("AC")  # So the computer deals.


class GuideStep(NamedTuple):
    """A rule to read, and the one thing to do next."""

    rule: str
    prompt: str
    right: str = ""
    """The card's code, or the points, where the deal depends on one answer."""
    refusal: str = ""
    """What to say of any other answer."""


def begin(seed: int, options: Options) -> CoachedGame:
    """Start a game, with the chosen cards if its seed is `SEED`."""
    if seed != SEED:
        return CoachedGame.begin(seed, options)
    stacked = Cards((*_THEY_LAY, *_THEIR_THROW, *_KEEP, *THROW, _STARTER))
    return CoachedGame(GameState(seed, stacked=stacked), options, cut=_CUT_FOR_DEAL)


def is_guided(game: CoachedGame) -> bool:
    """Whether the game is still in its first, chosen, deal."""
    return bool(game.state.stacked)


def computers_cards(game: CoachedGame) -> Cards:
    """Return the cards that the computer throws, or those that it has yet to lay, in order."""
    return _THEY_LAY[len(game.view.laid[1]) :] if game.state.deal else _THEIR_THROW


def step(game: CoachedGame) -> GuideStep:
    """Return the guidance for the point that the deal has reached."""
    if game.counting:
        return _in_the_count(game.counting)
    turns = len(game.state.deal.turns_taken) if game.state.deal else 0
    return _STEPS.get((game.stage, turns), GuideStep("", "The computer's turn."))


def _in_the_count(counting: Counting) -> GuideStep:
    """Guide the learner to the next combination in their hand, and then to its total."""
    if not counting.unclaimed:
        total = str(counting.count.total)
        sums = " + ".join(str(claim.points) for claim in counting.claimed)
        return GuideStep(
            "", "That is all. How many holes do you peg?", total, f"Add them up: {sums}."
        )
    kind = counting.unclaimed[0].kind
    if kind is Kind.FIFTEEN and any(claim.kind is kind for claim in counting.claimed):
        return GuideStep("A card can be used again. Remember the starter.", "Find another fifteen.")
    return _COUNTING[kind]


CUTTING = GuideStep(
    "Now cut the deck, to turn up the starter. You will both use it later.", "Press Cut."
)
_COUNTING = {
    Kind.FIFTEEN: GuideStep(
        "Any two or more cards that make 15 score 2.", "Tap some, then press Fifteen."
    ),
    Kind.PAIR: GuideStep("A pair scores 2 here too.", "Tap it, then press Pair."),
    Kind.RUN: GuideStep("A run scores 1 for each card.", "Tap it, then press Run."),
}
# By what the game is waiting for, and how many cards have been laid and hands counted.
_STEPS = {
    (Stage.THROW, 0): GuideStep(
        "The computer has dealt. You each throw two cards into the dealer's extra hand: the crib. "
        "Keep close numbers together.",
        "Tap the 2♦ and K♠, then Throw.",
        refusal="The 6, 8, 9 and 10 go well together, so keep them. Throw the 2♦ and the K♠.",
    ),
    (Stage.LAY, 0): GuideStep(
        "In the play, you take turns to lay a card. Their total is the count. "
        "The dealer goes second, so you lead.",
        "Tap your 6♣.",
        "6C",
        "In a real game, any card will do. This time, lay the 6♣.",
    ),
    (Stage.LAY, 2): GuideStep(
        "An ace counts 1. Making the count exactly 15 scores 2.",
        "Lay the card that does it.",
        "8S",
        "Not that one. The count is 7, and you want 15.",
    ),
    (Stage.CALL, 3): GuideStep(
        "To peg points, you move your peg one hole for each.",
        "How many holes do you peg?",
        "2",
        "Making the count 15 scores 2.",
    ),
    (Stage.GO, 4): GuideStep(
        f"Two of one rank, like these 8s, are a pair. The count may not pass {LIMIT}. "
        "If nothing fits, say “go”, and your opponent carries on.",
        "Lay a card, or press Go.",
    ),
    (Stage.LAY, 5): GuideStep(
        f"When nobody can go on, the last card scores 1, or 2 for exactly {LIMIT}. "
        "Then the other player starts a new count.",
        "Lay either card, starting from 0.",
    ),
    (Stage.LAY, 7): GuideStep(
        "After 10 come jack, queen and king. Each counts 10, but is its own rank, so that is "
        "no pair.",
        "Lay your last card.",
    ),
    (Stage.CALL, 8): GuideStep(
        "9, 10, jack! Three or more ranks in sequence, in any order, are a run: 1 for each card.",
        "How many holes for the run? Being last adds 1 more.",
        "3",
        "The run has three cards, and each scores 1.",
    ),
    (Stage.SHOW, 8): GuideStep(
        "Now the show: you each take back your cards, and score them with the starter. "
        "The dealer goes last.",
        "Press Next.",
    ),
    (Stage.SHOW, 9): GuideStep("Players count aloud, giving the total so far.", "Press Next."),
    (Stage.SHOW, 10): GuideStep(
        "A hand all of one suit is a flush, for 4.", "Press Next, for its crib."
    ),
    (Stage.DEAL, 11): GuideStep(
        "Holding the jack of the starter's suit scores 1: nobs. That was a whole deal! "
        "From now on, the cut and your pegging in the play are done for you.",
        f"You deal next. Play on, to {GAME}.",
    ),
}
