"""What nbval needs. A plugin, since `pytest notebooks` would not load tests/conftest.py."""

import shutil
from pathlib import Path

import matplotlib.font_manager  # noqa: F401 (builds the font cache, so no notebook reports doing it)
import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop():
    """nbval runs Explore where it lies, and one of its recipes saves a figure there."""
    folder = Path(__file__).parents[2] / "notebooks" / "my-figures"
    was_there = folder.exists()
    try:
        return (yield)
    finally:
        if not was_there:
            shutil.rmtree(folder, ignore_errors=True)


def pytest_collection_modifyitems(items):
    """A match reports its progress on stderr, but only if the machine is slow."""
    for notebook in {item.parent for item in items if item.path.stem == "10_skill_or_luck"}:
        notebook.skip_compare += ("stderr",)
