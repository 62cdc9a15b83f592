"""Show a panel in Jupyter.

The whole panel is one anywidget, buttons and all. Stock ipywidgets buttons would let
JupyterLab's shortcuts fire while they have focus, and `d d` deletes the cell.
"""

import inspect
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.resources import files
from numbers import Integral, Real
from typing import Any, Self

import anywidget
import traitlets

from cribedu.cards import Card
from cribedu.display.colours import GREY, ORANGE, css_variables
from cribedu.display.html import aside, callout, framed, line
from cribedu.kit.panels import ONLY_A_PICTURE, Live, Panel

_NOTICES = {
    "slow": callout(
        line(
            "Python has not answered yet. It may be busy with another cell. "
            "If it has been stopped, run this widget's cell again."
        ),
        GREY,
    ),
    "gone": callout(line("Python has been restarted. Run this widget's cell again."), ORANGE),
}


def _for_jupyter(markup: str) -> str:
    """A link to a lesson's page opens its notebook instead, in a new tab.

    A notebook's address cannot carry a position, so a link to one opens it in the same widget.
    """
    in_place = (
        r'<button type="button" class="cb-button" data-action="open" data-value="\1">\2</button>'
    )
    markup = re.sub(r'<a href="tools\.html#([^"]*)">([^<]*)</a>', in_place, markup)
    return re.sub(r'<a href="(\w+)\.html"', r'<a href="\1.ipynb" target="_blank"', markup)


def _script(name: str) -> str:
    """anywidget takes one module, so those that it imports go inside it, as data URLs."""

    def inlined(found: re.Match[str]) -> str:
        encoded = b64encode(_script(found[1]).encode()).decode()
        return f'from "data:text/javascript;base64,{encoded}"'

    source = files("cribedu.kit.panels").joinpath("scripts", name).read_text(encoding="utf-8")
    return re.sub(r'from "\./(\w+\.js)"', inlined, source)


def _plain(value: object) -> Any:
    """As JSON can hold it, and as a widget will read it again."""
    if isinstance(value, Card):
        return value.code
    if isinstance(value, Mapping):
        return {str(_plain(key)): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(_plain, value))
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else str(value)
    raise TypeError(f"{type(value).__name__} is not plain data.")


class Host(anywidget.AnyWidget):
    _esm = _script("panel.js")
    _css = css_variables() + files("cribedu.kit.panels").joinpath("panel.css").read_text(
        encoding="utf-8"
    )
    _markup = traitlets.Unicode().tag(sync=True)
    _notices = traitlets.Dict(_NOTICES).tag(sync=True)

    _started_with: tuple[tuple[Any, ...], dict[str, Any]]
    _set_since: frozenset[str] = frozenset()
    """The traits that Python code has set since the widget was made."""

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        widget: Self = super().__new__(cls, *arguments, **options)
        widget._started_with = arguments, options
        return widget

    def __init__(self, panel: Panel) -> None:
        self._live = Live(panel)
        super().__init__(_markup=_for_jupyter(self._live.markup))
        self.on_msg(self._receive)

    @contextmanager
    def _changing(self) -> Iterator[Live]:
        """Draw the new state, then tell observers, who therefore see all of it at once."""
        before = self._live.panel
        try:
            yield self._live
        finally:
            self._markup, after = _for_jupyter(self._live.markup), self._live.panel
        for name, trait in self.traits().items():
            if isinstance(trait, Mirror) and (old := trait.read(before)) != (
                new := trait.read(after)
            ):
                change = traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
                self.notify_change(change)

    def _receive(self, _widget: object, message: Mapping[str, Any], _buffers: object) -> None:
        reply = {}
        try:
            with self._changing() as live:
                reply = live.receive(message)
        finally:
            self.send(reply)  # Even if nothing changed, the page needs to know that Python is here.

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Add a still picture, for a reader with no kernel, and how to start it, for the site."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        note = callout(aside(f"{ONLY_A_PICTURE} Run the cell above to use it."), GREY)
        with suppress(TypeError):  # Then the site has only its picture.
            metadata = {**metadata, "cribedu": self._how_to_start()}
        return {**data, "text/html": framed([note, self._live.panel.picture()])}, metadata

    def _how_to_start(self) -> dict[str, Any]:
        """The call that makes this widget as it is now, and any traits that no call can set."""
        arguments, options = self._started_with
        signature = inspect.signature(self.__init__)  # type: ignore[misc]
        if self._set_since:  # Setting one trait may change another, so all of them are read.
            traits = {
                name: getattr(self, name) for name in signature.parameters & self.traits().keys()
            }
            arguments, options = (), signature.bind(*arguments, **options).arguments | traits
        lost = sorted(self._set_since - signature.parameters.keys())
        start = {"widget": type(self).__name__, "arguments": arguments, "options": options}
        return dict(_plain(start | {"lost": lost} if lost else start))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Mirror(traitlets.TraitType[Any, Any]):
    """A trait that reads from the panel, and writes through one of its transitions."""

    def __init__(self, transition: Callable[[Any, Any], Panel] | None = None) -> None:
        super().__init__(read_only=transition is None)
        self._transition = transition

    def read(self, panel: Panel) -> Any:
        return getattr(panel, str(self.name))

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self.read(obj._live.panel)

    def set(self, obj: Any, value: Any) -> None:
        if transition := self._transition:
            with obj._changing() as live:
                live.change(lambda panel: transition(panel, value))
            obj._set_since |= {self.name}
