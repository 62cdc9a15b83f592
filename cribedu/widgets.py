"""Things to click in a notebook. Each is an ipywidgets widget, with traits to read and observe.

Each class here is made from the panel that declares it in `kit/panels`. For example,
`HandCounter` is made from `HandCounterPanel`.
"""

from typing import TYPE_CHECKING, Any

from cribedu.kit.lab.host import widget_classes

_WIDGETS = widget_classes(module=__name__)
globals().update(_WIDGETS)
__all__ = sorted(_WIDGETS)

if TYPE_CHECKING:  # A type checker cannot see classes that are made at run time.

    def __getattr__(name: str) -> Any: ...
