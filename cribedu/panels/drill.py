"""Practise counting, with a diagnosis for every wrong answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from random import Random
from types import SimpleNamespace
from typing import Self

from markupsafe import Markup

from cribedu.cards import Card
from cribedu.display import counts, faces, tables
from cribedu.display.html import BLUE, NOTHING, aside, callout, headline, joined, line, tag
from cribedu.errors import whole_number
from cribedu.explanation import Explanation, running_totals
from cribedu.notation.words import listed
from cribedu.panels import Event, Panel, _counting, unknown
from cribedu.panels import _controls as ui
from cribedu.practice import log
from cribedu.practice.drill import moves
from cribedu.practice.drill.progress import STREAK_TO_MASTER, Progress
from cribedu.practice.drill.state import DrillState
from cribedu.practice.drill.topics import TOPICS
from cribedu.practice.log.entries import Entry
from cribedu.practice.questions import did, written

TOPIC_LABELS = {topic: topic.replace("-", " ").capitalize() for topic in TOPICS}


@dataclass(frozen=True)
class DrillPanel(DrillState, Panel):
    name: str = ""
    """Which drill this is, so that it can pick up where it was left."""
    attempt: str = field(default_factory=log.new_id)
    made: tuple[Entry, ...] = ()
    """The moves that the last change made."""

    @classmethod
    def start(cls, topic: str = "fifteens", *, style: str = "tap", seed: int | None = None) -> Self:
        number = Random().getrandbits(32) if seed is None else whole_number("seed", seed)
        first = cls.fresh(topic, style, Progress(number))
        name = f"{first.topic}/{first.style}/{seed}"
        entries = kept.entries(*moves.LOGGED) if (kept := log.current()) else []
        progress, attempts = moves.replay(entries, number)
        last = next((entry for entry in reversed(entries) if entry.get("drill") == name), None)
        left = attempts[last["attempt"]] if last else first
        if last is None or left.done:
            return replace(cls.fresh(left.topic, left.style, progress), name=name)
        state = {each.name: getattr(left, each.name) for each in fields(left)}
        return replace(cls(**state), progress=progress, name=name, attempt=last["attempt"])

    @property
    def shown(self) -> Explanation | SimpleNamespace:
        """The hand, starter and crib on show. A question that is not a hand has none."""
        return SimpleNamespace(hand=None, starter=None, crib=None) if self.task else self.count

    def entries_since(self, before: Self) -> Sequence[Entry]:
        return () if self.made is before.made else self.made

    def move_on(self, topic: str | None = None) -> Self:
        left = self if self.done or self.clean else self._play("reveal", {})
        return replace(DrillState.move_on(left, topic), name=self.name, made=left.made)

    def _play(self, move: str, answer: Mapping[str, str]) -> Self:
        entry = moves.recorded(self, move, answer) | {"drill": self.name, "attempt": self.attempt}
        return replace(moves.play(self, move, answer), made=(entry,))

    def apply(self, event: Event) -> Self:
        match event.action:
            case "topic":
                return self.move_on(event.value)
            case "style":
                return self.restyle(event.value)
            case "next":
                return self.move_on()
            case _ if self.done:  # A second click that was already on its way.
                return self
            case "tap":
                return self.tap(Card.parse(event.value))
            case "claim" | "total" | "subtotals" | "complete" | "hint" | "reveal":
                return self._play(event.action, _counting.answer(self, event))
        raise unknown(event)

    def draw(self) -> Markup:
        feedback = "" if self.feedback is None else counts.feedback(self.feedback)
        table = ui.box(
            "table",
            _counting.cards(self),
            tag("div", _answering(self), data_home=""),
            ui.alert(),
            ui.status(feedback, callout(line(self.hint), BLUE) if self.hint else ""),
        )
        return ui.box(
            "page",
            ui.box("row", ui.switch("Topic", "topic", TOPIC_LABELS, self.topic)),
            ui.box(
                "row",
                ""
                if self.task
                else ui.switch("How to answer", "style", _counting.STYLE_LABELS, self.style),
            ),
            ui.box(
                "columns",
                table,
                ui.box(
                    "count", _found(self), _summary(self.progress, self.topic), ui.log_trouble()
                ),
            ),
        )

    def picture(self) -> Markup:
        if self.task:
            return counts.task(self.task)
        topic = line(f"Topic: {TOPIC_LABELS[self.topic]}. What do these cards score?")
        return topic + faces.show(self.count.hand, self.count.starter, self.count.crib)


def _answering(state: DrillState) -> Markup:
    if state.done:
        return ui.box("row", ui.main_button("Next question" if state.task else "Next hand", "next"))
    reveal = ui.button("Show the working" if state.task else "Show the count", "reveal")
    return line(_counting.prompt(state)) + _counting.controls(state, reveal)


def _found(state: DrillState) -> Markup:
    if task := state.task:
        return line(task.working) + headline(written(task.right)) if state.done else NOTHING
    count = state.count
    if state.done:
        return ui.steps(count, count.steps) + counts.total(count) + counts.remarks(count)
    return ui.steps(count, running_totals(state.claimed))


def mastery_table(progress: Progress) -> Markup:
    rows = [
        (label, "✓ mastered" if progress.mastered(topic) else "not yet", f"{sum(r)} of {len(r)}")
        for topic, label in TOPIC_LABELS.items()
        if (r := progress.record(topic))
    ]
    return (
        tables.Table([("Topic", "Mastered?", "Right first time"), *rows], 2).html()
        if rows
        else NOTHING
    )


def _summary(progress: Progress, topic: str) -> Markup:
    notes = [
        f"To test again{f' in {TOPIC_LABELS[where]}' * (where != topic)}: you may have {did(m)}."
        for where, m, _ in progress.watched
    ]
    if uncovered := [TOPIC_LABELS[other] for other in progress.uncovered(topic)]:
        notes.append(
            f"To master Mixed, you still need a hand right first time in {listed(uncovered)}."
        )
    elif not progress.results:
        notes.append(
            f"Get {STREAK_TO_MASTER} right in a row with no slip or hint to master a topic."
        )
    return mastery_table(progress) + joined(map(aside, dict.fromkeys(notes)))
