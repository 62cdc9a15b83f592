"""What each widget does, in pure Python, so that any host can show it.

A host puts `Live.markup` in a page with `panel.js` and `panel.css`, and passes back its messages.
"""

from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Self

from markupsafe import Markup

from cribedu.display.files import File
from cribedu.kit.panels.controls import with_error
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import LogEntry
from cribedu.notation import CribbageError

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

    def caught_up(self) -> Self:
        """With what other tabs and panels have put in the log."""
        return self

    def was_overtaken(self, before: Self) -> bool:
        """Whether catching up changed what a press would mean."""
        return False


class Live:
    """A panel in use: its latest state, and the markup to show for it."""

    def __init__(self, panel: Panel) -> None:
        self._seen: int | None = None
        """The log's revision, when the panel last matched it."""
        self._pieces: tuple[tuple[str, bytes], ...] = ()
        self.show(panel)

    def show(self, panel: Panel) -> None:
        self.markup, self.panel = str(panel.draw()), panel

    def catch_up(self) -> bool:
        """Gives whether the panel was overtaken."""
        if not (current := log.current()) or current.revision == self._seen:
            return False
        before = self.panel
        if (now := before.caught_up()) is not before:
            self.show(now)
        self._seen = current.revision
        return self.panel.was_overtaken(before)

    def change(self, transition: Callable[[Any], Panel], at: datetime | None = None) -> None:
        """Always from the state that the log holds, so that nothing older can replace it."""
        self.catch_up()
        panel = transition(self.panel)
        if current := log.current():
            current.add(*panel.entries_since(self.panel), at=at)
            self._seen = current.revision
        self.show(panel)

    def receive(self, message: Mapping[str, Any], at: datetime | None = None) -> dict[str, Any]:
        """Act on a message from `panel.js`, and give the reply to it."""
        if "piece" in message:
            self._pieces += ((message["upload"], b64decode(message["piece"])),)
            return {"more": True}
        event = Event(message["action"], message["value"], message["fields"], self._files(message))
        given: Sequence[File] = ()
        try:
            if not self.catch_up():  # Otherwise the press was meant for a screen that has gone.
                self.change(lambda panel: panel.apply(event), at)
                given = self.panel.downloads(event)
        except Exception as error:  # A host shows nothing for one, so the panel must.
            expected = isinstance(error, CribbageError)
            words = str(error) if expected else f"Something went wrong: {error!r}"
            self.markup = with_error(str(self.panel.draw()), event.action, words)
            if not expected:
                raise
        return {"files": [{"name": name, "data": b64encode(data).decode()} for name, data in given]}

    def _files(self, message: Mapping[str, Any]) -> tuple[File, ...]:
        """A file comes ahead in pieces, since Jupyter drops the connection on a large message."""
        files = tuple(
            File(
                file["name"], b"".join(data for key, data in self._pieces if key == file["upload"])
            )
            for file in message.get("files", ())
        )
        if files:
            self._pieces = ()
        return files


def unknown(event: Event) -> ValueError:
    return ValueError(f"No such action: {event.action!r}")
