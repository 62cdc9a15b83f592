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
    read_first: tuple[str, ...] = ()
    """Rules that come before this one. Each is shown alone, until the learner presses Next."""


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
            "", "That is all. How many holes do you peg?", total, f"Add up your points: {sums}."
        )
    kind = counting.unclaimed[0].kind
    if kind is Kind.FIFTEEN and any(claim.kind is kind for claim in counting.claimed):
        return GuideStep(
            "A card can be in more than one fifteen. Remember the starter.", "Find another fifteen."
        )
    return _COUNTING[kind]


CUTTING = GuideStep(
    "Now cut the deck to turn up one card, called the starter. Both players will use it later.",
    "Press Cut.",
)
_COUNTING = {
    Kind.FIFTEEN: GuideStep(
        "In the show, any cards that add up to 15 score 2.",
        "Tap cards that make 15, then press Fifteen.",
    ),
    Kind.PAIR: GuideStep("A pair scores 2 in the show too.", "Tap both cards, then press Pair."),
    Kind.RUN: GuideStep("A run scores 1 for each card.", "Tap the run's cards, then press Run."),
}
# By what the game is waiting for, and how many cards have been laid and hands counted.
_STEPS = {
    (Stage.THROW, 0): GuideStep(
        "The computer is the dealer. You each throw two of your six cards into the crib, an extra"
        " hand for the dealer.",
        "Tap the 2♦ and K♠, then Throw.",
        refusal="The 6, 8, 9 and 10 go well together, so keep them. Throw the 2♦ and the K♠.",
    ),
    (Stage.LAY, 0): GuideStep(
        "You add up the cards as they are laid. The running total is called the count.",
        "Tap your 6♣.",
        "6C",
        "In a real game, any card will do. This time, lay the 6♣.",
        read_first=(
            "Now comes the play: you take turns to lay a card, and the dealer goes second.",
        ),
    ),
    (Stage.LAY, 2): GuideStep(
        "If your card makes the count exactly 15, you score 2.",
        "Lay the card that makes 15.",
        "8S",
        "Try another card. The count is 7, and you want 15.",
        read_first=("The computer has laid an ace. An ace adds 1, so the count is now 7.",),
    ),
    (Stage.CALL, 3): GuideStep(
        "The board keeps the score. To peg your points, move your peg one hole for each point.",
        "How many holes do you peg?",
        "2",
        "Making the count 15 scores 2.",
    ),
    (Stage.GO, 4): GuideStep(
        f"The count may not pass {LIMIT}. If none of your cards fits, you say “go”, "
        "and your opponent carries on.",
        "Lay a card, or press Go.",
        read_first=(
            "The computer laid an 8 straight after your 8. Two cards of the same rank make a pair, "
            "which scores 2.",
        ),
    ),
    (Stage.LAY, 5): GuideStep(
        "With your next card, the count starts again from 0.",
        "Lay either card.",
        read_first=(
            f"Neither player can lay another card without passing {LIMIT}. "
            "The player who laid the last card scores 1.",
        ),
    ),
    (Stage.LAY, 7): GuideStep(
        "After the 10 come the jack, queen and king. Each of them adds 10 to the count.",
        "Lay your last card.",
    ),
    (Stage.CALL, 8): GuideStep(
        "The last three cards can be arranged as 9, 10, jack. Three or more ranks in a row are a "
        "run, which scores 1 for each card.",
        "The last card scores 1 as well. How many holes just for the run?",
        "3",
        "The run has three cards, and each card scores 1.",
    ),
    (Stage.SHOW, 8): GuideStep(
        "The play is over. Now comes the show: you each take back your four cards, and score "
        "them with the starter.",
        "Press Next to score your hand.",
    ),
    (Stage.SHOW, 9): GuideStep(
        "Players count aloud, giving the total so far. “Fifteen four” means “another fifteen, "
        "which makes 4 points”.",
        "Press Next to see the computer's hand.",
    ),
    (Stage.SHOW, 10): GuideStep(
        "The computer's four cards are all hearts. A hand that is all of one suit is a flush, "
        "and scores 4.",
        "Press Next to see the computer's crib.",
    ),
    (Stage.DEAL, 11): GuideStep(
        "From now on, the game cuts for you, and moves your peg during the play. In the show, you"
        " still find your own points.",
        f"The first to {GAME} wins. Press Play on.",
        read_first=(
            "The starter is a diamond, and the crib has the J♦. The jack of the starter's suit "
            "is called nobs, and scores 1.",
            "That was a whole deal! The players take turns to deal, so the next crib is yours.",
        ),
    ),
}
