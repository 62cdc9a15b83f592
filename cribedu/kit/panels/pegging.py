"""Lay cards one at a time, and predict what each one pegs."""

from dataclasses import dataclass, field, replace
from typing import Self

from markupsafe import Markup

from cribedu.cards import DECK, Card, Cards, CardsLike, codes, in_order, parse_cards
from cribedu.display import faces, results
from cribedu.display.html import line, verdict
from cribedu.kit.numbers import read_points
from cribedu.kit.panels import Declaration, Event, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.working import WorkingPanel
from cribedu.kit.progress.entries import Working
from cribedu.notation import CribbageError
from cribedu.pegging import LIMIT, Plays, count_of, peg


@dataclass(frozen=True)
class PeggingTrainerPanel(WorkingPanel):
    """Lay cards for both players, predicting the points for each before they are shown.

    `laid` can be read, set and observed, and its `plays` read and observed.
    """

    declaration = Declaration(
        "PeggingTrainer", settable=("laid",), read_only=("plays",), waits_for_the_log=True
    )

    laid: Cards
    pending: Card | None = None
    """A card that is chosen, and waiting for a prediction."""
    last: bool = False
    """Whether the newest card ends the count."""
    guess: int | None = None
    """The points that the learner predicted for the newest card."""
    before: Self | None = field(default=None, compare=False, repr=False)
    """The state that Undo brings back."""

    @classmethod
    def start(cls, laid: CardsLike = ()) -> Self:
        panel = cls(Cards()).with_laid(laid)
        return panel.resumed("pegging", codes(panel.laid))

    @property
    def working(self) -> Working:
        return {
            "laid": codes(self.laid),
            "pending": self.pending.code if self.pending else "",
            "last": "yes" if self.last else "",
            "answer": "" if self.guess is None else str(self.guess),
        }

    def with_working(self, working: Working) -> Self:
        panel = self.with_laid(working["laid"])
        if working["pending"]:
            panel = panel.pick(Card.parse(working["pending"]))
        guess = read_points(working["answer"]) if working["answer"] and panel.laid else None
        last = bool(working["last"] and (panel.laid or panel.pending))
        return replace(panel, last=last, guess=guess)

    @property
    def plays(self) -> Plays:
        return peg(self.laid, last=self.last and not self.pending) if self.laid else Plays()

    @property
    def count_is_over(self) -> bool:
        """Whether the count has ended, so that the next card starts a new one."""
        return count_of(self.laid) == LIMIT or (self.last and not self.pending)

    def with_laid(self, cards: CardsLike) -> Self:
        laid = parse_cards(in_order(cards))
        if laid:
            peg(laid)  # Raises if they pass 31.
        return self._afresh(laid)

    def _afresh(self, laid: Cards, pending: Card | None = None, before: Self | None = None) -> Self:
        """Lay these cards, with no prediction made and the count not ended."""
        return replace(self, laid=laid, pending=pending, last=False, guess=None, before=before)

    def pick(self, card: Card) -> Self:
        """Choose the next card to lay, or take back the card that is waiting."""
        if card == self.pending:
            return self.undo()
        if self.pending:  # A change of mind.
            return self.undo().pick(card)
        so_far = Cards() if self.count_is_over else self.laid
        if card in so_far:
            raise CribbageError(f"{card} has been laid already. Press Undo to take a card back.")
        peg((*so_far, card))  # Raises if it would pass 31.
        return self._afresh(so_far, card, before=self)

    @property
    def can_end(self) -> bool:
        """Whether the learner may end the count. A count of 31 has ended by itself."""
        return self.pending is not None or 0 < count_of(self.laid) < LIMIT

    def toggle_last(self) -> Self:
        """Say that nobody can follow the newest card, before its points are checked or after."""
        if self.pending or not self.can_end:
            return replace(self, last=self.can_end and not self.last)
        return replace(self, last=not self.last, guess=None, before=self)

    def predict(self, answer: str) -> Self:
        """Lay the waiting card, and take the learner's prediction of its points."""
        if self.pending is None:
            raise CribbageError("Pick a card to lay first.")
        return replace(
            self, laid=Cards((*self.laid, self.pending)), pending=None, guess=read_points(answer)
        )

    def undo(self) -> Self:
        return self.before or self._afresh(Cards(self.laid[:-1]))

    def after(self, event: Event) -> Self:
        match event.action:
            case "pick":
                return self.pick(Card.parse(event.value))
            case "last":
                return self.toggle_last()
            case "predict":
                return self.predict(event.fields["points"])
            case "undo":
                return self.undo()
            case "clear":
                return self._afresh(Cards(), before=self)
        raise unknown_action(event)

    def draw(self) -> Markup:
        waiting = self.pending is not None
        cards = [ui.still_card(card) for card in self.laid]
        cards += [ui.still_card(self.pending, lit=True)] if self.pending else []
        answer = ui.box(
            "row",
            ui.field("It will peg", "points", "predict", key=len(self.laid)),
            ui.main_button("Check", "predict", enabled=waiting),
            ui.quiet_button(
                "Nobody can follow it", "last", enabled=self.can_end, aria_pressed=self.last
            ),
        )
        laid = faces.labelled("Laid", [ui.box("pile", cards or faces.empty_slot())])
        table = ui.box(
            "table",
            ui.box("baize", laid),
            ui.reply(ui.status(_news(self)), answer),
            ui.alert("predict"),
        )
        picker = ui.box(
            "picker",
            ui.deck((*self.laid, self.pending)),
            ui.box(
                "row",
                ui.quiet_button("Undo", "undo", repeats=True),
                ui.quiet_button("Clear", "clear"),
                self.start_again_button(),
            ),
        )
        history = results.plays_table(self.plays).html() if self.laid else ""
        notice = ui.catching_up("This play", self.overtaken)
        return ui.box("page cb-pegging", ui.box("columns", picker, table), notice, history)

    def picture(self) -> Markup:
        return faces.many(DECK) + faces.labelled(
            "Laid", [*map(faces.face, self.laid), faces.empty_slot()]
        )


def _news(trainer: PeggingTrainerPanel) -> Markup:
    if trainer.pending:
        return line(f"How many points will {trainer.pending} peg? Type a number, and press Check.")
    prompt = line(
        "That ends the count. Your next card starts a new count."
        if trainer.count_is_over
        else f"The count is {count_of(trainer.laid)}. Pick a card to lay."
    )
    if trainer.guess is None:
        if not trainer.last:
            return prompt
        return (
            line(f"Nobody can follow {trainer.laid[-1]}, so it pegs 1 as the last card.") + prompt
        )
    play = trainer.plays[-1]
    right = trainer.guess == play.points
    lead = "Right" if right else f"Not {trainer.guess}"
    judgement = verdict(right, f"{lead}. The {play.card} pegs {play.points}: {play.reason}.")
    return ui.remark_on(["points"], judgement) + prompt
