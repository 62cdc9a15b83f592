"""What each widget does, in pure Python, so that either host can show it.

A widget is a subclass of `Panel` with a `Declaration`, in any module of this package. Jupyter and
the site both find it through `declared_panels`. A host wraps a panel in `Live`, puts `Live.markup`
in a page with `panel.js` and `panel.css`, and passes that script's messages to `Live.receive`.
"""

from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from importlib import import_module
from importlib.resources import files
from typing import Any, ClassVar, NamedTuple, Self

from markupsafe import Markup

from cribedu.display.files import File
from cribedu.kit.panels.controls import Host, drawing_for, error_from
from cribedu.kit.progress import log
from cribedu.kit.progress.entries import LogEntry
from cribedu.notation import CribbageError


class Event(NamedTuple):
    """A press of a button: what it does, its value, and the text in the panel's boxes."""

    action: str
    value: str
    fields: Mapping[str, str]
    files: tuple[File, ...] = ()


def unknown_action(event: Event) -> ValueError:
    """Make the error that a panel raises for an action that none of its controls sends."""
    return ValueError(f"No such action: {event.action!r}")


@dataclass(frozen=True)
class Declaration:
    """What the hosts must know of a panel in order to offer it as a widget.

    In `cribedu.widgets`, the widget has the panel's docstring and the parameters of its `start`.
    """

    name: str
    """The widget's name in `cribedu.widgets`. In a page, it has the CSS class `panel-<name>`."""
    _: KW_ONLY
    settable: tuple[str, ...] = ()
    """The panel's attributes that are traits in Jupyter. Each is set by a method `with_<trait>`."""
    read_only: tuple[str, ...] = ()
    """The panel's attributes that are traits which can only be read and observed."""
    only_in: Host | None = None

    # The rest is for the site.
    alias: str = ""
    """The name by which pages start the panel, if another of the site's panels has `name`."""
    can_be_enlarged: bool = True
    waits_for_the_log: bool = False
    """Whether taps are refused until Python starts, since the log may change what is on show."""
    answering_action: str | None = None
    """An action that a later page delivers, if this page is left before Python has received it."""
    takes_the_address: bool = False
    """Whether a page passes its address to `start`. The widget in Jupyter has no such parameter."""
    libraries: tuple[str, ...] = ()
    """The installed distributions that a page must load for this panel, beyond MarkupSafe."""

    @property
    def name_in_pages(self) -> str:
        """The name by which pages start the panel. Browsers store it, so it must never change."""
        return self.alias or self.name

    def is_for(self, host: Host) -> bool:
        return self.only_in in (None, host)


class Panel(ABC):
    """Immutable state that can draw itself, live or as a still picture."""

    declaration: ClassVar[Declaration]
    """A panel that is only a base or a part of other panels has no declaration of its own."""

    @classmethod
    @abstractmethod
    def start(cls, *arguments: Any, **options: Any) -> Self:
        """Make the panel's first state from a user's arguments, or raise CribbageError."""

    @abstractmethod
    def apply(self, event: Event) -> Self:
        """Return the state after an event. A CribbageError is shown beside the control at fault."""

    @abstractmethod
    def draw(self) -> Markup:
        """Draw the live panel, with its controls."""

    @abstractmethod
    def picture(self) -> Markup:
        """Draw the panel with no controls and no style sheet, for a reader who has no Python."""

    def entries_since(self, before: Self) -> Sequence[LogEntry]:
        """List the progress log's entries for the change from `before` to this state."""
        return ()

    def downloads(self, event: Event) -> Sequence[File]:
        """List the files that the user is given for the event that led to this state."""
        return ()

    def caught_up(self) -> Self:
        """Return the panel, updated with what other tabs and panels have put in the log."""
        return self

    def was_overtaken(self, before: Self) -> bool:
        """Say whether catching up from `before` has changed what a press would mean."""
        return False


def panel_modules() -> list[str]:
    """List the full names of this package's modules, without importing them."""
    names = sorted(file.name for file in files(__name__).iterdir())
    stems = [name.removesuffix(".py") for name in names if name.endswith(".py")]
    return [f"{__name__}.{stem}" for stem in stems if stem != "__init__"]


def declared_panels(host: Host, modules: Iterable[str] | None = None) -> list[type[Panel]]:
    """Import these modules, or else all of this package, and list the panels that a host shows."""
    return [
        member
        for module in (panel_modules() if modules is None else modules)
        for member in vars(import_module(module)).values()
        if isinstance(member, type) and issubclass(member, Panel) and member.__module__ == module
        if "declaration" in vars(member) and member.declaration.is_for(host)
    ]


class Live:
    """A panel in use: its latest state, and the markup to show for it."""

    def __init__(self, panel: Panel, host: Host = Host.SITE) -> None:
        self._host = host
        self._revision_seen: int | None = None
        """The log's revision, when the panel last matched it."""
        self._uploaded_pieces: tuple[tuple[str, bytes], ...] = ()
        """The pieces of files that are on their way, each with the key of its upload."""
        self.show(panel)

    def receive(self, message: Mapping[str, Any], at: datetime | None = None) -> dict[str, Any]:
        """Act on a message from `panel.js`, and return the reply. The log dates it `at`, or now."""
        if "piece" in message:
            self._uploaded_pieces += ((message["upload"], b64decode(message["piece"])),)
            return {"more": True}
        uploads = self._take_uploads(message)
        event = Event(message["action"], message["value"], message["fields"], uploads)
        downloads: Sequence[File] = ()
        try:
            if not self.catch_up():  # Otherwise the press was meant for a screen that has gone.
                self.change(lambda panel: panel.apply(event), at)
                downloads = self.panel.downloads(event)
        except CribbageError as error:
            self.show(self.panel, error_from(event.action, str(error)))
        except Exception as error:  # A host shows nothing for an exception, so the panel must.
            self.show(self.panel, error_from(event.action, f"Something went wrong: {error!r}"))
            raise
        encoded = [{"name": name, "data": b64encode(data).decode()} for name, data in downloads]
        return {"files": encoded}

    def change(self, transition: Callable[[Any], Panel], at: datetime | None = None) -> None:
        """Move to a new state, and log the move.

        The panel first catches up with the log, so that an older state cannot replace a newer one.
        """
        self.catch_up()
        panel = transition(self.panel)
        if progress := log.current():
            progress.add(*panel.entries_since(self.panel), at=at)
            self._revision_seen = progress.revision
        self.show(panel)

    def catch_up(self) -> bool:
        """Take in what is new in the log, and say whether that has overtaken the panel."""
        progress = log.current()
        if not progress or progress.revision == self._revision_seen:
            return False
        before = self.panel
        if (now := before.caught_up()) is not before:
            self.show(now)
        self._revision_seen = progress.revision
        return self.panel.was_overtaken(before)

    def show(self, panel: Panel, error: str = "") -> None:
        """Make this the latest state, without logging it, and draw it with any error."""
        with drawing_for(self._host):
            self.markup = str(panel.draw() + error)
        self.panel = panel

    def _take_uploads(self, message: Mapping[str, Any]) -> tuple[File, ...]:
        """Put together the files that a message names.

        A file is sent ahead in pieces, since Jupyter drops the connection on a large message.
        """
        uploads = []
        for upload in message.get("files", ()):
            pieces = (data for key, data in self._uploaded_pieces if key == upload["upload"])
            uploads.append(File(upload["name"], b"".join(pieces)))
        if uploads:
            self._uploaded_pieces = ()
        return tuple(uploads)
