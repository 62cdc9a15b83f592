"""Type in a position, and see every choice ranked by the chance of winning, with its reason."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import NamedTuple, Self

from markupsafe import Markup

from cribedu.cards import Cards, CardsLike, parse_cards
from cribedu.deal import GAME, Rules, Seat
from cribedu.display import faces
from cribedu.display.html import NOTHING, aside, div, headline, joined, line, row, tag, verdict
from cribedu.display.words import listed, plural, roughly, signed
from cribedu.game.analysis import Analysis, Choice, analyse, how_exact
from cribedu.game.view import View
from cribedu.kit.coach import advice
from cribedu.kit.panels import Declaration, Event, Panel, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.progress.entries import TARGETS
from cribedu.kit.typed import BOXES, Position, read_position
from cribedu.notation import CribbageError, flag, read_choice
from cribedu.pegging import count_of

_IN_THE_PLAY = {"starter": "5S", "thrown": "2C 9D", "laid": "4H", "faced": "7D KC"}
"""The boxes for a position in the play, each with an example of its text."""
_BEST_SHOWN = 4


class _Reading(NamedTuple):
    """What the boxes were read as: a position, or a problem, or neither if they are empty."""

    position: Position | None = None
    problem: str = ""


@dataclass(frozen=True)
class AnalyserPanel(Panel):
    """Every throw or card in a position, ranked by the chance of winning, with its reason.

    Give six `cards` for a throw. In the play, give those still held and the `starter`. `scores` and
    `laid` are yours and then theirs. `choices` can be read and observed.
    """

    declaration = Declaration("Analyser", read_only=("choices",))

    typed: Mapping[str, str]
    """The text of each box."""
    dealer: bool = True
    target: int = GAME
    uncalled: bool = False
    """Whether the position is from a game in which points were missed in the play."""
    clearings: int = 0
    """How often Clear has been pressed. Each press renews the boxes, and drops half-typed text."""

    @classmethod
    def start(
        cls,
        cards: CardsLike = "",
        *,
        dealer: bool = True,
        scores: tuple[int, int] = (0, 0),
        starter: CardsLike = "",
        thrown: CardsLike = "",
        laid: tuple[CardsLike, CardsLike] = ("", ""),
        target: int = GAME,
    ) -> Self:
        rules = Rules.read(target)
        mine, theirs = rules.read_scores(scores, "scores")
        if isinstance(laid, str) or len(laid) != 2:
            raise CribbageError('laid is your cards and then theirs, like ("4H", "7D KC").')
        cards_by_box = {"cards": cards, "starter": starter, "thrown": thrown}
        cards_by_box |= {"laid": laid[0], "faced": laid[1]}
        typed = {
            name: text if isinstance(text, str) else str(parse_cards(text))
            for name, text in cards_by_box.items()
        }
        typed |= {"mine": str(mine), "theirs": str(theirs)}
        return cls(typed, flag("dealer", dealer), rules.target).checked()

    @classmethod
    def from_link(cls, parts: Mapping[str, str]) -> Self:
        """Start from the parts of a link. A position that is at fault is shown with its problem."""
        typed = {"mine": "0", "theirs": "0"} | {box: parts[box] for box in BOXES if box in parts}
        dealer = Seat.read(parts.get("seat", Seat.DEALER)) is Seat.DEALER
        target = read_choice("target", parts.get("target", GAME), list(map(str, TARGETS)))
        uncalled = read_choice("uncalled", parts.get("uncalled", "no"), ("yes", "no")) == "yes"
        return cls(typed, dealer, int(target), uncalled)

    def checked(self) -> Self:
        """Return the panel, or raise the problem with its position as a CribbageError."""
        if self._reading.problem:
            raise CribbageError(self._reading.problem)
        return self

    @cached_property
    def _reading(self) -> _Reading:
        """Read the boxes. A problem is part of the state, so that it replaces the old answer."""
        if not any(self.typed.get(name, "").strip() for name in ("cards", *_IN_THE_PLAY)):
            return _Reading()
        try:
            position = read_position(
                self.typed, dealer=self.dealer, target=self.target, uncalled=self.uncalled
            )
        except CribbageError as error:
            return _Reading(problem=str(error))
        return _Reading(position)

    @property
    def view(self) -> View | None:
        return self._reading.position.view if self._reading.position else None

    @property
    def choices(self) -> Analysis | None:
        return analyse(self.view) if self.view else None

    def apply(self, event: Event) -> Self:
        typed = {name: event.fields.get(name, "") for name in BOXES}
        is_unchanged = all(text == self.typed.get(name, "") for name, text in typed.items())
        retyped = replace(self, typed=typed, uncalled=self.uncalled and is_unchanged)
        match event.action:
            case "analyse":
                return retyped
            case "seat" if event.value == Seat.of(self.dealer):
                return self
            case "target" if event.value == str(self.target):
                return self
            case "seat":
                return replace(retyped, dealer=Seat.read(event.value) is Seat.DEALER)
            case "target":
                return replace(retyped, target=int(event.value))
            case "clear":
                return replace(self, typed=self.start().typed, clearings=self.clearings + 1)
        raise unknown_action(event)

    def draw(self) -> Markup:
        words = self._reading.problem
        problem = ui.remark_on(BOXES, verdict(False, words)) if words else NOTHING
        return ui.box("page cb-analyser", self._form(), ui.alert(showing=problem), self._answer())

    def _box(self, name: str, example: str | None = None) -> Markup:
        text = self.typed.get(name, "")
        return ui.field(
            BOXES[name], name, "analyse", example=example, value=text, key=self.clearings
        )

    def _form(self) -> Markup:
        seats = {Seat.DEALER: "Dealer", Seat.PONE: "Pone"}
        targets = {str(target): f"To {target}" for target in TARGETS}
        play = tag(
            "details",
            tag("summary", "In the play"),
            aside(
                "Above, type only the cards that you still hold. Here, type laid cards in order."
            ),
            ui.box("boxes", starmap(self._box, _IN_THE_PLAY.items())),
            open="" if any(self.typed.get(name) for name in _IN_THE_PLAY) else None,
        )
        return joined(
            ui.box("row", self._box("cards", "A 3 4 4 5 5")),
            ui.box("row", self._box("mine"), self._box("theirs")),
            ui.box(
                "row",
                ui.switch("You are", "seat", seats, Seat.of(self.dealer)),
                ui.switch("The game is", "target", targets, str(self.target)),
            ),
            play,
            ui.box(
                "row",
                ui.main_button("Analyse", "analyse"),
                ui.button("Clear", "clear"),
                ui.thinking(),
            ),
        )

    def _answer(self) -> Markup:
        if not (position := self._reading.position):
            return NOTHING
        view, choices = position.view, analyse(position.view)
        first, rest = choices[:_BEST_SHOWN], choices[_BEST_SHOWN:]
        more = tag(
            "details",
            tag("summary", f"The other {plural(len(rest), 'choice')}"),
            _ranked(view, rest),
        )
        best = headline(f"{'Lay' if view.starter else 'Throw'} {listed(choices[0].cards)}")
        return joined(
            ui.reply(ui.status(best), _cards_in_view(view), _ranked(view, first[:1])),
            _ranked(view, first[1:]),
            more if rest else NOTHING,
            map(aside, (*position.notes, how_exact(view))),
        )

    def picture(self) -> Markup:
        if not (view := self.view):
            return line("Type six cards and the scores, or a position in the play.")
        scores = line("You {}, your opponent {}.".format(*view.scores))
        return scores + _cards_in_view(view) + _ranked(view, analyse(view)[:_BEST_SHOWN])


def _cards_in_view(view: View) -> Markup:
    """Draw the cards that the player holds, and any that are in the count."""
    parts = [[f"You hold, as {view.seat}: ", faces.chips(view.cards)]]
    if view.pile:
        parts.append([f"The count is {count_of(view.pile)}: ", faces.chips(view.pile)])
    return row(map(div, parts), "0.2em 1.5em", "margin:0.3em 0")


def _ranked(view: View, choices: Analysis) -> Markup:
    return joined(_choice(view, choice) for choice in choices)


def _choice(view: View, choice: Choice) -> Markup:
    is_certain = choice.outlook and choice.outlook.wins
    chance = "for certain" if is_certain else roughly(choice.win, 1)
    wins, points = tag("b", f"wins {chance}"), div(f"{signed(choice.points, 2)} points")
    top = row([faces.chips(choice.cards), wins, points], "0.2em 1em")
    return tag(
        "div",
        top,
        div(faces.in_colour(_reason(view, choice.cards)), "font-size:0.9em"),
        kind="cb-ranked",
        style="padding:0.4em 0;border-top:1px solid rgba(128,128,128,0.4);max-width:46em",
    )


def _reason(view: View, cards: Cards) -> str:
    """Return the coach's reason for a choice of cards."""
    if cards == analyse(view)[0].cards:
        return advice.why_best_card(view) if view.starter else advice.why_best_throw(view)
    return advice.card_reason(view, cards[0]) if view.starter else advice.throw_reason(view, cards)
