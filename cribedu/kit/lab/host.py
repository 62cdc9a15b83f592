"""Show a panel in Jupyter, and make a widget class for each panel that is declared.

The whole panel is one anywidget, buttons and all. Stock ipywidgets buttons would let
JupyterLab's shortcuts fire while they have focus, and `d d` deletes the cell.
"""

import inspect
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from numbers import Integral, Real
from typing import Any, ClassVar
from weakref import WeakSet

import anywidget
import traitlets

from cribedu.cards import Card
from cribedu.display.colours import GREY, ORANGE, css_variables
from cribedu.display.html import aside, callout, framed, line
from cribedu.kit.panels import Live, Panel, declared_panels
from cribedu.kit.panels.controls import Host

_PANELS = files("cribedu.kit.panels")
_ONLY_A_PICTURE = "This is only a picture."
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


def widget_classes(module: str) -> dict[str, type["PanelWidget"]]:
    """Make every widget class, by name. `module` is where users will import the classes from."""
    panels = declared_panels(Host.JUPYTER)
    return {panel.declaration.name: _widget_class(panel, module) for panel in panels}


def _widget_class(panel: type[Panel], module: str) -> type["PanelWidget"]:
    """Make a class with the panel's docstring, its traits and the parameters of its `start`."""
    declared = panel.declaration
    parameters = dict(inspect.signature(panel.start).parameters)
    if declared.takes_the_address:
        del parameters["address"]

    def initialise(self: PanelWidget, /, *arguments: Any, **options: Any) -> None:
        PanelWidget.__init__(self, *arguments, **options)

    # These are what help() and tab completion read.
    self_parameter = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(initialise)["__signature__"] = inspect.Signature([self_parameter, *parameters.values()])
    initialise.__name__, initialise.__qualname__ = "__init__", f"{declared.name}.__init__"

    members = {
        "__module__": module,
        "__doc__": panel.__doc__,
        "__init__": initialise,
        "_parameters": inspect.Signature(list(parameters.values())),
        "_panel_class": panel,
        **{trait: PanelTrait(getattr(panel, f"with_{trait}")) for trait in declared.settable},
        **{trait: PanelTrait() for trait in declared.read_only},
    }
    return type(declared.name, (PanelWidget,), members)


def _bundled_script(name: str) -> str:
    """Read a script with its imports inside it as data URLs, since anywidget takes one module."""

    def inlined(statement: re.Match[str]) -> str:
        encoded = b64encode(_bundled_script(statement[1]).encode()).decode()
        return f'from "data:text/javascript;base64,{encoded}"'

    source = _PANELS.joinpath("scripts", name).read_text(encoding="utf-8")
    return re.sub(r'from "\./(\w+\.js)"', inlined, source)


