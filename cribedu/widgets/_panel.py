"""What every widget shares: immutable state in, markup out, and clicks back.

The whole widget is one anywidget, buttons and all. Stock ipywidgets buttons would let
JupyterLab's shortcuts fire while they have focus, and `d d` deletes the cell.
"""

from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

import anywidget
import traitlets

from cribedu.display._html import GREY, aside, callout, framed
from cribedu.errors import CribbageError
from cribedu.widgets._controls import alert

State = TypeVar("State")


class Event(NamedTuple):
    """A press of a button: what it does, its value, and the text in the widget's boxes."""

    action: str
    value: str
    fields: Mapping[str, str]


class Mirror(traitlets.TraitType[Any, Any]):
    """A trait that reads from the widget's state, and writes through a transition."""

    def __init__(self, transition: Callable[[Any, Any], Any] | None = None) -> None:
        super().__init__(read_only=transition is None)
        self._transition = transition

    def get(self, obj: Any, cls: Any = None) -> Any:
        return getattr(obj._state, str(self.name))

    def set(self, obj: Any, value: Any) -> None:
        if self._transition:
            obj._show(self._transition(obj._state, value))


class Panel(anywidget.AnyWidget, Generic[State]):
    """A subclass says how to draw its state, live and as a picture, and how events change it."""

    _esm = files(__package__).joinpath("panel.js").read_text(encoding="utf-8")
    _css = files(__package__).joinpath("panel.css").read_text(encoding="utf-8")
    _markup = traitlets.Unicode().tag(sync=True)

    def __init__(self, state: State) -> None:
        self._state = state
        super().__init__(_markup=self._page(state, ""))
        self.on_msg(self._receive)

    def _draw(self, state: State) -> str:
        raise NotImplementedError

    def _picture(self, state: State) -> str:
        raise NotImplementedError

    def _apply(self, state: State, event: Event) -> State:
        raise NotImplementedError

    def _page(self, state: State, error: str) -> str:
        return self._draw(state).replace(alert(), alert(error), 1)

    def _show(self, state: State) -> None:
        """Draw a new state, then tell observers, who therefore see all of it at once."""
        markup = self._page(state, "")
        mirrors = [name for name, trait in self.traits().items() if isinstance(trait, Mirror)]
        before, self._state, self._markup = self._state, state, markup
        for name in mirrors:
            old, new = getattr(before, name), getattr(state, name)
            if old != new:
                self._notify_trait(name, old, new)

    def _receive(self, _widget: object, message: Mapping[str, Any], _buffers: object) -> None:
        # Jupyter shows nothing for an exception in a handler, so the widget must.
        try:
            self._show(self._apply(self._state, Event(**message)))
        except CribbageError as error:
            self._markup = self._page(self._state, str(error))
        except Exception as error:
            self._markup = self._page(self._state, f"Something went wrong: {error!r}")
            raise

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Add a still picture, for a saved notebook that is read with no kernel."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        note = callout(aside("This is only a picture. Run the cell above to use it."), GREY)
        return {**data, "text/html": framed(note + self._picture(self._state))}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


def unknown(event: Event) -> ValueError:
    return ValueError(f"No such action: {event.action!r}")
