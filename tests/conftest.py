import os
from functools import partial

import matplotlib
import pytest
from hypothesis import settings
from playwright.sync_api import expect
from tqdm import tqdm

from cribedu.kit.lab.file_log import FileLog
from cribedu.kit.progress import log
from tests.support.class_files import as_text
from tests.support.jupyterlab_driver import chromium, find_chromium

expect.set_options(timeout=30_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

matplotlib.use("Agg")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever needs Chromium, or Pyodide from npm, is behind the marker `browser`."""
    for item in items:
        if {"browser", "downloads"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("browser")


@pytest.fixture(autouse=True)
def no_log_is_left_open():
    yield
    log.keep_in(None)


@pytest.fixture
def file_log(tmp_path):
    """Keep progress, as a kernel in a folder of lessons does."""
    log.keep_in(FileLog(tmp_path / "my-progress.jsonl"))
    return log.current()


@pytest.fixture
def bars_on_show(monkeypatch):
    """Undo the TQDM_DELAY that keeps progress bars out of nbval's kernels."""
    monkeypatch.setattr("tqdm.auto.tqdm", partial(tqdm, delay=0))


@pytest.fixture(scope="session")
def need():
    """Skip a test whose tool is missing, but never in CI."""

    def check(found, reason):
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)

    return check


@pytest.fixture(scope="module")
def browser(need):
    need(find_chromium(), "Chromium was not found. Put it on PATH, or set CHROMIUM to its path.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def save(tmp_path):
    """Write rows, text or bytes to a file."""

    def write(content):
        path = tmp_path / "file"
        content = as_text(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
