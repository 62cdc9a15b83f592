"""Markup for the live parts of a widget. `panel.js` gives the data attributes their meaning.

Buttons come first, then text boxes and other inputs, the places for a panel's replies, links, and
cards.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from typing import Any, TypeVar

from markupsafe import Markup

from cribedu.cards import DECK, Card
from cribedu.display.colours import BLUE, ORANGE
from cribedu.display.faces import face, index, ink
from cribedu.display.html import NOTHING, Content, aside, callout, joined, line, tag, verdict
from cribedu.kit.progress import log
from cribedu.kit.progress.copies import copy_is_due

_Value = TypeVar("_Value", bound=str)

MAY_BE_CLEARED = "A browser can clear what it keeps. Safari may do so after a week with no visit."
_COPY_IS_DUE = (
    "Much of your work is only in this browser, which could clear it. "
    "To save a copy, use Hand in on the contents page."
)


def box(kind: str, *contents: Content) -> Markup:
    """Draw a div with the class `cb-<kind>`, which `panel.css` lays out.

    The usual kinds are "page" for a whole panel, "row" for controls side by side, and "columns".
    """
    return tag("div", contents, kind=f"cb-{kind}")


def fold(label: Content, *contents: Content) -> Markup:
    """Put controls that the present step does not need behind a label that opens them.

    An open fold stays open for as long as the panel draws it in the same place.
    """
    return tag("details", tag("summary", label), contents, kind="cb-fold")


def home(*contents: Content) -> Markup:
    """Mark the controls whose first takes the keyboard's focus when the focused control goes."""
    return tag("div", contents, data_home="")


# Buttons


def button(
    content: str,
    action: str,
    value: object = "",
    *,
    enabled: bool = True,
    repeats: bool = False,
    kind: str = "cb-button",
    **attributes: object,
) -> Markup:
    """Draw a button that sends an action and a value.

    A double tap acts once, unless the button `repeats`. That is for a button that people press
    again and again on purpose, such as Next or Cut 1.
    """
    # aria-disabled, because a truly disabled button would drop the keyboard's focus.
    return tag(
        "button",
        content,
        type="button",
        kind=kind,
        data_action=action,
        data_value=value,
        data_repeats="" if repeats else None,
        aria_disabled=None if enabled else True,
        **attributes,
    )


def main_button(
    label: str, action: str, value: object = "", *, enabled: bool = True, repeats: bool = False
) -> Markup:
    """Draw the button that the learner is most likely to want next."""
    return button(label, action, value, enabled=enabled, repeats=repeats, kind="cb-button cb-main")


def quiet_button(label: str, action: str, value: object = "", **options: Any) -> Markup:
    """Draw a button that is only words, for something that a learner wants now and then."""
    return button(label, action, value, kind="cb-button cb-quiet", **options)


def start_again(action: str, *, has_begun: bool = True) -> Markup:
    """Draw Start again, but only once there is something for it to take away."""
    return quiet_button("Start again", action) if has_begun else NOTHING


def group(kind: str, label: str, buttons: Content) -> Markup:
    """Group buttons so that they share one tab stop, and the arrow keys move among them."""
    return tag("div", buttons, kind=f"cb-{kind}", role="group", aria_label=label, data_roving="")


def switch(label: str, action: str, options: Mapping[_Value, str], chosen: _Value) -> Markup:
    """Draw a row of buttons of which one is pressed. `options` maps values to their labels.

    The pressed button still sends `action`, and the panel must then change nothing.
    """
    buttons = joined(
        button(text, action, value, aria_pressed=value == chosen) for value, text in options.items()
    )
    return group("switch", label, buttons)


def mode_switch(crib: bool) -> Markup:
    """Draw the switch between scoring a hand and scoring a crib."""
    return switch(
        "Hand / Crib", "mode", {"hand": "Hand", "crib": "Crib"}, "crib" if crib else "hand"
    )


# Inputs


