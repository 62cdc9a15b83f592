"""The controls with which a learner answers, which several panels share.

In order, they are a box for a number, the gaps in a diagram, and the controls for a question in a
drill or a game. The figure of a count and the summary of what is mastered come last.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.cards import Card, Cards, codes
from cribedu.display import counts, faces
from cribedu.display.html import NOTHING, Content, aside, headline, joined, line, tag
from cribedu.display.tables import Table
from cribedu.display.words import listed
from cribedu.explanation import CountStep, Explanation
from cribedu.kit.drill import STREAK_TO_MASTER, Mastery, Watched
from cribedu.kit.panels import Event, unknown_action
from cribedu.kit.panels import controls as ui
from cribedu.kit.progress.entries import Working
from cribedu.kit.questions.attempts import (
    Attempt,
    Claim,
    Complete,
    Counting,
    GiveAnswer,
    GiveSubtotals,
    Move,
    Reveal,
    Style,
    TakeHint,
)
from cribedu.kit.questions.exercises import verdict_on
from cribedu.kit.questions.mistakes import Topic
from cribedu.kit.questions.question import DealtQuestion, Feedback, Question, draw_feedback
from cribedu.notation import CribbageError
from cribedu.scoring import PARTS, Kind

# A box for a number


@dataclass(frozen=True)
class AnswerBox:
    """What a learner typed in one box, and what they are told about it."""

    label: str
    name: str
    """The name under which the page sends the box's text."""
    typed: str = ""
    feedback: Feedback | None = None

    def checked(self, event: Event, question: Question) -> Self:
        """Return the box after a press of its Check button."""
        if not (typed := event.fields[self.name].strip()):
            raise CribbageError("Type your answer in the box first.")
        return self.judged(typed, question)

    def judged(self, typed: str, question: Question) -> Self:
        """Return the box with this text in it, and with the verdict on the text."""
        return replace(self, typed=typed, feedback=verdict_on(question, typed) if typed else None)

    def queried(self, typed: str, question: DealtQuestion) -> Self:
        """Return the box with this text in it, and with any query on how the number is written.

        The query never shows whether the number is right.
        """
        if not typed:
            return self.emptied()
        try:
            question.read(typed)
        except CribbageError as error:
            return replace(self, typed=typed, feedback=Feedback(False, str(error)))
        doubt = question.doubt_about(typed)
        query = Feedback(False, doubt, tried=False) if doubt else None
        return replace(self, typed=typed, feedback=query)

    def emptied(self, news: Feedback | None = None) -> Self:
        """Empty the box. Any `news` of the last question stays until the learner types."""
        return replace(self, typed="", feedback=news)

    def draw(self, *more_buttons: Markup, key: str = "") -> Markup:
        """Draw the box, its Check button and the verdict. Each `key` gets a new box on the page."""
        box = ui.field(self.label, self.name, "check", key=key, example="", value=self.typed)
        return self._with_controls(box, ui.main_button("Check", "check"), *more_buttons)

    def draw_finished(self, button: Markup) -> Markup:
        """Draw the verdict on the last answer of all, with a button where the box was."""
        return self._with_controls(button)

    def _with_controls(self, *controls: Markup) -> Markup:
        return tag("div", controls, kind="cb-row", data_home="") + ui.alert() + self.remark()

    def remark(self) -> Markup:
        """Draw the verdict, which the page hides as soon as the text in the box is changed."""
        return ui.status(ui.remark_on([self.name], draw_feedback(self.feedback)))


# A diagram's gaps

_MAX_TYPED = 200


@dataclass(frozen=True)
class Gaps:
    """The gaps in a question's diagram, as answer boxes. They hold working, which earns no mark."""

    question: DealtQuestion
    place: str
    """A name that tells this diagram's boxes from those of any other in the panel."""
    typed: Working
    """The text in each gap that has any, by the gap's label."""

    def after(self, event: Event) -> Working:
        """Return the text in the gaps once a box has been left, which may be another diagram's."""
        typed = dict(self.typed)
        for gap in self.question.gaps:
            if event.value == self._box(gap).name:
                typed[gap.prompt] = event.fields[event.value].strip()[:_MAX_TYPED]
        return {label: text for label, text in typed.items() if text}

    def diagram(self, action: str, note: str) -> Markup:
        """Draw the diagram, with a `note` under it. Leaving one of its boxes sends `action`."""
        if not self.question.gaps:
            return NOTHING
        boxes = {
            box.label: ui.gap(box.label, box.name, action, box.typed)
            for box in map(self._box, self.question.gaps)
        }
        return tag("div", self.question.to_fill_in(boxes), aside(note), data_key=self.place)

    def remarks(self, *, judging: bool) -> Markup:
        """Query how the gaps' numbers are written or, if `judging`, give a hint for each slip.

        The remarks belong under a question's controls, where they cannot move a button as it is
        pressed.
        """
        remarks = []
        for gap in self.question.gaps:
            box = self._box(gap)
            box = box.judged(box.typed, gap) if judging else box.queried(box.typed, gap)
            if box.feedback is not None and not box.feedback.correct:
                named = replace(box.feedback, message=f"“{box.label}”: {box.feedback.message}")
                remarks.append(replace(box, feedback=named).remark())
        return tag("div", remarks, aria_live="polite") if self.question.gaps else NOTHING

    def _box(self, gap: DealtQuestion) -> AnswerBox:
        return AnswerBox(gap.prompt, f"{self.place}/{gap.prompt}", self.typed.get(gap.prompt, ""))


# A question in a drill or a game

_STYLE_LABELS = {
    Style.TAP: "Tap the cards",
    Style.TOTAL: "Give the total",
    Style.SUBTOTALS: "Give subtotals",
}


