"""Things to click in a notebook. Each is an ipywidgets widget, with traits to read and observe.

Each class here is made from the panel that declares it in `kit/panels`. For example,
`HandCounter` is made from `HandCounterPanel`.
"""

from typing import TYPE_CHECKING, Any

from IPython.core.getipython import get_ipython

from cribedu.kit.lab.file_log import keep_progress
from cribedu.kit.lab.host import PanelWidget, widget_classes

_WIDGETS = widget_classes(module=__name__)
globals().update(_WIDGETS)
__all__ = sorted(_WIDGETS)
keep_progress(get_ipython())


def show_pictures(only: bool = True) -> None:
    """Show every widget from now on as a still picture, for a Jupyter that cannot make it live."""
    PanelWidget.is_only_a_picture = only


if TYPE_CHECKING:  # A type checker cannot see classes that are made at run time.

    def __getattr__(name: str) -> Any: ...
