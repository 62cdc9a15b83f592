"""The buttons that choose an event."""

from markupsafe import Markup

from cribedu.odds.events import CardEvent
from cribedu.panels import _controls as ui

_LABELS = {event: event.name_when().capitalize() for event in CardEvent}


def event_switch(label: str, action: str, chosen: CardEvent) -> Markup:
    return ui.box("events", ui.switch(label, action, _LABELS, chosen))