def style_switch(styles: Iterable[Style], chosen: Style) -> Markup:
    """Draw the switch between the ways of answering a hand."""
    return ui.switch("How to answer", "style", {s: _STYLE_LABELS[s] for s in styles}, chosen)


def cards_to_count(counting: Counting) -> Markup:
    """Draw the hand that is being counted. Its cards are buttons if the learner is to tap them."""

    def draw(card: Card) -> Markup:
        if counting.style is Style.TAP and not counting.done:
            return ui.card_button(card, "tap", card.name, pressed=card in counting.tapped)
        return ui.still_card(card)

    count = counting.count
    return faces.spread(map(draw, count.hand), draw(count.starter), count.crib)


def counting_prompt(counting: Counting) -> str:
    """Say how the learner is to count the hand."""
    if counting.style is Style.TAP:
        return "Tap cards that score together, then say what they make."
    return counting.question.prompt


def typing_controls(attempt: Attempt, *more: Markup) -> Markup:
    """Draw the box and the buttons for a question that is not a hand to count."""
    typed = attempt.typed.get("total", "")
    box = ui.field("Your answer", "total", "total", key=_key(attempt), example="", value=typed)
    return _rows(box, ui.main_button("Check", "total"), more)


def counting_controls(counting: Counting, *more: Markup) -> Markup:
    """Draw the buttons or the boxes for counting a hand in the chosen style."""
    if counting.style is Style.TAP:
        kinds = (ui.button(kind.capitalize(), "claim", kind.value) for kind in Kind)
        return _rows(kinds, ui.main_button("That's all", "complete"), more)
    names = ["total"] if counting.style is Style.TOTAL else list(PARTS)
    boxes = (
        ui.field(
            name.capitalize(),
            name,
            counting.style,
            key=_key(counting),
            value=counting.typed.get(name, ""),
        )
        for name in names
    )
    return _rows(boxes, ui.main_button("Check", counting.style), more)


def latest_verdict(attempt: Attempt) -> Markup:
    """Draw the feedback on the latest move, which the page hides once an answer is changed."""
    return ui.remark_on(["total", *PARTS], draw_feedback(attempt.feedback))


def _key(attempt: Attempt) -> str:
    """Make a key that changes with the question, so that the page then empties the box."""
    return " ".join(attempt.question.columns)


def _rows(inputs: Content, finish: Markup, more: Content) -> Markup:
    return ui.box("row", inputs) + ui.box("row", finish, ui.quiet_button("Hint", "hint"), more)


def move_for(event: Event, tapped: Iterable[Card]) -> Move:
    """Turn a press of the typing or counting controls into a move in the attempt."""
    match event.action:
        case "claim":
            return Claim(Kind(event.value), Cards(tapped))
        case "total":
            return GiveAnswer(event.fields.get("total", ""))
        case "subtotals":
            return GiveSubtotals({part: event.fields.get(part, "") for part in PARTS})
        case "complete":
            return Complete()
        case "hint":
            return TakeHint()
        case "reveal":
            return Reveal()
    raise unknown_action(event)


# A count's figure


def count_figure(
    count: Explanation,
    steps: Sequence[CountStep],
    cards: Markup | None = None,
    *,
    caption: Markup = NOTHING,
    current: bool = False,
) -> Markup:
    """Draw a count's steps as threads, each of which lights up its cards when it is pointed at.

    With `current`, the last step is picked out. With no `cards`, the cards are drawn small.
    """

    def as_item(step: CountStep, thread: Markup) -> Markup:
        combination = step.combination
        return tag(
            "div",
            thread,
            kind="cb-step cb-latest" if current and step is steps[-1] else "cb-step",
            role="listitem",
            aria_label=f"{combination.kind}: {', '.join(card.name for card in combination.cards)}. "
            f"Scores {combination.points}, making {step.running_total}.",
            data_lights=codes(combination.cards),
        )

    def as_list(items: Markup) -> Markup:
        return tag("div", items, role="list", aria_label="Combinations", data_roving="")

    if not (cards or steps):
        return NOTHING
    return counts.figure(count, steps, cards, caption=caption, each=as_item, together=as_list)


def so_far(step: CountStep) -> Markup:
    """Say what a step of a count adds, and the total after it."""
    combination, why, total = step
    return headline(f"So far: {total}") + line(
        f"{combination.kind.capitalize()}: {why}, for {combination.points}."
    )


# What a learner has mastered


def mastery_table(mastery: Mastery) -> Markup:
    """Draw a row for each topic that has been tried, or nothing if none has."""
    mastered, rows = mastery.mastered, []
    for topic in Topic:
        if (tally := mastery.tally(topic)).finished:
            state = "✓ mastered" if topic in mastered else "not yet"
            rows.append((topic.label, state, f"{tally.clean:,} of {tally.finished:,}"))
    return Table([("Topic", "Mastered?", "Right first time"), *rows], 2).html() if rows else NOTHING


def still_to_do(mastery: Mastery, topic: Topic) -> Markup:
    """Say what stands between the learner and mastering a topic."""
    notes = [_to_test_again(watched, topic) for watched in mastery.watched]
    uncovered = [other.label for other in mastery.uncovered(topic)]
    if uncovered and topic not in mastery.mastered:
        notes.append(
            f"To master Mixed, you still need a hand right first time in {listed(uncovered)}."
        )
    elif not mastery.tallies:
        notes.append(
            f"To master a topic, get {STREAK_TO_MASTER} answers right in a row, "
            "with no slip or hint."
        )
    return joined(map(aside, dict.fromkeys(notes)))


def _to_test_again(watched: Watched, topic: Topic) -> str:
    where = "" if watched.topic is topic else f" in {watched.topic.label}"
    return f"To test again{where}: you may have {watched.mistake.wording}."
