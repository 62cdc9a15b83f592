// Hosts the page's panels: panel.js shows them, and Python, in a worker, runs them.

import panel from "./panel.js";
import * as storage from "./storage.js";

const page = document.documentElement;

/** What panel.js expects of a host, for one panel. */
class Model {
  /** @type {Record<string, (reply?: object) => void>} */
  listeners = {};

  /**
   * @param {string} markup
   * @param {(message: object) => void} send
   */
  constructor(markup, send) {
    this.markup = markup;
    this.send = send;
  }

  /** @param {string} name */
  get(name) {
    return name === "_markup" ? this.markup : {}; // The page has its own notices.
  }

  /** @type {(event: string, listener: (reply?: object) => void) => void} */
  on = (event, listener) => {
    this.listeners[event] = listener;
  };

  /** @param {string} event */
  off(event) {
    delete this.listeners[event];
  }

  /** @param {string} markup */
  show(markup) {
    if (markup === this.markup) return;
    this.markup = markup;
    this.listeners["change:_markup"]();
  }
}

/**
 * Show a panel's first markup at once. The worker takes requests in order, so a tap that is made
 * before Python is ready simply waits its turn.
 * @param {HTMLElement} holder
 * @param {number} number
 * @param {Worker} worker
 */
function mount(holder, number, worker) {
  const first = holder.querySelector("template")?.innerHTML ?? "";
  const model = new Model(first, (message) => worker.postMessage({ panel: number, message }));
  const el = Object.assign(document.createElement("div"), { className: "live" });
  // Its first markup may not be where this learner left off, so a tap on it could mislead.
  el.inert = "waits" in holder.dataset;
  holder.append(el);
  panel.render({ model, el });
  const [name, given, options] = JSON.parse(holder.dataset.start ?? "");
  if ("address" in holder.dataset) options.address = location.href;
  worker.postMessage({ panel: number, start: [name, given, options] });
  return { model, el };
}

/** @param {HTMLElement[]} holders */
function startPython(holders) {
  const needs = new Set(holders.flatMap((holder) => holder.dataset.needs?.split(" ") ?? []));
  const query = new URLSearchParams([...needs].map((name) => ["zip", name]));
  query.set("pyodide", page.dataset.pyodide ?? "");
  const address = new URL(`worker.js?${query}`, import.meta.url);
  const worker = new Worker(address, { type: "module" });
  worker.postMessage({ stored: storage.everything() });
  storage.watch((stored) => worker.postMessage({ stored }));
  const panels = holders.map((holder, number) => mount(holder, number, worker));
  page.dataset.python = "starting";
  worker.onerror = () => {
    page.dataset.python = "failed";
  };
  worker.onmessage = ({ data }) => {
    storage.store(data.store);
    document.getElementById("trouble")?.replaceChildren(...[data.trouble].filter(Boolean));
    for (const [number, markup] of Object.entries(data.markup)) {
      panels[Number(number)].model.show(markup);
    }
    if (data.panel === undefined) return;
    panels[data.panel].el.inert = false;
    panels[data.panel].model.listeners["msg:custom"](data.reply);
    if (data.panel === panels.length - 1 && page.dataset.python === "starting") {
      page.dataset.python = "ready";
      keepForOffline(); // Only now, so that it does not compete with Python's own download.
    }
  };
}

function keepForOffline() {
  // A browser may refuse, or there may be no network just now. The page works all the same.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

// A worksheet is named after the #, and a browser does not load a page again when that changes.
if (document.querySelector(".panel-Paper")) addEventListener("hashchange", () => location.reload());

const holders = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-start]")]);
if (holders.length) startPython(holders);
else keepForOffline();
