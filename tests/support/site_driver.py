"""Serve a built site as `python -m http.server` would, and visit it with a watchful browser."""

import json
import subprocess
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.jupyterlab_driver import press


class Quiet(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        """Like nginx as it comes, it has no type for .mjs."""
        return "application/octet-stream" if path.endswith(".mjs") else super().guess_type(path)

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # A page was closed in the middle of a download.
            super().handle()


@contextmanager
def serving(folder, port=0):
    with ThreadingHTTPServer(("127.0.0.1", port), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def npm_pack(package, folder):
    command = ["npm", "pack", package, "--prefer-offline", "--loglevel=error"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return folder / done.stdout.split()[-1]


STORED = """async ([name, store]) => {
  const result = (request) => new Promise((done) => request.onsuccess = () => done(request.result));
  const database = await result(indexedDB.open(name));
  return result(database.transaction(store).objectStore(store).getAll());
}"""
FILL = """([name, { version, rows, notes }]) => new Promise((done) => {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    const forRows = request.result.createObjectStore("rows", { autoIncrement: true });
    const forNotes = request.result.createObjectStore("notes");
    for (const row of rows) forRows.add(row);
    for (const [key, text] of Object.entries(notes)) forNotes.put(text, key);
  };
  request.onsuccess = () => done(request.result.close());
})"""
WARM = """async (name) => {
  for (let tries = 0; tries < 600; tries++) {
    const kept = await (await caches.open(name)).keys();
    if (kept.length === 1 && kept[0].url.includes("warm.snapshot")) return;
    await new Promise((done) => setTimeout(done, 100));
  }
  throw new Error("No snapshot was kept.");
}"""


class Visitor:
    """One browser profile. `faults` has every console error, and every request to another host."""

    def __init__(self, browser, address, width=1366, height=900, **options):
        self.address, self.faults = address, []
        options = {
            "viewport": {"width": width, "height": height},
            "reduced_motion": "reduce",
        } | options
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(60_000)
        self.context.on("request", self._watch)
        self.context.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.page = self.context.new_page()

    def _watch(self, request):
        if urlsplit(request.url).netloc not in ("", urlsplit(self.address).netloc):
            self.faults.append(f"Asked for {request.url}")

    def open(self, name, page=None, ready=True):
        page = page or self.page
        page.goto(f"{self.address}{name}.html")
        if ready and page.locator("[data-start]").count():
            wait_for_python(page)
        return page

    def store(self, *logs):
        """Put logs in local storage, as a visit to the release edac335 would have."""
        site = urlsplit(self.address).path
        items = {f"cribedu:{site}:{number}": log for number, log in enumerate(logs)}
        self.open("glossary").evaluate("items => void Object.assign(localStorage, items)", items)

    def fill_database(self, contents):
        """Make the site's database, as a visit to the release dfc32f4 would have left it."""
        name = f"cribedu:{urlsplit(self.address).path}"
        self.open("glossary").evaluate(FILL, [name, contents])

    def stored(self, store):
        """All that is in one of the stores of the site's database."""
        return self.page.evaluate(STORED, [f"cribedu:{urlsplit(self.address).path}", store])

    def limit_storage(self, size):
        limit = {"origin": self.page.evaluate("location.origin"), "quotaSize": size}
        self.context.new_cdp_session(self.page).send("Storage.overrideQuotaForOrigin", limit)

    def wait_for_snapshot(self):
        """The one with every panel loaded."""
        self.page.evaluate(WARM, f"cribedu-python {self.address}")

    def wait_until_kept(self):
        self.page.evaluate("navigator.serviceWorker.ready.then(() => true)")


def wait_for_python(page):
    page.locator("html[data-python=ready]").wait_for()


def live(page, name):
    return page.locator(f".panel-{name} .cribedu")


def exercise(page, name):
    return page.locator(f".panel-Exercise[data-start*='\"{name}\"'] .cribedu")


def answer(box, text):
    box.get_by_label("Your answer").fill(text)
    box.get_by_label("Your answer").press("Enter")


class Code:
    """A piece of code that can be run, found by its id or by some of the lesson's text for it."""

    def __init__(self, page, sign):
        pieces = json.loads(page.locator("#page-code").get_attribute("data-all"))["pieces"]
        cell = next(each["id"] for each in pieces if sign == each["id"] or sign in each["source"])
        self.root = page.locator(f"[data-code='{cell}']")
        self.output = page.locator(f"[data-code='{cell}'] + .output")
        self.box, self.status = self.root.locator("textarea"), self.root.get_by_role("status")

    def press(self, action):
        self.root.locator(f"[data-do={action}]").click()

    def write(self, source):
        if not self.box.count():
            self.press("edit")
        self.box.fill(source)

    def run(self, source=None):
        if source is not None:
            self.write(source)
        self.press("run")
        expect(self.status).to_have_text("Finished.", timeout=120_000)
        return self.output


def begin(page, name):
    """At a worksheet's link."""
    (paper := live(page, "Paper")).get_by_label("Your name").fill(name)
    press(paper, "Begin")
    paper.get_by_label("Answer 1", exact=True).wait_for()
    return paper


def unfold(page):
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")


def violations(page):
    """What axe finds, once its script has been run in the page."""
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(it => it.violations)")
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found]


TOO_WIDE = """() => [...document.querySelectorAll("html, body *")].filter((e) => {
  const scrolls = e === document.documentElement || getComputedStyle(e).overflowX === "auto";
  return scrolls && e.scrollWidth > e.clientWidth + 1;
}).map((e) => e.nodeName + " " + e.scrollWidth + " " + e.textContent.slice(0, 60))"""

# Links inside a sentence or a table are text, and are as high as their line.
TOO_SMALL = """() => [...document.querySelectorAll("a, button, input, summary, textarea")]
  .filter((e) => e.checkVisibility() && getComputedStyle(e).display !== "inline")
  .filter((e) => { const b = e.getBoundingClientRect(); return Math.min(b.width, b.height) < 43.5 })
  .map((e) => e.outerHTML.slice(0, 100))"""

# An iPad's press says that it is a touch. Its click is a plain mouse event, and is not counted.
TWO_TAPS_ON_AN_IPAD = """(button) => {
  for (let tap = 0; tap < 2; tap++) {
    button.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, pointerType: "touch" }));
    button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
  }
}"""

PHONE = {"width": 360, "height": 740, "has_touch": True}


def in_view(*things):
    for thing in things:
        expect(thing).to_be_in_viewport(ratio=0.95)


def keys(page, pressed):
    for key in pressed.split():
        page.keyboard.press(key)


def is_sound(page, axe):
    page.evaluate(axe)
    faults = page.evaluate(TOO_WIDE) + page.evaluate(TOO_SMALL) + violations(page)
    assert not faults, faults
