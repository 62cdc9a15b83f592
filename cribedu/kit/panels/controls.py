"""Markup for the live parts of a widget. `panel.js` gives the data attributes their meaning."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from typing import TypeVar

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


def box(kind: str, *contents: Content) -> Markup:
    return tag("div", contents, kind=f"cb-{kind}")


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
    """A double tap on a button acts once, unless the button `repeats`.

    That is for a button that people press again and again on purpose, such as Next or Cut 1.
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
    return button(label, action, value, enabled=enabled, repeats=repeats, kind="cb-button cb-main")


def group(kind: str, label: str, buttons: Content) -> Markup:
    """Buttons that share one tab stop, and are moved among by the arrow keys."""
    return tag("div", buttons, kind=f"cb-{kind}", role="group", aria_label=label, data_roving="")


def switch(label: str, action: str, options: Mapping[_Value, str], chosen: _Value) -> Markup:
    """A row of buttons of which one is pressed. `options` maps values to their labels.

    The pressed button still sends `action`, and the panel must then change nothing.
    """
    buttons = joined(
        button(text, action, value, aria_pressed=value == chosen) for value, text in options.items()
    )
    return group("switch", label, buttons)


def mode_switch(crib: bool) -> Markup:
    return switch(
        "Hand / Crib", "mode", {"hand": "Hand", "crib": "Crib"}, "crib" if crib else "hand"
    )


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
    """A text box, in which Enter sends `action`. It empties when `key` changes.

    It is for a small number, unless it has an `example`, even an empty one. With `keep`,
    leaving it sends `action` too, with the box's name for its value.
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
    """A `field` with `keep` that fits in a diagram. Only a screen reader is given its label."""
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


def lines(label: str, name: str, action: str, value: str) -> Markup:
    """A box for many lines, which sends `action` at a pause in the typing."""
    entry = tag(
        "textarea", value, name=name, data_keep=action, spellcheck=False, autocomplete="off"
    )
    return tag("label", label + entry, kind="cb-lines")


def slider(label: str, name: str, action: str, span: range, value: int) -> Markup:
    ends = {"min": span[0], "max": span[-1]}
    entry = tag("input", type="range", name=name, value=value, data_slide=action, **ends)
    return tag("label", label + entry, kind="cb-slider")


def upload(label: str, action: str, limit: int, *, several: bool = False) -> Markup:
    """A button that asks for a file. No more than `limit` bytes of it are read, and one over."""
    kind = "cb-button cb-upload cb-drop" if several else "cb-button cb-upload"
    chooser = tag(
        "input", type="file", data_upload=action, data_limit=limit, multiple=several or None
    )
    busy = tag("span", "Reading…", kind="cb-busy")
    return tag("label", label + chooser + busy, kind=kind)


def thinking() -> Markup:
    """It shows only while a press in its panel has waited a moment for its answer."""
    return tag("span", "Thinking…", kind="cb-thinking")


def log_trouble() -> Markup:
    """What is wrong with keeping the learner's progress, or soon could be."""
    if not (current := log.current()):
        return NOTHING
    if current.trouble:
        return callout(line(current.trouble), ORANGE)
    return callout(line(_COPY_IS_DUE), BLUE) if copy_is_due(current) else NOTHING


def catching_up(what: str, happened: bool) -> Markup:
    words = f"{what} was changed in another tab, and this one has caught up."
    return tag("div", callout(line(words), BLUE) if happened else "", aria_live="polite")


def status(*contents: Content) -> Markup:
    """The place that a screen reader reads out when it changes."""
    return tag("div", contents, role="status", kind="cb-status")


def reply(*contents: Content) -> Markup:
    """If a press changes this while it is off the screen, it is scrolled into view."""
    return tag("div", contents, data_reply="")


def about(box_names: Iterable[str], remark: Content) -> Markup:
    """A remark that the page hides as soon as any of those text boxes is changed."""
    return tag("div", remark, data_about=json.dumps(list(box_names)))


def alert(*actions: str, showing: Content = "") -> Markup:
    """The place for errors from these actions, set just after the controls that send them.

    A panel's first one also takes the errors that no other names.
    """
    return tag("div", showing, role="alert", data_for=" ".join(actions))


def error_from(action: str, message: str) -> Markup:
    """Draw an error, to follow a panel's markup. `panel.js` moves it into the action's `alert`."""
    return tag("div", verdict(False, message), data_refuses=action)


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


def card_box(example: str, notes: Iterable[str]) -> Markup:
    """A box to type cards in, and what had to be assumed about the last that were typed."""
    controls = box(
        "row", field("Type cards", "cards", "type", example=example), button("Use", "type")
    )
    return controls + alert("type") + tag("div", map(aside, notes), aria_live="polite")


def _spoken_as(words: str, drawing: str) -> Markup:
    return tag("span", drawing, aria_hidden=True) + tag("span", words, kind="cb-spoken")


def deck(picked: Collection[object], gone: Collection[Card] = (), starter: object = None) -> Markup:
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
    kind = "cb-card cb-current" if lit else "cb-card"
    known_by = {"aria_label": card.name, "data_card": card.code, "data_moves": card.code}
    return tag("span", face(card), kind=kind, role="img", **known_by)


def back_and_next(step: int, last: int) -> Markup:
    return box(
        "row",
        button("Back", "back", enabled=step > 0, repeats=True),
        main_button("Next", "next", enabled=step < last, repeats=True),
        tag("span", f"Step {step} of {last}" if step else "Press Next to begin", kind="cb-place"),
    )
