"""Practise counting, with a diagnosis for every wrong answer."""

from random import Random

from cribedu.cards import Card
from cribedu.display import _cards, _counts
from cribedu.display._html import BLUE, aside, callout, line
from cribedu.errors import _whole_number
from cribedu.explanation import running_totals
from cribedu.practice._drill import DrillState
from cribedu.practice._mistakes import MISREADINGS
from cribedu.practice._progress import STREAK_TO_MASTER, Progress
from cribedu.practice._topics import TOPICS
from cribedu.scoring import PARTS, Kind
from cribedu.widgets import _controls as ui
from cribedu.widgets._panel import Event, Mirror, Panel, unknown

_TOPIC_LABELS = {topic: topic.replace("-", " ").capitalize() for topic in TOPICS}
_STYLE_LABELS = {"tap": "Tap the cards", "total": "Give the total", "subtotals": "Give subtotals"}


class Drill(Panel[DrillState]):
    """Hands made for a topic, answered before anything is revealed.

    `style` is "tap", "total" or "subtotals". Everyone with the same `seed` gets the same hands,
    apart from those that retest their own mistakes. `topic` and `style` can be read, set and
    observed. `hand`, `starter`, `crib` and the `mastered` topics can be read and observed.
    """

    topic = Mirror(DrillState.move_on)
    style = Mirror(DrillState.restyle)
    hand = Mirror()
    starter = Mirror()
    crib = Mirror()
    mastered = Mirror()

    def __init__(
        self, topic: str = "fifteens", *, style: str = "tap", seed: int | None = None
    ) -> None:
        seed = Random().getrandbits(32) if seed is None else _whole_number("seed", seed)
        super().__init__(DrillState.start(topic, style, Progress(seed)))

    def _apply(self, state: DrillState, event: Event) -> DrillState:
        match event.action:
            case "topic":
                return state.move_on(event.value)
            case "style":
                return state.restyle(event.value)
            case "next":
                return state.move_on()
            case _ if state.done:  # A second click that was already on its way.
                return state
            case "tap":
                return state.tap(Card.parse(event.value))
            case "claim":
                return state.claim(Kind(event.value))
            case "complete":
                return state.declare_complete()
            case "total":
                return state.give_total(event.fields["total"])
            case "subtotals":
                return state.give_subtotals(event.fields)
            case "hint":
                return state.take_hint()
            case "reveal":
                return state.give_up()
        raise unknown(event)

    def _draw(self, state: DrillState) -> str:
        feedback = "" if state.feedback is None else _counts.feedback(state.feedback)
        table = ui.box(
            "table",
            _cards_to_count(state),
            ui.tag("div", _answering(state), data_home=""),
            ui.alert(),
            ui.status(feedback, callout(line(state.hint), BLUE) if state.hint else ""),
        )
        return ui.box(
            "page",
            ui.box("row", ui.switch("Topic", "topic", _TOPIC_LABELS, state.topic)),
            ui.box("row", ui.switch("How to answer", "style", _STYLE_LABELS, state.style)),
            ui.box("columns", table, ui.box("count", _found(state), _summary(state.progress))),
        )

    def _picture(self, state: DrillState) -> str:
        topic = line(f"Topic: {_TOPIC_LABELS[state.topic]}. What do these cards score?")
        return topic + _cards.show(state.hand, state.starter, state.crib)


def _cards_to_count(state: DrillState) -> str:
    def draw(card: Card) -> str:
        if state.style == "tap" and not state.done:
            return ui.card_button(card, "tap", card.name, pressed=card in state.tapped)
        return ui.still_card(card)

    return _cards.spread(map(draw, state.hand), draw(state.starter), state.crib)


def _answering(state: DrillState) -> str:
    if state.done:
        return ui.box("row", ui.main_button("Next hand", "next"))
    key = f"{state.hand} {state.starter}"
    if state.style == "tap":
        ask = "Tap cards that score together, then say what they make."
        inputs = [ui.button(kind.capitalize(), "claim", kind.value) for kind in Kind]
        finish = ui.main_button("That's all", "complete")
    else:
        ask = f"What does this {state.count._mode} score?"
        names = PARTS if state.style == "subtotals" else ["total"]
        inputs = [ui.field(name.capitalize(), name, state.style, key=key) for name in names]
        finish = ui.main_button("Check", state.style)
    return (
        line(ask)
        + ui.box("row", *inputs)
        + ui.box("row", finish, ui.button("Hint", "hint"), ui.button("Show the count", "reveal"))
    )


def _found(state: DrillState) -> str:
    count = state.count
    if state.done:
        return ui.steps(count, count._steps) + _counts.total(count) + _counts.remarks(count)
    return ui.steps(count, running_totals(state.claimed))


def _summary(progress: Progress) -> str:
    if not progress.results:
        return aside(
            f"Get {STREAK_TO_MASTER} hands in a row with no slip or hint to master a topic."
        )
    rows = [
        (label, "✓ mastered" if progress.mastered(topic) else "not yet", f"{sum(r)} of {len(r)}")
        for topic, label in _TOPIC_LABELS.items()
        if (r := progress.record(topic))
    ]
    doubts = dict.fromkeys(MISREADINGS[item.mistake].did for item in progress.watched)
    return _cards.card_table([("Topic", "Mastered?", "Right first time"), *rows], 2) + "".join(
        aside(f"To test again: you may have {did}.") for did in doubts
    )
