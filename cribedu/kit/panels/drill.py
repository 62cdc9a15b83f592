"""Practise one question after another, with a diagnosis for every wrong answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple, Self

from markupsafe import Markup

from cribedu.cards import Card, Cards
from cribedu.display import counts
from cribedu.display.colours import BLUE
from cribedu.display.html import NOTHING, callout, line, tag
from cribedu.explanation import running_totals
from cribedu.kit import drill
from cribedu.kit.drill import DrillState
from cribedu.kit.panels import Declaration, Event, Panel, answers
from cribedu.kit.panels import controls as ui
from cribedu.kit.panels.answers import Gaps
from cribedu.kit.panels.working import Picked, saved_working
from cribedu.kit.progress.entries import (
    DrillEntry,
    DrillViewEntry,
    LogEntry,
    Working,
    WorkingEntry,
    new_id,
)
from cribedu.kit.questions.attempts import Attempt, Counting, Move, Reveal, Style
from cribedu.kit.questions.mistakes import Topic
from cribedu.notation import whole_number

_ABOUT_THE_GAPS = (
    "The diagram is for your working, and only the answer is marked. "
    "Once you have tried an answer or taken a hint, any wrong gap is pointed out."
)


@dataclass(frozen=True)
class DrillPanel(Panel):
    """Hands made for a topic, answered before anything is revealed.

    `style` is "tap", "total" or "subtotals". Everyone with the same `seed` gets the same hands,
    apart from those that retest their own mistakes. `topic` and `style` can be read, set and
    observed. `hand`, `starter`, `crib` and the `mastered` topics can be read and observed.
    """

    declaration = Declaration(
        "Drill",
        settable=("topic", "style"),
        read_only=("hand", "starter", "crib", "mastered"),
        waits_for_the_log=True,
        answering_action="gap",
    )

    state: DrillState
    seed: int
    name: str
    """The drill's name in the log, by which it picks up where it was left."""
    attempt_id: str = field(default_factory=new_id)
    last: str = ""
    """The id of the drill's latest entry in the log."""
    new_entries: tuple[LogEntry, ...] = ()
    """The entries for the log that the latest change made."""
    overtaken: bool = False
    """Whether another tab has just moved the drill on."""
    in_the_gaps: Working = field(default_factory=dict)
    """What has been typed in the question's diagram."""

    @classmethod
    def start(cls, topic: str = "fifteens", *, style: str = "tap", seed: int | None = None) -> Self:
        dealing_seed = Random().getrandbits(32) if seed is None else whole_number("seed", seed)
        topic, style = Topic.read(topic), Style.read(style)
        name = f"{topic}/{style}/{seed}"
        if saved := drill.resume(name):
            return cls._resumed(saved, dealing_seed, name)
        return cls(
            DrillState.next_question(topic, style, drill.mastery(), dealing_seed),
            dealing_seed,
            name,
        )

    @classmethod
    def _resumed(cls, saved: drill.ResumedDrill, seed: int, name: str) -> Self:
        """Rebuild a drill from the log, with the cards that were tapped and the gaps filled in."""
        panel = cls(saved.state, seed, name, saved.attempt_id, saved.last)
        for card in panel._picked.saved_cards():
            panel = panel._tap(card)
        return replace(panel, in_the_gaps=saved_working(panel.gaps_name))

    def caught_up(self) -> Self:
        saved = drill.resume(self.name)
        if saved and saved.last != self.last:
            return replace(self._resumed(saved, self.seed, self.name), overtaken=True)
        if self.last and not saved:  # The learner has started again.
            state = DrillState.next_question(self.topic, self.style, drill.mastery(), self.seed)
            return type(self)(state, self.seed, self.name, overtaken=True)
        mastery = saved.state.mastery if saved else drill.mastery()
        state = replace(self.state, mastery=mastery)
        return replace(self, state=state, in_the_gaps=saved_working(self.gaps_name))

    def was_overtaken(self, before: Self) -> bool:
        return self.last != before.last

    @property
    def topic(self) -> Topic:
        return self.state.topic

    @property
    def style(self) -> Style:
        return self.state.attempt.style

    @property
    def mastered(self) -> tuple[Topic, ...]:
        return self.state.mastery.mastered

    @property
    def counting(self) -> Counting | None:
        """The attempt, if the question is a hand."""
        return self.state.attempt if isinstance(self.state.attempt, Counting) else None

    @property
    def hand(self) -> Cards | None:
        return self.counting.count.hand if self.counting else None

    @property
    def starter(self) -> Card | None:
        return self.counting.count.starter if self.counting else None

    @property
    def crib(self) -> bool | None:
        return self.counting.count.crib if self.counting else None

    @property
    def _picked(self) -> Picked:
        return Picked(self.name, self.last, self.counting.tapped if self.counting else ())

    @property
    def gaps_name(self) -> str:
        """The name under which the log has the working in this question's diagram."""
        return f"gaps/{self.attempt_id}"

    @property
    def _gaps(self) -> Gaps:
        question = self.state.attempt.question
        return Gaps(question, question.description, self.in_the_gaps)

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        entries = () if self.new_entries is before.new_entries else self.new_entries
        return [*entries, *self._picked.entries_since(before._picked)]

    def move_on(self, topic: str | None = None) -> Self:
        """Deal the next question. Leaving a question after a slip counts as not clean."""
        attempt, chosen = self.state.attempt, Topic.read(topic or self.topic)
        finished = (
            replace(self, new_entries=()) if attempt.done or attempt.clean else self._make(Reveal())
        )
        state = DrillState.next_question(chosen, self.style, finished.state.mastery, self.seed)
        view = drill.view_of(state, self.name, new_id())
        return self._logging(state, *finished.new_entries, last=view)

    def with_topic(self, topic: str) -> Self:
        return self.move_on(topic)

    def with_style(self, style: str) -> Self:
        state = replace(self.state, attempt=self.state.attempt.restyled(Style.read(style)))
        return self._logging(state, last=drill.view_of(state, self.name, self.attempt_id))

    def _make(self, move: Move) -> Self:
        """Make a move in the attempt, and log it."""
        entry = drill.entry_for(move, self.state, self.name, self.attempt_id)
        return self._logging(self.state.after(move), last=entry)

    def _logging(
        self, state: DrillState, *first: LogEntry, last: DrillEntry | DrillViewEntry
    ) -> Self:
        """Move to a new state, with the entries that record the move. `last` is the latest."""
        panel = type(self)(state, self.seed, self.name, last.attempt, last.id, (*first, last))
        same_question = last.attempt == self.attempt_id
        return replace(panel, in_the_gaps=self.in_the_gaps) if same_question else panel

    def _ready_for_working(self) -> Self:
        """Log the first question if need be, since working can come back only with its question."""
        if self.last:
            return replace(self, new_entries=(), overtaken=False)
        return self._logging(self.state, last=drill.view_of(self.state, self.name, self.attempt_id))

    def _tap(self, card: Card) -> Self:
        if not self.counting:
            return self
        state = replace(self.state, attempt=self.counting.tap(card))
        return replace(self._ready_for_working(), state=state)

    def _fill_a_gap(self, event: Event) -> Self:
        if (typed := self._gaps.after(event)) == self.in_the_gaps:
            return self
        ready = self._ready_for_working()
        entries = (*ready.new_entries, WorkingEntry(self.gaps_name, typed))
        return replace(ready, in_the_gaps=typed, new_entries=entries)

    def apply(self, event: Event) -> Self:
        counting = self.counting
        match event.action:
            case "topic":
                return self if event.value == self.topic else self.move_on(event.value)
            case "style":
                return self if event.value == self.style else self.with_style(event.value)
            case "gap":
                return self._fill_a_gap(event)
            case "next":
                return self.move_on()
            case _ if self.state.attempt.done:  # A second click that was already on its way.
                return replace(self, overtaken=False)
            case "tap":
                return self._tap(Card.parse(event.value))
        return self._make(answers.move_for(event, counting.tapped if counting else ()))

    def draw(self) -> Markup:
        attempt, mastery = self.state.attempt, self.state.mastery
        parts = (
            _counting_parts(self.counting) if self.counting else _typing_parts(attempt, self._gaps)
        )
        hint = callout(line(attempt.hint), BLUE) if attempt.hint else NOTHING
        table = ui.box(
            "table",
            parts.question,
            ui.home(parts.controls),
            ui.alert(),
            ui.catching_up("This practice", self.overtaken),
            ui.status(ui.reply(answers.latest_verdict(attempt), hint)),
            # A verdict on a gap is a hint, so a question that can still be clean gets none.
            self._gaps.remarks(judging=attempt.done or not attempt.clean),
            parts.styles,
        )
        topics = ui.switch("Topic", "topic", {t: t.label for t in Topic}, self.topic)
        summary = answers.mastery_table(mastery), answers.still_to_do(mastery, self.topic)
        return ui.box(
            "page",
            ui.fold(["Topic: ", tag("b", self.topic.label)], ui.box("row", topics)),
            ui.box("columns", table, ui.box("count", parts.working, summary, ui.log_trouble())),
        )

    def picture(self) -> Markup:
        question = self.state.attempt.question
        return line(f"Topic: {self.topic.label}. {question.prompt}") + question.picture()