class PanelWidget(anywidget.AnyWidget):
    """The base of every class in `cribedu.widgets`: an ipywidget that shows one live panel."""

    _esm = _bundled_script("panel.js")
    _css = css_variables() + _PANELS.joinpath("panel.css").read_text(encoding="utf-8")
    _markup = traitlets.Unicode().tag(sync=True)
    _notices = traitlets.Dict(_NOTICES).tag(sync=True)

    # With ipywidgets 7, this method would show the widget without its picture.
    _ipython_display_ = None

    is_only_a_picture: ClassVar[bool] = False
    _all_made: ClassVar["WeakSet[PanelWidget]"] = WeakSet()
    _panel_class: ClassVar[type[Panel]]
    _parameters: ClassVar[inspect.Signature]
    _traits_set: frozenset[str] = frozenset()
    """The traits that Python code has set since the widget was made."""

    def __init__(self, /, *arguments: Any, **options: Any) -> None:
        try:
            self._call = self._parameters.bind(*arguments, **options)
        except TypeError as error:
            raise TypeError(f"{self._panel_class.declaration.name}(): {error}") from None
        self._live = Live(self._panel_class.start(*arguments, **options), Host.JUPYTER)
        super().__init__(_markup=self._live.markup)
        self.on_msg(self._receive)
        self._all_made.add(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _receive(self, _widget: object, message: Mapping[str, Any], _buffers: object) -> None:
        reply = {}
        try:
            with self._changing() as live:
                reply = live.receive(message)
        finally:
            self.send(reply)  # Even if nothing changed, the page needs to know that Python is here.

    @contextmanager
    def _changing(self) -> Iterator[Live]:
        """Draw the new state, then tell observers, who therefore see all of it at once."""
        before = self._live.panel
        try:
            yield self._live
        finally:
            self._markup = self._live.markup
        after, declared = self._live.panel, self._panel_class.declaration
        for name in sorted({*declared.settable, *declared.read_only}):
            old, new = getattr(before, name), getattr(after, name)
            if old != new:
                change = traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
                self.notify_change(change)

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Add a still picture, for a reader with no kernel, and a note for the site's build."""
        if self.is_only_a_picture:
            return {"text/html": self._picture(_ONLY_A_PICTURE)}, {}
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        picture = self._picture(f"{_ONLY_A_PICTURE} Run the cell above to use it.")
        for_a_page = self._call_for_a_page() or {"picture": self._picture(_ONLY_A_PICTURE)}
        note = {"widget": type(self).__name__, **for_a_page}
        return {**data, "text/html": picture}, {**metadata, "cribedu": note}

    def _picture(self, caption: str) -> str:
        return framed([callout(aside(caption), GREY), self._live.panel.picture()])

    def _call_for_a_page(self) -> dict[str, Any] | None:
        """Describe the call that makes this widget as it is now, if a page could make that call.

        The traits that have been set, but that no argument can set, are listed as `lost`.
        """
        declared = self._panel_class.declaration
        # By name, since anywidget gives every widget a subclass of its own with the same name.
        is_a_users_subclass = type(self).__name__ != declared.name
        if is_a_users_subclass or not declared.is_for(Host.SITE):
            return None
        call: dict[str, Any] = {"arguments": self._call.args, "options": self._call.kwargs}
        parameters = self._parameters.parameters.keys()
        if self._traits_set:  # Setting one trait may change another, so all of them are read.
            traits = {name: getattr(self, name) for name in parameters & self.traits().keys()}
            call = {"arguments": (), "options": self._call.arguments | traits}
        if lost := sorted(self._traits_set - parameters):
            call["lost"] = lost
        try:
            return dict(_as_json_data(call))
        except TypeError:
            return None


def outputs_as_they_are_now() -> dict[str, dict[str, Any]]:
    """Give the output that each widget would make if it were shown now, by its model's id."""
    bundles = {widget.model_id: widget._repr_mimebundle_() for widget in PanelWidget._all_made}
    return {
        model: {"output_type": "display_data", "data": data, "metadata": metadata}
        for model, (data, metadata) in bundles.items()
    }


class PanelTrait(traitlets.TraitType):  # type: ignore[type-arg]  # Colab's has no [...].
    """A trait that reads the panel's attribute of the same name, and is set by a panel's method."""

    def __init__(self, setter: Callable[[Any, Any], Panel] | None = None) -> None:
        super().__init__(read_only=setter is None)
        self._setter = setter

    def get(self, obj: Any, cls: Any = None) -> Any:
        return getattr(obj._live.panel, str(self.name))

    def set(self, obj: Any, value: Any) -> None:
        if setter := self._setter:
            with obj._changing() as live:
                live.change(lambda panel: setter(panel, value))
            obj._traits_set |= {self.name}


def _as_json_data(value: object) -> Any:
    """Put an argument in a form that JSON can hold and a panel can read, or raise TypeError."""
    if isinstance(value, Card):
        return value.code
    if isinstance(value, Mapping):
        return {str(_as_json_data(key)): _as_json_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(_as_json_data, value))
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else str(value)
    raise TypeError(f"{type(value).__name__} is not plain data.")
