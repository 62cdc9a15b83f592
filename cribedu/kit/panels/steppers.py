"""Back and Next through a hand, or through a whole deal."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.cards import Card, CardsLike
from cribedu.deal import Deal, Seat, read_deal, replay
from cribedu.display import counts, faces
from cribedu.display.faces import board
from cribedu.display.html import headline, line, row, verdict
from cribedu.explanation import Explanation, explain
from cribedu.kit.panels import Declaration, Event, Panel, answers, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.notation import CribbageError, whole_number
from cribedu.scoring import fifteens, pairs, runs

_NAMES = {Seat.PONE: "Pone", Seat.DEALER: "The dealer"}


@dataclass(frozen=True)
class StepperPanel(Panel):
    """A panel with Back and Next, which shows one scene for each step."""

    step: int
    last_step: int

    def with_step(self, step: int) -> Self:
        if not 0 <= whole_number("step", step) <= self.last_step:
            raise CribbageError(f"step runs from 0 to {self.last_step}, so it cannot be {step}.")
        return replace(self, step=step)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "back":
                return self.with_step(max(self.step - 1, 0))
            case "next":
                return self.with_step(min(self.step + 1, self.last_step))
        raise unknown_action(event)

    def draw(self) -> Markup:
        return ui.box("page", ui.back_and_next(self.step, self.last_step), ui.alert(), self.scene())

    @abstractmethod
    def scene(self) -> Markup:
        """Draw the present step."""


@dataclass(frozen=True)
class HandStepperPanel(StepperPanel):
    """Lay out a hand card by card, then count it combination by combination.

    `step` can be read, set and observed. It runs from 0 to `last_step`.
    """

    declaration = Declaration("HandStepper", settable=("step",), read_only=("last_step",))

    count: Explanation

    @classmethod
    def start(
        cls, hand: CardsLike, starter: CardsLike | None = None, *, crib: bool = False
    ) -> Self:
        count = explain(hand, starter, crib=crib)
        # There is a step for each card, for each combination, and for the total.
        return cls(0, 5 + len(count.combinations) + 1, count)

    def scene(self) -> Markup:
        count, finished = self.count, self.step == self.last_step
        cards = (*count.hand, count.starter)[: self.step]
        steps = count.steps[: max(self.step - 5, 0)]
        newest = steps[-1].combination.cards if steps else cards[-1:]
        lit = () if finished else newest
        *held, starter = faces.in_slots((ui.still_card(card, card in lit) for card in cards), 5)
        if finished:
            caption = counts.total(count)
        else:
            caption = answers.so_far(steps[-1]) if steps else line(_laying_caption(cards))
        laid = faces.spread(held, starter, count.crib)
        top = ui.box("total", ui.status(caption))
        figure = answers.count_figure(count, steps, laid, caption=top, current=not finished)
        return ui.reply(figure) + (counts.remarks(count) if finished else "")

    def picture(self) -> Markup:
        """Draw the cards face down, since a lesson may ask for a guess at them."""
        return faces.spread([faces.back()] * 4, faces.back(), self.count.crib)


def _laying_caption(cards: tuple[Card, ...]) -> str:
    """Say what the latest card adds, while the hand is still being laid out."""
    if not cards:
        return "No card has been laid yet."
    if len(cards) == 5:
        return f"Turn up {cards[-1]} as the starter. Now count, one combination at a time."
    points = sum(
        combination.points for rule in (fifteens, pairs, runs) for combination in rule(cards)
    )
    return f"Take {cards[-1]}. Fifteens, pairs and runs come to {points} so far."


@dataclass(frozen=True)
class DealStepperPanel(StepperPanel):
    """Step through one deal on a board. It stops as soon as a player reaches 121.

    The cards are as for `score_deal`. `start` is pone's score and the dealer's before the deal.
    `step` can be read, set and observed, and `scores` read and observed.
    """

    declaration = Declaration("DealStepper", settable=("step",), read_only=("last_step", "scores"))

    history: tuple[Deal, ...]
    """The deal as it stands at each step."""

    @classmethod
    def start(
        cls,
        *,
        pone: CardsLike,
        dealer: CardsLike,
        crib: CardsLike,
        starter: CardsLike,
        start: tuple[int, int] = (0, 0),
    ) -> Self:
        deal = read_deal(pone=pone, dealer=dealer, crib=crib, starter=starter)
        replay(deal)  # An illegal card is refused even if the game would end before it.
        history = replay(replace(deal, start=deal.rules.read_scores(start, "start")))
        return cls(0, len(history) - 1, history)

    @property
    def deal(self) -> Deal:
        return self.history[self.step]

    @property
    def scores(self) -> tuple[int, int]:
        return self.deal.scores

    def scene(self) -> Markup:
        board = ui.box("board", _board(self.deal))
        return (
            _scores(self.deal)
            + board
            + ui.reply(ui.status(_news(self.deal)), _cards_on_the_table(self.deal))
        )

    def picture(self) -> Markup:
        return _scores(self.deal) + _board(self.deal) + _cards_on_the_table(self.deal)


def _board(deal: Deal) -> Markup:
    last_move = {entry.player: entry.points for entry in deal.entries if entry.points}
    pegs = {
        str(who): (n - last_move.get(who, 0), n) for who, n in zip(Seat, deal.scores, strict=True)
    }
    return board(pegs, deal.rules.target)


def _scores(deal: Deal) -> Markup:
    pone, dealer = map(deal.rules.on_the_board, deal.scores)
    return headline(f"Pone (P) {pone} · Dealer (D) {dealer}")


def _news(deal: Deal) -> Markup:
    if not deal.entries:
        return line("The crib is made and the starter is cut.")
    entry = deal.entries[-1]
    who = _NAMES[entry.player]
    if entry.play:
        carries_on = len(deal.last_count) > 1 and deal.entries[-2].player == entry.player
        news = "The play. " + ("The other player cannot go. " if carries_on else "")
        news += f"{who} lays {entry.cards}, making {entry.play.count}: {entry.reason}."
    elif entry.explanation:
        news = f"The show. {who} counts the {entry.phase} for {entry.points}."
    else:
        news = f"The cut. The starter is a jack, so the dealer takes {entry.reason}."
    ending = f"{who} reaches {deal.rules.target} and wins at once. Nothing more is counted."
    return line(news, "font-size:1.15em") + (verdict(True, ending) if deal.winner else "")


def _cards_on_the_table(deal: Deal) -> Markup:
    """Draw the cards of a deal at this step, or the count if a hand has just been shown."""
    if deal.entries and (count := deal.entries[-1].explanation):
        return counts.explanation(count)
    groups = [faces.labelled("Starter", [ui.still_card(deal.starter)])]
    if deal.last_count:
        groups.append(faces.labelled("Laid in this count", map(ui.still_card, deal.last_count)))
    holdings = [
        faces.labelled(f"{name} holds", (faces.chips([card]) for card in held))
        for player, name in _NAMES.items()
        if (held := deal.held(player))
    ]
    return row(holdings, "1.1em", "margin:0.4em 0") + row(groups, "1.1em")
