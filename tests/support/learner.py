"""Play the game's panel with no browser."""

import html
import re

from cribedu import game
from cribedu.kit.coach.coached_game import Stage
from cribedu.kit.panels import Live, game_scene
from cribedu.kit.panels.game import GamePanel
from tests.support import oracle

CASUAL = game.player("casual")


class Learner:
    """Someone at the panel, who plays as the casual player does."""

    def __init__(self, *args, panel=GamePanel, **options):
        self.live = Live(panel.start(*args, **options))

    @property
    def coached(self):
        return self.live.panel.game

    @property
    def text(self):
        return html.unescape(re.sub("<[^>]+>", " ", self.live.markup))

    @property
    def true_count(self):
        count = (self.coached.counting or self.coached.checking).count
        return oracle.total(count.hand, count.starter, count.crib)

    @property
    def true_call(self):
        return oracle.pegged([card.rank for card in self.coached.deal.last_count])

    def send(self, action, value="", **fields):
        self.live.receive({"action": action, "value": value, "fields": fields})

    def step(self):
        match self.coached.stage:
            case Stage.THROW:
                for card in CASUAL.discard(self.coached.view):
                    self.send("pick", card.code)
                self.send("throw")
            case Stage.LAY:
                self.send("lay", CASUAL.lay(self.coached.view).code)
            case Stage.GO:
                self.send("go")
            case Stage.COUNT:
                self.send("total", total=str(self.true_count))
            case Stage.CALL:
                self.send("call", str(self.true_call))
            case Stage.CHECK:
                self.send("challenge", really=str(self.true_count))
            case _:
                self.send("next", game_scene.step_id(self.coached))

    def until(self, stage, test=lambda: True):
        for _ in range(400):
            if self.coached.stage == stage and test():
                return self
            self.step()
        raise AssertionError(f"The game never came to {stage}")
