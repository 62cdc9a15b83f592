"""The hand counter: five cards on a table, and under them either the deck or their count."""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Self

from markupsafe import Markup

from cribedu.cards import (
    DECK,
    Card,
    Cards,
    CardsLike,
    parse_card,
    parse_show,
    split_starter,
    toggled,
)
from cribedu.display import counts, faces
from cribedu.display.html import NOTHING, aside, div, line
from cribedu.display.words import plural
from cribedu.explanation import Explanation, explain
from cribedu.kit.panels import Declaration, Event, Panel, answers, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.typed import typed_show
from cribedu.notation import CribbageError, flag

_EMPTY = Cards()
_PRESETS = {
    "The perfect hand": "5C 5D 5H JS | 5S",
    "Nothing at all": "AC 2D 9H KS | QC",
    "Four hearts": "AH 2H 6H 9H | KC",
}


@dataclass(frozen=True)
class HandCounterPanel(Panel):
    """Pick four cards and a starter, and read the count.

    `hand`, `starter` and `crib` can be read, set and observed. `total` and `explanation` can be
    read and observed, and are None until five cards are chosen.
    """

    declaration = Declaration(
        "HandCounter", settable=("hand", "starter", "crib"), read_only=("total", "explanation")
    )

    hand: Cards = _EMPTY
    starter: Card | None = None
    crib: bool = False
    revealed: int | None = None
    """How many steps of the count are on show, or None for all at once."""
    notes: tuple[str, ...] = ()
    """What was assumed about cards that were typed."""

    @classmethod
    def start(
        cls, hand: CardsLike | None = None, starter: CardsLike | None = None, *, crib: bool = False
    ) -> Self:
        panel = cls().with_crib(crib).with_hand(hand)
        if starter is not None and panel.starter is not None:
            raise CribbageError("The starter is given twice: in the hand's text, and apart.")
        return panel if starter is None else panel.with_starter(starter)

    def apply(self, event: Event) -> Self:
        match event.action:
            case "pick":
                return self.pick(Card.parse(event.value))
            case "swap":
                return self.swap(Card.parse(event.value))
            case "mode":
                return self.with_crib(event.value == "crib")
            case "clear":
                return self.clear()
            case "deal":
                return self.deal(Random())
            case "type":
                return self.with_typed(event.fields["cards"])
            case "preset":
                return self.with_typed(event.value)
            case "stepwise":
                return self.toggle_steps()
            case "back" | "next":
                return self.reveal(1 if event.action == "next" else -1)
        raise unknown_action(event)

    def draw(self) -> Markup:
        table = _counted(self, self.explanation) if self.explanation else _picking(self)
        return ui.box("counter", ui.box("count", table), _options(self))

    def picture(self) -> Markup:
        if count := self.explanation:
            return counts.explanation(count)
        return faces.many(DECK) + faces.show(self.hand, self.starter, self.crib)

    @cached_property
    def explanation(self) -> Explanation | None:
        if len(self.hand) < 4 or self.starter is None:
            return None
        return explain(self.hand, self.starter, crib=self.crib)

    @property
    def total(self) -> int | None:
        count = self.explanation
        return count.total if count else None

    @property
    def request_for_cards(self) -> str:
        """The words that ask for the cards which have not been picked yet."""
        wanted = 4 - len(self.hand)
        if not wanted:
            return "Now pick the starter."
        cards = plural(wanted, "more card" if self.hand else "card")
        then = "." if self.starter else ", then the starter."
        return f"Pick {cards} for the {'crib' if self.crib else 'hand'}{then}"

    def pick(self, card: Card) -> Self:
        """Put back a card that is already picked. Otherwise fill the hand, and then the starter."""
        if card == self.starter:
            return self._holding(self.hand, None)
        if card in self.hand or len(self.hand) < 4:
            return self._holding(toggled(self.hand, card), self.starter)
        if self.starter is None:
            return self._holding(self.hand, card)
        raise CribbageError("All five cards are chosen. Tap a card to put it back, or press Clear.")

    def swap(self, card: Card) -> Self:
        """Make one of the hand's cards the starter, and put the old starter in its place."""
        if self.starter is None or card not in self.hand:
            return self
        return self._holding(Cards(self.starter if c == card else c for c in self.hand), card)

    def clear(self) -> Self:
        return self._holding(_EMPTY, None)

    def deal(self, rng: Random) -> Self:
        *hand, starter = rng.sample(DECK, 5)
        return self._holding(Cards(hand), starter)

    def with_typed(self, text: str) -> Self:
        """Replace all five cards with those that the learner has typed."""
        if not text.strip():
            raise CribbageError("Type some cards first, like 5C 5D 5H JS | 5S.")
        typed = typed_show(text)
        return replace(self._holding(typed.cards, typed.starter), notes=typed.notes)

    def with_hand(self, cards: CardsLike | None) -> Self:
        """Hold up to four cards. The starter stays, unless the text marks a new one."""
        hand, marked = split_starter(() if cards is None else cards)
        return self._holding(hand, marked if marked or len(hand) > 4 else self.starter)

    def with_starter(self, card: CardsLike | None) -> Self:
        return self._holding(self.hand, None if card is None else parse_card(card))

    def with_crib(self, crib: bool) -> Self:
        if (chosen := flag("crib", crib)) == self.crib:
            return self
        return replace(self._holding(self.hand, self.starter), crib=chosen, notes=self.notes)

    def toggle_steps(self) -> Self:
        """Switch between showing the count all at once and showing it a step at a time."""
        return replace(self, revealed=0 if self.revealed is None else None)

    def reveal(self, more: int) -> Self:
        """Show `more` steps, or fewer. The step after the last combination shows the total."""
        count = self.explanation
        if count is None or self.revealed is None:
            return self
        last_step = len(count.combinations) + 1
        return replace(self, revealed=max(0, min(self.revealed + more, last_step)))

    def _holding(self, hand: Cards, starter: Card | None) -> Self:
        """Check and take new cards. A count that is shown by steps goes back to its start."""
        if len(hand) > 4:
            parse_show(hand, starter)  # Raises, showing how a hand is written.
        if starter in hand:
            raise CribbageError(f"{starter} cannot be both in the hand and the starter.")
        revealed = None if self.revealed is None else 0
        return replace(self, hand=hand, starter=starter, revealed=revealed, notes=())