class _Parts(NamedTuple):
    """The parts of a drill that differ between a hand to count and a number to type."""

    question: Markup
    controls: Markup
    working: Markup
    styles: Markup = NOTHING


def _typing_parts(attempt: Attempt, gaps: Gaps) -> _Parts:
    question = attempt.question
    asked = question.picture() + line(question.prompt) + gaps.diagram("gap", _ABOUT_THE_GAPS)
    if attempt.done:
        return _Parts(asked, _next_button("Next question"), attempt.question.solution())
    reveal = ui.quiet_button("Show the working", "reveal")
    return _Parts(asked, answers.typing_controls(attempt, reveal), NOTHING)


def _counting_parts(counting: Counting) -> _Parts:
    count = counting.count
    if counting.done:
        controls = _next_button("Next hand")
        working = (
            answers.count_figure(count, count.steps) + counts.total(count) + counts.remarks(count)
        )
    else:
        buttons = answers.counting_controls(counting, ui.quiet_button("Show the count", "reveal"))
        controls = line(answers.counting_prompt(counting)) + buttons
        working = answers.count_figure(count, running_totals(counting.claimed))
    styles = ui.fold("Ways to answer", ui.box("row", answers.style_switch(Style, counting.style)))
    return _Parts(ui.box("baize", answers.cards_to_count(counting)), controls, working, styles)


def _next_button(label: str) -> Markup:
    return ui.box("row", ui.main_button(label, "next"))
