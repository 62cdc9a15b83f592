"""What nbval needs. A plugin, since `pytest notebooks` would not load tests/conftest.py."""

import os
import shutil
from pathlib import Path

import matplotlib.font_manager  # noqa: F401 (builds the font cache, so no notebook reports doing it)
import pytest

# Whether a progress bar shows depends on the machine's speed, so in these kernels none does.
os.environ["TQDM_DELAY"] = "1e9"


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
