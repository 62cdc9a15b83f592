"""Run notebooks and save their outputs in a form that reads well with no kernel.

Usage: python -m tests.scripts.refresh_notebooks [NOTEBOOK...]
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.font_manager  # noqa: F401 (builds the font cache, so no notebook reports doing it)
import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    with TemporaryDirectory() as folder:  # For any file that a recipe saves.
        place = {"metadata": {"path": folder}}
        NotebookClient(
            notebook,
            coalesce_streams=True,
            extra_arguments=["--InlineBackend.figure_format=retina"],
            store_widget_state=False,
            record_timing=False,
            resources=place,
        ).execute()
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            # With no live widget behind it, this would show as "model not found".
            output.get("data", {}).pop(WIDGET_VIEW, None)
    ours = {key: value for key, value in notebook.metadata.items() if key == "cribedu"}
    notebook.metadata = nbformat.from_dict(METADATA | ours)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    os.environ["TQDM_DELAY"] = "1e9"  # So that no progress bar is shown, and saved.
    for name in sys.argv[1:] or sorted(NOTEBOOKS.glob("*.ipynb")):
        refresh(name)
        print("Refreshed", Path(name).name)
