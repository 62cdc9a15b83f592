import csv
import io
import os

import matplotlib
import pytest
from hypothesis import settings
from jupyterlab_driver import chromium, find_chromium
from playwright.sync_api import expect

from cribedu.practice import log

expect.set_options(timeout=30_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def no_log_is_left_open():
    yield
    log.keep_in(None)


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
        content = _as_csv(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def _as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
