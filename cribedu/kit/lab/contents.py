"""Open and save notebooks so that a widget comes back as its picture.

A saved widget points to state that died with its kernel, and JupyterLab would show
"model not found" for it. Without that pointer, it shows the picture that is saved beside it.
"""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from cribedu.display.progress_bar import STILL_WORKING
from cribedu.kit.lessons import WIDGET_VIEW, widget_note

_IN_AN_OLD_PICTURE = "This is only a picture."
"""Earlier releases saved some widgets with no note, and these words alone identify them."""


class LessonContents(AsyncLargeFileManager):
    """Jupyter's file manager, which leaves dead widgets out of each notebook that passes through.

    That is done on opening too, for notebooks that were saved elsewhere. Opening changes no file.
    """

    async def get(self, *args: Any, **kwargs: Any) -> Any:
        return _with_pictures(await super().get(*args, **kwargs))  # type: ignore[no-untyped-call]

    async def save(self, model: Any, path: str = "") -> Any:
        return await super().save(_with_pictures(model), path)  # type: ignore[no-untyped-call]


def _with_pictures(model: dict[str, Any]) -> dict[str, Any]:
    """Remove the pointers to our widgets, and any progress bars, from a notebook's outputs."""
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        for cell in model["content"].get("cells", ()):
            for output in list(cell.get("outputs", ())):
                if WIDGET_VIEW not in output.get("data", {}):
                    continue
                if _is_our_widget(output):
                    del output["data"][WIDGET_VIEW]
                elif _is_progress_bar(output):  # It left the screen when its job ended.
                    cell["outputs"].remove(output)
    return model


def _is_our_widget(output: dict[str, Any]) -> bool:
    html = "".join(output["data"].get("text/html", ""))
    return bool(widget_note(output)) or _IN_AN_OLD_PICTURE in html


def _is_progress_bar(output: dict[str, Any]) -> bool:
    """Know one of our progress bars by its label, since tqdm makes the output and adds no note."""
    return "".join(output["data"].get("text/plain", "")).startswith(STILL_WORKING)
