// Hosts the page's panels: panel.js shows them, and Python, in a worker, runs them.

import * as local from "./local.js";
import panel from "./panel.js";

const page = document.documentElement;
const otherTabs = new BroadcastChannel(`cribedu:${new URL("..", import.meta.url).pathname}`);

/** What panel.js expects of a host, for one panel. */
class Model {
  /** @type {Record<string, (reply?: object) => void>} */
  listeners = {};

  /**
   * @param {string} markup
   * @param {(message: any) => void} send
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
    this.listeners["change:_markup"]?.();
  }
}

/**
 * @param {string} script
 * @param {Set<string>} needs
 */
function startWorker(script, needs) {
  const query = new URLSearchParams([...needs].map((name) => ["zip", name]));
  query.set("pyodide", page.dataset.pyodide ?? "");
  return new Worker(new URL(`${script}?${query}`, import.meta.url), { type: "module" });
}

/** The worker takes requests in order, so one that is made too soon simply waits its turn. */
class Python {
  /** @type {((answer: any) => void)[]} */
  waiting = [];
  /** @type {Model[]} */
  models = [];

  /** @param {Set<string>} needs */
  constructor(needs) {
    this.worker = startWorker("worker.js", needs);
    this.worker.onerror = ({ error, message }) => fail(error ?? { message });
    this.worker.onmessage = ({ data }) =>
      data.failure ? fail(data.failure) : this.waiting.shift()?.(data);
  }

  /**
   * @param {object} request
   * @returns {Promise<any>}
   */
  post(request) {
    this.worker.postMessage(request);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** @param {object} request */
  async ask(request) {
    const answer = await this.post(request);
    document.getElementById("trouble")?.replaceChildren(...[answer.trouble].filter(Boolean));
    for (const [number, markup] of Object.entries(answer.markup)) {
      this.models[Number(number)].show(markup);
    }
    openGuessedAnswers();
    updateTheAddress();
    if (answer.removed) local.forgetTheLearner();
    if (answer.wrote) {
      otherTabs.postMessage({ removed: answer.removed });
      askToKeepStorage();
    }
    return answer;
  }
}

/**
 * Report that Python has failed. early.js finds the cause, and shows it.
 * @param {{name?: string, message?: string}} detail
 */
function fail(detail) {
  dispatchEvent(new CustomEvent("python-failed", { detail }));
}

/** Open each answer only once, so that an answer that is shut again stays shut. */
function openGuessedAnswers() {
  for (const prediction of document.querySelectorAll(".predict:not(.guessed)")) {
    if (!prediction.querySelector("[data-guessed]")) continue;
    prediction.classList.add("guessed");
    prediction.querySelector("details")?.setAttribute("open", "");
  }
}

const hasCardsInLink = () => location.hash.includes("=");

/** The tools say what should follow the #, so that a reload or a bookmark shows the same cards. */
function updateTheAddress() {
  const fragment = document
    .querySelector(".live:not([inert]) [data-fragment]")
    ?.getAttribute("data-fragment");
  if (typeof fragment !== "string" || location.hash === `#${fragment}`) return;
  // With no cards to name, an address that leads to a heading is left alone.
  if (fragment) history.replaceState(null, "", `#${fragment}`);
  else if (hasCardsInLink()) history.replaceState(null, "", location.pathname + location.search);
}

let askedToKeepStorage = false;
function askToKeepStorage() {
  if (!askedToKeepStorage) navigator.storage?.persist?.().catch(() => {});
  askedToKeepStorage = true;
}

/**
 * Show a panel's first markup at once, and start it.
 * @param {HTMLElement} holder
 * @param {number} number
 * @param {Python} python
 */
async function mount(holder, number, python) {
  const start = JSON.parse(holder.dataset.start ?? "");
  if ("address" in holder.dataset) start[2].address = location.href;
  const starting = { start, module: holder.dataset.module };
  const el = Object.assign(document.createElement("div"), { className: "live" });
  const first = holder.querySelector("template")?.innerHTML ?? "";
  const model = new Model(first, async (message) => {
    const isAnswer = holder.dataset.delivers === message.action;
    const unsent = isAnswer && local.keepUnsent({ ...starting, message });
    const { reply, refused } = await python.ask({ panel: number, message });
    if (unsent && !refused) local.forget(unsent);
    local.keepTyped(el, number);
    model.listeners["msg:custom"](reply);
  });
  python.models[number] = model;
  // The first markup may not be where this learner left off, so a tap on it could mislead.
  el.inert = "waits" in holder.dataset || ("address" in holder.dataset && hasCardsInLink());
  if (holder.matches(".panel-Code"))
    return mountCode(model, () => python.ask({ panel: number, ...starting }));
  holder.querySelector("template")?.after(el);
  panel.render({ model, el });
  el.addEventListener("input", () => local.keepTyped(el, number));
  await python.ask({ panel: number, ...starting });
  el.inert = false;
  updateTheAddress();
  local.bringBackTyped(el, number);
}

/**
 * Make the page's code live. The code's panel has nothing to show, and only keeps the edits.
 * @param {Model} model
 * @param {() => Promise<unknown>} start
 */
async function mountCode(model, start) {
  const started = start();
  (await import("./code.js")).liveCode(model, started);
  model.listeners["change:_markup"]();
  await started;
}

/**
 * Pass on what is in local storage. None of it is removed until the log has it.
 * @param {Python} python
 */
function deliverLeftOvers(python) {
  const earlier = local.earlierLog();
  if (earlier.length) {
    python.post({ earlier: earlier.map(([, row]) => row) }).then(({ moved }) => {
      for (const [key] of moved ? earlier : []) local.forget(key);
    });
  }
  for (const [key, request] of local.unsent()) {
    python.ask({ left_over: request }).then(({ refused }) => {
      if (!refused) local.forget(key);
      // The last page may have stored this itself, and have gone before it could tell other tabs.
      otherTabs.postMessage({ removed: false });
    });
  }
}

/** @param {HTMLElement[]} holders */
async function startPython(holders) {
  const needs = new Set(holders.flatMap((holder) => holder.dataset.needs?.split(" ") ?? []));
  const python = new Python(needs);
  page.dataset.python = "starting";
  // If another tab starts again, no trace of the last learner may stay here.
  otherTabs.onmessage = ({ data }) => (data.removed ? location.reload() : python.ask({}));
  // A page that the Back button brings out of memory has missed all of that.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  deliverLeftOvers(python);
  await Promise.all(holders.map((holder, number) => mount(holder, number, python)));
  page.dataset.python = "ready";
  // Only now, so that they do not compete with Python's own start.
  keepForOffline();
  startWorker("warm.js", needs);
}

function keepForOffline() {
  // A browser may refuse, or there may be no network just now. The page works all the same.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

// A worksheet or some cards are named after the #, and a change there loads no page by itself.
addEventListener("hashchange", () => {
  const forTools =
    document.querySelector(".panel-TableTools") && (hasCardsInLink() || !location.hash);
  if (forTools || document.querySelector(".panel-Paper")) location.reload();
});

// A rules card or a plan is printed alone.
for (const button of document.querySelectorAll(".print")) {
  const sheet = button.closest(".sheet") ?? document.querySelector(".sheet");
  button.addEventListener("click", () => {
    sheet?.classList.add("printing");
    addEventListener("afterprint", () => sheet?.classList.remove("printing"), { once: true });
    print();
  });
}

const holders = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-start]")]);
if (holders.length) startPython(holders);
else keepForOffline();