def field(
    label: str,
    name: str,
    action: str,
    *,
    key: object = "",
    example: str | None = None,
    value: str = "",
    keep: bool = False,
) -> Markup:
    """Draw a text box, in which Enter sends `action`. The box empties when `key` changes.

    The box is for a small number, unless it has an `example`, even an empty one. With `keep`,
    leaving the box sends `action` too, with the box's name for its value.
    """
    entry = _text_input(
        name,
        action,
        value,
        keep,
        data_key=key,
        placeholder=example or None,
        inputmode="numeric" if example is None else None,
    )
    kind = "cb-field cb-number" if example is None else "cb-field"
    return tag("label", label + entry, kind=kind)


def gap(label: str, name: str, action: str, value: str) -> Markup:
    """Draw a `field` with `keep` that fits in a diagram. Only a screen reader gets its label."""
    return _text_input(name, action, value, True, kind="cb-gap", aria_label=label)


def _text_input(name: str, action: str, value: str, keep: bool, **attributes: object) -> Markup:
    return tag(
        "input",
        type="text",
        name=name,
        value=value or None,
        data_enter=action,
        data_keep=action if keep else None,
        data_value=name if keep else None,
        **attributes,
        autocomplete="off",
        autocapitalize="off",
        autocorrect="off",
        spellcheck=False,
    )


def text_area(label: str, name: str, action: str, value: str) -> Markup:
    """Draw a box for many lines, which sends `action` at a pause in the typing."""
    entry = tag(
        "textarea", value, name=name, data_keep=action, spellcheck=False, autocomplete="off"
    )
    return tag("label", label + entry, kind="cb-lines")


def slider(
    label: str, name: str, action: str, span: range, value: int, stops: Sequence[str] = ()
) -> Markup:
    """Draw a slider over a range of whole numbers, which sends `action` as it moves.

    `stops` has a name for each of the numbers, to be shown under the slider and spoken.
    """
    ends = {"min": span[0], "max": span[-1]}
    spoken = {"aria_valuetext": stops[span.index(value)] if stops else None}
    entry = tag("input", type="range", name=name, value=value, data_slide=action, **ends, **spoken)
    if not stops:
        return tag("label", label + entry, kind="cb-slider")
    names = tag("span", (tag("span", stop) for stop in stops), aria_hidden=True)
    return tag("label", label + entry + names, kind="cb-slider cb-stops")


def upload(label: str, action: str, limit: int, *, several: bool = False) -> Markup:
    """Draw a button that asks for a file. It sends up to `limit` bytes, and one more if any."""
    kind = "cb-button cb-upload cb-drop" if several else "cb-button cb-upload"
    chooser = tag(
        "input", type="file", data_upload=action, data_limit=limit, multiple=several or None
    )
    busy = tag("span", "Reading…", kind="cb-busy")
    return tag("label", label + chooser + busy, kind=kind)


# Replies


def thinking() -> Markup:
    """Draw a notice that shows only while a press has waited a moment for its answer."""
    return tag("span", "Thinking…", kind="cb-thinking")


def log_trouble() -> Markup:
    """Say what is wrong with keeping the learner's progress, or soon could be."""
    if not (current := log.current()):
        return NOTHING
    if current.trouble:
        return callout(line(current.trouble), ORANGE)
    return callout(line(_COPY_IS_DUE), BLUE) if copy_is_due(current) else NOTHING


def catching_up(what: str, happened: bool) -> Markup:
    """Draw the place for the notice that `what`, such as "This game", changed in another tab."""
    words = f"{what} was changed in another tab, and this one has caught up."
    return tag("div", callout(line(words), BLUE) if happened else "", aria_live="polite")


def status(*contents: Content) -> Markup:
    """Draw a place that a screen reader reads out when it changes."""
    return tag("div", contents, role="status", kind="cb-status")


def reply(*contents: Content) -> Markup:
    """Draw a place that is scrolled into view if a press changes it while it is off the screen."""
    return tag("div", contents, data_reply="")


def remark_on(box_names: Iterable[str], remark: Content) -> Markup:
    """Draw a remark that the page hides as soon as any of the named text boxes is changed."""
    return tag("div", remark, data_about=json.dumps(list(box_names)))


