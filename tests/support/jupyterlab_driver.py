"""Start `cribedu lab` as a user would, and drive it with Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

FLAGS = [
    "--no-browser",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.expose_app_in_browser=True",
]
# Otherwise Lab leaves off-screen cells out of the page.
SETTINGS = {"notebook-extension/tracker": {"windowingMode": "none"}}
CURRENT = "window.jupyterapp?.shell.currentWidget"


def find_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


@contextmanager
def server(home, **variables):
    """Yield the address that `cribedu lab` prints, token and all."""
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    environment |= variables
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "cribedu", "lab", "lessons", "--port", str(port), *FLAGS]
    log = home / "lab.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=home, env=environment, stdout=output, stderr=output)
    try:
        yield _printed_address(process, log)
    finally:
        process.terminate()
        process.wait(60)


def _printed_address(process, log):
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"http://127\.0\.0\.1:\d+/\S*token=[0-9a-f]+", log.read_text()):
            return found[0]
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


class Lab:
    def __init__(self, browser, address, width=1366, height=900, **options):
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(60_000)
        self.page.route(
            lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort()
        )
        self.page.goto(address)
        self.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        # Tabs from an earlier visit come back first, and then the first lesson goes in front.
        first = f"{CURRENT}?.context?.path === '00_start_here.ipynb'"
        self.page.wait_for_function(f"{first} && {CURRENT}.context.isReady")

    @property
    def notebook(self):
        return self.page.locator("#" + self.page.evaluate(f"{CURRENT}.id"))

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def open(self, name):
        self.command("docmanager:open", path=f"{name}.ipynb")
        self.page.wait_for_function(f"{CURRENT}?.context?.path === '{name}.ipynb'")

    def wait_for_kernel(self):
        kernel = f"{CURRENT}.sessionContext.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.connectionStatus === 'connected' && {kernel}.status === 'idle'"
        )

    def run(self, name):
        """Open a notebook, run all of it, and return its live widgets."""
        self.open(name)
        self.wait_for_kernel()
        self.command("notebook:run-all-cells")
        return self.notebook.locator(".cribedu")

    def cell(self, code):
        """The first code cell that has this in its source."""
        index = self.page.evaluate(
            f"""code => {CURRENT}.content.widgets.findIndex(({{ model }}) =>
                model.type === "code" && model.sharedModel.getSource().includes(code))""",
            code,
        )
        cell = self.notebook.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
        cell.scroll_into_view_if_needed()  # Lab draws an editor only when it is in view.
        return cell

    def run_cell(self, code, new_source=None):
        """Click a cell, perhaps retype it, and press Shift+Enter."""
        cell = self.cell(code)
        cell.locator(".cm-content").click()
        if new_source is not None:
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(new_source)
        self.page.keyboard.press("Shift+Enter")
        return cell


def button(widget, name):
    return widget.get_by_role("button", name=name, exact=True)


def press(widget, *names):
    for name in names:
        button(widget, name).click()


def open_fold(widget, label):
    """Open the fold whose label starts with these words, unless it is open already."""
    summary = widget.locator("summary", has_text=re.compile(f"^{label}"))
    if not summary.evaluate("summary => summary.parentElement.open"):
        summary.click()


def download(widget, name, folder):
    with widget.page.expect_download() as started:
        press(widget, name)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def restore(progress, text):
    file = {"name": "work.jsonl", "mimeType": "text/plain", "buffer": text.encode()}
    progress.get_by_label("Restore").set_input_files(file)