def _picking(counter: HandCounterPanel) -> Markup:
    """Draw the cards that have been picked so far, and the deck to pick the rest from."""
    asking = ui.box("total", ui.status(line(counter.request_for_cards)))
    table = ui.reply(counts.under(_slots(counter), caption=asking))
    return table + ui.home(ui.deck(counter.hand, starter=counter.starter))


def _counted(counter: HandCounterPanel, count: Explanation) -> Markup:
    """Draw five cards with as much of their count as is on show."""
    last = len(count.combinations) + 1
    shown = last if counter.revealed is None else counter.revealed
    steps, done = count.steps[:shown], shown == last
    if done:
        news = counts.total(count) + aside("Tap a card to change it.")
    else:
        news = answers.so_far(steps[-1]) if steps else line("Count the hand, then press Next.")
    if counter.revealed is None:
        action = ui.box("row", ui.main_button("Random deal", "deal", repeats=True))
    else:
        action = ui.back_and_next(shown, last)
    caption = ui.box("total", ui.status(news), ui.home(action))
    figure = answers.count_figure(count, steps, _slots(counter), caption=caption, current=not done)
    how = aside("Point at a line, or tap it, to light up its cards.") if steps else NOTHING
    return ui.reply(figure) + ui.alert() + div([counts.remarks(count), how] if done else "")


def _slots(counter: HandCounterPanel) -> Markup:
    """Draw the five places for cards, with the cards of the latest step lit."""
    combinations = counter.explanation.combinations if counter.explanation else ()
    lit = [
        card
        for step, c in enumerate(combinations, 1)
        if step == counter.revealed
        for card in c.cards
    ]

    def slot(card: Card) -> Markup:
        return ui.card_button(card, "pick", f"Put back the {card.name}", lit=card in lit)

    def swap(card: Card) -> Markup:
        label = f"Swap the {card.name} with the starter"
        return ui.quiet_button("Swap", "swap", card.code, aria_label=label)

    can_swap = counter.explanation is not None and counter.revealed is None
    held = (ui.box("stack", slot(card), swap(card) if can_swap else "") for card in counter.hand)
    starter = slot(counter.starter) if counter.starter else faces.empty_slot()
    return faces.spread(faces.in_slots(held, 4), starter, counter.crib)


def _options(counter: HandCounterPanel) -> Markup:
    """Draw the quiet controls under the table. Random deal is here unless it is the main action."""
    stepwise = counter.revealed is not None
    deal = ui.quiet_button("Random deal", "deal", repeats=True)
    presets = (ui.button(name, "preset", cards) for name, cards in _PRESETS.items())
    return ui.box(
        "options",
        ui.box(
            "row",
            ui.mode_switch(counter.crib),
            ui.quiet_button("One step at a time", "stepwise", aria_pressed=stepwise),
            ui.quiet_button("Clear", "clear"),
            deal if stepwise or not counter.explanation else "",
        ),
        ui.fold(
            "More hands", ui.box("row", presets), ui.card_box("5C 5D 5H JS | 5S", counter.notes)
        ),
    )
