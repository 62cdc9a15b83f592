"""A game against the computer with a coach, and the same game with a guide for a first deal.

These panels turn presses into moves. `game_scene` and `game_review` draw the game.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Self
from urllib.parse import parse_qsl

from markupsafe import Markup

from cribedu.cards import Card, Cards, toggled
from cribedu.display import faces
from cribedu.display.colours import BLUE, ORANGE
from cribedu.display.html import NOTHING, Content, callout, div, line, row, tag
from cribedu.display.words import listed
from cribedu.game.players import Level
from cribedu.kit.coach import coached_game, first_deal, review
from cribedu.kit.coach.coached_game import CoachedGame, Stage
from cribedu.kit.panels import (
    Declaration,
    Event,
    Panel,
    answers,
    game_review,
    game_scene,
    unknown_action,
)
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.analyser import AnalyserPanel
from cribedu.kit.panels.working import Picked
from cribedu.kit.progress import entries as moves
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import GameEntry, LogEntry
from cribedu.kit.questions.attempts import Counting, GiveAnswer, Style, TakeHint
from cribedu.notation import CribbageError, flag, read_choice, whole_number
from cribedu.pegging import LIMIT
from cribedu.scoring import Kind

_PARTLY_READ = "Part of your saved game could not be read. The game goes on from before that part."


@dataclass(frozen=True)
class GamePanel(Panel):
    """A game against the computer. You count your own cards, and a coach looks on.

    `level` is "random", "casual" or "expert". Everyone with the same `seed` gets the same deals.
    `scores`, yours and then the computer's, can be read and observed.
    """

    declaration = Declaration("Game", read_only=("scores",), waits_for_the_log=True)

    game: CoachedGame
    name: str
    """The game's name in the log, by which it picks up where it was left."""
    last: str = ""
    """The id of the latest move in the log."""
    new_entries: tuple[LogEntry, ...] = ()
    """The entries for the log that the latest change made."""
    picked: tuple[Card, ...] = ()
    """The cards that are picked to be thrown."""
    hint: str = ""
    warning: str = ""
    quitting: bool = False
    """Whether the learner is being asked if they mean to give up."""
    overtaken: bool = False
    """Whether another tab has just moved the game on."""
    analyser: AnalyserPanel | None = None
    """A position from the review, while it is open in place of the game."""

    @classmethod
    def start(
        cls, level: str = "casual", *, seed: int | None = None, muggins: bool = False
    ) -> Self:
        dealing_seed = Random().getrandbits(32) if seed is None else whole_number("seed", seed)
        options = moves.Options(Level.read(level), muggins=flag("muggins", muggins))
        return cls._opened(coached_game.name_for(options, seed), dealing_seed, options)

    @staticmethod
    def _begin(seed: int, options: moves.Options) -> CoachedGame:
        """Make a new game. The first deal overrides this, to use its chosen cards."""
        return CoachedGame.begin(seed, options)

    @classmethod
    def _opened(cls, name: str, seed: int, options: moves.Options) -> Self:
        """Resume the game that the log has under this name, or else begin a new game."""
        warning = _PARTLY_READ if log.latest(GameEntry, name) else ""
        panel = cls._resumed(name) or cls(cls._begin(seed, options), name, warning=warning)
        return panel.with_saved_picks()

    @classmethod
    def _resumed(cls, name: str) -> Self | None:
        """Replay the game that the log has under this name, if it has one that can be read."""
        if not (saved := coached_game.resume(name, cls._begin)):
            return None
        hint = review.hint(saved.game) if saved.hinted else ""
        warning = "" if saved.whole else _PARTLY_READ
        return cls(saved.game, name, saved.last, hint=hint, warning=warning)

    def caught_up(self) -> Self:
        latest = log.latest(GameEntry, self.name)
        if (latest.id if latest else "") == self.last:
            return self
        afresh = self._begin(self.game.state.seed, self.game.options)
        now = self._resumed(self.name) or type(self)(afresh, self.name)
        return replace(now.with_saved_picks(), overtaken=True) if now.was_overtaken(self) else self

    def was_overtaken(self, before: Self) -> bool:
        return self.last != before.last

    @property
    def scores(self) -> tuple[int, int]:
        return self.game.scores

    @property
    def _picks(self) -> Picked:
        counting = self.game.counting
        return Picked(self.name, self.last, counting.tapped if counting else self.picked)

    def with_saved_picks(self) -> Self:
        """Pick again the cards that the log has as picked since the latest move."""
        panel = self
        with suppress(CribbageError):  # A damaged entry may name cards that cannot be picked.
            for card in self._picks.saved_cards():
                panel = panel._pick(card)
        return panel

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        entries = () if self.new_entries is before.new_entries else self.new_entries
        return [*entries, *self._picks.entries_since(before._picks)]

    def apply(self, event: Event) -> Self:
        """Make the move that a press means, or none if the game has moved on since the press."""
        game, options = self.game, self.game.options
        match event.action:
            case "open":
                return replace(self, analyser=AnalyserPanel.from_link(dict(parse_qsl(event.value))))
            case "close":
                return replace(self, analyser=None)
            case _ if self.analyser:
                return replace(self, analyser=self.analyser.apply(event))
            case "quit" | "stay":
                return replace(self, quitting=event.action == "quit")
            case "new":
                may_restart = self.quitting or game.stage is Stage.OVER
                # The next seed keeps a class that shares one together.
                return self._new_game(game.state.seed + 1, options) if may_restart else self
            case "level" | "target" | "style" if event.value == str(getattr(options, event.action)):
                return self
            case "level":
                return self._change_options(level=Level.read(event.value))
            case "target":
                target = int(read_choice("target", event.value, list(map(str, moves.TARGETS))))
                return self._change_options(target=target) if game.stage is Stage.CUT else self
            case "style":
                return self._change_options(style=Style.read(event.value))
            case action if action in game_scene.TOGGLES:
                return self._change_options(**{action: not getattr(options, action)})
            case "hint":
                return self._hint()
            case "pick" | "tap":
                return self._pick(Card.parse(event.value))
            case "next":
                return self._next() if event.value == game_scene.step_id(game) else self
            case "throw":
                return self._throw() if game.stage is Stage.THROW else self
            case "lay":
                return self._lay(Card.parse(event.value))
            case "go":
                return self._say_go()
            case "call":
                return self._make(GiveAnswer(event.value)) if game.calling else self
            case "agree":
                return self._make(moves.Agree()) if game.checking else self
            case "challenge":
                return self._challenge(event.fields.get("really", "")) if game.checking else self
            case "claim" | "complete" | "total":
                return self._count(game.counting, event) if game.counting else self
        raise unknown_action(event)

    def _make(self, *moves_made: moves.GameMove) -> Self:
        """Make some moves and log them. The game's opening is logged with its first move."""
        entries = [] if self.last else [coached_game.opening(self.name, self.game)]
        game = self.game
        for move in moves_made:
            game = game.after(move)
            entries.append(GameEntry(self.name, entries[-1].id if entries else self.last, move))
        logged = (*entries, *coached_game.miscounts(self.game, game))
        return type(self)(game, self.name, entries[-1].id, logged)

    def _new_game(self, seed: int, options: moves.Options) -> Self:
        opening = coached_game.opening(self.name, fresh := self._begin(seed, options))
        return type(self)(fresh, self.name, opening.id, (opening,))

    def _change_options(self, **changes: object) -> Self:
        return replace(self._make(moves.ChangeOptions(changes)), picked=self.picked)

    def _computers_cards(self) -> Cards:
        return self.game.computers_cards()

    def _next(self) -> Self:
        """Take the step that needs no choice: the cut, the computer's card, a show or a deal."""
        match self.game.stage:
            case Stage.CUT:
                return self._make(moves.CutForDeal())
            case Stage.REPLY:
                return self._make(moves.Reply(self._computers_cards()[0]))
            case Stage.SHOW:
                return self._make(self.game.next_show())
        return self._make(moves.NextDeal())

    def _challenge(self, typed: str) -> Self:
        if not typed.strip():
            raise CribbageError("To challenge, first type the total that you think is right.")
        return self._make(GiveAnswer(typed))

    def _throw(self) -> Self:
        if len(self.picked) != 2:
            raise CribbageError("Tap two cards to throw first.")
        return self._make(moves.ThrowToCrib(Cards(self.picked), self._computers_cards()))

    def _lay(self, card: Card) -> Self:
        if self.game.stage is Stage.GO:
            raise CribbageError(f"That card would take the count past {LIMIT}. Say go.")
        return self._make(moves.Lay(card)) if self.game.stage is Stage.LAY else self

    def _say_go(self) -> Self:
        if self.game.stage is Stage.LAY:
            fitting = listed(self.game.view.legal, "or")
            raise CribbageError(f"You may say go only when no card fits. Lay {fitting}.")
        return self._make(moves.SayGo()) if self.game.stage is Stage.GO else self

    def _count(self, counting: Counting, event: Event) -> Self:
        if event.action == "complete" and counting.tapped:
            raise CribbageError("Say what those cards make first, or tap them to put them back.")
        return self._make(answers.move_for(event, counting.tapped))

    def _pick(self, card: Card) -> Self:
        """Pick or put back a card, either for a combination in a count or for the throw."""
        if counting := self.game.counting:
            return replace(
                self, game=replace(self.game, counting=counting.tap(card)), overtaken=False
            )
        if self.game.stage is not Stage.THROW or card not in self.game.view.cards:
            return self
        if len(picked := toggled(self.picked, card)) > 2:
            raise CribbageError("You throw only two cards. Tap a chosen card to take it back.")
        return replace(self, picked=picked, overtaken=False)

    def _hint(self) -> Self:
        return replace(self._make(TakeHint()), picked=self.picked, hint=review.hint(self.game))

    def draw(self) -> Markup:
        if self.analyser:
            back = ui.button("Back to the game", "close")
            return tag("div", ui.reply(back), self.analyser.draw(), data_key="open", data_home="")
        game, over = self.game, self.game.stage is Stage.OVER
        return ui.box(
            "page cb-game",
            div(callout(line(self.warning), ORANGE) if self.warning else ""),
            ui.box("score", game_scene.scoreboard(game)),
            ui.box("table", self._table(), ui.catching_up("This game", self.overtaken)),
            game_review.on_the_game(game)
            if over
            else ui.box("count", game_scene.count_so_far(game)),
            ui.box("options", self._options()),
            ui.log_trouble(),
        )

    def _table(self) -> Content:
        game = self.game
        attempt = game.counting or game.calling
        hint = attempt.hint if attempt else self.hint
        coaching, prompt = game_review.on_the_deal(game), game_scene.prompt(game)
        words = (prompt, coaching) if game.stage is Stage.OVER else (coaching, prompt)
        return (
            game_scene.scene(game, self.picked),
            ui.status(game_scene.news(game), words),
            game_scene.replaced_each_stage(game, game_scene.move_buttons(game, len(self.picked))),
            ui.thinking(),
            ui.alert(),
            tag("div", ui.reply(callout(line(hint), BLUE) if hint else ""), aria_live="polite"),
        )

    def _options(self) -> Markup:
        return game_scene.option_buttons(self.game, self.quitting)

    def picture(self) -> Markup:
        return game_scene.picture(self.game)


