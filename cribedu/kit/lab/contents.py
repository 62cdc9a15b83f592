"""Open and save notebooks so that a widget comes back as its picture.

A saved widget points to state that died with its kernel, and JupyterLab would show
"model not found" for it. Without that pointer, it shows the picture that is saved beside it.
"""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from cribedu.display.progress_bar import STILL_WORKING
from cribedu.kit.panels import ONLY_A_PICTURE

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class LessonContents(AsyncLargeFileManager):
    """Opening covers notebooks that were saved elsewhere, and changes nothing on the disk."""

    async def get(self, *args: Any, **kwargs: Any) -> Any:
        return _with_pictures(await super().get(*args, **kwargs))  # type: ignore[no-untyped-call]

    async def save(self, model: Any, path: str = "") -> Any:
        return await super().save(_with_pictures(model), path)  # type: ignore[no-untyped-call]


def _with_pictures(model: dict[str, Any]) -> dict[str, Any]:
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        for cell in model["content"].get("cells", ()):
            for output in list(cell.get("outputs", ())):
                data = output.get("data", {})
                if ONLY_A_PICTURE in "".join(data.get("text/html", "")):
                    data.pop(_WIDGET_VIEW, None)
                elif _is_progress_bar(data):
                    cell["outputs"].remove(output)
    return model


def _is_progress_bar(data: dict[str, Any]) -> bool:
    """It left the screen when its job ended, but a notebook still points to it."""
    return _WIDGET_VIEW in data and "".join(data.get("text/plain", "")).startswith(STILL_WORKING)
