"""The game, with a guide through its first deal. After that it is the ordinary game."""

from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.cards import Card, Cards
from cribedu.coach import first_deal
from cribedu.coach.coached_game import CoachedGame, Stage
from cribedu.display import faces
from cribedu.display.html import NOTHING, Content, div, line, row, tag
from cribedu.notation import CribbageError
from cribedu.panels import Event
from cribedu.panels import _controls as ui
from cribedu.panels.game import GamePanel, _buttons, _pace, _scene, _talk
from cribedu.progress import game_moves as moves
from cribedu.questions.moves import GiveAnswer
from cribedu.scoring import Kind

_NAME = "first-deal"
_OPTIONS = moves.Options(calling=True)
_KINDS_HELD = (Kind.FIFTEEN, Kind.PAIR, Kind.RUN)


@dataclass(frozen=True)
class FirstDealPanel(GamePanel):
    cutting: bool = False
    """The throw is chosen, and is made when the learner cuts."""

    @classmethod
    def start(cls) -> Self:  # type: ignore[override]
        return cls._opened(_NAME, first_deal.SEED, _OPTIONS)

    @staticmethod
    def _begin(seed: int, options: moves.Options) -> CoachedGame:
        return first_deal.begin(seed, options)

    @property
    def guided(self) -> bool:
        return first_deal.is_guided(self.game)

    @property
    def step(self) -> first_deal.Step:
        return first_deal.CUTTING if self.cutting else first_deal.step(self.game)

    def apply(self, event: Event) -> Self:
        if event.action == "again":
            return self._new_game(first_deal.SEED, _OPTIONS)
        return self._guided(event) if self.guided else super().apply(event)

    def _guided(self, event: Event) -> Self:
        step, stage = self.step, self.game.stage
        match event.action, stage:
            case "pick", _ if self.cutting:
                return self
            case "throw", Stage.THROW:
                if set(self.picked) != set(first_deal.THROW):
                    raise CribbageError(step.refusal or step.prompt)
                return replace(self, cutting=True)
            case "cut", _:
                return self._throw() if self.cutting else self
            case ("lay", Stage.LAY) | ("call", Stage.CALL | Stage.COUNT):
                if step.right and event.value != step.right:
                    raise CribbageError(step.refusal)
                if event.action == "call":
                    return self._make(GiveAnswer(event.value)) if step.right else self
            case "next", Stage.DEAL if event.value == _buttons.step_id(self.game):
                return self._make(moves.ChangeOptions({"calling": False}), moves.NextDeal())
        return super().apply(event)

    def _pick(self, card: Card) -> Self:
        if self.guided and self.game.stage is Stage.THROW and card not in first_deal.THROW:
            raise CribbageError(self.step.refusal)
        return super()._pick(card)

    def _computers_cards(self) -> Cards:
        return first_deal.computers_cards(self.game) if self.guided else super()._computers_cards()

    def _table(self) -> Content:
        if not self.guided:
            return super()._table()
        game, step = self.game, self.step
        news = _talk.news(game) if game.state.deal else NOTHING
        rule = ui.box("rule", faces.in_colour(step.rule)) if step.rule else NOTHING
        return (
            _to_cut(game) if self.cutting else _scene.scene(game, self.picked, helping=True),
            ui.reply(
                ui.status(news, rule, ui.box("prompt", faces.in_colour(step.prompt))),
                _buttons.due(game, ui.box("row", self._controls())),
            ),
            ui.alert(),
        )

    def _controls(self) -> Content:
        game = self.game
        match game.stage:
            case Stage.THROW if self.cutting:
                return ui.main_button("Cut", "cut")
            case Stage.THROW:
                return ui.main_button("Throw", "throw")
            case Stage.LAY | Stage.GO:
                return ui.button("Go", "go") if game.deal.turns_taken[3:] else NOTHING
            case Stage.REPLY:
                return _buttons.by_itself(game, _pace.pause(game) or 0)
            case Stage.CALL:
                return _buttons.calls(range(1, 5))
            case Stage.COUNT if self.step.right:
                return _buttons.calls(range(7, 11))
            case Stage.COUNT:
                return (ui.button(kind.capitalize(), "claim", kind.value) for kind in _KINDS_HELD)
        label = "Play on" if game.stage is Stage.DEAL else "Next"
        return ui.main_button(label, "next", _buttons.step_id(game))

    def _options(self) -> Markup:
        again = ui.box("row", ui.button("Start the first deal again", "again"))
        if self.guided:
            return tag("details", tag("summary", "Options"), again)
        ending = self.quitting or self.game.stage is Stage.OVER
        return super()._options() + (again if ending else NOTHING)

    def picture(self) -> Markup:
        return super().picture() + line(self.step.rule if self.guided else "")


def _to_cut(game: CoachedGame) -> Markup:
    kept = [card for card in game.view.cards if card not in first_deal.THROW]
    piles = faces.labelled("The deck", [faces.back()]), faces.labelled("The crib", [faces.back()])
    return div(
        [
            row(piles, "1.1em"),
            ui.box("mine", faces.labelled("Your cards", map(ui.still_card, kept))),
        ]
    )