# The first deal

_FIRST_DEAL_NAME = "first-deal"
_FIRST_DEAL_OPTIONS = moves.Options(calling=True)
_KINDS_HELD = (Kind.FIFTEEN, Kind.PAIR, Kind.RUN)


@dataclass(frozen=True)
class FirstDealPanel(GamePanel):
    """One deal with chosen cards, and each rule as it is needed. The game then goes on to 121.

    `scores`, yours and then the computer's, can be read and observed.
    """

    declaration = Declaration("FirstDeal", read_only=("scores",), waits_for_the_log=True)

    cutting: bool = False
    """Whether the throw has been chosen. It is made when the learner cuts."""
    rules_read: int = 0
    """How many of this step's `read_first` rules have been read. Reading is not a logged move."""

    @classmethod
    def start(cls) -> Self:  # type: ignore[override]
        return cls._opened(_FIRST_DEAL_NAME, first_deal.SEED, _FIRST_DEAL_OPTIONS)

    @staticmethod
    def _begin(seed: int, options: moves.Options) -> CoachedGame:
        return first_deal.begin(seed, options)

    @property
    def guided(self) -> bool:
        return first_deal.is_guided(self.game)

    @property
    def unread(self) -> tuple[str, ...]:
        """The rules that the learner has yet to read before the next move."""
        return first_deal.step(self.game).read_first[self.rules_read :]

    @property
    def step(self) -> first_deal.GuideStep:
        if self.unread:
            return first_deal.GuideStep(self.unread[0], "Press Next.")
        return first_deal.CUTTING if self.cutting else first_deal.step(self.game)

    def apply(self, event: Event) -> Self:
        if event.action == "read":
            is_due = self.guided and self.unread and event.value == self._reading_id
            return replace(self, rules_read=self.rules_read + 1) if is_due else self
        if event.action == "again":
            return self._new_game(first_deal.SEED, _FIRST_DEAL_OPTIONS)
        return self._apply_with_guide(event) if self.guided else super().apply(event)

    @property
    def _reading_id(self) -> str:
        """Name the rule on show, so that a repeated press of Next does not skip another rule."""
        return f"{game_scene.step_id(self.game)}/{self.rules_read}"

    def _apply_with_guide(self, event: Event) -> Self:
        """Act on a press during the first deal, and refuse any move but the one that is taught."""
        step, stage = self.step, self.game.stage
        match event.action, stage:
            case "lay", _ if self.unread:
                raise CribbageError("Read the new rule first, and then press Next.")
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
            case "next", Stage.DEAL if event.value == game_scene.step_id(self.game):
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
        news = game_scene.news(game) if game.state.deal else NOTHING
        rule = ui.box("rule", faces.in_colour(step.rule)) if step.rule else NOTHING
        return (
            _scene_before_the_cut(game)
            if self.cutting
            else game_scene.scene(game, self.picked, helping=True),
            ui.reply(
                ui.status(news, rule, ui.box("prompt", faces.in_colour(step.prompt))),
                game_scene.replaced_each_stage(game, ui.box("row", self._controls())),
            ),
            ui.alert(),
        )

    def _controls(self) -> Content:
        game = self.game
        if self.unread:
            return ui.main_button("Next", "read", self._reading_id)
        match game.stage:
            case Stage.THROW if self.cutting:
                return ui.main_button("Cut", "cut")
            case Stage.THROW:
                return ui.main_button("Throw", "throw")
            case Stage.LAY | Stage.GO:
                go_is_taught = len(game.deal.turns_taken) > 3
                return ui.button("Go", "go") if go_is_taught else NOTHING
            case Stage.REPLY:
                return game_scene.automatic_next(game, game_scene.pause(game) or 0)
            case Stage.CALL:
                return game_scene.call_buttons(range(1, 5))
            case Stage.COUNT if self.step.right:
                return game_scene.call_buttons(range(7, 11))
            case Stage.COUNT:
                return (ui.button(kind.capitalize(), "claim", kind.value) for kind in _KINDS_HELD)
        label = "Play on" if game.stage is Stage.DEAL else "Next"
        return ui.main_button(label, "next", game_scene.step_id(game))

    def _options(self) -> Markup:
        again = ui.box("row", ui.button("Start the first deal again", "again"))
        if self.guided:
            return ui.fold("Options", again)
        ending = self.quitting or self.game.stage is Stage.OVER
        return super()._options() + (again if ending else NOTHING)

    def picture(self) -> Markup:
        return super().picture() + line(self.step.rule if self.guided else "")


def _scene_before_the_cut(game: CoachedGame) -> Markup:
    """Draw the table after the throw is chosen and before the starter is cut."""
    kept = [card for card in game.view.cards if card not in first_deal.THROW]
    piles = faces.labelled("The deck", [faces.back()]), faces.labelled("The crib", [faces.back()])
    return div(
        [
            row(piles, "1.1em"),
            ui.box("mine", faces.labelled("Your cards", map(ui.still_card, kept))),
        ]
    )