def alert(*actions: str, showing: Content = "") -> Markup:
    """Draw the place for errors from these actions, just after the controls that send them.

    A panel's first alert also takes the errors from any action that no other alert names.
    """
    return tag("div", showing, role="alert", data_for=" ".join(actions))


def error_from(action: str, message: str) -> Markup:
    """Draw an error, to follow a panel's markup. `panel.js` moves it into the action's `alert`."""
    return tag("div", verdict(False, message), data_refuses=action)


# Links


class Host(Enum):
    """A place where panels are shown."""

    JUPYTER = auto()
    SITE = auto()


_host = ContextVar("host", default=Host.SITE)


@contextmanager
def drawing_for(host: Host) -> Iterator[None]:
    """Within this context, links are drawn so that they work in this host."""
    token = _host.set(host)
    try:
        yield
    finally:
        _host.reset(token)


def lesson_link(text: str, lesson: str) -> Markup:
    """Draw a link to a lesson as a button. In Jupyter, it opens the notebook in a new tab."""
    if _host.get() is Host.JUPYTER:
        return tag("a", text, href=f"{lesson}.ipynb", target="_blank", kind="cb-button")
    return tag("a", text, href=f"{lesson}.html", kind="cb-button")


def analyser_link(text: str, position: str) -> Markup:
    """Draw a link to a position in the analyser.

    A notebook's address cannot carry a position, so in Jupyter the panel is sent "open" instead.
    """
    if _host.get() is Host.JUPYTER:
        return button(text, "open", position)
    return tag("a", text, href=f"tools.html#{position}")


# Cards


def card_box(example: str, notes: Iterable[str]) -> Markup:
    """Draw a box to type cards in, with notes on what was assumed about the last cards typed."""
    controls = box(
        "row", field("Type cards", "cards", "type", example=example), button("Use", "type")
    )
    return controls + alert("type") + tag("div", map(aside, notes), aria_live="polite")


def _spoken_as(words: str, drawing: str) -> Markup:
    """Show a drawing, but give a screen reader words in its place."""
    return tag("span", drawing, aria_hidden=True) + tag("span", words, kind="cb-spoken")


def deck(picked: Collection[object], gone: Collection[Card] = (), starter: object = None) -> Markup:
    """Draw all 52 cards as buttons that send "pick". The cards that are `gone` are elsewhere."""

    def pickable(card: Card) -> Markup:
        role = "elsewhere" if card in gone else "starter" if card == starter else ""
        return button(
            _spoken_as(f"{card.name}, elsewhere" if card in gone else card.name, index(card)),
            "pick",
            card.code,
            kind=f"cb-deck-card cb-{role}" if role else "cb-deck-card",
            aria_pressed=card in picked or card == starter,
            aria_description="The starter" if card == starter else None,
            style=f"color:{ink(card)}",
        )

    return box("deck-room", group("deck", "Deck", map(pickable, DECK)), alert("pick"))


def card_button(
    card: Card, action: str, label: str, *, pressed: bool | None = None, lit: bool = False
) -> Markup:
    """Draw a full-size card as a button. A screen reader says `label`."""
    return button(
        _spoken_as(label, face(card)),
        action,
        card.code,
        kind="cb-card cb-current" if lit else "cb-card",
        aria_pressed=pressed,
        data_card=card.code,
        data_moves=card.code,
    )


def still_card(card: Card, lit: bool = False) -> Markup:
    """Draw a full-size card that cannot be pressed, but that can slide and light up."""
    kind = "cb-card cb-current" if lit else "cb-card"
    known_by = {"aria_label": card.name, "data_card": card.code, "data_moves": card.code}
    return tag("span", face(card), kind=kind, role="img", **known_by)


def back_and_next(step: int, last: int) -> Markup:
    """Draw the buttons that step through something, and say how far it has got."""
    return box(
        "row",
        quiet_button("Back", "back", enabled=step > 0, repeats=True),
        main_button("Next", "next", enabled=step < last, repeats=True),
        tag("span", f"Step {step} of {last}" if step else "Press Next to begin", kind="cb-place"),
    )
