"""Type in a position, and see every choice ranked by the chance of winning, with its reason."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from markupsafe import Markup

from cribedu.cards import Cards, CardsLike, parse_cards
from cribedu.deal import GAME, Rules, Seat
from cribedu.display import faces
from cribedu.display.chances import roughly, signed
from cribedu.display.html import NOTHING, aside, div, headline, joined, line, row, tag, verdict
from cribedu.display.words import listed
from cribedu.game.analysis import Analysis, Choice, analyse, how_exact
from cribedu.game.view import View
from cribedu.kit.coach import advice as laying
from cribedu.kit.coach import advice as throwing
from cribedu.kit.panels import Declaration, Event, Panel, unknown
from cribedu.kit.panels import controls as ui
from cribedu.kit.progress.entries import TARGETS
from cribedu.kit.typed import BOXES, Position, read_position
from cribedu.notation import CribbageError, flag, read_choice
from cribedu.pegging import count_of

_IN_THE_PLAY = {"starter": "5S", "thrown": "2C 9D", "laid": "4H", "faced": "7D KC"}
"""Each box, and an example for it."""
_BEST_SHOWN = 4


class _Reading(NamedTuple):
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
    """Each gives new boxes, so that what was half typed goes too."""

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
        given = {"cards": cards, "starter": starter, "thrown": thrown}
        given |= {"laid": laid[0], "faced": laid[1]}
        typed = {
            name: c if isinstance(c, str) else str(parse_cards(c)) for name, c in given.items()
        }
        typed |= {"mine": str(mine), "theirs": str(theirs)}
        return cls(typed, flag("dealer", dealer), rules.target).checked()

    @classmethod
    def from_link(cls, parts: Mapping[str, str]) -> Self:
        typed = {"mine": "0", "theirs": "0"} | {box: parts[box] for box in BOXES if box in parts}
        dealer = Seat.read(parts.get("seat", Seat.DEALER)) is Seat.DEALER
        target = read_choice("target", parts.get("target", GAME), list(map(str, TARGETS)))
        uncalled = read_choice("uncalled", parts.get("uncalled", "no"), ("yes", "no")) == "yes"
        return cls(typed, dealer, int(target), uncalled)

    def checked(self) -> Self:
        if self._reading.problem:
            raise CribbageError(self._reading.problem)
        return self

    @cached_property
    def _reading(self) -> _Reading:
        """A problem is part of the state, so that no old answer stands under new cards."""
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
        read = replace(self, typed=typed, uncalled=self.uncalled and is_unchanged)
        match event.action:
            case "analyse":
                return read
            case "seat" if event.value == Seat.of(self.dealer):
                return self
            case "target" if event.value == str(self.target):
                return self
            case "seat":
                return replace(read, dealer=Seat.read(event.value) is Seat.DEALER)
            case "target":
                return replace(read, target=int(event.value))
            case "clear":
                return replace(self, typed=self.start().typed, clearings=self.clearings + 1)
        raise unknown(event)

    def draw(self) -> Markup:
        words = self._reading.problem
        problem = ui.about(BOXES, verdict(False, words)) if words else NOTHING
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
            aside("Give the cards that you still hold above, and those laid here, in order."),
            ui.box("boxes", (self._box(*each) for each in _IN_THE_PLAY.items())),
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
        more = tag("details", tag("summary", f"The other {len(rest)}"), _ranked(view, rest))
        advice = headline(f"{'Lay' if view.starter else 'Throw'} {listed(choices[0].cards)}")
        return joined(
            ui.reply(ui.status(advice), _table(view), _ranked(view, first[:1])),
            _ranked(view, first[1:]),
            more if rest else NOTHING,
            map(aside, (*position.notes, how_exact(view))),
        )

    def picture(self) -> Markup:
        if not (view := self.view):
            return line("Type six cards and the scores, or a position in the play.")
        scores = line("You {}, your opponent {}.".format(*view.scores))
        return scores + _table(view) + _ranked(view, analyse(view)[:_BEST_SHOWN])


def _table(view: View) -> Markup:
    parts = [[f"You hold, as {view.seat}: ", faces.chips(view.cards)]]
    if view.pile:
        parts.append([f"The count is {count_of(view.pile)}: ", faces.chips(view.pile)])
    return row(map(div, parts), "0.2em 1.5em", "margin:0.3em 0")


def _ranked(view: View, choices: Analysis) -> Markup:
    return joined(_choice(view, choice) for choice in choices)


def _choice(view: View, choice: Choice) -> Markup:
    is_certain = choice.outlook and choice.outlook.wins
    chance = "for certain" if is_certain else roughly(choice.win, 1)
    figures = f"wins {chance}", f"{signed(choice.points, 2)} points"
    top = row([faces.chips(choice.cards), tag("b", figures[0]), div(figures[1])], "0.2em 1em")
    return tag(
        "div",
        top,
        div(faces.in_colour(_why(view, choice.cards)), "font-size:0.9em"),
        kind="cb-ranked",
        style="padding:0.4em 0;border-top:1px solid rgba(128,128,128,0.4);max-width:46em",
    )


def _why(view: View, cards: Cards) -> str:
    if cards == analyse(view)[0].cards:
        return laying.why_best_card(view) if view.starter else throwing.why_best_throw(view)
    return (
        laying.card_reason(view, cards[0]) if view.starter else throwing.throw_reason(view, cards)
    )
