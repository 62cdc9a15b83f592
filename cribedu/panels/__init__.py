"""What each widget does, in pure Python, so that any host can show it.

A host puts `Live.markup` in a page with `panel.js` and `panel.css`, and passes back its messages.
"""

from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from markupsafe import Markup

from cribedu.display.html import NOTHING as NOTHING
from cribedu.display.html import Content as Content
from cribedu.display.html import headline as headline
from cribedu.display.html import joined as joined
from cribedu.display.html import verdict as verdict
from cribedu.errors import CribbageError
from cribedu.files import File
from cribedu.panels._controls import with_error
from cribedu.progress import log
from cribedu.progress.entries import LogEntry

ONLY_A_PICTURE = "This is only a picture."
"""Saved notebooks hold these words, and the course knows its own widgets by them."""


class Event(NamedTuple):
    """A press of a button: what it does, its value, and the text in the panel's boxes."""

    action: str
    value: str
    fields: Mapping[str, str]
    files: tuple[File, ...] = ()


class Panel(ABC):
    """Immutable state that can draw itself, live or as a still picture."""

    @abstractmethod
    def apply(self, event: Event) -> Self: ...
    @abstractmethod
    def draw(self) -> Markup: ...
    @abstractmethod
    def picture(self) -> Markup: ...

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        """What the progress log should be told."""
        return ()

    def downloads(self, event: Event) -> Sequence[File]:
        """What the user is given for the event that led here."""
        return ()


class Live:
    """A panel in use: its latest state, and the markup to show for it."""

    def __init__(self, panel: Panel) -> None:
        self.markup, self.panel = str(panel.draw()), panel

    def show(self, panel: Panel) -> None:
        if current := log.current():
            for entry in panel.entries_since(self.panel):
                current.add(entry)
        self.markup, self.panel = str(panel.draw()), panel

    def receive(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """Act on a message from `panel.js`, and give the reply to it."""
        files = tuple(File(f["name"], b64decode(f["data"])) for f in message.get("files", ()))
        event = Event(message["action"], message["value"], message["fields"], files)
        try:
            self.show(self.panel.apply(event))
            given = self.panel.downloads(event)
        except Exception as error:  # A host shows nothing for one, so the panel must.
            expected = isinstance(error, CribbageError)
            words = str(error) if expected else f"Something went wrong: {error!r}"
            self.markup, given = with_error(str(self.panel.draw()), event.action, words), ()
            if not expected:
                raise
        return {"files": [{"name": name, "data": b64encode(data).decode()} for name, data in given]}


def unknown(event: Event) -> ValueError:
    return ValueError(f"No such action: {event.action!r}")
