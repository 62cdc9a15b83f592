"""Drive WebKitGTK, which has Safari's engine, on a virtual screen. It needs Linux."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

IPAD = (820, 1180)


def find_webkit():
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    return shutil.which("WebKitWebDriver") and shutil.which("xvfb-run") and browser


@contextmanager
def webkit():
    """Yield a Selenium driver, and a function that gives the browser's processor time."""
    from selenium import webdriver  # Late: the README's test command does not install it.

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1400x24"]
    process = subprocess.Popen(
        [*screen, "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"],
        env=os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"},
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        wait_until(lambda: _is_listening(port))
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(find_webkit())
        options.add_argument("--automation")
        with webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver:
            driver.set_window_size(*IPAD)
            yield driver, lambda: _processor_seconds(process.pid)
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return result


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _processor_seconds(session):
    ticks = 0
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = file.read_text().rpartition(")")[2].split()
            ticks += int(fields[11]) + int(fields[12]) if int(fields[3]) == session else 0
    return ticks / os.sysconf("SC_CLK_TCK")
